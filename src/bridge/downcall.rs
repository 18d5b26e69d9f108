//! The way in with no JNI: critical downcalls, which Java can make from JDK 22.
//!
//! The JVM passes the address of an array's first element, and holds off every safepoint until the
//! function returns, as it does for its own copy stubs. So nothing is pinned. In return a downcall
//! must be short, and can't call JNI or throw: it returns a code, and Java has JNI do the throwing.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, PoisonError};

use super::entry::JavaType;
use super::error::Error;

/// The body panicked, perhaps with its work half done.
pub const PANICKED: i64 = -1;

/// A check failed, and nothing was written.
pub const REFUSED: i64 = -2;

/// Why the last downcall to panic did.
static LAST_PANIC: Mutex<Option<Error>> = Mutex::new(None);

/// The first element of a Java array, valid until the downcall returns.
#[repr(transparent)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Elements(pub *mut u8);

// SAFETY: the linker passes a segment as its address.
unsafe impl JavaType for Elements {
    const DESCRIPTOR: &'static str = "Ljava/lang/foreign/MemorySegment;";
}

/// Runs a downcall's body, and turns its refusal or panic into a code.
#[inline(always)]
pub fn guarded(body: impl FnOnce() -> Option<i64>) -> i64 {
    match catch_unwind(AssertUnwindSafe(body)) {
        Ok(result) => result.unwrap_or(REFUSED),
        Err(payload) => {
            *LAST_PANIC.lock().unwrap_or_else(PoisonError::into_inner) =
                Some(Error::from_panic(&*payload));
            PANICKED
        }
    }
}

/// The exception for a downcall that returned [`PANICKED`].
pub fn take_panic() -> Error {
    let last = LAST_PANIC
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .take();
    last.unwrap_or_else(|| Error::from_panic(&"another thread has the message"))
}

/// Declares the downcalls of a Java class, as `pub fn downcalls() -> Vec<Method>`.
///
/// Each body returns `None` to refuse, and runs in [`guarded`]. The descriptor is made from the
/// Rust types, so Java gets no address for a function whose signature it has wrong.
macro_rules! downcalls {
    ($(fn $name:ident($($argument:ident: $type:ty),* $(,)?) $body:block)*) => {
        $(extern "C" fn $name($($argument: $type),*) -> i64 {
            $crate::bridge::downcall::guarded(|| $body)
        })*

        pub fn downcalls() -> Vec<$crate::bridge::entry::Method> {
            use $crate::bridge::entry::{JavaType, Method};
            vec![$(Method {
                name: stringify!($name),
                descriptor: ["(", $(<$type>::DESCRIPTOR,)* ")J"].concat(),
                function: $name as *mut std::ffi::c_void,
            }),*]
        }
    };
}
