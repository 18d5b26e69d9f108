//! Case in one vector of chars. Latin1 has rules of arithmetic, which Java checks against the running
//! JDK as it sets up. UTF16 uses them for blocks of ASCII, and else the [`Table`]s.

use super::Changed;
use super::tables::{Entry, Table};
use super::vector::{Unit, Vector};

/// The bit in which the two cases of a Latin1 letter differ.
const CASE: u16 = 0x20;

/// Tests for the capitals of Latin1. Each has its small letter at `| CASE`.
#[inline(always)]
fn capitals<T: Unit, V: Vector<T>>(chars: V) -> V {
    // × lies among the accented ones.
    let accented = chars.within(0xC0, 0xDE).xor(chars.is(0xD7));
    chars.within(b'A'.into(), b'Z'.into()).or(accented)
}

/// Fills `out`, and gives the flags of [`Changed`].
#[inline(always)]
pub fn change<T: Unit, V: Vector<T>>(upper: bool, block: &[T], out: &mut [T]) -> u32 {
    let chars = V::load(block);
    if T::WIDE && chars.within(0x80, 0xFFFF).any() {
        let table = if upper { Table::Upper } else { Table::Lower };
        let mut all = Entry::NEUTRAL;
        for (&char, out) in block.iter().zip(out) {
            let entry = table.get(char.into());
            *out = T::of(entry.char());
            all = all.with(entry);
        }
        return all.flags();
    }
    // ß becomes two letters, and the capitals of µ and ÿ are not in Latin1.
    if upper && !T::WIDE && chars.or(V::splat(CASE)).is(0xFF).or(chars.is(0xB5)).any() {
        return Changed::STOPPED;
    }
    let flips = capitals(if upper {
        chars.xor(V::splat(CASE))
    } else {
        chars
    });
    chars.xor(flips.and(V::splat(CASE))).store(out);
    u32::from(flips.any()) * Changed::DIFFERS
}

/// The first lane that is not known to be equal but for case.
#[inline(always)]
pub fn mismatch<T: Unit, V: Vector<T>>(a: &[T], b: &[T]) -> Option<usize> {
    let (x, y, case) = (V::load(a), V::load(b), V::splat(CASE));
    let ignored = capitals(x.and(V::splat(!CASE))).and(case);
    let lane = x.or(ignored).equals(y.or(ignored)).is(0).first()?;
    if !T::WIDE {
        return Some(lane);
    }
    // One test of the whole block first: which of its chars are the same is unpredictable.
    let fold = |char: T| Table::Folded.get(char.into());
    let (mut all, mut differences) = (Entry::NEUTRAL, 0);
    for (&x, &y) in a.iter().zip(b) {
        let entry = fold(x);
        all = all.with(entry);
        differences |= entry.difference(fold(y));
    }
    if differences == 0 && all.is_known() {
        return None;
    }
    (lane..a.len()).find(|&i| {
        let entry = fold(a[i]);
        a[i] != b[i] && !(entry.is_known() && entry.difference(fold(b[i])) == 0)
    })
}
