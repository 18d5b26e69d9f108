//! Seeded fuzzing of the readers. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` lengthen and vary it.

use std::io::Cursor;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::builder::LogBuilder;
use super::decorators::Stamp;
use super::line::{self, Head, Size};
use super::{input, stream};
use crate::code::C2;
use crate::error::ReadError;
use crate::model::Log;

const TEXT: &str = include_str!("../../tests/command/logs/story.txt");
const XML: &str = include_str!("../../tests/command/logs/story.xml");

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

/// Any input gives a well-formed log or "no events"; none panics.
fn assert_survives(bytes: &[u8]) {
    match read(bytes) {
        Ok(log) => {
            assert!(log.compilations.is_sorted_by_key(|c| c.at));
            assert!(log.invalidations.is_sorted_by_key(|i| i.at));
            assert_eq!(log.jvms.len(), log.runs as usize);
            crate::findings::find(&log, |_| true);
            assert!(log.compilations.iter().all(|c| c.code.tier <= C2));
        }
        Err(error) => assert!(matches!(error, ReadError::NoEvents), "{error}"),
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
        log in select(&[TEXT, XML][..]),
        edits in prop::collection::vec((any::<Index>(), 0..40usize, select(PIECES), any::<Option<u8>>()), 1..12),
    ) {
        let mut bytes = log.as_bytes().to_vec();
        for (at, removed, piece, raw) in edits {
            let start = at.index(bytes.len());
            let end = bytes.len().min(start + removed);
            bytes.splice(start..end, piece.bytes().chain(raw));
        }
        assert_survives(&bytes);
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
