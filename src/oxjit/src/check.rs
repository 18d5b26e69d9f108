//! `oxjit check`: assertions for CI that tell "no" from "the log cannot say".

use clap::ValueEnum;

use crate::cli::Conditions;
use crate::code::{C2, Code};
use crate::findings::{self, Finding, Kind};
use crate::model::{Call, Cause, Log, Outcome};
use crate::pattern::Pattern;
use crate::table::count;

/// Ordered so that the greatest of several is their joint verdict.
#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
enum Verdict {
    Holds,
    CannotTell,
    Fails,
}

type Answer = (Verdict, String);

/// Returns the exit code, and a line for each condition.
pub fn check(mut log: Log, conditions: &Conditions) -> (i32, String) {
    let mut answers = Vec::new();
    for method in &conditions.reaches_c2 {
        answers.push((format!("reaches-c2 {method}"), reaches_c2(&log, method)));
    }
    let kinds = match conditions.no_findings {
        true => Kind::value_variants(),
        false => &conditions.no_finding,
    };
    let found = findings::find(&log, |finding| {
        let named = conditions.method.iter().all(|p| finding.matches(p));
        named && !(conditions.hide_jdk && finding.is_in_jdk())
    });
    // Gaps are taken before the log is narrowed, as code in scope may be inlined anywhere.
    let gaps: Vec<_> = kinds
        .iter()
        .map(|&kind| {
            let scoped = conditions.method.is_some();
            findings::blind_spot(&log, kind)
                .or_else(|| scoped.then(|| findings::unknown_owner(&log, kind))?)
        })
        .collect();
    let mut scope = String::new();
    if let Some(pattern) = &conditions.method {
        log.retain(|name| pattern.matches(name));
        scope = format!(" in {pattern}");
    }
    if conditions.hide_jdk {
        log.retain(|name| !name.is_jdk());
        scope += " outside the JDK";
    }
    // A mistyped --method must not pass for "no deoptimizations".
    let nothing_in_scope =
        conditions.method.is_some() && log.compilations.is_empty() && log.invalidations.is_empty();
    let scoped = |answer| match nothing_in_scope {
        true => (
            Verdict::CannotTell,
            "no compiled method matches --method".to_owned(),
        ),
        false => answer,
    };
    for callee in &conditions.intrinsic {
        answers.push((
            format!("intrinsic {callee}{scope}"),
            scoped(intrinsic(&log, callee)),
        ));
    }
    for &limit in &conditions.max_deopts {
        answers.push((
            format!("max-deopts {limit}{scope}"),
            scoped(max_deopts(&log, limit)),
        ));
    }
    for (&kind, gap) in kinds.iter().zip(gaps) {
        let answer = match no_finding(&log, &found, kind, gap) {
            failure @ (Verdict::Fails, _) => failure,
            other => scoped(other),
        };
        answers.push((format!("no-finding {kind}{scope}"), answer));
    }

    let mut lines = String::new();
    if answers.is_empty() {
        lines += "ok       the log is readable; no condition was given\n";
    }
    for (condition, (verdict, detail)) in &answers {
        let label = match verdict {
            Verdict::Holds => "ok",
            Verdict::CannotTell => "unknown",
            Verdict::Fails => "FAILED",
        };
        lines += &format!("{label:8} {condition}: {detail}\n");
    }
    let code = match answers.iter().map(|(_, answer)| answer.0).max() {
        None | Some(Verdict::Holds) => 0,
        Some(Verdict::Fails) => 1,
        Some(Verdict::CannotTell) => crate::error::TROUBLE,
    };
    (code, lines)
}

/// What was looked for is absent. That is a "no" only if the log has no gap to hide it in.
fn absent(gap: Option<&str>, detail: String) -> Answer {
    match gap {
        Some(gap) => (Verdict::CannotTell, format!("not seen, but {gap}")),
        None => (Verdict::Fails, detail),
    }
}

fn no_finding(log: &Log, found: &[Finding], kind: Kind, gap: Option<&str>) -> Answer {
    let mut of_kind = found.iter().filter(|finding| finding.kind == kind);
    let Some(worst) = of_kind.next().map(|finding| finding.located(log)) else {
        return match gap {
            Some(gap) => (Verdict::CannotTell, format!("none seen, but {gap}")),
            None => (Verdict::Holds, "none".to_owned()),
        };
    };
    let mut detail = worst.title;
    if let Some(site) = worst.site {
        detail += &format!(", at {site}");
    }
    match of_kind.count() {
        0 => (Verdict::Fails, detail),
        more => (Verdict::Fails, format!("{detail}; and {more} more")),
    }
}

fn intrinsic(log: &Log, callee: &Pattern) -> Answer {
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

fn reaches_c2(log: &Log, method: &Pattern) -> Answer {
    let own = || {
        log.compilations
            .iter()
            .filter(|c| method.matches(&c.code.method))
    };
    // An invalidation or a trap proves that the code existed, even if its own line is lost.
    let invalidated = log
        .invalidations
        .iter()
        .map(|invalidation| &invalidation.code);
    let trapped = log.traps.iter().map(|trap| &trap.code);
    let best = own()
        .filter(|compilation| compilation.failure.is_none())
        .map(|compilation| &compilation.code)
        .chain(
            invalidated
                .chain(trapped)
                .filter(|code| method.matches(&code.method)),
        )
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
    if let Some(ban) = log
        .bans
        .iter()
        .rfind(|ban| method.matches(&ban.site.method))
    {
        detail += &format!("; it was {}", crate::words::ban(ban));
    }
    let huge = log.jvms.iter().flat_map(|jvm| &jvm.huge);
    if best.is_none()
        && huge
            .into_iter()
            .any(|(site, _)| method.matches(&site.method))
    {
        detail += "; it is over the limit of 8,000 bytes of bytecode";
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

fn max_deopts(log: &Log, limit: usize) -> Answer {
    let certain = log.invalidated(Cause::Deoptimized).count();
    let unexplained = log.invalidated(Cause::Unknown).count();
    let torn = usize::try_from(log.gaps.torn_events).unwrap_or(usize::MAX);
    let found = count(certain, "deoptimization");
    if certain > limit {
        return (Verdict::Fails, found);
    }
    // Torn lines hide a bounded number of events, and a missing start or end any number.
    let unbounded = log.why_any_number_may_be_missing().is_some();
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
