//! The one event model that every log format is read into.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use crate::name::Name;

/// The tier of C2's code. Tiers 1 to 3 are C1's, and 0 is the interpreter.
pub const C2: u8 = 4;

#[derive(Clone, Copy, Debug, Default, Eq, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    #[default]
    PrintCompilation,
    UnifiedLogging,
    LogCompilation,
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Format::PrintCompilation => "PrintCompilation",
            Format::UnifiedLogging => "-Xlog:jit+compilation",
            Format::LogCompilation => "LogCompilation",
        })
    }
}

/// When something happened. The derived order is time order.
#[derive(Clone, Copy, Debug, Default, Eq, Ord, PartialEq, PartialOrd, Serialize)]
pub struct Moment {
    /// Which JVM of the log, from 0. Logs of forked benchmarks hold several.
    pub run: u32,
    pub time_ms: Option<u64>,
    #[serde(skip)]
    pub line: u64,
}

/// What names one piece of compiled code.
#[derive(Clone, Debug)]
pub struct Code {
    pub id: u32,
    pub method: Name,
    /// Only XML gives the descriptor. Elsewhere `bytes` tells overloads apart.
    pub signature: Option<Name>,
    pub bytes: Option<u32>,
    pub tier: u8,
    pub osr: bool,
    pub osr_bci: Option<u32>,
    pub native_wrapper: bool,
}

#[derive(Debug)]
pub struct Compilation {
    pub code: Code,
    pub at: Moment,
    pub failure: Option<Name>,
    /// What became of each call, or `None` if the log does not tie calls to this compilation.
    pub calls: Option<Box<[(Call, u32)]>>,
}

impl Compilation {
    /// Whether this turned bytecode into machine code.
    pub fn compiled_bytecode(&self) -> bool {
        self.failure.is_none() && !self.code.native_wrapper
    }

    pub fn calls(&self) -> impl Iterator<Item = &Call> {
        self.calls.iter().flatten().map(|(call, _)| call)
    }

    /// The distinct callees of the calls that `wanted` picks, sorted.
    pub fn callees(&self, wanted: impl Fn(&Call) -> bool) -> Vec<&Name> {
        let picked = self.calls().filter(|call| wanted(call));
        let mut callees: Vec<_> = picked.map(|call| &call.callee).collect();
        callees.sort();
        callees.dedup();
        callees
    }
}

/// A compiler's decision about a call.
#[derive(Clone, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct Call {
    pub callee: Name,
    /// The method whose bytecode holds the call; it may itself have been inlined.
    pub caller: Option<Name>,
    pub outcome: Outcome,
    /// The call goes through a JNI wrapper.
    pub native: bool,
}

impl Call {
    pub fn is_intrinsic(&self) -> bool {
        self.outcome == Outcome::Intrinsic
    }
}

#[derive(Clone, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub enum Outcome {
    Intrinsic,
    Inlined,
    Refused(Name),
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Outcome::Intrinsic => f.write_str("intrinsic"),
            Outcome::Inlined => f.write_str("inlined"),
            Outcome::Refused(reason) => write!(f, "not inlined ({reason})"),
        }
    }
}

#[derive(Clone, Copy, Debug, Eq, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    Replaced,
    Deoptimized,
    Unknown,
}

/// Code that was "made not entrant".
#[derive(Debug)]
pub struct Invalidation {
    pub code: Code,
    pub at: Moment,
    pub cause: Cause,
    /// The cause follows from the order of events; the log does not state it.
    pub inferred: bool,
    pub reason: Option<Name>,
    /// The trap that did it.
    pub site: Option<Site>,
}

#[derive(Clone, Debug, Eq, Hash, Ord, PartialEq, PartialOrd, Serialize)]
pub struct Site {
    pub method: Name,
    pub bci: Option<u32>,
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.method)?;
        self.bci.map_or(Ok(()), |bci| write!(f, " @ {bci}"))
    }
}

/// All the times that one compilation fell back to the interpreter at one site for one reason.
#[derive(Debug)]
pub struct Trap {
    pub code: Code,
    pub first: Moment,
    pub site: Site,
    pub reason: Name,
    pub count: u64,
}

/// The ways in which a log may lack what happened.
#[derive(Debug, Default)]
pub struct Gaps {
    pub cut_off: bool,
    pub starts_late: bool,
    /// The file goes on with a log in another format, which was not read.
    pub other_format: bool,
    /// Compilations that were under way when the JVM exited.
    pub fragments: u64,
    /// Unreadable remains that may have been a compilation or an invalidation.
    pub torn_events: u64,
    /// Unreadable remains that may have been an inlining decision.
    pub torn_calls: u64,
    /// A `CompileCommand` limited inlining output to chosen methods.
    pub chosen_calls_only: bool,
}

/// Everything read from a log. The event lists are in time order.
#[derive(Debug, Default)]
pub struct Log {
    pub format: Format,
    pub jvm_version: Option<Name>,
    pub runs: u32,
    pub compilations: Vec<Compilation>,
    pub invalidations: Vec<Invalidation>,
    pub traps: Vec<Trap>,
    /// Decisions from text logs, which tie them to no compilation.
    pub loose_calls: BTreeMap<Call, u32>,
    /// Tasks that left the queue uncompiled because the method had gone cold.
    pub stale_tasks: u64,
    pub skipped_lines: u64,
    pub gaps: Gaps,
}

impl Log {
    /// Every decision with its number of call sites, and its compilation where known.
    pub fn calls(&self) -> impl Iterator<Item = (Option<&Code>, &Call, u32)> {
        let tied = self.compilations.iter().flat_map(|compilation| {
            let calls = compilation.calls.iter().flatten();
            calls.map(|(call, sites)| (Some(&compilation.code), call, *sites))
        });
        let loose = self.loose_calls.iter();
        tied.chain(loose.map(|(call, sites)| (None, call, *sites)))
    }

    pub fn records_calls(&self) -> bool {
        !self.loose_calls.is_empty() || self.compilations.iter().any(|c| c.calls.is_some())
    }

    pub fn invalidated(&self, cause: Cause) -> impl Iterator<Item = &Invalidation> {
        self.invalidations.iter().filter(move |i| i.cause == cause)
    }

    /// Narrows the log to the compiled code of some methods.
    pub fn retain(&mut self, wanted: impl Fn(&Name) -> bool) {
        self.compilations.retain(|c| wanted(&c.code.method));
        self.invalidations.retain(|i| wanted(&i.code.method));
        self.traps.retain(|trap| wanted(&trap.code.method));
        self.loose_calls.clear();
    }

    /// Why a compilation or an invalidation could have happened and yet be absent.
    pub fn why_events_may_be_missing(&self) -> Option<&'static str> {
        if self.gaps.cut_off {
            Some("the log is cut off")
        } else if self.gaps.starts_late {
            Some("the start of the log is missing")
        } else if self.gaps.other_format {
            Some("a log in another format follows it")
        } else if self.gaps.torn_events > 0 {
            Some("other output tore some lines of the log")
        } else {
            None
        }
    }

    /// Why an intrinsic could have been applied and yet be absent.
    pub fn why_calls_may_be_missing(&self) -> Option<&'static str> {
        let undescribed = |c: &Compilation| c.compiled_bytecode() && c.calls.is_none();
        self.why_events_may_be_missing().or_else(|| {
            if self.gaps.torn_calls > 0 {
                Some("other output tore some inlining lines")
            } else if self.gaps.chosen_calls_only {
                Some("a CompileCommand limits the inlining output to some methods")
            } else if self.format == Format::LogCompilation {
                let some = self.compilations.iter().any(undescribed);
                some.then_some("the log lacks the details of some compilations")
            } else {
                let none = self.loose_calls.is_empty();
                none.then_some("the log ties no inlining decisions to it; use -XX:+LogCompilation")
            }
        })
    }

    /// What the reader should know before trusting the totals. A cut-off log earns one warning.
    pub fn warnings(&self) -> Vec<String> {
        let gaps = &self.gaps;
        let mut warnings = Vec::new();
        if gaps.cut_off {
            let sign = match self.format {
                Format::LogCompilation => "it has no closing tag",
                _ => "its last line has no line break",
            };
            warnings.push(format!(
                "the log is cut off ({sign}); all that is complete was read"
            ));
        } else if gaps.fragments > 0 {
            warnings.push(format!(
                "the JVM exited during a compilation ({} cut off); all that is complete was read",
                gaps.fragments
            ));
        }
        if gaps.other_format {
            warnings.push(
                "a log in another format follows, and was skipped; give it a file of its own"
                    .to_owned(),
            );
        }
        if gaps.starts_late {
            warnings.push("the start of the log is missing, as after a rotation".to_owned());
        }
        if self.runs > 1 {
            let runs = self.runs;
            warnings.push(format!("the log holds {runs} JVM runs; totals add them up"));
        }
        warnings
    }
}
