//! UTF-8 to chars. The JDK writes U+FFFD for each malformed sequence.
//!
//! As Unicode advises, such a sequence is the longest run that could still have become a
//! character, or else one byte. The JDK departs from that in one way: it reads an encoded
//! surrogate (`ED A0..BF xx`) as far as any other three-byte form, and then replaces it whole.

#![forbid(unsafe_code)]

use super::count::has_wide_lead;
use super::encode::is_surrogate;
use super::memory::{Input, Output};
use super::pieces::Conversion;
use super::{Step, simd};

const REPLACEMENT: u16 = 0xFFFD;

/// An error costs `simdutf` about as much as the scalar decoder spends on this many bytes.
const WORTHWHILE_RUN: usize = 256;

/// How much of `utf8` is sure to be whole sequences, if more may follow it.
///
/// No sequence, malformed or not, has a lead byte after its first, or more than four bytes.
fn whole(utf8: &[u8]) -> usize {
    let last_three = utf8.len().saturating_sub(3)..utf8.len();
    (last_three.rev().find(|&at| utf8[at] >= 0xC0)).unwrap_or(utf8.len())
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
/// Valid runs go to `simdutf`, and a stretch from each error to the scalar decoder. The stretch
/// grows while errors come close together, so dense damage costs few failed attempts.
#[inline(never)]
fn replacing(mut utf8: &[u8], mut valid: usize, mut chars: Output<'_, u16>) -> usize {
    let (mut made, mut stretch) = (0, 0);
    loop {
        if valid >= WORTHWHILE_RUN {
            made += valid_run(&utf8[..valid], chars.after(made));
            utf8 = &utf8[valid..];
            stretch = 16;
        } else {
            stretch = (4 * stretch).max(4 * WORTHWHILE_RUN);
        }
        let (read, count) = damaged(utf8, stretch.min(utf8.len()), chars.after(made));
        utf8 = &utf8[read..];
        made += count;
        valid = match simd::utf8_to_utf16(utf8, chars.after(made)) {
            Ok(count) => return made + count,
            Err(position) => position,
        };
    }
}

/// As [`scalar`], but takes a block at a time where each byte is a char of its own: ASCII, or an
/// error. Binary data and text in a one-byte charset are mostly like that.
fn damaged(utf8: &[u8], stop: usize, mut chars: Output<'_, u16>) -> (usize, usize) {
    const BLOCK: usize = 32;
    let (mut read, mut made) = (0, 0);
    while read < stop {
        if let Some(block) = utf8[read..].first_chunk::<{ BLOCK + 1 }>()
            && !(0..BLOCK).fold(false, |any, at| {
                any | (0xC2..0xF5).contains(&block[at]) & (block[at + 1] & 0xC0 == 0x80)
            })
        {
            let char = |at: usize| match block[at] {
                byte @ ..0x80 => byte.into(),
                _ => REPLACEMENT,
            };
            chars.put::<BLOCK>(made, std::array::from_fn(char));
            (read, made) = (read + BLOCK, made + BLOCK);
        } else {
            let part = (stop - read).min(2 * BLOCK);
            let (bytes, count) = scalar(&utf8[read..], part, &mut chars.after(made));
            (read, made) = (read + bytes, made + count);
        }
    }
    (read, made)
}

/// Decodes each sequence that starts before `stop`. Gives the bytes read and the chars made.
#[inline]
fn scalar(utf8: &[u8], stop: usize, chars: &mut Output<'_, u16>) -> (usize, usize) {
    let (mut read, mut made) = (0, 0);
    while read < stop {
        let lead = utf8[read];
        // The six bits of a later byte, if it is in the range that may come there.
        let bits = |offset: usize, low: u8, high: u8| {
            let byte = *utf8.get(read + offset)?;
            (low..=high)
                .contains(&byte)
                .then_some(u16::from(byte & 0x3F))
        };
        let tail = |offset: usize| bits(offset, 0x80, 0xBF);
        let (length, char) = match lead {
            ..0x80 => (1, lead.into()),
            0xC2..0xE0 => match tail(1) {
                Some(b) => (2, u16::from(lead & 0x1F) << 6 | b),
                None => (1, REPLACEMENT),
            },
            0xE0..0xF0 => match bits(1, if lead == 0xE0 { 0xA0 } else { 0x80 }, 0xBF) {
                Some(b) => match tail(2).map(|c| u16::from(lead) << 12 | b << 6 | c) {
                    Some(char) if is_surrogate(char) => (3, REPLACEMENT),
                    Some(char) => (3, char),
                    None => (2, REPLACEMENT),
                },
                None => (1, REPLACEMENT),
            },
            0xF0..0xF5 => {
                let low = if lead == 0xF0 { 0x90 } else { 0x80 };
                let high = if lead == 0xF4 { 0x8F } else { 0xBF };
                match bits(1, low, high).map(|b| (b, tail(2), tail(3))) {
                    Some((b, Some(c), Some(d))) => {
                        chars.put(
                            made,
                            [0xD7C0 + (u16::from(lead & 7) << 8 | b << 2 | c >> 4)],
                        );
                        made += 1;
                        (4, 0xDC00 | (c & 0xF) << 6 | d)
                    }
                    Some((_, Some(_), None)) => (3, REPLACEMENT),
                    Some(_) => (2, REPLACEMENT),
                    None => (1, REPLACEMENT),
                }
            }
            _ => (1, REPLACEMENT),
        };
        chars.put(made, [char]);
        made += 1;
        read += length;
    }
    (read, made)
}
