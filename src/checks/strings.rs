//! The checks of `String.charAt`, `codePointAt` and `getChars`. JDK 17 words them its own way.

use super::arraycopy::Transfer;
use super::{Fault, Jdk, Kind, Operand};
use crate::text::Coder;

fn old_wording(jdk: Jdk) -> bool {
    jdk <= Jdk(17)
}

/// The index, if it lies in a string of `length` chars.
#[inline]
pub fn index(length: i32, index: i32) -> Option<usize> {
    (0..length).contains(&index).then_some(index as usize)
}

/// Checks the index of `charAt` in a string of `length` chars.
#[inline]
pub fn char_at(jdk: Jdk, coder: Coder, length: i32, index: i32) -> Result<usize, Fault> {
    code_point_at(jdk, length, index).map_err(|fault| match coder {
        Coder::Latin1 if old_wording(jdk) => Fault::Latin1Index17(index),
        _ => fault,
    })
}

/// Checks the index of `codePointAt` in a string of `length` chars.
#[inline]
pub fn code_point_at(jdk: Jdk, length: i32, index: i32) -> Result<usize, Fault> {
    if let Some(at) = self::index(length, index) {
        Ok(at)
    } else if old_wording(jdk) {
        Err(Fault::StringIndex17 { index, length })
    } else {
        Err(Fault::StringIndex { index, length })
    }
}

/// Checks the range `begin..end` of a string of `length` chars, and gives its size.
pub fn range(jdk: Jdk, length: i32, begin: i32, end: i32) -> Result<i32, Fault> {
    if 0 <= begin && begin <= end && end <= length {
        Ok(end - begin)
    } else if old_wording(jdk) {
        Err(Fault::StringRange17 { begin, end, length })
    } else {
        Err(Fault::StringRange { begin, end, length })
    }
}

/// Checks `getChars` on a string of `length` chars: the source range, then the destination.
pub fn get_chars(
    jdk: Jdk,
    length: i32,
    begin: i32,
    end: i32,
    dest: Operand,
    offset: i32,
) -> Result<Transfer, Fault> {
    let count = range(jdk, length, begin, end)?;
    let Operand::Array { length, .. } = dest else {
        return Err(Fault::Null);
    };
    if offset >= 0 && offset <= length - count {
        Ok(Transfer {
            kind: Kind::Char,
            from: begin as usize,
            to: offset as usize,
            count: count as usize,
        })
    } else if old_wording(jdk) {
        Err(Fault::StringCount17 {
            offset,
            count,
            length,
        })
    } else {
        Err(Fault::StringCount {
            offset,
            count,
            length,
        })
    }
}
