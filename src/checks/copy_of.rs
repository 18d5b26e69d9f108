//! The checks of `Arrays.copyOf` and `copyOfRange`.
//!
//! The JDK checks the new length, allocates, and only then looks at the bounds, by way of
//! `arraycopy`. A caller does the same: [`new_length`], allocation, [`fill`].

use super::arraycopy::{self, Transfer};
use super::{Fault, Jdk, Kind, Operand};

/// Which method was called, and with what.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request {
    /// `copyOf(original, length)`.
    Length(i32),
    /// `copyOfRange(original, from, to)`.
    Range(i32, i32),
}

/// Where the new array's type comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NewType {
    /// The overload fixes it.
    Primitive,
    /// It is the original's class.
    OfOriginal,
    /// The caller gave an array class.
    Given,
    /// The caller gave `null`, or a class that is no array.
    Missing,
}

impl NewType {
    /// `sample` is like the new array, and no array if the caller's type is missing.
    pub fn of(sample: Operand, given: bool) -> Self {
        match (sample, given) {
            (Operand::Array { .. }, true) => Self::Given,
            (_, true) => Self::Missing,
            (Operand::Array { kind, .. }, false) if kind != Kind::Reference => Self::Primitive,
            (_, false) => Self::OfOriginal,
        }
    }
}

/// Makes the checks that come before the allocation, and gives the length to allocate.
pub fn new_length(
    jdk: Jdk,
    original: Operand,
    request: Request,
    new_type: NewType,
) -> Result<i32, Fault> {
    // From 21 on, the primitive overloads first ask whether the whole array is wanted.
    let reads_original_first = match new_type {
        NewType::Primitive => {
            jdk >= Jdk(21) && matches!(request, Request::Length(_) | Request::Range(0, _))
        }
        NewType::OfOriginal => true,
        NewType::Given | NewType::Missing => false,
    };
    if reads_original_first && original == Operand::Null {
        return Err(Fault::Null);
    }
    let length = match request {
        Request::Length(length) => length,
        Request::Range(from, to) => {
            let length = to.wrapping_sub(from);
            let compares_ends = jdk == Jdk(21) && new_type == NewType::Primitive;
            if if compares_ends { to < from } else { length < 0 } {
                return Err(Fault::ReversedRange { from, to });
            }
            length
        }
    };
    if new_type == NewType::Missing {
        return Err(Fault::Null);
    }
    if length < 0 {
        return Err(Fault::NegativeSize(length));
    }
    Ok(length)
}

/// Makes the checks that come after the allocation, and gives the part of `original` to copy.
pub fn fill(original: Operand, from: i32, copy: Operand) -> Result<Transfer, Fault> {
    let count = match (original, copy) {
        (Operand::Array { length, .. }, Operand::Array { length: room, .. }) => {
            length.wrapping_sub(from).min(room)
        }
        _ => 0,
    };
    arraycopy::check(original, from, copy, 0, count)
}
