//! Times `oxjit report` against a bare `quick-xml` pass over the same log, and takes its memory.
//!
//! `cargo bench -p oxjit` logs a real javac run and makes three big logs from it. They take
//! turns in the temporary folder, which needs 1 GB free.

#[path = "../tests/command/jdk.rs"]
mod jdk;
#[path = "../tests/command/program.rs"]
mod program;

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Instant;

use quick_xml::events::Event;

const MB: u64 = 1_000_000;
const ROUNDS: usize = 3;

fn main() -> io::Result<()> {
    std::sync::LazyLock::force(&program::OXJIT);
    let dir = tempfile::tempdir()?;
    jdk::Jdk::all()[0].log_javac(dir.path(), 200, &[]);
    let (javac, log) = (dir.path().join("jit.xml"), dir.path().join("big.xml"));
    let copies = |bytes: u64| io::Result::Ok(bytes.div_ceil(javac.metadata()?.len()));

    println!(
        "| Log | MB | Compilations | oxjit, MB/s | quick-xml, MB/s | Ratio | Peak memory, MB |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|");
    measure("One javac run", &javac)?;
    for (title, copies, trap_bytes) in [
        ("The run, repeated", copies(100 * MB)?, 0),
        (
            "The same, with one site trapping on and on",
            copies(100 * MB)?,
            900 * MB,
        ),
        ("The run, repeated more", copies(1000 * MB)?, 0),
    ] {
        enlarge(&javac, copies, trap_bytes, &log)?;
        measure(title, &log)?;
    }
    Ok(())
}

/// Writes `copies` of a log, with the first trap taken repeated to fill `trap_bytes`.
///
/// It streams, because a child's peak memory starts from its parent's.
fn enlarge(source: &Path, copies: u64, trap_bytes: u64, target: &Path) -> io::Result<()> {
    let mut out = BufWriter::new(File::create(target)?);
    let mut first_copy = BufReader::new(File::open(source)?);
    let mut trap = Vec::new();
    while !trap.trim_ascii_end().ends_with(b"</uncommon_trap>") {
        if !trap.starts_with(b"<uncommon_trap thread=") {
            out.write_all(&std::mem::take(&mut trap))?;
        }
        assert!(
            first_copy.read_until(b'\n', &mut trap)? > 0,
            "javac took no trap"
        );
    }
    for _ in 0..=trap_bytes / trap.len() as u64 {
        out.write_all(&trap)?;
    }
    io::copy(&mut first_copy, &mut out)?;
    for _ in 1..copies {
        io::copy(&mut File::open(source)?, &mut out)?;
    }
    out.flush()
}

/// Prints the medians of interleaved rounds.
fn measure(title: &str, log: &Path) -> io::Result<()> {
    let megabytes = log.metadata()?.len() as f64 / MB as f64;
    let (mut ours, mut theirs) = ([0.0; ROUNDS], [0.0; ROUNDS]);
    let (mut compilations, mut peak) = (0, 0);
    for round in 0..ROUNDS {
        let start = Instant::now();
        compilations = bare_pass(log)?;
        theirs[round] = megabytes / start.elapsed().as_secs_f64();
        let start = Instant::now();
        peak = peak.max(report(log, compilations)?);
        ours[round] = megabytes / start.elapsed().as_secs_f64();
    }
    let [ours, theirs] = [ours, theirs].map(|mut speeds| {
        speeds.sort_by(f64::total_cmp);
        speeds[ROUNDS / 2]
    });
    println!(
        "| {title} | {megabytes:.0} | {compilations} | {ours:.0} | {theirs:.0} | {:.2} | {} |",
        ours / theirs,
        peak / MB
    );
    Ok(())
}

/// Pulls every event and reads no attribute. Returns the number of `<nmethod>`s.
fn bare_pass(log: &Path) -> io::Result<u64> {
    let input = BufReader::with_capacity(128 << 10, File::open(log)?);
    let mut reader = quick_xml::Reader::from_reader(input);
    let (mut buffer, mut installed) = (Vec::new(), 0);
    loop {
        match reader
            .read_event_into(&mut buffer)
            .map_err(io::Error::other)?
        {
            Event::Empty(tag) => installed += u64::from(tag.name().0 == "nmethod"),
            Event::Eof => return Ok(installed),
            _ => {}
        }
        buffer.clear();
    }
}

/// Runs the whole command, checks that it missed nothing, and returns its peak memory in bytes.
fn report(log: &Path, installed: u64) -> io::Result<u64> {
    let mut command = Command::new(&*program::OXJIT);
    command
        .arg("report")
        .arg(log)
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    let mut child = command.spawn()?;
    let text = io::read_to_string(child.stdout.take().expect("it is piped"))?;
    let (headline, _) = text.split_once(" compilations").expect("a report");
    let found = headline.rsplit(' ').next().and_then(|n| n.parse().ok());
    assert!(found >= Some(installed), "{headline}; expected {installed}");
    wait_for_peak_memory(child)
}

#[cfg(unix)]
fn wait_for_peak_memory(child: Child) -> io::Result<u64> {
    // SAFETY: `rusage` is plain integers, for which zero is valid.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: the child is ours and not yet waited for; a null status is allowed.
    if unsafe { libc::wait4(child.id() as _, std::ptr::null_mut(), 0, &mut usage) } < 0 {
        return Err(io::Error::last_os_error());
    }
    let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
    Ok(usage.ru_maxrss as u64 * unit)
}

#[cfg(not(unix))]
fn wait_for_peak_memory(_: Child) -> io::Result<u64> {
    Err(io::Error::other("peak memory is measured on Unix only"))
}
