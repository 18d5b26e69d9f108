//! `oxjit record`: takes a flight recording from a running JVM, through the JDK's `jcmd`.

use std::io::Write;
use std::path::{self, Path, PathBuf};
use std::process::{self, Command};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, fs};

use crate::cli::View;
use crate::error::Error;
use crate::{report, run};

/// The events that say where time goes, and in which JVM.
pub const SAMPLES: [&str; 4] = [
    "+jdk.ExecutionSample#enabled=true",
    "+jdk.ExecutionSample#period=10ms",
    "+jdk.JVMInformation#enabled=true",
    "+jdk.JVMInformation#period=beginChunk",
];
const JIT_EVENTS: [&str; 12] = [
    "+jdk.ActiveSetting#enabled=true",
    "+jdk.InitialSystemProperty#enabled=true",
    "+jdk.InitialSystemProperty#period=beginChunk",
    "+jdk.Compilation#enabled=true",
    "+jdk.Compilation#threshold=0ms",
    "+jdk.CompilationFailure#enabled=true",
    "+jdk.CompilerInlining#enabled=true",
    "+jdk.Deoptimization#enabled=true",
    "+jdk.Deoptimization#stackTrace=true",
    "+jdk.CodeCacheFull#enabled=true",
    "+jdk.CodeCacheStatistics#enabled=true",
    "+jdk.CodeCacheStatistics#period=everyChunk",
];
/// If oxjit is killed, the JVM ends the recording itself this long after its time.
const GRACE: Duration = Duration::from_secs(60);

pub fn record(
    pid: u32,
    duration: Duration,
    file: Option<PathBuf>,
    view: &View,
    out: &mut impl Write,
) -> Result<(), Error> {
    let file = file.unwrap_or_else(|| run::unused_name("jfr"));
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
    let (interrupt, interrupted) = mpsc::channel();
    if let Err(error) = ctrlc::set_handler(move || interrupt.send(()).unwrap_or(())) {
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
    interrupted.recv_timeout(duration).ok();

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
