//! What the checks need to know of an argument.

use std::fmt;

/// What an array holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the variants are Java's types")]
pub enum Kind {
    Boolean,
    Byte,
    Char,
    Short,
    Int,
    Float,
    Long,
    Double,
    Reference,
}

impl Kind {
    /// Every kind, in order.
    pub const ALL: [Self; 9] = [
        Self::Boolean,
        Self::Byte,
        Self::Char,
        Self::Short,
        Self::Int,
        Self::Float,
        Self::Long,
        Self::Double,
        Self::Reference,
    ];

    /// The kind whose descriptor starts with this letter, as the JVM specification has them.
    #[inline]
    pub const fn from_letter(letter: u8) -> Option<Self> {
        // A `match` would compile to an indirect jump, which is a fifth of a small copy.
        const KINDS: &[Option<Kind>; 256] = &{
            let (mut kinds, mut index) = ([None; 256], 0);
            while index < Kind::ALL.len() {
                kinds[b"ZBCSIFJDL"[index] as usize] = Some(Kind::ALL[index]);
                index += 1;
            }
            kinds
        };
        KINDS[letter as usize]
    }
}

/// The name that HotSpot's messages use.
impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Boolean => "boolean",
            Self::Byte => "byte",
            Self::Char => "char",
            Self::Short => "short",
            Self::Int => "int",
            Self::Float => "float",
            Self::Long => "long",
            Self::Double => "double",
            Self::Reference => "object array",
        })
    }
}

/// An argument that ought to be an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// `null`.
    Null,
    /// An object of a class that is no array.
    NotArray,
    /// An array.
    Array {
        /// What it holds.
        kind: Kind,
        /// How many elements; never negative.
        length: i32,
    },
}
