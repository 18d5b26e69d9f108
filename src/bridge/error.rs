//! What can go wrong in a native method, and the Java exception for each.

use std::any::Any;
use std::ffi::{CStr, CString};

use crate::checks::Fault;

pub type Result<T> = std::result::Result<T, Error>;

/// Why a native method gives up. It is two words, so that the success path pays little for it.
#[derive(Debug)]
pub enum Error {
    /// The JVM has already thrown.
    Pending,
    /// An exception to throw once all pins are released.
    Throw(Box<Exception>),
}

#[derive(Debug)]
pub struct Exception {
    pub class: &'static CStr,
    pub message: Option<CString>,
}

impl Error {
    /// An exception of a JDK class that has a `(String)` constructor. `message` is modified UTF-8.
    #[cold]
    pub fn new(class: &'static CStr, message: impl Into<Vec<u8>>) -> Self {
        let message = CString::new(message).ok();
        Self::Throw(Box::new(Exception { class, message }))
    }

    pub fn out_of_memory(what: &str) -> Self {
        Self::new(
            c"java/lang/OutOfMemoryError",
            format!("oxcopy: no memory for {what}"),
        )
    }

    pub fn unusable_library(reason: String) -> Self {
        Self::new(c"java/lang/UnsatisfiedLinkError", reason)
    }

    pub fn from_panic(payload: &(dyn Any + Send)) -> Self {
        let text = (payload.downcast_ref::<String>().map(String::as_str))
            .or_else(|| payload.downcast_ref::<&str>().copied())
            .unwrap_or("no message");
        // Escaping leaves plain ASCII, which is valid modified UTF-8.
        let message = format!("oxcopy panicked: {}", text.escape_default());
        Self::new(c"java/lang/InternalError", message)
    }
}

pub const ARRAY_STORE: &CStr = c"java/lang/ArrayStoreException";

impl From<Fault> for Error {
    #[cold]
    fn from(fault: Fault) -> Self {
        let class = match fault {
            Fault::Null => {
                let class = c"java/lang/NullPointerException";
                return Self::Throw(Box::new(Exception {
                    class,
                    message: None,
                }));
            }
            Fault::Type(_) | Fault::KindMismatch(..) => ARRAY_STORE,
            Fault::ArrayIndex { .. } | Fault::NegativeLength(_) => {
                c"java/lang/ArrayIndexOutOfBoundsException"
            }
            Fault::NegativeSize(_) => c"java/lang/NegativeArraySizeException",
            Fault::ReversedRange { .. } => c"java/lang/IllegalArgumentException",
            Fault::StringIndex { .. }
            | Fault::StringRange { .. }
            | Fault::StringCount { .. }
            | Fault::Latin1Index17(_)
            | Fault::StringIndex17 { .. }
            | Fault::StringRange17 { .. }
            | Fault::StringCount17 { .. } => c"java/lang/StringIndexOutOfBoundsException",
        };
        Self::new(class, fault.to_string())
    }
}
