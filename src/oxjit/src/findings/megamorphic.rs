//! Describes calls that have more receiver classes than C2 inlines.

use std::cmp::Reverse;

use super::finding::{Finding, Kind, Receiver};
use super::run::{HOT_COUNT, HOT_SAMPLES, Run, SAMPLE_NS};
use crate::model::CallSite;
use crate::name::Name;
use crate::profile::SiteSamples;
use crate::table::grouped;

/// C2 inlines up to two receivers, or one that has this share of the calls, in percent.
const MAJOR_RECEIVER_PERCENT: u64 = 90;
const MAX_SHOWN_RECEIVERS: usize = 4;
const MEGAMORPHIC_ADVICE: &str = "Give each common receiver a call site of its own, with an \
    instanceof test or a copy of the caller, or sort the work by class.";

/// Where Flight Recorder drops the samples in dispatch stubs, each one left stands for about this many.
const LOSSY_WEIGHT: u64 = 5;
pub const LOSSY_NOTE: &str =
    " Its true share is higher: before JDK 25, Flight Recorder drops most samples of such a call.";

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

/// What a cure may save: nanoseconds for each call, and a part of the samples.
pub fn gain(kind: Kind) -> (f64, f64) {
    match kind {
        Kind::MissedIntrinsic => (20.0, 0.7),
        Kind::Megamorphic => (6.0, 0.2),
        _ => (3.0, 0.1),
    }
}

pub fn from_call(call: &CallSite, at_site: Option<&SiteSamples>) -> Option<Finding> {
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
