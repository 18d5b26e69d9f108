//! Opens a log as a stream of bytes: from a file or a pipe, packed or not.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, Cursor, ErrorKind, Read};
use std::path::Path;
use std::rc::Rc;

use flate2::read::MultiGzDecoder;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::error::ReadError;

const GZIP: &[u8] = b"\x1f\x8b\x08";
const OTHER_PACKINGS: [(&[u8], &str); 4] = [
    (b"PK\x03\x04", "zip"),
    (b"\x28\xb5\x2f\xfd", "zstd"),
    (b"\xfd7zXZ", "xz"),
    (b"BZh91A", "bzip2"),
];
const MAGIC_BYTES: u64 = 6;

pub struct Input {
    /// The first few bytes, which `bytes` still holds.
    pub start: Vec<u8>,
    pub bytes: Box<dyn Read>,
    /// Set once a packed stream has ended before its trailer.
    pub cut_off: Rc<Cell<bool>>,
}

/// Opens the file at `path`, or standard input for `-`, with a progress bar on a terminal.
pub fn open(path: &Path) -> Result<Input, ReadError> {
    if path == Path::new("-") {
        return unpack(progress(0).wrap_read(io::stdin().lock()));
    }
    let file = File::open(path)?;
    unpack(progress(file.metadata()?.len()).wrap_read(file))
}

pub fn unpack(input: impl Read + 'static) -> Result<Input, ReadError> {
    let cut_off = Rc::default();
    let (mut start, mut bytes) = peek(input)?;
    if start.starts_with(GZIP) {
        (start, bytes) = peek(UpToTheCut(MultiGzDecoder::new(bytes), Rc::clone(&cut_off)))?;
    }
    match OTHER_PACKINGS
        .iter()
        .find(|(magic, _)| start.starts_with(magic))
    {
        Some((_, packing)) => Err(ReadError::Packed(packing)),
        None => Ok(Input {
            start,
            bytes,
            cut_off,
        }),
    }
}

fn peek(mut input: impl Read + 'static) -> io::Result<(Vec<u8>, Box<dyn Read>)> {
    let mut start = Vec::new();
    input.by_ref().take(MAGIC_BYTES).read_to_end(&mut start)?;
    Ok((start.clone(), Box::new(Cursor::new(start).chain(input))))
}

/// Ends quietly where a packed stream is cut off, so that it reads like a plain log that is.
struct UpToTheCut<R>(R, Rc<Cell<bool>>);

impl<R: Read> Read for UpToTheCut<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.0.read(buffer) {
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => {
                self.1.set(true);
                Ok(0)
            }
            other => other,
        }
    }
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
