//! `dev.oxcopy.internal.graph.CopyNatives`.
//!
//! Shapes and routes cross as the note in [`super::objects`] says. Java passes as a `copy` only an
//! object that it has not handed out, and as a value only one that fits the field's type.

use super::objects::{at, field_of};
use crate::bridge::class::Class;
use crate::bridge::env::Object;
use crate::bridge::objects::{Route, assemble, discover};
use crate::checks::Fault;

natives! {
    fn duplicate(env, original: Option<Object<'a>>, route: i64) -> Option<Object<'a>> {
        // SAFETY: the module's note, and Java shares or refuses the classes that the VM manages.
        unsafe { assemble::duplicate(env, original.ok_or(Fault::Null)?, at::<Route>(route)) }.map(Some)
    }

    fn link(
        env,
        copy: Option<Object<'a>>,
        route: i64,
        first: i32,
        a: Option<Object<'a>>,
        b: Option<Object<'a>>,
        c: Option<Object<'a>>,
        d: Option<Object<'a>>,
    ) -> () {
        let copy = copy.ok_or(Fault::Null)?;
        // SAFETY: the module's note.
        unsafe { assemble::link(env, copy, at::<Route>(route), first as usize, [a, b, c, d]) };
        Ok(())
    }

    fn constructReference(env, copy: Option<Object<'a>>, referent: Option<Object<'a>>) -> () {
        let (copy, referent) = copy.zip(referent).ok_or(Fault::Null)?;
        // SAFETY: the module's note, and Java refuses other references and all finalizers.
        unsafe { assemble::construct_reference(env, copy, referent) }
    }

    fn bits(env, shape: i64, index: i32, object: Option<Object<'a>>) -> i64 {
        let object = object.ok_or(Fault::Null)?;
        // SAFETY: the module's note.
        unsafe {
            let field = field_of(shape, index);
            Ok(assemble::bits(env, object, field.id, field.kind()))
        }
    }

    fn set(env, shape: i64, index: i32, copy: Option<Object<'a>>, value: Option<Object<'a>>) -> () {
        let (copy, value) = copy.zip(value).ok_or(Fault::Null)?;
        // SAFETY: the module's note.
        unsafe { assemble::set(env, copy, field_of(shape, index), value) };
        Ok(())
    }

    fn transfer(env, shape: i64, index: i32, from: Option<Object<'a>>, copy: Option<Object<'a>>) -> () {
        let (from, copy) = from.zip(copy).ok_or(Fault::Null)?;
        // SAFETY: the module's note.
        unsafe { assemble::transfer(env, field_of(shape, index), from, copy) };
        Ok(())
    }

    fn finalizes(env, class: Option<Class<'a>>) -> bool {
        discover::finalizes(env, class.ok_or(Fault::Null)?)
    }

    fn constants(env, class: Option<Class<'a>>) -> Option<Object<'a>> {
        discover::constants(env, class.ok_or(Fault::Null)?).map(Some)
    }
}
