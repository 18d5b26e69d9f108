//! `oxjit report`: a log as findings and tables, as one method's life, as JSON or as a page.

mod findings;
mod html;
mod inlining;
mod json;
mod life;
mod overview;

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::Path;
use std::{env, fs};

use crate::cli::View;
use crate::error::Error;
use crate::load::{Extras, load};
use crate::model::Log;
use crate::name::Name;
use crate::pattern::Pattern;
use crate::summary;
use findings::Section;
pub use json::FORMAT_VERSION;

/// Reads the log at `path` and reports on it, with the samples of `recording`.
pub fn report(
    path: &Path,
    recording: Option<&Path>,
    view: &View,
    json: bool,
    out: &mut impl Write,
) -> Result<(), Error> {
    for input in recording.into_iter().chain([path]) {
        refuse_to_overwrite(input, view)?;
    }
    let extras = Extras {
        class_path: view.classpath.iter().flat_map(env::split_paths).collect(),
        recording,
        trees: view.inlining.as_ref(),
    };
    let mut log = load(path, &extras)?;
    for file in log.jvms.iter().flat_map(|jvm| &jvm.file) {
        refuse_to_overwrite(file, view)?;
    }
    let top = view.top.rows();
    let pattern = view.method.as_ref().or(view.inlining.as_ref());
    let chosen = pattern.map(|pattern| (pattern, choose(pattern, &[&log])));

    let found = crate::findings::find(&log, |finding| {
        let named = |(_, chosen): &(_, HashSet<_>)| finding.concerns(|name| chosen.contains(name));
        chosen.iter().all(named) && !(view.hide_jdk && finding.is_in_jdk())
    });
    let section = Section::new(&log, &found, view.top.findings());
    let jvms = findings::jvms(&log, top);

    // The text goes last, so that the page is written even if its reader closes the pipe early.
    let mut text = Vec::new();
    let headline = overview::headline(&log);
    writeln!(text, "{headline}")?;
    if view.hide_jdk {
        log.hide_jdk();
    }
    match &chosen {
        _ if json => {}
        Some((pattern, chosen)) => {
            if view.method.is_some() && !found.is_empty() {
                section.print(&mut text)?;
            }
            print_methods(&log, view, pattern, chosen, &mut text)?;
        }
        None => {
            jvms.iter().try_for_each(|table| table.print(&mut text))?;
            section.print(&mut text)?;
            for table in overview::tables(&log, top) {
                table.print(&mut text)?;
            }
        }
    }
    if let Some((_, chosen)) = chosen {
        log.retain(|name| chosen.contains(name));
    }
    if let Some(path) = &view.html {
        let page = html::page(&log, &headline, jvms.as_ref(), &section, top);
        fs::write(path, page).map_err(|source| Error::Write {
            path: path.clone(),
            source,
        })?;
    }
    match json {
        true => Ok(json::write(&log, &found, view.inlining.is_some(), out)?),
        false => Ok(out.write_all(&text)?),
    }
}

fn refuse_to_overwrite(input: &Path, view: &View) -> Result<(), Error> {
    let same = |page: &&Path| {
        let page = page.canonicalize().ok();
        page.is_some() && page == input.canonicalize().ok()
    };
    match view.html.as_deref().filter(same) {
        Some(page) => Err(Error::Usage(format!(
            "--html {page:?} would overwrite the log"
        ))),
        None => Ok(()),
    }
}

fn print_methods(
    log: &Log,
    view: &View,
    pattern: &Pattern,
    chosen: &HashSet<Name>,
    out: &mut impl Write,
) -> io::Result<()> {
    let wanted = |name: &Name| chosen.contains(name);
    if view.inlining.is_some() {
        let compilations = inlining::last_compilations(log, wanted);
        if compilations.is_empty() {
            let why = inlining::why_none(log);
            writeln!(out, "\nNo compilation of {pattern} to show: {why}.")?;
        }
        compilations
            .iter()
            .try_for_each(|c| inlining::print(log, c, out))
    } else if chosen.is_empty() {
        let why = log.why_events_may_be_missing().unwrap_or(
            "a method that only ran in the interpreter leaves no trace. If it is hot, the likely \
             cause is its size: HotSpot compiles no method of over 8,000 bytes of bytecode",
        );
        writeln!(out, "\nNo method in the log matches {pattern}; {why}.")
    } else {
        life::print(log, wanted, view.top.rows(), out)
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
