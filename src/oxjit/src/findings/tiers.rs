//! The tier that each method reached, and what it loses there against C2.

use foldhash::HashMap;

use super::run::Run;
use crate::code::Site;
use crate::name::Name;

/// What each byte of bytecode loses for each call, against C2's code.
pub const INTERPRETED_NS: f64 = 1.0;
pub const C1_NS: f64 = 0.2;
/// The part of its time that code would save if C2 compiled it.
pub const INTERPRETED_GAIN: f64 = 0.95;
pub const C1_GAIN: f64 = 0.6;

/// The highest tier that each method reached.
pub struct Tiers<'a>(HashMap<&'a Name, Vec<(Site, u8)>>);

impl<'a> Tiers<'a> {
    pub fn new(run: &Run<'a>) -> Tiers<'a> {
        let mut tiers: HashMap<_, Vec<(Site, u8)>> = HashMap::default();
        let compiled = run.compilations.iter().filter(|c| c.compiled_bytecode());
        // A recording may hold a trap in code whose compilation it left out.
        for code in compiled
            .map(|c| &c.code)
            .chain(run.traps.iter().map(|trap| &trap.code))
        {
            let (overloads, site) = (tiers.entry(&code.method).or_default(), code.site());
            match overloads.iter_mut().find(|(known, _)| *known == site) {
                Some((_, tier)) => *tier = code.tier.max(*tier),
                None => overloads.push((site, code.tier)),
            }
        }
        Tiers(tiers)
    }

    pub fn highest(&self, method: &Site) -> Option<u8> {
        let overloads = self.0.get(&method.method)?.iter();
        let same = overloads.filter(|(known, _)| same_method(known, method));
        same.map(|(_, tier)| *tier).max()
    }
}

/// Each format tells overloads apart in its own way, by descriptor or by size.
pub fn same_method(a: &Site, b: &Site) -> bool {
    let signatures = a.signature.as_ref().zip(b.signature.as_ref());
    a.method == b.method
        && signatures.is_none_or(|(a, b)| a == b)
        && a.bytes.zip(b.bytes).is_none_or(|(a, b)| a == b)
}
