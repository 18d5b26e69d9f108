//! Checks the kernels against plain models. The JUnit suite checks them against the JDK itself.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Input, Job, Output, Step, run};
use crate::copy::Kernel;

const NONE: Job = Job(0);

/// What lies after a result, unless the output is private.
const UNTOUCHED: u8 = 0xFE;

/// The standard library's decoder, but for the JDK's way with encoded surrogates.
fn model_decode(mut utf8: &[u8]) -> Vec<u16> {
    let mut chars = Vec::new();
    while let Some(chunk) = utf8.utf8_chunks().next() {
        chars.extend(chunk.valid().encode_utf16());
        utf8 = &utf8[chunk.valid().len()..];
        let malformed = match utf8 {
            [] => break,
            [0xED, 0xA0..=0xBF, 0x80..=0xBF, ..] => 3,
            [0xED, 0xA0..=0xBF, ..] => 2,
            _ => chunk.invalid().len(),
        };
        chars.push(0xFFFD);
        utf8 = &utf8[malformed..];
    }
    chars
}

fn model_encode(chars: &[u16]) -> Vec<u8> {
    let whole = char::decode_utf16(chars.iter().copied()).map(|char| char.unwrap_or('?'));
    whole.collect::<String>().into_bytes()
}

fn bytes(chars: &[u16]) -> Vec<u8> {
    chars.iter().flat_map(|char| char.to_ne_bytes()).collect()
}

/// Feeds `input` to [`run`] in slices of at most `slice` bytes, as Java does, until it stops or
/// gets no further. Gives the sum of the steps, and the output.
fn feed(job: Job, input: &[u8], slice: usize, room: usize) -> (Step, Vec<u8>) {
    // As chars, to be aligned, and on the heap, so that valgrind sees where each ends.
    let source: Vec<u16> = (input.chunks(2))
        .map(|two| u16::from_ne_bytes([two[0], *two.get(1).unwrap_or(&0)]))
        .collect();
    let mut target = vec![u16::from_ne_bytes([UNTOUCHED; 2]); room.div_ceil(2)];
    let writes = job.has(Job::ENCODE) || job.has(Job::DECODE);
    let (kernel, mut total) = (Kernel::supported()[0], Step::default());
    while total.read < input.len() && !total.stopped {
        let len = slice.min(input.len() - total.read);
        let more = total.read + len < input.len();
        let at = if writes { total.made } else { 0 };
        // SAFETY: both ranges lie in their vectors.
        let step = unsafe {
            let from = source.as_ptr().cast::<u8>().add(total.read);
            run(
                job | if more { Job::MORE } else { NONE },
                Input::new(from, len, job.has(Job::STABLE_INPUT), kernel),
                Output::new(target.as_mut_ptr().cast::<u8>().add(at), room - at),
            )
        };
        total.read += step.read;
        total.made += step.made;
        total.wide |= step.wide;
        total.stopped = step.stopped;
        if step.read == 0 {
            break;
        }
    }
    let mut output = bytes(&target);
    let rest = output.split_off(if writes { total.made } else { 0 });
    assert!(job.has(Job::PRIVATE_OUTPUT) || rest.iter().all(|&byte| byte == UNTOUCHED));
    (total, output)
}

/// Fails unless `job` makes `expected`, with just that much room and with plenty.
fn assert_makes(job: Job, input: &[u8], slice: usize, expected: &[u8]) -> Step {
    let (exact, output) = feed(job | Job::MEASURED, input, slice, expected.len());
    assert_eq!(output, expected);
    for job in [job, job | Job::MEASURED] {
        assert_eq!(
            feed(job, input, slice, 2 * input.len() + 1000),
            (exact, output.clone())
        );
    }
    exact
}

/// Each way that the memory can be shared.
fn sharing() -> impl Strategy<Value = Job> {
    any::<(bool, bool)>().prop_map(|(stable, private)| {
        (if stable { Job::STABLE_INPUT } else { NONE })
            | if private { Job::PRIVATE_OUTPUT } else { NONE }
    })
}

/// Runs of one mix of scripts, long enough to fill vectors, and now and then several stages.
fn text() -> impl Strategy<Value = String> {
    let run = prop_oneof![
        "[ -~]{0,200}",
        "[a-z\u{80}-\u{FF}]{0,200}",
        "[ \u{100}-\u{7FF}]{0,200}",
        "[ \u{800}-\u{FFFF}]{0,200}",
        "[a\u{E9}\u{D55C}\u{10000}-\u{10FFFF}]{0,50}",
    ];
    let times = prop_oneof![7 => Just(1), 1 => 2..30_usize];
    (vec(run, 0..5), times).prop_map(|(runs, times)| runs.concat().repeat(times))
}

fn damage<T: Copy>(mut text: Vec<T>, edits: &[(usize, T)]) -> Vec<T> {
    let len = text.len();
    for &(at, value) in edits.iter().filter(|_| len > 0) {
        text[at % len] = value;
    }
    text
}

fn slices() -> impl Strategy<Value = usize> {
    prop_oneof![2..200_usize, 200..5000_usize, Just(1 << 15)].prop_map(|chars| 2 * chars)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(8),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn encodes_and_measures_damaged_utf16(
        text in text(),
        edits in vec((any::<usize>(), 0xD7FF..=0xE000_u16), 0..4),
        slice in slices(),
        sharing in sharing(),
    ) {
        let chars = damage(text.encode_utf16().collect(), &edits);
        let (stored, utf8) = (bytes(&chars), model_encode(&chars));
        assert_makes(Job::ENCODE | sharing, &stored, slice, &utf8);
        prop_assert_eq!(feed(Job::MEASURE | sharing, &stored, slice, 0).0.made, utf8.len());

        let valid: String = char::decode_utf16(chars.clone()).map_while(Result::ok).collect();
        let step = assert_makes(Job::ENCODE | Job::STRICT | sharing, &stored, slice, valid.as_bytes());
        prop_assert_eq!(step.read, 2 * valid.encode_utf16().count());
        prop_assert_eq!(step.stopped, step.read < stored.len());
    }

    #[test]
    fn latin1_goes_there_and_back(
        latin1 in vec(any::<u8>(), 0..400),
        times in 1..20_usize,
        slice in slices(),
        sharing in sharing(),
    ) {
        let (latin1, job) = (latin1.repeat(times), Job::LATIN1 | sharing);
        let utf8 = latin1.iter().map(|&byte| char::from(byte)).collect::<String>().into_bytes();
        assert_makes(Job::ENCODE | job, &latin1, slice, &utf8);
        prop_assert_eq!(feed(Job::MEASURE | job, &latin1, slice, 0).0.made, utf8.len());
        prop_assert!(!assert_makes(Job::DECODE | job, &utf8, slice, &latin1).wide);
    }

    #[test]
    fn decodes_and_validates_damaged_utf8(
        text in text(),
        edits in vec(any::<(usize, u8)>(), 0..4),
        slice in slices(),
        sharing in sharing(),
    ) {
        let utf8 = damage(text.into_bytes(), &edits);
        let chars = model_decode(&utf8);
        let wide = chars.iter().any(|&char| char > 0xFF);
        let (decode, room) = (Job::DECODE | sharing, 2 * utf8.len());
        prop_assert_eq!(assert_makes(decode, &utf8, slice, &bytes(&chars)).wide, wide);

        let narrow = decode | Job::LATIN1 | Job::PRIVATE_OUTPUT;
        prop_assert_eq!(feed(narrow, &utf8, slice, room).0.stopped, wide);
        let (step, output) = feed(narrow | Job::WIDEN, &utf8, usize::MAX, room);
        let latin1 = chars.iter().map(|&char| char as u8).collect();
        prop_assert_eq!((step.wide, output), (wide, if wide { bytes(&chars) } else { latin1 }));

        let valid = utf8.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        let expected = bytes(&valid.encode_utf16().collect::<Vec<_>>());
        let step = assert_makes(decode | Job::STRICT, &utf8, slice, &expected);
        prop_assert_eq!((step.read, step.stopped), (valid.len(), valid.len() < utf8.len()));
        prop_assert_eq!(feed(Job::VALIDATE | sharing, &utf8, slice, 0).0.stopped, step.stopped);
    }

    #[test]
    fn decodes_noise(
        utf8 in prop_oneof![vec(0x70..=0xFF_u8, 0..700), vec(0xBF..=0xFF_u8, 0..700), vec(0..=0xC2_u8, 0..700)],
        slice in slices(),
        sharing in sharing(),
    ) {
        assert_makes(Job::DECODE | sharing, &utf8, slice, &bytes(&model_decode(&utf8)));
    }

    #[test]
    fn too_little_room_gets_whole_characters_and_is_nearly_filled(
        text in text(),
        room in 0..2000_usize,
        slice in slices(),
        sharing in sharing(),
    ) {
        let stored = bytes(&text.encode_utf16().collect::<Vec<_>>());
        let (step, utf8) = feed(Job::ENCODE | sharing, &stored, slice, room);
        let taken = str::from_utf8(&utf8).expect("whole characters");
        prop_assert!(text.starts_with(taken) && (taken == text || room - utf8.len() < 6));
        prop_assert_eq!(step.read, 2 * taken.encode_utf16().count());

        let (step, chars) = feed(Job::DECODE | sharing, text.as_bytes(), slice, 2 * room);
        prop_assert_eq!(&chars, &bytes(&text[..step.read].encode_utf16().collect::<Vec<_>>()));
        prop_assert!(step.read == text.len() || room - chars.len() / 2 < 4);
    }

    #[test]
    fn a_survey_of_valid_text_is_exact(text in text(), slice in slices(), sharing in sharing()) {
        let (step, _) = feed(Job::SURVEY | sharing, text.as_bytes(), slice, 0);
        prop_assert_eq!(step.made, text.encode_utf16().count());
        prop_assert_eq!(step.wide, text.chars().any(|char| char > '\u{FF}'));
    }
}

#[test]
fn an_encoded_surrogate_is_one_replacement() {
    assert_makes(Job::DECODE, b"\xED\xA0\x80", 100, &bytes(&[0xFFFD]));
    assert_makes(Job::DECODE, b"\xED\xA0a", 100, &bytes(&[0xFFFD, 0x61]));
}

#[test]
fn the_worst_case_of_a_long_slice_fits_and_is_counted() {
    const LEN: usize = 1 << 18;
    let ones = vec![0xFF; LEN];
    for sharing in [NONE, Job::STABLE_INPUT, Job::PRIVATE_OUTPUT] {
        let (encode, decode) = (Job::ENCODE | sharing, Job::DECODE | sharing);
        assert_makes(encode | Job::LATIN1, &ones, LEN, "ÿ".repeat(LEN).as_bytes());
        assert_makes(encode, &ones, LEN, "\u{FFFF}".repeat(LEN / 2).as_bytes());
        assert_makes(decode, &ones, LEN, &bytes(&vec![0xFFFD; LEN]));
        assert_makes(decode, &vec![b'a'; LEN], LEN, &bytes(&vec![0x61; LEN]));
        assert_eq!(feed(Job::SURVEY | sharing, &ones, LEN, 0).0.made, 2 * LEN);
        let pairs: Vec<u16> = format!("a{}", "😀".repeat(LEN)).encode_utf16().collect();
        let (step, _) = feed(Job::MEASURE | sharing, &bytes(&pairs), LEN, 0);
        assert_eq!(step.made, 1 + 4 * LEN);
    }
}
