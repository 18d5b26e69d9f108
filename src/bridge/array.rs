//! Java arrays whose kind and length are known, and checked ranges of the primitive ones.

use std::ops::Range;

use jni::sys;

use super::env::{Env, Object};
use super::error::Result;
use super::facts::Facts;
use crate::checks::{Kind, Operand};

/// An argument, with the facts that Java gave of it.
#[derive(Clone, Copy)]
pub struct Described<'a> {
    object: Option<Object<'a>>,
    facts: Facts,
}

impl<'a> Described<'a> {
    /// # Safety
    /// `facts` is `Facts.of(object)`. A pin checks no type, so a false fact corrupts the heap.
    #[inline]
    pub unsafe fn new(object: Option<Object<'a>>, facts: Facts) -> Self {
        Self { object, facts }
    }

    #[inline]
    pub fn operand(self) -> Operand {
        self.object.map_or(Operand::Null, |_| self.facts.operand())
    }

    pub fn object(self) -> Option<Object<'a>> {
        self.object
    }

    /// # Panics
    /// If it is no array: the checks come first.
    #[inline]
    pub fn array(self) -> Array<'a> {
        match (self.object, self.operand()) {
            (Some(object), Operand::Array { kind, length }) => Array {
                object,
                kind,
                width: self.facts.width(),
                length: length as usize,
            },
            _ => unreachable!("an unchecked operand"),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Array<'a> {
    object: Object<'a>,
    kind: Kind,
    /// Bytes per element, if they are primitive.
    width: usize,
    length: usize,
}

impl<'a> Array<'a> {
    /// # Safety
    /// `object` is a `byte[]` of at least this length.
    #[inline]
    pub unsafe fn bytes(object: Object<'a>, length: usize) -> Self {
        Self {
            object,
            kind: Kind::Byte,
            width: 1,
            length,
        }
    }

    /// Allocates a primitive array. If it can't, the JVM throws its own `OutOfMemoryError`.
    pub fn allocate(env: &Env<'a>, kind: Kind, length: i32) -> Result<Self> {
        // SAFETY: the functions take any length, and return an array of it or throw.
        unsafe {
            let (raw, width) = match kind {
                Kind::Boolean => (
                    jni!(env, NewBooleanArray, length),
                    size_of::<sys::jboolean>(),
                ),
                Kind::Byte => (jni!(env, NewByteArray, length), size_of::<sys::jbyte>()),
                Kind::Char => (jni!(env, NewCharArray, length), size_of::<sys::jchar>()),
                Kind::Short => (jni!(env, NewShortArray, length), size_of::<sys::jshort>()),
                Kind::Int => (jni!(env, NewIntArray, length), size_of::<sys::jint>()),
                Kind::Float => (jni!(env, NewFloatArray, length), size_of::<sys::jfloat>()),
                Kind::Long => (jni!(env, NewLongArray, length), size_of::<sys::jlong>()),
                Kind::Double => (jni!(env, NewDoubleArray, length), size_of::<sys::jdouble>()),
                Kind::Reference => unreachable!("Java allocates reference arrays"),
            };
            Ok(Self {
                object: env.local(raw)?,
                kind,
                width,
                length: length as usize,
            })
        }
    }

    #[inline]
    pub fn object(self) -> Object<'a> {
        self.object
    }

    pub fn kind(self) -> Kind {
        self.kind
    }

    pub fn length(self) -> usize {
        self.length
    }

    /// The bytes of all its elements, if they are primitive.
    pub fn size(self) -> usize {
        self.length * self.width
    }

    /// `count` elements from `start`.
    ///
    /// # Panics
    /// If the array holds references or is too short.
    #[inline]
    pub fn window(self, start: usize, count: usize) -> Window<'a> {
        assert!(
            start
                .checked_add(count)
                .is_some_and(|end| end <= self.length)
        );
        assert!(self.kind != Kind::Reference);
        Window {
            array: self,
            offset: start * self.width,
            len: count * self.width,
        }
    }
}

/// Whole elements within a primitive array, measured in bytes.
#[derive(Clone, Copy)]
pub struct Window<'a> {
    array: Array<'a>,
    offset: usize,
    len: usize,
}

/// Calls the one of eight JNI region functions that fits the window's kind.
macro_rules! region {
    ($env:expr, $window:expr, $buffer:expr, $($kind:ident => $function:ident),*) => {{
        let Window { array: Array { object, kind, width, .. }, offset, len } = $window;
        let shift = width.trailing_zeros();
        let (start, count) = ((offset >> shift) as i32, (len >> shift) as i32);
        match kind {
            $(Kind::$kind => jni!($env, $function, object.raw(), start, count, $buffer.cast()),)*
            Kind::Reference => unreachable!("a window is primitive"),
        }
    }};
}

impl<'a> Window<'a> {
    #[inline]
    pub fn array(self) -> Array<'a> {
        self.array
    }

    /// Some of the window's bytes.
    ///
    /// # Panics
    /// Unless they are whole elements within it.
    #[inline]
    pub fn part(self, bytes: Range<usize>) -> Self {
        assert!(bytes.start <= bytes.end && bytes.end <= self.len);
        assert!((bytes.start | bytes.end) & (self.array.width - 1) == 0);
        Self {
            array: self.array,
            offset: self.offset + bytes.start,
            len: bytes.len(),
        }
    }

    #[inline]
    pub fn offset(self) -> usize {
        self.offset
    }

    #[inline]
    pub fn len(self) -> usize {
        self.len
    }

    /// Copies the window out, with no pin.
    ///
    /// # Safety
    /// `buffer` is writable for `self.len()` bytes, and aligned for the elements.
    #[inline]
    pub unsafe fn read(self, env: &Env<'a>, buffer: *mut u8) {
        // SAFETY: the window is in bounds, so nothing is thrown; the caller vouches for the buffer.
        unsafe {
            region!(env, self, buffer,
                Boolean => GetBooleanArrayRegion, Byte => GetByteArrayRegion,
                Char => GetCharArrayRegion, Short => GetShortArrayRegion,
                Int => GetIntArrayRegion, Float => GetFloatArrayRegion,
                Long => GetLongArrayRegion, Double => GetDoubleArrayRegion);
        }
    }

    /// Fills the window, with no pin.
    ///
    /// # Safety
    /// `buffer` is readable for `self.len()` bytes, and aligned for the elements.
    #[inline]
    pub unsafe fn write(self, env: &Env<'a>, buffer: *const u8) {
        // SAFETY: the window is in bounds, so nothing is thrown; the caller vouches for the buffer.
        unsafe {
            region!(env, self, buffer,
                Boolean => SetBooleanArrayRegion, Byte => SetByteArrayRegion,
                Char => SetCharArrayRegion, Short => SetShortArrayRegion,
                Int => SetIntArrayRegion, Float => SetFloatArrayRegion,
                Long => SetLongArrayRegion, Double => SetDoubleArrayRegion);
        }
    }
}
