//! What Java tells of an argument that ought to be an array.

use super::entry::JavaType;
use crate::checks::{Kind, Operand};

/// Java's `Facts.of` an object: the JVM's descriptor letter for its elements, their width and
/// their number. Asking through JNI would cost a VM transition for each.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Facts(i64);

// SAFETY: it is a transparent `jlong`.
unsafe impl JavaType for Facts {
    const DESCRIPTOR: &'static str = "J";
}

impl Facts {
    /// What the checks need to know, if the object is not null.
    #[inline]
    pub fn operand(self) -> Operand {
        match Kind::from_letter((self.0 >> 40) as u8) {
            Some(kind) => Operand::Array {
                kind,
                length: self.0 as i32,
            },
            None => Operand::NotArray,
        }
    }

    /// Bytes per element of a primitive array.
    #[inline]
    pub fn width(self) -> usize {
        ((self.0 >> 32) as u8).into()
    }

    #[inline]
    pub fn length(self) -> usize {
        self.0 as u32 as usize
    }
}
