//! `oxjit report`: a log as tables, as one method's life, as JSON or as a page.

mod html;
mod json;
mod life;
mod overview;
mod words;

use std::collections::HashSet;
use std::fs;
use std::io::Write;
use std::path::Path;

use crate::cli::View;
use crate::error::Error;
use crate::model::Log;
use crate::name::Name;
use crate::pattern::Pattern;
use crate::summary;
pub use json::FORMAT_VERSION;

/// Reads the log at `path` and reports on it.
pub fn report(path: &Path, view: &View, json: bool, out: &mut impl Write) -> Result<(), Error> {
    if let Some(page) = &view.html {
        let same = |log| page.canonicalize().is_ok_and(|page| page == log);
        if path.canonicalize().is_ok_and(same) {
            return Err(Error::Usage(format!(
                "--html {page:?} would overwrite the log"
            )));
        }
    }
    let mut log = crate::load(path)?;
    let top = view.top.rows();
    let chosen = view.method.as_ref().map(|pattern| choose(pattern, &[&log]));

    // The text goes last, so that the page is written even if its reader closes the pipe early.
    let mut text = Vec::new();
    if !json {
        writeln!(text, "{}", overview::headline(&log))?;
        match view.method.as_ref().zip(chosen.as_ref()) {
            Some((pattern, chosen)) if chosen.is_empty() => {
                let why = log.why_events_may_be_missing();
                let why =
                    why.unwrap_or("a method that only ran in the interpreter leaves no trace");
                writeln!(text, "\nNo method in the log matches {pattern}; {why}.")?;
            }
            Some((_, chosen)) => life::print(&log, |name| chosen.contains(name), top, &mut text)?,
            None => {
                for table in overview::tables(&log, top) {
                    table.print(&mut text)?;
                }
            }
        }
    }
    if let Some(chosen) = chosen {
        log.retain(|name| chosen.contains(name));
    }
    if let Some(path) = &view.html {
        fs::write(path, html::page(&log, top)).map_err(|source| Error::Write {
            path: path.clone(),
            source,
        })?;
    }
    match json {
        true => Ok(json::write(&log, out)?),
        false => Ok(out.write_all(&text)?),
    }
}

/// The methods that `pattern` names or, if there are none, those that contain it.
pub fn choose(pattern: &Pattern, logs: &[&Log]) -> HashSet<Name> {
    let names: Vec<_> = logs
        .iter()
        .flat_map(|log| summary::method_names(log))
        .collect();
    let matching = |pattern: &Pattern| -> HashSet<Name> {
        let matching = names.iter().filter(|name| pattern.matches(name));
        matching.map(|&name| name.clone()).collect()
    };
    let named = matching(pattern);
    if named.is_empty() {
        matching(&pattern.anywhere())
    } else {
        named
    }
}
