//! The command line. Doc comments here are the help text.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, Parser};

use crate::pattern::Pattern;

/// Explains a HotSpot JIT log: tiers, deoptimizations, intrinsics and inlining.
///
/// Reads -XX:+LogCompilation, -XX:+PrintCompilation (with or without -XX:+PrintInlining) and
/// -Xlog:jit+compilation, from JDK 17, 21 and 25.
#[derive(Parser)]
#[command(name = "oxjit", version)]
pub enum Cli {
    /// Run a Java program with logging on, keep the log, and report on standard error
    Run {
        /// Where to keep the log [default: oxjit-<number>.xml]
        #[arg(long, value_name = "FILE")]
        log: Option<PathBuf>,
        #[command(flatten)]
        view: View,
        /// The command, after `--`: java -jar app.jar
        #[arg(required = true, trailing_var_arg = true)]
        command: Vec<OsString>,
    },
    /// Explain a log
    Report {
        /// The log, or - for standard input, which is also the default in a pipe
        log: Option<PathBuf>,
        /// Print every event as JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        view: View,
    },
    /// Test a log: exit 0 if all conditions hold, 1 if one fails, 2 if the log cannot tell
    Check {
        /// The log, or - for standard input, which is also the default in a pipe
        log: Option<PathBuf>,
        #[command(flatten)]
        conditions: Conditions,
    },
    /// Show what changed in tier, intrinsics and inlining between two runs
    Diff {
        /// The earlier log
        a: PathBuf,
        /// The later log
        b: PathBuf,
        /// Compare only the compiled code of these methods
        #[arg(long, value_name = "PATTERN")]
        method: Option<Pattern>,
        /// Print every change as JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        top: Top,
    },
}

#[derive(Args)]
pub struct View {
    /// Tell the life of these methods, such as ArrayList::add or 'com.example.*'
    #[arg(long, value_name = "PATTERN")]
    pub method: Option<Pattern>,
    /// Also write a tier timeline as a self-contained page
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    #[command(flatten)]
    pub top: Top,
}

#[derive(Args)]
pub struct Top {
    /// Rows to show in each list; 0 shows all
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
}

impl Top {
    pub fn rows(&self) -> usize {
        if self.top == 0 { usize::MAX } else { self.top }
    }
}

#[derive(Args)]
pub struct Conditions {
    /// A call to this method became an intrinsic, such as java.lang.System::arraycopy
    #[arg(long, value_name = "METHOD")]
    pub intrinsic: Vec<Pattern>,
    /// C2 compiled this method
    #[arg(long, value_name = "METHOD")]
    pub reaches_c2: Vec<Pattern>,
    /// At most N compilations were deoptimized
    #[arg(long, value_name = "N")]
    pub max_deopts: Vec<usize>,
    /// Apply --intrinsic and --max-deopts only to the compiled code of these methods
    #[arg(long, value_name = "PATTERN")]
    pub method: Option<Pattern>,
}
