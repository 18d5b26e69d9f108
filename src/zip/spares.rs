//! Memory that is kept for the next call or the next stream.

use std::alloc::{Layout, alloc};
use std::mem::MaybeUninit;
use std::ptr::null_mut;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

/// A power of two. More threads than this at once still work, but allocate.
const SLOTS: usize = 16;

/// A few values that no thread is using. It takes no lock.
pub struct Spares<T>([Slot<T>; SLOTS]);

#[repr(align(128))]
struct Slot<T>(AtomicPtr<T>);

impl<T: Send> Spares<T> {
    pub const fn new() -> Self {
        Self([const { Slot(AtomicPtr::new(null_mut())) }; SLOTS])
    }

    pub fn take(&self) -> Option<Box<T>> {
        self.nearest().find_map(|slot| {
            if slot.load(Relaxed).is_null() {
                return None;
            }
            let found = slot.swap(null_mut(), Acquire);
            // SAFETY: `keep` put a box there, and the swap made it this thread's alone.
            (!found.is_null()).then(|| unsafe { Box::from_raw(found) })
        })
    }

    /// Frees the value if there is no room for it.
    #[inline(never)]
    pub fn keep(&self, value: Box<T>) {
        let value = Box::into_raw(value);
        let kept = self.nearest().any(|slot| {
            slot.load(Relaxed).is_null()
                && (slot.compare_exchange(null_mut(), value, Release, Relaxed)).is_ok()
        });
        if !kept {
            // SAFETY: it came from a box, and no other thread has seen it.
            drop(unsafe { Box::from_raw(value) });
        }
    }

    /// The two slots that this thread uses, so that it mostly gets back what its own cache holds.
    /// Threads are told apart by their stacks, which lie at least this far from each other.
    fn nearest(&self) -> impl Iterator<Item = &AtomicPtr<T>> {
        let on_stack = 0u8;
        let stack = (&raw const on_stack).addr() as u64 >> 18;
        let first = (stack.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as usize;
        (0..2).map(move |next| &self.0[(first + next) % SLOTS].0)
    }
}

/// As `Box::new_uninit`, which would abort the process if there were no memory.
pub fn try_uninit<T>() -> Option<Box<MaybeUninit<T>>> {
    const { assert!(size_of::<T>() > 0) };
    // SAFETY: the layout is `T`'s and is not empty, so a box may own what comes back.
    unsafe {
        let memory = alloc(Layout::new::<T>()).cast::<MaybeUninit<T>>();
        (!memory.is_null()).then(|| Box::from_raw(memory))
    }
}

/// Bytes that nothing has written yet.
pub type Buffer = [MaybeUninit<u8>];

/// Each piece of output is also copied to the stream's window, from which a match is slower to take.
/// Pieces of 128 KiB were 7% slower than one call on all of a 400 KB text.
const LARGE_OUTPUT: usize = 256 << 10;
const LARGE_INPUT: usize = 128 << 10;

/// A call whose output is likely to be no longer than this works on the stack.
const SMALL: usize = 1 << 10;

static LARGE: Spares<MaybeUninit<[u8; LARGE_INPUT + LARGE_OUTPUT]>> = Spares::new();

/// Lends `body` a buffer for input and one for output, to suit about so many bytes of output.
#[inline(always)]
pub fn with_buffers<T>(expected: usize, body: impl FnOnce(&mut Buffer, &mut Buffer) -> T) -> T {
    let mut small = [MaybeUninit::uninit(); 2 * SMALL];
    let mut large = if expected > SMALL { take_large() } else { None };
    let (input, output) = match &mut large {
        Some(memory) => {
            let start = memory.as_mut_ptr().cast::<MaybeUninit<u8>>();
            // SAFETY: that is the box's length, and these bytes need not be initialized.
            unsafe { std::slice::from_raw_parts_mut(start, LARGE_INPUT + LARGE_OUTPUT) }
                .split_at_mut(LARGE_INPUT)
        }
        None => small.split_at_mut(SMALL),
    };
    let result = body(input, output);
    if let Some(memory) = large {
        LARGE.keep(memory);
    }
    result
}

#[inline(never)]
fn take_large() -> Option<Box<MaybeUninit<[u8; LARGE_INPUT + LARGE_OUTPUT]>>> {
    LARGE.take().or_else(try_uninit)
}

/// All of `source`, or `None` if there is no memory for it.
pub fn read_whole(source: &(impl super::Source + ?Sized)) -> Option<Vec<u8>> {
    let size = source.size();
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(size).ok()?;
    source.read(0, &mut bytes.spare_capacity_mut()[..size]);
    // SAFETY: a source initializes what it is given.
    unsafe { bytes.set_len(size) };
    Some(bytes)
}
