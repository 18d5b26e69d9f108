//! What a kernel is asked, and what it answers.

/// A change that is made to each char on its own.
#[derive(Clone, Copy, Debug)]
pub enum Change {
    /// `toLowerCase`, in a language with no rules of its own.
    Lower,
    /// `toUpperCase`, likewise.
    Upper,
    /// `replace(from, to)`. For Latin1 both are below 256.
    Replace {
        /// The char to find.
        from: u16,
        /// The char to write in its place.
        to: u16,
    },
}

/// What a [`Change`] made of a text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Changed {
    /// The chars that it got through.
    pub done: usize,
    /// [`Self::DIFFERS`], [`Self::WIDE`] and [`Self::STOPPED`].
    pub flags: u32,
}

impl Changed {
    /// The JDK would return a new string.
    pub const DIFFERS: u32 = 1;
    /// The result has a char beyond Latin1.
    pub const WIDE: u32 = 2;
    /// One of the next [`Self::BLOCK`] chars has no mapping to one char, or none was learnt yet.
    pub const STOPPED: u32 = 4;
    /// The most chars that are taken at once.
    pub const BLOCK: usize = 64;
}

/// Work on text of one form. Each gives a count or an index of chars, in [`Changed::done`].
#[derive(Debug)]
pub enum Task<'a, T> {
    /// Writes the changed text to a slice of the same length.
    Change(Change, &'a [T], &'a mut [T]),
    /// Writes nothing, and ends at the first block that the change would alter.
    Probe(Change, &'a [T]),
    /// The first place where two texts of one length are not known to be equal but for case.
    Mismatch(&'a [T], &'a [T]),
    /// The last place of a char, or the length.
    FindLast(&'a [T], u16),
}
