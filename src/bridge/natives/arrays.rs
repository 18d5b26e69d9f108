//! `ArrayNatives`. Its methods are private, and their only callers pass true facts.

use crate::bridge::array::Described;
use crate::bridge::env::{Env, Object};
use crate::bridge::error::Error;
use crate::bridge::facts::Facts;
use crate::bridge::reach::Reach;
use crate::bridge::references;
use crate::bridge::string::JavaString;
use crate::bridge::transfer::{self, Form};
use crate::checks::arraycopy::{self, Transfer};
use crate::checks::copy_of::{self, NewType, Request};
use crate::checks::{Fault, Kind};

natives! {
    fn arraycopy0(
        env,
        src: Option<Object<'a>>,
        src_facts: Facts,
        src_pos: i32,
        dest: Option<Object<'a>>,
        dest_facts: Facts,
        dest_pos: i32,
        length: i32,
        same_array: bool,
        downcall: Option<Object<'a>>,
    ) -> () {
        // SAFETY: the facts are true.
        let (src, dest) = unsafe { (Described::new(src, src_facts), Described::new(dest, dest_facts)) };
        let transfer = arraycopy::check(src.operand(), src_pos, dest.operand(), dest_pos, length)
            .map_err(|fault| refusal(env, fault, src.object(), dest.object()))?;
        let Transfer { kind, from, to, count } = transfer;
        if kind == Kind::Reference {
            return references::copy(env, src.array(), dest.array(), transfer, same_array);
        }
        let (from, to) = (src.array().window(from, count), dest.array().window(to, count));
        // SAFETY: `downcall` is null or Java's own trivial downcall.
        unsafe { transfer::through_jni(env, Form::Same, from, to, same_array, downcall) };
        Ok(())
    }

    fn newLength0(
        env,
        original: Option<Object<'a>>,
        facts: Facts,
        element_facts: Facts,
        type_is_given: bool,
        is_range: bool,
        from: i32,
        to: i32,
    ) -> i32 {
        // SAFETY: the facts are true.
        let original = unsafe { Described::new(original, facts) };
        let new_type = NewType::of(element_facts.operand(), type_is_given);
        let request = if is_range { Request::Range(from, to) } else { Request::Length(to) };
        Ok(copy_of::new_length(env.runtime().jdk, original.operand(), request, new_type)?)
    }

    fn fillCount0(_, original: Option<Object<'a>>, facts: Facts, from: i32, copy_facts: Facts) -> i32 {
        // SAFETY: the facts are true.
        let original = unsafe { Described::new(original, facts) };
        Ok(copy_of::fill(original.operand(), from, copy_facts.operand())?.count as i32)
    }

    fn wakeWorkers(env, bytes: i64) -> bool {
        let engine = &env.runtime().engine;
        Ok(engine.wake(engine.plan(bytes as usize, None)))
    }

    fn inPlaceFrom(env) -> i64 {
        Ok(env.runtime().reach.in_place_from().try_into().unwrap_or(i64::MAX))
    }

    fn needsTrivialDowncall(env) -> bool {
        Ok(matches!(env.runtime().reach, Reach::InDowncall { .. }))
    }

    fn describeReach(env) -> Option<JavaString<'a>> {
        JavaString::from_ascii(env, &env.runtime().reach.to_string()).map(Some)
    }
}

/// The exception for a refused `arraycopy`, with the class names that its message may need.
#[cold]
fn refusal<'a>(
    env: &Env<'a>,
    fault: Fault,
    src: Option<Object<'a>>,
    dest: Option<Object<'a>>,
) -> Error {
    match (fault, src, dest) {
        (Fault::Type(fault), Some(src), Some(dest)) => {
            references::type_error(env, fault, env.class_of(src), env.class_of(dest))
        }
        _ => fault.into(),
    }
}
