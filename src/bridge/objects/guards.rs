//! Keeps a JNI step's local references, and the exception that it may throw, from outliving it.

use std::ptr;

use jni::sys::JNI_OK;

use crate::bridge::env::Env;
use crate::bridge::error::{Error, Result};

impl Env<'_> {
    /// Runs `body`, and frees the local references that it makes.
    ///
    /// # Safety
    /// None of them is used afterwards.
    pub(super) unsafe fn in_frame<T>(&self, body: impl FnOnce() -> Result<T>) -> Result<T> {
        // SAFETY: a frame may be popped with an exception pending, and the return to Java pops
        // one that a panic leaves.
        unsafe {
            if jni!(self, PushLocalFrame, 32) != JNI_OK {
                return Err(Error::Pending);
            }
            let result = body();
            jni!(self, PopLocalFrame, ptr::null_mut());
            result
        }
    }

    /// Turns an exception that the JVM threw into `None`, unless it is out of memory or stack.
    pub(super) fn recover<T>(&self, result: Result<T>) -> Result<Option<T>> {
        let Err(Error::Pending) = result else {
            return result.map(Some);
        };
        // SAFETY: the exception is cleared before the calls that allow none, and is a throwable.
        unsafe {
            let thrown = self.local(jni!(self, ExceptionOccurred))?;
            jni!(self, ExceptionClear);
            let fatal = self.find_class(c"java/lang/VirtualMachineError")?;
            if jni!(self, IsInstanceOf, thrown.raw(), fatal.raw()) {
                jni!(self, Throw, thrown.raw());
                return Err(Error::Pending);
            }
        }
        Ok(None)
    }
}
