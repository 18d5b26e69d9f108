//! The counts behind `Status`.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

pub static UTF8_BYTES: Tally = Tally::new();
pub static STRING_BYTES: Tally = Tally::new();

/// The bytes written by copies.
#[derive(Default)]
pub struct Totals {
    pub copied: AtomicU64,
    /// Those of them that went through a buffer.
    pub buffered: AtomicU64,
}

/// A count that many threads add to on every call.
pub struct Tally([Stripe; 256]);

/// A part of the count. The first thread to use it needs no atomic addition, which would be a sixth
/// of a short call.
#[repr(align(128))]
struct Stripe {
    owner: AtomicUsize,
    owners: AtomicU64,
    others: AtomicU64,
}

impl Tally {
    pub const fn new() -> Self {
        Self(
            [const {
                Stripe {
                    owner: AtomicUsize::new(0),
                    owners: AtomicU64::new(0),
                    others: AtomicU64::new(0),
                }
            }; 256],
        )
    }

    pub fn total(&self) -> u64 {
        (self.0.iter())
            .map(|stripe| stripe.owners.load(Relaxed) + stripe.others.load(Relaxed))
            .sum()
    }

    pub fn reset(&self) {
        for stripe in &self.0 {
            stripe.owners.store(0, Relaxed);
            stripe.others.store(0, Relaxed);
        }
    }

    #[inline]
    pub fn add(&self, amount: u64) {
        let me = thread_id();
        let stripe = &self.0[((me as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 56) as usize];
        let claim = || stripe.owner.compare_exchange(0, me, Relaxed, Relaxed);
        let owner = stripe.owner.load(Relaxed);
        if owner == me || owner == 0 && claim().is_ok() {
            (stripe.owners).store(stripe.owners.load(Relaxed) + amount, Relaxed);
        } else {
            stripe.others.fetch_add(amount, Relaxed);
        }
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
