//! Decodes UTF-8 that is full of errors, with no branch on the text. The JDK writes U+FFFD for each
//! malformed sequence.
//!
//! As Unicode advises, such a sequence is the longest run that could still have become a
//! character, or else one byte. The JDK departs from that in one way: it reads an encoded
//! surrogate (`ED A0..BF xx`) as far as any other three-byte form, and then replaces it whole.
//!
//! No sequence holds a lead byte after its first. So each byte's fate follows from the three on
//! either side of it, and the compiler can work out a whole block's with vectors.

#![forbid(unsafe_code)]

use super::loops::widest;
use super::memory::Output;

/// The most bytes in one call.
pub const BLOCK: usize = 64;

/// The bytes on either side that bear on one.
const AROUND: usize = 3;

const REPLACEMENT: u16 = 0xFFFD;

/// Decodes up to a [`BLOCK`] of bytes that no sequence reaches into or out of. Gives the number of
/// chars, but writes a whole block of them.
pub fn decode(utf8: &[u8], mut output: Output<'_, u16>) -> usize {
    // A NUL ends a sequence just as the end of the text does.
    let mut bytes = [0; AROUND + BLOCK + AROUND];
    bytes[AROUND..][..utf8.len()].copy_from_slice(utf8);
    if !(bytes.iter()).fold(false, |any, &byte| any | (byte & 0xC0 == 0x80)) {
        // With no continuation, as in much binary data, each byte is ASCII or an error.
        let char = |at: usize| match bytes[AROUND + at] {
            ascii @ ..0x80 => ascii.into(),
            _ => REPLACEMENT,
        };
        output.put::<BLOCK>(0, std::array::from_fn(char));
        return utf8.len();
    }
    let (chars, kept) = widest(
        #[inline(always)]
        || chars_by_byte(&bytes),
    );
    if kept == [1; BLOCK] {
        output.put(0, chars);
        return utf8.len();
    }
    let (mut packed, mut made) = ([0; BLOCK], 0);
    for (char, kept) in chars.into_iter().zip(kept) {
        packed[made % BLOCK] = char;
        made += usize::from(kept);
    }
    output.put(0, packed);
    made - (BLOCK - utf8.len())
}

/// The char that each byte would give, and a 1 for each byte that gives one. Conditions are masks
/// of all ones or all zeros, as anything that could branch would stop the vectorizer.
#[inline(always)]
fn chars_by_byte(bytes: &[u8; AROUND + BLOCK + AROUND]) -> ([u16; BLOCK], [u8; BLOCK]) {
    let mask = |condition: bool| u8::from(condition).wrapping_neg();
    // Whether the sequence that starts at an index reaches a second, a third and a fourth byte.
    let (mut two, mut three, mut four) = ([0; BLOCK], [0; BLOCK], [0; BLOCK]);
    let mut kept = [0; BLOCK];
    let mut low_half = [0; BLOCK];
    let reach = |at: usize| {
        let (a, b) = (bytes[at], bytes[at + 1]);
        let continues = |offset: usize| mask(bytes[at + offset] & 0xC0 == 0x80);
        let out_of_range = mask(a == 0xE0) & mask(b < 0xA0)
            | mask(a == 0xF0) & mask(b < 0x90)
            | mask(a == 0xF4) & mask(b >= 0x90);
        let two = mask(a.wrapping_sub(0xC2) < 0xF5 - 0xC2) & continues(1) & !out_of_range;
        let three = two & mask(a >= 0xE0) & continues(2);
        [two, three, three & mask(a >= 0xF0) & continues(3)]
    };
    for at in 0..BLOCK {
        let here = AROUND + at;
        [two[at], three[at], four[at]] = reach(here);
        // The second byte of four gives the pair's low half.
        low_half[at] = reach(here - 1)[2];
        let taken = reach(here - 1)[0] | reach(here - 2)[1] | reach(here - 3)[2];
        kept[at] = (!taken | low_half[at]) & 1;
    }
    let mut chars = [0; BLOCK];
    for at in 0..BLOCK {
        let byte = |offset: usize| u16::from(bytes[AROUND + at + offset]);
        let (a, b, c) = (byte(0), byte(1) & 0x3F, byte(2) & 0x3F);
        let of_three = a << 12 | b << 6 | c;
        let mut char = REPLACEMENT;
        let mut choose = |mask: u8, value: u16| char ^= (char ^ value) & mask as i8 as u16;
        choose(mask(a < 0x80), a);
        choose(two[at] & mask(a < 0xE0), (a & 0x1F) << 6 | b);
        choose(
            three[at] & mask(a < 0xF0) & mask(of_three >> 11 != 0xD800 >> 11),
            of_three,
        );
        choose(four[at], 0xD7C0 + ((a & 7) << 8 | b << 2 | c >> 4));
        choose(low_half[at], 0xDC00 | (b & 0xF) << 6 | c);
        chars[at] = char;
    }
    (chars, kept)
}
