//! `Utf8Downcalls` and `StringSteps`. Their handles are private, and each one's only caller checks
//! both ranges. The two functions have one signature, so that the JDK makes one stub for both.

use crate::bridge::downcall::Elements;
use crate::bridge::{string_job, transcode};

downcalls! {
    fn transcode(job: i32, src: Elements, from: i64, len: i32, dst: Elements, at: i64, room: i32) {
        // SAFETY: both ranges lie in their arrays, and the job tells the truth about them.
        Some(unsafe {
            let (src, dst) = (src.0.add(from as usize), dst.0.add(at as usize));
            transcode::step(job, src, len as usize, dst, room as usize)
        })
    }

    fn string_step(job: i32, first: Elements, from: i64, len: i32, second: Elements, at: i64, argument: i32) {
        // SAFETY: the ranges lie in their arrays. One that is read is a string's own, or Java's private
        // one, and one that is written is new.
        Some(unsafe {
            let (first, second) = (first.0.add(from as usize), second.0.add(at as usize));
            string_job::step(job, first, len as usize, second, argument)
        })
    }
}
