//! `StringNatives`. Its methods are private, and their only callers pass true facts.
//!
//! Java passes a string as its storage, which compiled code reads for free. A null string has none.

use crate::bridge::array::Described;
use crate::bridge::env::Object;
use crate::bridge::error::Result;
use crate::bridge::facts::Facts;
use crate::bridge::string::{JavaString, Stored};
use crate::bridge::transfer::{self, Form};
use crate::checks::arraycopy::Transfer;
use crate::checks::{Fault, strings};
use crate::text::{self, Coder};

natives! {
    fn isLatin10(env, string: Option<JavaString<'a>>) -> bool {
        Ok(string.ok_or(Fault::Null)?.coder(env) == Coder::Latin1)
    }

    fn charAt0(env, value: Option<Object<'a>>, facts: Facts, latin1: bool, index: i32) -> u16 {
        // SAFETY: the facts are true.
        let stored = unsafe { stored(value, facts, latin1) }?;
        let at = strings::char_at(env.runtime().jdk, stored.coder(), stored.length(), index)?;
        Ok(stored.char_at(env, at))
    }

    fn codePointAt0(env, value: Option<Object<'a>>, facts: Facts, latin1: bool, index: i32) -> i32 {
        // SAFETY: the facts are true.
        let stored = unsafe { stored(value, facts, latin1) }?;
        let at = strings::code_point_at(env.runtime().jdk, stored.length(), index)?;
        Ok(text::code_point_at(|at| stored.char_at(env, at), at, stored.length() as usize) as i32)
    }

    fn getChars0(
        env,
        value: Option<Object<'a>>,
        facts: Facts,
        latin1: bool,
        begin: i32,
        end: i32,
        dest: Option<Object<'a>>,
        dest_facts: Facts,
        dest_begin: i32,
        downcall: Option<Object<'a>>,
    ) -> () {
        // SAFETY: the facts are true.
        let (stored, dest) = unsafe { (stored(value, facts, latin1)?, Described::new(dest, dest_facts)) };
        let (runtime, coder) = (env.runtime(), stored.coder());
        let Transfer { from, to, count, .. } =
            strings::get_chars(runtime.jdk, stored.length(), begin, end, dest.operand(), dest_begin)?;
        let (from, to) = (stored.window(from, count), dest.array().window(to, count));
        // SAFETY: `from` is a string's own, and `downcall` is null or Java's own trivial downcall.
        unsafe { transfer::through_jni(env, Form::of(coder), from, to, false, downcall) };
        Ok(())
    }
}

/// # Safety
/// `facts` are those of `value`, which is null or a `byte[]`.
#[inline(always)]
unsafe fn stored(value: Option<Object<'_>>, facts: Facts, latin1: bool) -> Result<Stored<'_>> {
    let value = value.ok_or(Fault::Null)?;
    // SAFETY: the caller's promise.
    Ok(unsafe { Stored::new(value, facts.length(), Coder::of(latin1)) })
}
