//! JNI's pins. `Reach` says where they may be taken.

use std::ffi::c_void;
use std::ptr;

use jni::sys::JNI_ABORT;

use super::array::{Array, Window};
use super::env::{Env, Object};
use super::error::{Error, Result};
use crate::checks::Kind;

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
        let array = window.array().object();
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

/// Lends `work` the address of each window, aligned for its elements and valid until `work`
/// returns. The collector may be waiting for it meanwhile.
#[inline(always)]
pub fn with<'a, T>(
    env: &mut Env<'a>,
    from: Window<'a>,
    to: Window<'a>,
    work: impl FnOnce(*const u8, *mut u8) -> T,
) -> Result<T> {
    // SAFETY: `work` can't reach the borrowed `env`, and each window lies within its array.
    unsafe {
        let source = Pin::new(env, from, JNI_ABORT)?;
        let destination = Pin::new(env, to, 0)?;
        let src = source.base.cast::<u8>().add(from.offset());
        Ok(work(src, destination.base.cast::<u8>().add(to.offset())))
    }
}

/// Under `-Xcheck:jni` a pin is a copy of the whole array, written back whole. That would undo other
/// threads' writes, and it crashes from 2 GiB. Only then do two pins of one array differ.
pub fn are_copies(env: &mut Env<'_>) -> Result<bool> {
    let window = Array::allocate(env, Kind::Byte, 1)?.window(0, 1);
    with(env, window, window, |a, b| !ptr::eq(a, b))
}
