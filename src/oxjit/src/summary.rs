//! Totals and rankings, shared by the text, JSON and HTML reports.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use serde::Serialize;

use crate::code::{C2, Code, Site};
use crate::model::{Cause, Invalidation, Log, Moment, Outcome, Trap};
use crate::name::Name;

/// HotSpot lets a failed guess trap four times before it recompiles, and may well do so in two or
/// three compilations that inlined the site. More than that is no longer warm-up.
const REPEATING_TRAPS: u64 = 20;
/// Overloads and OSR entries can lose their code together once; again and again is a loop.
const REPEATING_DISCARDS: u64 = 5;

#[derive(Default, Serialize)]
pub struct Tier {
    pub tier: u8,
    pub compilations: usize,
    pub osr: usize,
    pub failed: usize,
    /// Methods for which this is the highest tier reached.
    pub methods: usize,
}

/// One row for each tier. Tier 0 counts native wrappers, as interpreted code leaves no trace.
pub fn tiers(log: &Log) -> Vec<Tier> {
    let mut tiers: Vec<_> = (0..=C2)
        .map(|tier| Tier {
            tier,
            ..Tier::default()
        })
        .collect();
    let mut highest = HashMap::new();
    for compilation in &log.compilations {
        let code = &compilation.code;
        let row = &mut tiers[usize::from(code.tier)];
        if compilation.failure.is_some() {
            row.failed += 1;
            continue;
        }
        row.compilations += 1;
        row.osr += usize::from(code.osr);
        if code.native_wrapper {
            row.methods += 1;
            continue;
        }
        let overload = (&code.method, &code.signature, code.bytes);
        let tier = highest.entry(overload).or_insert(code.tier);
        *tier = code.tier.max(*tier);
    }
    for tier in highest.into_values() {
        tiers[usize::from(tier)].methods += 1;
    }
    tiers
}

#[derive(Serialize)]
pub struct DeoptSite {
    #[serde(flatten)]
    pub site: Site,
    pub reason: Option<Name>,
    pub traps: u64,
    /// How many compilations were thrown away because of it.
    pub invalidations: u64,
    pub inferred: bool,
    pub repeating: bool,
    /// The first run in which it happened.
    #[serde(skip)]
    pub run: u32,
    /// The compiled methods in which it happened, the earliest first.
    #[serde(skip)]
    pub compiled_in: Vec<Name>,
}

/// Sites that trapped or cost code, the worst first. Without a trap, the site is the method.
pub fn deopt_sites(log: &Log) -> Vec<DeoptSite> {
    deopt_sites_among(&log.traps, &log.invalidations, log.runs.into())
}

pub fn deopt_sites_among(
    traps: &[Trap],
    invalidations: &[Invalidation],
    runs: u64,
) -> Vec<DeoptSite> {
    fn row<'a>(
        rows: &'a mut BTreeMap<(Site, Option<Name>), DeoptSite>,
        (code, at): (&Code, Moment),
        site: Site,
        reason: Option<Name>,
    ) -> &'a mut DeoptSite {
        let row = rows
            .entry((site.clone(), reason.clone()))
            .or_insert(DeoptSite {
                site,
                reason,
                traps: 0,
                invalidations: 0,
                inferred: false,
                repeating: false,
                run: at.run,
                compiled_in: Vec::new(),
            });
        row.compiled_in.push(code.method.clone());
        row
    }
    let mut rows = BTreeMap::new();
    for trap in traps {
        row(
            &mut rows,
            (&trap.code, trap.first),
            trap.site.clone(),
            Some(trap.reason.clone()),
        )
        .traps += trap.count;
    }
    for invalidation in invalidations
        .iter()
        .filter(|i| i.cause == Cause::Deoptimized)
    {
        let site = invalidation
            .site
            .clone()
            .unwrap_or_else(|| Site::new(invalidation.code.method.clone(), None));
        let row = row(
            &mut rows,
            (&invalidation.code, invalidation.at),
            site,
            invalidation.reason.clone(),
        );
        row.invalidations += 1;
        row.inferred |= invalidation.inferred;
    }
    let mut rows: Vec<_> = rows.into_values().collect();
    for row in &mut rows {
        row.repeating =
            row.traps >= REPEATING_TRAPS * runs || row.invalidations >= REPEATING_DISCARDS * runs;
    }
    rows.sort_by_key(|row| Reverse((row.repeating, row.traps + row.invalidations)));
    rows
}

#[derive(Serialize)]
pub struct CalleeCount<'a> {
    pub method: &'a Name,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<&'a Name>,
    pub sites: u64,
    /// The part of `sites` that each compiler is known to account for.
    pub c1_sites: u64,
    pub c2_sites: u64,
}

/// A text log does not say which compiler refused a call, but each has reasons of its own.
#[rustfmt::skip]
const C1_REASONS: [&str; 11] = [
    "callee is too large", "callee uses too much stack", "callee has ", "callee is synchronized",
    "callee's ", "no static binding", "not inlineable", "inlining prohibited by policy",
    "total inlining greater", "recursive inlining too deep", "don't inline Throwable",
];
#[rustfmt::skip]
const C2_REASONS: [&str; 14] = [
    "too big", "hot method too big", "already compiled into", "virtual call", "never executed",
    "executed < ", "low call site frequency", "call site not reached", "size > DesiredMethodLimit",
    "NodeCountInliningCutoff", "recursive inlining is too deep", "unloaded signature classes",
    "exception method", "too cold",
];

pub fn intrinsics(log: &Log) -> Vec<CalleeCount<'_>> {
    count_callees(log, |outcome| {
        (*outcome == Outcome::Intrinsic).then_some(None)
    })
}

pub fn refusals(log: &Log) -> Vec<CalleeCount<'_>> {
    count_callees(log, |outcome| match outcome {
        Outcome::Refused(reason) => Some(Some(reason)),
        Outcome::Inlined | Outcome::Intrinsic => None,
    })
}

/// Counts the calls that `pick` accepts, by callee and the reason it returns; commonest first.
fn count_callees<'a>(
    log: &'a Log,
    pick: impl Fn(&'a Outcome) -> Option<Option<&'a Name>>,
) -> Vec<CalleeCount<'a>> {
    let mut counts: HashMap<_, [u64; 3]> = HashMap::default();
    for (code, call, sites) in log.calls() {
        if let Some(reason) = pick(&call.outcome) {
            let among = |starts: &[&str]| {
                reason.is_some_and(|why| starts.iter().any(|start| why.as_str().starts_with(start)))
            };
            let c1 = code.map_or_else(|| among(&C1_REASONS), |code| code.tier < C2);
            let c2 = code.map_or_else(|| among(&C2_REASONS), |code| code.tier == C2);
            let totals = counts.entry((&call.callee, reason)).or_default();
            for (total, counts) in totals.iter_mut().zip([true, c1, c2]) {
                *total += u64::from(sites) * u64::from(counts);
            }
        }
    }
    let mut rows: Vec<_> = counts
        .into_iter()
        .map(
            |((method, reason), [sites, c1_sites, c2_sites])| CalleeCount {
                method,
                reason,
                sites,
                c1_sites,
                c2_sites,
            },
        )
        .collect();
    rows.sort_unstable_by_key(|row| (Reverse(row.sites), row.method, row.reason));
    rows
}

/// Every method that the log mentions, compiled or called.
pub fn method_names(log: &Log) -> HashSet<&Name> {
    let compiled = log.compilations.iter().map(|c| &c.code.method);
    let invalidated = log.invalidations.iter().map(|i| &i.code.method);
    let called = log.calls().map(|(_, call, _)| &call.callee);
    let banned = log.bans.iter().map(|ban| &ban.site.method);
    let trapped = log.traps.iter().map(|trap| &trap.code.method);
    let sampled = log.jvms.iter().flat_map(|jvm| jvm.profile.methods());
    let sampled = sampled.map(|samples| &samples.site.method);
    (compiled
        .chain(invalidated)
        .chain(called)
        .chain(banned)
        .chain(trapped)
        .chain(sampled))
    .collect()
}
