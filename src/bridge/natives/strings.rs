//! `dev.oxcopy.internal.copy.StringNatives`. Its methods are private, and their only callers pass true facts.

use crate::bridge::array::Described;
use crate::bridge::env::{Env, Object};
use crate::bridge::error::Result;
use crate::bridge::string::{JavaString, Stored};
use crate::bridge::transfer::{self, Context};
use crate::checks::arraycopy::Transfer;
use crate::checks::{Fault, Operand, strings};
use crate::text::{self, Coder};

natives! {
    fn isLatin10(env, string: Option<JavaString<'a>>) -> bool {
        Ok(string.ok_or(Fault::Null)?.coder(env) == Coder::Latin1)
    }

    fn charAt0(env, string: Option<JavaString<'a>>, length: i32, index: i32) -> u16 {
        // SAFETY: the length is true.
        let stored = unsafe { string.ok_or(Fault::Null)?.stored(env, length) }?;
        char_at(env, stored, index)
    }

    fn storedCharAt0(env, value: Option<Object<'a>>, facts: i64, latin1: bool, index: i32) -> u16 {
        // SAFETY: the facts are true.
        let value = unsafe { Described::new(value, facts) };
        if value.operand() == Operand::Null {
            return Err(Fault::Null.into());
        }
        let coder = if latin1 { Coder::Latin1 } else { Coder::Utf16 };
        char_at(env, Stored::new(value.array(), coder), index)
    }

    fn codePointAt0(env, string: Option<JavaString<'a>>, length: i32, index: i32) -> i32 {
        // SAFETY: the length is true.
        let stored = unsafe { string.ok_or(Fault::Null)?.stored(env, length) }?;
        let at = strings::code_point_at(env.runtime().jdk, length, index)?;
        let first = stored.char_at(env, at);
        let may_pair = (0xD800..0xDC00).contains(&first) && index + 1 < length;
        Ok(text::code_point(first, may_pair.then(|| stored.char_at(env, at + 1))) as i32)
    }

    fn getChars0(
        env,
        string: Option<JavaString<'a>>,
        length: i32,
        begin: i32,
        end: i32,
        dest: Option<Object<'a>>,
        dest_facts: i64,
        dest_begin: i32,
        whole_bytes: i64,
    ) -> () {
        // SAFETY: the length and the facts are true.
        let (stored, dest) = unsafe {
            (string.ok_or(Fault::Null)?.stored(env, length)?, Described::new(dest, dest_facts))
        };
        let Transfer { from, to, count, .. } =
            strings::get_chars(env.runtime().jdk, length, begin, end, dest.operand(), dest_begin)?;
        let (from, to) = (stored.window(from, count), dest.array().window(to, count));
        match stored.coder() {
            // SAFETY: `from` is the string's own.
            Coder::Latin1 => unsafe { transfer::inflate(env, from, to) },
            Coder::Utf16 => {
                transfer::copy(env, from, to, Context { same_array: false, whole: whole_bytes as usize })
            }
        }
    }
}

#[inline]
fn char_at<'a>(env: &Env<'a>, stored: Stored<'a>, index: i32) -> Result<u16> {
    let at = strings::char_at(env.runtime().jdk, stored.coder(), stored.length(), index)?;
    Ok(stored.char_at(env, at))
}
