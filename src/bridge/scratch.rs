//! The scratch memory through which Java hands over text that a downcall can't reach.
//!
//! Java claims a slot, copies a slice in, calls Rust and copies the result out. So nothing is
//! pinned, and Rust never touches memory that another thread can free or unmap.

use std::cell::UnsafeCell;

use super::env::{Env, Object};
use super::error::Result;
use super::{string_job, transcode};

pub const SLOTS: usize = 256;

/// With its output, a slice of this size stays in the nearest two caches.
const INPUT: usize = 16 << 10;

/// Holds the whole result of all but long texts, which then need not be measured first.
const OUTPUT: usize = 256 << 10;

#[repr(C, align(64))]
struct Slot {
    input: UnsafeCell<[u8; INPUT]>,
    output: UnsafeCell<[u8; OUTPUT]>,
}

// SAFETY: only the thread that has claimed a slot reaches it.
unsafe impl Sync for Slot {}

/// All zeros, so it takes no room in the file, and no memory until a page of it is written.
static POOL: [Slot; SLOTS] = [const {
    Slot {
        input: UnsafeCell::new([0; INPUT]),
        output: UnsafeCell::new([0; OUTPUT]),
    }
}; SLOTS];

/// A direct `ByteBuffer` over a slot's input or output.
pub fn buffer<'a>(env: &Env<'a>, slot: usize, output: bool) -> Result<Object<'a>> {
    let (address, size) = match output {
        true => (POOL[slot].output.get().cast(), OUTPUT),
        false => (POOL[slot].input.get().cast(), INPUT),
    };
    // SAFETY: the memory lasts until the library is unloaded, and only a class of the loader that
    // keeps it loaded holds the buffer.
    unsafe { env.local(jni!(env, NewDirectByteBuffer, address, size as i64)) }
}

/// Does `job` on the first `len` bytes of a slot's input, into `room` bytes of its output from `at`.
///
/// # Safety
/// This is a call from Java, by the thread that has claimed the slot.
#[inline]
pub unsafe fn step(job: i32, slot: usize, len: usize, at: usize, room: usize) -> i64 {
    assert!(len <= INPUT && at <= OUTPUT && room <= OUTPUT - at);
    let Slot { input, output } = &POOL[slot];
    // SAFETY: both ranges lie in the slot, from which the claim keeps other threads.
    unsafe {
        let dst = output.get().cast::<u8>().add(at);
        transcode::step(job, input.get().cast(), len, dst, room)
    }
}

/// Does a string's job on the first `len` bytes of a slot's input. The output is its second range.
///
/// # Safety
/// As for [`step`].
#[inline]
pub unsafe fn string_step(job: i32, slot: usize, len: usize, argument: i32) -> i64 {
    assert!(len <= INPUT && string_job::most_of_second(len, job, argument) <= OUTPUT);
    let Slot { input, output } = &POOL[slot];
    // SAFETY: both ranges lie in the slot, from which the claim keeps other threads.
    unsafe { string_job::step(job, input.get().cast(), len, output.get().cast(), argument) }
}
