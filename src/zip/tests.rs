//! What needs no JVM. The agent's tests compare these streams with the JDK's, call by call.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

/// Words from a small alphabet, so that there are matches of every length to choose among.
fn text(seed: u64, size: usize) -> Vec<u8> {
    let mut state = seed | 1;
    let next = |_| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1);
        b"aaab c"[(state >> 33) as usize % 6]
    };
    (0..size).map(next).collect()
}

fn level(level: i32) -> Parameters {
    Parameters::new(level, 0).unwrap()
}

/// Deflates in pieces of `piece` bytes, each followed by `flush`.
fn pack(deflater: &mut Deflater, plain: &[u8], piece: usize, flush: Flush) -> Vec<u8> {
    let mut packed = vec![0; 2 * plain.len() + 12 * (plain.len() / piece) + 100];
    let mut made = 0;
    for part in plain.chunks(piece) {
        let progress = deflater.deflate(part, &mut packed[made..], flush);
        assert_eq!((progress.read, progress.state), (part.len(), State::Open));
        made += progress.made;
    }
    let last = deflater.deflate(&[][..], &mut packed[made..], Flush::Finish);
    assert_eq!(last.state, State::Finished);
    packed.truncate(made + last.made);
    packed
}

fn config() -> Config {
    Config {
        cases: 24,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_used_deflater_writes_what_a_new_one_does(
        seed: u64, before in 0..90_000usize, size in 0..20_000usize, piece in 1..200usize,
        levels in (0..=9, 0..=9),
    ) {
        let plain = text(seed, size);
        let mut used = Deflater::new(level(levels.0), false).unwrap();
        prop_assert!(used.set_dictionary(&text(!seed, piece)));
        pack(&mut used, &text(seed ^ 2, before), 5000, Flush::None);
        used.reset_as(level(levels.1));
        let mut new = Deflater::new(level(levels.1), false).unwrap();
        prop_assert!(pack(&mut used, &plain, piece, Flush::Sync) == pack(&mut new, &plain, piece, Flush::Sync));
    }
}

#[test]
fn a_stream_longer_than_the_buffers_comes_back_and_nothing_follows_it() {
    let plain = text(1, 900_000);
    let mut packed = pack(
        &mut Deflater::new(level(1), false).unwrap(),
        &plain,
        plain.len(),
        Flush::None,
    );
    let size = packed.len();
    assert!(size > 128 << 10);
    packed.extend(b"trailing");
    let mut result = vec![7; plain.len() + 100];
    let progress = Inflater::new(false)
        .unwrap()
        .inflate(&packed[..], &mut result[..]);
    let (read, made, state) = (size, plain.len(), State::Finished);
    assert_eq!(progress, Progress { read, made, state });
    assert!(result[..made] == plain && result[made..] == [7; 100]);
}

#[test]
fn a_used_inflater_gives_nothing_of_its_last_stream() {
    let secret = text(2, 1000);
    let mut deflater = Deflater::new(level(6), true).unwrap();
    let whole = pack(&mut deflater, &secret, 1000, Flush::None);
    deflater.reset();
    assert!(deflater.set_dictionary(&secret));
    let references = pack(&mut deflater, &secret, 1000, Flush::None);

    let mut inflater = Inflater::new(true).unwrap();
    let mut result = [0; 1000];
    assert_eq!(inflater.inflate(&whole[..], &mut result[..]).made, 1000);
    inflater.reset_as(true);
    let progress = inflater.inflate(&references[..], &mut result[..]);
    assert_eq!(progress.state, State::Failed);
    assert_eq!(inflater.error(), Some(c"invalid distance too far back"));
}

#[test]
fn the_header_names_the_level_that_was_asked_for() {
    let flags = [0x01, 0x01, 0x5E, 0x5E, 0x5E, 0x5E, 0x9C, 0xDA, 0xDA, 0xDA];
    for (asked, expected) in (0..).zip(flags) {
        let mut deflater = Deflater::new(level(asked), false).unwrap();
        let mut header = [0; 2];
        for byte in header.chunks_mut(1) {
            deflater.deflate(&[][..], byte, Flush::Finish);
        }
        assert_eq!(header, [0x78, expected], "level {asked}");
    }
}

#[test]
fn how_the_input_is_cut_does_not_cost_compression() {
    let plain = text(3, 50_000);
    let size = |piece| {
        pack(
            &mut Deflater::new(level(6), true).unwrap(),
            &plain,
            piece,
            Flush::None,
        )
        .len()
    };
    assert!(size(1).abs_diff(size(plain.len())) < 20);
}
