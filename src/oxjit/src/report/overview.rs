//! The whole log as a few tables.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::words;
use crate::model::{Cause, Format, Log};
use crate::summary::{self, CalleeCount, DeoptSite};
use crate::table::{Table, count, row};

/// One line on what was read.
pub fn headline(log: &Log) -> String {
    let mut line = format!("{} log", log.format);
    if let Some(version) = &log.jvm_version {
        line += &format!(" of JVM {version}");
    }
    line += &format!(": {}", count(log.compilations.len(), "compilation"));
    if log.skipped_lines > 0 {
        line += &format!("; {} skipped", count(log.skipped_lines, "foreign line"));
    }
    line
}

pub fn tables(log: &Log, top: usize) -> Vec<Table> {
    let sites = summary::deopt_sites(log);
    let repeating = &sites[..sites.partition_point(|site| site.repeating)];
    let mut tables = Vec::new();
    if !repeating.is_empty() {
        let title = "Look here first: sites that deoptimize again and again";
        tables.push(deopt_table(title, log, repeating, top));
    }
    tables.extend([tiers(log), invalidations(log)]);
    tables.push(match sites.is_empty() {
        true => Table::note("Deoptimizations: none"),
        false => deopt_table("Deoptimizations by site and reason", log, &sites, top),
    });
    tables.extend([failures(log, top), native_wrappers(log, top)]);
    if log.records_calls() {
        tables.extend([intrinsics(log, top), refusals(log, top)]);
    } else {
        tables.push(Table::note(match log.format {
            Format::LogCompilation => {
                "Intrinsics and inlining: not in this log; the JVM appends them when it exits"
            }
            _ => "Intrinsics and inlining: not in this log; use -XX:+LogCompilation",
        }));
    }
    tables
}

fn tiers(log: &Log) -> Table {
    let header = &[
        "tier",
        "compiled",
        "of them OSR",
        "failed",
        "methods peaking here",
        "meaning",
    ];
    let rows = summary::tiers(log).into_iter().map(|t| {
        let meaning = match t.tier {
            0 => "interpreter; only native wrappers are logged",
            tier => words::tier(tier),
        };
        row![t.tier, t.compilations, t.osr, t.failed, t.methods, meaning]
    });
    Table::new("Compilations by tier", (header, 5), rows, usize::MAX)
}

fn invalidations(log: &Log) -> Table {
    let causes = [
        (Cause::Replaced, "replaced by newer code, as in any warm-up"),
        (Cause::Deoptimized, "deoptimized: an assumption failed"),
        (Cause::Unknown, "unknown: the log does not say"),
    ];
    let rows = causes.into_iter().map(|(cause, meaning)| {
        let inferred = log.invalidated(cause).filter(|i| i.inferred).count();
        row![log.invalidated(cause).count(), inferred, meaning]
    });
    let header = &["count", "inferred", "cause"];
    Table::new("Code made not entrant", (header, 2), rows, usize::MAX)
}

fn deopt_table(title: &str, log: &Log, sites: &[DeoptSite], top: usize) -> Table {
    let rows = sites.iter().map(|site| {
        let traps = match log.format {
            Format::LogCompilation => site.traps.to_string(),
            _ => "?".to_owned(),
        };
        let reason = site
            .reason
            .as_ref()
            .map_or("not logged".to_owned(), |r| r.to_string());
        let inferred = if site.inferred { " (inferred)" } else { "" };
        row![traps, site.invalidations, reason + inferred, site.site]
    });
    Table::new(
        title,
        (&["traps", "code discarded", "reason", "site"], 2),
        rows,
        top,
    )
}

fn failures(log: &Log, top: usize) -> Table {
    let failed: Vec<_> = log
        .compilations
        .iter()
        .filter_map(|c| Some((&c.code, c.failure.as_ref()?)))
        .collect();
    let mut title = match (failed.len(), log.format) {
        (n, Format::UnifiedLogging) => {
            format!("Failed compilations: {n} inferred; -Xlog omits them")
        }
        (n, _) => format!("Failed compilations: {n}"),
    };
    if log.stale_tasks > 0 {
        let stale = count(log.stale_tasks, "stale task");
        title += &format!(" (and {stale} dropped from the queue, which is normal)");
    }
    let rows = failed
        .iter()
        .map(|(code, why)| row![code.id, code.tier, why, code.method]);
    Table::new(title, (&["id", "tier", "reason", "method"], 2), rows, top)
}

fn native_wrappers(log: &Log, top: usize) -> Table {
    let wrappers = log.compilations.iter().filter(|c| c.code.native_wrapper);
    let title = format!("Native wrappers: {}", wrappers.clone().count());
    let mut callers: BTreeMap<_, u64> = wrappers.map(|c| (&c.code.method, 0)).collect();
    for (_, call, sites) in log.calls().filter(|(_, call, _)| call.native) {
        *callers.entry(&call.callee).or_default() += u64::from(sites);
    }
    let mut callers: Vec<_> = callers.into_iter().collect();
    callers.sort_by_key(|(_, sites)| Reverse(*sites));
    let known = log.format == Format::LogCompilation && log.records_calls();
    let rows = callers.into_iter().map(|(method, sites)| match known {
        true => row![sites, method],
        false => row!["?", method],
    });
    Table::new(title, (&["compiled call sites", "method"], 1), rows, top)
}

fn total(rows: &[CalleeCount]) -> String {
    count(rows.iter().map(|row| row.sites).sum::<u64>(), "call site")
}

fn intrinsics(log: &Log, top: usize) -> Table {
    let counts = summary::intrinsics(log);
    let rows = counts.iter().map(|c| row![c.sites, c.method]);
    let title = format!("Intrinsics: {}", total(&counts));
    Table::new(title, (&["sites", "method"], 1), rows, top)
}

fn refusals(log: &Log, top: usize) -> Table {
    let counts = summary::refusals(log);
    let rows = counts.iter().map(|c| {
        let reason = c.reason.map(ToString::to_string).unwrap_or_default();
        row![c.sites, reason, c.method]
    });
    let title = format!("Inlining refusals: {}", total(&counts));
    Table::new(title, (&["sites", "reason", "callee"], 1), rows, top)
}
