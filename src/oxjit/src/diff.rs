//! `oxjit diff`: what changed in tier, deoptimization, intrinsics and inlining between two runs.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::mem::discriminant;

use serde::Serialize;

use crate::model::{Cause, Format, Log, Outcome};
use crate::name::Name;
use crate::report::FORMAT_VERSION;
use crate::summary;
use crate::table::{Table, row};

/// A number that belongs to a method, in each log. A method that is absent has 0.
#[derive(Serialize)]
struct Change {
    method: Name,
    a: u64,
    b: u64,
}

#[derive(Serialize)]
struct CallChange {
    caller: Option<Name>,
    callee: Name,
    a: String,
    b: String,
}

#[derive(Serialize)]
pub struct Diff {
    format_version: u32,
    tiers: Vec<Change>,
    deoptimizations: Vec<Change>,
    /// `None` if either log has no inlining decisions.
    intrinsics: Option<Vec<Change>>,
    inlining: Option<Vec<CallChange>>,
}

type Numbers = BTreeMap<Name, u64>;

impl Diff {
    pub fn new(a: &Log, b: &Log) -> Diff {
        let changes = |measure: fn(&Log) -> Numbers| compare(&measure(a), &measure(b));
        // A recording has no event for a call that C2 made an intrinsic.
        let comparable = [a, b]
            .iter()
            .all(|log| log.has_calls() && log.recording.is_none());
        Diff {
            format_version: FORMAT_VERSION,
            tiers: changes(highest_tiers),
            deoptimizations: changes(deoptimizations),
            intrinsics: comparable.then(|| {
                // The number of sites moves with timing. Only gaining or losing one is news.
                let mut changes = changes(intrinsic_sites);
                changes.retain(|change| change.a == 0 || change.b == 0);
                changes
            }),
            inlining: comparable.then(|| call_changes(a, b)),
        }
    }

    pub fn print(&self, top: usize, out: &mut impl Write) -> io::Result<()> {
        let table = |title: &str, changes: &[Change]| {
            let rows = changes.iter().map(|c| row![c.a, c.b, c.method]);
            let title = format!("{title}: {} changed", changes.len());
            Table::new(title, (&["A", "B", "method"], 2), rows, top)
        };
        table("Highest tier (0 if never compiled)", &self.tiers).print(out)?;
        table("Deoptimizations", &self.deoptimizations).print(out)?;
        let Some((intrinsics, inlining)) = self.intrinsics.as_ref().zip(self.inlining.as_ref())
        else {
            let note = "Intrinsics and inlining: cannot compare, as not both logs record them";
            return Table::note(note).print(out);
        };
        table("Intrinsics gained or lost, in call sites", intrinsics).print(out)?;
        let rows = inlining.iter().map(|change| match &change.caller {
            Some(caller) => row![
                change.a,
                change.b,
                format!("{} from {caller}", change.callee)
            ],
            None => row![change.a, change.b, change.callee],
        });
        let title = format!("Inlining: {} changed", inlining.len());
        Table::new(title, (&["A", "B", "call"], 0), rows, top).print(out)
    }
}

/// The methods whose numbers differ, the greatest numbers and then the greatest changes first.
fn compare(a: &Numbers, b: &Numbers) -> Vec<Change> {
    let methods: BTreeSet<_> = a.keys().chain(b.keys()).collect();
    let changes = methods.into_iter().map(|method| Change {
        method: method.clone(),
        a: a.get(method).copied().unwrap_or(0),
        b: b.get(method).copied().unwrap_or(0),
    });
    let mut changes: Vec<_> = changes.filter(|change| change.a != change.b).collect();
    changes.sort_by_key(|c| Reverse((c.a.max(c.b), c.a.abs_diff(c.b))));
    changes
}

fn fold<'a>(values: impl Iterator<Item = (&'a Name, u64)>, merge: fn(u64, u64) -> u64) -> Numbers {
    let mut numbers = Numbers::new();
    for (method, value) in values {
        let number = numbers.entry(method.across_runs()).or_default();
        *number = merge(*number, value);
    }
    numbers
}

fn highest_tiers(log: &Log) -> Numbers {
    let compiled = log.compilations.iter().filter(|c| c.compiled_bytecode());
    fold(
        compiled.map(|c| (&c.code.method, c.code.tier.into())),
        u64::max,
    )
}

fn deoptimizations(log: &Log) -> Numbers {
    let deoptimized = log.invalidated(Cause::Deoptimized);
    fold(
        deoptimized.map(|i| (&i.code.method, 1)),
        u64::saturating_add,
    )
}

fn intrinsic_sites(log: &Log) -> Numbers {
    let counts = summary::intrinsics(log);
    fold(
        counts.iter().map(|c| (c.method, c.sites)),
        u64::saturating_add,
    )
}

/// How a call fared in the highest tier that compiled it, which is the code that matters.
#[derive(Default)]
struct Fate<'a> {
    tier: Option<u8>,
    outcomes: BTreeSet<&'a Outcome>,
}

impl Fate<'_> {
    /// A refusal for another reason is still a refusal.
    fn same_kinds(&self, other: &Fate) -> bool {
        let kinds = |fate: &Fate| {
            let mut kinds: Vec<_> = fate.outcomes.iter().map(|&o| discriminant(o)).collect();
            kinds.dedup();
            kinds
        };
        kinds(self) == kinds(other)
    }

    fn describe(&self) -> String {
        let outcomes: Vec<_> = self.outcomes.iter().map(ToString::to_string).collect();
        let tier = self.tier.map(|tier| format!("tier {tier}: "));
        tier.unwrap_or_default() + &outcomes.join(", ")
    }
}

fn fates(log: &Log, by_caller: bool) -> BTreeMap<(Option<Name>, Name), Fate<'_>> {
    let mut fates: BTreeMap<_, Fate> = BTreeMap::new();
    for (code, call, _) in log.calls() {
        let caller = call.caller.as_ref().filter(|_| by_caller);
        let tier = code.filter(|_| by_caller).map(|code| code.tier);
        let key = (caller.map(Name::across_runs), call.callee.across_runs());
        let fate = fates.entry(key).or_default();
        if tier > fate.tier {
            *fate = Fate {
                tier,
                ..Fate::default()
            };
        }
        if tier == fate.tier {
            fate.outcomes.insert(&call.outcome);
        }
    }
    fates
}

/// Calls that both runs compiled, with different results. Those in C2's code come first.
fn call_changes(a: &Log, b: &Log) -> Vec<CallChange> {
    let by_caller = [a, b]
        .iter()
        .all(|log| log.format == Format::LogCompilation);
    let (a, b) = (fates(a, by_caller), fates(b, by_caller));
    let both = a.iter().filter_map(|(key, a)| Some((key, a, b.get(key)?)));
    let mut changed: Vec<_> = both.filter(|(_, a, b)| !a.same_kinds(b)).collect();
    changed.sort_by_key(|(_, a, b)| Reverse(a.tier.min(b.tier)));
    let changes = changed
        .into_iter()
        .map(|((caller, callee), a, b)| CallChange {
            caller: caller.clone(),
            callee: callee.clone(),
            a: a.describe(),
            b: b.describe(),
        });
    changes.collect()
}
