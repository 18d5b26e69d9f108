//! How the JDK's levels and strategies are asked of zlib-rs.

/// The strategies that the JDK offers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Strategy {
    /// For most data.
    Default,
    /// For small values with a somewhat random spread: short matches are left out.
    Filtered,
    /// No matches at all.
    HuffmanOnly,
}

/// A level and a strategy, as zlib means them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Parameters {
    level: u8,
    strategy: Strategy,
}

/// A level of zlib-rs, and the limits of its search for matches in the order of `deflateTune`: the
/// length from which it searches less, the longest match to improve on, the length that ends the
/// search, and the most candidates to try.
#[derive(Clone, Copy)]
pub(super) struct Search {
    pub level: i32,
    pub limits: [usize; 4],
}

/// Fast settings whose output is within 3% of zlib's at the same level, on each text of the
/// benchmarks' corpus. zlib-rs's own levels miss that: level 1 by a fifth, levels 4 to 6 by as much
/// on text with long repeats, and level 9 on hexadecimal digits. So these use its greedy algorithm
/// (level 2) and its lazy one (7), as zlib does. It hashes four bytes to zlib's three, and so needs
/// fewer tries. More than 1024 would need the other hash, which only its level 9 sets up.
const SEARCHES: [Search; 10] = [
    search(0, [0, 0, 0, 0]),
    search(2, [NEVER, 4, 258, 2]),
    search(2, [NEVER, 4, 258, 4]),
    search(2, [NEVER, 8, 258, 8]),
    search(7, [8, 4, 258, 8]),
    search(7, [8, 6, 258, 16]),
    search(7, [8, 6, 258, 32]),
    search(7, [8, 32, 258, 128]),
    search(7, [32, 128, 258, 512]),
    search(7, [32, 258, 258, 1024]),
];

/// Longer than any match. Searching less means a quarter of the tries, and that must not be none.
const NEVER: usize = 259;

const fn search(level: i32, limits: [usize; 4]) -> Search {
    Search { level, limits }
}

impl Parameters {
    /// Takes the numbers of `java.util.zip.Deflater`. `None` means that one is out of range.
    pub fn new(level: i32, strategy: i32) -> Option<Self> {
        let level = match level {
            -1 => 6,
            0..=9 => level as u8,
            _ => return None,
        };
        let strategy = match strategy {
            0 => Strategy::Default,
            1 => Strategy::Filtered,
            2 => Strategy::HuffmanOnly,
            _ => return None,
        };
        Some(Self { level, strategy })
    }

    pub(super) fn search(self) -> Search {
        SEARCHES[usize::from(self.level)]
    }

    pub(super) fn strategy(self) -> zlib_rs::Strategy {
        match self.strategy {
            Strategy::Default => zlib_rs::Strategy::Default,
            Strategy::Filtered => zlib_rs::Strategy::Filtered,
            Strategy::HuffmanOnly => zlib_rs::Strategy::HuffmanOnly,
        }
    }

    /// Whether zlib would first deflate the input at hand, to change from these to `next`. It does
    /// so for another strategy, and between its three algorithms.
    pub(super) fn ends_block_before(self, next: Self) -> bool {
        let algorithm = |it: Self| (it.strategy, it.level >= 1, it.level >= 4);
        algorithm(self) != algorithm(next)
    }

    /// The second byte of zlib's header, which names the level. Programs tell a stream by it.
    pub(super) fn header_flags(self, dictionary: bool) -> u8 {
        let class = match self.level {
            _ if self.strategy == Strategy::HuffmanOnly => 0,
            0..2 => 0,
            2..6 => 1,
            6 => 2,
            _ => 3,
        };
        let header = 0x7800u16 | class << 6 | u16::from(dictionary) << 5;
        (header + 31 - header % 31) as u8
    }
}
