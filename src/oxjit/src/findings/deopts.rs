//! Finds sites that deoptimize again and again.

use super::finding::{Finding, Kind};
use super::run::{Run, SAMPLE_NS};
use crate::model::Format;
use crate::summary::{self, DeoptSite};
use crate::table::grouped;
use crate::words;

/// Rebuilding interpreter frames for one trap.
const TRAP_NS: f64 = 10e3;
/// Running slower code until the method is compiled again, and compiling it.
const DISCARD_NS: f64 = 2e6;
/// A site with this many traps has not settled, and would cost more in a longer run.
const ENDLESS_TRAPS: u64 = 500;

pub fn find(run: &Run) -> Vec<Finding> {
    let sites = summary::deopt_sites_among(run.traps, run.invalidations, 1);
    let repeating = sites.into_iter().filter(|site| site.repeating);
    repeating.filter_map(|site| finding(run, site)).collect()
}

fn finding(run: &Run, row: DeoptSite) -> Option<Finding> {
    let at_site = run.jvm.profile.at(&row.site).filter(|_| run.is_sampled());
    let samples = at_site.map(|at| at.samples);
    let cost = row.traps as f64 * TRAP_NS
        + row.invalidations as f64 * DISCARD_NS
        + samples.unwrap_or(0) as f64 * SAMPLE_NS / 2.0;
    let discarded = match row.invalidations {
        0 => "the JVM kept the code that traps".to_owned(),
        n => format!("compiled code was discarded {}", times(n)),
    };
    let mut evidence = match run.log.format {
        Format::LogCompilation | Format::FlightRecording if row.traps > 0 => {
            format!(
                "It fell back to the interpreter {}, and {discarded}.",
                times(row.traps)
            )
        }
        _ => format!("Its {discarded}."),
    };
    if let Some(reason) = &row.reason {
        evidence += &format!(" The reason is {}.", words::reason(reason));
    }
    // Code that traps and is kept goes on trapping for as long as the program runs.
    let settled = row.invalidations > 0 && row.traps < ENDLESS_TRAPS;
    let run_ms = run.jvm.end_ms.filter(|ms| settled && *ms > 0);
    let finding = Finding {
        share: run_ms.map(|ms| cost / (ms as f64 * 1e6)),
        title: "A site deoptimizes again and again".to_owned(),
        evidence,
        advice: advice(row.reason.as_ref().map_or("", |reason| reason.as_str())).to_owned(),
        count: Some(row.traps.max(row.invalidations)),
        samples,
        ..Finding::new(Kind::DeoptLoop, Some(row.site), cost)
    };
    let mut in_each = row.compiled_in.into_iter().map(|method| Finding {
        compiled_in: Some(method),
        ..finding.clone()
    });
    in_each.find(run.wanted)
}

fn times(n: u64) -> String {
    match n {
        1 => "once".to_owned(),
        n => format!("{} times", grouped(n)),
    }
}

fn advice(reason: &str) -> &'static str {
    let has = |words: &[&str]| words.iter().any(|word| reason.contains(word));
    if has(&["intrinsic"]) {
        "Test first for what this call fails on, such as an overflow or a bad index; do not leave it to an exception."
    } else if has(&["unstable", "unreached"]) {
        "Have the warm-up take this branch, or move the rare case into a method of its own."
    } else if has(&["class_check", "bimorphic", "array_check"]) {
        "Keep to one or two classes here, or let the warm-up see all of them."
    } else if has(&["null_", "range_check", "div0"]) {
        "Test for the bad value first; do not leave it to an exception."
    } else if has(&["unloaded", "uninitialized"]) {
        "Load and initialize the class before this code gets hot, outside a static initializer."
    } else if has(&["predicate", "loop_limit"]) {
        "Give the loop plain int bounds within the array, and keep its types the same."
    } else if has(&["dependency", "marked for"]) {
        "Look for classes that are loaded or redefined, or call sites that are relinked, all through the run."
    } else {
        "Follow the method with --method on an XML log, which gives each trap's site and reason."
    }
}
