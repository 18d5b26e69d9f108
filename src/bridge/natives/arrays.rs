//! `ArrayNatives`. Its methods are private, and their only callers pass true facts.

use crate::bridge::array::Described;
use crate::bridge::env::{Env, Object};
use crate::bridge::error::{Error, Result};
use crate::bridge::facts::Facts;
use crate::bridge::references;
use crate::bridge::transfer::{self, Context, Slice};
use crate::checks::arraycopy::{self, Transfer};
use crate::checks::copy_of::{self, NewType, Request};
use crate::checks::{Fault, Kind};
use crate::copy::Stores;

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
        whole_bytes: i64,
    ) -> () {
        // SAFETY: the facts are true.
        let (src, dest) = unsafe { (Described::new(src, src_facts), Described::new(dest, dest_facts)) };
        let transfer = check(env, src, src_pos, dest, dest_pos, length)?;
        let Transfer { kind, from, to, count } = transfer;
        if kind == Kind::Reference {
            return references::copy(env, src.array(), dest.array(), transfer, same_array);
        }
        let (from, to) = (src.array().window(from, count), dest.array().window(to, count));
        let (runtime, context) = (env.runtime(), Context { same_array, whole: whole_bytes as usize });
        if let Some(kernel) = transfer::plain(runtime, to.len(), context.whole) {
            // SAFETY: both windows are `to.len()` bytes long, and are lent for this call.
            let copy = |src, dst| unsafe { kernel.copy(src, dst, to.len(), Stores::Cached) };
            return runtime.access.with(env, from, to, copy);
        }
        let slice = Slice::new(runtime, context, (from.offset(), to.offset()), to.len());
        // SAFETY: both windows are as long as the slice, and are lent for this call.
        runtime.access.with(env, from, to, |src, dst| unsafe { slice.copy(src, dst) })
    }

    fn check0(
        env,
        src: Option<Object<'a>>,
        src_facts: Facts,
        src_pos: i32,
        dest: Option<Object<'a>>,
        dest_facts: Facts,
        dest_pos: i32,
        length: i32,
    ) -> () {
        // SAFETY: the facts are true.
        let (src, dest) = unsafe { (Described::new(src, src_facts), Described::new(dest, dest_facts)) };
        check(env, src, src_pos, dest, dest_pos, length).map(drop)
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

    fn streamsOrShares(env, distance: i64) -> bool {
        let plan = env.runtime().engine.plan(usize::MAX, Some(distance as usize));
        Ok(plan.shared || plan.stores == Stores::Streaming)
    }
}

#[inline(always)]
fn check<'a>(
    env: &Env<'a>,
    src: Described<'a>,
    src_pos: i32,
    dest: Described<'a>,
    dest_pos: i32,
    length: i32,
) -> Result<Transfer> {
    arraycopy::check(src.operand(), src_pos, dest.operand(), dest_pos, length)
        .map_err(|fault| refusal(env, fault, src.object(), dest.object()))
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
