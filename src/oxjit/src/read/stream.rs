//! Hands one stream of bytes to the reader of its format.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::builder::LogBuilder;
use super::input::Input;
use super::jfr;
use super::text::{self, TextReader};
use super::xml::{self, XmlReader};
use crate::error::{MAX_LINE_BYTES, ReadError};

const BUFFER_BYTES: usize = 128 << 10;

pub fn read(input: Input, builder: &mut LogBuilder) -> Result<(), ReadError> {
    match input.start.starts_with(jfr::MAGIC) {
        true => jfr::read(input.bytes, builder)?,
        false => read_lines(input.bytes, builder)?,
    }
    // In a folder, an empty log is that of a JVM that was killed early.
    builder.log.gaps.cut_off |= input.cut_off.get() || input.start.is_empty();
    Ok(())
}

fn read_lines(input: impl Read, builder: &mut LogBuilder) -> Result<(), ReadError> {
    // PowerShell's `>` saves UTF-16.
    let decoded = DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(input);
    let mut input = BufReader::with_capacity(BUFFER_BYTES, decoded);
    builder.line = 0;
    let mut text = TextReader::default();
    let mut xml: Option<XmlReader> = None;
    let mut past_xml = false;
    let mut bytes = Vec::new();
    loop {
        bytes.clear();
        let ended = next_line(&mut input, &mut bytes)?;
        if !ended && bytes.is_empty() {
            break;
        }
        builder.line += 1;
        if bytes.len() > MAX_LINE_BYTES {
            return Err(ReadError::LongLine(builder.line));
        }
        let bytes = if ended {
            bytes.trim_ascii_end()
        } else {
            &bytes
        };
        let line = str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::from);
        // The prolog says nothing of the format: the program may be printing XML of its own.
        if line.is_empty() || line.starts_with("<?xml ") && line.ends_with("?>") {
            continue;
        }
        if xml.is_none() && builder.run_is_empty() && xml::opens_log(&line) {
            xml = Some(XmlReader::default());
        }
        past_xml = line.ends_with("</hotspot_log>") || past_xml && !xml::opens_log(&line);
        builder.log.gaps.other_format |= match xml {
            Some(_) => past_xml && text::holds_event(&line),
            None => xml::opens_log(&line),
        };
        match &mut xml {
            Some(xml) => xml.read_line(&line, ended, builder)?,
            None => text.read_line(&line, ended, builder),
        }
    }
    if let Some(xml) = xml {
        xml.finish(builder);
    }
    Ok(())
}

/// Reads up to an LF, a CRLF or a CR, and returns whether there was one. It stops soon after
/// `MAX_LINE_BYTES`.
fn next_line(input: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<bool> {
    while line.len() <= MAX_LINE_BYTES {
        let buffer = input.fill_buf()?;
        let end = memchr::memchr2(b'\n', b'\r', buffer);
        let length = end.unwrap_or(buffer.len());
        line.extend_from_slice(&buffer[..length]);
        if let Some(end) = end {
            let after_cr = buffer[end] == b'\r';
            input.consume(end + 1);
            if after_cr && input.fill_buf()?.starts_with(b"\n") {
                input.consume(1);
            }
            return Ok(true);
        } else if length == 0 {
            break;
        }
        input.consume(length);
    }
    Ok(false)
}
