//! Raw access to primitive arrays: by pins, or through a buffer where pins are not to be trusted.

use std::ffi::c_void;
use std::ptr;

use jni::sys::JNI_ABORT;

use super::array::{Array, Window};
use super::env::{Env, Object};
use super::error::{Error, Result};
use crate::checks::Kind;
use crate::copy::Tuning;

/// Holds a primitive array in place until dropped, on an error or a panic too.
struct Pin<'e, 'a> {
    env: &'e Env<'a>,
    array: Object<'a>,
    base: *mut c_void,
    release_mode: i32,
}

impl<'e, 'a> Pin<'e, 'a> {
    /// # Safety
    /// The thread makes no JNI call but another pin, and takes no lock, until the drop.
    #[inline]
    unsafe fn new(env: &'e Env<'a>, window: Window<'a>, release_mode: i32) -> Result<Self> {
        let array = window.array();
        // SAFETY: a window's array is primitive.
        let base = unsafe { jni!(env, GetPrimitiveArrayCritical, array.raw(), ptr::null_mut()) };
        if base.is_null() {
            return Err(Error::Pending);
        }
        Ok(Self {
            env,
            array,
            base,
            release_mode,
        })
    }
}

impl Drop for Pin<'_, '_> {
    #[inline]
    fn drop(&mut self) {
        let Self {
            env,
            array,
            base,
            release_mode,
        } = *self;
        // SAFETY: releases the array that `new` pinned, once.
        unsafe {
            jni!(
                env,
                ReleasePrimitiveArrayCritical,
                array.raw(),
                base,
                release_mode
            )
        }
    }
}

/// How this JVM's arrays are reached.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Pinned,
    /// Under `-Xcheck:jni` a pin is a copy of the whole array, written back whole. That would undo
    /// other threads' writes, and it crashes from 2 GiB.
    Buffered,
}

impl Access {
    /// Two pins of one array have different addresses only if they are copies.
    pub fn probe(env: &mut Env<'_>) -> Result<Self> {
        let window = Array::allocate(env, Kind::Byte, 1)?.window(0, 1);
        let same = Self::Pinned.with(env, window, window, |a, b| ptr::eq(a, b))?;
        Ok(if same { Self::Pinned } else { Self::Buffered })
    }

    /// A buffer is small and is read again at once, so streaming and workers would only cost.
    pub fn adapt(self, tuning: Tuning) -> Tuning {
        match self {
            Self::Pinned => tuning,
            Self::Buffered => Tuning {
                threads: 1,
                stream_from: usize::MAX,
                ..tuning
            },
        }
    }

    /// Lends `work` the address of each window, aligned for its elements and valid until `work`
    /// returns. `work` must write all of `to`, and wait for nothing but its own workers:
    /// GC may be waiting for it.
    #[inline(always)]
    pub fn with<'a, T>(
        self,
        env: &mut Env<'a>,
        from: Window<'a>,
        to: Window<'a>,
        work: impl FnOnce(*const u8, *mut u8) -> T,
    ) -> Result<T> {
        if self == Self::Buffered {
            return buffered(env, from, to, work);
        }
        // SAFETY: `work` can't reach the borrowed `env`, and each window lies within its array.
        unsafe {
            let source = Pin::new(env, from, JNI_ABORT)?;
            let destination = Pin::new(env, to, 0)?;
            let src = source.base.cast::<u8>().add(from.offset());
            Ok(work(src, destination.base.cast::<u8>().add(to.offset())))
        }
    }
}

#[cold]
#[inline(never)]
fn buffered<'a, T>(
    env: &Env<'a>,
    from: Window<'a>,
    to: Window<'a>,
    work: impl FnOnce(*const u8, *mut u8) -> T,
) -> Result<T> {
    let source_words = from.len().div_ceil(8);
    let words = source_words + to.len().div_ceil(8);
    let mut buffer = Vec::<u64>::new();
    buffer
        .try_reserve_exact(words)
        .map_err(|_| Error::out_of_memory("a copy buffer"))?;
    buffer.resize(words, 0);
    let (src, dst) = buffer.split_at_mut(source_words);
    let (src, dst) = (src.as_mut_ptr().cast(), dst.as_mut_ptr().cast());
    // SAFETY: each half is as long as its window, and aligned for any element.
    unsafe {
        from.read(env, src);
        let result = work(src, dst);
        to.write(env, dst);
        Ok(result)
    }
}
