//! The JVMTI functions that need no agent and no capability.

use std::ffi::{CStr, CString, c_char, c_void};
use std::ptr::{self, NonNull};

use jni::sys::{JNI_OK, JavaVM, jfieldID, jint, jlong, jmethodID, jobject};

use super::{Field, FieldId};
use crate::bridge::class::Class;
use crate::bridge::env::Object;
use crate::bridge::error::{Error, Result};

const VERSION_1_2: jint = 0x3001_0200;
const STATUS_INITIALIZED: jint = 4;
const ERROR_NATIVE_METHOD: jint = 104;
const ERROR_OUT_OF_MEMORY: jint = 110;

/// An environment: a pointer to a pointer to the function table.
#[derive(Clone, Copy)]
pub struct Jvmti(pub NonNull<c_void>);

/// Calls the function that the specification gives this number, and gives its error code.
/// Unsafe: the caller answers for the argument types, and for the function's conditions.
macro_rules! jvmti {
    ($jvmti:expr, $number:literal $(, $argument:expr => $type:ty)*) => {{
        type Function = unsafe extern "system" fn(*mut c_void $(, $type)*) -> jint;
        let env = $jvmti.0.as_ptr();
        let table = *env.cast::<*const Function>();
        (*table.add($number - 1))(env $(, $argument)*)
    }};
}

fn checked(function: &str, code: jint) -> Result<()> {
    match code {
        0 => Ok(()),
        ERROR_OUT_OF_MEMORY => Err(Error::out_of_memory(function)),
        _ => Err(unsupported(format!("{function} failed with error {code}"))),
    }
}

fn unsupported(reason: String) -> Error {
    let message = format!("oxcopy needs JVMTI for this class, but {reason}");
    Error::new(c"java/lang/UnsupportedOperationException", message)
}

impl Jvmti {
    /// # Safety
    /// `vm` is the JVM that this thread is attached to.
    pub unsafe fn open(vm: *mut JavaVM) -> Result<Self> {
        let mut raw = ptr::null_mut();
        // SAFETY: the caller's promise.
        let code = unsafe { ((**vm).v1_2.GetEnv)(vm, &mut raw, VERSION_1_2) };
        let opened = NonNull::new(raw).filter(|_| code == JNI_OK).map(Self);
        opened.ok_or_else(|| unsupported("this JVM has none".into()))
    }

    /// # Safety
    /// No copy of `self` is used afterwards.
    pub unsafe fn dispose(self) {
        // SAFETY: `DisposeEnvironment`, on the caller's promise.
        unsafe { jvmti!(self, 127) };
    }

    pub fn object_size(self, object: Object<'_>) -> Result<u64> {
        let mut size = 0;
        // SAFETY: `GetObjectSize`, of a live object.
        let code = unsafe { jvmti!(self, 154, object.raw() => jobject, &mut size => *mut jlong) };
        checked("GetObjectSize", code).map(|()| size as u64)
    }

    pub fn is_initialized(self, class: Class<'_>) -> Result<bool> {
        let mut status = 0;
        // SAFETY: `GetClassStatus`, of a class.
        let code = unsafe { jvmti!(self, 49, class.raw() => jobject, &mut status => *mut jint) };
        checked("GetClassStatus", code).map(|()| status & STATUS_INITIALIZED != 0)
    }

    /// Whether a method's whole code is one byte, which can only be `return`.
    ///
    /// # Safety
    /// `method` is of a live class.
    pub unsafe fn is_empty(self, method: jmethodID) -> Result<bool> {
        let (mut start, mut end) = (0, 0);
        // SAFETY: `GetMethodLocation`, on the caller's promise.
        let code = unsafe {
            jvmti!(self, 71, method => jmethodID, &mut start => *mut jlong, &mut end => *mut jlong)
        };
        if code == ERROR_NATIVE_METHOD {
            return Ok(false);
        }
        checked("GetMethodLocation", code).map(|()| end == 0)
    }

    /// The fields that a linked class declares, static ones too. This loads and initializes nothing.
    pub fn fields(self, class: Class<'_>, depth: u16) -> Result<Vec<Field>> {
        let (mut count, mut ids) = (0, ptr::null_mut());
        // SAFETY: `GetClassFields`, of a class. It allocates `count` ids, of that class's fields.
        unsafe {
            let code = jvmti!(self, 53, class.raw() => jobject, &mut count => *mut jint,
                &mut ids => *mut *mut jfieldID);
            checked("GetClassFields", code)?;
            let fields = (0..count as usize).map(|i| self.field(class, *ids.add(i), depth));
            let fields = fields.collect();
            self.free(ids.cast());
            fields
        }
    }

    /// # Safety
    /// `id` is of a field that `class` declares.
    unsafe fn field(self, class: Class<'_>, id: jfieldID, depth: u16) -> Result<Field> {
        let (mut modifiers, mut name, mut descriptor) = (0, ptr::null_mut(), ptr::null_mut());
        // SAFETY: `GetFieldModifiers` and `GetFieldName`, on the caller's promise. The second
        // allocates two C strings, and may be given null for the generic signature.
        unsafe {
            let code = jvmti!(self, 62, class.raw() => jobject, id => jfieldID,
                &mut modifiers => *mut jint);
            checked("GetFieldModifiers", code)?;
            let code = jvmti!(self, 60, class.raw() => jobject, id => jfieldID,
                &mut name => *mut *mut c_char, &mut descriptor => *mut *mut c_char,
                ptr::null_mut() => *mut *mut c_char);
            checked("GetFieldName", code)?;
            Ok(Field {
                id: FieldId(id),
                name: self.take(name),
                descriptor: self.take(descriptor),
                modifiers: modifiers as u16,
                depth,
            })
        }
    }

    /// # Safety
    /// `text` is a C string that this environment allocated, and is not used afterwards.
    unsafe fn take(self, text: *mut c_char) -> CString {
        // SAFETY: the caller's promise.
        unsafe {
            let owned = CStr::from_ptr(text).to_owned();
            self.free(text.cast());
            owned
        }
    }

    /// # Safety
    /// `memory` is null or was allocated by this environment, and is not used afterwards.
    unsafe fn free(self, memory: *mut u8) {
        // SAFETY: `Deallocate`, on the caller's promise.
        unsafe { jvmti!(self, 47, memory => *mut u8) };
    }
}
