//! `dev.oxcopy.internal.utf8.Utf8Natives`. Only `Utf8Scratch` names a slot, and only one that it has claimed.

use crate::bridge::env::Object;
use crate::bridge::scratch::Slot;
use crate::checks::Fault;
use crate::text::Coder;
use crate::text::utf8::{SLICE, Scratch, Step};

natives! {
    fn open(env, member: Option<Object<'a>>) -> () {
        let member = member.ok_or(Fault::Null)?;
        let class = env.find_class(c"java/lang/reflect/AccessibleObject")?;
        assert!(env.class_of(member).is_subtype_of(env, class));
        let accessible = class.field(env, c"override", c"Z")?;
        // SAFETY: the id is that of a boolean field of a class that `member` is an instance of.
        unsafe { jni!(env, SetBooleanField, member.raw(), accessible, true) };
        Ok(())
    }

    fn sliceBytes(_) -> i32 {
        Ok(SLICE as i32)
    }

    fn inputOffset(_) -> i32 {
        Ok(Scratch::INPUT_OFFSET as i32)
    }

    fn buffer(env, slot: i32) -> Option<Object<'a>> {
        Slot::buffer(env, slot).map(Some)
    }

    fn bytesRead(_) -> i64 {
        Ok(Slot::total_bytes_read() as i64)
    }

    fn encode(_, slot: i32, len: i32, latin1: bool, more: bool) -> i64 {
        // SAFETY: the slot is claimed.
        Ok(pack(unsafe { Slot::with(slot, len, |it, len| it.encode(len, coder(latin1), more)) }))
    }

    fn measure(_, slot: i32, len: i32, latin1: bool, more: bool) -> i64 {
        // SAFETY: the slot is claimed.
        Ok(pack(unsafe { Slot::with(slot, len, |it, len| it.measure(len, coder(latin1), more)) }))
    }

    fn decode(_, slot: i32, len: i32, latin1: bool, more: bool) -> i64 {
        // SAFETY: the slot is claimed.
        Ok(pack(unsafe { Slot::with(slot, len, |it, len| it.decode(len, coder(latin1), more)) }))
    }

    fn survey(_, slot: i32, len: i32) -> i64 {
        // SAFETY: the slot is claimed.
        Ok(pack(unsafe { Slot::with(slot, len, |it, len| it.survey(len)) }))
    }

    fn validate(_, slot: i32, len: i32, more: bool) -> i32 {
        // SAFETY: the slot is claimed.
        let read = unsafe { Slot::with(slot, len, |it, len| it.validate(len, more)) };
        Ok(read.map_or(-1, |read| read as i32))
    }
}

fn coder(latin1: bool) -> Coder {
    if latin1 { Coder::Latin1 } else { Coder::Utf16 }
}

/// As `Utf8Scratch.read`, `made` and `isWide` take it apart.
fn pack(Step { read, made, wide }: Step) -> i64 {
    i64::from(wide) << 63 | (made as i64) << 32 | read as i64
}
