//! Makes copies and writes their fields.
//!
//! JNI writes a final field like any other. That is sound only for an object that no other thread
//! and no compiled code has seen, so every target here is a copy that has not been handed out.

use jni::sys::jvalue;

use super::access::Locals;
use super::{Field, FieldId, Route};
use crate::bridge::env::{Env, Object};
use crate::bridge::error::Result;
use crate::checks::Kind;

/// A primitive field's bits. HotSpot serves these reads without a VM transition.
///
/// # Safety
/// `object` has this field, of this kind.
#[inline]
pub unsafe fn bits(env: &Env<'_>, object: Object<'_>, id: FieldId, kind: Kind) -> i64 {
    let (object, id) = (object.raw(), id.0);
    // SAFETY: the caller's promise.
    unsafe {
        match kind {
            Kind::Boolean => jni!(env, GetBooleanField, object, id).into(),
            Kind::Byte => jni!(env, GetByteField, object, id).into(),
            Kind::Char => jni!(env, GetCharField, object, id).into(),
            Kind::Short => jni!(env, GetShortField, object, id).into(),
            Kind::Int => jni!(env, GetIntField, object, id).into(),
            Kind::Float => jni!(env, GetFloatField, object, id).to_bits().into(),
            Kind::Long => jni!(env, GetLongField, object, id),
            Kind::Double => jni!(env, GetDoubleField, object, id).to_bits() as i64,
            Kind::Reference => unreachable!("a reference has no bits to show"),
        }
    }
}

/// # Safety
/// `object` is unpublished, and has this field, of this kind.
#[inline]
unsafe fn set_bits(env: &Env<'_>, object: Object<'_>, id: FieldId, kind: Kind, bits: i64) {
    let (object, id) = (object.raw(), id.0);
    // SAFETY: the caller's promise.
    unsafe {
        match kind {
            Kind::Boolean => jni!(env, SetBooleanField, object, id, bits != 0),
            Kind::Byte => jni!(env, SetByteField, object, id, bits as i8),
            Kind::Char => jni!(env, SetCharField, object, id, bits as u16),
            Kind::Short => jni!(env, SetShortField, object, id, bits as i16),
            Kind::Int => jni!(env, SetIntField, object, id, bits as i32),
            Kind::Float => jni!(env, SetFloatField, object, id, f32::from_bits(bits as u32)),
            Kind::Long => jni!(env, SetLongField, object, id, bits),
            Kind::Double => jni!(env, SetDoubleField, object, id, f64::from_bits(bits as u64)),
            Kind::Reference => unreachable!("a reference has no bits to set"),
        }
    }
}

/// A new instance with the kept fields of `original`, and zero in the rest. No constructor runs.
///
/// # Safety
/// `original` is an instance of exactly the route's class, which has no fields of the VM's own.
#[inline]
pub unsafe fn duplicate<'a>(
    env: &Env<'a>,
    original: Object<'a>,
    route: &Route,
) -> Result<Object<'a>> {
    // SAFETY: `original` keeps the class alive. Both objects are of it, so each has the route's
    // fields, and a value from one fits the same field of the other.
    unsafe {
        let copy = env.local(jni!(env, AllocObject, route.class.0))?;
        let mut locals = Locals::default();
        // The copy starts as zeros, and every write is a VM transition: so no zero is written.
        for &(id, kind) in &route.kept {
            if kind == Kind::Reference {
                let value = jni!(env, GetObjectField, original.raw(), id.0);
                if !value.is_null() {
                    jni!(env, SetObjectField, copy.raw(), id.0, value);
                    locals.done_with(env, value);
                }
            } else {
                let value = bits(env, original, id, kind);
                if value != 0 {
                    set_bits(env, copy, id, kind, value);
                }
            }
        }
        Ok(copy)
    }
}

/// Stores the values that are not null in the route's followed fields, from the one at `first`.
///
/// # Safety
/// `copy` is an unpublished instance of the route's class, and each value fits its field's type.
#[inline]
pub unsafe fn link<'a>(
    env: &Env<'a>,
    copy: Object<'a>,
    route: &Route,
    first: usize,
    values: [Option<Object<'a>>; 4],
) {
    for (id, value) in route.followed[first..].iter().zip(values) {
        if let Some(value) = value {
            // SAFETY: the caller's promise.
            unsafe { jni!(env, SetObjectField, copy.raw(), id.0, value.raw()) };
        }
    }
}

/// # Safety
/// `copy` is unpublished and has this field, and `value` fits its type.
pub unsafe fn set<'a>(env: &Env<'a>, copy: Object<'a>, field: &Field, value: Object<'a>) {
    assert_eq!(field.kind(), Kind::Reference);
    // SAFETY: the caller's promise.
    unsafe { jni!(env, SetObjectField, copy.raw(), field.id.0, value.raw()) };
}

/// Gives a field of `to` the value that it has in `from`.
///
/// # Safety
/// Both have this field, and `to` is unpublished.
pub unsafe fn transfer<'a>(env: &Env<'a>, field: &Field, from: Object<'a>, to: Object<'a>) {
    let (id, kind) = (field.id, field.kind());
    // SAFETY: the caller's promise; a value from one fits the same field of the other.
    unsafe {
        if kind == Kind::Reference {
            let value = jni!(env, GetObjectField, from.raw(), id.0);
            jni!(env, SetObjectField, to.raw(), id.0, value);
        } else {
            set_bits(env, to, id, kind, bits(env, from, id, kind));
        }
    }
}

/// Runs the constructor of `java.lang.ref.Reference` on a copy, so that the referent is stored in
/// the way that the collector expects.
///
/// # Safety
/// `copy` is an unpublished weak or soft reference, with no finalizer and no referent yet.
pub unsafe fn construct_reference<'a>(
    env: &Env<'a>,
    copy: Object<'a>,
    referent: Object<'a>,
) -> Result<()> {
    let class = env.find_class(c"java/lang/ref/Reference")?;
    let id = class.method(env, c"<init>", c"(Ljava/lang/Object;)V")?;
    let referent = jvalue { l: referent.raw() };
    // SAFETY: the constructor takes one object; the caller promises the rest.
    unsafe {
        let (copy, class) = (copy.raw(), class.raw());
        jni!(env, CallNonvirtualVoidMethodA, copy, class, id, &referent);
    }
    env.check()
}
