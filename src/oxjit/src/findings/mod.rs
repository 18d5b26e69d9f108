//! Finds what is likely to be slowing a program down, and ranks it.
//!
//! Each finding has an estimated cost in nanoseconds. The estimates are rough, so they order the
//! findings and are never shown. They come from execution samples where a JVM has enough of them,
//! and else from the counts in its XML log.

mod blind_spots;
mod calls;
mod deopts;
mod limits;
mod methods;

use std::collections::hash_map::{Entry, HashMap};
use std::fmt;

use clap::ValueEnum;
use serde::Serialize;

use crate::jvm::Jvm;
use crate::model::{Ban, Compilation, Format, Invalidation, Log, Site, Trap};
use crate::name::Name;
use crate::pattern::Pattern;
use crate::table::grouped;
pub use blind_spots::{blind_spot, unknown_owner};

/// The time that one sample stands for, with the JDK's default settings.
const SAMPLE_NS: f64 = 20e6;
/// Counters stop once code is compiled, so a hot site runs many times more than its count says.
const RUNS_PER_COUNT: f64 = 10.0;
/// C2 takes up a method after about 5,000 calls, so a site that most calls reach has this many.
const HOT_COUNT: u64 = 4000;
/// Code is hot with this many samples, if they are also a hundredth of all.
const HOT_SAMPLES: u64 = 5;

#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd, Serialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    CodeCacheFull,
    GaveUp,
    DeoptLoop,
    NotC2,
    NotInlined,
    Megamorphic,
    MissedIntrinsic,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.to_possible_value().ok_or(fmt::Error)?.get_name())
    }
}

#[derive(Clone, Copy, Eq, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Ranking {
    Samples,
    Counts,
    /// Some JVMs have samples, and the others counts.
    SamplesAndCounts,
    /// With neither, only the kind of finding and the number of its events are left.
    Events,
}

#[derive(Clone, Serialize)]
pub struct Limit {
    pub flag: &'static str,
    pub value: u64,
}

#[derive(Clone, Serialize)]
pub struct Receiver {
    pub class: Name,
    pub count: u64,
}

#[derive(Clone, Serialize)]
pub struct Finding {
    pub kind: Kind,
    pub title: String,
    /// `None` for a finding about the JVM as a whole.
    pub site: Option<Site>,
    pub evidence: String,
    pub advice: String,
    /// The JVMs that show it. The figures are from the first, where it cost most.
    pub runs: Vec<u32>,
    /// The method whose compiled code holds the site.
    pub compiled_in: Option<Name>,
    pub count: Option<u64>,
    pub samples: Option<u64>,
    pub callee: Option<Name>,
    pub bytecode_bytes: Option<u32>,
    pub limit: Option<Limit>,
    pub receivers: Vec<Receiver>,
    #[serde(skip)]
    cost: f64,
    /// It affects all code, so no filter hides it, even if it names a method as an example.
    #[serde(skip)]
    whole_jvm: bool,
}

impl Finding {
    fn new(kind: Kind, site: Option<Site>, cost: f64) -> Finding {
        Finding {
            kind,
            title: String::new(),
            whole_jvm: site.is_none(),
            site,
            evidence: String::new(),
            advice: String::new(),
            runs: Vec::new(),
            compiled_in: None,
            count: None,
            samples: None,
            callee: None,
            bytecode_bytes: None,
            limit: None,
            receivers: Vec::new(),
            cost,
        }
    }

    /// Whether it lies in one of these methods, in what they inlined, or is about a call to one.
    pub fn concerns(&self, wanted: impl Fn(&Name) -> bool) -> bool {
        let own = self.site.as_ref().map(|site| &site.method);
        let mut methods = own.into_iter().chain(&self.compiled_in).chain(&self.callee);
        self.whole_jvm || methods.any(wanted)
    }

    pub fn matches(&self, pattern: &Pattern) -> bool {
        self.concerns(|name| pattern.matches(name))
    }

    /// Whether the place to change is in the JDK, and no method of the user's is the callee.
    pub fn is_in_jdk(&self) -> bool {
        let own = self.site.as_ref().map(|site| &site.method);
        !self.whole_jvm && own.into_iter().chain(&self.callee).all(Name::is_jdk)
    }

    /// A copy whose site has its source line, where one can be found.
    pub fn located(&self, log: &Log) -> Finding {
        Finding {
            site: self
                .site
                .as_ref()
                .map(|site| log.locate(self.runs[0], site)),
            ..self.clone()
        }
    }
}

/// The events of one JVM.
struct Run<'a> {
    log: &'a Log,
    jvm: &'a Jvm,
    compilations: &'a [Compilation],
    invalidations: &'a [Invalidation],
    traps: &'a [Trap],
    bans: &'a [Ban],
    wanted: &'a dyn Fn(&Finding) -> bool,
}

impl Run<'_> {
    fn is_sampled(&self) -> bool {
        self.jvm.profile.can_rank()
    }

    fn is_hot(&self, samples: u64) -> bool {
        samples >= HOT_SAMPLES && samples * 100 >= self.jvm.profile.total
    }

    /// `42% of 1,200 samples`.
    fn share(&self, samples: u64) -> String {
        let total = self.jvm.profile.total;
        let percent = samples as f64 * 100.0 / total.max(1) as f64;
        format!("{percent:.0}% of {} samples", grouped(total))
    }
}

/// The findings that are `wanted`, the most costly first.
///
/// A finding may stand for several places and names only one, so they are chosen before they are merged.
pub fn find(log: &Log, wanted: impl Fn(&Finding) -> bool) -> Vec<Finding> {
    fn of_run<T>(events: &[T], run: u32, run_of: fn(&T) -> u32) -> &[T] {
        let later = &events[events.partition_point(|event| run_of(event) < run)..];
        &later[..later.partition_point(|event| run_of(event) == run)]
    }
    let mut all = Vec::new();
    for (number, jvm) in (0..).zip(&log.jvms) {
        let run = Run {
            log,
            jvm,
            compilations: of_run(&log.compilations, number, |c| c.at.run),
            invalidations: of_run(&log.invalidations, number, |i| i.at.run),
            traps: of_run(&log.traps, number, |trap| trap.first.run),
            bans: of_run(&log.bans, number, |ban| ban.at.run),
            wanted: &wanted,
        };
        let found = [methods::find, deopts::find, calls::find].map(|find| find(&run));
        for mut finding in found.into_iter().flatten().filter(&wanted) {
            finding.runs.push(number);
            all.push(finding);
        }
    }
    all.sort_by(|a, b| {
        let by_cost = b.cost.total_cmp(&a.cost);
        by_cost.then_with(|| (a.kind, &a.site, &a.title).cmp(&(b.kind, &b.site, &b.title)))
    });
    merged(all)
}

/// Makes one finding of those that several JVMs share, as the forks of a benchmark do.
fn merged(ranked: Vec<Finding>) -> Vec<Finding> {
    let mut findings: Vec<Finding> = Vec::new();
    let mut seen: HashMap<_, usize> = HashMap::new();
    for finding in ranked {
        let site = finding.site.as_ref().filter(|_| !finding.whole_jvm);
        let place = site.map(|s| (s.method.across_runs(), s.signature.clone(), s.bytes, s.bci));
        match seen.entry((finding.kind, place, finding.title.clone())) {
            Entry::Occupied(first) => {
                let runs = &mut findings[*first.get()].runs;
                if !runs.contains(&finding.runs[0]) {
                    runs.push(finding.runs[0]);
                }
            }
            Entry::Vacant(slot) => {
                slot.insert(findings.len());
                findings.push(finding);
            }
        }
    }
    findings
}

pub fn ranking(log: &Log) -> Ranking {
    let sampled = log.jvms.iter().filter(|jvm| jvm.profile.can_rank()).count();
    match (sampled, log.format == Format::LogCompilation) {
        (0, true) => Ranking::Counts,
        (0, false) => Ranking::Events,
        (some, true) if some < log.jvms.len() => Ranking::SamplesAndCounts,
        _ => Ranking::Samples,
    }
}
