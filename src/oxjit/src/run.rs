//! `oxjit run`: starts a JVM with logging on, then reports on its log.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{self, Command, ExitStatus};

use crate::cli::View;
use crate::error::Error;
use crate::report;

const LOG_FILE_FLAG: &str = "-XX:LogFile=";

/// Returns the program's exit code. The report goes to standard error, leaving standard output
/// to the program.
pub fn run(command: &[OsString], log: Option<PathBuf>, view: &View) -> Result<i32, Error> {
    let log = log.unwrap_or_else(unused_log_name);
    let command = with_logging(command, &log)?;
    // Given a log it cannot open, the JVM would carry on and write somewhere else.
    let folder = log.parent().filter(|folder| !folder.as_os_str().is_empty());
    if log.is_dir() || folder.is_some_and(|folder| !folder.is_dir()) {
        return Err(Error::Usage(format!(
            "--log {log:?} must be a file in an existing folder"
        )));
    }
    let modified = || log.metadata().and_then(|file| file.modified()).ok();
    let modified_before = modified();

    // Ctrl-C reaches the JVM too. Outlive it, so that a server can be stopped and still reported.
    if let Err(error) = ctrlc::set_handler(|| ()) {
        eprintln!("oxjit: warning: Ctrl-C will skip the report: {error}");
    }
    let status = finish(Command::new(&command[0]).args(&command[1..]));
    let status = status.map_err(|source| Error::Start {
        program: PathBuf::from(&command[0]),
        source,
    })?;

    if modified() == modified_before {
        eprintln!("oxjit: the JVM wrote no log to {log:?}");
    } else {
        eprintln!("\noxjit: the log is kept in {log:?}");
        if let Err(error) = report::report(&log, view, false, &mut io::stderr()) {
            eprintln!("oxjit: {error}");
        }
    }
    Ok(exit_code(status))
}

/// A supervisor signals oxjit alone, so its SIGTERM is passed on.
#[cfg(unix)]
fn finish(command: &mut Command) -> io::Result<ExitStatus> {
    use nix::sys::signal::{Signal::SIGTERM, kill};

    let mut signals = signal_hook::iterator::Signals::new([SIGTERM as i32])?;
    let listener = signals.handle();
    let mut program = command.spawn()?;
    let id = nix::unistd::Pid::from_raw(program.id() as i32);
    std::thread::spawn(move || signals.forever().try_for_each(|_| kill(id, SIGTERM)));
    let status = program.wait();
    listener.close();
    status
}

#[cfg(not(unix))]
fn finish(command: &mut Command) -> io::Result<ExitStatus> {
    command.status()
}

/// Process ids repeat, above all in containers, so an earlier log may have this one's name.
fn unused_log_name() -> PathBuf {
    let mut names = (u64::from(process::id())..).map(|n| PathBuf::from(format!("oxjit-{n}.xml")));
    names
        .find(|name| !name.exists())
        .expect("some name is free")
}

/// Puts the logging flags right after the launcher, which may follow a wrapper such as `taskset`.
fn with_logging(command: &[OsString], log: &Path) -> Result<Vec<OsString>, Error> {
    let launcher = command.iter().enumerate().find_map(|(index, word)| {
        match Path::new(word)
            .file_name()?
            .to_str()?
            .trim_end_matches(".exe")
        {
            "java" | "javaw" => Some((index, "")),
            "javac" | "javadoc" | "javap" | "jar" | "jdeps" | "jlink" => Some((index, "-J")),
            _ => None,
        }
    });
    let Some((index, prefix)) = launcher else {
        return Err(Error::Usage(format!(
            "the command starts no `java`. Give the JVM -XX:+UnlockDiagnosticVMOptions \
             -XX:+LogCompilation {LOG_FILE_FLAG}jit.xml yourself, then use `oxjit report jit.xml`"
        )));
    };
    let own_flag = format!("{prefix}{LOG_FILE_FLAG}");
    if command
        .iter()
        .any(|word| word.to_string_lossy().starts_with(&own_flag))
    {
        return Err(Error::Usage(
            "name the log with --log, not -XX:LogFile".to_owned(),
        ));
    }
    if ["%p", "%t"]
        .iter()
        .any(|mark| log.to_string_lossy().contains(mark))
    {
        return Err(Error::Usage(
            "--log cannot hold %p or %t: the JVM replaces them".to_owned(),
        ));
    }
    let mut log_file = OsString::from(own_flag);
    log_file.push(log);
    let flags = [
        format!("{prefix}-XX:+UnlockDiagnosticVMOptions").into(),
        format!("{prefix}-XX:+LogCompilation").into(),
        log_file,
    ];
    Ok([&command[..=index], &flags, &command[index + 1..]].concat())
}

/// As a shell gives it: 128 plus the signal's number for a program that was killed.
fn exit_code(status: ExitStatus) -> i32 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal;
    }
    status.code().unwrap_or(1)
}
