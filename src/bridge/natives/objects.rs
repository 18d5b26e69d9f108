//! `dev.oxcopy.internal.graph.ShapeNatives`.
//!
//! A shape or a route crosses as its address. Java passes one only with its class, or an instance
//! of that, in hand. So the registry still holds it, and the object has the fields that it names.

use std::sync::Arc;

use crate::bridge::array::Array;
use crate::bridge::class::Class;
use crate::bridge::env::Object;
use crate::bridge::objects::access::{self, Locals};
use crate::bridge::objects::{Field, Route, Shape, discover, weigh};
use crate::bridge::string::JavaString;
use crate::checks::{Fault, Kind};
use crate::objects::Use;

/// # Safety
/// `address` is 0 or that of a live `T`, as the module's note promises.
#[inline]
pub(super) unsafe fn at<'a, T>(address: i64) -> &'a T {
    // SAFETY: the caller's promise.
    unsafe { (address as *const T).as_ref() }.expect("the class has a shape and a route")
}

/// # Safety
/// As [`at`], for a shape.
pub(super) unsafe fn field_of<'a>(shape: i64, index: i32) -> &'a Field {
    // SAFETY: the caller's promise.
    &unsafe { at::<Shape>(shape) }.fields()[index as usize]
}

natives! {
    fn shape(env, class: Option<Class<'a>>, instantiated: bool) -> i64 {
        let class = class.ok_or(Fault::Null)?;
        let find = if instantiated { discover::of_instantiated } else { discover::by_jvmti };
        let fields = find(env, class)?;
        Ok(env.runtime().objects.register(env, class, fields)? as i64)
    }

    fn fieldCount(_, shape: i64) -> i32 {
        // SAFETY: the module's note.
        Ok(unsafe { at::<Shape>(shape) }.fields().len() as i32)
    }

    fn fieldName(env, shape: i64, index: i32) -> Option<JavaString<'a>> {
        // SAFETY: the module's note.
        env.text(&unsafe { field_of(shape, index) }.name).map(Some)
    }

    fn fieldDescriptor(env, shape: i64, index: i32) -> Option<JavaString<'a>> {
        // SAFETY: the module's note.
        env.text(&unsafe { field_of(shape, index) }.descriptor).map(Some)
    }

    fn fieldDepth(_, shape: i64, index: i32) -> i32 {
        // SAFETY: the module's note.
        Ok(unsafe { field_of(shape, index) }.depth.into())
    }

    fn fieldOffset(_, shape: i64, index: i32) -> i64 {
        // SAFETY: the module's note.
        Ok(unsafe { field_of(shape, index) }.id.offset() as i64)
    }

    fn reflect(env, shape: i64, index: i32, declaring: Option<Class<'a>>) -> Option<Object<'a>> {
        // SAFETY: the module's note, and Java finds the class by the field's own depth.
        unsafe { discover::reflect(env, declaring.ok_or(Fault::Null)?, field_of(shape, index)) }
    }

    fn route(env, shape: i64, uses: Option<Object<'a>>) -> i64 {
        // SAFETY: the module's note.
        let shape = unsafe { at::<Shape>(shape) };
        let mut codes = vec![0; shape.fields().len()];
        // SAFETY: `uses` is a `byte[]` with one element for each field, as is the buffer.
        unsafe {
            let uses = Array::bytes(uses.ok_or(Fault::Null)?, codes.len());
            uses.window(0, codes.len()).read(env, codes.as_mut_ptr());
        }
        let uses: Vec<_> = codes.into_iter().map(|code| Use::ALL[usize::from(code)]).collect();
        Ok(Arc::as_ptr(&shape.route(&uses)) as i64)
    }

    fn reference(env, shape: i64, index: i32, object: Option<Object<'a>>) -> Option<Object<'a>> {
        // SAFETY: the module's note.
        Ok(unsafe { access::reference(env, object.ok_or(Fault::Null)?, field_of(shape, index)) })
    }

    /// The objects come as arguments, which cost nothing: each taken from an array is a JNI call.
    fn read(
        env,
        out: Option<Object<'a>>,
        from: i32,
        a: Option<Object<'a>>,
        a_route: i64,
        b: Option<Object<'a>>,
        b_route: i64,
        c: Option<Object<'a>>,
        c_route: i64,
        d: Option<Object<'a>>,
        d_route: i64,
    ) -> i32 {
        let (out, mut next, mut locals) = (out.ok_or(Fault::Null)?, from, Locals::default());
        for (object, route) in [(a, a_route), (b, b_route), (c, c_route), (d, d_route)] {
            let Some(object) = object else { break };
            // SAFETY: the module's note, and Java makes room in `out` for what the routes follow.
            next = unsafe {
                access::read_followed(env, &mut locals, (object, at::<Route>(route)), out, next)
            };
        }
        Ok(next)
    }

    fn objectSize(env, object: Option<Object<'a>>) -> i64 {
        Ok(weigh::object(env, object.ok_or(Fault::Null)?)? as i64)
    }

    fn instanceSize(env, sample: Option<Object<'a>>) -> i64 {
        Ok(weigh::instance(env, sample.ok_or(Fault::Null)?)? as i64)
    }

    fn blankSize(env, class: Option<Class<'a>>) -> i64 {
        Ok(weigh::without_initializing(env, class.ok_or(Fault::Null)?)?.unwrap_or(0) as i64)
    }

    fn geometry(env) -> Option<Object<'a>> {
        let geometry = weigh::geometry(env)?;
        let numbers = [&[geometry.alignment, geometry.reference], &geometry.bases[..]].concat();
        let array = Array::allocate(env, Kind::Long, numbers.len() as i32)?;
        // SAFETY: the buffer holds as many 64-bit numbers as the window.
        unsafe { array.window(0, numbers.len()).write(env, numbers.as_ptr().cast()) };
        Ok(Some(array.object()))
    }

    fn hasJvmti(env) -> bool {
        Ok(env.runtime().objects.has_jvmti())
    }

    fn shapeCount(env) -> i32 {
        Ok(env.runtime().objects.shape_count() as i32)
    }
}
