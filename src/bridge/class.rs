//! Classes, their members' ids and their names.

use std::ffi::CStr;

use jni::sys::{jfieldID, jmethodID, jobject};

use super::env::{Env, Object};
use super::error::{Error, Result};
use super::string::JavaString;

/// A local reference to a `java.lang.Class`.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Class<'a>(Object<'a>);

java_types! {
    Option<Class<'_>> => "Ljava/lang/Class;",
}

impl<'a> Class<'a> {
    /// # Safety
    /// `object` is a `Class`.
    pub unsafe fn from_object(object: Object<'a>) -> Self {
        Self(object)
    }

    pub fn raw(self) -> jobject {
        self.0.raw()
    }

    /// The id of an instance field. This initializes the class.
    pub fn field(self, env: &Env<'a>, name: &CStr, descriptor: &CStr) -> Result<jfieldID> {
        // SAFETY: `self` is a class, and both names are C strings.
        found(unsafe {
            jni!(
                env,
                GetFieldID,
                self.raw(),
                name.as_ptr(),
                descriptor.as_ptr()
            )
        })
    }

    /// The id of an instance method. This initializes the class.
    pub fn method(self, env: &Env<'a>, name: &CStr, descriptor: &CStr) -> Result<jmethodID> {
        // SAFETY: `self` is a class, and both names are C strings.
        found(unsafe {
            jni!(
                env,
                GetMethodID,
                self.raw(),
                name.as_ptr(),
                descriptor.as_ptr()
            )
        })
    }

    /// The id of a static method. This initializes the class.
    pub fn static_method(self, env: &Env<'a>, name: &CStr, descriptor: &CStr) -> Result<jmethodID> {
        let (name, descriptor) = (name.as_ptr(), descriptor.as_ptr());
        // SAFETY: `self` is a class, and both names are C strings.
        found(unsafe { jni!(env, GetStaticMethodID, self.raw(), name, descriptor) })
    }

    /// Whether the class has this static method. This initializes the class.
    pub fn has_static_method(self, env: &Env<'a>, name: &CStr, descriptor: &CStr) -> Result<bool> {
        if self.static_method(env, name, descriptor).is_ok() {
            return Ok(true);
        }
        // SAFETY: both calls are allowed while an exception is pending, and the failed look-up threw one.
        let thrown = unsafe {
            let thrown = env.local(jni!(env, ExceptionOccurred))?;
            jni!(env, ExceptionClear);
            thrown
        };
        let missing = env.find_class(c"java/lang/NoSuchMethodError")?;
        // SAFETY: `thrown` is a throwable. Both references were made here, and are not used again.
        unsafe {
            if !jni!(env, IsInstanceOf, thrown.raw(), missing.raw()) {
                jni!(env, Throw, thrown.raw());
                return Err(Error::Pending);
            }
            jni!(env, DeleteLocalRef, thrown.raw());
            jni!(env, DeleteLocalRef, missing.raw());
        }
        Ok(false)
    }

    /// Whether every instance of `self` is an instance of `other`.
    pub fn is_subtype_of(self, env: &Env<'a>, other: Self) -> bool {
        // SAFETY: both are classes.
        unsafe { jni!(env, IsAssignableFrom, self.raw(), other.raw()) }
    }

    /// The class of this array class's elements, or `None` if it is no array class.
    pub fn component(self, env: &Env<'a>) -> Result<Option<Self>> {
        let id = env
            .class_of(self.0)
            .field(env, c"componentType", c"Ljava/lang/Class;")?;
        // SAFETY: `id` is a field of `java.lang.Class` that holds a class.
        Ok(unsafe { env.nullable(jni!(env, GetObjectField, self.raw(), id)) }.map(Self))
    }

    /// `Class.getName()`, in modified UTF-8.
    pub fn name(self, env: &Env<'a>) -> Result<Vec<u8>> {
        let id = env
            .class_of(self.0)
            .method(env, c"getName", c"()Ljava/lang/String;")?;
        // SAFETY: `id` is a method of `java.lang.Class` that takes nothing and returns a string.
        let name = unsafe {
            let name = jni!(env, CallObjectMethodA, self.raw(), id, std::ptr::null());
            env.check()?;
            JavaString::from_object(env.local(name)?)
        };
        name.to_modified_utf8(env)
    }
}

/// A look-up gives null only when it has thrown.
fn found<T>(id: *mut T) -> Result<*mut T> {
    if id.is_null() {
        Err(Error::Pending)
    } else {
        Ok(id)
    }
}

impl<'a> Env<'a> {
    /// Finds and initializes a class, by a name such as `java/lang/String`.
    pub fn find_class(&self, name: &CStr) -> Result<Class<'a>> {
        // SAFETY: `name` is a C string, and the result is a new local reference to a class.
        unsafe { self.local(jni!(self, FindClass, name.as_ptr())) }.map(Class)
    }

    pub fn class_of(&self, object: Object<'a>) -> Class<'a> {
        // SAFETY: `object` is not null, and the result is a new local reference to a class.
        let class = unsafe { self.nullable(jni!(self, GetObjectClass, object.raw())) };
        Class(class.expect("every object has a class"))
    }
}
