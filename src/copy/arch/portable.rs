//! The kernel for any CPU: aligned relaxed atomics, as wide as the two addresses allow.

use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64, Ordering::Relaxed};

use crate::copy::Stores;

/// # Safety
/// The [copy contract](crate::copy#the-copy-contract).
#[inline]
pub unsafe fn copy(src: *const u8, dst: *mut u8, len: usize, _: Stores) {
    let ascending = dst.addr().wrapping_sub(src.addr()) >= len;
    // The addresses can be aligned at the same time only up to this width. An element's size
    // divides both, and `len`, so no run below is made of words narrower than an element.
    let widest = lowest_bit((src.addr() ^ dst.addr()) | 8);
    let mut left = len;
    while left > 0 {
        let edge = if ascending { len - left } else { left };
        let width = lowest_bit((dst.addr() + edge) | widest).min(1 << left.ilog2());
        let run = if width == widest {
            left - left % width
        } else {
            width
        };
        let at = if ascending { edge } else { edge - run };
        // SAFETY: `at..at + run` lies within `0..len`, and both addresses are aligned to `width`.
        unsafe {
            let (src, dst) = (src.add(at), dst.add(at));
            match width {
                8 => words::<AtomicU64>(src, dst, run, ascending),
                4 => words::<AtomicU32>(src, dst, run, ascending),
                2 => words::<AtomicU16>(src, dst, run, ascending),
                _ => words::<AtomicU8>(src, dst, run, ascending),
            }
        }
        left -= run;
    }
}

fn lowest_bit(bits: usize) -> usize {
    1 << bits.trailing_zeros()
}

trait Word {
    fn set_from(&self, source: &Self);
}

macro_rules! impl_word {
    ($($atomic:ty),*) => {$(
        impl Word for $atomic {
            #[inline(always)]
            fn set_from(&self, source: &Self) {
                self.store(source.load(Relaxed), Relaxed);
            }
        }
    )*};
}
impl_word!(AtomicU8, AtomicU16, AtomicU32, AtomicU64);

/// # Safety
/// The copy contract, with both addresses and `len` multiples of the size of `W`.
#[inline(always)]
unsafe fn words<W: Word>(src: *const u8, dst: *mut u8, len: usize, ascending: bool) {
    let (src, dst) = (src.cast::<W>(), dst.cast::<W>());
    // SAFETY: `i` is in bounds, and an atomic may be shared with threads that write it.
    let step = |i| unsafe { (*dst.add(i)).set_from(&*src.add(i)) };
    let all = 0..len / size_of::<W>();
    if ascending {
        all.for_each(step);
    } else {
        all.rev().for_each(step);
    }
}
