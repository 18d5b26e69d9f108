//! Finds hot calls in C2's code that are megamorphic, not inlined, or not made intrinsics.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};

use super::finding::{Finding, Kind};
use super::limits;
use super::megamorphic::{self, LOSSY_NOTE, gain, with_dropped};
use super::run::{HOT_COUNT, RUNS_PER_COUNT, Run, SAMPLE_NS};
use crate::code::{C2, HUGE_METHOD_BYTES, Site};
use crate::intrinsics::{self, Candidate};
use crate::model::{CallSite, Format, Outcome};
use crate::name::Name;
use crate::table::{count, grouped};

pub fn find(run: &Run) -> Vec<Finding> {
    // Only the last code for each method and loop is what the program went on with.
    let mut latest = HashMap::default();
    let mut long_running = HashSet::default();
    for c in run.compilations.iter().filter(|c| c.compiled_bytecode()) {
        if c.code.osr {
            long_running.insert((&c.code.method, &c.code.signature));
        }
        if c.code.tier == C2 && c.calls.is_some() {
            let code = &c.code;
            latest.insert((&code.method, &code.signature, code.osr, code.osr_bci), c);
        }
    }
    let mut findings = Vec::new();
    // Of two compilations that show a fault equally, the newer one is reported.
    let mut latest: Vec<_> = latest.into_values().collect();
    latest.sort_by_key(|compilation| Reverse(compilation.code.id));
    for compilation in latest {
        for call in &compilation.costly {
            let Some(mut finding) = examine(run, call) else {
                continue;
            };
            // Beside a loop that runs long enough for OSR, the call costs nothing.
            let loops = long_running.contains(&(&call.callee.method, &call.callee.signature));
            if !(loops && finding.kind == Kind::NotInlined && run.is_sampled()) {
                finding.compiled_in = Some(compilation.code.method.clone());
                findings.push(finding);
            }
        }
    }
    if run.log.format == Format::FlightRecording && run.is_sampled() {
        findings.extend(
            run.jvm
                .profile
                .sites()
                .filter_map(|at| megamorphic::from_samples(run, at)),
        );
    }
    findings.retain(run.wanted);
    one_for_each_cure(findings)
}

/// A site is inlined into many compilations, and one callee may be refused at many sites.
fn one_for_each_cure(mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.sort_by(|a, b| {
        let place = |f: &Finding| {
            (
                f.compiled_in.is_none(),
                f.site.clone(),
                f.compiled_in.clone(),
            )
        };
        b.cost
            .total_cmp(&a.cost)
            .then_with(|| place(a).cmp(&place(b)))
    });
    let mut sites = HashSet::default();
    findings.retain(|finding| {
        let callee = finding
            .callee
            .clone()
            .filter(|_| finding.kind != Kind::Megamorphic);
        sites.insert((finding.kind, finding.site.clone(), callee))
    });
    let mut kept: Vec<(Finding, u64)> = Vec::new();
    let mut by_callee = HashMap::default();
    for finding in findings {
        let site = finding
            .site
            .clone()
            .filter(|_| finding.kind == Kind::Megamorphic);
        // The user's own calls are kept apart from the JDK's, which are out of reach.
        let key = (
            finding.kind,
            finding.callee.clone(),
            finding.bytecode_bytes,
            site,
            finding.is_in_jdk(),
        );
        let index = *by_callee.entry(key).or_insert(kept.len());
        match kept.get_mut(index) {
            Some((first, others)) => {
                (first.cost, *others) = (first.cost + finding.cost, *others + 1)
            }
            None => kept.push((finding, 0)),
        }
    }
    let with_others = kept.into_iter().map(|(mut finding, others)| {
        if others > 0 {
            finding.evidence += &format!(" The same goes for {}.", count(others, "other hot site"));
        }
        finding
    });
    with_others.collect()
}

fn examine(run: &Run, call: &CallSite) -> Option<Finding> {
    let at_site = run.jvm.profile.at(&call.site);
    let samples = run.is_sampled().then(|| at_site.map_or(0, |at| at.samples));
    let dispatches =
        matches!(&call.outcome, Outcome::Refused(why) if why.as_str() == "virtual call");
    let weight = samples.map(|samples| match dispatches {
        true => with_dropped(run, samples, call.count_here),
        false => samples,
    });
    if !weight.map_or(call.count_here >= HOT_COUNT, |weight| run.is_hot(weight)) {
        return None;
    }
    let callee = &call.callee;
    let candidate = intrinsics::candidate(&callee.method, || callee.signature.clone());
    let mut finding = match (&call.outcome, candidate) {
        (_, Some(candidate)) => missed_intrinsic(run, call, candidate),
        _ if dispatches => megamorphic::from_call(call, at_site)?,
        (Outcome::Refused(why), _) => not_inlined(run, callee, why)?,
        _ => return None,
    };
    let heat = [
        samples.map(|samples| run.share(samples)),
        call.count
            .map(|n| format!("{} calls before it was compiled", grouped(n))),
    ];
    let heat: Vec<_> = heat.into_iter().flatten().collect();
    finding.evidence = format!("{}. {}", heat.join("; "), finding.evidence);
    if weight != samples {
        finding.evidence += LOSSY_NOTE;
    }
    let (ns, part) = gain(finding.kind);
    finding.cost = match weight {
        Some(weight) => weight as f64 * SAMPLE_NS * part,
        None => call.count_here as f64 * RUNS_PER_COUNT * ns,
    };
    (finding.count, finding.samples) = (call.count, samples);
    finding.callee = Some(callee.method.clone());
    (finding.site, finding.whole_jvm) = (Some(call.site.clone()), false);
    Some(finding)
}

fn not_inlined(run: &Run, callee: &Site, reason: &Name) -> Option<Finding> {
    let bytes = callee
        .bytes
        .or_else(|| run.jvm.sources.locate(callee).bytes);
    // That it is never compiled at all is the larger problem, and a finding of its own.
    if bytes > Some(HUGE_METHOD_BYTES) && run.jvm.switch("DontCompileHugeMethods") != Some(false) {
        return None;
    }
    let obstacle = limits::obstacle(reason.as_str(), &callee.method, run.jvm)?;
    let size = bytes.map_or("bytecode of unknown size".to_owned(), |bytes| {
        format!("{} bytes of bytecode", grouped(bytes.into()))
    });
    Some(Finding {
        title: format!("C2 did not inline a hot call to {}", callee.method.short()),
        evidence: format!("The callee has {size}; {}.", obstacle.cause),
        advice: obstacle.advice,
        bytecode_bytes: bytes,
        limit: obstacle.limit,
        ..Finding::new(Kind::NotInlined, None, 0.0)
    })
}

fn missed_intrinsic(run: &Run, call: &CallSite, candidate: Candidate) -> Finding {
    let jvm = run.jvm;
    let listed = ["DisableIntrinsic", "ControlIntrinsic"].into_iter();
    let mut listed = listed.filter_map(|flag| Some(format!("-XX:{flag}={}", jvm.flag(flag)?)));
    let switches = candidate.flag.into_iter().chain(["InlineNatives"]);
    let mut off = switches.filter(|flag| jvm.switch(flag) == Some(false));
    let culprit = off
        .next()
        .map(|flag| format!("-XX:-{flag}"))
        .or_else(|| listed.next());
    let advice = match (
        culprit,
        candidate.flag.filter(|flag| flag.starts_with("Use")),
    ) {
        (Some(flag), _) => format!("Run without {}.", Name::from(flag.as_str())),
        (None, Some(flag)) => format!(
            "See whether {flag} is on in `java -XX:+UnlockDiagnosticVMOptions \
             -XX:+PrintFlagsFinal`. The JVM turns it off if the CPU lacks the instructions."
        ),
        (None, None) => "Look for traps at this site: C2 drops an intrinsic whose guard has \
            failed, as after an overflow or a bad index."
            .to_owned(),
    };
    Finding {
        title: format!(
            "A hot call to {} did not become an intrinsic",
            call.callee.method.short()
        ),
        evidence: format!(
            "C2 normally replaces this method with special code; here it was {}.",
            call.outcome
        ),
        advice,
        ..Finding::new(Kind::MissedIntrinsic, None, 0.0)
    }
}
