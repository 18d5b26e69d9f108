//! The checks, with no JVM. The JUnit suite holds them against the running JDK.

use oxcopy::checks::copy_of::{NewType, Request, new_length};
use oxcopy::checks::{Fault, Jdk, Kind, Operand, arraycopy, strings};
use oxcopy::text::{Coder, code_point_at};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn ints(length: i32) -> Operand {
    Operand::Array {
        kind: Kind::Int,
        length,
    }
}

fn edgy() -> impl Strategy<Value = i32> {
    prop_oneof![4 => -2..12, 1 => i32::MAX - 12..=i32::MAX, 1 => i32::MIN..i32::MIN + 12]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 20_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    /// Memory safety rests on this.
    #[test]
    fn a_copy_passes_just_when_it_lies_within_both_arrays(
        (src, dest, from, to, count) in (edgy(), edgy(), edgy(), edgy(), edgy()),
    ) {
        let (src, dest) = (src & i32::MAX, dest & i32::MAX);
        let fits = |at: i32, length: i32| at >= 0 && count >= 0 && at.checked_add(count).is_some_and(|end| end <= length);
        let valid = fits(from, src) && fits(to, dest);
        prop_assert_eq!(arraycopy::check(ints(src), from, ints(dest), to, count).is_ok(), valid);
        if let Some(end) = from.checked_add(count) {
            prop_assert_eq!(strings::get_chars(Jdk(21), src, from, end, ints(dest), to).is_ok(), valid);
        }
    }
}

#[test]
fn an_end_past_the_largest_int_is_printed_unsigned() {
    let fault = arraycopy::check(ints(3), i32::MAX, ints(3), 0, i32::MAX).unwrap_err();
    assert_eq!(
        fault.to_string(),
        "arraycopy: last source index 4294967294 out of bounds for int[3]"
    );
}

#[test]
fn only_21_compares_the_ends_of_a_primitive_range() {
    let wrapping = |jdk| {
        new_length(
            Jdk(jdk),
            ints(3),
            Request::Range(2, i32::MIN),
            NewType::Primitive,
        )
    };
    assert_eq!(wrapping(17), Ok(i32::MAX - 1));
    assert_eq!(
        wrapping(21),
        Err(Fault::ReversedRange {
            from: 2,
            to: i32::MIN
        })
    );
    assert_eq!(wrapping(25), Ok(i32::MAX - 1));
}

#[test]
fn a_null_original_comes_before_a_negative_length_from_21_on() {
    let both = |jdk| {
        new_length(
            Jdk(jdk),
            Operand::Null,
            Request::Length(-1),
            NewType::Primitive,
        )
    };
    assert_eq!(both(17), Err(Fault::NegativeSize(-1)));
    assert_eq!(both(21), Err(Fault::Null));
}

#[test]
fn the_coder_picks_the_wording_on_17_alone() {
    let text = |jdk, coder| {
        strings::char_at(Jdk(jdk), coder, 3, 3)
            .unwrap_err()
            .to_string()
    };
    assert_eq!(text(17, Coder::Latin1), "String index out of range: 3");
    assert_eq!(text(17, Coder::Utf16), "index 3, length 3");
    assert_eq!(
        text(25, Coder::Latin1),
        "Index 3 out of bounds for length 3"
    );
}

#[test]
fn a_lone_surrogate_is_its_own_code_point() {
    let code_point = |chars: &[u16]| code_point_at(|at| chars[at], 0, chars.len());
    assert_eq!(code_point(&[0xD83D, 0xDE00]), 0x1F600);
    assert_eq!(code_point(&[0xD83D, 0x41]), 0xD83D);
    assert_eq!(code_point(&[0xD83D]), 0xD83D);
    assert_eq!(code_point(&[0xDE00, 0xDE00]), 0xDE00);
}
