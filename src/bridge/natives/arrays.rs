//! `dev.oxcopy.internal.copy.ArrayNatives`. Its methods are private, and their only callers pass true facts.

use crate::bridge::array::{Array, Described};
use crate::bridge::env::{Env, Object};
use crate::bridge::error::{Error, Result};
use crate::bridge::references;
use crate::bridge::transfer::{self, Context};
use crate::checks::arraycopy::{self, Transfer};
use crate::checks::copy_of::{self, NewType, Request};
use crate::checks::{Fault, Kind, Operand};

natives! {
    fn arraycopy0(
        env,
        src: Option<Object<'a>>,
        src_facts: i64,
        src_pos: i32,
        dest: Option<Object<'a>>,
        dest_facts: i64,
        dest_pos: i32,
        length: i32,
        same_array: bool,
        whole_bytes: i64,
    ) -> () {
        let whole = whole_bytes as usize;
        // Described afresh for each path, so that the small one can keep them in registers.
        // SAFETY: the facts are true.
        let operands = || unsafe { (Described::new(src, src_facts), Described::new(dest, dest_facts)) };
        let (src, dest) = operands();
        if let Ok(Transfer { kind, from, to, count }) =
            arraycopy::check(src.operand(), src_pos, dest.operand(), dest_pos, length)
            && kind != Kind::Reference
            && let (from, to) = (src.array().window(from, count), dest.array().window(to, count))
            && let Some(done) = transfer::copy_small(env, from, to, whole)
        {
            return done;
        }
        arraycopy(env, operands(), src_pos, dest_pos, length, Context { same_array, whole })
    }

    fn copyOfPrimitives0(
        env,
        original: Option<Object<'a>>,
        facts: i64,
        kind: i32,
        is_range: bool,
        from: i32,
        to: i32,
    ) -> Option<Object<'a>> {
        // SAFETY: the facts are true.
        let original = unsafe { Described::new(original, facts) };
        let length = new_length(env, original.operand(), is_range, from, to, NewType::Primitive)?;
        let copy = Array::allocate(env, Kind::from_code(kind).expect("a kind"), length)?;
        fill(env, original, from, copy.into())?;
        Ok(Some(copy.object()))
    }

    fn newLength0(
        env,
        original: Option<Object<'a>>,
        facts: i64,
        new_type: i32,
        is_range: bool,
        from: i32,
        to: i32,
    ) -> i32 {
        // SAFETY: the facts are true.
        let original = unsafe { Described::new(original, facts) };
        let new_type = [NewType::OfOriginal, NewType::Given, NewType::Missing][new_type as usize];
        new_length(env, original.operand(), is_range, from, to, new_type)
    }

    fn fill0(
        env,
        original: Option<Object<'a>>,
        facts: i64,
        from: i32,
        copy: Option<Object<'a>>,
        copy_facts: i64,
    ) -> () {
        // SAFETY: the facts are true.
        let (original, copy) = unsafe { (Described::new(original, facts), Described::new(copy, copy_facts)) };
        fill(env, original, from, copy)
    }
}

#[inline(never)]
fn arraycopy<'a>(
    env: &mut Env<'a>,
    (src, dest): (Described<'a>, Described<'a>),
    src_pos: i32,
    dest_pos: i32,
    length: i32,
    context: Context,
) -> Result<()> {
    let transfer = arraycopy::check(src.operand(), src_pos, dest.operand(), dest_pos, length)
        .map_err(|fault| refusal(env, fault, src, dest))?;
    carry_out(env, src.array(), dest.array(), transfer, context)
}

fn new_length(
    env: &Env<'_>,
    original: Operand,
    is_range: bool,
    from: i32,
    to: i32,
    new_type: NewType,
) -> Result<i32> {
    let request = if is_range {
        Request::Range(from, to)
    } else {
        Request::Length(to)
    };
    Ok(copy_of::new_length(
        env.runtime().jdk,
        original,
        request,
        new_type,
    )?)
}

fn fill<'a>(
    env: &mut Env<'a>,
    original: Described<'a>,
    from: i32,
    copy: Described<'a>,
) -> Result<()> {
    let transfer = copy_of::fill(original.operand(), from, copy.operand())?;
    carry_out(
        env,
        original.array(),
        copy.array(),
        transfer,
        Context::ALONE,
    )
}

fn carry_out<'a>(
    env: &mut Env<'a>,
    src: Array<'a>,
    dest: Array<'a>,
    transfer: Transfer,
    context: Context,
) -> Result<()> {
    let Transfer {
        kind,
        from,
        to,
        count,
    } = transfer;
    if kind == Kind::Reference {
        references::copy(env, src, dest, transfer, context.same_array)
    } else {
        transfer::copy(
            env,
            src.window(from, count),
            dest.window(to, count),
            context,
        )
    }
}

/// The exception for a refused `arraycopy`, with the class names that its message may need.
#[cold]
fn refusal<'a>(env: &Env<'a>, fault: Fault, src: Described<'a>, dest: Described<'a>) -> Error {
    match (fault, src.object(), dest.object()) {
        (Fault::Type(fault), Some(src), Some(dest)) => {
            references::type_error(env, fault, env.class_of(src), env.class_of(dest))
        }
        _ => fault.into(),
    }
}
