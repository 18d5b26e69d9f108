//! Deflating. The bytes differ from zlib's, but a caller's loop that works on one works on the other.

use std::mem::MaybeUninit;
use std::ops::Range;

use zlib_rs::adler32::adler32;
use zlib_rs::c_api::z_stream;
use zlib_rs::deflate::{self, DeflateStream, DeflateStreamPartiallyInit};
use zlib_rs::{DeflateConfig, DeflateFlush, ReturnCode};

use super::call::{Progress, Sink, Source, State, window_bits};
use super::history::History;
use super::levels::Parameters;
use super::spares::{try_uninit, with_buffers};

/// Input is gathered up to this size. Given a few bytes at a time, zlib-rs is slow and finds worse
/// matches, as it looks ahead only within what it has.
const GATHERED: usize = 8 << 10;

/// What a call does once it has taken all of its input.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Flush {
    /// Nothing: output comes when a block is full.
    None,
    /// It writes all that a reader needs to inflate the input so far.
    Sync,
    /// The same, and later output does not refer back to that input.
    Full,
    /// It ends the stream.
    Finish,
}

/// One stream that is being deflated.
pub struct Deflater {
    stream: z_stream,
    raw: bool,
    /// What the caller last asked for. While `stale`, zlib-rs still has the parameters before these.
    parameters: Parameters,
    stale: bool,
    stage: Stage,
    /// Whether zlib-rs has output to give, or may have, as it last filled the caller's room.
    backed_up: bool,
    /// The bytes of the header that are still to be written.
    header_left: usize,
    input: Box<MaybeUninit<[u8; GATHERED]>>,
    /// The part of `input` that was taken from the caller and that zlib-rs has yet to take.
    held: Range<usize>,
    history: History,
    /// The bytes of dictionary and input since the last reset, for as long as they can be counted.
    taken: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd)]
enum Stage {
    New,
    Started,
    Finishing,
    Finished,
}

// SAFETY: the stream owns its state, and its other pointers are used only within a call.
unsafe impl Send for Deflater {}

/// A call's room, and how much of it is used.
struct Output<'a, S: ?Sized> {
    sink: &'a mut S,
    made: usize,
}

impl<S: Sink + ?Sized> Output<'_, S> {
    fn room(&self) -> usize {
        self.sink.size() - self.made
    }
}

impl Deflater {
    /// A raw stream has no header and no checksum. `None` means that there is no memory.
    pub fn new(parameters: Parameters, raw: bool) -> Option<Self> {
        let (input, history) = (try_uninit()?, History::locate()?);
        let mut stream = z_stream::default();
        let config = DeflateConfig {
            level: parameters.search().level,
            strategy: parameters.strategy(),
            window_bits: window_bits(raw),
            ..DeflateConfig::default()
        };
        if deflate::init(&mut stream, config) != ReturnCode::Ok {
            return None;
        }
        let mut deflater = Self {
            stream,
            raw,
            parameters,
            stale: false,
            stage: Stage::New,
            backed_up: false,
            header_left: header_size(raw),
            input,
            held: 0..0,
            history,
            taken: 0,
        };
        tune(deflater.inner(), parameters);
        Some(deflater)
    }

    /// Whether it writes no header and no checksum.
    pub fn is_raw(&self) -> bool {
        self.raw
    }

    /// Starts a new stream with the same parameters.
    pub fn reset(&mut self) {
        self.reset_as(self.parameters);
    }

    /// Starts a new stream, whose bytes will be those of a new deflater.
    pub fn reset_as(&mut self, parameters: Parameters) {
        // SAFETY: `new` opened it with that window, and the reset follows.
        unsafe { self.history.wipe(&mut self.stream, self.taken) };
        (self.parameters, self.taken) = (parameters, 0);
        // SAFETY: `new` initialized it.
        let stream = unsafe { DeflateStreamPartiallyInit::from_stream_mut(&mut self.stream) };
        deflate::reset(stream.expect("the stream is open"));
        (self.stage, self.backed_up, self.held) = (Stage::New, false, 0..0);
        self.header_left = header_size(self.raw);
        self.apply_before_start();
    }

    /// Takes input until there is no more or the room runs out.
    #[inline]
    pub fn deflate(
        &mut self,
        source: &(impl Source + ?Sized),
        sink: &mut (impl Sink + ?Sized),
        flush: Flush,
    ) -> Progress {
        let mut output = Output { sink, made: 0 };
        self.apply_parameters(&mut output);
        let flush = match flush {
            Flush::None => DeflateFlush::NoFlush,
            Flush::Sync => DeflateFlush::SyncFlush,
            Flush::Full => DeflateFlush::FullFlush,
            Flush::Finish => DeflateFlush::Finish,
        };
        self.feed(source, &mut output, flush)
    }

    /// Changes the level or the strategy. Where zlib would, it first deflates `source` as before, and
    /// is [`State::Waiting`] if the room ran out. Otherwise it takes no input.
    #[cold]
    pub fn change(
        &mut self,
        source: &(impl Source + ?Sized),
        sink: &mut (impl Sink + ?Sized),
        next: Parameters,
    ) -> Progress {
        let mut progress = Progress {
            read: 0,
            made: 0,
            state: State::Open,
        };
        if self.parameters.ends_block_before(next) {
            if self.stage == Stage::Finished {
                progress.state = State::Failed;
                return progress;
            } else if self.stage == Stage::Started {
                let mut output = Output { sink, made: 0 };
                self.apply_parameters(&mut output);
                progress = self.feed(source, &mut output, DeflateFlush::Block);
                if progress.read < source.size() {
                    progress.state = State::Waiting;
                    return progress;
                }
            }
        }
        (self.parameters, self.stale) = (next, true);
        if self.stage == Stage::New {
            self.apply_before_start();
        }
        progress
    }

    /// False if the stream is past the point where it can take a dictionary.
    pub fn set_dictionary(&mut self, dictionary: &[u8]) -> bool {
        self.taken = self.taken.saturating_add(dictionary.len());
        self.held.is_empty() && deflate::set_dictionary(self.inner(), dictionary) == ReturnCode::Ok
    }

    /// The checksum of the input so far, or before any, of the dictionary.
    pub fn adler(&self) -> u32 {
        let given = self.stream.adler as u32;
        if self.raw {
            given
        } else {
            adler32(given, self.held())
        }
    }

    #[inline]
    fn feed(
        &mut self,
        source: &(impl Source + ?Sized),
        output: &mut Output<'_, impl Sink + ?Sized>,
        flush: DeflateFlush,
    ) -> Progress {
        let late = self.stage >= Stage::Finishing;
        let (mut read, mut state) = (0, State::Open);
        while output.room() > 0 {
            read += self.gather(source, read);
            let last = read == source.size();
            let flush = if last { flush } else { DeflateFlush::NoFlush };
            let resting = self.stage == Stage::Started && !self.backed_up;
            // zlib repeats a flush's marker only after another call, so it must see an empty one too.
            let gathering = (1..GATHERED).contains(&self.held.end);
            if resting && flush == DeflateFlush::NoFlush && gathering {
                break;
            }
            let stage = if flush == DeflateFlush::Finish {
                Stage::Finishing
            } else {
                Stage::Started
            };
            if self.stage < stage {
                self.stage = stage;
            }
            // After its last block zlib-rs calls any other flush an error, where zlib takes no input.
            match self.run(output, |stream| deflate::deflate(stream, flush)) {
                ReturnCode::StreamEnd => (self.stage, state) = (Stage::Finished, State::Finished),
                ReturnCode::StreamError if !late => state = State::Failed,
                _ if !last && self.held.is_empty() => continue,
                _ => {}
            }
            break;
        }
        if late {
            // Once the last block has begun no input is taken, and the caller must see that.
            let refused = self.held.len().min(read);
            self.held.end -= refused;
            read -= refused;
        }
        let made = output.made;
        Progress { read, made, state }
    }

    /// Adds what fits of `source`, from `at`, to the input that is held. Returns how much that was.
    #[inline]
    fn gather(&mut self, source: &(impl Source + ?Sized), at: usize) -> usize {
        if self.held.is_empty() {
            self.held = 0..0;
        }
        let count = (source.size() - at).min(GATHERED - self.held.end);
        if count > 0 {
            // SAFETY: the range ends within the buffer, and its bytes need not be initialized.
            source.read(at, unsafe {
                let start = self.input.as_mut_ptr().cast::<MaybeUninit<u8>>();
                std::slice::from_raw_parts_mut(start.add(self.held.end), count)
            });
            self.held.end += count;
            self.taken = self.taken.saturating_add(count);
        }
        count
    }

    /// Gives `step` the input that is held, and repeats it for as long as it fills a piece of output.
    #[inline(never)]
    fn run(
        &mut self,
        output: &mut Output<'_, impl Sink + ?Sized>,
        step: impl Fn(&mut DeflateStream<'_>) -> ReturnCode,
    ) -> ReturnCode {
        with_buffers(output.room(), |_, buffer| {
            loop {
                let piece = output.room().min(buffer.len());
                self.stream.next_in = self.held().as_ptr();
                self.stream.avail_in = self.held.len() as _;
                self.stream.next_out = buffer.as_mut_ptr().cast();
                self.stream.avail_out = piece as _;
                let code = step(self.inner());
                self.held.start = self.held.end - self.stream.avail_in as usize;
                let count = piece - self.stream.avail_out as usize;
                // SAFETY: zlib-rs has written that many.
                let bytes: &mut [u8] =
                    unsafe { std::slice::from_raw_parts_mut(buffer.as_mut_ptr().cast(), count) };
                if self.header_left > 0 {
                    self.correct_header(bytes);
                }
                if count > 0 {
                    output.sink.write(output.made, bytes);
                    output.made += count;
                }
                self.backed_up = count == piece;
                if !self.backed_up || output.room() == 0 || code == ReturnCode::StreamEnd {
                    return code;
                }
            }
        })
    }

    /// zlib-rs names its own level in the header, which may not be the one that was asked for.
    fn correct_header(&mut self, output: &mut [u8]) {
        if let Some(flags) = output.get_mut(self.header_left - 1) {
            *flags = self.parameters.header_flags(*flags & 0x20 != 0);
        }
        self.header_left = self.header_left.saturating_sub(output.len());
    }

    /// Passes a change of parameters on. It may have to end a block, and so to wait for more room.
    #[inline]
    fn apply_parameters(&mut self, output: &mut Output<'_, impl Sink + ?Sized>) {
        if self.stale && self.stage == Stage::Started && output.room() > 0 {
            let parameters = self.parameters;
            self.stale = self.run(output, |stream| apply(stream, parameters)) != ReturnCode::Ok;
        }
    }

    fn apply_before_start(&mut self) {
        let parameters = self.parameters;
        assert_eq!(apply(self.inner(), parameters), ReturnCode::Ok);
        self.stale = false;
    }

    fn held(&self) -> &[u8] {
        // SAFETY: `gather` filled that range of the buffer.
        unsafe {
            let start = self.input.as_ptr().cast::<u8>();
            std::slice::from_raw_parts(start.add(self.held.start), self.held.len())
        }
    }

    fn inner(&mut self) -> &mut DeflateStream<'_> {
        // SAFETY: `new` initialized it.
        unsafe { DeflateStream::from_stream_mut(&mut self.stream) }.expect("the stream is open")
    }
}

impl Drop for Deflater {
    fn drop(&mut self) {
        deflate::end(&mut MaybeUninit::new(self.stream));
    }
}

fn header_size(raw: bool) -> usize {
    if raw { 0 } else { 2 }
}

fn apply(stream: &mut DeflateStream<'_>, parameters: Parameters) -> ReturnCode {
    let code = deflate::params(stream, parameters.search().level, parameters.strategy());
    if code == ReturnCode::Ok {
        tune(stream, parameters);
    }
    code
}

fn tune(stream: &mut DeflateStream<'_>, parameters: Parameters) {
    let [good, lazy, nice, chain] = parameters.search().limits;
    deflate::tune(stream, good, lazy, nice, chain);
}
