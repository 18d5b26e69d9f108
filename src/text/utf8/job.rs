//! What is to be done with a slice of text.

use std::ops::BitOr;

/// One kind of work and its options, as a set of bits. Java learns the bits from [`Job::NAMES`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Job(pub u32);

macro_rules! bits {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Position { $($name,)* }

        impl Job {
            $($(#[$doc])* pub const $name: Self = Self(1 << Position::$name as u32);)*

            /// The name of each bit, the lowest first.
            pub const NAMES: &[&str] = &[$(stringify!($name),)*];
        }
    };
}

bits! {
    /// Turns a string's storage into UTF-8.
    ENCODE,
    /// Turns UTF-8 into a string's storage.
    DECODE,
    /// Counts the bytes that [`Self::ENCODE`] would make.
    MEASURE,
    /// Counts the chars that [`Self::DECODE`] would make, exactly if the whole text is valid.
    SURVEY,
    /// Stops if the UTF-8 is malformed.
    VALIDATE,
    /// The storage is Latin1, not UTF16.
    LATIN1,
    /// If the slice can't be decoded to Latin1, decodes all of it to UTF16 instead.
    WIDEN,
    /// Stops at an error instead of replacing it.
    STRICT,
    /// More text follows, so a character that is cut short is left for the next slice.
    MORE,
    /// The caller has measured the text, and gives room for all of it.
    MEASURED,
    /// Nothing writes the input meanwhile.
    STABLE_INPUT,
    /// Nobody else sees the output, so all of its room may be written.
    PRIVATE_OUTPUT,
}

impl Job {
    /// Whether this bit is set.
    #[inline]
    pub const fn has(self, bit: Self) -> bool {
        self.0 & bit.0 != 0
    }
}

impl BitOr for Job {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// What became of a slice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Step {
    /// Bytes of input taken.
    pub read: usize,
    /// Bytes of output. For [`Job::MEASURE`], the bytes that encoding would make; for
    /// [`Job::SURVEY`], the chars that decoding would.
    pub made: usize,
    /// Whether a decoded char is beyond Latin1.
    pub wide: bool,
    /// Whether the job refuses what comes next: an error, or a char that Latin1 lacks.
    pub stopped: bool,
}

impl Step {
    /// A conversion that took all of its text.
    pub(super) fn done(read: usize, made: usize) -> Self {
        Self {
            read,
            made,
            ..Self::default()
        }
    }

    /// A conversion that refuses what follows `read`.
    pub(super) fn stop(read: usize, made: usize) -> Self {
        Self {
            stopped: true,
            ..Self::done(read, made)
        }
    }
}
