//! Makes the text in a flight recording's chunk valid Unicode, in place.
//!
//! The JVM labels as UTF-8 whatever bytes it has: modified UTF-8 in the names of threads and methods,
//! and anything at all in the environment and in other processes' command lines. It writes Java's
//! surrogates one by one. `jfrs` gives up on a whole chunk at any of these.

use std::io::Cursor;

use jfrs::reader::JfrReader;
use jfrs::reader::type_descriptor::TypePool;

use super::recording::HEADER_BYTES;

const METADATA: u64 = 0;
const CONSTANTS: u64 = 1;

// The first byte of a string tells how the rest is stored.
const POOLED: u8 = 2;
const UTF8: u8 = 3;
const CHARS: u8 = 4;
const LATIN1: u8 = 5;

/// U+FFFD as a variable-length number, as long as any surrogate.
const REPLACEMENT: [u8; 3] = [0xFD, 0xFF, 0x03];
/// Only damaged metadata nests types deeper.
const MAX_DEPTH: u32 = 16;

/// Relabels bytes that are not UTF-8 as Latin-1, and replaces surrogates. It stops at any damage,
/// which the decoder then reports.
pub fn mend(chunk: &mut [u8]) -> Option<()> {
    let has_varints = chunk.get(HEADER_BYTES as usize - 1)? & 1 == 1;
    has_varints.then_some(())?;
    each_event(chunk, |kind, event| match kind {
        METADATA => event.metadata(),
        _ => Some(()),
    })?;
    let mut reader = JfrReader::new(Cursor::new(&*chunk));
    let (_, described) = reader.chunk_metadata().next()?.ok()?;
    let types = &described.metadata.type_pool;
    each_event(chunk, |kind, event| match kind {
        METADATA => Some(()),
        CONSTANTS => event.constants(types),
        _ => event.value(types, kind as i64, 0),
    })
}

fn each_event(chunk: &mut [u8], visit: impl Fn(u64, &mut Rest) -> Option<()>) -> Option<()> {
    let mut events = Rest(chunk.get_mut(HEADER_BYTES as usize..)?);
    while !events.0.is_empty() {
        let size = Rest(events.0).number()?;
        let mut event = Rest(events.take(size)?);
        event.number()?;
        visit(event.number()?, &mut event)?;
    }
    Some(())
}

/// The bytes that have yet to be read.
struct Rest<'a>(&'a mut [u8]);

impl<'a> Rest<'a> {
    fn take(&mut self, length: u64) -> Option<&'a mut [u8]> {
        self.0.split_off_mut(..usize::try_from(length).ok()?)
    }

    /// Seven bits a byte, the lowest first. A ninth byte is whole.
    fn number(&mut self) -> Option<u64> {
        let mut number = 0;
        for shift in (0..56).step_by(7) {
            let byte = self.take(1)?[0];
            number |= u64::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return Some(number);
            }
        }
        Some(number | u64::from(self.take(1)?[0]) << 56)
    }

    fn skip_numbers(&mut self, count: u32) -> Option<()> {
        (0..count).try_for_each(|_| self.number().map(drop))
    }

    /// Reads a count, and then that many of something.
    fn each(&mut self, mut read: impl FnMut(&mut Self) -> Option<()>) -> Option<()> {
        let count = self.number().filter(|n| *n <= self.0.len() as u64)?;
        (0..count).try_for_each(|_| read(self))
    }

    fn metadata(&mut self) -> Option<()> {
        self.skip_numbers(3)?; // Its start, duration and id.
        self.each(Self::string)
    }

    fn constants(&mut self, types: &TypePool) -> Option<()> {
        self.skip_numbers(3)?; // Its start and duration, and the way to the one before.
        self.take(1)?;
        self.each(|pool| {
            let class = pool.number()? as i64;
            pool.each(|constant| {
                constant.number()?;
                constant.value(types, class, 0)
            })
        })
    }

    fn value(&mut self, types: &TypePool, class: i64, depth: u32) -> Option<()> {
        let class = types.get(class).filter(|_| depth < MAX_DEPTH)?;
        match class.name() {
            "java.lang.String" => self.string(),
            "char" => self.char(),
            "short" | "int" | "long" => self.skip_numbers(1),
            "boolean" | "byte" => self.take(1).map(drop),
            "float" => self.take(4).map(drop),
            "double" => self.take(8).map(drop),
            _ => class.fields.iter().try_for_each(|field| {
                let one = |rest: &mut Self| match field.constant_pool {
                    true => rest.skip_numbers(1),
                    false => rest.value(types, field.class_id, depth + 1),
                };
                match field.array_type {
                    true => self.each(one),
                    false => one(self),
                }
            }),
        }
    }

    fn string(&mut self) -> Option<()> {
        let label = &mut self.take(1)?[0];
        match *label {
            POOLED => self.skip_numbers(1)?,
            CHARS => self.each(Self::char)?,
            UTF8 | LATIN1 => {
                let length = self.number()?;
                if str::from_utf8(self.take(length)?).is_err() {
                    *label = LATIN1;
                }
            }
            _ => {}
        }
        Some(())
    }

    fn char(&mut self) -> Option<()> {
        if (0xD800..0xE000).contains(&Rest(self.0).number()?) {
            // The JVM may pad a number, so the mark of a further byte stays.
            let bytes = self.0.first_chunk_mut::<3>()?;
            let further = bytes[2] & 0x80;
            *bytes = REPLACEMENT;
            bytes[2] |= further;
        }
        self.skip_numbers(1)
    }
}
