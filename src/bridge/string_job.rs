//! One step of a string method for Java, however the call came.
//!
//! A job has a first range, which it reads. By its [`Op`] it may write or read a second one, and may
//! take an argument. All sizes and results are in bytes.

use std::slice;

use super::runtime::Runtime;
use super::tally::STRING_BYTES;
use crate::text::Coder;
use crate::text::strings::{self, Change, Changed, Table, Task};

/// A job is twice the index of its op, plus one if its text is UTF16.
#[derive(Clone, Copy, Debug)]
enum Op {
    /// These three write a second range as long as the first. `Replace` takes `from | to << 16`.
    Lower,
    Upper,
    Replace,
    /// These three tell if the same would change anything.
    ProbeLower,
    ProbeUpper,
    ProbeReplace,
    /// Reads a second range as long as the first.
    Mismatch,
    /// Finds a second range of `argument` bytes.
    Find,
    /// Takes a char.
    FindLast,
    /// These three read little-endian mappings, and take the first char that is mapped.
    LearnLower,
    LearnUpper,
    LearnFolded,
}

const OPS: [Op; 12] = {
    use Op::*;
    [
        Lower,
        Upper,
        Replace,
        ProbeLower,
        ProbeUpper,
        ProbeReplace,
        Mismatch,
        Find,
        FindLast,
        LearnLower,
        LearnUpper,
        LearnFolded,
    ]
};

/// What Java needs to know of jobs and results, as `name=value` between commas.
pub fn constants() -> String {
    let ops = (OPS.iter().enumerate()).map(|(index, op)| format!("{op:?}={}", 2 * index));
    let (differs, wide, stopped) = (Changed::DIFFERS, Changed::WIDE, Changed::STOPPED);
    let flags = format!(
        "Differs={differs},Wide={wide},Stopped={stopped},Block={}",
        Changed::BLOCK
    );
    ops.chain([flags]).collect::<Vec<_>>().join(",")
}

/// Gives the flags of [`Changed`] in the upper half. The lower has how far a change got, or the
/// offset that a search found, which is `len` if it found none.
///
/// # Safety
/// This is a call from Java. `first` is readable for `len` bytes, and nothing writes them meanwhile.
/// The same goes for `second` if the job reads it. If it writes it, no other thread can reach it.
#[inline(always)]
pub unsafe fn step(job: i32, first: *const u8, len: usize, second: *mut u8, argument: i32) -> i64 {
    let (op, coder) = (OPS[job as usize / 2], Coder::of(job & 1 == 0));
    // SAFETY: the caller's promise.
    let (kernel, bytes) = unsafe {
        (
            Runtime::during_call().string_kernel,
            slice::from_raw_parts(first, len),
        )
    };
    STRING_BYTES.add(len as u64);
    let learn = |table| {
        let mappings = bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes);
        strings::learn(table, argument as u16, mappings);
        0
    };
    let Changed { done, flags } = match (op, coder) {
        (Op::LearnLower, _) => return learn(Table::Lower),
        (Op::LearnUpper, _) => return learn(Table::Upper),
        (Op::LearnFolded, _) => return learn(Table::Folded),
        (Op::Find, _) => {
            // SAFETY: the caller's promise.
            let part = unsafe { slice::from_raw_parts(second, argument as usize) };
            return strings::find(coder, bytes, part).unwrap_or(len) as i64;
        }
        (Op::FindLast, Coder::Latin1) => {
            return strings::find_last_byte(bytes, argument as u8).unwrap_or(len) as i64;
        }
        // SAFETY: the caller's promise.
        (_, Coder::Latin1) => kernel.latin1(unsafe { task(op, first, len, second, argument) }),
        (_, Coder::Utf16) => {
            // SAFETY: the caller's promise, and any two bytes are a `u16`.
            kernel.utf16(unsafe { task(op, first.cast(), len / 2, second.cast(), argument) })
        }
    };
    i64::from(flags) << 32 | (done * coder.width()) as i64
}

/// # Safety
/// As for [`step`], with `len` in chars.
#[inline(always)]
unsafe fn task<'a, T>(
    op: Op,
    first: *const T,
    len: usize,
    second: *mut T,
    argument: i32,
) -> Task<'a, T> {
    assert!(first.is_aligned() && second.is_aligned());
    let (from, to) = (argument as u16, (argument >> 16) as u16);
    // SAFETY: the caller's promise. The second range is made only for an op that has one.
    unsafe {
        let text = slice::from_raw_parts(first, len);
        let write = |change| Task::Change(change, text, slice::from_raw_parts_mut(second, len));
        match op {
            Op::Lower => write(Change::Lower),
            Op::Upper => write(Change::Upper),
            Op::Replace => write(Change::Replace { from, to }),
            Op::ProbeLower => Task::Probe(Change::Lower, text),
            Op::ProbeUpper => Task::Probe(Change::Upper, text),
            Op::ProbeReplace => Task::Probe(Change::Replace { from, to }, text),
            Op::Mismatch => Task::Mismatch(text, slice::from_raw_parts(second, len)),
            Op::FindLast => Task::FindLast(text, from),
            _ => unreachable!("{op:?} takes bytes"),
        }
    }
}

/// The most bytes of the second range that a job uses, for a caller that must check them.
pub fn most_of_second(len: usize, job: i32, argument: i32) -> usize {
    match OPS[job as usize / 2] {
        Op::Find => argument as usize,
        _ => len,
    }
}
