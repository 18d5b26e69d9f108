//! Lengths, without transcoding.
//!
//! `simdutf`'s counts of UTF-8 and UTF16 would need a second pass, to validate.

#![forbid(unsafe_code)]

use super::job::Step;
use super::loops::{WIDE_LEAD, whole_chars};
use super::memory::Input;
use super::simd;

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
            whole_chars(chars)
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
