//! Asks the JVM how big objects are.
//!
//! It counts the bytes that each thread allocates. So the size of a class's instances is what the
//! count gains when a blank one is made, whatever the JVM puts in it that no field shows.

use std::ptr;

use jni::sys::{jmethodID, jvalue};

use super::discover;
use crate::bridge::array::Array;
use crate::bridge::class::Class;
use crate::bridge::env::{Env, Object};
use crate::bridge::error::Result;
use crate::checks::Kind;
use crate::objects::{self, Geometry};

/// The counter behind `ThreadMXBean`. Unlike that, it serves virtual threads and has no off switch.
#[derive(Clone, Copy)]
struct Counter<'a> {
    class: Class<'a>,
    read: jmethodID,
}

impl<'a> Counter<'a> {
    /// `class` is `sun.management.ThreadImpl`, or `None` in a runtime without it. Java finds it,
    /// because `FindClass` would ask the library's own loader, which may hide `sun.*`.
    fn find(env: &Env<'a>, class: Option<Class<'a>>) -> Result<Option<Self>> {
        let Some(class) = class else { return Ok(None) };
        let read = class.static_method(env, c"getThreadAllocatedMemory0", c"(J)J");
        Ok(env.recover(read)?.map(|read| Self { class, read }))
    }

    fn allocated(self, env: &Env<'a>) -> Result<i64> {
        let (class, this_thread) = (self.class.raw(), jvalue { j: 0 });
        // SAFETY: the method is a static one of this class, from a long to a long.
        let bytes = unsafe { jni!(env, CallStaticLongMethodA, class, self.read, &this_thread) };
        env.check().map(|()| bytes)
    }

    /// The size of the objects that `make` allocates, or `None` if it or the counter fails.
    fn weigh(self, env: &Env<'a>, make: impl Fn() -> Result<Object<'a>>) -> Result<Option<u64>> {
        let size = objects::settled(|| {
            let before = self.allocated(env)?;
            let made = make()?;
            // SAFETY: the reference is new, and not used again.
            unsafe { jni!(env, DeleteLocalRef, made.raw()) };
            Ok(self.allocated(env)? - before)
        });
        Ok(env.recover(size)?.flatten())
    }
}

/// An instance with all fields zero. This initializes the class, and throws if it is abstract.
fn blank<'a>(env: &Env<'a>, class: Class<'a>) -> Result<Object<'a>> {
    // SAFETY: `class` is a class, and the result is a new local reference.
    unsafe { env.local(jni!(env, AllocObject, class.raw())) }
}

/// The size of any one object, by JVMTI.
pub fn object<'a>(env: &Env<'a>, object: Object<'a>) -> Result<u64> {
    env.runtime().objects.jvmti()?.object_size(object)
}

/// The size of every instance of `sample`'s class, which must not be one whose instances vary.
pub fn instance<'a>(env: &Env<'a>, sample: Object<'a>, counter: Option<Class<'a>>) -> Result<u64> {
    let class = env.class_of(sample);
    // Under `-XX:-RegisterFinalizersAtInit`, a finalizer would be run on the blank.
    let harmless = matches!(
        env.recover(discover::own_finalizer(env, class))?,
        Some(None)
    );
    if harmless
        && let Some(counter) = Counter::find(env, counter)?
        && let Some(size) = counter.weigh(env, || blank(env, class))?
    {
        return Ok(size);
    }
    object(env, sample)
}

/// Measures arrays of every kind. `counter` is as for [`Counter::find`].
pub fn geometry<'a>(env: &Env<'a>, counter: Option<Class<'a>>) -> Result<Geometry> {
    let counter = Counter::find(env, counter)?;
    let element = env.find_class(c"java/lang/Object")?.raw();
    Geometry::measure(|kind, length| {
        let length = length as i32;
        let make = || match kind {
            // SAFETY: `element` is a class, and the result is a new local reference.
            Kind::Reference => unsafe {
                env.local(jni!(env, NewObjectArray, length, element, ptr::null_mut()))
            },
            _ => Array::allocate(env, kind, length).map(Array::object),
        };
        let weigh = || match counter.map_or(Ok(None), |counter| counter.weigh(env, make))? {
            Some(size) => Ok(size),
            None => object(env, make()?),
        };
        // SAFETY: only a number leaves the frame.
        unsafe { env.in_frame(weigh) }
    })
}
