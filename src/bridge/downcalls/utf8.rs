//! `Utf8Downcalls`. Its handles are private, and their only caller checks both ranges.

use crate::bridge::downcall::Elements;
use crate::bridge::transcode;

downcalls! {
    fn transcode(job: i32, src: Elements, from: i64, len: i32, dst: Elements, at: i64, room: i32) {
        // SAFETY: both ranges lie in their arrays, and the job tells the truth about them.
        Some(unsafe {
            let (src, dst) = (src.0.add(from as usize), dst.0.add(at as usize));
            transcode::step(job, src, len as usize, dst, room as usize)
        })
    }
}
