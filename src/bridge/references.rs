//! Copies references one by one, through the JNI calls that run the collector's barriers.

use jni::sys::{JNI_OK, jobject};

use super::array::Array;
use super::class::Class;
use super::env::Env;
use super::error::{ARRAY_STORE, Error, Result};
use crate::checks::arraycopy::Transfer;
use crate::checks::{Kind, TypeFault};

/// Local references are freed a frame at a time, which saves a VM transition for each element.
const FRAME: usize = 256;

/// Copies until an element can't be stored, leaving those before it copied.
pub fn copy<'a>(
    env: &Env<'a>,
    src: Array<'a>,
    dest: Array<'a>,
    Transfer {
        from, to, count, ..
    }: Transfer,
    same_array: bool,
) -> Result<()> {
    assert!(src.kind() == Kind::Reference && from + count <= src.length());
    assert!(dest.kind() == Kind::Reference && to + count <= dest.length());
    if count == 0 {
        return Ok(());
    }
    let check = if same_array {
        None
    } else {
        StoreCheck::needed(env, src, dest)?
    };
    let descending = same_array && to > from;
    let (src, dest) = (src.object().raw(), dest.object().raw());
    let move_element = |step: usize| {
        let i = if descending { count - 1 - step } else { step };
        // SAFETY: both indexes are in bounds and the element is storable, so nothing is thrown.
        unsafe {
            let element = jni!(env, GetObjectArrayElement, src, (from + i) as i32);
            let storable = check.is_none_or(|check| check.allows(env, element));
            if storable {
                jni!(env, SetObjectArrayElement, dest, (to + i) as i32, element);
            }
            storable
        }
    };
    for first in (0..count).step_by(FRAME) {
        // SAFETY: the frame is popped, and no reference made in it is used afterwards.
        let stored = unsafe {
            if jni!(env, PushLocalFrame, FRAME as i32) != JNI_OK {
                return Err(Error::Pending);
            }
            let stored = (first..count.min(first + FRAME)).all(move_element);
            jni!(env, PopLocalFrame, std::ptr::null_mut());
            stored
        };
        if let (false, Some(check)) = (stored, check) {
            return Err(check.failure(env));
        }
    }
    Ok(())
}

/// The component classes of two arrays, where the destination can't hold all that the source can.
#[derive(Clone, Copy)]
struct StoreCheck<'a> {
    source: Class<'a>,
    destination: Class<'a>,
}

impl<'a> StoreCheck<'a> {
    fn needed(env: &Env<'a>, src: Array<'a>, dest: Array<'a>) -> Result<Option<Self>> {
        let (src, dest) = (env.class_of(src.object()), env.class_of(dest.object()));
        if src.is_subtype_of(env, dest) {
            return Ok(None);
        }
        let component = |array: Class<'a>| array.component(env).map(|c| c.expect("an array class"));
        Ok(Some(Self {
            source: component(src)?,
            destination: component(dest)?,
        }))
    }

    /// # Safety
    /// `element` is null or a live reference.
    unsafe fn allows(self, env: &Env<'a>, element: jobject) -> bool {
        // SAFETY: the caller's promise, and `destination` is a class.
        element.is_null() || unsafe { jni!(env, IsInstanceOf, element, self.destination.raw()) }
    }

    fn failure(self, env: &Env<'a>) -> Error {
        let fault = if self.destination.is_subtype_of(env, self.source) {
            TypeFault::Narrower
        } else {
            TypeFault::Unrelated
        };
        type_error(env, fault, self.source, self.destination)
    }
}

/// The `ArrayStoreException` for `fault`, or whatever kept us from naming the classes.
#[cold]
pub fn type_error<'a>(env: &Env<'a>, fault: TypeFault, src: Class<'a>, dest: Class<'a>) -> Error {
    let message = src
        .name(env)
        .and_then(|src| Ok(fault.message(&src, &dest.name(env)?)));
    message.map_or_else(|error| error, |message| Error::new(ARRAY_STORE, message))
}
