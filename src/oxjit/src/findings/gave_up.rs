//! Finds methods that a compiler failed on or was told to leave alone.

use std::collections::BTreeMap;

use super::finding::{Finding, Kind};
use super::run::{HOT_COUNT, RUNS_PER_COUNT, Run, SAMPLE_NS};
use super::tiers::{C1_GAIN, C1_NS, INTERPRETED_GAIN, INTERPRETED_NS, Tiers};
use crate::code::{C2, Site};
use crate::name::Name;

/// Failures after which the JVM tries again, or that are reported as a full code cache.
const PASSING_FAILURES: [&str; 8] = [
    "concurrent class loading",
    "dependenc",
    "state change",
    "flags change",
    "redefin",
    "code cache",
    "codecache",
    "shut down",
];

/// Why the JVM gave up on one method.
#[derive(Default)]
struct Refusal<'a> {
    failure: Option<&'a Name>,
    ban: Option<&'a Name>,
    tier: u8,
    osr_only: bool,
    count: Option<u64>,
    /// It was banned after it had been compiled, so its highest tier is no comfort.
    after_success: bool,
}

pub fn find(run: &Run, tiers: &Tiers) -> Vec<Finding> {
    let mut refusals: BTreeMap<Site, Refusal> = BTreeMap::new();
    let new = || Refusal {
        osr_only: true,
        ..Refusal::default()
    };
    for compilation in run.compilations {
        let Some(reason) = &compilation.failure else {
            continue;
        };
        let text = reason.as_str().to_ascii_lowercase();
        if !PASSING_FAILURES.iter().any(|words| text.contains(words)) {
            let refusal = refusals.entry(compilation.code.site()).or_insert_with(new);
            refusal.failure = Some(reason);
            refusal.tier = refusal.tier.max(compilation.code.tier);
            refusal.osr_only &= compilation.code.osr;
        }
    }
    for ban in run.bans {
        let refusal = refusals.entry(ban.site.clone()).or_insert_with(new);
        refusal.ban = Some(&ban.reason);
        refusal.tier = refusal.tier.max(ban.tier.unwrap_or(C2));
        refusal.osr_only &= ban.osr;
        refusal.count = refusal.count.max(ban.count);
        refusal.after_success |= !ban.osr && ban.tier.is_none_or(|tier| tier == C2);
    }
    let stuck = refusals.into_iter().filter_map(|(method, refusal)| {
        let reached = tiers.highest(&method);
        let lasting = refusal.after_success || reached < Some(refusal.tier);
        lasting.then(|| refused(run, method, &refusal, reached))
    });
    stuck.collect()
}

fn refused(run: &Run, method: Site, refusal: &Refusal, reached: Option<u8>) -> Finding {
    // After a failure, the ban's own reason only says that there was one.
    let generic = |ban: &&Name| ban.as_str().starts_with("MethodCompilable");
    let reason = refusal
        .ban
        .filter(|ban| !generic(ban))
        .or(refusal.failure)
        .or(refusal.ban);
    let reason = reason.map(Name::to_string).unwrap_or_default();
    let samples = run.is_sampled().then(|| run.jvm.profile.in_method(&method));
    let (ns, gain, fate) = match reached {
        None if run.log.recording.is_some() => (C1_NS, C1_GAIN, "slower code"),
        None => (INTERPRETED_NS, INTERPRETED_GAIN, "the interpreter"),
        Some(_) => (C1_NS, C1_GAIN, "C1's code"),
    };
    // Whatever reaches a compiler has run thousands of times.
    let calls = refusal.count.unwrap_or(0).max(HOT_COUNT) as f64;
    let by_count = calls * RUNS_PER_COUNT * ns * f64::from(method.bytes.unwrap_or(100));
    let cost = samples.map_or(by_count, |samples| samples as f64 * SAMPLE_NS * gain);
    let compiler = if refusal.tier == C2 { "C2" } else { "C1" };
    let what = if refusal.osr_only {
        "a running loop of it"
    } else {
        "it"
    };
    let heat = samples.map(|samples| format!("{}. ", run.share(samples)));
    let has = |words: &[&str]| words.iter().any(|word| reason.contains(word));
    let advice = if has(&["CompileCommand", "CompilerOracle", "directive"]) {
        "Remove the CompileCommand or compiler directive that excludes it."
    } else if has(&["calling sequence"]) {
        "Pass fewer arguments, here or to the method that it calls."
    } else if has(&["Cutoff", "give up"]) {
        "It deoptimized too often. Follow it with --method, and cure its traps."
    } else if has(&["monitor", "lock"]) {
        "Its bytecode pairs locks in a way that the JIT cannot prove; look at the tool that wrote it."
    } else if refusal.osr_only {
        "Move the loop, or its body, into a method of its own."
    } else {
        "Split it into smaller methods."
    };
    Finding {
        title: format!("The JIT gave up on {}", method.method.short()),
        evidence: format!(
            "{}{compiler} will not compile {what}: {reason}. It is left to {fate}.",
            heat.unwrap_or_default()
        ),
        advice: advice.to_owned(),
        count: refusal.count,
        samples,
        bytecode_bytes: method.bytes,
        ..Finding::new(Kind::GaveUp, Some(method), cost)
    }
}
