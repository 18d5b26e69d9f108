//! Streams a log, tells its format from its content, and builds the event model.
//!
//! All but flight recordings are read a line at a time. HotSpot writes one XML tag to a line, so a torn or
//! foreign line costs only itself, where a whole-document parser would have to give up.

mod builder;
mod decisions;
mod decorators;
mod input;
mod jfr;
mod line;
mod notice;
mod stream;
mod symbols;
mod tag;
mod task;
mod text;
mod xml;

use std::path::{Path, PathBuf};

use crate::error::{Error, ReadError};
use crate::model::Log;
use crate::pattern::Pattern;
use builder::LogBuilder;

/// Reads the file at `path`, the XML logs in a folder, or standard input for `-`.
///
/// Inlining trees are kept for the methods that `trees` may choose.
pub fn load(path: &Path, trees: Option<&Pattern>) -> Result<Log, Error> {
    let failed = |path: &Path, source| Error::Log {
        path: path.to_owned(),
        source,
    };
    let mut builder = LogBuilder::new(trees.cloned());
    let files = match path.is_dir() {
        true => logs_in(path).map_err(|error| failed(path, error))?,
        false => vec![path.to_owned()],
    };
    for file in &files {
        if !builder.run_is_empty() {
            builder.start_next_run();
        }
        builder.file = (file != Path::new("-")).then(|| file.clone());
        let result = input::open(file).and_then(|input| stream::read(input, &mut builder));
        result.map_err(|error| failed(file, error))?;
    }
    builder.finish().map_err(|error| failed(path, error))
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

#[cfg(test)]
mod fuzz;
#[cfg(test)]
mod made_up;
