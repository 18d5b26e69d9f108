//! The JNI environment and local references.
//!
//! Native methods use this thin layer over `jni::sys`, because each of the `jni` crate's safe calls
//! adds an `ExceptionCheck`, which is a full VM transition. Loading, registration and start-up
//! look-ups use the safe calls, through [`Env::with_jni`].

use std::ffi::{CStr, c_void};
use std::marker::PhantomData;
use std::ptr::NonNull;

use jni::sys::{_jobject, JNIEnv, jobject};

use super::error::{Error, Result};

/// Calls a function of the JNI table. Unsafe: the caller answers for that function's conditions.
macro_rules! jni {
    ($env:expr, $function:ident $(, $argument:expr)* $(,)?) => {{
        let env = $env.raw();
        ((**env).v1_6.$function)(env $(, $argument)*)
    }};
}

/// The calling thread's environment, for the native call `'a`.
///
/// A pin borrows it mutably, so the compiler refuses a JNI call inside one. A method that fails
/// with [`Error::Pending`] must be the last JNI call before the return to Java.
#[repr(transparent)]
pub struct Env<'a>(*mut JNIEnv, PhantomData<&'a ()>);

/// A local reference that is not null. `Option<Object>` has the layout of a `jobject`.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Object<'a>(NonNull<_jobject>, PhantomData<&'a ()>);

impl Object<'_> {
    #[inline]
    pub fn raw(self) -> jobject {
        self.0.as_ptr()
    }
}

impl<'a> Env<'a> {
    /// # Safety
    /// `raw` is this thread's environment, and `'a` ends before the return to Java.
    pub unsafe fn from_raw(raw: *mut c_void) -> Self {
        Self(raw.cast(), PhantomData)
    }

    #[inline]
    pub fn raw(&self) -> *mut JNIEnv {
        self.0
    }

    /// Runs start-up code against the `jni` crate's API. A failure means that this JVM is not one
    /// that the library can run on, and becomes an `UnsatisfiedLinkError`.
    ///
    /// Keep to `find_class`, member ids, unchecked calls and registration, and to look-ups that are
    /// expected to succeed. For strings, static fields and exceptions the crate caches global
    /// references, which would leak each time that the library is unloaded.
    pub fn with_jni<T>(
        &self,
        body: impl FnOnce(&mut jni::Env<'a>) -> jni::errors::Result<T>,
    ) -> Result<T> {
        // SAFETY: this is the calling thread's environment, and the guard ends within the call `'a`.
        let mut guard = unsafe { jni::AttachGuard::from_unowned(self.0) };
        body(guard.borrow_env_mut()).map_err(|error| {
            Error::unusable_library(format!("the library can't start on this JVM: {error}"))
        })
    }

    /// Takes the result of a JNI function, which may be a true `null`.
    ///
    /// # Safety
    /// `raw` is null or a local reference that lives as long as the result is used.
    #[inline]
    pub unsafe fn nullable(&self, raw: jobject) -> Option<Object<'a>> {
        NonNull::new(raw).map(|raw| Object(raw, PhantomData))
    }

    /// Takes the result of a JNI function that returns null only when it has thrown.
    ///
    /// # Safety
    /// As [`Self::nullable`].
    #[inline]
    pub unsafe fn local(&self, raw: jobject) -> Result<Object<'a>> {
        // SAFETY: the caller's promise.
        unsafe { self.nullable(raw) }.ok_or(Error::Pending)
    }

    /// Fails if a Java exception is pending.
    pub fn check(&self) -> Result<()> {
        // SAFETY: `ExceptionCheck` may be called at any time outside a pin.
        if unsafe { jni!(self, ExceptionCheck) } {
            Err(Error::Pending)
        } else {
            Ok(())
        }
    }

    /// Throws a new exception of a JDK class. If that fails, the JVM throws the reason instead.
    pub fn throw(&self, class: &CStr, message: Option<&CStr>) {
        if let Ok(class) = self.find_class(class) {
            let message = message.map_or(std::ptr::null(), CStr::as_ptr);
            // SAFETY: an `Error` names only throwable classes, and a null message is allowed.
            unsafe { jni!(self, ThrowNew, class.raw(), message) };
        }
    }
}
