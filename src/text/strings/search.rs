//! Searches of a string's bytes, by `memchr`.

use memchr::arch::all::packedpair::HeuristicFrequencyRank;
use memchr::memmem::{self, FinderBuilder};

use crate::text::Coder;

/// The offset of the last such byte.
pub fn find_last_byte(text: &[u8], byte: u8) -> Option<usize> {
    memchr::memrchr(byte, text)
}

/// The offset in bytes of the first place where a text has `part`. Both are of this form.
pub fn find(coder: Coder, text: &[u8], part: &[u8]) -> Option<usize> {
    if coder == Coder::Latin1 {
        return memmem::Finder::new(part).find(text);
    }
    let finder = FinderBuilder::new().build_forward_with_ranker(Utf16Ranks::of(part), part);
    let mut from = 0;
    loop {
        // The same bytes at an odd offset are halves of other chars.
        let found = from + finder.find(&text[from..])?;
        if found % 2 == 0 {
            return Some(found);
        }
        from = found + 1;
    }
}

/// `memchr` looks for a part's two rarest bytes first. Its own ranks are for UTF-8, and would take
/// the upper byte of a char for rare, though a whole script shares it.
struct Utf16Ranks([u8; 256]);

impl Utf16Ranks {
    const ENGLISH: [u8; 256] = {
        let (commonest_first, mut ranks, mut i) = (b" etaoinsrhldcumfpg.,wybvk", [0; 256], 0);
        while i < commonest_first.len() {
            ranks[commonest_first[i] as usize] = 200 - i as u8;
            i += 1;
        }
        ranks
    };

    fn of(part: &[u8]) -> Self {
        let mut ranks = Self::ENGLISH;
        for char in part.chunks_exact(2) {
            ranks[usize::from(u16::from_ne_bytes([char[0], char[1]]) >> 8)] = 240;
        }
        Self(ranks)
    }
}

impl HeuristicFrequencyRank for Utf16Ranks {
    fn rank(&self, byte: u8) -> u8 {
        self.0[usize::from(byte)]
    }
}
