//! `oxjit` explains a HotSpot JIT log. See `docs/oxjit.md`.
//!
//! `read` turns any of the log formats into the `model`, and `load` adds class files and samples.
//! `findings` says what to fix. Each command works from those.

mod attach;
mod check;
mod cli;
mod code;
mod diff;
mod error;
mod findings;
mod intrinsics;
mod jfr_settings;
mod jvm;
mod load;
mod model;
mod name;
mod output;
mod pattern;
mod profile;
mod read;
mod report;
mod run;
mod sources;
mod summary;
mod table;
mod words;

use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};
use std::path::PathBuf;
use std::process;

use clap::Parser;

use cli::Cli;
use diff::Diff;
use error::{Error, TROUBLE};
use load::{Extras, load};

/// Runs the command that the process's arguments name, and exits with its code.
pub fn main() -> ! {
    let mut out = BufWriter::new(io::stdout().lock());
    let mut code = 0;
    let result = execute(Cli::parse(), &mut out).and_then(|done| {
        code = done;
        Ok(out.flush()?)
    });
    match result {
        Ok(()) => {}
        // The reader, such as `head`, has seen enough. A check keeps its verdict.
        Err(Error::Print(error)) if error.kind() == ErrorKind::BrokenPipe => {}
        Err(error) => {
            eprintln!("oxjit: {error}");
            code = TROUBLE;
        }
    }
    process::exit(code)
}

fn execute(cli: Cli, out: &mut impl Write) -> Result<i32, Error> {
    match cli {
        Cli::Run {
            log,
            samples,
            view,
            command,
        } => return run::run(&command, log, samples, &view),
        Cli::Record {
            pid,
            duration,
            output,
            view,
        } => attach::record(pid, duration, output, &view, out)?,
        Cli::Report {
            log,
            json,
            recording,
            view,
        } => report::report(&or_stdin(log)?, recording.as_deref(), &view, json, out)?,
        Cli::Check {
            log,
            recording,
            conditions,
        } => {
            let extras = Extras {
                recording: recording.as_deref(),
                ..Extras::default()
            };
            let (code, lines) = check::check(load(&or_stdin(log)?, &extras)?, &conditions);
            // The exit code is the verdict, whether or not anyone reads the lines.
            out.write_all(lines.as_bytes()).ok();
            return Ok(code);
        }
        Cli::Diff {
            a,
            b,
            method,
            json,
            top,
        } => {
            let mut logs = [load(&a, &Extras::default())?, load(&b, &Extras::default())?];
            if let Some(pattern) = method {
                let chosen = report::choose(&pattern, &logs.each_ref());
                if chosen.is_empty() {
                    return Err(Error::Usage(format!(
                        "no method in either log matches {pattern}"
                    )));
                }
                for log in &mut logs {
                    log.retain(|name| chosen.contains(name));
                }
            }
            let diff = Diff::new(&logs[0], &logs[1]);
            if json {
                serde_json::to_writer(&mut *out, &diff).map_err(io::Error::from)?;
                writeln!(out)?;
            } else {
                writeln!(out, "A: {a:?}\nB: {b:?}")?;
                diff.print(top.rows(), out)?;
            }
        }
    }
    Ok(0)
}

fn or_stdin(log: Option<PathBuf>) -> Result<PathBuf, Error> {
    let piped = || (!io::stdin().is_terminal()).then(|| PathBuf::from("-"));
    let missing = || Error::Usage("name a log, or pipe one in".to_owned());
    log.or_else(piped).ok_or_else(missing)
}
