//! The streams behind `Inflater` and `Deflater`, and the Java memory that they read and write.

use std::mem::MaybeUninit;
use std::ptr::{copy_nonoverlapping, with_exposed_provenance_mut};

use super::entry::JavaType;
use super::env::{Env, Object};
use super::error::{Error, Result};
use crate::zip::{Deflater, Inflater, Parameters, Sink, Source, Spares, try_uninit};

/// The bit that tells our streams from the JDK's, whose addresses are aligned.
const MARK: usize = 1;

/// What the JDK keeps as the address of a stream.
#[repr(C)]
pub struct Handle {
    /// Zeros, where the JDK's natives expect zlib's own structure. If another agent ever undid our
    /// rewriting under an open stream, they would throw an `InternalError` and not crash.
    zeros: [u64; 16],
    /// Still set at the next call if this one panics.
    busy: bool,
    stream: Stream,
}

pub enum Stream {
    Inflater(Inflater),
    Deflater(Deflater),
}

// Ended streams, kept because setting one up takes longer than a short stream does. An allocator
// may also map and unmap a deflater's 380 KiB each time.
static INFLATERS: Spares<Handle> = Spares::new();
static DEFLATERS: Spares<Handle> = Spares::new();
static RAW_DEFLATERS: Spares<Handle> = Spares::new();

fn spare_deflaters(raw: bool) -> &'static Spares<Handle> {
    if raw { &RAW_DEFLATERS } else { &DEFLATERS }
}

impl Handle {
    /// Returns the stream's address, or 0 if there is no memory.
    pub fn open_inflater(raw: bool) -> i64 {
        if let Some(mut handle) = INFLATERS.take()
            && let Stream::Inflater(inflater) = &mut handle.stream
        {
            inflater.reset_as(raw);
            return handle.into_address();
        }
        Self::open(Inflater::new(raw).map(Stream::Inflater))
    }

    /// As [`Self::open_inflater`].
    pub fn open_deflater(parameters: Parameters, raw: bool) -> i64 {
        if let Some(mut handle) = spare_deflaters(raw).take()
            && let Stream::Deflater(deflater) = &mut handle.stream
        {
            deflater.reset_as(parameters);
            return handle.into_address();
        }
        Self::open(Deflater::new(parameters, raw).map(Stream::Deflater))
    }

    fn open(stream: Option<Stream>) -> i64 {
        let handle = stream.zip(try_uninit()).map(|(stream, memory)| {
            let (zeros, busy) = ([0; 16], false);
            Box::write(
                memory,
                Self {
                    zeros,
                    busy,
                    stream,
                },
            )
        });
        handle.map_or(0, Self::into_address)
    }

    /// Runs `body` on a stream.
    ///
    /// # Safety
    /// `address` is that of an open stream, which no other thread is using.
    #[inline(always)]
    pub unsafe fn with<T>(address: i64, body: impl FnOnce(&mut Stream) -> Result<T>) -> Result<T> {
        // SAFETY: the caller's promise.
        let handle = unsafe { &mut *Self::at(address) };
        if handle.busy {
            return Err(Error::from_panic(&"an earlier call on this stream did"));
        }
        handle.busy = true;
        let result = body(&mut handle.stream);
        handle.busy = false;
        result
    }

    /// # Safety
    /// As [`Self::with`], and the address is never used again.
    pub unsafe fn close(address: i64) {
        // SAFETY: the caller's promise.
        let handle = unsafe { Box::from_raw(Self::at(address)) };
        match &handle.stream {
            _ if handle.busy => {}
            Stream::Inflater(_) => INFLATERS.keep(handle),
            Stream::Deflater(deflater) => spare_deflaters(deflater.is_raw()).keep(handle),
        }
    }

    fn into_address(self: Box<Self>) -> i64 {
        (Box::into_raw(self).expose_provenance() | MARK) as i64
    }

    fn at(address: i64) -> *mut Self {
        with_exposed_provenance_mut(address as usize & !MARK)
    }
}

/// A `byte[]`, or null.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct ByteArray<'a>(Option<Object<'a>>);

// SAFETY: it is a transparent wrapper of a `jobject`.
unsafe impl JavaType for ByteArray<'_> {
    const DESCRIPTOR: &'static str = "[B";
}

/// A range of a `byte[]` or of a direct buffer. It is only ever copied from and to, and never pinned.
pub struct Range<'e, 'a> {
    env: &'e Env<'a>,
    array: Option<Object<'a>>,
    start: usize,
    size: usize,
}

impl<'e, 'a> Range<'e, 'a> {
    /// # Safety
    /// The range lies in `array`. If that is null, `start` is the address of `size` bytes that stay
    /// valid during the call.
    #[inline]
    pub unsafe fn new(env: &'e Env<'a>, array: ByteArray<'a>, start: i64, size: i32) -> Self {
        Self {
            env,
            array: array.0,
            start: start as usize,
            size: size as usize,
        }
    }
}

// SAFETY: both arms fill `into`. JNI would fail only for a range outside the array.
unsafe impl Source for Range<'_, '_> {
    #[inline]
    fn size(&self) -> usize {
        self.size
    }

    #[inline]
    fn read(&self, at: usize, into: &mut [MaybeUninit<u8>]) {
        assert!(at + into.len() <= self.size);
        let (from, count, to) = (self.start + at, into.len(), into.as_mut_ptr());
        // SAFETY: the range lies in the memory that `new` was promised, and `into` is our own.
        unsafe {
            match self.array {
                Some(array) => {
                    jni!(
                        self.env,
                        GetByteArrayRegion,
                        array.raw(),
                        from as i32,
                        count as i32,
                        to.cast()
                    );
                }
                None if count == 0 => {}
                None => copy_nonoverlapping(with_exposed_provenance_mut(from), to, count),
            }
        }
    }
}

impl Sink for Range<'_, '_> {
    #[inline]
    fn size(&self) -> usize {
        self.size
    }

    #[inline]
    fn write(&mut self, at: usize, bytes: &[u8]) {
        assert!(at + bytes.len() <= self.size);
        let (from, count, to) = (bytes.as_ptr(), bytes.len(), self.start + at);
        // SAFETY: the range lies in the memory that `new` was promised, and `bytes` is our own.
        unsafe {
            match self.array {
                Some(array) => {
                    jni!(
                        self.env,
                        SetByteArrayRegion,
                        array.raw(),
                        to as i32,
                        count as i32,
                        from.cast()
                    );
                }
                None => copy_nonoverlapping(from, with_exposed_provenance_mut(to), count),
            }
        }
    }
}
