//! The running JDK's case mappings. Each JDK has its own version of Unicode, so Java hands them
//! over, a few chars at a time, when a text first has such chars.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::Changed;

/// One mapping of every UTF16 char.
#[derive(Clone, Copy, Debug)]
pub enum Table {
    /// To lower case.
    Lower,
    /// To upper case.
    Upper,
    /// To one char for all that `equalsIgnoreCase` takes for the same.
    Folded,
}

/// All zeros, so it takes no room in the file, and no memory until a page of it is written. An entry
/// is whole in itself, so a reader that races with [`learn`] sees it or stops.
static TABLES: [[AtomicU32; 1 << 16]; 3] = [const { [const { AtomicU32::new(0) }; 1 << 16] }; 3];

/// Stores the mappings of the chars from `first` on. Each has the char that it maps to in its lower
/// half, and [`Changed::DIFFERS`] or [`Changed::STOPPED`] in its upper half.
pub fn learn(table: Table, first: u16, mappings: impl Iterator<Item = u32>) {
    for (entry, mapping) in TABLES[table as usize][first.into()..].iter().zip(mappings) {
        entry.store(!mapping, Relaxed);
    }
}

impl Table {
    #[inline(always)]
    pub(super) fn get(self, char: u16) -> Entry {
        Entry(TABLES[self as usize][usize::from(char)].load(Relaxed))
    }
}

/// A mapping with its bits inverted, so that one which is not learnt yet has every flag set.
#[derive(Clone, Copy)]
pub(super) struct Entry(u32);

impl Entry {
    pub const NEUTRAL: Self = Self(!0);

    #[inline(always)]
    pub fn char(self) -> u16 {
        !self.0 as u16
    }

    /// Has the flags of both.
    #[inline(always)]
    pub fn with(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    #[inline(always)]
    pub fn flags(self) -> u32 {
        !self.0 >> 16 | (u32::from(self.char() > 0xFF) * Changed::WIDE)
    }

    #[inline(always)]
    pub fn is_known(self) -> bool {
        self.flags() & Changed::STOPPED == 0
    }

    /// Zero if the two are the same.
    #[inline(always)]
    pub fn difference(self, other: Self) -> u32 {
        self.0 ^ other.0
    }
}
