//! Case in one block of chars. Latin1 has rules of arithmetic, which Java checks against the running
//! JDK as it sets up. UTF16 uses them for blocks of ASCII, and else the [`Table`]s.

use super::Changed;
use super::blocks::{any, first_lane};
use super::tables::{Entry, Table};

/// The bit in which the two cases of a Latin1 letter differ.
const CASE: u8 = 0x20;

/// A char of one of the two forms.
pub trait Unit: Copy + Eq + Into<u16> {
    /// Drops the bits that this form has no room for.
    fn of(char: u16) -> Self;

    /// Fills `out`, and gives the flags of [`Changed`].
    fn to_case<const N: usize, const UPPER: bool>(src: &[Self; N], out: &mut [Self; N]) -> u32;

    /// The first lane that is not known to be equal but for case.
    fn mismatch<const N: usize>(a: &[Self; N], b: &[Self; N]) -> Option<usize>;
}

/// Whether this is a capital of Latin1. Each has its small letter at `| CASE`.
#[inline(always)]
fn is_capital(byte: u8) -> bool {
    (byte.wrapping_sub(b'A') < 26) | ((byte.wrapping_sub(0xC0) < 31) & (byte != 0xD7))
}

impl Unit for u8 {
    #[inline(always)]
    fn of(char: u16) -> Self {
        char as u8
    }

    #[inline(always)]
    fn to_case<const N: usize, const UPPER: bool>(src: &[u8; N], out: &mut [u8; N]) -> u32 {
        let (mut differs, mut stopped) = (false, false);
        for i in 0..N {
            let byte = src[i];
            let flips = is_capital(if UPPER { byte ^ CASE } else { byte });
            out[i] = if flips { byte ^ CASE } else { byte };
            differs |= flips;
            // ß becomes two letters, and the capitals of µ and ÿ are not in Latin1.
            stopped |= UPPER & ((byte | CASE == 0xFF) | (byte == 0xB5));
        }
        u32::from(differs) * Changed::DIFFERS + u32::from(stopped) * Changed::STOPPED
    }

    #[inline(always)]
    fn mismatch<const N: usize>(a: &[u8; N], b: &[u8; N]) -> Option<usize> {
        first_lane::<N>(|i| (a[i] ^ b[i]) & if is_capital(a[i] & !CASE) { !CASE } else { !0 } != 0)
    }
}

impl Unit for u16 {
    #[inline(always)]
    fn of(char: u16) -> Self {
        char
    }

    #[inline(always)]
    fn to_case<const N: usize, const UPPER: bool>(src: &[u16; N], out: &mut [u16; N]) -> u32 {
        if any::<N>(|i| src[i] > 0x7F) {
            let table = if UPPER { Table::Upper } else { Table::Lower };
            let mut all = Entry::NEUTRAL;
            for i in 0..N {
                let entry = table.get(src[i]);
                out[i] = entry.char();
                all = all.with(entry);
            }
            return all.flags();
        }
        let first = u16::from(if UPPER { b'a' } else { b'A' });
        let mut differs = false;
        for i in 0..N {
            let flips = src[i].wrapping_sub(first) < 26;
            out[i] = src[i] ^ if flips { CASE.into() } else { 0 };
            differs |= flips;
        }
        u32::from(differs) * Changed::DIFFERS
    }

    #[inline(always)]
    fn mismatch<const N: usize>(a: &[u16; N], b: &[u16; N]) -> Option<usize> {
        let differs = |i: usize| {
            let is_letter = (a[i] & !u16::from(CASE)).wrapping_sub(b'A'.into()) < 26;
            (a[i] ^ b[i]) & if is_letter { !u16::from(CASE) } else { !0 } != 0
        };
        if !any::<N>(differs) {
            return None;
        }
        // Whether two chars are the same is unpredictable, so it is asked only if their entries are not.
        (0..N).find(|&i| {
            !Table::Folded.get(a[i]).is_known_as(Table::Folded.get(b[i])) && a[i] != b[i]
        })
    }
}
