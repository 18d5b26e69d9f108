//! The numbers, counts and strings of a recording, read with every bound checked.

use std::borrow::Cow;

/// What is wrong with a chunk, and at which of its bytes.
#[derive(Debug)]
pub struct Damage {
    pub at: usize,
    pub cause: String,
}

pub type Decoded<T> = Result<T, Damage>;

/// A string as it is stored.
pub enum Text<'a> {
    Null,
    /// The key of a constant.
    Pooled(u64),
    Utf8(&'a [u8]),
    Latin1(&'a [u8]),
    /// So many UTF-16 units, each stored as a number.
    Utf16(usize, Cursor<'a>),
}

impl<'a> Text<'a> {
    /// `None` for a string that is null or is stored elsewhere.
    pub fn decode(self) -> Option<Cow<'a, str>> {
        let latin1 = |bytes: &[u8]| bytes.iter().copied().map(char::from).collect();
        match self {
            Text::Null | Text::Pooled(_) => None,
            // The JVM labels as UTF-8 whatever bytes it has, such as those of the environment.
            Text::Utf8(bytes) => {
                Some(str::from_utf8(bytes).map_or_else(|_| latin1(bytes), Cow::from))
            }
            Text::Latin1(bytes) => Some(latin1(bytes)),
            Text::Utf16(length, mut units) => {
                let units = (0..length).map_while(|_| Some(units.number(2).ok()? as u16));
                let chars = char::decode_utf16(units);
                Some(chars.map(|c| c.unwrap_or('\u{fffd}')).collect())
            }
        }
    }
}

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    /// From the start of the chunk to the end of what may be read.
    bytes: &'a [u8],
    at: usize,
    /// Whether numbers have a variable length, as HotSpot writes them.
    varints: bool,
}

impl<'a> Cursor<'a> {
    pub fn new(bytes: &'a [u8], at: usize, varints: bool) -> Cursor<'a> {
        let at = at.min(bytes.len());
        Cursor { bytes, at, varints }
    }

    pub fn position(&self) -> usize {
        self.at
    }

    pub fn remaining(&self) -> usize {
        self.bytes.len() - self.at
    }

    pub fn damaged<T>(&self, cause: impl Into<String>) -> Decoded<T> {
        Err(Damage {
            at: self.at,
            cause: cause.into(),
        })
    }

    pub fn take(&mut self, length: usize) -> Decoded<&'a [u8]> {
        let Some(taken) = self.bytes[self.at..].get(..length) else {
            return self.damaged("a value runs past the end of its event");
        };
        self.at += length;
        Ok(taken)
    }

    pub fn byte(&mut self) -> Decoded<u8> {
        Ok(self.take(1)?[0])
    }

    /// An integer of a type that is `width` bytes wide.
    pub fn number(&mut self, width: usize) -> Decoded<u64> {
        if !self.varints {
            let bytes = self.take(width)?.iter();
            return Ok(bytes.fold(0, |number, byte| number << 8 | u64::from(*byte)));
        }
        // Seven bits a byte, the lowest first. A ninth byte is whole.
        let mut number = 0;
        for shift in (0..56).step_by(7) {
            let byte = self.byte()?;
            number |= u64::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Ok(number | u64::from(self.byte()?) << 56)
    }

    /// How many items follow. Each takes a byte at least, which bounds an honest count.
    pub fn count(&mut self) -> Decoded<usize> {
        let start = *self;
        let (count, left) = (self.number(4)?, self.remaining());
        match count <= left as u64 {
            true => Ok(count as usize),
            false => start.damaged(format!(
                "a count of {count} is more than the {left} bytes left in its event"
            )),
        }
    }

    pub fn text(&mut self) -> Decoded<Text<'a>> {
        Ok(match self.byte()? {
            0 => Text::Null,
            1 => Text::Utf8(&[]),
            2 => Text::Pooled(self.number(8)?),
            3 => Text::Utf8(self.counted_bytes()?),
            4 => {
                let (length, units) = (self.count()?, *self);
                (0..length).try_for_each(|_| self.number(2).map(drop))?;
                Text::Utf16(length, units)
            }
            5 => Text::Latin1(self.counted_bytes()?),
            other => return self.damaged(format!("a string has the unknown encoding {other}")),
        })
    }

    fn counted_bytes(&mut self) -> Decoded<&'a [u8]> {
        let length = self.count()?;
        self.take(length)
    }

    /// Steps over one event. Returns its type, and a cursor that is confined to its fields.
    pub fn event(&mut self) -> Decoded<(u64, Cursor<'a>)> {
        let mut fields = *self;
        let size = fields.number(4)?;
        if size <= (fields.at - self.at) as u64 || size > self.remaining() as u64 {
            return self.damaged(format!("an event has the impossible size {size}"));
        }
        self.at += size as usize;
        fields.bytes = &self.bytes[..self.at];
        Ok((fields.number(8)?, fields))
    }

    pub fn expect_end(&self) -> Decoded<()> {
        match self.remaining() {
            0 => Ok(()),
            _ => self.damaged("an event is longer than its fields"),
        }
    }
}
