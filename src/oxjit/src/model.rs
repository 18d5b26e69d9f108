//! The one event model that every log format is read into.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use crate::code::{Code, Site};
use crate::jvm::Jvm;
use crate::name::Name;

/// Refusals that leave the target to run time, when it may well be an override in Java.
pub const DYNAMIC_DISPATCH: [&str; 2] = ["no static binding", "virtual call"];

#[derive(Clone, Copy, Debug, Default, Eq, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    #[default]
    PrintCompilation,
    UnifiedLogging,
    LogCompilation,
    FlightRecording,
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Format::PrintCompilation => "PrintCompilation",
            Format::UnifiedLogging => "-Xlog:jit+compilation",
            Format::LogCompilation => "LogCompilation",
            Format::FlightRecording => "Flight Recorder",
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

#[derive(Debug)]
pub struct Compilation {
    pub code: Code,
    pub at: Moment,
    pub failure: Option<Name>,
    /// The size of its instructions. Only XML gives it.
    pub machine_bytes: Option<u32>,
    /// What became of each call, or `None` if the log does not tie calls to this compilation.
    pub calls: Option<Box<[(Call, u32)]>>,
    /// In C2's code, the calls that may cost time.
    pub costly: Box<[CallSite]>,
    /// Every call with its depth from 1, in the order of a tree. Only kept when asked for.
    pub tree: Option<Box<[(usize, CallSite)]>>,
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

/// A decision at one place, with what the profile said there.
#[derive(Clone, Debug)]
pub struct CallSite {
    pub site: Site,
    pub callee: Site,
    pub outcome: Outcome,
    /// How often the call had run when it was compiled.
    pub count: Option<u64>,
    /// The part of `count` that C2 put down to this inlined copy of the caller.
    pub count_here: u64,
    /// The receiver classes with their counts. HotSpot keeps two.
    pub receivers: Box<[(Name, u64)]>,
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

/// All the times that one compilation fell back to the interpreter at one site for one reason.
#[derive(Debug)]
pub struct Trap {
    pub code: Code,
    pub first: Moment,
    pub site: Site,
    pub reason: Name,
    pub count: u64,
}

/// "Made not compilable": the JVM will not try the method at this tier again.
#[derive(Debug)]
pub struct Ban {
    pub site: Site,
    pub at: Moment,
    /// `None` stands for every tier.
    pub tier: Option<u8>,
    pub osr: bool,
    pub reason: Name,
    /// How often the method had run or looped.
    pub count: Option<u64>,
}

/// Which events a flight recording was set to take.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub from_start: bool,
    pub compilations: bool,
    /// Compilations that took less than this were left out.
    pub threshold: Option<Name>,
    pub failures: bool,
    pub inlining: bool,
    pub deoptimizations: bool,
    /// Without its stack, a trap in inlined code does not name the method that it was inlined into.
    pub trap_stacks: bool,
    pub code_cache: bool,
}

impl Settings {
    pub fn has_every_compilation(&self) -> bool {
        self.compilations && self.threshold.is_none()
    }

    pub fn keep_what_is_shared(&mut self, other: &Settings) {
        self.from_start &= other.from_start;
        self.compilations &= other.compilations;
        self.threshold = self.threshold.take().or(other.threshold.clone());
        self.failures &= other.failures;
        self.inlining &= other.inlining;
        self.deoptimizations &= other.deoptimizations;
        self.trap_stacks &= other.trap_stacks;
        self.code_cache &= other.code_cache;
    }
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
    /// Compilations are printed for chosen methods only, and then no invalidation is.
    pub chosen_methods_only: bool,
    /// Asynchronous logging dropped lines.
    pub dropped: bool,
}

/// Everything read from a log. The event lists are in time order.
#[derive(Debug, Default)]
pub struct Log {
    pub format: Format,
    pub jvm_version: Option<Name>,
    pub runs: u32,
    /// One for each run.
    pub jvms: Vec<Jvm>,
    /// Set if the log is a flight recording.
    pub recording: Option<Settings>,
    pub compilations: Vec<Compilation>,
    pub invalidations: Vec<Invalidation>,
    pub traps: Vec<Trap>,
    pub bans: Vec<Ban>,
    /// Decisions from text logs, which tie them to no compilation.
    pub loose_calls: BTreeMap<Call, u32>,
    /// Tasks that left the queue uncompiled because the method had gone cold.
    pub stale_tasks: u64,
    pub skipped_lines: u64,
    pub gaps: Gaps,
}

impl Log {
    /// `site` with its source line, if the class files of that run can be found.
    pub fn locate(&self, run: u32, site: &Site) -> Site {
        self.jvms[run as usize].sources.locate(site)
    }

    /// Every decision with its number of call sites, and its compilation where known.
    pub fn calls(&self) -> impl Iterator<Item = (Option<&Code>, &Call, u32)> {
        let tied = self.compilations.iter().flat_map(|compilation| {
            let calls = compilation.calls.iter().flatten();
            calls.map(|(call, sites)| (Some(&compilation.code), call, *sites))
        });
        let loose = self.loose_calls.iter();
        tied.chain(loose.map(|(call, sites)| (None, call, *sites)))
    }

    pub fn has_calls(&self) -> bool {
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
        self.bans.retain(|ban| wanted(&ban.site.method));
        for jvm in &mut self.jvms {
            jvm.profile.retain_methods(&wanted);
        }
        self.loose_calls.clear();
    }

    /// Leaves out the compiled code of the JDK's own methods, and loose calls to them.
    pub fn hide_jdk(&mut self) {
        let mut calls = std::mem::take(&mut self.loose_calls);
        calls.retain(|call, _| !call.callee.is_jdk());
        self.retain(|name| !name.is_jdk());
        self.loose_calls = calls;
    }

    /// Why a compilation or an invalidation could have happened and yet be absent.
    pub fn why_events_may_be_missing(&self) -> Option<&'static str> {
        let torn = self.gaps.torn_events > 0;
        self.why_any_number_may_be_missing()
            .or(torn.then_some("other output tore some lines of the log"))
    }

    /// The gaps that can hide any number of events. Each torn line hides one at most.
    pub fn why_any_number_may_be_missing(&self) -> Option<&'static str> {
        if self.gaps.cut_off {
            Some("the log is cut off")
        } else if self.recording.is_some() {
            Some("a flight recording holds only some of the JIT's events")
        } else if self.gaps.chosen_methods_only {
            Some("the log is limited to chosen methods, and so has no invalidations")
        } else if self.gaps.dropped {
            Some("asynchronous logging dropped some lines")
        } else if self.gaps.starts_late {
            Some("the start of the log is missing")
        } else if self.gaps.other_format {
            Some("a log in another format follows it")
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
                Format::FlightRecording => "its last chunk is incomplete",
                _ => "its last line has no line break, or its gzip stream no end",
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
        if gaps.dropped {
            warnings.push(
                "asynchronous logging dropped some lines; raise -XX:AsyncLogBufferSize".to_owned(),
            );
        }
        if gaps.chosen_methods_only {
            warnings.push(
                "the log is limited to chosen methods, as by -XX:CompileCommand=PrintCompilation, \
                 which prints no invalidations; use -XX:+PrintCompilation"
                    .to_owned(),
            );
        } else if gaps.starts_late {
            warnings.push("the start of the log is missing, as after a rotation".to_owned());
        }
        if self.runs > 1 {
            let runs = self.runs;
            warnings.push(format!("the log holds {runs} JVM runs; totals add them up"));
        }
        warnings
    }
}
