//! Tries each kernel that this CPU will run against the standard library, as the library loads.
//!
//! One file serves CPUs and systems that no test has run on. If a kernel is wrong there, the
//! library is refused before it touches a user's data. The samples are long enough for each vector
//! loop, and end in a ragged tail. All of it takes a fraction of a millisecond.

use std::slice;

use crate::copy::{Kernel, Stores};
use crate::text::Coder;
use crate::text::strings::{self, Change, Task};
use crate::text::utf8::{self, Input, Job, Output, Step};

/// Names the first kernel that gives a wrong answer.
pub fn failure(kernel: Kernel, for_strings: strings::Kernel) -> Option<&'static str> {
    // SAFETY: `copies` keeps both ranges within its buffer.
    let copy = |src, dst, len, stores| unsafe { kernel.copy(src, dst, len, stores) };
    [
        ("copy", copies(copy)),
        ("UTF-8", transcodes(kernel)),
        ("string", handles_strings(for_strings)),
    ]
    .into_iter()
    .find_map(|(name, right)| (!right).then_some(name))
}

/// Each class of length, each width of element, both ways of overlapping, and each kind of store.
fn copies(copy: impl Fn(*const u8, *mut u8, usize, Stores)) -> bool {
    const APART: usize = 1536;
    let pattern: Vec<u8> = (0..2 * APART).map(|at| (at % 251) as u8).collect();
    let (mut actual, mut expected) = (pattern.clone(), pattern.clone());
    let mut is_right = |from: usize, to: usize, len: usize, stores| {
        actual.copy_from_slice(&pattern);
        expected.copy_from_slice(&pattern);
        expected.copy_within(from..from + len, to);
        let base = actual.as_mut_ptr();
        copy(base.wrapping_add(from), base.wrapping_add(to), len, stores);
        actual == expected
    };
    [1, 2, 4, 8].into_iter().all(|width| {
        [0, 8, 24, 48, 96, 200, 1400].into_iter().all(|len| {
            let len = len + width;
            is_right(0, width, len, Stores::Cached)
                && is_right(width, 0, len, Stores::Cached)
                && is_right(width, APART, len, Stores::Cached)
                && is_right(width, APART, len, Stores::past_the_cache())
        })
    })
}

/// Every job on sequences of each length, then on damaged text.
fn transcodes(kernel: Kernel) -> bool {
    let makes = |job, input: &[u8], expected: &[u8]| run(kernel, job, input).1 == expected;
    let step = |job, input: &[u8]| run(kernel, job, input).0;
    let both_ways = |form: Job, stored: &[u8], text: &str| {
        let utf8 = text.as_bytes();
        makes(Job::ENCODE | form, stored, utf8)
            && makes(Job::DECODE | form, utf8, stored)
            && step(Job::MEASURE | form, stored).made == utf8.len()
            && step(Job::SURVEY, utf8).made == text.encode_utf16().count()
            && !step(Job::VALIDATE, utf8).stopped
    };
    let western = "Un caf\u{E9} cr\u{E8}me. ".repeat(21);
    let latin1: Vec<u8> = western.chars().map(|char| char as u8).collect();
    let world = ["plain ", "\u{43C}\u{438}\u{440} ", "\u{D55C}", "\u{1F980}"]
        .map(|script| script.repeat(45))
        .concat();
    let damaged = [world.as_bytes(), b"\xFF", western.as_bytes()].concat();
    let lone_surrogate = [
        &utf16(&western)[..],
        &0xD800_u16.to_ne_bytes(),
        &utf16(&world),
    ]
    .concat();
    both_ways(Job::LATIN1, &latin1, &western)
        && both_ways(Job(0), &utf16(&world), &world)
        && step(Job::VALIDATE, &damaged).stopped
        && makes(
            Job::DECODE,
            &damaged,
            &utf16(&String::from_utf8_lossy(&damaged)),
        )
        && makes(
            Job::ENCODE,
            &lone_surrogate,
            format!("{western}?{world}").as_bytes(),
        )
}

/// Each task on both forms, with letters whose case needs no table from the JDK.
fn handles_strings(kernel: strings::Kernel) -> bool {
    let text = format!("#{}needle", "The Lazy Dog @[`{. ".repeat(11));
    let (bytes, chars) = (
        |text: &str| text.as_bytes().to_vec(),
        |text: &str| text.encode_utf16().collect(),
    );
    does_tasks(&text, bytes, |task| kernel.latin1(task))
        && does_tasks(&text, chars, |task| kernel.utf16(task))
        && strings::find(Coder::Latin1, text.as_bytes(), b"needle") == text.find("needle")
        && strings::find_last_byte(text.as_bytes(), b'#') == Some(0)
}

fn does_tasks<T: Clone + PartialEq>(
    text: &str,
    store: impl Fn(&str) -> Vec<T>,
    run: impl Fn(Task<'_, T>) -> strings::Changed,
) -> bool {
    let stored = store(text);
    let makes = |change, expected: String| {
        let mut made = stored.clone();
        run(Task::Change(change, &stored, &mut made));
        made == store(&expected)
    };
    let (from, to) = (u16::from(b' '), u16::from(b'_'));
    let other = store(&text.to_ascii_uppercase().replace("NEEDLE", "NOODLE"));
    makes(Change::Lower, text.to_ascii_lowercase())
        && makes(Change::Upper, text.to_ascii_uppercase())
        && makes(Change::Replace { from, to }, text.replace(' ', "_"))
        && run(Task::Mismatch(&stored, &other)).done == text.len() - "eedle".len()
        && run(Task::FindLast(&stored, u16::from(b'#'))).done == 0
}

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_ne_bytes).collect()
}

/// The step, and the bytes that it made if the job writes any.
fn run(kernel: Kernel, job: Job, input: &[u8]) -> (Step, Vec<u8>) {
    // Chars, so that both are aligned for UTF16.
    let mut source = vec![0_u16; input.len().div_ceil(2)];
    let mut target = vec![0_u16; 2 * input.len() + 512];
    let (from, to) = (source.as_mut_ptr().cast(), target.as_mut_ptr().cast());
    let room = size_of_val(&target[..]);
    // SAFETY: `source` holds as many bytes as the input, and `target` holds `room`.
    unsafe {
        input.as_ptr().copy_to_nonoverlapping(from, input.len());
        let input = Input::new(from, input.len(), false, kernel);
        let step = utf8::run(job, input, Output::new(to, room));
        (step, slice::from_raw_parts(to, step.made.min(room)).into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kernel_of_this_cpu_passes() {
        for kernel in Kernel::supported() {
            let for_strings = strings::Kernel::beside(kernel);
            assert_eq!(failure(kernel, for_strings), None, "with {}", kernel.name());
        }
    }

    #[test]
    fn a_copy_that_ignores_overlap_or_drops_its_tail_is_caught() {
        // SAFETY: `copies` keeps both ranges within its buffer.
        unsafe {
            assert!(copies(|src, dst, len, _| src.copy_to(dst, len)));
            assert!(!copies(|src, dst, len, _| {
                (0..len).for_each(|at| *dst.add(at) = *src.add(at));
            }));
            assert!(!copies(|src, dst, len, _| src.copy_to(dst, len.min(1400))));
        }
    }
}
