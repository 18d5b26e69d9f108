//! The whole log as a few tables.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::model::{Cause, Format, Log};
use crate::summary::{self, CalleeCount, DeoptSite};
use crate::table::{Table, count, row};
use crate::words;

/// One line on what was read.
pub fn headline(log: &Log) -> String {
    let mut line = format!("{} log", log.format);
    let versions: BTreeSet<_> = log.jvms.iter().flat_map(|jvm| &jvm.version).collect();
    for (index, version) in versions.into_iter().enumerate() {
        line += &format!(" {} {version}", if index == 0 { "of JVM" } else { "and" });
    }
    line += &format!(": {}", count(log.compilations.len(), "compilation"));
    let samples: u64 = log.jvms.iter().map(|jvm| jvm.profile.total).sum();
    if samples > 0 {
        line += &format!(", {}", count(samples, "sample"));
    }
    if log.skipped_lines > 0 {
        line += &format!("; {} skipped", count(log.skipped_lines, "foreign line"));
    }
    line
}

pub fn tables(log: &Log, top: usize) -> Vec<Table> {
    let sites = summary::deopt_sites(log);
    let from_jfr = log.recording.is_some();
    let mut tables: Vec<_> = hot_methods(log, top).into_iter().collect();
    if !from_jfr || !log.compilations.is_empty() {
        tables.push(tiers(log));
    }
    tables.extend((!from_jfr).then(|| invalidations(log)));
    tables.push(match sites.is_empty() {
        true => Table::note("Deoptimizations: none"),
        false => deopt_table("Deoptimizations by site and reason", log, &sites, top),
    });
    tables.push(failures(log, top));
    tables.extend((!from_jfr).then(|| native_wrappers(log, top)));
    if log.has_calls() {
        tables.extend((!from_jfr).then(|| intrinsics(log, top)));
        tables.extend(refusals(log, top));
    } else {
        tables.push(Table::note(match log.format {
            Format::LogCompilation => {
                "Intrinsics and inlining: not in this log; the JVM appends them when it exits"
            }
            Format::FlightRecording => "Inlining: not in this recording",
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
            Format::LogCompilation | Format::FlightRecording => site.traps.to_string(),
            _ => "?".to_owned(),
        };
        let reason = site
            .reason
            .as_ref()
            .map_or("not logged".to_owned(), |r| r.to_string());
        let inferred = if site.inferred { " (inferred)" } else { "" };
        let place = match site.site.bci {
            Some(_) => log.locate(site.run, &site.site),
            None => site.site.clone(),
        };
        row![traps, site.invalidations, reason + inferred, place]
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
        (n, Format::FlightRecording) => format!("Failed compilations: {n} from_jfr"),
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
    let known = log.format == Format::LogCompilation && log.has_calls();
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

/// C2's refusals last for as long as the program runs. C1's last until C2 takes over.
fn refusals(log: &Log, top: usize) -> Vec<Table> {
    let counts = summary::refusals(log);
    let table = |title: &str, sites: fn(&CalleeCount) -> u64, top| {
        let mut own: Vec<_> = counts.iter().filter(|c| sites(c) > 0).collect();
        own.sort_by_key(|c| Reverse(sites(c)));
        let all = count(own.iter().map(|c| sites(c)).sum::<u64>(), "call site");
        let rows = own.iter().map(|c| {
            let reason = c.reason.map(ToString::to_string).unwrap_or_default();
            row![sites(c), reason, c.method]
        });
        Table::new(
            format!("{title}: {all}"),
            (&["sites", "reason", "callee"], 1),
            rows,
            top,
        )
    };
    let few = if top == usize::MAX { top } else { top.min(3) };
    let mut tables = vec![
        table("Inlining refusals by C2", |c| c.c2_sites, top),
        table(
            "Inlining refusals by C1, which matter little",
            |c| c.c1_sites,
            few,
        ),
    ];
    let either = table(
        "Inlining refusals by either",
        |c| c.sites - c.c1_sites - c.c2_sites,
        few,
    );
    tables.extend(Some(either).filter(|table| !table.rows.is_empty()));
    tables
}

fn hot_methods(log: &Log, top: usize) -> Option<Table> {
    let mut totals: BTreeMap<_, [u64; 2]> = BTreeMap::new();
    for method in log.jvms.iter().flat_map(|jvm| jvm.profile.methods()) {
        let [all, interpreted] = totals.entry(&method.site.method).or_default();
        *all += method.interpreted + method.compiled;
        *interpreted += method.interpreted;
    }
    let mut totals: Vec<_> = totals.into_iter().collect();
    totals.sort_by_key(|(_, samples)| Reverse(*samples));
    let total: u64 = log.jvms.iter().map(|jvm| jvm.profile.total).sum();
    let rows = totals.iter().map(|(method, [all, interpreted])| {
        let share = format!("{:.1}%", *all as f64 * 100.0 / total as f64);
        row![share, all, interpreted, method]
    });
    let title = format!(
        "Hot methods, with what they inlined: {}",
        count(total, "sample")
    );
    let header = &["share", "samples", "interpreted", "method"];
    (total > 0).then(|| Table::new(title, (header, 3), rows, top))
}
