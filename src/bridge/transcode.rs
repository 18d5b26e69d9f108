//! One step of UTF-8 work for Java, however the call came.

use super::runtime::Runtime;
use super::tally::UTF8_BYTES;
use crate::text::utf8::{self, Input, Job, Output, Step};

/// Does `job` on `len` bytes, and packs the step as Java's `Step` takes it apart.
///
/// # Safety
/// This is a call from Java. `src` is readable for `len` bytes and `dst` writable for `room`, and
/// `job` claims [`Job::STABLE_INPUT`] only if nothing writes the input meanwhile.
#[inline(always)]
pub unsafe fn step(job: i32, src: *const u8, len: usize, dst: *mut u8, room: usize) -> i64 {
    let job = Job(job as u32);
    // SAFETY: the caller's promise.
    let Step {
        read,
        made,
        wide,
        stopped,
    } = unsafe {
        let kernel = Runtime::during_call().engine.kernel();
        let input = Input::new(src, len, job.has(Job::STABLE_INPUT), kernel);
        utf8::run(job, input, Output::new(dst, room))
    };
    UTF8_BYTES.add(read as u64);
    i64::from(wide) << 63 | (made as i64) << 32 | i64::from(stopped) << 31 | read as i64
}
