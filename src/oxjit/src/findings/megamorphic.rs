//! Describes calls that have more receiver classes than C2 inlines.

use std::cmp::Reverse;

use super::finding::{Finding, Kind, Receiver};
use super::run::{HOT_COUNT, HOT_SAMPLES, Run};
use super::saving::{Cure, Saving};
use crate::model::CallSite;
use crate::name::Name;
use crate::profile::SiteSamples;
use crate::table::grouped;

/// C2 inlines up to two receivers, or one that has this share of the calls, in percent.
const MAJOR_RECEIVER_PERCENT: u64 = 90;
const MAX_SHOWN_RECEIVERS: usize = 4;
/// A dispatch over this many classes is by design, if a test for two of them would catch under
/// `FEW_CALLS_PERCENT` of the calls.
const MANY_CLASSES: usize = 6;
const FEW_CALLS_PERCENT: u64 = 30;
/// Fewer samples say nothing of how the time is spread over the callees.
const MIN_CALLEE_SAMPLES: u64 = 20;
const BY_DESIGN_ADVICE: &str = "Leave it. As in an interpreter or a visitor, no test for a few \
    classes would catch most calls. Only fewer dispatches would help, as with larger operations \
    or generated code.";
const MEGAMORPHIC_ADVICE: &str = "Give each common receiver a call site of its own, with an \
    instanceof test or a copy of the caller, or sort the work by class.";

/// Where Flight Recorder drops the samples in dispatch stubs, each one left stands for about this many.
/// Beside JDK 25, which drops none, a parser gave 2 and a loop of tiny calls 5.
const LOSSY_WEIGHT: u64 = 3;
pub const LOSSY_NOTE: &str =
    " Before JDK 25, Flight Recorder drops most samples of the dispatch itself.";

/// The samples that a megamorphic call would have if none were dropped. A few prove nothing by
/// themselves, unless its `count` bears them out.
pub fn with_dropped(run: &Run, samples: u64, count: u64) -> u64 {
    let lossy = run
        .jvm
        .feature_release()
        .is_some_and(|release| release < 25);
    match lossy && (samples >= HOT_SAMPLES || count >= HOT_COUNT) {
        true => samples * LOSSY_WEIGHT,
        false => samples,
    }
}

/// What a direct call would save. The samples that are dropped are those of the call itself, so
/// the callee's own work counts for no more than it was seen to take.
pub fn saving(run: &Run, at: &SiteSamples, count: u64) -> Saving {
    let at_call = with_dropped(run, at.at_call, count);
    let samples = at.samples - at.at_call + at_call;
    Cure::DIRECT_CALL.by_samples(run, samples as f64, Some(at_call))
}

/// `overrides` is how many compiled methods have the name and the descriptor of the callee.
pub fn from_call(
    call: &CallSite,
    at_site: Option<&SiteSamples>,
    overrides: usize,
) -> Option<Finding> {
    let sampled = at_site.map(sampled_receivers).unwrap_or_default();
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
            let evidence = sampled_evidence(&sampled);
            (
                sampled.clone(),
                format!("C2 left it a virtual call. {evidence}"),
            )
        }
    };
    let by_design = match call.count {
        // The two that HotSpot met first may be rare beside a third, which only samples show.
        Some(total) => {
            let known: u64 = receivers.iter().map(|receiver| receiver.count).sum();
            overrides.max(sampled.len()) >= MANY_CLASSES
                && known * 100 < total * FEW_CALLS_PERCENT
                && !is_led_by(1, &sampled)
        }
        None => is_spread(&sampled),
    };
    Some(finding(
        &call.callee.method.short(),
        evidence,
        receivers,
        by_design,
    ))
}

fn finding(callee: &Name, evidence: String, receivers: Vec<Receiver>, by_design: bool) -> Finding {
    let (how, advice) = match by_design {
        true => (" by design", BY_DESIGN_ADVICE),
        false => ("", MEGAMORPHIC_ADVICE),
    };
    Finding {
        title: format!("A hot call to {callee} is megamorphic{how}"),
        evidence,
        advice: advice.to_owned(),
        receivers,
        by_design,
        ..Finding::new(Kind::Megamorphic, None, 0.0)
    }
}

/// Whether the first `few` callees are known to have two thirds of the samples.
fn is_led_by(few: usize, sampled: &[Receiver]) -> bool {
    let among = |n| sampled.iter().take(n).map(|r| r.count).sum::<u64>();
    let all = among(sampled.len());
    all >= MIN_CALLEE_SAMPLES && among(few) * 3 >= all * 2
}

fn is_spread(sampled: &[Receiver]) -> bool {
    sampled.len() >= MANY_CLASSES && !is_led_by(2, sampled)
}

/// Samples show a megamorphic call even if it was compiled before the recording began.
pub fn from_samples(run: &Run, at: &SiteSamples) -> Option<Finding> {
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
    let evidence = format!(
        "{}. {}{note}",
        run.share(at.samples),
        sampled_evidence(&receivers)
    );
    let by_design = is_spread(&receivers);
    Some(Finding {
        site: Some(at.site.clone()),
        whole_jvm: false,
        samples: Some(at.samples),
        cost: saving(run, at, 0).ns,
        ..finding(&Name::from(name), evidence, receivers, by_design)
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
