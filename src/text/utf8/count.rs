//! Lengths, without transcoding.
//!
//! The loops have no branch and keep their sums as narrow as their elements, so the compiler
//! vectorizes them at full width. `simdutf`'s counts would need a second pass, to validate.

#![forbid(unsafe_code)]

use super::Step;
use super::encode::{FromUtf16, is_high, is_low, is_surrogate};
use super::memory::Input;
use super::pieces::Conversion;
use super::simd::{self, widest};

/// The lowest byte that starts a char beyond Latin1.
const WIDE_LEAD: u8 = 0xC4;

pub fn measure_latin1(input: Input<'_, u8>) -> Step {
    let mut made = 0;
    let read = input.scan(|latin1, _| {
        made += simdutf::utf8_length_from_latin1(latin1);
        latin1.len()
    });
    Step::done(read, made)
}

pub fn measure_utf16(input: Input<'_, u16>, more: bool) -> Step {
    let mut made = 0;
    let read = input.scan(|chars, last| {
        let whole = if last && !more {
            chars.len()
        } else {
            FromUtf16::whole(chars)
        };
        made += simd::utf8_length(&chars[..whole]);
        whole
    });
    Step::done(2 * read, made)
}

/// The chars in valid UTF-8, and whether one is beyond Latin1. The input may cut a character.
pub fn survey(input: Input<'_, u8>) -> Step {
    let (read, mut made, mut highest) = simd::survey_blocks(input);
    if read < input.len() {
        input.after(read).scan(|utf8, _| {
            // Sums of one byte, which 127 bytes can't overflow.
            for run in utf8.chunks(96) {
                let count = |&byte: &u8| u8::from(byte as i8 >= -0x40) + u8::from(byte >= 0xF0);
                made += usize::from(run.iter().map(count).fold(0, u8::wrapping_add));
                highest = run.iter().fold(highest, |top, &byte| byte.max(top));
            }
            utf8.len()
        });
    }
    Step {
        wide: highest >= WIDE_LEAD,
        ..Step::done(input.len(), made)
    }
}

/// A lone surrogate counts as the one byte of `?`.
pub fn utf8_of_utf16(mut chars: &[u16]) -> usize {
    /// So few that no 16-bit sum overflows.
    const RUN: usize = 1 << 14;
    let mut bytes = 0;
    while chars.len() > RUN {
        let (run, rest) = chars.split_at(FromUtf16::whole(&chars[..RUN]));
        bytes += utf8_of_run(run);
        chars = rest;
    }
    bytes + utf8_of_run(chars)
}

fn utf8_of_run(chars: &[u16]) -> usize {
    widest(
        #[inline(always)]
        || {
            let (mut saved, mut surrogates) = (0_u16, 0_u16);
            for &char in chars {
                let top = char >> 11;
                saved = saved.wrapping_add(u16::from(char >> 7 == 0) + u16::from(top == 0));
                surrogates = surrogates.wrapping_add(is_surrogate(char).into());
            }
            let mut pairs = 0_u16;
            if surrogates > 0 {
                for (&first, &second) in chars.iter().zip(&chars[1..]) {
                    pairs = pairs.wrapping_add((is_high(first) & is_low(second)).into());
                }
            }
            // Each char began at three bytes. A pair saves two in all, as does a lone surrogate.
            3 * chars.len() - usize::from(saved) - 2 * usize::from(surrogates - pairs)
        },
    )
}

/// Whether a byte rules out Latin1.
#[inline(always)]
pub fn has_wide_lead(utf8: &[u8]) -> bool {
    let is_wide = |bytes: &[u8]| bytes.iter().fold(0, |top, &byte| byte.max(top)) >= WIDE_LEAD;
    let (blocks, rest) = utf8.as_chunks::<32>();
    // Most wide text shows it at once.
    blocks.first().is_some_and(|block| is_wide(block))
        || widest(
            #[inline(always)]
            || blocks.chunks(16).any(|run| is_wide(run.as_flattened())),
        )
        || is_wide(rest)
}
