//! The one vector algorithm, written against what a CPU's register must offer.
//!
//! Elements stay whole because every access starts and ends on an element boundary: each offset
//! used is 0, `len` or the distance to a cache line, plus or minus whole vectors.

use std::ops::Range;

use crate::copy::Stores;

/// The size of a cache line.
const LINE: usize = 64;

/// A load waits for an earlier store to the same offset in any page. Going up, that happens when
/// the destination is this little ahead, and costs a fifth of the speed in cache. So we go down.
const ALIASING: Range<usize> = 1..512;
const PAGE: usize = 4096;

/// On Zen 2 and 3, prefetching the source gains about a tenth from the last-level cache and loses a
/// third in the first. It gains nothing for streaming stores, or for a shift. On Zen 4 it only
/// loses, up to a sixth, so registers as wide as a line go without.
const PREFETCH_FROM: usize = 128 << 10;
const PREFETCH_DISTANCE: usize = 2048;

/// A register of at least 16 bytes. Implementations use `asm!`, so that the compiler can neither
/// turn the loop into `memmove` nor assume that no other thread writes the memory.
///
/// # Safety
/// Each method needs the CPU feature of its type, and the `I`th vector from `at` to be valid.
pub(super) trait Vector: Copy {
    const BYTES: usize;

    unsafe fn load<const I: usize>(at: *const u8) -> Self;
    unsafe fn store<const I: usize>(self, at: *mut u8);
    /// Stores past the cache. `at` must be aligned to `BYTES`.
    unsafe fn stream<const I: usize>(self, at: *mut u8);
    /// Hints at a coming load. Any address will do.
    unsafe fn prefetch(at: *const u8);
    /// Orders earlier streaming stores before any later store.
    unsafe fn fence();
    /// Copies fewer than `BYTES` bytes, under the copy contract.
    unsafe fn copy_short(src: *const u8, dst: *mut u8, len: usize);
}

/// Four vectors: one turn of the loop, and at least a cache line.
#[derive(Clone, Copy)]
struct Block<V>([V; 4]);

impl<V: Vector> Block<V> {
    const BYTES: usize = 4 * V::BYTES;

    #[inline(always)]
    unsafe fn load(at: *const u8) -> Self {
        // SAFETY: the caller vouches for the CPU and for a whole block at `at`.
        unsafe {
            Self([
                V::load::<0>(at),
                V::load::<1>(at),
                V::load::<2>(at),
                V::load::<3>(at),
            ])
        }
    }

    #[inline(always)]
    unsafe fn store<const STREAM: bool>(self, at: *mut u8) {
        let [a, b, c, d] = self.0;
        // SAFETY: the caller vouches for the CPU and for a whole block at `at`, aligned if streamed.
        unsafe {
            if STREAM {
                a.stream::<0>(at);
                b.stream::<1>(at);
                c.stream::<2>(at);
                d.stream::<3>(at);
            } else {
                a.store::<0>(at);
                b.store::<1>(at);
                c.store::<2>(at);
                d.store::<3>(at);
            }
        }
    }
}

/// # Safety
/// The [copy contract](crate::copy#the-copy-contract), on a CPU that has `V`.
#[inline(always)]
pub(super) unsafe fn copy<V: Vector>(src: *const u8, dst: *mut u8, len: usize, stores: Stores) {
    let width = V::BYTES;
    // SAFETY: each arm's condition keeps its vectors within `0..len`. Short copies load everything
    // before they store, so overlap can't harm them.
    unsafe {
        if len < width {
            V::copy_short(src, dst, len);
        } else if len <= 2 * width {
            let (head, tail) = (V::load::<0>(src), V::load::<0>(src.add(len - width)));
            head.store::<0>(dst);
            tail.store::<0>(dst.add(len - width));
        } else if len <= 4 * width {
            let back = len - 2 * width;
            let (a, b) = (V::load::<0>(src), V::load::<1>(src));
            let (c, d) = (V::load::<0>(src.add(back)), V::load::<1>(src.add(back)));
            a.store::<0>(dst);
            b.store::<1>(dst);
            c.store::<0>(dst.add(back));
            d.store::<1>(dst.add(back));
        } else {
            copy_blocks::<V>(src, dst, len, stores);
        }
    }
}

/// Moves whole blocks to line-aligned addresses. The first and last block cover the ragged ends:
/// they are loaded before the loop can overwrite them, and stored after it has read what they hide.
///
/// # Safety
/// As [`copy`], with `len` more than one block.
#[inline(always)]
unsafe fn copy_blocks<V: Vector>(src: *const u8, dst: *mut u8, len: usize, stores: Stores) {
    let block = Block::<V>::BYTES;
    let last = len - block;
    let ahead = dst.addr().wrapping_sub(src.addr());
    let apart = src.addr().abs_diff(dst.addr()) >= len;
    let mut at = dst.addr().wrapping_neg() % LINE;
    // SAFETY: every block moved starts in `0..=last`, at a `dst` address aligned to a line.
    unsafe {
        let (head, tail) = (Block::<V>::load(src), Block::<V>::load(src.add(last)));
        if stores != Stores::Cached && apart {
            // Two places at once keep more reads in flight than one does.
            let half = (len - at) / (2 * block) * block;
            for at in (at..at + half).step_by(block) {
                let (a, b) = (
                    Block::<V>::load(src.add(at)),
                    Block::<V>::load(src.add(at + half)),
                );
                match stores {
                    Stores::Mixed => a.store::<false>(dst.add(at)),
                    _ => a.store::<true>(dst.add(at)),
                }
                b.store::<true>(dst.add(at + half));
            }
            V::fence();
            at += 2 * half;
        } else if ahead < len || (apart && ALIASING.contains(&(ahead % PAGE))) {
            let mut end = len - (dst.addr() + len) % LINE;
            while end > block {
                end -= block;
                Block::<V>::load(src.add(end)).store::<false>(dst.add(end));
            }
            at = last;
        }
        while V::BYTES < LINE && apart && len >= PREFETCH_FROM && at < last {
            for line in (0..block).step_by(LINE) {
                V::prefetch(src.wrapping_add(at + line + PREFETCH_DISTANCE));
            }
            Block::<V>::load(src.add(at)).store::<false>(dst.add(at));
            at += block;
        }
        while at < last {
            Block::<V>::load(src.add(at)).store::<false>(dst.add(at));
            at += block;
        }
        head.store::<false>(dst);
        tail.store::<false>(dst.add(last));
    }
}
