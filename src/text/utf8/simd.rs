//! The SIMD routines behind safe functions: `simdutf`'s transcoders, and what beats them.
//!
//! They take no output capacity, store whole vectors, and may write before they find an error. So
//! each gets room for the worst case, and [`SLACK`] more.

use simdutf::ErrorCode;

#[cfg(target_arch = "x86_64")]
use super::avx2::Avx2;
use super::loops;
use super::memory::{Input, Output};

/// How far a kernel of `avx2` gets, or zero on a CPU that it is not for.
macro_rules! head_start {
    ($proof:ident, |$avx2:ident| $call:expr) => {{
        #[cfg(target_arch = "x86_64")]
        let done = Avx2::$proof().map(|$avx2| $call);
        #[cfg(not(target_arch = "x86_64"))]
        let done = None;
        done.unwrap_or_default()
    }};
}

/// Elements past the worst case: more than the widest vector holds.
pub const SLACK: usize = 128;

/// Whether `simdutf` leaves its last few dozen bytes to a scalar loop, as it does without AVX-512.
///
/// On short text that loop takes most of the time. It is quick on NULs, and a NUL ends a cut
/// sequence just as the end of the text does, so such text is padded with them.
#[inline(always)]
pub fn has_scalar_tails() -> bool {
    #[cfg(target_arch = "x86_64")]
    return Avx2::if_best().is_some() || Avx2::if_supported().is_none();
    #[cfg(not(target_arch = "x86_64"))]
    true
}

#[inline]
pub fn latin1_to_utf8(latin1: &[u8], mut utf8: Output<'_, u8>) -> usize {
    let (read, made): (usize, usize) =
        head_start!(if_best, |avx2| avx2.latin1_to_utf8(latin1, utf8.after(0)));
    let latin1 = &latin1[read..];
    let to = utf8.after(made).reserve(2 * latin1.len() + SLACK);
    // SAFETY: a Latin1 char takes at most two bytes.
    made + unsafe { simdutf::convert_latin1_to_utf8(latin1.as_ptr(), latin1.len(), to) }
}

/// The number of bytes, or the position of the first lone surrogate.
#[inline]
pub fn utf16_to_utf8(chars: &[u16], mut utf8: Output<'_, u8>) -> Result<usize, usize> {
    let to = utf8.reserve(3 * chars.len() + SLACK);
    // SAFETY: a char takes at most three bytes.
    outcome(unsafe { simdutf::convert_utf16_to_utf8_with_errors(chars.as_ptr(), chars.len(), to) })
}

/// Fails on malformed input, and on a char beyond Latin1.
#[inline]
pub fn utf8_to_latin1(utf8: &[u8], mut latin1: Output<'_, u8>) -> Option<usize> {
    let (read, made): (usize, usize) =
        head_start!(if_best, |avx2| avx2.utf8_to_latin1(utf8, latin1.after(0)));
    let utf8 = &utf8[read..];
    // `simdutf` would go through it all before it gave up.
    if loops::has_wide_lead(utf8) {
        return None;
    }
    let to = latin1.after(made).reserve(utf8.len() + SLACK);
    // SAFETY: a byte gives at most one char.
    let rest = unsafe { simdutf::convert_utf8_to_latin1(utf8.as_ptr(), utf8.len(), to) };
    (rest > 0 || utf8.is_empty()).then_some(made + rest)
}

/// `simdutf8` has the same algorithm as `simdutf`, and is faster but for its lack of AVX-512.
pub fn is_valid(utf8: &[u8]) -> bool {
    if !has_scalar_tails() {
        return simdutf::validate_utf8(utf8);
    }
    let read: usize = head_start!(if_best, |avx2| avx2.skip_latin1(utf8));
    simdutf8::basic::from_utf8(&utf8[read..]).is_ok()
}

/// The number of chars, or the position of the first malformed sequence.
#[inline]
pub fn utf8_to_utf16(utf8: &[u8], mut chars: Output<'_, u16>) -> Result<usize, usize> {
    let to = chars.reserve(utf8.len() + SLACK);
    // SAFETY: a byte gives at most one char.
    outcome(unsafe { simdutf::convert_utf8_to_utf16_with_errors(utf8.as_ptr(), utf8.len(), to) })
}

/// A lone surrogate counts as the one byte of `?`.
pub fn utf8_length(chars: &[u16]) -> usize {
    let (read, made): (usize, usize) = head_start!(if_supported, |avx2| avx2.measure_utf16(chars));
    made + loops::utf8_of_utf16(&chars[read..])
}

/// Surveys as much UTF-8 as can be read where it lies. Gives the bytes read, their chars and the
/// highest of them.
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub fn survey_blocks(utf8: Input<'_, u8>) -> (usize, usize, u8) {
    head_start!(if_supported, |avx2| avx2.survey(utf8))
}

#[inline]
fn outcome(result: simdutf::Result) -> Result<usize, usize> {
    match result.error {
        ErrorCode::Success => Ok(result.count),
        _ => Err(result.count),
    }
}
