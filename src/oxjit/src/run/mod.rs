//! `oxjit run`: starts a command with JIT logging on, then reports on the log of each of its JVMs.
//!
//! The JVMs write into a new folder, each under its process id. If there was only one, its log is
//! moved out and the folder removed.

mod collect;
mod launch;

use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::{fs, io};

use signal_hook::consts::SIGINT;

use crate::cli::View;
use crate::error::Error;
use crate::load::beside;
use crate::output::unused_name;
use crate::report;

/// Returns the program's exit code. The report goes to standard error, leaving standard output
/// to the program.
pub fn run(
    words: &[OsString],
    log: Option<PathBuf>,
    samples: bool,
    view: &View,
) -> Result<i32, Error> {
    let named = log.is_some();
    let log = log.unwrap_or_else(|| unused_name("xml"));
    let target = target(&log)?;
    let folder = new_folder(&target).map_err(|source| Error::Write {
        path: log.clone(),
        source,
    })?;
    // A pipe or a device is written to as it is.
    let direct = is_special(&target);
    // The absolute path is no use to a JVM in a container, or if the JVM would replace a part of it.
    let isolated = launch::is_isolated(words);
    let as_given = isolated || has_placeholder(&target);
    let jvm_folder = match folder
        .file_name()
        .filter(|_| as_given && !direct && !log.is_symlink())
    {
        Some(name) => log.with_file_name(name),
        None => folder.clone(),
    };
    if isolated && !direct {
        // Whoever may write the log may write into its folder.
        let around = folder.join("..").metadata();
        around
            .and_then(|around| fs::set_permissions(&folder, around.permissions()))
            .ok();
    }
    let each_log = if direct {
        target.clone()
    } else {
        jvm_folder.join("%p.xml")
    };
    let status = launch::flags(&each_log, &jvm_folder, !as_given, samples)
        .and_then(|flags| launch::command(words, &flags))
        .and_then(|mut command| start(&mut command));

    let logs = collect::tidy(&folder);
    let kept = logs.and_then(|logs| match &logs[..] {
        [] => Ok(None),
        [only] => collect::move_log(only, &target).map(|()| Some(&log)),
        all if named => collect::join_logs(all, &target).map(|()| Some(&folder)),
        _ => Ok(Some(&folder)),
    });
    // This fails, as it should, if logs are left in it.
    fs::remove_dir(&folder).ok();
    let status = status?;
    match kept {
        Ok(None) if direct => {}
        Ok(None) => {
            eprintln!("oxjit: the JVM wrote no log to {log:?}, or the command started none")
        }
        Ok(Some(kept)) => {
            match (*kept == folder, named) {
                (false, _) => eprintln!("\noxjit: the log is kept in {log:?}"),
                (true, false) => eprintln!("\noxjit: the logs are kept in {folder:?}"),
                (true, true) => {
                    eprintln!("\noxjit: the logs are kept in {folder:?}, and joined in {log:?}")
                }
            }
            if let Err(error) = report::report(kept, None, view, false, &mut io::stderr()) {
                eprintln!("oxjit: {error}");
            }
        }
        Err(error) => eprintln!("oxjit: cannot gather the logs in {folder:?}: {error}"),
    }
    Ok(exit_code(status))
}

/// The absolute path behind `log`, as the command may change its directory.
fn target(log: &Path) -> Result<PathBuf, Error> {
    let target = log
        .canonicalize()
        .or_else(|_| path::absolute(log))
        .unwrap_or_default();
    // Given a log it cannot open, the JVM would carry on and write somewhere else.
    if target.is_dir() || !target.parent().is_some_and(Path::is_dir) {
        return Err(Error::Usage(format!(
            "--log {log:?} must be a file in an existing folder"
        )));
    }
    if has_placeholder(log) || log.is_symlink() && has_placeholder(&target) {
        return Err(Error::Usage(
            "--log cannot hold %p or %t: the JVM replaces them".to_owned(),
        ));
    }
    Ok(target)
}

fn has_placeholder(path: &Path) -> bool {
    let text = path.to_string_lossy();
    text.contains("%p") || text.contains("%t")
}

fn is_special(file: &Path) -> bool {
    file.exists() && !file.is_file()
}

/// `jit.jvms` for `jit.xml`, or `jit.jvms2` and so on if an earlier run has left that.
fn new_folder(log: &Path) -> io::Result<PathBuf> {
    let first = match is_special(log) {
        true => std::env::temp_dir().join("oxjit.jvms"),
        false => log.with_extension("jvms"),
    };
    let later = (2..).map(|n: u64| beside(&first, &n.to_string()));
    let folders = [first.clone()]
        .into_iter()
        .chain(later)
        .filter(|folder| folder != log);
    let mut tries = folders.map(|folder| fs::create_dir(&folder).map(|()| folder));
    let taken = |error: &io::Error| error.kind() == io::ErrorKind::AlreadyExists;
    tries
        .find(|made| !made.as_ref().is_err_and(taken))
        .expect("some name is free")
}

fn start(command: &mut Command) -> Result<ExitStatus, Error> {
    // Ctrl-C reaches the JVM too. Outlive it, so that a server can be stopped and still reported.
    if let Err(error) = signal_hook::flag::register(SIGINT, Arc::new(AtomicBool::new(false))) {
        eprintln!("oxjit: warning: Ctrl-C will skip the report: {error}");
    }
    finish(command).map_err(|source| Error::Start {
        program: command.get_program().into(),
        source,
    })
}

/// A supervisor signals oxjit alone, so its SIGTERM is passed on.
#[cfg(unix)]
fn finish(command: &mut Command) -> io::Result<ExitStatus> {
    use signal_hook::consts::SIGTERM;

    let mut signals = signal_hook::iterator::Signals::new([SIGTERM])?;
    let listener = signals.handle();
    let mut program = command.spawn()?;
    let id = program.id() as libc::pid_t;
    // SAFETY: `kill` takes no pointer, and a positive id names one process.
    let pass_on = move |signal| _ = unsafe { libc::kill(id, signal) };
    std::thread::spawn(move || signals.forever().for_each(pass_on));
    let status = program.wait();
    listener.close();
    status
}

#[cfg(not(unix))]
fn finish(command: &mut Command) -> io::Result<ExitStatus> {
    command.status()
}

/// As a shell gives it: 128 plus the signal's number for a program that was killed.
fn exit_code(status: ExitStatus) -> i32 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal;
    }
    status.code().unwrap_or(1)
}
