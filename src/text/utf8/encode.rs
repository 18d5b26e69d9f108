//! Chars to UTF-8. The JDK writes `?` for a lone surrogate.

#![forbid(unsafe_code)]

use super::job::Step;
use super::loops::{is_high, is_low, whole_chars, widest};
use super::memory::Output;
use super::pieces::Conversion;
use super::simd;

pub struct FromLatin1;

impl Conversion for FromLatin1 {
    type From = u8;
    type To = u8;
    const WORST: usize = 2;
    const NEVER_SHRINKS: bool = true;

    fn whole(latin1: &[u8]) -> usize {
        latin1.len()
    }

    #[inline]
    fn convert(latin1: &[u8], utf8: Output<'_, u8>, _: bool, _: bool) -> Step {
        Step::done(latin1.len(), simd::latin1_to_utf8(latin1, utf8))
    }
}

pub struct FromUtf16;

impl Conversion for FromUtf16 {
    type From = u16;
    type To = u8;
    const WORST: usize = 3;
    const NEVER_SHRINKS: bool = true;

    fn whole(chars: &[u16]) -> usize {
        whole_chars(chars)
    }

    #[inline]
    fn convert(chars: &[u16], mut utf8: Output<'_, u8>, strict: bool, _: bool) -> Step {
        match simd::utf16_to_utf8(chars, utf8.after(0)) {
            Ok(made) => Step::done(chars.len(), made),
            // A failed call doesn't tell what it wrote.
            Err(valid) if strict => {
                let made = simd::utf16_to_utf8(&chars[..valid], utf8).expect("a valid run");
                Step::stop(valid, made)
            }
            Err(_) => Step::done(chars.len(), replacing(chars, utf8)),
        }
    }
}

/// Encodes copies of the text in which each lone surrogate is `?`. Making them has no branch on the
/// text, so it takes as long for one error as for all errors.
#[inline(never)]
fn replacing(mut chars: &[u16], mut utf8: Output<'_, u8>) -> usize {
    const BLOCK: usize = 512;
    let (mut around, mut mended, mut made) = ([0; BLOCK + 2], [0; BLOCK], 0);
    while !chars.is_empty() {
        // No block ends inside a pair, so its neighbours don't matter.
        let count = match chars.len() {
            ..=BLOCK => chars.len(),
            _ => FromUtf16::whole(&chars[..BLOCK]),
        };
        around[1..=count].copy_from_slice(&chars[..count]);
        around[count + 1] = 0;
        widest(
            #[inline(always)]
            || {
                for (char, three) in mended[..count].iter_mut().zip(around.windows(3)) {
                    let lone = is_high(three[1]) & !is_low(three[2])
                        | is_low(three[1]) & !is_high(three[0]);
                    *char = if lone { b'?'.into() } else { three[1] };
                }
            },
        );
        made +=
            simd::utf16_to_utf8(&mended[..count], utf8.after(made)).expect("only pairs are left");
        chars = &chars[count..];
    }
    made
}
