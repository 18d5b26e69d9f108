//! The JVMTI functions that need no agent and no capability.

use std::ffi::{CStr, CString, c_char, c_void};
use std::ptr::{self, NonNull};

use jni::sys::{JNI_OK, JavaVM, jfieldID, jint, jlong, jmethodID, jobject};

use crate::bridge::class::Class;
use crate::bridge::env::Object;
use crate::bridge::error::{Error, Result};

const VERSION_1_2: jint = 0x3001_0200;
const ERROR_NATIVE_METHOD: jint = 104;
const ERROR_OUT_OF_MEMORY: jint = 110;

/// An environment: a pointer to a pointer to the function table.
pub struct Jvmti(NonNull<c_void>);

/// A field that a class declares. The texts are in modified UTF-8.
pub struct Field {
    pub id: jfieldID,
    pub name: CString,
    pub descriptor: CString,
    pub modifiers: jint,
}

/// The positions in the function table, which the JVMTI specification counts from 1.
#[derive(Clone, Copy, Debug)]
enum Slot {
    Deallocate = 47,
    GetClassFields = 53,
    GetFieldName = 60,
    GetFieldModifiers = 62,
    GetMethodLocation = 71,
    DisposeEnvironment = 127,
    GetObjectSize = 154,
}

/// Calls the function in a [`Slot`], and gives its error code.
/// Unsafe: the caller answers for the argument types, and for the function's conditions.
macro_rules! jvmti {
    ($jvmti:expr, $slot:ident $(, $argument:expr => $type:ty)*) => {{
        type Function = unsafe extern "system" fn(*mut c_void $(, $type)*) -> jint;
        let env = $jvmti.0.as_ptr();
        let table = *env.cast::<*const Function>();
        (*table.add(Slot::$slot as usize - 1))(env $(, $argument)*)
    }};
}

fn checked(function: Slot, code: jint) -> Result<()> {
    match code {
        0 => Ok(()),
        ERROR_OUT_OF_MEMORY => Err(Error::out_of_memory(&format!("{function:?}"))),
        _ => Err(unsupported(format!(
            "{function:?} failed with error {code}"
        ))),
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

    pub fn object_size(&self, object: Object<'_>) -> Result<u64> {
        let mut size = 0;
        // SAFETY: `GetObjectSize`, of a live object.
        let code = unsafe {
            jvmti!(self, GetObjectSize, object.raw() => jobject, &mut size => *mut jlong)
        };
        checked(Slot::GetObjectSize, code).map(|()| size as u64)
    }

    /// Whether a method's whole code is one byte, which can only be `return`.
    ///
    /// # Safety
    /// `method` is of a live class.
    pub unsafe fn is_empty(&self, method: jmethodID) -> Result<bool> {
        let (mut start, mut end) = (0, 0);
        // SAFETY: `GetMethodLocation`, on the caller's promise.
        let code = unsafe {
            jvmti!(self, GetMethodLocation, method => jmethodID, &mut start => *mut jlong, &mut end => *mut jlong)
        };
        if code == ERROR_NATIVE_METHOD {
            return Ok(false);
        }
        checked(Slot::GetMethodLocation, code).map(|()| end == 0)
    }

    /// The ids of the fields that a linked class declares, static ones too. This loads and
    /// initializes nothing.
    pub fn field_ids(&self, class: Class<'_>) -> Result<Vec<jfieldID>> {
        let (mut count, mut ids) = (0, ptr::null_mut());
        // SAFETY: the argument is a class, and the function allocates `count` ids.
        unsafe {
            let code = jvmti!(self, GetClassFields, class.raw() => jobject,
                &mut count => *mut jint, &mut ids => *mut *mut jfieldID);
            checked(Slot::GetClassFields, code)?;
            let owned = (0..count as usize).map(|i| *ids.add(i)).collect();
            self.free(ids.cast());
            Ok(owned)
        }
    }

    /// # Safety
    /// `id` is of a field that `class` declares.
    pub unsafe fn field(&self, class: Class<'_>, id: jfieldID) -> Result<Field> {
        let (mut modifiers, mut name, mut descriptor) = (0, ptr::null_mut(), ptr::null_mut());
        // SAFETY: `GetFieldModifiers` and `GetFieldName`, on the caller's promise. The second
        // allocates two C strings, and may be given null for the generic signature.
        unsafe {
            let code = jvmti!(self, GetFieldModifiers, class.raw() => jobject, id => jfieldID,
                &mut modifiers => *mut jint);
            checked(Slot::GetFieldModifiers, code)?;
            let code = jvmti!(self, GetFieldName, class.raw() => jobject, id => jfieldID,
                &mut name => *mut *mut c_char, &mut descriptor => *mut *mut c_char,
                ptr::null_mut() => *mut *mut c_char);
            checked(Slot::GetFieldName, code)?;
            Ok(Field {
                id,
                name: self.take(name),
                descriptor: self.take(descriptor),
                modifiers,
            })
        }
    }

    /// # Safety
    /// `text` is a C string that this environment allocated, and is not used afterwards.
    unsafe fn take(&self, text: *mut c_char) -> CString {
        // SAFETY: the caller's promise.
        unsafe {
            let owned = CStr::from_ptr(text).to_owned();
            self.free(text.cast());
            owned
        }
    }

    /// # Safety
    /// `memory` is null or was allocated by this environment, and is not used afterwards.
    unsafe fn free(&self, memory: *mut u8) {
        // SAFETY: `Deallocate`, on the caller's promise.
        unsafe { jvmti!(self, Deallocate, memory => *mut u8) };
    }
}

impl Drop for Jvmti {
    fn drop(&mut self) {
        // SAFETY: nothing borrows the environment. It is dropped in a native method or in
        // `JNI_OnUnload`, and so on a thread that is attached to the JVM.
        unsafe { jvmti!(self, DisposeEnvironment) };
    }
}
