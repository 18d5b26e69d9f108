//! Turns the inlining decisions of a finished `<task>` into totals, costly calls and a tree.

use foldhash::HashMap;

use super::symbols::Symbols;
use crate::code::Site;
use crate::intrinsics;
use crate::model::{Call, CallSite, DYNAMIC_DISPATCH, Outcome};
use crate::name::{Name, Names};

/// A call that had run less often than this when it was compiled is not kept for the findings.
const MIN_CALLS: u64 = 100;

/// What the profile said of a call. Classes are numbers of the task.
#[derive(Clone, Copy, Default)]
pub struct TypeProfile {
    pub count: Option<u32>,
    /// The part of `count` that falls to this inlined copy of the caller.
    pub share: f32,
    pub receivers: [Option<(u32, u32)>; 2],
}

/// One candidate at one call site. Methods are numbers of the task.
#[derive(Default)]
pub struct Decision {
    pub callee: u32,
    pub caller: Option<u32>,
    pub bci: Option<u32>,
    /// The decision that inlined the caller. `None` is the compiled method itself.
    pub parent: Option<usize>,
    pub outcome: Option<Outcome>,
    /// The method whose bytecode was inlined for it.
    pub body: Option<u32>,
    /// No other candidate at the site has an outcome.
    pub alone: bool,
    /// A late inlining took its place.
    pub superseded: bool,
    pub profile: TypeProfile,
}

pub struct Late {
    pub decision: usize,
    /// The callers and their bytecode indexes, the nearest first.
    pub path: Vec<(u32, Option<u32>)>,
}

pub struct Decisions {
    symbols: Symbols,
    all: Vec<Decision>,
}

impl Decisions {
    /// Moves each late inlining to the site that it came from.
    pub fn new(symbols: Symbols, mut all: Vec<Decision>, late: &[Late]) -> Decisions {
        // The latest decision at each site, and the latest there for each callee.
        let mut at_site = HashMap::default();
        if !late.is_empty() {
            for (index, d) in all.iter().enumerate() {
                at_site.insert((d.parent, d.bci, None), index);
                at_site.insert((d.parent, d.bci, d.body.or(Some(d.callee))), index);
            }
        }
        for Late { decision, path } in late {
            let find = |parent, bci, callee| {
                let exact = at_site.get(&(parent, bci, Some(callee)));
                exact.or(at_site.get(&(parent, bci, None))).copied()
            };
            let own = &all[*decision];
            let (callee, body) = (own.callee, own.body);
            let done = body.is_some() || own.outcome == Some(Outcome::Intrinsic);
            let mut calls = path.windows(2).rev();
            let parent = calls.try_fold(None, |up, pair| find(up, pair[1].1, pair[0].0).map(Some));
            let (Some(parent), Some(&(_, bci)), true) = (parent, path.first(), done) else {
                continue;
            };
            let Some(first_try) = find(parent, bci, callee).filter(|index| index < decision) else {
                continue;
            };
            all[first_try].superseded = true;
            let profile = all[first_try].profile;
            let own = &mut all[*decision];
            (own.parent, own.bci, own.profile) = (parent, bci, profile);
            at_site.insert((parent, bci, body), *decision);
        }
        Decisions { symbols, all }
    }

    /// Each distinct decision, with its number of call sites.
    pub fn totals(&self) -> Box<[(Call, u32)]> {
        let mut totals: HashMap<Call, u32> = HashMap::default();
        for decision in &self.all {
            let callee = self.symbols.method(decision.callee);
            let (Some(outcome), Some(callee)) = (&decision.outcome, callee) else {
                continue;
            };
            let caller = decision.caller.and_then(|id| self.symbols.method(id));
            let bound = matches!(outcome, Outcome::Refused(why) if !DYNAMIC_DISPATCH.contains(&why.as_str()));
            let call = Call {
                callee: callee.name.clone(),
                caller: caller.map(|caller| caller.name.clone()),
                outcome: outcome.clone(),
                native: callee.jni && bound,
            };
            let sites = totals.entry(call).or_default();
            *sites = sites.saturating_add(1);
        }
        let mut totals: Box<[_]> = totals.into_iter().collect();
        totals.sort_unstable();
        totals
    }

    pub fn huge_methods(&self, names: &mut Names) -> Vec<(Site, u64)> {
        self.symbols.huge_methods(names)
    }

    /// The calls that stayed calls, or that should have become intrinsics, and that ran often.
    pub fn costly(&self, names: &mut Names) -> Box<[CallSite]> {
        let costly = self.all.iter().filter(|decision| {
            let missed_intrinsic = || {
                let signature = || self.symbols.signature(decision.callee);
                let callee = self.symbols.method(decision.callee)?;
                intrinsics::candidate(&callee.name, || signature().as_deref().map(Name::from))
            };
            calls_here(decision.profile) >= MIN_CALLS
                && !decision.superseded
                && match &decision.outcome {
                    // Beside an inlined receiver, a virtual call is only the way out for rare ones.
                    Some(Outcome::Refused(why)) => {
                        decision.alone || !DYNAMIC_DISPATCH.contains(&why.as_str())
                    }
                    Some(Outcome::Inlined) => missed_intrinsic().is_some(),
                    Some(Outcome::Intrinsic) | None => false,
                }
        });
        costly.filter_map(|d| self.call_site(d, names)).collect()
    }

    /// Every call with its depth, each followed by the calls that were inlined with it.
    pub fn tree(&self, names: &mut Names) -> Box<[(usize, CallSite)]> {
        let mut children: HashMap<_, Vec<_>> = HashMap::default();
        for (index, decision) in self.all.iter().enumerate() {
            if decision.bci.is_some() && !decision.superseded {
                children.entry(decision.parent).or_default().push(index);
            }
        }
        let mut tree = Vec::new();
        let mut stack = vec![(0, None)];
        while let Some((depth, index)) = stack.pop() {
            let call = index.and_then(|index: usize| self.call_site(&self.all[index], names));
            tree.extend(call.map(|call| (depth, call)));
            let mut below = children.remove(&index).unwrap_or_default();
            below.sort_by_key(|&index| self.all[index].bci);
            stack.extend(
                below
                    .into_iter()
                    .rev()
                    .map(|index| (depth + 1, Some(index))),
            );
        }
        tree.into()
    }

    fn call_site(&self, decision: &Decision, names: &mut Names) -> Option<CallSite> {
        let outcome = decision.outcome.clone();
        let receivers = decision.profile.receivers.into_iter().flatten();
        let receivers = receivers
            .filter_map(|(class, count)| Some((self.symbols.class(class)?.clone(), count.into())));
        let callee = decision.body.unwrap_or(decision.callee);
        Some(CallSite {
            outcome: outcome.or(decision.body.map(|_| Outcome::Inlined))?,
            site: self.symbols.site(decision.caller?, decision.bci, names)?,
            callee: self.symbols.site(callee, None, names)?,
            count: decision.profile.count.map(u64::from),
            count_here: calls_here(decision.profile),
            receivers: receivers.collect(),
        })
    }
}

fn calls_here(profile: TypeProfile) -> u64 {
    (f64::from(profile.count.unwrap_or(0)) * f64::from(profile.share.min(1.0))) as u64
}
