//! `oxjit record`: takes a flight recording from a running JVM, through the JDK's `jcmd`.

use std::io::Write;
use std::path::{self, Path, PathBuf};
use std::process::{self, Command};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use signal_hook::consts::SIGINT;

use crate::cli::View;
use crate::error::Error;
use crate::jfr_settings::{JIT_EVENTS, SAMPLES};
use crate::{output, report};

/// If oxjit is killed, the JVM ends the recording itself this long after its time.
const GRACE: Duration = Duration::from_secs(60);
/// How often to look for Ctrl-C. On Windows a signal can only set a flag.
const POLL: Duration = Duration::from_millis(50);

pub fn record(
    pid: u32,
    duration: Duration,
    file: Option<PathBuf>,
    view: &View,
    out: &mut impl Write,
) -> Result<(), Error> {
    let file = file.unwrap_or_else(|| output::unused_name("jfr"));
    // The JVM writes the file, from a directory of its own.
    let absolute = path::absolute(&file).unwrap_or_default();
    let fit = !absolute.is_dir() && absolute.parent().is_some_and(Path::is_dir);
    let Some(target) = absolute
        .to_str()
        .filter(|text| fit && !text.contains(['"', '%']))
    else {
        return Err(Error::Usage(format!(
            "--output {file:?} must be a file in an existing folder, with no \" or % in its path"
        )));
    };
    if !is_jvm(pid)? {
        return Err(Error::Usage(format!(
            "process {pid} is not a JVM that this user can reach; `jcmd -l` lists them"
        )));
    }
    let modified = || absolute.metadata().and_then(|file| file.modified()).ok();
    let modified_before = modified();
    let interrupted = Arc::new(AtomicBool::new(false));
    if let Err(error) = signal_hook::flag::register(SIGINT, Arc::clone(&interrupted)) {
        return Err(Error::Usage(format!("cannot handle Ctrl-C: {error}")));
    }

    let (id, name) = (pid.to_string(), format!("name=oxjit-{}", process::id()));
    let filename = format!("filename=\"{target}\"");
    let at_most = format!("duration={}s", duration.saturating_add(GRACE).as_secs());
    let start = [
        &id,
        "JFR.start",
        &name,
        &filename,
        &at_most,
        "settings=none",
    ];
    let answer = jcmd(&[&start[..], &SAMPLES, &JIT_EVENTS].concat())?;
    if !answer.contains("Started recording") {
        return Err(Error::Jcmd(answer));
    }
    let length = humantime::format_duration(duration);
    eprintln!("oxjit: recording JVM {pid} for {length}; Ctrl-C ends it sooner");
    let began = Instant::now();
    while began.elapsed() < duration && !interrupted.load(Ordering::Relaxed) {
        thread::sleep(POLL);
    }

    // A JVM that has exited meanwhile wrote the file as it did.
    let stopped = match is_jvm(pid)? {
        true => jcmd(&[&id, "JFR.stop", &name]).unwrap_or_else(|error| error.to_string()),
        false => "the JVM has ended".to_owned(),
    };
    if modified() == modified_before || !absolute.metadata().is_ok_and(|file| file.len() > 0) {
        return Err(Error::Jcmd(format!(
            "{stopped}\nNothing was written to {file:?}. The JVM must be able to write there, from its \
             container if it has one"
        )));
    }
    eprintln!("oxjit: the recording is kept in {file:?}");
    report::report(&file, None, view, false, out)
}

/// To attach, `jcmd` sends SIGQUIT, which would kill any other program.
fn is_jvm(pid: u32) -> Result<bool, Error> {
    if let Ok(maps) = fs::read(format!("/proc/{pid}/maps")) {
        return Ok(memchr::memmem::find(&maps, b"/libjvm.so").is_some());
    }
    let listed = format!("{pid} ");
    Ok(jcmd(&["-l"])?.lines().any(|line| line.starts_with(&listed)))
}

/// Runs the `jcmd` of `JAVA_HOME`, or else that on `PATH`, and returns what it printed.
fn jcmd(arguments: &[&str]) -> Result<String, Error> {
    let home = env::var_os("JAVA_HOME").filter(|home| !home.is_empty());
    let program = home.map_or("jcmd".into(), |home| Path::new(&home).join("bin/jcmd"));
    let output = Command::new(&program).args(arguments).output();
    let output = output.map_err(|source| Error::Start { program, source })?;
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat())
        .trim()
        .to_owned();
    match output.status.success() {
        true => Ok(text),
        false => Err(Error::Jcmd(text)),
    }
}
