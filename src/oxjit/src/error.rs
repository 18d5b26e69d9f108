//! Everything that can stop a command.

use std::io;
use std::path::PathBuf;

/// The exit code for every error, and for a check that the log cannot decide.
pub const TROUBLE: i32 = 2;
pub const MAX_LINE_BYTES: usize = 16 << 20;
/// HotSpot's own limit is 15 by default, and a few hundred through method handles.
pub const MAX_INLINE_DEPTH: usize = 4096;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{path:?}: {source}")]
    Log { path: PathBuf, source: ReadError },
    #[error("cannot write {path:?}: {source}")]
    Write { path: PathBuf, source: io::Error },
    #[error("cannot start {program:?}: {source}")]
    Start { program: PathBuf, source: io::Error },
    #[error("jcmd could not take the recording: {0}")]
    Jcmd(String),
    #[error("cannot print the result: {0}")]
    Print(#[from] io::Error),
    #[error("{0}")]
    Usage(String),
}

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("it is packed with {0}; unpack it, or pipe it in. Only gzip is read as it is")]
    Packed(&'static str),
    #[error("the flight recording is damaged: {0}")]
    Recording(String),
    #[error("the folder holds no .xml or .xml.gz log")]
    EmptyFolder,
    #[error("line {0} is longer than the limit of {limit} MiB", limit = MAX_LINE_BYTES >> 20)]
    LongLine(u64),
    #[error("line {0} nests inlined methods deeper than the limit of {MAX_INLINE_DEPTH}")]
    DeepNesting(u64),
    #[error(
        "no JIT events found. Use `oxjit run -- java ...`, or start the JVM with one of:\n  \
         -XX:+UnlockDiagnosticVMOptions -XX:+LogCompilation -XX:LogFile=jit.xml\n  \
         -XX:+PrintCompilation\n  \
         -Xlog:jit+compilation=debug:file=jit.log\n  \
         -XX:StartFlightRecording=filename=jit.jfr,settings=profile"
    )]
    NoEvents,
}
