//! Finds hot calls in C2's code that are megamorphic, not inlined, or not made intrinsics.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};

use super::limits;
use super::{Finding, HOT_COUNT, HOT_SAMPLES, Kind, RUNS_PER_COUNT, Receiver, Run, SAMPLE_NS};
use crate::intrinsics::{self, Candidate};
use crate::model::{C2, CallSite, Format, HUGE_METHOD_BYTES, Outcome, Site};
use crate::name::Name;
use crate::profile::SiteSamples;
use crate::table::{count, grouped};

/// C2 inlines up to two receivers, or one that has this share of the calls, in percent.
const MAJOR_RECEIVER_PERCENT: u64 = 90;
const MAX_SHOWN_RECEIVERS: usize = 4;
const MEGAMORPHIC_ADVICE: &str = "Give each common receiver a call site of its own, with an \
    instanceof test or a copy of the caller, or sort the work by class.";

/// Where the recorder drops the samples in dispatch stubs, each one left stands for about this many.
const LOSSY_WEIGHT: u64 = 5;
const LOSSY_NOTE: &str =
    " Its true share is higher: before JDK 25, the recorder drops most samples of such a call.";

/// The samples that a megamorphic call would have if none were dropped. A few prove nothing by
/// themselves, unless its `count` bears them out.
fn with_dropped(run: &Run, samples: u64, count: u64) -> u64 {
    let lossy = run
        .jvm
        .feature_release()
        .is_some_and(|release| release < 25);
    match lossy && (samples >= HOT_SAMPLES || count >= HOT_COUNT) {
        true => samples * LOSSY_WEIGHT,
        false => samples,
    }
}

/// What a cure may save: nanoseconds for each call, and a part of the samples.
fn gain(kind: Kind) -> (f64, f64) {
    match kind {
        Kind::MissedIntrinsic => (20.0, 0.7),
        Kind::Megamorphic => (6.0, 0.2),
        _ => (3.0, 0.1),
    }
}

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
                .filter_map(|at| sampled_megamorphic(run, at)),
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
        _ if dispatches => megamorphic(call, at_site)?,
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

fn megamorphic(call: &CallSite, at_site: Option<&SiteSamples>) -> Option<Finding> {
    let (receivers, evidence) = match call.count {
        Some(total) => {
            let receivers = call.receivers.iter().cloned();
            let receivers: Vec<_> = receivers
                .map(|(class, count)| Receiver { class, count })
                .collect();
            let others = total.saturating_sub(receivers.iter().map(|r| r.count).sum());
            if receivers.is_empty() || others == 0 {
                return None;
            }
            let named = list(&receivers, total);
            let others = portion(others, total);
            (
                receivers,
                format!(
                    "Receivers: {named}, others {others}. HotSpot records the first two that it meets."
                ),
            )
        }
        None => {
            let receivers = at_site.map(sampled_receivers).unwrap_or_default();
            let evidence = sampled_evidence(&receivers);
            (receivers, format!("C2 left it a virtual call. {evidence}"))
        }
    };
    Some(Finding {
        title: format!(
            "A hot call to {} is megamorphic",
            call.callee.method.short()
        ),
        evidence,
        advice: MEGAMORPHIC_ADVICE.to_owned(),
        receivers,
        ..Finding::new(Kind::Megamorphic, None, 0.0)
    })
}

/// Samples show a megamorphic call even if it was compiled before the recording began.
fn sampled_megamorphic(run: &Run, at: &SiteSamples) -> Option<Finding> {
    let weight = with_dropped(run, at.samples, 0);
    if at.callees.len() < 3 || !run.is_hot(weight) {
        return None;
    }
    let receivers = sampled_receivers(at);
    let total: u64 = receivers.iter().map(|receiver| receiver.count).sum();
    let mut names = at
        .callees
        .keys()
        .filter_map(|callee| callee.as_str().rsplit("::").next());
    let name = names.next()?;
    // The targets of a method handle have different names, and are no receivers.
    if receivers[0].count * 100 >= total * MAJOR_RECEIVER_PERCENT
        || names.any(|other| other != name)
    {
        return None;
    }
    let note = if weight > at.samples { LOSSY_NOTE } else { "" };
    let cost = weight as f64 * SAMPLE_NS * gain(Kind::Megamorphic).1;
    Some(Finding {
        title: format!("A hot call to {} is megamorphic", Name::from(name)),
        evidence: format!(
            "{}. {}{note}",
            run.share(at.samples),
            sampled_evidence(&receivers)
        ),
        advice: MEGAMORPHIC_ADVICE.to_owned(),
        samples: Some(at.samples),
        receivers,
        ..Finding::new(Kind::Megamorphic, Some(at.site.clone()), cost)
    })
}

fn sampled_receivers(at: &SiteSamples) -> Vec<Receiver> {
    let receivers = at.callees.iter().map(|(callee, &count)| Receiver {
        class: callee.as_str().split("::").next().unwrap_or("").into(),
        count,
    });
    let mut receivers: Vec<_> = receivers.collect();
    receivers.sort_by_key(|receiver| (Reverse(receiver.count), receiver.class.clone()));
    receivers
}

fn sampled_evidence(receivers: &[Receiver]) -> String {
    let total = receivers.iter().map(|receiver| receiver.count).sum();
    let shown = list(
        &receivers[..receivers.len().min(MAX_SHOWN_RECEIVERS)],
        total,
    );
    match receivers.len() {
        0 => "No sample fell in a callee; an XML log would name the receivers.".to_owned(),
        1..=MAX_SHOWN_RECEIVERS => format!("Samples in its callees: {shown}."),
        all => format!(
            "Samples in its callees: {shown}, and {} more.",
            all - MAX_SHOWN_RECEIVERS
        ),
    }
}

fn list(receivers: &[Receiver], total: u64) -> String {
    let each = receivers
        .iter()
        .map(|r| format!("{} {}", r.class.short(), portion(r.count, total)));
    each.collect::<Vec<_>>().join(", ")
}

fn portion(part: u64, total: u64) -> String {
    format!(
        "{} ({:.0}%)",
        grouped(part),
        part as f64 * 100.0 / total.max(1) as f64
    )
}

#[cfg(test)]
mod tests {
    use crate::findings::{Kind, find};
    use crate::jvm::Jvm;
    use crate::model::{Format, Log, Settings, Site};
    use crate::profile::Mode;

    /// The receivers that are reported for one call site whose callees have these samples.
    fn receivers(callees: [(&str, usize); 3]) -> Vec<u64> {
        receivers_in(Jvm::default(), callees)
    }

    fn receivers_in(mut jvm: Jvm, callees: [(&str, usize); 3]) -> Vec<u64> {
        for (callee, samples) in callees {
            let frames =
                [callee, "A::caller"].map(|name| (Site::new(name.into(), Some(1)), Mode::Compiled));
            (0..samples).for_each(|_| jvm.profile.add(frames.clone().into_iter()));
        }
        let log = Log {
            format: Format::FlightRecording,
            recording: Some(Settings::default()),
            jvms: vec![jvm],
            ..Log::default()
        };
        let found = find(&log, |_| true)
            .into_iter()
            .filter(|f| f.kind == Kind::Megamorphic);
        found.flat_map(|f| f.receivers).map(|r| r.count).collect()
    }

    #[test]
    fn few_samples_count_for_more_where_the_recorder_drops_most() {
        for (version, expected) in [("17.0.15+6", &[2, 2, 2][..]), ("25+36", &[])] {
            let mut jvm = Jvm {
                version: Some(version.into()),
                ..Jvm::default()
            };
            (0..1000).for_each(|_| jvm.profile.add(std::iter::empty()));
            let callees = [("B::m", 2), ("C::m", 2), ("D::m", 2)];
            assert_eq!(receivers_in(jvm, callees), expected);
        }
    }

    #[test]
    fn samples_alone_show_a_megamorphic_call() {
        assert_eq!(
            receivers([("B::m", 20), ("C::m", 50), ("D::m", 30)]),
            [50, 30, 20]
        );
        assert!(receivers([("B::m", 50), ("C::m", 50), ("D::m", 0)]).is_empty());
        assert!(receivers([("B::m", 90), ("C::m", 5), ("D::m", 5)]).is_empty());
        assert!(receivers([("B::m", 20), ("C::n", 50), ("D::m", 30)]).is_empty());
    }
}
