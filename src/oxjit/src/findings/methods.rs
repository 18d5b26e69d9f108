//! Finds code that C2 never compiled: for want of room, of time, or because the JVM refused it.

use super::finding::{Finding, Kind, Limit};
use super::gave_up;
use super::run::{HOT_COUNT, RUNS_PER_COUNT, Run, SAMPLE_NS};
use super::tiers::{C1_GAIN, C1_NS, INTERPRETED_GAIN, INTERPRETED_NS, Tiers, same_method};
use crate::code::{C2, HUGE_METHOD_BYTES, Site};
use crate::jvm::Waiting;
use crate::name::Name;
use crate::profile::MethodSamples;
use crate::table::{count, grouped};
use crate::words;

/// After this many calls, C1 would have compiled a method of ordinary size.
const C1_THRESHOLD: u64 = 200;
/// A shorter wait in C2's queue is part of any warm-up.
const LONG_WAIT_MS: u64 = 1000;
pub fn find(run: &Run) -> Vec<Finding> {
    let tiers = Tiers::new(run);
    let mut findings: Vec<_> = cache_full(run).into_iter().collect();
    findings.extend(gave_up::find(run, &tiers));
    if let Some(flag) = flag_against_c2(run) {
        findings.push(c2_is_off(run, &flag));
    }
    if run.is_sampled() {
        let explained = |method: &&MethodSamples| {
            let mut sites = findings
                .iter()
                .filter(|f| !f.whole_jvm)
                .flat_map(|f| &f.site);
            sites.any(|site| same_method(site, &method.site))
        };
        let hot = run
            .jvm
            .profile
            .methods()
            .filter(|m| run.is_hot(m.interpreted + m.compiled));
        let slow = hot
            .filter(|m| !explained(m))
            .filter_map(|m| sampled(run, m, &tiers));
        findings.extend(slow.collect::<Vec<_>>());
    } else {
        let hot = run
            .jvm
            .huge
            .iter()
            .filter(|(_, runs)| **runs >= C1_THRESHOLD);
        let interpreted = hot.filter(|(method, _)| tiers.highest(method).is_none());
        findings.extend(interpreted.filter_map(|(method, runs)| counted_huge(run, method, *runs)));
        findings.extend(backlog(run));
    }
    findings
}

fn cache_full(run: &Run) -> Option<Finding> {
    let first_ms = run.jvm.cache_full?.first_ms;
    let mut evidence = match first_ms {
        Some(ms) => format!("The JVM stopped compiling at {}.", words::seconds(ms)),
        None => "The JVM stopped compiling at least once.".to_owned(),
    };
    if first_ms.is_some() && run.log.recording.is_none() {
        let later = run.compilations.iter().filter(|c| c.at.time_ms > first_ms);
        evidence += &match later.filter(|c| c.compiled_bytecode()).count() {
            0 => " Nothing was compiled after that.".to_owned(),
            n => format!(" Only {} followed.", count(n, "compilation")),
        };
    }
    let mut advice = "Raise -XX:ReservedCodeCacheSize".to_owned();
    if let Some(size) = run.jvm.flag("ReservedCodeCacheSize") {
        advice += &format!(" from {}", Name::from(size));
    }
    if run.jvm.switch("UseCodeCacheFlushing") == Some(false) {
        advice += ", and remove -XX:-UseCodeCacheFlushing";
    }
    Some(Finding {
        title: "The code cache filled up".to_owned(),
        evidence,
        advice: advice + ".",
        ..Finding::new(Kind::CodeCacheFull, None, f64::INFINITY)
    })
}

/// Another flag may overrule it, as `-XX:+TieredCompilation` does `-XX:+NeverActAsServerClassMachine`.
fn flag_against_c2(run: &Run) -> Option<String> {
    let unused = |_: &String| run.compilations.iter().all(|c| c.code.tier < C2);
    run.jvm.flag_against_c2().filter(unused)
}

fn c2_is_off(run: &Run, flag: &str) -> Finding {
    let own = |method: &MethodSamples| method.interpreted + method.compiled;
    let hottest = run.jvm.profile.methods().max_by_key(|m| (own(m), &m.site));
    let hottest = hottest.filter(|_| run.is_sampled());
    let mut evidence = format!("The JVM ran with {flag}.");
    if let Some(method) = hottest {
        evidence += &format!(
            " This is its hottest method, with {}.",
            run.share(own(method))
        );
    }
    Finding {
        title: "C2 is switched off, so no hot method reached it".to_owned(),
        evidence,
        advice: "Remove that flag, unless the program is so short that start-up matters more."
            .to_owned(),
        samples: hottest.map(own),
        whole_jvm: true,
        ..Finding::new(Kind::NotC2, hottest.map(|m| m.site.clone()), f64::MAX)
    }
}

fn not_c2(method: &Site, cost: f64, evidence: String, advice: &str) -> Finding {
    Finding {
        title: format!("{} is hot and never reached C2", method.method.short()),
        evidence,
        advice: advice.to_owned(),
        bytecode_bytes: method.bytes,
        ..Finding::new(Kind::NotC2, Some(method.clone()), cost)
    }
}

fn huge(run: &Run, method: &Site, cost: f64, heat: &str) -> Option<Finding> {
    let limited = run.jvm.switch("DontCompileHugeMethods") != Some(false);
    let bytes = method
        .bytes
        .filter(|bytes| limited && *bytes > HUGE_METHOD_BYTES)?;
    let evidence = format!(
        "{heat} It has {} bytes of bytecode, and HotSpot compiles no method of over 8,000.",
        grouped(bytes.into())
    );
    let advice = "Split it into smaller methods, or run with -XX:-DontCompileHugeMethods.";
    Some(Finding {
        limit: Some(Limit {
            flag: "DontCompileHugeMethods",
            value: HUGE_METHOD_BYTES.into(),
        }),
        ..not_c2(method, cost, evidence, advice)
    })
}

fn counted_huge(run: &Run, method: &Site, runs: u64) -> Option<Finding> {
    let cost = runs as f64 * RUNS_PER_COUNT * INTERPRETED_NS * f64::from(method.bytes?);
    let heat = format!(
        "It ran at least {} times, all in the interpreter.",
        grouped(runs)
    );
    Some(Finding {
        count: Some(runs),
        ..huge(run, method, cost, &heat)?
    })
}

fn sampled(run: &Run, samples: &MethodSamples, tiers: &Tiers) -> Option<Finding> {
    let all = samples.interpreted + samples.compiled;
    let reached = tiers.highest(&samples.site);
    let interpreted = samples.interpreted * 10 >= all * 8;
    let sees_c2 = run
        .log
        .recording
        .as_ref()
        .is_none_or(|s| s.has_every_compilation());
    // Tier 1 is where methods end that are too simple for C2 to improve.
    let profiling = sees_c2 && matches!(reached, Some(2 | 3));
    if reached == Some(C2) || !interpreted && !profiling {
        return None;
    }
    let (place, gain) = match interpreted {
        true => ("the interpreter", INTERPRETED_GAIN),
        false => ("C1's profiling code", C1_GAIN),
    };
    let mut method = Site {
        line: None,
        ..samples.site.clone()
    };
    let logged = run
        .jvm
        .huge
        .iter()
        .find(|(huge, _)| same_method(huge, &method));
    method.bytes = logged.map_or_else(
        || run.jvm.sources.locate(&method).bytes,
        |(huge, _)| huge.bytes,
    );
    let (cost, heat) = (
        all as f64 * SAMPLE_NS * gain,
        format!("{}, in {place}.", run.share(all)),
    );
    let queued = |waiting: &Waiting| same_method(&waiting.code.site(), &method);
    let (why, advice) = if run.jvm.cache_full.is_some() {
        (
            "The code cache was full.",
            "Raise -XX:ReservedCodeCacheSize.",
        )
    } else if run.jvm.waiting.iter().any(queued) {
        ("It was still in C2's queue at the end.", BACKLOG_ADVICE)
    } else if run
        .jvm
        .flags
        .iter()
        .any(|flag| flag.contains("CompileCommand") && flag.contains("exclude"))
        && interpreted
    {
        (
            "A CompileCommand may exclude it.",
            "Look at the JVM's -XX:CompileCommand flags.",
        )
    } else if interpreted && method.bytes.is_none() {
        (
            "The likely cause is its size: HotSpot compiles no method of over 8,000 bytes of bytecode.",
            "Give --classpath to see its size. Split it, or run with -XX:-DontCompileHugeMethods.",
        )
    } else {
        (
            "It was probably called too seldom, or the run was too short.",
            "Run for longer, or lower the thresholds with -XX:CompileThresholdScaling=0.5.",
        )
    };
    let other = || not_c2(&method, cost, format!("{heat} {why}"), advice);
    let finding = huge(run, &method, cost, &heat).unwrap_or_else(other);
    Some(Finding {
        samples: Some(all),
        ..finding
    })
}

const BACKLOG_ADVICE: &str = "Give the JVM more cores, or keep it running between jobs. For a \
    short run, -XX:TieredStopAtLevel=1 drops the slow profiling code.";

/// One finding for all the methods that waited long for C2, as they share a cause.
fn backlog(run: &Run) -> Option<Finding> {
    // A log that is cut off does not say which tasks left the queue.
    let end_ms = run.jvm.end_ms.filter(|_| !run.log.gaps.cut_off)?;
    if run.jvm.cache_full.is_some() || flag_against_c2(run).is_some() {
        return None;
    }
    let waited = |waiting: &Waiting| end_ms.saturating_sub(waiting.since_ms);
    let long: Vec<_> = run
        .jvm
        .waiting
        .iter()
        .filter(|w| waited(w) >= LONG_WAIT_MS)
        .collect();
    let first = long.iter().min_by_key(|waiting| waiting.code.id)?;
    // A method loses only for the part of the run that it spent waiting.
    let weight =
        |w: &&Waiting| f64::from(w.code.bytes.unwrap_or(0)) * waited(w) as f64 / end_ms as f64;
    let bytes: f64 = long.iter().map(weight).sum();
    let cost = bytes * HOT_COUNT as f64 * RUNS_PER_COUNT * C1_NS;
    Some(Finding {
        title: "C2 fell behind, and hot methods never reached it".to_owned(),
        evidence: format!(
            "When the JVM exited at {}, {} had waited over a second in C2's queue. This one \
             had waited longest, for {}.",
            words::seconds(end_ms),
            count(long.len(), "hot method"),
            words::seconds(waited(first)),
        ),
        advice: BACKLOG_ADVICE.to_owned(),
        count: Some(long.len() as u64),
        whole_jvm: long.iter().any(|waiting| !waiting.code.method.is_jdk()),
        ..Finding::new(Kind::NotC2, Some(first.code.site()), cost)
    })
}
