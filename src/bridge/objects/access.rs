//! Reads fields, through the JNI calls that run the collector's barriers.

use jni::sys::jobject;

use super::{Field, Route};
use crate::bridge::env::{Env, Object};
use crate::checks::Kind;

/// Frees a native call's local references only once it has many.
///
/// Freeing one costs a VM transition, as much as reading it did, and the return frees all for nothing.
#[derive(Default)]
pub struct Locals(usize);

impl Locals {
    /// With the few others of the same call, this stays within what `-Xcheck:jni` allows.
    const SPARED: usize = 24;

    /// # Safety
    /// `local` is a local reference of this call, and is not used afterwards.
    #[inline]
    pub(super) unsafe fn done_with(&mut self, env: &Env<'_>, local: jobject) {
        self.0 += 1;
        if self.0 > Self::SPARED {
            // SAFETY: the caller's promise.
            unsafe { jni!(env, DeleteLocalRef, local) };
        }
    }
}

/// Stores the followed fields of `object` in `out` from `at`, and gives the index after them.
/// It leaves the place of a null as it is.
///
/// # Safety
/// `object` is an instance of the route's class, and `out` is an `Object[]` with room.
#[inline]
pub unsafe fn read_followed<'a>(
    env: &Env<'a>,
    locals: &mut Locals,
    (object, route): (Object<'a>, &Route),
    out: Object<'a>,
    mut at: i32,
) -> i32 {
    for id in &route.followed {
        // SAFETY: a followed field holds a reference; the caller promises the rest.
        unsafe {
            let value = jni!(env, GetObjectField, object.raw(), id.0);
            if !value.is_null() {
                jni!(env, SetObjectArrayElement, out.raw(), at, value);
                locals.done_with(env, value);
            }
        }
        at += 1;
    }
    at
}

/// # Safety
/// `object` has this field.
pub unsafe fn reference<'a>(
    env: &Env<'a>,
    object: Object<'a>,
    field: &Field,
) -> Option<Object<'a>> {
    assert_eq!(field.kind(), Kind::Reference);
    // SAFETY: the caller's promise, and the result is null or a new local reference.
    unsafe { env.nullable(jni!(env, GetObjectField, object.raw(), field.id.0)) }
}
