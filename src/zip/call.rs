//! The input, the output and the result of one call on a stream.

use std::mem::MaybeUninit;

/// The input of one call.
///
/// # Safety
/// `read` initializes all of `into`.
pub unsafe trait Source {
    /// How many bytes there are.
    fn size(&self) -> usize;

    /// Copies out the bytes from `at`. The range lies within [`Self::size`].
    fn read(&self, at: usize, into: &mut [MaybeUninit<u8>]);
}

/// The room for one call's output.
pub trait Sink {
    /// How many bytes fit.
    fn size(&self) -> usize;

    /// Copies `bytes` in at `at`. The range lies within [`Self::size`].
    fn write(&mut self, at: usize, bytes: &[u8]);
}

// SAFETY: the loop covers `into`, as the slice is as long.
unsafe impl Source for [u8] {
    fn size(&self) -> usize {
        self.len()
    }

    fn read(&self, at: usize, into: &mut [MaybeUninit<u8>]) {
        let bytes = &self[at..][..into.len()];
        for (slot, &byte) in into.iter_mut().zip(bytes) {
            slot.write(byte);
        }
    }
}

impl Sink for [u8] {
    fn size(&self) -> usize {
        self.len()
    }

    fn write(&mut self, at: usize, bytes: &[u8]) {
        self[at..][..bytes.len()].copy_from_slice(bytes);
    }
}

/// What one call did.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Progress {
    /// The bytes of input that it took.
    pub read: usize,
    /// The bytes of output that it wrote.
    pub made: usize,
    /// Why it stopped.
    pub state: State,
}

/// How a stream stands after a call.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State {
    /// It needs more input or more room.
    Open,
    /// It has ended, and all of its output is written.
    Finished,
    /// It must be given a dictionary, or its new parameters again.
    Waiting,
    /// Its input is damaged, or it was asked for what it can't do.
    Failed,
}

/// The window that the JDK asks zlib for. A negative size leaves out the header and the checksum.
pub(super) fn window_bits(raw: bool) -> i32 {
    if raw { -15 } else { 15 }
}
