//! Moves one slice of primitive elements, however its memory was reached. Java cuts copies into
//! slices and puts them in order.

use std::sync::atomic::Ordering::Relaxed;

use super::runtime::Runtime;
use crate::copy::{Kernel, Mover};
use crate::text::{self, Coder};

/// Smaller copies are left out of the total: a shared counter would slow them.
const COUNTED_FROM: usize = 64 << 10;

/// Latin1 is widened in pieces that stay in the first-level cache.
const INFLATE_CHARS: usize = 2048;

/// What the bridge can't see in two ranges.
#[derive(Clone, Copy)]
pub struct Context {
    pub same_array: bool,
    /// The bytes of the whole copy, where this is one slice of it. Else 0.
    pub whole: usize,
}

/// The kernel, if a copy is too small to be planned or counted. It then needs no [`Slice`].
#[inline(always)]
pub fn plain(runtime: &Runtime, len: usize, whole: usize) -> Option<Kernel> {
    let size = len.max(whole);
    (size < COUNTED_FROM && runtime.engine.is_plain(size)).then(|| runtime.engine.kernel())
}

/// A slice that is ready to be copied.
pub struct Slice<'a> {
    mover: Mover<'a>,
    /// The bytes to be written.
    len: usize,
}

impl<'a> Slice<'a> {
    /// `offsets` are those of the source and the destination in their arrays, in bytes. This may
    /// start or wake threads, so call it before pinning.
    pub fn new(
        runtime: &'a Runtime,
        context: Context,
        offsets: (usize, usize),
        len: usize,
    ) -> Self {
        let distance = context.same_array.then(|| offsets.0.abs_diff(offsets.1));
        let mover = planned(runtime, len, len.max(context.whole), distance, true);
        Self { mover, len }
    }

    /// The same for `count` chars of a string, to be given to [`Self::copy_chars`].
    pub fn of_chars(runtime: &'a Runtime, coder: Coder, count: usize, whole: usize) -> Self {
        let len = 2 * count;
        let mover = planned(runtime, len, len.max(whole), None, coder == Coder::Utf16);
        Self { mover, len }
    }

    /// # Safety
    /// The [copy contract](crate::copy#the-copy-contract), for the slice's length.
    #[inline(never)]
    pub unsafe fn copy(mut self, src: *const u8, dst: *mut u8) {
        // SAFETY: the caller's promise.
        unsafe { self.mover.copy(src, dst, self.len) }
    }

    /// Copies a string's chars to a `char[]`.
    ///
    /// # Safety
    /// `src` is a string's storage of the slice's chars in `coder`, so nothing writes it. `dst` is
    /// writable for them.
    pub unsafe fn copy_chars(mut self, coder: Coder, src: *const u8, mut dst: *mut u8) {
        // SAFETY: the caller's promise. The pieces written add up to the slice's length.
        unsafe {
            if coder == Coder::Utf16 {
                return self.copy(src, dst);
            }
            // Java threads may use the destination, so only the kernel writes it.
            let mut chars = [0; INFLATE_CHARS];
            for piece in std::slice::from_raw_parts(src, self.len / 2).chunks(INFLATE_CHARS) {
                text::inflate(piece, &mut chars);
                self.mover.copy(chars.as_ptr().cast(), dst, 2 * piece.len());
                dst = dst.add(2 * piece.len());
            }
        }
    }
}

/// Plans and counts `len` bytes of a copy of `size`.
#[inline(never)]
fn planned(
    runtime: &Runtime,
    len: usize,
    size: usize,
    distance: Option<usize>,
    may_share: bool,
) -> Mover<'_> {
    if size >= COUNTED_FROM {
        runtime.copied_bytes.fetch_add(len as u64, Relaxed);
    }
    let mut plan = runtime.engine.plan(size, distance);
    plan.shared &= may_share;
    runtime.engine.mover(plan)
}
