//! The few JNI calls that learning about a class takes, beyond those of [`Class`].

use std::ffi::{CStr, CString};
use std::ptr;

use jni::sys::JNI_OK;

use crate::bridge::class::Class;
use crate::bridge::env::{Env, Object};
use crate::bridge::error::{Error, Result};
use crate::bridge::string::JavaString;

impl<'a> Env<'a> {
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

    /// Calls a method of `target` that takes nothing and never returns null.
    ///
    /// # Panics
    /// Unless `descriptor` is that of such a method.
    pub(super) fn get(
        &self,
        target: Object<'a>,
        name: &CStr,
        descriptor: &CStr,
    ) -> Result<Object<'a>> {
        assert!(descriptor.to_bytes().starts_with(b"()L"));
        let id = self.class_of(target).method(self, name, descriptor)?;
        // SAFETY: the method is the target's, takes nothing and returns a reference.
        unsafe {
            let result = jni!(self, CallObjectMethodA, target.raw(), id, ptr::null());
            self.check()?;
            self.local(result)
        }
    }

    /// As [`Self::get`], for a string.
    pub(super) fn get_text(&self, target: Object<'a>, name: &CStr) -> Result<CString> {
        let text = self.get(target, name, c"()Ljava/lang/String;")?;
        // SAFETY: the descriptor makes it a string.
        let bytes = unsafe { JavaString::from_object(text) }.to_modified_utf8(self)?;
        Ok(CString::new(bytes).expect("modified UTF-8 holds no NUL"))
    }

    /// A new string, from modified UTF-8 that the JVM gave.
    pub fn text(&self, text: &CStr) -> Result<JavaString<'a>> {
        // SAFETY: `text` is a C string, and the result is a new string.
        unsafe {
            let string = self.local(jni!(self, NewStringUTF, text.as_ptr()))?;
            Ok(JavaString::from_object(string))
        }
    }

    /// Calls `visit` with `class` and each superclass, and how far up that is.
    pub(super) fn climb(
        &self,
        class: Class<'a>,
        mut visit: impl FnMut(Class<'a>, u16) -> Result<()>,
    ) -> Result<()> {
        let (mut current, mut depth) = (Some(class), 0u16);
        while let Some(class) = current {
            visit(class, depth)?;
            // SAFETY: the result is null or a class. A hierarchy may be deeper than a frame has
            // room for, so each reference made here is freed once it has served.
            unsafe {
                let above = self.nullable(jni!(self, GetSuperclass, class.raw()));
                current = above.map(|above| Class::from_object(above));
                if depth > 0 {
                    jni!(self, DeleteLocalRef, class.raw());
                }
            }
            depth = depth.checked_add(1).expect("a hierarchy of 65,536 classes");
        }
        Ok(())
    }
}
