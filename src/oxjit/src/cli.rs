//! The command line. Doc comments here are the help text, and `help/` has the longer notes.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser};

use crate::findings::Kind;
use crate::pattern::Pattern;

/// Says what HotSpot's JIT did with a program, and what to fix.
///
/// Reads -XX:+LogCompilation, -XX:+PrintCompilation (with or without -XX:+PrintInlining),
/// -Xlog:jit+compilation and flight recordings, plain or gzipped, from JDK 17, 21 and 25.
#[derive(Parser)]
#[command(name = "oxjit", version, after_long_help = include_str!("help/oxjit.txt"))]
pub enum Cli {
    /// Run a command with logging on in each JVM that it starts, keep the logs, and report on standard error
    #[command(after_long_help = include_str!("help/run.txt"))]
    Run {
        /// Where to keep the log [default: oxjit-<number>.xml]
        #[arg(long, value_name = "FILE")]
        log: Option<PathBuf>,
        /// Also take execution samples, and rank the findings by them
        #[arg(long)]
        samples: bool,
        #[command(flatten)]
        view: View,
        /// The command, after `--`: java -jar app.jar, or mvn test
        #[arg(required = true, trailing_var_arg = true)]
        command: Vec<OsString>,
    },
    /// Take a flight recording from a running JVM, keep it, and report
    #[command(after_long_help = include_str!("help/record.txt"))]
    Record {
        /// The JVM's process id
        #[arg(value_parser = clap::value_parser!(u32).range(1..))]
        pid: u32,
        /// How long to record, such as 90s or 5m
        #[arg(long, value_name = "TIME", default_value = "30s", value_parser = humantime::parse_duration)]
        duration: Duration,
        /// Where to keep the recording [default: oxjit-<number>.jfr]
        #[arg(long, value_name = "FILE")]
        output: Option<PathBuf>,
        #[command(flatten)]
        view: View,
    },
    /// Explain a log or a flight recording
    #[command(after_long_help = include_str!("help/report.txt"))]
    Report {
        /// The log, a folder of XML logs, or - for standard input, which is also the default in a pipe
        log: Option<PathBuf>,
        /// Print every event as JSON
        #[arg(long)]
        json: bool,
        /// Rank the findings by the samples of this flight recording
        #[arg(long, value_name = "FILE")]
        recording: Option<PathBuf>,
        #[command(flatten)]
        view: View,
    },
    /// Test a log: exit 0 if all conditions hold, 1 if one fails, 2 if the log cannot tell
    #[command(after_long_help = include_str!("help/check.txt"))]
    Check {
        /// The log, a folder of XML logs, or - for standard input, which is also the default in a pipe
        log: Option<PathBuf>,
        /// Tell what is hot by the samples of this flight recording
        #[arg(long, value_name = "FILE")]
        recording: Option<PathBuf>,
        #[command(flatten)]
        conditions: Conditions,
    },
    /// Show what changed in tier, intrinsics and inlining between two runs
    #[command(after_long_help = include_str!("help/diff.txt"))]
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
    /// Print the tree of what the last compilation of these methods inlined
    #[arg(long, value_name = "METHOD", conflicts_with = "method")]
    pub inlining: Option<Pattern>,
    /// Leave out the JDK's own methods
    #[arg(long)]
    pub hide_jdk: bool,
    /// Folders and jars in which to look up source lines, besides those that the log names
    #[arg(long, visible_alias = "class-path", value_name = "PATH")]
    pub classpath: Vec<OsString>,
    /// Also write the findings and a tier timeline as a self-contained page
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    #[command(flatten)]
    pub top: Top,
}

#[derive(Args)]
pub struct Top {
    /// Rows to show in each list; 0 shows all, minor findings too [default: 10, and 5 findings]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
}

impl Top {
    pub fn rows(&self) -> usize {
        self.or(10)
    }

    pub fn findings(&self) -> usize {
        self.or(5)
    }

    fn or(&self, default: usize) -> usize {
        match self.top {
            Some(0) => usize::MAX,
            top => top.unwrap_or(default),
        }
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
    /// The report has no finding
    #[arg(long)]
    pub no_findings: bool,
    /// The report has no finding of these kinds, separated by commas
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    pub no_finding: Vec<Kind>,
    /// Apply all but --reaches-c2 only to methods outside the JDK
    #[arg(long)]
    pub hide_jdk: bool,
    /// Apply all but --reaches-c2 only to the compiled code of these methods
    #[arg(long, value_name = "PATTERN")]
    pub method: Option<Pattern>,
}
