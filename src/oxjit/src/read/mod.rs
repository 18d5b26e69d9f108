//! Streams a log, tells its format from its content, and builds the event model.
//!
//! All but flight recordings are read a line at a time. HotSpot writes one XML tag to a line, so a torn or
//! foreign line costs only itself, where a whole-document parser would have to give up.

mod decisions;
mod decorators;
mod input;
mod line;
mod notice;
mod recorded;
mod recorded_text;
mod recorder;
mod recording;
mod symbols;
mod tag;
mod task;
mod text;
mod xml;

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::{Error, ReadError};
use crate::model::Log;
use crate::pattern::Pattern;
use input::Input;
use recorder::Recorder;
use text::TextReader;
use xml::XmlReader;

pub const MAX_LINE_BYTES: usize = 16 << 20;
/// HotSpot's own limit is 15 by default, and a few hundred through method handles.
pub const MAX_INLINE_DEPTH: usize = 4096;
const BUFFER_BYTES: usize = 128 << 10;

/// Reads the file at `path`, the XML logs in a folder, or standard input for `-`.
///
/// Inlining trees are kept for the methods that `trees` may choose.
pub fn load(path: &Path, trees: Option<&Pattern>) -> Result<Log, Error> {
    let failed = |path: &Path, source| Error::Log {
        path: path.to_owned(),
        source,
    };
    let mut recorder = Recorder::new(trees.cloned());
    let files = match path.is_dir() {
        true => logs_in(path).map_err(|error| failed(path, error))?,
        false => vec![path.to_owned()],
    };
    for file in &files {
        if !recorder.run_is_empty() {
            recorder.start_next_run();
        }
        recorder.file = (file != Path::new("-")).then(|| file.clone());
        let result = input::open(file).and_then(|input| read_file(input, &mut recorder));
        result.map_err(|error| failed(file, error))?;
    }
    recorder.finish().map_err(|error| failed(path, error))
}

/// Shorter names first, which puts the process ids of `oxjit run` in order.
pub fn logs_in(folder: &Path) -> Result<Vec<PathBuf>, ReadError> {
    let mut logs = Vec::new();
    for entry in folder.read_dir()? {
        let path = entry?.path();
        let name = path.to_string_lossy();
        if (name.ends_with(".xml") || name.ends_with(".xml.gz")) && path.is_file() {
            logs.push(path);
        }
    }
    logs.sort_by_key(|path| (path.as_os_str().len(), path.clone()));
    match logs.is_empty() {
        true => Err(ReadError::EmptyFolder),
        false => Ok(logs),
    }
}

fn read_file(input: Input, recorder: &mut Recorder) -> Result<(), ReadError> {
    match input.start.starts_with(recording::MAGIC) {
        true => recording::read(input.bytes, recorder)?,
        false => read_lines(input.bytes, recorder)?,
    }
    // In a folder, an empty log is that of a JVM that was killed early.
    recorder.log.gaps.cut_off |= input.cut_off.get() || input.start.is_empty();
    Ok(())
}

fn read_lines(input: impl Read, recorder: &mut Recorder) -> Result<(), ReadError> {
    // PowerShell's `>` saves UTF-16.
    let decoded = DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(input);
    let mut input = BufReader::with_capacity(BUFFER_BYTES, decoded);
    recorder.line = 0;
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
        recorder.line += 1;
        if bytes.len() > MAX_LINE_BYTES {
            return Err(ReadError::LongLine(recorder.line));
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
        if xml.is_none() && recorder.run_is_empty() && xml::opens_log(&line) {
            xml = Some(XmlReader::default());
        }
        past_xml = line.ends_with("</hotspot_log>") || past_xml && !xml::opens_log(&line);
        recorder.log.gaps.other_format |= match xml {
            Some(_) => past_xml && text::holds_event(&line),
            None => xml::opens_log(&line),
        };
        match &mut xml {
            Some(xml) => xml.read_line(&line, ended, recorder)?,
            None => text.read_line(&line, ended, recorder),
        }
    }
    if let Some(xml) = xml {
        xml.finish(recorder);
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

#[cfg(test)]
mod fuzz;
