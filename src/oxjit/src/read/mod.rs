//! Streams a log, tells its format from its content, and builds the event model.
//!
//! All formats are read a line at a time. HotSpot writes one XML tag to a line, so a torn or
//! foreign line costs only itself, where a whole-document parser would have to give up.

mod decorators;
mod line;
mod recorder;
mod tag;
mod task;
mod text;
mod xml;

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::error::{Error, ReadError};
use crate::model::Log;
use recorder::Recorder;
use text::TextReader;
use xml::XmlReader;

pub const MAX_LINE_BYTES: usize = 16 << 20;
/// HotSpot's own limit is 15 by default, and a few hundred through method handles.
pub const MAX_INLINE_DEPTH: usize = 4096;
const BUFFER_BYTES: usize = 128 << 10;

/// Reads the file at `path`, or standard input for `-`, with a progress bar on a terminal.
pub fn load(path: &Path) -> Result<Log, Error> {
    open(path).map_err(|source| Error::Log {
        path: path.to_owned(),
        source,
    })
}

fn open(path: &Path) -> Result<Log, ReadError> {
    if path == Path::new("-") {
        return read(progress(0).wrap_read(io::stdin().lock()));
    }
    let file = File::open(path)?;
    read(progress(file.metadata()?.len()).wrap_read(file))
}

/// A pipe has no size to count towards; pass 0.
fn progress(size: u64) -> ProgressBar {
    let template = match size {
        0 => "{spinner} {bytes} read",
        _ => "{wide_bar} {bytes} of {total_bytes}, {eta} left",
    };
    ProgressBar::new(size)
        .with_style(ProgressStyle::with_template(template).expect("the template is valid"))
        .with_finish(ProgressFinish::AndClear)
}

fn read(input: impl Read) -> Result<Log, ReadError> {
    // PowerShell's `>` saves UTF-16.
    let decoded = DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(input);
    let mut input = BufReader::with_capacity(BUFFER_BYTES, decoded);
    let mut recorder = Recorder::default();
    let mut text = TextReader::default();
    let mut xml: Option<XmlReader> = None;
    let mut past_xml = false;
    let mut bytes = Vec::new();
    loop {
        bytes.clear();
        let mut bounded = input.by_ref().take(MAX_LINE_BYTES as u64 + 1);
        if bounded.read_until(b'\n', &mut bytes)? == 0 {
            break;
        }
        recorder.line += 1;
        let ended = bytes.ends_with(b"\n");
        if !ended && bytes.len() > MAX_LINE_BYTES {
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
        if xml.is_none() && recorder.is_empty() && xml::opens_log(&line) {
            xml = Some(XmlReader::default());
        }
        past_xml = line.ends_with("</hotspot_log>") || past_xml && !xml::opens_log(&line);
        recorder.log.gaps.other_format |= match xml {
            Some(_) => past_xml && text::holds_event(&line),
            None => xml::opens_log(&line),
        };
        match &mut xml {
            Some(xml) => xml.read_line(&line, ended, &mut recorder)?,
            None => text.read_line(&line, ended, &mut recorder),
        }
    }
    if let Some(xml) = xml {
        xml.finish(&mut recorder);
    }
    if recorder.is_empty() {
        return Err(ReadError::NoEvents);
    }
    Ok(recorder.finish())
}

#[cfg(test)]
mod fuzz;
