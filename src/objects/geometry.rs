//! How the JVM sizes arrays, found by weighing some and assuming nothing of its flags.

use crate::checks::Kind;

/// The most that `-XX:ObjectAlignmentInBytes` allows.
const MAX_ALIGNMENT: u32 = 256;

/// The measures from which the size of every array follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Geometry {
    /// Every object's size is a multiple of this.
    pub alignment: u64,
    /// The bytes of a reference.
    pub reference: u64,
    /// The offset of element 0, for each of [`Kind::ALL`].
    pub bases: [u64; 9],
}

impl Geometry {
    /// `weigh` gives the size of an array of a kind and length.
    ///
    /// An empty array is its base, rounded up. The elements that fit in before it grows show by
    /// how much it was rounded, and the step that a `byte[]` then takes is the alignment.
    pub fn measure<E>(mut weigh: impl FnMut(Kind, u32) -> Result<u64, E>) -> Result<Self, E> {
        let mut geometry = Self {
            alignment: 0,
            reference: 0,
            bases: [0; 9],
        };
        for (base, kind) in geometry.bases.iter_mut().zip(Kind::ALL) {
            let empty = weigh(kind, 0)?;
            let width = (weigh(kind, MAX_ALIGNMENT)? - empty) / u64::from(MAX_ALIGNMENT);
            let mut spare = 0;
            while weigh(kind, spare + 1)? == empty {
                spare += 1;
            }
            *base = empty - u64::from(spare) * width;
            match kind {
                Kind::Byte => geometry.alignment = weigh(kind, spare + 1)? - empty,
                Kind::Reference => geometry.reference = width,
                _ => {}
            }
        }
        Ok(geometry)
    }
}

/// The first positive reading that comes twice in a row, or `None` if a few tries give none.
///
/// A reading of the allocation counter is too high when the JVM does something once on the side,
/// such as linking a method.
pub fn settled<E>(mut read: impl FnMut() -> Result<i64, E>) -> Result<Option<u64>, E> {
    let mut last = read()?;
    for _ in 0..8 {
        let next = read()?;
        if next == last && next > 0 {
            return Ok(Some(next as u64));
        }
        last = next;
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use std::convert::Infallible;

    use super::*;

    #[test]
    fn every_geometry_of_hotspot_is_recovered() {
        for alignment in [8, 16, 32, 64, 128, 256] {
            for reference in [4, 8] {
                // The length ends at 12, 16 or 20; older JDKs round every base up to a word.
                for (length_end, least) in [(12, 1), (16, 1), (20, 1), (20, 8u64)] {
                    let width = |kind: Kind| [1, 1, 2, 2, 4, 4, 8, 8, reference][kind as usize];
                    let base = |kind| u64::next_multiple_of(length_end, least.max(width(kind)));
                    let measured = Geometry::measure(|kind, length| {
                        let end = base(kind) + u64::from(length) * width(kind);
                        Ok::<_, Infallible>(end.next_multiple_of(alignment))
                    });
                    let expected = Geometry {
                        alignment,
                        reference,
                        bases: Kind::ALL.map(base),
                    };
                    assert_eq!(measured, Ok(expected));
                }
            }
        }
    }

    #[test]
    fn a_reading_counts_once_it_repeats() {
        let settle = |readings: &[i64]| {
            let mut readings = readings.iter().cycle();
            settled(|| readings.next().copied().ok_or(()))
        };
        assert_eq!(settle(&[520, 24, 24]), Ok(Some(24)));
        assert_eq!(settle(&[16, 24]), Ok(None));
        assert_eq!(settle(&[0]), Ok(None));
    }
}
