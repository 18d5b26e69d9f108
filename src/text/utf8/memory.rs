//! Input that another thread may be writing, and output that another may be reading.
//!
//! The SIMD routines may read a byte twice and trust it, so they see only memory that stays as it
//! is: a string's own, or a [`Stage`]. No Rust slice ever covers a mutable Java array.

use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::slice;

use crate::copy::{Kernel, Stores};

/// A byte or a char. Any bits are a valid value.
pub trait Unit: Copy {}
impl Unit for u8 {}
impl Unit for u16 {}

/// The most bytes of input in a [`Stage`]. With their output they fit the first-level cache, and
/// well within the stack that HotSpot keeps free for native code.
pub const STAGED: usize = 4 << 10;

/// Bytes of NULs that may be put after staged input.
pub const PADDING: usize = 64;

/// Text to be read.
#[derive(Clone, Copy)]
pub struct Input<'a, T> {
    start: *const T,
    len: usize,
    stable: bool,
    kernel: Kernel,
    lifetime: PhantomData<&'a [T]>,
}

impl<'a> Input<'a, u8> {
    /// `kernel` makes the private copies.
    ///
    /// # Safety
    /// `start` is readable for `len` bytes during `'a`. If `stable`, nothing writes them meanwhile.
    #[inline]
    pub unsafe fn new(start: *const u8, len: usize, stable: bool, kernel: Kernel) -> Self {
        Self {
            start,
            len,
            stable,
            kernel,
            lifetime: PhantomData,
        }
    }

    #[inline]
    pub(super) fn chars(self) -> Input<'a, u16> {
        assert!(self.start.cast::<u16>().is_aligned());
        Input {
            start: self.start.cast(),
            len: self.len / 2,
            stable: self.stable,
            kernel: self.kernel,
            lifetime: PhantomData,
        }
    }
}

impl<'a, T: Unit> Input<'a, T> {
    #[inline]
    pub(super) fn len(self) -> usize {
        self.len
    }

    #[inline]
    pub(super) fn kernel(self) -> Kernel {
        self.kernel
    }

    #[inline]
    pub(super) fn after(self, count: usize) -> Self {
        assert!(count <= self.len);
        Self {
            start: self.start.wrapping_add(count),
            len: self.len - count,
            ..self
        }
    }

    /// The text where it lies, if nothing writes it.
    #[inline]
    pub(super) fn in_place(self) -> Option<&'a [T]> {
        // SAFETY: `new`'s caller vouched that stable input is readable and unchanged.
        (self.stable).then(|| unsafe { slice::from_raw_parts(self.start, self.len) })
    }

    /// Gives `each` the text in order, in pieces that stay as they are, with whether it is the last.
    /// It returns how much it took; the rest opens the next piece. Gives the total, once `each`
    /// has seen the last piece or taken nothing.
    #[inline(always)]
    pub(super) fn scan(self, mut each: impl FnMut(&[T], bool) -> usize) -> usize {
        if let Some(all) = self.in_place() {
            return each(all, true);
        }
        let (mut stage, mut read) = (Stage::<{ STAGED + PADDING }>::new(), 0);
        loop {
            let rest = self.after(read);
            let count = rest.len.min(STAGED / size_of::<T>());
            let taken = each(
                stage.load(rest, count, <[T]>::len, false).0,
                count == rest.len,
            );
            read += taken;
            if count == rest.len || taken == 0 {
                return read;
            }
        }
    }

    /// The address and length, for a kernel that reads each byte once, with `asm!`.
    #[cfg(target_arch = "x86_64")]
    #[inline]
    pub(super) fn raw(self) -> (*const T, usize) {
        (self.start, self.len)
    }
}

/// Room for a private copy of some input. It has no other field, which the compiler would
/// initialize by zeroing all of it.
#[repr(C, align(64))]
pub(super) struct Stage<const BYTES: usize>(MaybeUninit<[u8; BYTES]>);

impl<const BYTES: usize> Stage<BYTES> {
    #[inline(always)]
    pub fn new() -> Self {
        Self(MaybeUninit::uninit())
    }

    /// Copies the first `count` units of `input`, and keeps as many as `keep` says. Gives those,
    /// followed by [`PADDING`] if `padded`, and their number.
    #[inline(always)]
    pub fn load<T: Unit>(
        &mut self,
        input: Input<'_, T>,
        count: usize,
        keep: impl FnOnce(&[T]) -> usize,
        padded: bool,
    ) -> (&[T], usize) {
        let bytes = count * size_of::<T>();
        assert!(count <= input.len && bytes + PADDING <= BYTES);
        let memory = self.0.as_mut_ptr().cast::<T>();
        // SAFETY: both ranges hold `bytes` bytes, with room for the padding after them here. Each
        // unit is written before it is lent.
        unsafe {
            (input.kernel).copy(input.start.cast(), memory.cast(), bytes, Stores::Cached);
            let kept = keep(slice::from_raw_parts(memory, count)).min(count);
            if !padded {
                return (slice::from_raw_parts(memory, kept), kept);
            }
            memory.add(kept).cast::<u8>().write_bytes(0, PADDING);
            (
                slice::from_raw_parts(memory, kept + PADDING / size_of::<T>()),
                kept,
            )
        }
    }
}

/// Room to be written and never read.
pub struct Output<'a, T> {
    start: *mut T,
    room: usize,
    lifetime: PhantomData<&'a mut [T]>,
}

impl<'a> Output<'a, u8> {
    /// # Safety
    /// `start` is writable for `room` bytes during `'a`, and no Rust reference covers them.
    #[inline]
    pub unsafe fn new(start: *mut u8, room: usize) -> Self {
        Self {
            start,
            room,
            lifetime: PhantomData,
        }
    }

    #[inline]
    pub(super) fn chars(self) -> Output<'a, u16> {
        assert!(self.start.cast::<u16>().is_aligned());
        Output {
            start: self.start.cast(),
            room: self.room / 2,
            lifetime: PhantomData,
        }
    }
}

impl<T: Unit> Output<'_, T> {
    #[inline]
    pub(super) fn room(&self) -> usize {
        self.room
    }

    #[inline]
    pub(super) fn after(&mut self, count: usize) -> Output<'_, T> {
        assert!(count <= self.room);
        Output {
            start: self.start.wrapping_add(count),
            room: self.room - count,
            lifetime: PhantomData,
        }
    }

    /// The address, which is writable for `count` units.
    ///
    /// # Panics
    /// If there is less room.
    #[inline]
    pub(super) fn reserve(&mut self, count: usize) -> *mut T {
        assert!(count <= self.room);
        self.start
    }

    #[inline]
    pub(super) fn put<const N: usize>(&mut self, at: usize, units: [T; N]) {
        let start = self.after(at).reserve(N);
        // SAFETY: there is room for them, and an array is aligned as its elements are.
        unsafe { start.cast::<[T; N]>().write(units) }
    }
}

/// Private room for output, from which just the result is copied.
#[repr(C, align(64))]
pub(super) struct Spill<const CHARS: usize>(MaybeUninit<[u16; CHARS]>);

impl<const CHARS: usize> Spill<CHARS> {
    #[inline(always)]
    pub fn new() -> Self {
        Self(MaybeUninit::uninit())
    }

    #[inline(always)]
    pub fn output<T: Unit>(&mut self) -> Output<'_, T> {
        Output {
            start: self.0.as_mut_ptr().cast(),
            room: size_of_val(&self.0) / size_of::<T>(),
            lifetime: PhantomData,
        }
    }

    /// Copies `count` units to the start of `to`, and writes nothing else.
    ///
    /// # Safety
    /// That many have been written through [`Self::output`].
    #[inline(always)]
    pub unsafe fn store<T: Unit>(&self, kernel: Kernel, mut to: Output<'_, T>, count: usize) {
        let (from, to) = (self.0.as_ptr().cast(), to.reserve(count).cast());
        // SAFETY: the caller's promise, and `reserve` checked the room.
        unsafe { kernel.copy(from, to, count * size_of::<T>(), Stores::Cached) }
    }
}
