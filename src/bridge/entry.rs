//! The way in from Java: the one wrapper round every native method, and their declarations.

use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::env::{Env, Object};
use super::error::{Error, Result};

/// Runs a native method's body, and turns its error or panic into a Java exception.
///
/// By the time that it throws, the body has returned or unwound, so its pins are released.
#[inline(always)]
pub fn guarded<'a, T: Default>(
    mut env: Env<'a>,
    body: impl FnOnce(&mut Env<'a>) -> Result<T>,
) -> T {
    let error = match catch_unwind(AssertUnwindSafe(|| body(&mut env))) {
        Ok(Ok(value)) => return value,
        Ok(Err(error)) => error,
        Err(payload) => Error::from_panic(&*payload),
    };
    throw(&env, error);
    T::default()
}

/// Makes `error` the pending exception. One that the JVM has already thrown stands.
#[cold]
fn throw(env: &Env<'_>, error: Error) {
    if env.check().is_ok() {
        match error {
            Error::Throw(exception) => env.throw(exception.class, exception.message.as_deref()),
            // Some JNI functions fail for want of native memory without throwing.
            Error::Pending => throw(env, Error::out_of_memory("a JNI call")),
        }
    }
}

/// A Rust type that crosses JNI as a Java type.
///
/// # Safety
/// It has the layout of that JNI type, and every Java value of `DESCRIPTOR` is valid for it.
pub unsafe trait JavaType {
    const DESCRIPTOR: &'static str;
}

macro_rules! java_types {
    ($($type:ty => $descriptor:literal,)*) => {$(
        // SAFETY: each is JNI's own type, or a transparent wrapper of a `jobject`.
        unsafe impl $crate::bridge::entry::JavaType for $type {
            const DESCRIPTOR: &'static str = $descriptor;
        }
    )*};
}

java_types! {
    () => "V",
    bool => "Z",
    u16 => "C",
    i32 => "I",
    i64 => "J",
    Option<Object<'_>> => "Ljava/lang/Object;",
}

/// The native methods of one Java class. Shading renames classes, so the class is not named here:
/// loading pairs these methods with the class that declares all of them.
pub struct Natives {
    pub methods: Vec<Method>,
}

pub struct Method {
    pub name: &'static str,
    pub descriptor: String,
    pub function: *mut c_void,
}

/// Declares the static native methods of a Java class, as `pub fn natives() -> Natives`.
///
/// Each body gets a `&mut Env<'a>`, returns a `Result`, and runs in [`guarded`]. The descriptor is
/// made from the Rust types, so a method that disagrees with its Java declaration is refused on loading.
macro_rules! natives {
    ($(
        $(#[$attribute:meta])*
        fn $name:ident($env:pat_param $(, $argument:ident: $type:ty)* $(,)?) -> $result:ty $body:block
    )*) => {
        $(
            $(#[$attribute])*
            #[allow(non_snake_case, reason = "the name is the Java method's")]
            #[allow(clippy::extra_unused_lifetimes, clippy::needless_lifetimes)]
            extern "system" fn $name<'a>(
                env: $crate::bridge::env::Env<'a>,
                _class: jni::sys::jclass,
                $($argument: $type),*
            ) -> $result {
                $crate::bridge::entry::guarded(env, |$env| $body)
            }
        )*

        #[allow(clippy::extra_unused_lifetimes, reason = "the methods' types may name it")]
        pub fn natives<'a>() -> $crate::bridge::entry::Natives {
            use $crate::bridge::entry::{JavaType, Method, Natives};
            let methods = vec![$(Method {
                name: stringify!($name),
                descriptor: ["(", $(<$type>::DESCRIPTOR,)* ")", <$result>::DESCRIPTOR].concat(),
                function: $name as *mut std::ffi::c_void,
            }),*];
            Natives { methods }
        }
    };
}
