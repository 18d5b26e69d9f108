//! Findings from samples that are made up.

use super::finding::Kind;
use super::rank::find;
use crate::code::Site;
use crate::jvm::Jvm;
use crate::model::{Format, Log, Settings};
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
