//! UTF-8 to chars.

#![forbid(unsafe_code)]

use super::job::Step;
use super::loops::has_wide_lead;
use super::memory::{Input, Output};
use super::pieces::Conversion;
use super::{damaged, simd};

/// An error costs `simdutf` about as much as [`damaged`] spends on this many bytes.
const WORTHWHILE_RUN: usize = 256;

/// How much of `utf8` is sure to be whole sequences, if more may follow it.
///
/// No sequence, malformed or not, has a lead byte after its first, or more than four bytes.
fn whole(utf8: &[u8]) -> usize {
    let last_three = utf8.len().saturating_sub(3)..utf8.len();
    (last_three
        .rev()
        .find(|&at| (0xC2..0xF5).contains(&utf8[at])))
    .unwrap_or(utf8.len())
}

/// The step counts all that was examined, a piece with an error included.
pub fn validate(input: Input<'_, u8>, more: bool) -> Step {
    let (mut read, mut stopped) = (0, false);
    input.scan(|utf8, last| {
        let count = if last && !more {
            utf8.len()
        } else {
            whole(utf8)
        };
        read += count;
        stopped = !simd::is_valid(&utf8[..count]);
        if stopped { 0 } else { count }
    });
    Step {
        stopped,
        ..Step::done(read, 0)
    }
}

/// Stops at the start of a piece that is malformed or has a wider char.
pub struct ToLatin1;

impl Conversion for ToLatin1 {
    type From = u8;
    type To = u8;
    const WORST: usize = 1;
    const NEVER_SHRINKS: bool = false;

    fn whole(utf8: &[u8]) -> usize {
        whole(utf8)
    }

    #[inline]
    fn convert(utf8: &[u8], latin1: Output<'_, u8>, _: bool, _: bool) -> Step {
        match simd::utf8_to_latin1(utf8, latin1) {
            Some(made) => Step::done(utf8.len(), made),
            None => Step::stop(0, 0),
        }
    }
}

pub struct ToUtf16;

impl Conversion for ToUtf16 {
    type From = u8;
    type To = u16;
    const WORST: usize = 1;
    const NEVER_SHRINKS: bool = false;

    fn whole(utf8: &[u8]) -> usize {
        whole(utf8)
    }

    #[inline]
    fn convert(utf8: &[u8], mut chars: Output<'_, u16>, strict: bool, known_wide: bool) -> Step {
        let step = match simd::utf8_to_utf16(utf8, chars.after(0)) {
            Ok(made) => Step::done(utf8.len(), made),
            Err(valid) if strict => Step::stop(valid, valid_run(&utf8[..valid], chars)),
            Err(valid) => {
                return Step {
                    wide: true,
                    ..Step::done(utf8.len(), replacing(utf8, valid, chars))
                };
            }
        };
        Step {
            wide: !known_wide && has_wide_lead(&utf8[..step.read]),
            ..step
        }
    }
}

/// Decodes the text before an error again, as a failed call doesn't tell what it wrote.
fn valid_run(utf8: &[u8], chars: Output<'_, u16>) -> usize {
    simd::utf8_to_utf16(utf8, chars).expect("a valid run")
}

/// Decodes text whose first error comes after `valid` bytes, and gives the number of chars.
///
/// Valid runs go to `simdutf`, and a stretch from each error to [`damaged`]. The stretch grows
/// while errors come close together, so dense damage costs few failed attempts.
#[inline(never)]
fn replacing(mut utf8: &[u8], mut valid: usize, mut chars: Output<'_, u16>) -> usize {
    let (mut made, mut blocks) = (0, 0);
    loop {
        if valid >= WORTHWHILE_RUN {
            made += valid_run(&utf8[..valid], chars.after(made));
            utf8 = &utf8[valid..];
            blocks = 1;
        } else {
            blocks = (4 * blocks).max(4 * WORTHWHILE_RUN / damaged::BLOCK);
        }
        for _ in 0..blocks {
            if utf8.len() <= damaged::BLOCK {
                return made + damaged::decode(utf8, chars.after(made));
            }
            let (block, rest) = utf8.split_at(whole(&utf8[..damaged::BLOCK]));
            made += damaged::decode(block, chars.after(made));
            utf8 = rest;
        }
        valid = match simd::utf8_to_utf16(utf8, chars.after(made)) {
            Ok(count) => return made + count,
            Err(position) => position,
        };
    }
}
