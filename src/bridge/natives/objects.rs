//! `dev.oxcopy.internal.graph.layout.GraphNatives`.

use std::ffi::CString;
use std::panic;

use crate::bridge::array::Array;
use crate::bridge::class::Class;
use crate::bridge::env::Object;
use crate::bridge::objects::{discover, weigh};
use crate::bridge::string::JavaString;
use crate::checks::{Fault, Kind};
use crate::objects::code;

natives! {
    fn trustedLookup(env) -> Option<Object<'a>> {
        discover::trusted_lookup(env).map(Some)
    }

    fn fieldCount(env, class: Option<Class<'a>>) -> i32 {
        Ok(discover::field_count(env, class.ok_or(Fault::Null)?)? as i32)
    }

    fn fieldName(env, class: Option<Class<'a>>, index: i32) -> Option<JavaString<'a>> {
        let field = discover::field(env, class.ok_or(Fault::Null)?, index)?;
        discover::text(env, &field.name).map(Some)
    }

    fn fieldDescriptor(env, class: Option<Class<'a>>, index: i32) -> Option<JavaString<'a>> {
        let field = discover::field(env, class.ok_or(Fault::Null)?, index)?;
        discover::text(env, &field.descriptor).map(Some)
    }

    fn fieldModifiers(env, class: Option<Class<'a>>, index: i32) -> i32 {
        Ok(discover::field(env, class.ok_or(Fault::Null)?, index)?.modifiers)
    }

    fn reflectField(env, class: Option<Class<'a>>, index: i32) -> Option<Object<'a>> {
        discover::reflect(env, class.ok_or(Fault::Null)?, index)
    }

    fn finalizes(env, class: Option<Class<'a>>) -> bool {
        discover::finalizes(env, class.ok_or(Fault::Null)?)
    }

    fn objectSize(env, object: Option<Object<'a>>) -> i64 {
        Ok(weigh::object(env, object.ok_or(Fault::Null)?)? as i64)
    }

    fn instanceSize(env, sample: Option<Object<'a>>, counter: Option<Class<'a>>) -> i64 {
        Ok(weigh::instance(env, sample.ok_or(Fault::Null)?, counter)? as i64)
    }

    fn geometry(env, counter: Option<Class<'a>>) -> Option<Object<'a>> {
        let geometry = weigh::geometry(env, counter)?;
        let numbers = [&[geometry.alignment, geometry.reference], &geometry.bases[..]].concat();
        let array = Array::allocate(env, Kind::Long, numbers.len() as i32)?;
        // SAFETY: the buffer holds as many 64-bit numbers as the window.
        unsafe { array.window(0, numbers.len()).write(env, numbers.as_ptr().cast()) };
        Ok(Some(array.object()))
    }

    fn codeFacts(env, file: Option<Object<'a>>, length: i32) -> Option<JavaString<'a>> {
        let mut bytes = vec![0; length as usize];
        // SAFETY: the one caller passes a `byte[]` and its length, which the buffer has too.
        unsafe {
            let array = Array::bytes(file.ok_or(Fault::Null)?, bytes.len());
            array.window(0, bytes.len()).read(env, bytes.as_mut_ptr());
        }
        // The JVM has not checked this file, so a panic of the parser means that it is unreadable.
        let facts = panic::catch_unwind(|| code::facts(&bytes)).unwrap_or_default();
        let text = facts.and_then(|facts| CString::new(facts).ok());
        text.map(|text| discover::text(env, &text)).transpose()
    }

    fn hasJvmti(env) -> bool {
        Ok(env.runtime().objects.has_jvmti())
    }
}
