//! Plain loops over text, which the compiler vectorizes.
//!
//! They have no branch and keep their sums as narrow as their elements, so that it can do so at full
//! width.

/// The lowest byte that starts a char beyond Latin1.
pub const WIDE_LEAD: u8 = 0xC4;

pub fn is_surrogate(char: u16) -> bool {
    char >> 11 == 0xD800 >> 11
}

pub fn is_high(char: u16) -> bool {
    char >> 10 == 0xD800 >> 10
}

pub fn is_low(char: u16) -> bool {
    char >> 10 == 0xDC00 >> 10
}

/// The length without a last char that may be half of a pair.
#[inline]
pub fn whole_chars(chars: &[u16]) -> usize {
    chars.len() - usize::from(chars.last().is_some_and(|&last| is_high(last)))
}

/// A lone surrogate counts as the one byte of `?`.
pub fn utf8_of_utf16(mut chars: &[u16]) -> usize {
    /// So few that no 16-bit sum overflows.
    const RUN: usize = 1 << 14;
    let mut bytes = 0;
    while chars.len() > RUN {
        let (run, rest) = chars.split_at(whole_chars(&chars[..RUN]));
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

/// Runs `work`, which must be inlined, as compiled for this CPU's widest vectors.
#[inline(always)]
pub fn widest<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: the CPU has AVX2.
        return unsafe { with_avx2(work) };
    }
    work()
}
