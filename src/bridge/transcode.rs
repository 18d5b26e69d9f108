//! One step of UTF-8 work for Java, however the call came, and the count of such work.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::runtime::Runtime;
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
    count(read as u64);
    i64::from(wide) << 63 | (made as i64) << 32 | i64::from(stopped) << 31 | read as i64
}

/// The total behind `Status.utf8Bytes()`.
pub fn bytes_read() -> u64 {
    (STRIPES.iter())
        .map(|stripe| stripe.owners.load(Relaxed) + stripe.others.load(Relaxed))
        .sum()
}

/// For an image that stays mapped, and serves another class loader next.
pub fn reset_count() {
    for stripe in &STRIPES {
        stripe.owners.store(0, Relaxed);
        stripe.others.store(0, Relaxed);
    }
}

/// A part of the count. The first thread to use it needs no atomic addition, which would be a sixth
/// of a short call.
#[repr(align(128))]
struct Stripe {
    owner: AtomicUsize,
    owners: AtomicU64,
    others: AtomicU64,
}

static STRIPES: [Stripe; 256] = [const {
    Stripe {
        owner: AtomicUsize::new(0),
        owners: AtomicU64::new(0),
        others: AtomicU64::new(0),
    }
}; 256];

#[inline]
fn count(bytes: u64) {
    let me = thread_id();
    let stripe = &STRIPES[((me as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 56) as usize];
    let claim = || stripe.owner.compare_exchange(0, me, Relaxed, Relaxed);
    let owner = stripe.owner.load(Relaxed);
    if owner == me || owner == 0 && claim().is_ok() {
        (stripe.owners).store(stripe.owners.load(Relaxed) + bytes, Relaxed);
    } else {
        stripe.others.fetch_add(bytes, Relaxed);
    }
}

/// Never zero, and not that of another live thread.
#[inline]
fn thread_id() -> usize {
    #[cfg(unix)]
    // SAFETY: it has no conditions.
    return unsafe { libc::pthread_self() } as usize;
    #[cfg(windows)]
    // SAFETY: it has no conditions.
    return unsafe { windows_sys::Win32::System::Threading::GetCurrentThreadId() } as usize;
}
