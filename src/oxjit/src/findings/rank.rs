//! Gathers the findings of every JVM, and puts them in order.

use std::collections::hash_map::{Entry, HashMap};

use serde::Serialize;

use super::finding::Finding;
use super::run::{Run, SAMPLE_NS};
use super::{calls, deopts, methods};
use crate::model::{Format, Log};

/// A smaller saving is lost in the noise of timing a whole program.
pub const MIN_PERCENT: f64 = 3.0;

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

/// The findings that are `wanted`, the greatest saving first.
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
            judge(&run, &mut finding);
            all.push(finding);
        }
    }
    all.sort_by(|a, b| {
        let by_cost = a.minor.cmp(&b.minor).then(b.cost.total_cmp(&a.cost));
        by_cost.then_with(|| (a.kind, &a.site, &a.title).cmp(&(b.kind, &b.site, &b.title)))
    });
    merged(all)
}

/// Decides whether the cure is worth trying. A fault of the whole JVM always is.
fn judge(run: &Run, finding: &mut Finding) {
    if run.is_sampled() && !finding.whole_jvm {
        let share = (finding.cost / SAMPLE_NS / run.jvm.profile.total as f64).min(1.0);
        finding.share = Some(share);
        finding.saving_percent = Some((share * 1000.0).floor() / 10.0);
    }
    finding.minor = finding.by_design
        || finding
            .share
            .is_some_and(|share| share * 100.0 < MIN_PERCENT);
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
