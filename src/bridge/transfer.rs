//! Moves the elements of a checked copy of primitives, in place where the arrays can be
//! [reached](super::reach), and else through a buffer.

use std::mem::MaybeUninit;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use super::array::Window;
use super::env::{Env, Object};
use super::runtime::Runtime;
use super::tally::Totals;
use crate::copy::{Plan, Stores, in_order};
use crate::text::{self, Coder};

/// Smaller copies are left out of the totals: a shared counter would slow them.
const COUNTED_FROM: usize = 64 << 10;

/// The bytes of a buffer on the stack, of which Windows leaves native code only 32 KiB.
const SMALL_BUFFER: usize = 2 << 10;

/// The bytes of a longer copy's buffer. It stays in the nearest two caches.
const BIG_BUFFER: usize = 32 << 10;

/// How the source's bytes become the destination's. Lengths here are the destination's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Same,
    /// A string's Latin1 bytes, which nothing writes, are widened to chars.
    Widened,
}

impl Form {
    /// That of a copy from a string to a `char[]`.
    pub fn of(coder: Coder) -> Self {
        match coder {
            Coder::Latin1 => Self::Widened,
            Coder::Utf16 => Self::Same,
        }
    }

    /// The part of the source that makes this part of the destination.
    #[inline]
    fn source(self, part: &Range<usize>) -> Range<usize> {
        let shift = u32::from(self == Self::Widened);
        part.start >> shift..part.end >> shift
    }
}

/// Copies a slice of `len` bytes whose memory stays put meanwhile. `whole` is the size of the copy
/// that it is part of, or 0, and `distance` is that between the two ranges if they are in one array.
///
/// # Safety
/// The [copy contract](crate::copy#the-copy-contract), for a source of this form.
#[inline(always)]
pub unsafe fn slice(
    runtime: &Runtime,
    form: Form,
    src: *const u8,
    dst: *mut u8,
    len: usize,
    whole: usize,
    distance: Option<usize>,
) {
    let (engine, size) = (&runtime.engine, len.max(whole));
    // SAFETY: the caller's promise.
    unsafe {
        if form == Form::Same && size < COUNTED_FROM && engine.is_plain(size) {
            return engine.kernel().copy(src, dst, len, Stores::Cached);
        }
        if size >= COUNTED_FROM {
            runtime.totals.copied.fetch_add(len as u64, Relaxed);
        }
        match form {
            Form::Same => engine.copy(engine.plan(size, distance), src, dst, len),
            Form::Widened => widen(runtime, engine.plan(size, None), src, dst, len),
        }
    }
}

/// # Safety
/// `src` has `len / 2` bytes that nothing writes, and `dst` is writable for `len`.
#[inline(never)]
unsafe fn widen(runtime: &Runtime, plan: Plan, src: *const u8, mut dst: *mut u8, len: usize) {
    // Java threads may use the destination, so only the kernel writes it.
    let mut chars = [0; SMALL_BUFFER];
    // SAFETY: the caller's promise. The pieces written add up to `len`.
    unsafe {
        for piece in std::slice::from_raw_parts(src, len / 2).chunks(chars.len()) {
            text::inflate(piece, &mut chars);
            let bytes = 2 * piece.len();
            (runtime.engine.kernel()).copy(chars.as_ptr().cast(), dst, bytes, plan.stores);
            dst = dst.add(bytes);
        }
    }
}

/// Carries out a whole copy within one JNI call, with a chance for a safepoint after each slice.
/// Nothing can make it fail: a slice that can't be reached in place goes through a buffer.
///
/// # Safety
/// `from` makes exactly `to` in this form, and `downcall` is as [`Reach::lend`] asks.
#[inline(always)]
pub unsafe fn through_jni<'a>(
    env: &mut Env<'a>,
    form: Form,
    from: Window<'a>,
    to: Window<'a>,
    same_array: bool,
    downcall: Option<Object<'a>>,
) {
    let (runtime, whole) = (env.runtime(), to.len());
    // A shift to the right must start at the back, or it would overwrite what it has yet to read.
    let descending = same_array && to.offset() > from.offset();
    if !runtime.reach.pays(from, to) {
        return buffered(env, form, from, to, descending, whole);
    }
    let distance = same_array.then(|| from.offset().abs_diff(to.offset()));
    let plan = runtime.engine.plan(whole, distance);
    for part in in_order(whole, runtime.slice, descending) {
        let (from, to) = (from.part(form.source(&part)), to.part(part));
        if form == Form::Same {
            runtime.engine.wake(plan);
        }
        // SAFETY: the caller's promise, and the windows are lent for as long as `copy` runs.
        let lent = unsafe {
            let copy = |src, dst| slice(runtime, form, src, dst, to.len(), whole, distance);
            runtime.reach.lend(env, downcall, from, to, copy)
        };
        if !lent {
            buffered(env, form, from, to, descending, whole);
        }
    }
}

/// Copies by JNI's region calls, which pin nothing and move each element whole.
#[inline(never)]
fn buffered<'a>(
    env: &Env<'a>,
    form: Form,
    from: Window<'a>,
    to: Window<'a>,
    descending: bool,
    whole: usize,
) {
    let mut small = [MaybeUninit::<u64>::uninit(); SMALL_BUFFER / 8];
    let mut big = Vec::new();
    let buffer = match to.len() > SMALL_BUFFER && big.try_reserve_exact(BIG_BUFFER / 8).is_ok() {
        true => &mut big.spare_capacity_mut()[..BIG_BUFFER / 8],
        false => &mut small,
    };
    // Latin1 is read into the last third, and widened into the first two.
    let size = match form {
        Form::Same => size_of_val(buffer),
        Form::Widened => size_of_val(buffer) / 3 * 2,
    };
    let out = buffer.as_mut_ptr().cast::<u8>();
    for part in in_order(to.len(), size, descending) {
        let (from, to) = (from.part(form.source(&part)), to.part(part));
        // SAFETY: each part fits its place in the buffer, which is aligned for any element. The
        // slices are formed over bytes that were just written, and don't overlap.
        unsafe {
            if form == Form::Same {
                from.read(env, out);
            } else {
                from.read(env, out.add(size));
                out.write_bytes(0, to.len());
                let latin1 = std::slice::from_raw_parts(out.add(size), from.len());
                text::inflate(
                    latin1,
                    std::slice::from_raw_parts_mut(out.cast(), from.len()),
                );
            }
            to.write(env, out);
        }
    }
    if whole >= COUNTED_FROM {
        let Totals { copied, buffered } = &env.runtime().totals;
        copied.fetch_add(to.len() as u64, Relaxed);
        buffered.fetch_add(to.len() as u64, Relaxed);
    }
}
