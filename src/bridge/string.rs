//! Java strings and the bytes that they store.

use std::ffi::{CStr, CString};

use jni::sys::{jfieldID, jobject};
use jni::{jni_sig, jni_str};

use super::array::{Array, Window};
use super::env::{Env, Object};
use super::error::{Error, Result};
use crate::text::Coder;

/// The ids of `String.value` and `String.coder`, which JNI reads with no `--add-opens`.
pub struct StringFields {
    value: jfieldID,
    coder: jfieldID,
}

java_types! {
    Option<JavaString<'_>> => "Ljava/lang/String;",
}

impl StringFields {
    pub fn find(env: &Env<'_>) -> Result<Self> {
        env.with_jni(|env| {
            let class = env.find_class(jni_str!("java/lang/String"))?;
            let value = env.get_field_id(&class, jni_str!("value"), jni_sig!("[B"))?;
            let coder = env.get_field_id(&class, jni_str!("coder"), jni_sig!("B"))?;
            Ok(Self {
                value: value.into_raw(),
                coder: coder.into_raw(),
            })
        })
    }
}

/// A local reference to a `java.lang.String`.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct JavaString<'a>(Object<'a>);

impl<'a> JavaString<'a> {
    /// # Safety
    /// `object` is a `String`.
    pub unsafe fn from_object(object: Object<'a>) -> Self {
        Self(object)
    }

    /// # Panics
    /// Unless `text` is ASCII with no NUL, where UTF-8 and JNI's modified form agree.
    pub fn from_ascii(env: &Env<'a>, text: &str) -> Result<Self> {
        assert!(text.is_ascii());
        let text = CString::new(text).expect("no NUL");
        // SAFETY: `text` is a C string in modified UTF-8, and the result is a new string.
        unsafe { env.local(jni!(env, NewStringUTF, text.as_ptr())) }.map(Self)
    }

    pub fn raw(self) -> jobject {
        self.0.raw()
    }

    pub fn to_modified_utf8(self, env: &Env<'a>) -> Result<Vec<u8>> {
        // SAFETY: the C string is copied before it is released.
        unsafe {
            let chars = jni!(env, GetStringUTFChars, self.0.raw(), std::ptr::null_mut());
            if chars.is_null() {
                return Err(Error::Pending);
            }
            let bytes = CStr::from_ptr(chars).to_bytes().to_vec();
            jni!(env, ReleaseStringUTFChars, self.0.raw(), chars);
            Ok(bytes)
        }
    }

    #[inline]
    pub fn coder(self, env: &Env<'a>) -> Coder {
        // SAFETY: the id is that of a byte field of `String`.
        match unsafe { jni!(env, GetByteField, self.0.raw(), env.runtime().strings.coder) } {
            0 => Coder::Latin1,
            _ => Coder::Utf16,
        }
    }

    /// The string's own bytes. Deduplication may give it an equal array at any time; the one read
    /// here stays alive and unchanged.
    ///
    /// # Safety
    /// `length` is the string's `length()`.
    #[inline]
    pub unsafe fn stored(self, env: &Env<'a>, length: i32) -> Result<Stored<'a>> {
        let coder = self.coder(env);
        // SAFETY: the id is that of the `byte[]` which holds `length` chars of this coder.
        unsafe {
            let value = jni!(
                env,
                GetObjectField,
                self.0.raw(),
                env.runtime().strings.value
            );
            let bytes = length as usize * coder.width();
            Ok(Stored::new(env.local(value)?, bytes, coder))
        }
    }
}

/// A `byte[]` that holds chars as a string would.
#[derive(Clone, Copy)]
pub struct Stored<'a> {
    bytes: Array<'a>,
    coder: Coder,
}

impl<'a> Stored<'a> {
    /// # Safety
    /// `array` is a `byte[]` of this length.
    #[inline]
    pub unsafe fn new(array: Object<'a>, length: usize, coder: Coder) -> Self {
        // SAFETY: the caller's promise.
        let bytes = unsafe { Array::bytes(array, length) };
        Self { bytes, coder }
    }

    pub fn coder(self) -> Coder {
        self.coder
    }

    /// The number of chars.
    #[inline]
    pub fn length(self) -> i32 {
        self.coder.chars_in(self.bytes.length()) as i32
    }

    /// The bytes of `count` chars from `start`.
    #[inline]
    pub fn window(self, start: usize, count: usize) -> Window<'a> {
        let width = self.coder.width();
        self.bytes.window(start * width, count * width)
    }

    /// Reads one char, with no pin.
    #[inline]
    pub fn char_at(self, env: &Env<'a>, index: usize) -> u16 {
        let mut bytes = [0; 2];
        // SAFETY: one char is at most two bytes.
        unsafe { self.window(index, 1).read(env, bytes.as_mut_ptr()) };
        self.coder.char_from(bytes)
    }
}
