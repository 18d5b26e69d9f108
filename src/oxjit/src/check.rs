//! `oxjit check`: assertions for CI that tell "no" from "the log cannot say".

use crate::cli::Conditions;
use crate::model::{C2, Call, Cause, Code, Log, Outcome};
use crate::pattern::Pattern;
use crate::table::count;

/// Ordered so that the greatest of several is their joint verdict.
#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
enum Verdict {
    Holds,
    CannotTell,
    Fails,
}

type Finding = (Verdict, String);

/// Returns the exit code, and a line for each condition.
pub fn check(mut log: Log, conditions: &Conditions) -> (i32, String) {
    let mut findings = Vec::new();
    for method in &conditions.reaches_c2 {
        findings.push((format!("reaches-c2 {method}"), reaches_c2(&log, method)));
    }
    let mut scope = String::new();
    if let Some(pattern) = &conditions.method {
        log.retain(|name| pattern.matches(name));
        scope = format!(" in {pattern}");
    }
    // A mistyped --method must not pass for "no deoptimizations".
    let nothing_in_scope = log.compilations.is_empty() && log.invalidations.is_empty();
    let scoped = |finding| match nothing_in_scope {
        true => (
            Verdict::CannotTell,
            "no compiled method matches --method".to_owned(),
        ),
        false => finding,
    };
    for callee in &conditions.intrinsic {
        findings.push((
            format!("intrinsic {callee}{scope}"),
            scoped(intrinsic(&log, callee)),
        ));
    }
    for &limit in &conditions.max_deopts {
        findings.push((
            format!("max-deopts {limit}{scope}"),
            scoped(max_deopts(&log, limit)),
        ));
    }

    let mut lines = String::new();
    if findings.is_empty() {
        lines += "ok       the log is readable; no condition was given\n";
    }
    for (condition, (verdict, detail)) in &findings {
        let label = match verdict {
            Verdict::Holds => "ok",
            Verdict::CannotTell => "unknown",
            Verdict::Fails => "FAILED",
        };
        lines += &format!("{label:8} {condition}: {detail}\n");
    }
    let code = match findings.iter().map(|(_, finding)| finding.0).max() {
        None | Some(Verdict::Holds) => 0,
        Some(Verdict::Fails) => 1,
        Some(Verdict::CannotTell) => crate::TROUBLE,
    };
    (code, lines)
}

/// What was looked for is absent. That is a "no" only if the log has no gap to hide it in.
fn absent(gap: Option<&str>, detail: String) -> Finding {
    match gap {
        Some(gap) => (Verdict::CannotTell, format!("not seen, but {gap}")),
        None => (Verdict::Fails, detail),
    }
}

fn intrinsic(log: &Log, callee: &Pattern) -> Finding {
    let calls: Vec<_> = log
        .calls()
        .filter(|(_, call, _)| callee.matches(&call.callee))
        .collect();
    let applied = calls.iter().filter(|(_, call, _)| call.is_intrinsic());
    let sites: u64 = applied.map(|(_, _, sites)| u64::from(*sites)).sum();
    if sites > 0 {
        return (
            Verdict::Holds,
            format!("applied at {}", count(sites, "call site")),
        );
    }
    let detail = match calls.last() {
        Some((_, call, _)) => format!("never applied; the last call was {}", call.outcome),
        None => "no compiled code calls it".to_owned(),
    };
    absent(log.why_calls_may_be_missing(), detail)
}

fn reaches_c2(log: &Log, method: &Pattern) -> Finding {
    let own = || {
        log.compilations
            .iter()
            .filter(|c| method.matches(&c.code.method))
    };
    // An invalidation proves that the code existed, even if its own line is lost.
    let invalidated = log
        .invalidations
        .iter()
        .map(|invalidation| &invalidation.code);
    let best = own()
        .filter(|compilation| compilation.failure.is_none())
        .map(|compilation| &compilation.code)
        .chain(invalidated.filter(|code| method.matches(&code.method)))
        .max_by_key(|code| (code.tier, !code.osr));
    let mut detail = match best {
        Some(code) if code.tier == C2 => {
            let kind = if code.osr { ", OSR only" } else { "" };
            return (
                Verdict::Holds,
                format!("{} is #{}{kind}", code.method, code.id),
            );
        }
        Some(code) if code.native_wrapper => "it is a native method".to_owned(),
        Some(code) => format!("its highest tier is {}", code.tier),
        None => "it was never compiled".to_owned(),
    };
    if let Some(reason) = own().rev().find_map(|c| c.failure.as_ref()) {
        detail += &format!("; a compilation failed: {reason}");
    }
    let inlined_by_c2 = |(code, call, _): (Option<&Code>, &Call, u32)| {
        code.is_some_and(|code| code.tier == C2)
            && call.outcome == Outcome::Inlined
            && method.matches(&call.callee)
    };
    if log.calls().any(inlined_by_c2) {
        detail += "; C2 did inline it into a caller";
    }
    absent(log.why_events_may_be_missing(), detail)
}

fn max_deopts(log: &Log, limit: usize) -> Finding {
    let certain = log.invalidated(Cause::Deoptimized).count();
    let unexplained = log.invalidated(Cause::Unknown).count();
    let torn = usize::try_from(log.gaps.torn_events).unwrap_or(usize::MAX);
    let found = count(certain, "deoptimization");
    if certain > limit {
        return (Verdict::Fails, found);
    }
    // Torn lines hide a bounded number of events, and a missing start or end any number.
    let unbounded = log.gaps.cut_off || log.gaps.starts_late || log.gaps.other_format;
    if !unbounded && (certain + unexplained).saturating_add(torn) <= limit {
        return (Verdict::Holds, found);
    }
    let doubt = log.why_events_may_be_missing().map_or_else(
        || {
            format!(
                "the log gives no cause for {}",
                count(unexplained, "more invalidation")
            )
        },
        str::to_owned,
    );
    (Verdict::CannotTell, format!("{found}, but {doubt}"))
}
