//! `CopyDowncalls`. Its handles are private, and their only callers pass true facts.

use std::sync::atomic::{AtomicU8, AtomicU16, Ordering::Relaxed};

use crate::bridge::downcall::Elements;
use crate::bridge::facts::Facts;
use crate::bridge::reach;
use crate::bridge::runtime::Runtime;
use crate::bridge::transfer::{self, Form};
use crate::checks::arraycopy::{self, Transfer};
use crate::checks::strings;
use crate::text::{self, Coder};

downcalls! {
    fn arraycopy(
        src: Elements,
        src_facts: Facts,
        src_pos: i32,
        dest: Elements,
        dest_facts: Facts,
        dest_pos: i32,
        length: i32,
        whole_bytes: i64,
    ) {
        let Transfer { from, to, count, .. } =
            arraycopy::check(src_facts.operand(), src_pos, dest_facts.operand(), dest_pos, length)
                .ok()?;
        let width = src_facts.width();
        let (from, to, len) = (from * width, to * width, count * width);
        let distance = (src == dest).then(|| from.abs_diff(to));
        // SAFETY: the facts are true, so the checked ranges lie in the arrays.
        unsafe {
            let (src, dest) = (src.0.add(from), dest.0.add(to));
            transfer::slice(Runtime::during_call(), Form::Same, src, dest, len, whole_bytes as usize, distance);
        }
        Some(0)
    }

    fn get_chars(
        value: Elements,
        value_facts: Facts,
        latin1: bool,
        begin: i32,
        end: i32,
        dest: Elements,
        dest_facts: Facts,
        dest_begin: i32,
        whole_bytes: i64,
    ) {
        // SAFETY: this is a call from Java.
        let runtime = unsafe { Runtime::during_call() };
        let stored = Stored::new(value, value_facts, latin1);
        let Transfer { from, to, count, .. } =
            strings::get_chars(runtime.jdk, stored.length, begin, end, dest_facts.operand(), dest_begin)
                .ok()?;
        // SAFETY: the facts are true, so the checked ranges lie in the arrays. `value` is a string's.
        unsafe {
            let (src, dest) = (value.0.add(from * stored.coder.width()), dest.0.add(2 * to));
            transfer::slice(runtime, Form::of(stored.coder), src, dest, 2 * count, whole_bytes as usize, None);
        }
        Some(0)
    }

    fn char_at(value: Elements, value_facts: Facts, latin1: bool, index: i32) {
        let stored = Stored::new(value, value_facts, latin1);
        // SAFETY: the facts are true, so the checked index lies in the array.
        Some(unsafe { stored.char_at(strings::index(stored.length, index)?) }.into())
    }

    fn code_point_at(value: Elements, value_facts: Facts, latin1: bool, index: i32) {
        let stored = Stored::new(value, value_facts, latin1);
        let at = strings::index(stored.length, index)?;
        // SAFETY: the facts are true, and only indexes below the length are asked for.
        let char_at = |at| unsafe { stored.char_at(at) };
        Some(text::code_point_at(char_at, at, stored.length as usize).into())
    }

    fn run_errand(errand: i64) {
        // SAFETY: only `Reach` calls the object that holds this handle, and it passes an errand.
        unsafe { reach::run_errand(errand) };
        Some(0)
    }

    fn panic_on_purpose() {
        panic!("on purpose")
    }
}

/// A `byte[]` that holds chars as a string would.
#[derive(Clone, Copy)]
struct Stored {
    bytes: Elements,
    coder: Coder,
    /// In chars.
    length: i32,
}

impl Stored {
    #[inline]
    fn new(bytes: Elements, facts: Facts, latin1: bool) -> Self {
        let coder = Coder::of(latin1);
        Self {
            bytes,
            coder,
            length: coder.chars_in(facts.length()) as i32,
        }
    }

    /// Reads atomically, as the array may be a caller's own.
    ///
    /// # Safety
    /// The array holds `length` chars, and `index` is below that.
    #[inline]
    unsafe fn char_at(self, index: usize) -> u16 {
        // SAFETY: the caller's promise, and an array's elements start at an even address.
        unsafe {
            match self.coder {
                Coder::Latin1 => AtomicU8::from_ptr(self.bytes.0.add(index))
                    .load(Relaxed)
                    .into(),
                Coder::Utf16 => {
                    AtomicU16::from_ptr(self.bytes.0.add(2 * index).cast()).load(Relaxed)
                }
            }
        }
    }
}
