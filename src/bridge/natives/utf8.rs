//! `Utf8Natives`. Only `Scratch` names a slot, and only one that it has claimed.

use crate::bridge::env::Object;
use crate::bridge::string::JavaString;
use crate::bridge::{scratch, string_job, tally};
use crate::text::utf8::Job;

natives! {
    fn jobBits(env) -> Option<JavaString<'a>> {
        JavaString::from_ascii(env, &Job::NAMES.join(",")).map(Some)
    }

    fn slots(_) -> i32 {
        Ok(scratch::SLOTS as i32)
    }

    fn buffer(env, slot: i32, output: bool) -> Option<Object<'a>> {
        scratch::buffer(env, slot as usize, output).map(Some)
    }

    fn step(_, job: i32, slot: i32, len: i32, at: i32, room: i32) -> i64 {
        // SAFETY: the slot is claimed.
        Ok(unsafe { scratch::step(job, slot as usize, len as usize, at as usize, room as usize) })
    }

    fn bytesRead(_) -> i64 {
        Ok(tally::UTF8_BYTES.total() as i64)
    }

    fn stringConstants(env) -> Option<JavaString<'a>> {
        JavaString::from_ascii(env, &string_job::constants()).map(Some)
    }

    fn stringStep(_, job: i32, slot: i32, len: i32, argument: i32) -> i64 {
        // SAFETY: the slot is claimed.
        Ok(unsafe { scratch::string_step(job, slot as usize, len as usize, argument) })
    }

    fn stringBytesRead(_) -> i64 {
        Ok(tally::STRING_BYTES.total() as i64)
    }
}
