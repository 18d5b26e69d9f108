//! Walks a text one vector at a time.
//!
//! A text has at least a vector's chars, or none. Its last block overlaps the one before, so no loop
//! has a tail. Everything here is inlined into an entry of [`Kernel`](super::Kernel), and takes that
//! entry's CPU features.

use super::vector::{One, Unit, Vector};
use super::{Change, Changed, Task, case};

/// Does a task, in the longest vectors that its text has room for.
#[inline(always)]
pub fn run<T: Unit, Long: Vector<T>, Short: Vector<T>>(task: Task<'_, T>) -> Changed {
    let (Task::Change(_, text, _)
    | Task::Probe(_, text)
    | Task::Mismatch(text, _)
    | Task::FindLast(text, _)) = task;
    match text.len() {
        len if len >= Long::LANES => in_blocks::<T, Long>(task),
        len if len >= Short::LANES => in_blocks::<T, Short>(task),
        _ => in_blocks::<T, One<T>>(task),
    }
}

#[inline(always)]
fn in_blocks<T: Unit, V: Vector<T>>(task: Task<'_, T>) -> Changed {
    let done = match task {
        Task::Change(change, src, dst) => return changed::<T, V, true>(change, src, dst),
        Task::Probe(change, src) => return changed::<T, V, false>(change, src, &mut []),
        Task::Mismatch(a, b) => mismatch::<T, V>(a, &b[..a.len()]),
        Task::FindLast(text, char) => find_last::<T, V>(text, char),
    };
    Changed { done, flags: 0 }
}

/// Gives each change a loop of its own.
#[inline(always)]
fn changed<T: Unit, V: Vector<T>, const WRITE: bool>(
    change: Change,
    src: &[T],
    dst: &mut [T],
) -> Changed {
    match change {
        Change::Lower => map::<T, V, WRITE>(Change::Lower, src, dst),
        Change::Upper => map::<T, V, WRITE>(Change::Upper, src, dst),
        Change::Replace { from, to } => map::<T, V, WRITE>(Change::Replace { from, to }, src, dst),
    }
}

#[inline(always)]
fn map<T: Unit, V: Vector<T>, const WRITE: bool>(
    change: Change,
    src: &[T],
    dst: &mut [T],
) -> Changed {
    let (mut done, mut flags) = (0, 0);
    let mut nowhere = [T::of(0); Changed::BLOCK];
    while done < src.len() {
        let start = done.min(src.len() - V::LANES);
        let block = &src[start..start + V::LANES];
        let out = if WRITE {
            &mut dst[start..start + V::LANES]
        } else {
            &mut nowhere
        };
        let seen = match change {
            Change::Lower => case::change::<T, V>(false, block, out),
            Change::Upper => case::change::<T, V>(true, block, out),
            Change::Replace { from, to } => replace::<T, V>(from, to, block, out),
        };
        if seen & Changed::STOPPED != 0 {
            flags |= Changed::STOPPED;
            break;
        }
        flags |= seen;
        if !WRITE && seen & Changed::DIFFERS != 0 {
            break;
        }
        done = start + V::LANES;
    }
    Changed { done, flags }
}

#[inline(always)]
fn replace<T: Unit, V: Vector<T>>(from: u16, to: u16, block: &[T], out: &mut [T]) -> u32 {
    let chars = V::load(block);
    let found = chars.is(from);
    let result = chars.xor(found.and(V::splat(from ^ to)));
    result.store(out);
    let wide = T::WIDE && result.within(0x100, 0xFFFF).any();
    u32::from(found.any()) * Changed::DIFFERS + u32::from(wide) * Changed::WIDE
}

#[inline(always)]
fn mismatch<T: Unit, V: Vector<T>>(a: &[T], b: &[T]) -> usize {
    let mut done = 0;
    while done < a.len() {
        let start = done.min(a.len() - V::LANES);
        done = start + V::LANES;
        if let Some(lane) = case::mismatch::<T, V>(&a[start..done], &b[start..done]) {
            return start + lane;
        }
    }
    done
}

#[inline(always)]
fn find_last<T: Unit, V: Vector<T>>(text: &[T], char: u16) -> usize {
    let mut start = text.len();
    while start > 0 {
        start = start.saturating_sub(V::LANES);
        if let Some(lane) = V::load(&text[start..]).is(char).last() {
            return start + lane;
        }
    }
    text.len()
}
