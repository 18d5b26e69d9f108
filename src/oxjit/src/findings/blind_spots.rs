//! Says when the absence of a finding proves nothing.

use super::finding::Kind;
use super::rank;
use crate::jvm::Jvm;
use crate::model::{Format, Log, Settings};

/// Why a problem of this kind could exist and not be found.
pub fn blind_spot(log: &Log, kind: Kind) -> Option<&'static str> {
    if let Some(settings) = &log.recording {
        return of_recording(log, settings, kind);
    }
    match (log.format, kind) {
        (Format::LogCompilation, Kind::CodeCacheFull | Kind::DeoptLoop | Kind::GaveUp)
        | (Format::PrintCompilation, Kind::CodeCacheFull | Kind::GaveUp) => {
            log.why_events_may_be_missing()
        }
        (Format::LogCompilation, _) => {
            let of_jvm = || log.jvms.iter().find_map(|jvm| of_counts(jvm, kind));
            log.why_calls_may_be_missing().or_else(of_jvm)
        }
        _ => Some("a text log has no traps, no counts and few failures; use `oxjit run`"),
    }
}

/// Why a problem that was found could belong to a method that it does not name.
pub fn unknown_owner(log: &Log, kind: Kind) -> Option<&'static str> {
    let stackless = log.recording.as_ref().is_some_and(|set| !set.trap_stacks);
    (kind == Kind::DeoptLoop && stackless && !rank::find(log, |f| f.kind == kind).is_empty())
        .then_some(
            "a site elsewhere deoptimizes again and again, and the recording has no stacks to \
             show where it was inlined; use `oxjit record`",
        )
}

/// What the counts of a whole XML log may still fail to show.
fn of_counts(jvm: &Jvm, kind: Kind) -> Option<&'static str> {
    let counted = !jvm.profile.can_rank();
    match kind {
        Kind::NotC2 => (counted && jvm.uncounted_huge).then_some(
            "a method with a loop is too long to compile, and the log cannot tell if it is hot; use \
             `oxjit run --samples`",
        ),
        _ if jvm.mode() == Some("-Xcomp") => Some("-Xcomp compiles methods before they have counts"),
        Kind::Megamorphic if jvm.flag("TypeProfileWidth") == Some("0") || jvm.switch("UseTypeProfile") == Some(false) => {
            Some("a flag turns receiver profiles off")
        }
        _ => (counted && jvm.compiles_early()).then_some(
            "with lowered compile thresholds, counts do not tell what is hot; use \
             `oxjit run --samples`",
        ),
    }
}

fn of_recording(log: &Log, settings: &Settings, kind: Kind) -> Option<&'static str> {
    let sampled = log.jvms.iter().all(|jvm| jvm.profile.can_rank());
    let every_compilation = settings.has_every_compilation();
    match kind {
        _ if log.gaps.cut_off => Some("the recording is cut off"),
        Kind::CodeCacheFull if settings.code_cache => None,
        Kind::DeoptLoop if settings.deoptimizations => None,
        Kind::CodeCacheFull | Kind::DeoptLoop => Some("the recording has those events turned off"),
        Kind::GaveUp => Some("a recording does not say which methods the JVM will never compile"),
        _ if !sampled => Some("the recording has too few samples to tell what is hot"),
        _ if !every_compilation => Some("the recording omits short compilations"),
        _ if !settings.from_start => Some("most code was compiled before the recording began"),
        Kind::NotC2 => None,
        _ if !settings.inlining => Some("the recording has no inlining decisions"),
        _ => None,
    }
}
