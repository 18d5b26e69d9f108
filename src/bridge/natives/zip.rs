//! The agent's `ZipNatives`. Their only caller stands in for the natives of `Inflater` and `Deflater`,
//! and is trusted as those are: the JDK has checked each range, keeps a direct buffer alive during
//! the call, holds the stream's lock, and forgets a stream's address before it ends the stream.

use crate::bridge::error::Error;
use crate::bridge::string::JavaString;
use crate::bridge::zip::{ByteArray, Handle, Range, Stream};
use crate::zip::{Flush, Inflater, Parameters, Progress, State, read_whole};

natives! {
    fn openInflater(_, raw: bool) -> i64 {
        Ok(Handle::open_inflater(raw))
    }

    fn openDeflater(_, level: i32, strategy: i32, raw: bool) -> i64 {
        Ok(Parameters::new(level, strategy).map_or(0, |it| Handle::open_deflater(it, raw)))
    }

    fn inflate(
        env, stream: i64,
        input: ByteArray<'a>, from: i64, size: i32,
        output: ByteArray<'a>, at: i64, room: i32,
    ) -> i64 {
        // SAFETY: see the top of this file.
        unsafe {
            let source = Range::new(env, input, from, size);
            let mut sink = Range::new(env, output, at, room);
            Handle::with(stream, |stream| Ok(pack(inflater(stream).inflate(&source, &mut sink))))
        }
    }

    fn inflateFew(env, stream: i64, input: ByteArray<'a>, from: i64, size: i32, room: i32) -> i64 {
        let mut few = [0; 4];
        // SAFETY: see the top of this file.
        let progress = unsafe {
            let source = Range::new(env, input, from, size);
            Handle::with(stream, |stream| Ok(inflater(stream).inflate(&source, &mut few[..room as usize])))
        }?;
        // Short counts leave bits 23 to 30, and 34 to 57, free for the bytes themselves.
        let bytes = i64::from(u32::from_le_bytes(few));
        Ok(pack(progress) | (bytes & 0xFF) << 23 | (bytes >> 8) << 34)
    }

    fn deflate(
        env, stream: i64,
        input: ByteArray<'a>, from: i64, size: i32,
        output: ByteArray<'a>, at: i64, room: i32,
        flush: i32, parameters: i32,
    ) -> i64 {
        // SAFETY: see the top of this file.
        unsafe {
            let source = Range::new(env, input, from, size);
            let mut sink = Range::new(env, output, at, room);
            Handle::with(stream, |stream| {
                let Stream::Deflater(deflater) = stream else { unreachable!("not a deflater") };
                Ok(pack(match changed(parameters) {
                    Some(next) => deflater.change(&source, &mut sink, next),
                    None => deflater.deflate(&source, &mut sink, flush_mode(flush)),
                }))
            })
        }
    }

    fn setDictionary(env, stream: i64, array: ByteArray<'a>, from: i64, size: i32) -> bool {
        // SAFETY: see the top of this file.
        unsafe {
            let dictionary = read_whole(&Range::new(env, array, from, size))
                .ok_or_else(|| Error::out_of_memory("a dictionary"))?;
            Handle::with(stream, |stream| {
                Ok(match stream {
                    Stream::Inflater(inflater) => inflater.set_dictionary(&dictionary),
                    Stream::Deflater(deflater) => deflater.set_dictionary(&dictionary),
                })
            })
        }
    }

    fn adler(_, stream: i64) -> i32 {
        // SAFETY: see the top of this file.
        unsafe {
            Handle::with(stream, |stream| {
                Ok(match stream {
                    Stream::Inflater(inflater) => inflater.adler(),
                    Stream::Deflater(deflater) => deflater.adler(),
                } as i32)
            })
        }
    }

    fn error(env, stream: i64) -> Option<JavaString<'a>> {
        // SAFETY: see the top of this file.
        unsafe {
            Handle::with(stream, |stream| {
                let Stream::Inflater(inflater) = stream else { return Ok(None) };
                let text = inflater.error().map(|it| it.to_string_lossy());
                text.map(|it| JavaString::from_ascii(env, &it)).transpose()
            })
        }
    }

    fn reset(_, stream: i64) -> () {
        // SAFETY: see the top of this file.
        unsafe {
            Handle::with(stream, |stream| {
                match stream {
                    Stream::Inflater(inflater) => inflater.reset(),
                    Stream::Deflater(deflater) => deflater.reset(),
                }
                Ok(())
            })
        }
    }

    fn close(_, stream: i64) -> () {
        // SAFETY: see the top of this file.
        unsafe { Handle::close(stream) };
        Ok(())
    }
}

#[inline]
fn inflater(stream: &mut Stream) -> &mut Inflater {
    match stream {
        Stream::Inflater(inflater) => inflater,
        Stream::Deflater(_) => unreachable!("the stream is a deflater"),
    }
}

/// The JDK's own layout: two counts of 31 bits and two flags. It never sets both, so that is a failure.
#[inline]
fn pack(Progress { read, made, state }: Progress) -> i64 {
    let flags: i64 = match state {
        State::Open => 0,
        State::Finished => 1,
        State::Waiting => 2,
        State::Failed => 3,
    };
    flags << 62 | (made as i64) << 31 | read as i64
}

/// `Deflater` packs a flag for a change, then two bits of strategy, then the level.
#[inline]
fn changed(parameters: i32) -> Option<Parameters> {
    (parameters & 1 != 0).then(|| {
        Parameters::new(parameters >> 3, parameters >> 1 & 3).expect("Deflater checks both")
    })
}

#[inline]
fn flush_mode(flush: i32) -> Flush {
    match flush {
        0 => Flush::None,
        2 => Flush::Sync,
        3 => Flush::Full,
        4 => Flush::Finish,
        _ => panic!("Deflater has no flush mode {flush}"),
    }
}
