//! One chunk of a recording: checked as a whole, then read in place.
//!
//! No value is decoded until it is asked for, so a chunk costs its own bytes and an index of its
//! constants. No allocation takes its size from the file.

use std::borrow::Cow;
use std::iter;

use foldhash::HashMap;

use super::cursor::{Cursor, Decoded, Text};
use super::types::{Field, Layout, Type, Types};

pub const MAGIC: &[u8] = b"FLR\0";
pub const HEADER_BYTES: usize = 68;
/// Holds the index to about 200 MiB. They cannot fit in a chunk of the default size.
const MAX_CONSTANTS: usize = 7_000_000;

// The two types of event that the metadata does not describe.
const METADATA: u64 = 0;
const CONSTANTS: u64 = 1;

pub struct Chunk<'a> {
    pub start_nanos: i64,
    pub start_ticks: i64,
    pub ticks_per_second: i64,
    pub types: Types,
    bytes: &'a [u8],
    varints: bool,
    /// Where each constant starts, by its type and its key.
    constants: HashMap<(u64, u64), usize>,
}

impl<'a> Chunk<'a> {
    /// Fails unless every event and constant fits the layout that the metadata gives it.
    pub fn parse(bytes: &'a [u8]) -> Decoded<Chunk<'a>> {
        let mut header = Cursor::new(bytes, MAGIC.len(), false);
        let version = header.number(2)?;
        if !(1..=2).contains(&version) {
            return header.damaged(format!("its format has the unknown version {version}"));
        }
        header.take(10)?; // The minor version, and the size.
        let (constants_at, metadata_at) = (header.number(8)?, header.number(8)?);
        let (start_nanos, _duration) = (header.number(8)? as i64, header.number(8)?);
        let (start_ticks, ticks_per_second) = (header.number(8)? as i64, header.number(8)? as i64);
        if ticks_per_second <= 0 {
            return header.damaged("its clock has no rate");
        }
        let varints = header.number(4)? & 1 == 1;
        let event_at = |at: u64, expected, what| {
            let mut input = Cursor::new(bytes, at.try_into().unwrap_or(usize::MAX), varints);
            match input.event() {
                Ok((found, fields)) if found == expected => Ok(fields),
                _ => header.damaged(format!("the {what} is not where the header says")),
            }
        };
        event_at(constants_at, CONSTANTS, "constant pool")?;
        let mut chunk = Chunk {
            start_nanos,
            start_ticks,
            ticks_per_second,
            types: Types::read(event_at(metadata_at, METADATA, "metadata")?)?,
            bytes,
            varints,
            constants: HashMap::default(),
        };
        let mut input = chunk.cursor(HEADER_BYTES);
        while input.remaining() > 0 {
            match input.event()? {
                (METADATA, _) => {}
                (CONSTANTS, fields) => chunk.index_constants(fields)?,
                (type_id, fields) => chunk.check_event(type_id, fields)?,
            }
        }
        Ok(chunk)
    }

    fn cursor(&self, at: usize) -> Cursor<'a> {
        Cursor::new(self.bytes, at, self.varints)
    }

    fn index_constants(&mut self, mut input: Cursor) -> Decoded<()> {
        for _start_duration_and_link in 0..3 {
            input.number(8)?;
        }
        input.byte()?; // Why it was written.
        for _ in 0..input.count()? {
            let type_id = input.number(8)?;
            for _ in 0..input.count()? {
                let key = (type_id, input.number(8)?);
                if self.constants.len() == MAX_CONSTANTS || self.constants.try_reserve(1).is_err() {
                    let count = self.constants.len();
                    return input.damaged(format!("there is no room for over {count} constants"));
                }
                self.constants.entry(key).or_insert(input.position());
                self.types.skip_value(&mut input, type_id, 0)?;
            }
        }
        input.expect_end()
    }

    /// A program may unregister or redefine its own events, so only the JDK's must fit exactly.
    fn check_event(&self, type_id: u64, mut fields: Cursor) -> Decoded<()> {
        let Some(of) = self.types.get(type_id) else {
            return Ok(());
        };
        self.types.skip_value(&mut fields, type_id, 0)?;
        match of.name.starts_with("jdk.") {
            true => fields.expect_end(),
            false => Ok(()),
        }
    }

    pub fn events(&self) -> impl Iterator<Item = Value<'_>> {
        let mut input = self.cursor(HEADER_BYTES);
        let all = iter::from_fn(move || (input.remaining() > 0).then(|| input.event().ok())?);
        all.filter(|(type_id, _)| *type_id > CONSTANTS)
            .filter_map(|(type_id, fields)| self.value(type_id, fields.position()))
    }

    fn value(&self, type_id: u64, at: usize) -> Option<Value<'_>> {
        Some(Value {
            chunk: self,
            type_id,
            of: self.types.get(type_id)?,
            input: self.cursor(at),
        })
    }

    fn constant(&self, type_id: u64, key: u64) -> Option<Value<'_>> {
        self.value(type_id, *self.constants.get(&(type_id, key))?)
    }

    fn item(&self, field: &Field, mut input: Cursor) -> Option<Value<'_>> {
        match field.pooled {
            true => self.constant(field.type_id, input.number(8).ok()?),
            false => self.value(field.type_id, input.position()),
        }
    }
}

/// An event, a constant or a field. Its methods give `None` for a field that is absent or null.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    chunk: &'a Chunk<'a>,
    type_id: u64,
    of: &'a Type,
    input: Cursor<'a>,
}

impl<'a> Value<'a> {
    pub fn type_name(&self) -> &'a str {
        &self.of.name
    }

    /// Tells this value from all others of its chunk.
    pub fn position(&self) -> usize {
        self.input.position()
    }

    fn find(&self, name: &str) -> Option<(&'a Field, Cursor<'a>)> {
        let mut input = self.input;
        for field in &self.of.fields {
            if &*field.name == name {
                return Some((field, input));
            }
            self.chunk.types.skip_field(&mut input, field, 0).ok()?;
        }
        None
    }

    pub fn field(&self, name: &str) -> Option<Value<'a>> {
        let (field, input) = self.find(name).filter(|(field, _)| !field.array)?;
        self.chunk.item(field, input)
    }

    pub fn items(&self, name: &str) -> Option<impl Iterator<Item = Value<'a>> + use<'a>> {
        let (field, mut input) = self.find(name).filter(|(field, _)| field.array)?;
        let chunk = self.chunk;
        Some((0..input.count().ok()?).map_while(move |_| {
            let item = chunk.item(field, input);
            chunk.types.skip_item(&mut input, field, 0).ok().and(item)
        }))
    }

    pub fn number(&self, name: &str) -> Option<i64> {
        let Value { of, mut input, .. } = self.field(name)?;
        match of.layout {
            Layout::Byte => input.byte().ok().map(i64::from),
            Layout::Integer(width) => {
                let unused_bits = 64 - 8 * width;
                Some((input.number(width).ok()? << unused_bits) as i64 >> unused_bits)
            }
            _ => None,
        }
    }

    /// A string, or the one string inside a symbol or a named constant.
    pub fn text(&self, name: &str) -> Option<Cow<'a, str>> {
        let mut value = self.field(name)?;
        if let [only] = &value.of.fields[..] {
            value = value.field(&only.name)?;
        }
        (value.of.layout == Layout::Text).then_some(())?;
        match value.input.text().ok()? {
            Text::Pooled(key) => self
                .chunk
                .constant(value.type_id, key)?
                .input
                .text()
                .ok()?
                .decode(),
            text => text.decode(),
        }
    }
}
