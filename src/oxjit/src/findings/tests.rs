//! Findings from samples that are made up.

use super::finding::Kind;
use super::rank::find;
use crate::code::{C2, Code, Site};
use crate::jvm::Jvm;
use crate::model::{CallSite, Compilation, Format, Log, Moment, Outcome, Settings};
use crate::profile::Mode;

fn recording_of(jvm: Jvm) -> Log {
    Log {
        format: Format::FlightRecording,
        recording: Some(Settings::default()),
        jvms: vec![jvm],
        ..Log::default()
    }
}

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
    let log = recording_of(jvm);
    let found = find(&log, |_| true)
        .into_iter()
        .filter(|f| f.kind == Kind::Megamorphic);
    found.flat_map(|f| f.receivers).map(|r| r.count).collect()
}

#[test]
fn few_samples_count_for_more_where_flight_recorder_drops_most() {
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

/// Adds samples in `callee` at `bci`, under a call from `A::run` at `call_bci`.
fn sample(jvm: &mut Jvm, call_bci: u32, callee: &str, bci: u32, samples: usize) {
    let frames = [(callee, bci), ("A::run", call_bci)]
        .map(|(name, bci)| (Site::new(name.into(), Some(bci)), Mode::Compiled));
    (0..samples).for_each(|_| jvm.profile.add(frames.clone().into_iter()));
}

fn refused(bci: u32, callee: &str, bytes: u32) -> CallSite {
    CallSite {
        site: Site::new("A::run".into(), Some(bci)),
        callee: Site {
            bytes: Some(bytes),
            ..Site::new(callee.into(), None)
        },
        outcome: Outcome::Refused("hot method too big".into()),
        count: Some(9000),
        count_here: 9000,
        receivers: Box::default(),
    }
}

#[test]
fn a_call_is_ranked_by_its_own_cost_and_not_by_the_work_of_its_callee() {
    let mut jvm = Jvm::default();
    sample(&mut jvm, 1, "B::busy", 0, 2);
    sample(&mut jvm, 1, "B::busy", 50, 698);
    sample(&mut jvm, 2, "B::brief", 0, 100);
    sample(&mut jvm, 2, "B::brief", 50, 200);
    sample(&mut jvm, 3, "B::tiny", 0, 250);
    let code = Code {
        id: 1,
        method: "A::run".into(),
        signature: None,
        bytes: None,
        tier: C2,
        osr: false,
        osr_bci: None,
        native_wrapper: false,
    };
    let log = Log {
        format: Format::LogCompilation,
        jvms: vec![jvm],
        compilations: vec![Compilation {
            code,
            at: Moment::default(),
            failure: None,
            machine_bytes: None,
            calls: Some(Box::default()),
            costly: [
                refused(1, "B::busy", 330),
                refused(2, "B::brief", 330),
                refused(3, "B::tiny", 60),
            ]
            .into(),
            tree: None,
        }],
        ..Log::default()
    };
    let found = find(&log, |_| true);
    let found: Vec<_> = found
        .iter()
        .map(|f| (f.samples, f.saving_percent, f.minor))
        .collect();
    assert_eq!(
        found,
        [
            (Some(250), Some(5.0), false),
            (Some(300), Some(1.3), true),
            (Some(700), Some(0.1), true)
        ]
    );
}

#[test]
fn a_dispatch_to_long_work_saves_little_where_samples_are_dropped_too() {
    for (version, at_entry, percent) in [
        ("17.0.15+6", 0, 0.0),
        ("17.0.15+6", 5, 15.0),
        ("25+36", 5, 5.0),
        ("25+36", 100, 70.0),
    ] {
        let mut jvm = Jvm {
            version: Some(version.into()),
            ..Jvm::default()
        };
        for callee in ["B::m", "C::m", "D::m"] {
            sample(&mut jvm, 1, callee, 0, at_entry);
            sample(&mut jvm, 1, callee, 50, 100 - at_entry);
        }
        let found = find(&recording_of(jvm), |_| true);
        assert_eq!(found[0].saving_percent, Some(percent), "{version}");
    }
}

#[test]
fn samples_tell_a_wide_dispatch_from_one_with_two_common_receivers() {
    for (common, by_design) in [(10, true), (200, false)] {
        let mut jvm = Jvm::default();
        for class in 0..8 {
            let samples = if class < 2 { common } else { 10 };
            sample(&mut jvm, 1, &format!("Node{class}::eval"), 0, samples);
        }
        let log = recording_of(jvm);
        let found: Vec<_> = find(&log, |_| true)
            .iter()
            .map(|f| (f.kind, f.by_design, f.minor))
            .collect();
        assert_eq!(found, [(Kind::Megamorphic, by_design, by_design)]);
    }
}
