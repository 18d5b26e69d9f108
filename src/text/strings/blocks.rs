//! Walks a text in blocks of `N` chars, which the compiler turns into vectors.
//!
//! A text has at least `N` chars, or none. Its last block overlaps the one before, so no loop has a
//! tail. Everything here is inlined into an entry of [`Kernel`](super::Kernel), and takes that
//! entry's CPU features.

use super::case::Unit;
use super::{Change, Changed, Task};

/// Does a task, in the longest blocks that its text has room for.
#[inline(always)]
pub fn run<T: Unit, const LONG: usize, const SHORT: usize>(task: Task<'_, T>) -> Changed {
    let (Task::Change(_, text, _)
    | Task::Probe(_, text)
    | Task::Mismatch(text, _)
    | Task::FindLast(text, _)
    | Task::LineEnd(text)) = task;
    match text.len() {
        len if len >= LONG => in_blocks::<T, LONG>(task),
        len if len >= SHORT => in_blocks::<T, SHORT>(task),
        _ => in_blocks::<T, 1>(task),
    }
}

#[inline(always)]
fn in_blocks<T: Unit, const N: usize>(task: Task<'_, T>) -> Changed {
    let done = match task {
        Task::Change(change, src, dst) => return changed::<T, N, true>(change, src, dst),
        Task::Probe(change, src) => return changed::<T, N, false>(change, src, &mut []),
        Task::Mismatch(a, b) => mismatch::<T, N>(a, b),
        Task::FindLast(text, char) => find_last::<T, N>(text, char),
        Task::LineEnd(text) => line_end::<T, N>(text),
    };
    Changed { done, flags: 0 }
}

#[inline(always)]
fn changed<T: Unit, const N: usize, const WRITE: bool>(
    change: Change,
    src: &[T],
    dst: &mut [T],
) -> Changed {
    match change {
        Change::Lower => map::<T, N, WRITE>(
            src,
            dst,
            #[inline(always)]
            |block, out| T::to_case::<N, false>(block, out),
        ),
        Change::Upper => map::<T, N, WRITE>(
            src,
            dst,
            #[inline(always)]
            |block, out| T::to_case::<N, true>(block, out),
        ),
        Change::Replace { from, to } => map::<T, N, WRITE>(
            src,
            dst,
            #[inline(always)]
            |block, out| replace(block, out, T::of(from), T::of(to)),
        ),
    }
}

#[inline(always)]
fn map<T: Unit, const N: usize, const WRITE: bool>(
    src: &[T],
    dst: &mut [T],
    change: impl Fn(&[T; N], &mut [T; N]) -> u32,
) -> Changed {
    let (mut done, mut flags) = (0, 0);
    while done < src.len() {
        let start = done.min(src.len() - N);
        let mut out = [T::of(0); N];
        let seen = change(block(src, start), &mut out);
        if seen & Changed::STOPPED != 0 {
            flags |= Changed::STOPPED;
            break;
        }
        flags |= seen;
        if WRITE {
            dst[start..start + N].copy_from_slice(&out);
        } else if seen & Changed::DIFFERS != 0 {
            break;
        }
        done = start + N;
    }
    Changed { done, flags }
}

#[inline(always)]
fn replace<T: Unit, const N: usize>(src: &[T; N], out: &mut [T; N], from: T, to: T) -> u32 {
    let (mut differs, mut wide) = (false, false);
    for i in 0..N {
        out[i] = if src[i] == from { to } else { src[i] };
        differs |= src[i] == from;
        wide |= out[i].into() > 0xFF;
    }
    u32::from(differs) * Changed::DIFFERS + u32::from(wide) * Changed::WIDE
}

#[inline(always)]
fn mismatch<T: Unit, const N: usize>(a: &[T], b: &[T]) -> usize {
    let b = &b[..a.len()];
    first_in::<N>(
        a.len(),
        #[inline(always)]
        |start| T::mismatch::<N>(block(a, start), block(b, start)),
    )
}

#[inline(always)]
fn line_end<T: Unit, const N: usize>(text: &[T]) -> usize {
    first_in::<N>(
        text.len(),
        #[inline(always)]
        |start| {
            let chars = block::<T, N>(text, start);
            first_lane::<N>(|i| (chars[i] == T::of(0x0A)) | (chars[i] == T::of(0x0D)))
        },
    )
}

#[inline(always)]
fn find_last<T: Unit, const N: usize>(text: &[T], char: u16) -> usize {
    let mut end = text.len();
    while end > 0 {
        let start = end.saturating_sub(N);
        let chars = block::<T, N>(text, start);
        if any::<N>(|i| chars[i] == T::of(char)) {
            let place = |i: usize| if chars[i] == T::of(char) { i as u16 } else { 0 };
            return start + usize::from((0..N).map(place).fold(0, u16::max));
        }
        end = start;
    }
    text.len()
}

/// The first place that `search` finds in a block, given its start; or else `len`.
#[inline(always)]
fn first_in<const N: usize>(len: usize, search: impl Fn(usize) -> Option<usize>) -> usize {
    let mut done = 0;
    while done < len {
        let start = done.min(len - N);
        if let Some(lane) = search(start) {
            return start + lane;
        }
        done = start + N;
    }
    len
}

#[inline(always)]
fn block<T, const N: usize>(text: &[T], start: usize) -> &[T; N] {
    text[start..].first_chunk().expect("a whole block")
}

/// It looks at every lane, as a loop that can end early is not vectorized.
#[inline(always)]
pub fn any<const N: usize>(hit: impl Fn(usize) -> bool) -> bool {
    let mut any = false;
    for i in 0..N {
        any |= hit(i);
    }
    any
}

#[inline(always)]
pub fn first_lane<const N: usize>(hit: impl Fn(usize) -> bool) -> Option<usize> {
    if !any::<N>(&hit) {
        return None;
    }
    let mut first = N as u8;
    for i in 0..N {
        first = first.min(if hit(i) { i as u8 } else { N as u8 });
    }
    Some(first.into())
}
