//! Inflating, call for call as zlib does: the same bytes, counts, checksums and errors.

use std::ffi::CStr;
use std::mem::MaybeUninit;

use zlib_rs::c_api::z_stream;
use zlib_rs::inflate::{self, InflateStream};
use zlib_rs::{InflateConfig, InflateFlush, ReturnCode};

use super::call::{Progress, Sink, Source, State, window_bits};
use super::spares::with_buffers;

/// Input beyond the size of the output is seldom needed, so only this much more is copied at first.
const INPUT_MARGIN: usize = 14;

/// Input that grows more than this only takes more pieces.
const LIKELY_RATIO: usize = 32;

/// One stream that is being inflated.
pub struct Inflater {
    stream: z_stream,
    raw: bool,
}

// SAFETY: the stream owns its state, and its other pointers are used only within a call.
unsafe impl Send for Inflater {}

impl Inflater {
    /// A raw stream has no header and no checksum. `None` means that there is no memory.
    pub fn new(raw: bool) -> Option<Self> {
        let mut stream = z_stream::default();
        (inflate::init(&mut stream, config(raw)) == ReturnCode::Ok).then(|| Self { stream, raw })
    }

    /// Starts a new stream of the same kind.
    pub fn reset(&mut self) {
        self.reset_as(self.raw);
    }

    /// Starts a new stream of either kind. Nothing of the old one can be read through it.
    pub fn reset_as(&mut self, raw: bool) {
        self.raw = raw;
        let code = inflate::reset_with_config(self.inner(), config(raw));
        assert_eq!(code, ReturnCode::Ok);
    }

    /// Inflates until the input or the room runs out.
    ///
    /// zlib stops at the first step that lacks either, so working in pieces ends where one call would.
    #[inline(always)]
    pub fn inflate(
        &mut self,
        source: &(impl Source + ?Sized),
        sink: &mut (impl Sink + ?Sized),
    ) -> Progress {
        let (size, room) = (source.size(), sink.size());
        with_buffers(
            room.min(size.saturating_mul(LIKELY_RATIO)),
            |input, output| {
                let (mut copied, mut made) = (0, 0);
                self.stream.next_in = input.as_ptr().cast();
                self.stream.avail_in = 0;
                let state = loop {
                    if self.stream.avail_in == 0 && copied < size {
                        let count = (size - copied)
                            .min(room - made + INPUT_MARGIN)
                            .min(input.len());
                        source.read(copied, &mut input[..count]);
                        copied += count;
                        self.stream.next_in = input.as_ptr().cast();
                        self.stream.avail_in = count as _;
                    }
                    let piece = (room - made).min(output.len());
                    self.stream.next_out = output.as_mut_ptr().cast();
                    self.stream.avail_out = piece as _;
                    // SAFETY: both ranges lie in the buffers, and the input is initialized.
                    let code = unsafe { inflate::inflate(self.inner(), InflateFlush::SyncFlush) };
                    let count = piece - self.stream.avail_out as usize;
                    if count > 0 {
                        // SAFETY: zlib-rs has written that many.
                        let bytes =
                            unsafe { std::slice::from_raw_parts(output.as_ptr().cast(), count) };
                        sink.write(made, bytes);
                        made += count;
                    }
                    match code {
                        ReturnCode::Ok | ReturnCode::BufError => {}
                        ReturnCode::StreamEnd => break State::Finished,
                        ReturnCode::NeedDict => break State::Waiting,
                        _ => break State::Failed,
                    }
                    let more_room = self.stream.avail_out == 0 && made < room;
                    let more_input = self.stream.avail_in == 0 && copied < size;
                    if !more_room && !more_input {
                        break State::Open;
                    }
                };
                let read = copied - self.stream.avail_in as usize;
                Progress { read, made, state }
            },
        )
    }

    /// False if the stream has no use for a dictionary now, or needs another.
    pub fn set_dictionary(&mut self, dictionary: &[u8]) -> bool {
        inflate::set_dictionary(self.inner(), dictionary) == ReturnCode::Ok
    }

    /// The checksum of the output so far, or of the dictionary that is needed.
    pub fn adler(&self) -> u32 {
        if self.raw { 0 } else { self.stream.adler as _ }
    }

    /// What is wrong with the input, in zlib's words.
    pub fn error(&self) -> Option<&CStr> {
        // SAFETY: a message is a static text that ends in a zero.
        (!self.stream.msg.is_null()).then(|| unsafe { CStr::from_ptr(self.stream.msg) })
    }

    fn inner(&mut self) -> &mut InflateStream<'_> {
        // SAFETY: `new` initialized it, so it has the allocator and the state that this tests for.
        unsafe { InflateStream::from_stream_mut(&mut self.stream).unwrap_unchecked() }
    }
}

impl Drop for Inflater {
    fn drop(&mut self) {
        inflate::end(&mut MaybeUninit::new(self.stream));
    }
}

fn config(raw: bool) -> InflateConfig {
    InflateConfig {
        window_bits: window_bits(raw),
    }
}
