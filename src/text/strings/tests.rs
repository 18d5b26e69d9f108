//! Every kernel against plain loops. Java's tests compare the mappings themselves with each JDK.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::vector::Unit;
use super::*;
use crate::copy;
use crate::text::Coder;

/// Letters of both cases, their neighbours in the code, and chars with no simple mapping.
const CHARS: &str = "aAzZ@[`{ \n\r\0àÀþÞ×÷ßÿµжЖŸ\u{a0d}\u{d0a}\u{4100}";

fn kernels() -> impl Iterator<Item = Kernel> {
    copy::Kernel::supported().into_iter().map(Kernel::beside)
}

/// The mapping to one char of this form, if there is one.
fn mapped<T: Unit>(unit: T, upper: bool) -> Option<T> {
    let char = char::from_u32(unit.into().into())?;
    let text: String = match upper {
        true => char.to_uppercase().collect(),
        false => char.to_lowercase().collect(),
    };
    match text.encode_utf16().collect::<Vec<_>>()[..] {
        [one] if T::of(one).into() == one => Some(T::of(one)),
        _ => None,
    }
}

fn folded(char: u16) -> u16 {
    mapped(mapped(char, true).unwrap_or(char), false).unwrap()
}

fn teach() {
    for char in CHARS.encode_utf16() {
        for (table, upper) in [(Table::Lower, false), (Table::Upper, true)] {
            let mapping = mapped(char, upper).map_or(Changed::STOPPED << 16, |to| {
                u32::from(to) | (u32::from(to != char) * Changed::DIFFERS) << 16
            });
            learn(table, char, [mapping].into_iter());
        }
        learn(Table::Folded, char, [folded(char).into()].into_iter());
    }
}

/// Mostly a few of the chars, so that whole blocks are plain and a rare char falls anywhere.
fn texts() -> impl Strategy<Value = Vec<u16>> {
    let all: Vec<u16> = CHARS.encode_utf16().collect();
    (1..all.len(), 0..300usize).prop_flat_map(move |(common, len)| {
        let char = prop_oneof![
            100 => prop::sample::select(all[..common].to_vec()),
            1 => prop::sample::select(all.clone()),
        ];
        prop::collection::vec(char, len)
    })
}

fn check<T: Unit + std::fmt::Debug>(chars: &[u16], other: u16, run: impl Fn(Task<T>) -> Changed) {
    let fits = |char: &u16| T::of(*char).into() == *char;
    let text: Vec<T> = chars.iter().copied().filter(fits).map(T::of).collect();
    let (len, other) = (text.len(), if fits(&other) { other } else { 0 });
    let replace = Change::Replace {
        from: other,
        to: 0xE9,
    };
    for change in [Change::Lower, Change::Upper, replace] {
        let expected: Vec<T> = (text.iter())
            .map_while(|&char| match change {
                Change::Replace { from, to } => {
                    Some(if char.into() == from { T::of(to) } else { char })
                }
                _ => mapped(char, matches!(change, Change::Upper)),
            })
            .collect();
        let mut out = vec![T::of(1); len];
        let Changed { done, flags } = run(Task::Change(change, &text, &mut out));
        assert_eq!(out[..done], expected[..done]);
        assert_eq!(flags & Changed::STOPPED != 0, expected.len() < len);
        assert!(expected.len() < done + Changed::BLOCK);
        if expected.len() == len {
            let probed = run(Task::Probe(change, &text)).flags;
            assert_eq!(flags & Changed::DIFFERS != 0, out != text);
            assert_eq!(probed & Changed::DIFFERS != 0, out != text);
            assert_eq!(
                flags & Changed::WIDE != 0,
                out.iter().any(|&char| char.into() > 0xFF)
            );
            assert_eq!(done, len);
        }
    }

    let mut twin: Vec<T> = text
        .iter()
        .map(|&char| mapped(char, false).unwrap())
        .collect();
    if len > 0 {
        twin[usize::from(chars[0]) * 31 % len] = T::of(other);
    }
    let differs = (0..len).find(|&i| folded(text[i].into()) != folded(twin[i].into()));
    assert_eq!(
        run(Task::Mismatch(&text, &twin)).done,
        differs.unwrap_or(len)
    );
    let last = text.iter().rposition(|&char| char.into() == other);
    assert_eq!(run(Task::FindLast(&text, other)).done, last.unwrap_or(len));
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_kernel_does_what_a_plain_loop_does(
        text in texts(),
        other in prop::sample::select(CHARS.encode_utf16().collect::<Vec<_>>()),
    ) {
        teach();
        for kernel in kernels() {
            check::<u8>(&text, other, |task| kernel.latin1(task));
            check::<u16>(&text, other, |task| kernel.utf16(task));
        }
    }

    #[test]
    fn a_part_is_found_only_on_whole_chars(
        text in prop::collection::vec(prop::sample::select(&[0x0041u16, 0x4100, 0x4141, 0][..]), 0..200),
        part in prop::collection::vec(prop::sample::select(&[0x0041u16, 0x4100, 0][..]), 1..5),
    ) {
        let bytes = |chars: &[u16]| chars.iter().flat_map(|char| char.to_ne_bytes()).collect::<Vec<_>>();
        let expected = text.windows(part.len()).position(|window| window == part);
        prop_assert_eq!(find(Coder::Utf16, &bytes(&text), &bytes(&part)), expected.map(|at| 2 * at));
    }
}

#[test]
fn a_char_that_was_not_learnt_stops_the_work() {
    let text = [0x3B1u16; 40];
    for kernel in kernels() {
        let probed = kernel.utf16(Task::Probe(Change::Upper, &text));
        assert_eq!((probed.done, probed.flags), (0, Changed::STOPPED));
        assert_eq!(kernel.utf16(Task::Mismatch(&text, &[0x3B2; 40])).done, 0);
        assert_eq!(kernel.utf16(Task::Mismatch(&text, &text)).done, 40);
    }
}
