//! Cuts one slice into chunks that threads may copy in any order.
//!
//! Chunks of ranges that don't overlap are independent. In a shift by a short distance, each chunk
//! overwrites that many bytes of its neighbour's source: those seams are saved first. A shift by a
//! long distance goes in steps of that distance, within which nothing overlaps.

use std::mem::MaybeUninit;
use std::ops::Range;

use super::pool::Team;
use super::{Kernel, Stores};

/// The least that is worth handing to another thread.
const MIN_CHUNK: usize = 128 << 10;

/// The longest shift whose seams are saved.
const MAX_SEAM: usize = 512;

/// The shortest shift that is shared step by step.
const MIN_STEP: usize = 4 * MIN_CHUNK;

const MAX_CHUNKS: usize = 32;

type Seams = [[u64; MAX_SEAM / 8]; MAX_CHUNKS];

/// Whether threads can share a copy whose ranges start `distance` bytes apart.
#[inline]
pub(super) fn can_cut(distance: usize) -> bool {
    distance <= MAX_SEAM || distance >= MIN_STEP
}

/// Cuts `0..len` into pieces of at most `size`, from the front or from the back.
fn in_order(len: usize, size: usize, descending: bool) -> impl Iterator<Item = Range<usize>> {
    let mut done = 0;
    std::iter::from_fn(move || {
        let size = size.min(len - done);
        let start = if descending { len - done - size } else { done };
        done += size;
        (size > 0).then_some(start..start + size)
    })
}

struct Chunks {
    kernel: Kernel,
    stores: Stores,
    src: *const u8,
    dst: *mut u8,
    len: usize,
    count: usize,
    /// The distance of the shift, or 0 if the ranges don't overlap.
    seam: usize,
    saved: *mut u8,
}

// SAFETY: no two chunks write the same bytes, and none reads what another writes.
unsafe impl Sync for Chunks {}

impl Chunks {
    /// Gives the offset of the chunk's seam, and the offset and length of the rest of it.
    fn parts(&self, chunk: usize) -> (usize, usize, usize) {
        let size = (self.len / self.count) & !63;
        let start = chunk * size;
        let end = if chunk + 1 == self.count {
            self.len
        } else {
            start + size
        };
        let rest = end - start - self.seam;
        if self.dst.addr() > self.src.addr() {
            (start, start + self.seam, rest)
        } else {
            (start + rest, start, rest)
        }
    }

    /// # Safety
    /// The copy contract for the slice, before any chunk is copied.
    unsafe fn save_seam(&self, chunk: usize) {
        let (seam_at, ..) = self.parts(chunk);
        // SAFETY: the seam lies in the slice, and `saved` has `MAX_SEAM` bytes for each chunk.
        unsafe {
            let saved = self.saved.add(chunk * MAX_SEAM);
            self.kernel
                .copy(self.src.add(seam_at), saved, self.seam, Stores::Cached);
        }
    }

    /// # Safety
    /// The copy contract for the slice, once for each chunk, after all seams are saved.
    unsafe fn copy(&self, chunk: usize) {
        let (seam_at, at, len) = self.parts(chunk);
        // SAFETY: both parts lie in the slice, and the seam's bytes were saved.
        unsafe {
            self.kernel
                .copy(self.src.add(at), self.dst.add(at), len, self.stores);
            let saved = self.saved.add(chunk * MAX_SEAM);
            self.kernel
                .copy(saved, self.dst.add(seam_at), self.seam, Stores::Cached);
        }
    }
}

/// Copies a slice with the team's help, or alone if it can't be cut.
///
/// # Safety
/// The [copy contract](super#the-copy-contract).
#[inline(never)] // keeps the seams out of the stack frame of small copies
pub(super) unsafe fn copy(
    team: &mut Team<'_>,
    kernel: Kernel,
    src: *const u8,
    dst: *mut u8,
    len: usize,
    stores: Stores,
) {
    let distance = src.addr().abs_diff(dst.addr());
    if (MIN_STEP..len).contains(&distance) {
        for step in in_order(len, distance & !63, dst.addr() > src.addr()) {
            // SAFETY: the step lies in the slice, and overwrites only what earlier steps have read.
            unsafe {
                copy(
                    team,
                    kernel,
                    src.add(step.start),
                    dst.add(step.start),
                    step.len(),
                    stores,
                )
            };
        }
        return;
    }
    let seam = if distance < len { distance } else { 0 };
    let count = (len / MIN_CHUNK).min(MAX_CHUNKS);
    if count < 2 || seam > MAX_SEAM {
        // SAFETY: the caller's promise.
        return unsafe { kernel.copy(src, dst, len, stores) };
    }
    let mut saved = MaybeUninit::<Seams>::uninit();
    let chunks = Chunks {
        kernel,
        stores,
        src,
        dst,
        len,
        count,
        seam,
        saved: saved.as_mut_ptr().cast(),
    };
    // SAFETY: the caller's promise holds until `run` returns, which calls each chunk once.
    unsafe {
        (0..count).for_each(|chunk| chunks.save_seam(chunk));
        team.run(count, &|chunk| chunks.copy(chunk));
    }
}
