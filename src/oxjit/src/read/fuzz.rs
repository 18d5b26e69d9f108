//! Seeded fuzzing of the readers. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` lengthen and vary it.

use std::io::{Cursor, Read};

use flate2::{Compression, read::GzEncoder};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::builder::LogBuilder;
use super::decorators::Stamp;
use super::line::{self, Head, Size};
use super::made_up::{self, Recording};
use super::{input, stream};
use crate::code::C2;
use crate::error::ReadError;
use crate::model::Log;

const TEXT: &str = include_str!("../../tests/command/logs/story.txt");
const XML: &str = include_str!("../../tests/command/logs/story.xml");

const HUGE_COUNT: &[u8] = b"\xff\xff\xff\xff\x0f";

#[rustfmt::skip]
const PIECES: &[&str] = &[
    " ", "       ", "\t", "\n", "\r\n", "0", "1", "4", "17", "99999999999999999999", "%", "b", "n",
    "-", "@", "::", "A::b", "(", ")", " (5 bytes)", " (native)", " (not loaded)", "[", "]", "é",
    "[0.5s]", "[18446744073709551615ms]", "[2030-01-01T00:00:00.000+0000]", "\\u", "\\ud800",
    "/0x", "\\->", "   made not entrant", ": not used", "   COMPILE SKIPPED: x", "   (intrinsic)",
    "callee changed to", "<", ">", "'", "&", "</parse>", "<parse method='2'>", "<fragment>",
    "<hotspot_log version='1'>", "<task_done success='0'/>", "<intrinsic id='_x'/>",
    "made not compilable on level 4 ", "C2:", "no compiler:", "<args>", "<late_inline method='3'>",
    "<jvms bci='1' method='2'/>", "</late_inline>", "<code_cache_full/>", "<call method='7'/>",
];

fn read(bytes: &[u8]) -> Result<Log, ReadError> {
    let mut builder = LogBuilder::new("*".parse().ok());
    stream::read(input::unpack(Cursor::new(bytes.to_vec()))?, &mut builder)?;
    builder.finish()
}

fn config() -> ProptestConfig {
    let mut config = ProptestConfig::default();
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(1);
    }
    config.failure_persistence = None;
    config
}

/// Any text gives a well-formed log or "no events"; none panics.
fn assert_survives(bytes: &[u8]) {
    assert_reads_or(bytes, |error| matches!(error, ReadError::NoEvents));
}

/// The story as `-Xlog:jit+compilation` would write it.
fn unified() -> String {
    let entries = TEXT
        .lines()
        .filter_map(|line| line.trim_start().split_once(' '));
    entries
        .map(|(ms, rest)| format!("[{ms}ms][debug][jit,compilation] {rest}\n"))
        .collect()
}

/// Overwrites bytes in place, so that sizes and offsets still lead the reader to the damage.
fn overwrite(bytes: &mut [u8], at: usize, damage: &[u8]) {
    bytes[at..]
        .iter_mut()
        .zip(damage)
        .for_each(|(byte, new)| *byte = *new);
}

fn damage() -> impl Strategy<Value = Vec<(Index, Vec<u8>)>> {
    let extremes = [
        HUGE_COUNT,
        b"\xff\xff\xff\xff\x07",
        &[0xff; 9],
        &[0],
        &[0x80],
        &[0x7f],
    ];
    let bytes = prop_oneof![
        select(extremes.map(Vec::from).to_vec()),
        prop::collection::vec(0..20u8, 1),
        prop::collection::vec(any::<u8>(), 1..4),
    ];
    prop::collection::vec((any::<Index>(), bytes), 1..4)
}

fn assert_reads_or(bytes: &[u8], expected: impl Fn(&ReadError) -> bool) {
    match read(bytes) {
        Ok(log) => {
            assert!(log.compilations.is_sorted_by_key(|c| c.at));
            assert!(log.invalidations.is_sorted_by_key(|i| i.at));
            assert_eq!(log.jvms.len(), log.runs as usize);
            crate::findings::find(&log, |_| true);
            assert!(log.compilations.iter().all(|c| c.code.tier <= C2));
        }
        Err(error) => assert!(expected(&error), "{error}"),
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn an_entry_reads_back_whatever_its_padding_and_prefix(
        foreign in "([a-z=.é]{1,9} ){0,3}",
        gap in " {1,9}",
        (time, id, bytes) in any::<(u32, u32, u32)>(),
        flags in "s? ?!? ?b?",
        tier in 1..=C2,
        class in "[a-zA-Z$_][a-zA-Z0-9$_./é]{0,20}",
        method in "[a-z<>$]{1,9}( [a-z]{1,5}){0,2}",
        osr_bci in any::<Option<u32>>(),
        message in select(&["", "   made not entrant", "   COMPILE SKIPPED: no (retry)"][..]),
    ) {
        let (mark, at) = osr_bci.map_or((" ", String::new()), |bci| ("%", format!(" @ {bci}")));
        let text = format!(
            "{foreign}{time}{gap}{id} {mark}{flags} {tier}{gap}{class}::{method}{at} \
             ({bytes} bytes){message}"
        );
        let mut entries = Vec::new();
        prop_assert_eq!(line::parse(&text, &mut entries), foreign.trim());
        let expected = line::Entry {
            head: Head::Compilation(line::Columns {
                stamp: Some(Stamp::Uptime(time.into())),
                time_column: true,
                id,
                tier: Some(tier),
                osr: osr_bci.is_some(),
            }),
            decorated: false,
            class: &class,
            method: &method,
            osr_bci,
            size: Size::Bytes(bytes),
            message,
        };
        prop_assert_eq!(entries, [expected]);
    }

    #[test]
    fn jumbled_pieces_of_the_grammar(pieces in prop::collection::vec(select(PIECES), 0..60)) {
        assert_survives(pieces.concat().as_bytes());
    }

    #[test]
    fn damaged_logs(
        log in select(vec![TEXT.to_owned(), XML.to_owned(), unified()]),
        edits in prop::collection::vec((any::<Index>(), 0..40usize, select(PIECES), any::<Option<u8>>()), 1..12),
    ) {
        let mut bytes = log.into_bytes();
        for (at, removed, piece, raw) in edits {
            let start = at.index(bytes.len());
            let end = bytes.len().min(start + removed);
            bytes.splice(start..end, piece.bytes().chain(raw));
        }
        assert_survives(&bytes);
    }

    #[test]
    fn damaged_recordings(varints: bool, chunks in 1..3usize, edits in damage()) {
        let whole = Recording::new(varints).bytes.repeat(chunks);
        // Each edit alone, as one that is noticed would hide the others; then all together.
        let mut with_all = whole.clone();
        let expected = |error: &ReadError| matches!(error, ReadError::Recording(_));
        for (at, damage) in edits {
            // Without its magic number, a file is read as text.
            let (at, mut bytes) = (4 + at.index(whole.len() - 4), whole.clone());
            overwrite(&mut bytes, at, &damage);
            overwrite(&mut with_all, at, &damage);
            assert_reads_or(&bytes, expected);
        }
        assert_reads_or(&with_all, expected);
    }

    #[test]
    fn damaged_gzip(log in select(vec![XML.into(), Recording::new(true).bytes]), edits in damage()) {
        let mut bytes = Vec::new();
        GzEncoder::new(&log[..], Compression::fast()).read_to_end(&mut bytes).unwrap();
        for (at, damage) in edits {
            let at = at.index(bytes.len());
            overwrite(&mut bytes, at, &damage);
        }
        assert_reads_or(&bytes, |error| {
            matches!(error, ReadError::Io(_) | ReadError::Recording(_) | ReadError::NoEvents)
        });
    }
}

#[test]
fn the_seeds_are_read_whole() {
    let log = read(unified().as_bytes()).unwrap();
    assert_eq!(log.format, crate::model::Format::UnifiedLogging);
    assert!(!log.compilations.is_empty());
    for varints in [true, false] {
        let log = read(&Recording::new(varints).bytes).unwrap();
        let (jvm, compilation) = (&log.jvms[0], &log.compilations[0]);
        assert_eq!((jvm.pid, jvm.profile.total), (Some(7), made_up::SAMPLES));
        assert_eq!(compilation.code.method.as_str(), "demo.App::work");
        assert_eq!(
            compilation.costly[0].callee.method.as_str(),
            "demo.App::größe"
        );
        assert_eq!(log.traps[0].reason.as_str(), "class_check");
    }
}

#[test]
fn every_count_of_a_recording_is_checked() {
    let Recording { bytes, counts, .. } = Recording::new(true);
    for at in counts {
        let mut bytes = bytes.clone();
        overwrite(&mut bytes, at, HUGE_COUNT);
        assert!(
            matches!(read(&bytes), Err(ReadError::Recording(_))),
            "byte {at}"
        );
    }
}

#[test]
fn a_type_that_has_no_end_or_no_content_is_damage() {
    for (fields, cause) in [("again:Stack", "contains itself"), ("", "has no fields")] {
        let error = read(&Recording::with_stack_fields(true, fields).bytes).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_recording_cut_at_any_byte_is_never_taken_for_whole() {
    let bytes = Recording::new(true).bytes;
    for end in 4..bytes.len() {
        assert!(matches!(read(&bytes[..end]), Err(ReadError::Recording(_))));
    }
    for end in [1, 15, 16, 68, bytes.len() - 1] {
        assert!(
            read(&[&bytes, &bytes[..end]].concat())
                .unwrap()
                .gaps
                .cut_off
        );
    }
}

#[test]
fn a_log_cut_at_any_byte_gives_a_prefix_of_its_events() {
    for source in [TEXT, XML] {
        let whole = read(source.as_bytes()).unwrap();
        for end in 0..source.trim_end().len() {
            let Ok(cut) = read(&source.as_bytes()[..end]) else {
                continue;
            };
            for (cut, whole) in cut.compilations.iter().zip(&whole.compilations) {
                assert_eq!(
                    (cut.code.id, &cut.code.method),
                    (whole.code.id, &whole.code.method)
                );
            }
            assert!(cut.compilations.len() <= whole.compilations.len());
            // A text log that ends with a whole line, or in the program's own, looks complete.
            let last_line = source[..end].rsplit('\n').next().unwrap();
            let detectable = source == XML || last_line.starts_with(' ');
            assert!(cut.gaps.cut_off || !detectable, "cut at {end}");
            assert!(
                cut.warnings().len() <= 1,
                "cut at {end}: {:?}",
                cut.warnings()
            );
        }
    }
}
