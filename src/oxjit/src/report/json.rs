//! The JSON report. Its fields are a public interface: add freely, but change none.

use std::collections::BTreeMap;
use std::io::{self, Write};

use clap::ValueEnum;
use serde::Serialize;

use super::inlining;
use crate::code::{Code, Site};
use crate::findings::{self, Finding, Kind, Ranking};
use crate::model::{Cause, Compilation, Format, Invalidation, Log, Moment, Outcome};
use crate::name::Name;
use crate::summary::{self, CalleeCount, DeoptSite, Tier};

pub const FORMAT_VERSION: u32 = 1;

#[derive(Serialize)]
struct Report<'a> {
    format_version: u32,
    log_format: Format,
    jvm_version: Option<&'a Name>,
    runs: u32,
    complete: bool,
    inlining_complete: bool,
    warnings: Vec<String>,
    skipped_lines: u64,
    stale_tasks: u64,
    jvms: Vec<JvmEntry<'a>>,
    ranked_by: Ranking,
    findings: Vec<Finding>,
    blind_spots: BTreeMap<Kind, &'static str>,
    tiers: Vec<Tier>,
    compilations: Vec<CompilationEntry<'a>>,
    invalidations: Vec<InvalidationEntry<'a>>,
    deoptimization_sites: Vec<DeoptSite>,
    intrinsics: Option<Vec<CalleeCount<'a>>>,
    inlining_refusals: Option<Vec<CalleeCount<'a>>>,
    not_compilable: Vec<BanEntry<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    inlining_trees: Option<Vec<Tree<'a>>>,
}

#[derive(Serialize)]
struct JvmEntry<'a> {
    run: u32,
    pid: Option<u64>,
    version: Option<&'a Name>,
    command: Option<&'a Name>,
    benchmark: Option<&'a Name>,
    samples: u64,
}

#[derive(Serialize)]
struct BanEntry<'a> {
    method: &'a Name,
    signature: Option<&'a Name>,
    tier: Option<u8>,
    osr: bool,
    reason: &'a Name,
    #[serde(flatten)]
    at: Moment,
}

#[derive(Serialize)]
struct Tree<'a> {
    #[serde(flatten)]
    event: Event<'a>,
    calls: Vec<TreeCall<'a>>,
}

#[derive(Serialize)]
struct TreeCall<'a> {
    depth: usize,
    site: Site,
    callee: &'a Name,
    bytecode_bytes: Option<u32>,
    count: Option<u64>,
    outcome: &'static str,
    reason: Option<&'a Name>,
}

#[derive(Serialize)]
struct Event<'a> {
    id: u32,
    method: &'a Name,
    signature: Option<&'a Name>,
    tier: u8,
    osr: bool,
    osr_bci: Option<u32>,
    #[serde(flatten)]
    at: Moment,
}

#[derive(Serialize)]
struct CompilationEntry<'a> {
    #[serde(flatten)]
    event: Event<'a>,
    bytecode_bytes: Option<u32>,
    native_wrapper: bool,
    failed: bool,
    failure_reason: Option<&'a Name>,
    intrinsics: Option<Vec<&'a Name>>,
    native_calls: Option<Vec<&'a Name>>,
}

#[derive(Serialize)]
struct InvalidationEntry<'a> {
    #[serde(flatten)]
    event: Event<'a>,
    cause: Cause,
    inferred: bool,
    reason: Option<&'a Name>,
    site: Option<Site>,
}

fn event(code: &Code, at: Moment) -> Event<'_> {
    Event {
        id: code.id,
        method: &code.method,
        signature: code.signature.as_ref(),
        tier: code.tier,
        osr: code.osr,
        osr_bci: code.osr_bci,
        at,
    }
}

fn compilation<'a>(log: &Log, compilation: &'a Compilation) -> CompilationEntry<'a> {
    // An empty list says "none"; null says that the log cannot tell.
    let known =
        compilation.calls.is_some() && log.recording.is_none() || !compilation.compiled_bytecode();
    CompilationEntry {
        event: event(&compilation.code, compilation.at),
        bytecode_bytes: compilation.code.bytes,
        native_wrapper: compilation.code.native_wrapper,
        failed: compilation.failure.is_some(),
        failure_reason: compilation.failure.as_ref(),
        intrinsics: known.then(|| compilation.callees(|call| call.is_intrinsic())),
        native_calls: known.then(|| compilation.callees(|call| call.native)),
    }
}

fn invalidation<'a>(log: &Log, invalidation: &'a Invalidation) -> InvalidationEntry<'a> {
    InvalidationEntry {
        event: event(&invalidation.code, invalidation.at),
        cause: invalidation.cause,
        inferred: invalidation.inferred,
        reason: invalidation.reason.as_ref(),
        site: invalidation
            .site
            .as_ref()
            .map(|site| log.locate(invalidation.at.run, site)),
    }
}

fn tree<'a>(log: &Log, compilation: &'a Compilation) -> Tree<'a> {
    let calls = compilation.tree.iter().flatten().map(|(depth, call)| {
        let (outcome, reason) = match &call.outcome {
            Outcome::Inlined => ("inlined", None),
            Outcome::Intrinsic => ("intrinsic", None),
            Outcome::Refused(reason) => ("refused", Some(reason)),
        };
        TreeCall {
            depth: *depth,
            site: log.locate(compilation.at.run, &call.site),
            callee: &call.callee.method,
            bytecode_bytes: call.callee.bytes,
            count: call.count,
            outcome,
            reason,
        }
    });
    Tree {
        event: event(&compilation.code, compilation.at),
        calls: calls.collect(),
    }
}

pub fn write(log: &Log, found: &[Finding], trees: bool, out: &mut impl Write) -> io::Result<()> {
    let jvms = (0..).zip(&log.jvms).map(|(run, jvm)| JvmEntry {
        run,
        pid: jvm.pid,
        version: jvm.version.as_ref(),
        command: jvm.command.as_ref(),
        benchmark: jvm.benchmark.as_ref(),
        samples: jvm.profile.total,
    });
    let bans = log.bans.iter().map(|ban| BanEntry {
        method: &ban.site.method,
        signature: ban.site.signature.as_ref(),
        tier: ban.tier,
        osr: ban.osr,
        reason: &ban.reason,
        at: ban.at,
    });
    let kinds = Kind::value_variants().iter();
    let blind_spots = kinds.filter_map(|&kind| Some((kind, findings::blind_spot(log, kind)?)));
    let mut deoptimization_sites = summary::deopt_sites(log);
    for row in deoptimization_sites
        .iter_mut()
        .filter(|row| row.site.bci.is_some())
    {
        row.site = log.locate(row.run, &row.site);
    }
    let trees = trees.then(|| inlining::last_compilations(log, |_| true));
    let report = Report {
        format_version: FORMAT_VERSION,
        log_format: log.format,
        jvm_version: log.jvm_version.as_ref(),
        runs: log.runs,
        complete: log.why_events_may_be_missing().is_none(),
        inlining_complete: log.why_calls_may_be_missing().is_none(),
        warnings: log.warnings(),
        skipped_lines: log.skipped_lines,
        stale_tasks: log.stale_tasks,
        jvms: jvms.collect(),
        ranked_by: findings::ranking(log),
        findings: found.iter().map(|finding| finding.located(log)).collect(),
        blind_spots: blind_spots.collect(),
        not_compilable: bans.collect(),
        inlining_trees: trees.map(|all| all.into_iter().map(|c| tree(log, c)).collect()),
        tiers: summary::tiers(log),
        compilations: log
            .compilations
            .iter()
            .map(|c| compilation(log, c))
            .collect(),
        invalidations: log
            .invalidations
            .iter()
            .map(|i| invalidation(log, i))
            .collect(),
        deoptimization_sites,
        intrinsics: (log.has_calls() && log.recording.is_none()).then(|| summary::intrinsics(log)),
        inlining_refusals: log.has_calls().then(|| summary::refusals(log)),
    };
    serde_json::to_writer(&mut *out, &report)?;
    writeln!(out)
}
