//! Kernels for the work at which the libraries' AVX2 code falls short.
//!
//! Chiefly that is Latin1 with an accent every few words. They branch on whether each block is
//! ASCII, and there that is a coin toss. These treat all blocks alike.
//!
//! Each does as many whole blocks as it can, and leaves the rest of the input to its caller.

use std::arch::asm;
use std::arch::x86_64::*;

use super::memory::{Input, Output};

const BLOCK: usize = 32;

/// Owning one proves that the CPU runs these kernels.
#[derive(Clone, Copy)]
pub struct Avx2(());

impl Avx2 {
    /// None where `simdutf` has AVX-512, whose compress instruction does what the tables do here.
    #[inline]
    pub fn if_best() -> Option<Self> {
        let outclassed = !cfg!(test) && is_x86_feature_detected!("avx512vbmi2");
        Self::if_supported().filter(|_| !outclassed)
    }

    #[inline]
    pub fn if_supported() -> Option<Self> {
        let supported = is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt");
        supported.then_some(Self(()))
    }

    /// Gives the bytes read and made.
    pub fn latin1_to_utf8(self, latin1: &[u8], mut utf8: Output<'_, u8>) -> (usize, usize) {
        // SAFETY: `self` proves the features, and `reserve` checks the room.
        unsafe { latin1_to_utf8(latin1, utf8.reserve(2 * latin1.len())) }
    }

    /// Gives the bytes read and made. Stops before a block that is not valid Latin1 throughout.
    pub fn utf8_to_latin1(self, utf8: &[u8], mut latin1: Output<'_, u8>) -> (usize, usize) {
        // SAFETY: `self` proves the features, and `reserve` checks the room.
        unsafe { utf8_to_latin1(utf8, latin1.reserve(utf8.len())) }
    }

    /// The bytes that [`Self::utf8_to_latin1`] would read.
    pub fn skip_latin1(self, utf8: &[u8]) -> usize {
        // SAFETY: `self` proves the features.
        unsafe { latin1_blocks(utf8, |_, _, _| {}) }
    }

    /// Gives the chars read and their bytes in UTF-8. Stops at or before a surrogate.
    pub fn measure_utf16(self, chars: &[u16]) -> (usize, usize) {
        // SAFETY: `self` proves the features.
        unsafe { measure_utf16(chars) }
    }

    /// Gives the bytes read, which are all unless they are very few, the chars that they make if valid, and the highest of them.
    pub fn survey(self, utf8: Input<'_, u8>) -> (usize, usize, u8) {
        let (start, len) = utf8.raw();
        // SAFETY: `self` proves the features, and an input is readable.
        unsafe { survey(start, len) }
    }
}

/// For each mask of eight chars, the shuffle that keeps the first byte of each char's two, and the
/// second where the mask has a one.
static KEEP_SECONDS: [[u8; 16]; 256] = {
    let mut table = [[0; 16]; 256];
    let mut entry = 0;
    while entry < 256 * 16 {
        let (mask, byte) = (entry / 16, entry % 16);
        let char = byte / 2;
        if byte % 2 == 0 || mask >> char & 1 == 1 {
            let seconds_before = (mask & ((1 << char) - 1_usize)).count_ones() as usize;
            table[mask][char + seconds_before + byte % 2] = byte as u8;
        }
        entry += 1;
    }
    table
};

/// For each mask of eight bytes, the shuffle that drops those where the mask has a one.
static DROP_MARKED: [[u8; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut entry = 0;
    while entry < 256 * 8 {
        let (mask, byte) = (entry / 8, entry % 8);
        if mask >> byte & 1 == 0 {
            let dropped_before = (mask & ((1 << byte) - 1_usize)).count_ones() as usize;
            table[mask][byte - dropped_before] = byte as u8;
        }
        entry += 1;
    }
    table
};

/// Gives every char two bytes, then squeezes out the second of those that are ASCII.
///
/// # Safety
/// `utf8` is writable for twice the length of `latin1`.
#[target_feature(enable = "avx2,popcnt")]
unsafe fn latin1_to_utf8(latin1: &[u8], utf8: *mut u8) -> (usize, usize) {
    let (blocks, _) = latin1.as_chunks::<BLOCK>();
    let mut made = 0;
    for block in blocks {
        let chars = load(block);
        // A byte subtraction makes the lead C3 from C2, for chars from C0 up.
        let lead = _mm256_sub_epi8(splat(0xC2), _mm256_cmpgt_epi8(chars, splat(0xBF)));
        let first = _mm256_blendv_epi8(chars, lead, chars);
        let second = _mm256_and_si256(chars, splat(0xBF));
        let [a, c] = halves(_mm256_unpacklo_epi8(first, second));
        let [b, d] = halves(_mm256_unpackhi_epi8(first, second));
        let masks = _mm256_movemask_epi8(chars).to_le_bytes();
        for (pairs, mask) in [a, b, c, d].into_iter().zip(masks) {
            // SAFETY: an entry has 16 bytes. `made` is at most twice the chars before these eight.
            unsafe {
                let shuffle = _mm_loadu_si128(KEEP_SECONDS[usize::from(mask)].as_ptr().cast());
                _mm_storeu_si128(utf8.add(made).cast(), _mm_shuffle_epi8(pairs, shuffle));
            }
            made += 8 + mask.count_ones() as usize;
        }
    }
    (blocks.len() * BLOCK, made)
}

/// Puts each char in the place of its lead byte, then squeezes out the continuations.
///
/// # Safety
/// `latin1` is writable for the length of `utf8`.
#[target_feature(enable = "avx2,popcnt")]
unsafe fn utf8_to_latin1(utf8: &[u8], latin1: *mut u8) -> (usize, usize) {
    let mut made = 0;
    let read = latin1_blocks(utf8, |bytes, next, continuations| {
        let c3 = _mm256_and_si256(_mm256_cmpeq_epi8(bytes, splat(0xC3)), splat(0x40));
        let [a, c] = halves(_mm256_blendv_epi8(bytes, _mm256_or_si256(next, c3), bytes));
        let eights = [a, _mm_srli_si128::<8>(a), c, _mm_srli_si128::<8>(c)];
        let masks = _mm256_movemask_epi8(continuations).to_le_bytes();
        for (eight, mask) in eights.into_iter().zip(masks) {
            // SAFETY: an entry has 8 bytes. `made` is at most the bytes before these eight.
            unsafe {
                let shuffle = _mm_loadl_epi64(DROP_MARKED[usize::from(mask)].as_ptr().cast());
                _mm_storel_epi64(latin1.add(made).cast(), _mm_shuffle_epi8(eight, shuffle));
            }
            made += 8 - mask.count_ones() as usize;
        }
    });
    (read, made)
}

/// Calls `each` with a block, the same one byte on, and its continuations, for as long as the
/// blocks are valid Latin1. Gives the bytes of the characters that start in those blocks.
#[inline]
#[target_feature(enable = "avx2,popcnt")]
fn latin1_blocks(utf8: &[u8], mut each: impl FnMut(__m256i, __m256i, __m256i)) -> usize {
    let [..0x80 | 0xC0.., rest @ ..] = utf8 else {
        return 0;
    };
    let mut read = 0;
    for (block, next) in utf8.as_chunks().0.iter().zip(rest.as_chunks().0) {
        let (bytes, next) = (load(block), load(next));
        let leads = _mm256_cmpeq_epi8(_mm256_and_si256(bytes, splat(0xFE)), splat(0xC2));
        let continuations = _mm256_cmpgt_epi8(splat(0xC0), bytes);
        // Only top bits count. A continuation comes after each lead and nowhere else, and no other
        // byte is above ASCII.
        let unpaired = _mm256_xor_si256(leads, _mm256_cmpgt_epi8(splat(0xC0), next));
        let other = _mm256_andnot_si256(_mm256_or_si256(leads, continuations), bytes);
        if _mm256_movemask_epi8(_mm256_or_si256(unpaired, other)) != 0 {
            break;
        }
        each(bytes, next, continuations);
        read += BLOCK;
    }
    read + usize::from(read > 0 && utf8[read - 1] >= 0xC0)
}

/// A char's top nine bits tell its length. Packed to a signed byte they still do, so each later
/// instruction covers twice the chars.
#[target_feature(enable = "avx2,popcnt")]
fn measure_utf16(chars: &[u16]) -> (usize, usize) {
    let (mut read, mut saved) = (0, 0);
    let zero = _mm256_setzero_si256();
    // A lane counts up to two a round, in one byte.
    // SAFETY: the same memory, and any char is two valid bytes.
    let bytes: &[u8] =
        unsafe { std::slice::from_raw_parts(chars.as_ptr().cast(), 2 * chars.len()) };
    for run in bytes.as_chunks().0.as_chunks().0.chunks(127) {
        let (mut counts, mut surrogates) = (zero, zero);
        for [first, second] in run {
            let nine = |block| _mm256_srai_epi16::<7>(load(block));
            let tops = _mm256_packs_epi16(nine(first), nine(second));
            let five = _mm256_and_si256(tops, splat(0xF0));
            let short =
                _mm256_add_epi8(_mm256_cmpeq_epi8(tops, zero), _mm256_cmpeq_epi8(five, zero));
            counts = _mm256_sub_epi8(counts, short);
            let found = _mm256_cmpeq_epi8(five, splat((0xD800 >> 7) as u8));
            surrogates = _mm256_or_si256(surrogates, found);
        }
        if _mm256_movemask_epi8(surrogates) != 0 {
            break;
        }
        saved += sum(counts);
        read += run.len() * BLOCK;
    }
    (read, 3 * read - saved)
}

/// Loads with `asm!`, so that another thread may be writing the text.
///
/// # Safety
/// `utf8` is readable for `len` bytes.
#[target_feature(enable = "avx2")]
unsafe fn survey(utf8: *const u8, len: usize) -> (usize, usize, u8) {
    /// A window on this keeps the last few lanes of a vector.
    static TAIL: [[u8; BLOCK]; 2] = [[0; BLOCK], [0xFF; BLOCK]];
    if len < BLOCK {
        return (0, 0, 0);
    }
    let mut highest = _mm256_setzero_si256();
    // Minus the chars that start at each byte of a block.
    let mut starts = |at: usize| {
        debug_assert!(at + BLOCK <= len);
        let bytes: __m256i;
        // SAFETY: the caller's promise covers each block that is asked for below.
        unsafe {
            asm!(
                "vmovdqu {}, [{}]", out(ymm_reg) bytes, in(reg) utf8.add(at),
                options(nostack, readonly, preserves_flags),
            );
        }
        highest = _mm256_max_epu8(highest, bytes);
        let pairs = _mm256_cmpeq_epi8(_mm256_and_si256(bytes, splat(0xF0)), splat(0xF0));
        _mm256_add_epi8(_mm256_cmpgt_epi8(bytes, splat(0xBF)), pairs)
    };
    let (blocks, zero) = (len / BLOCK, _mm256_setzero_si256());
    let tail = TAIL.as_flattened()[len % BLOCK..].first_chunk();
    let tail = _mm256_and_si256(starts(len - BLOCK), load(tail.expect("a window")));
    let mut chars = sum(_mm256_sub_epi8(zero, tail));
    // A lane counts up to two a round, in one byte.
    for first in (0..blocks).step_by(127) {
        let mut counts = zero;
        for block in first..blocks.min(first + 127) {
            counts = _mm256_sub_epi8(counts, starts(block * BLOCK));
        }
        chars += sum(counts);
    }
    // SAFETY: a vector is as long as a block, and any bits are valid in both.
    let lanes: [u8; BLOCK] = unsafe { std::mem::transmute(highest) };
    (len, chars, lanes.into_iter().fold(0, u8::max))
}

#[inline]
#[target_feature(enable = "avx2")]
fn sum(bytes: __m256i) -> usize {
    let [low, high] = halves(_mm256_sad_epu8(bytes, _mm256_setzero_si256()));
    let sums = _mm_add_epi64(low, high);
    (_mm_cvtsi128_si64(sums) + _mm_extract_epi64::<1>(sums)) as usize
}

#[inline]
#[target_feature(enable = "avx2")]
fn load(block: &[u8; BLOCK]) -> __m256i {
    // SAFETY: a block is as long as a vector.
    unsafe { _mm256_loadu_si256(block.as_ptr().cast()) }
}

#[inline]
#[target_feature(enable = "avx2")]
fn splat(byte: u8) -> __m256i {
    _mm256_set1_epi8(byte as i8)
}

#[inline]
#[target_feature(enable = "avx2")]
fn halves(vector: __m256i) -> [__m128i; 2] {
    [
        _mm256_castsi256_si128(vector),
        _mm256_extracti128_si256::<1>(vector),
    ]
}
