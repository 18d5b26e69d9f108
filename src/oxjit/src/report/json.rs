//! The JSON report. Its fields are a public interface: add freely, but change none.

use std::io::{self, Write};

use serde::Serialize;

use crate::model::{Cause, Code, Compilation, Format, Invalidation, Log, Moment, Site};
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
    tiers: Vec<Tier>,
    compilations: Vec<CompilationEntry<'a>>,
    invalidations: Vec<InvalidationEntry<'a>>,
    deoptimization_sites: Vec<DeoptSite>,
    intrinsics: Option<Vec<CalleeCount<'a>>>,
    inlining_refusals: Option<Vec<CalleeCount<'a>>>,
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
    site: Option<&'a Site>,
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

fn compilation(compilation: &Compilation) -> CompilationEntry<'_> {
    // An empty list says "none"; null says that the log cannot tell.
    let known = compilation.calls.is_some() || !compilation.compiled_bytecode();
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

fn invalidation(invalidation: &Invalidation) -> InvalidationEntry<'_> {
    InvalidationEntry {
        event: event(&invalidation.code, invalidation.at),
        cause: invalidation.cause,
        inferred: invalidation.inferred,
        reason: invalidation.reason.as_ref(),
        site: invalidation.site.as_ref(),
    }
}

pub fn write(log: &Log, out: &mut impl Write) -> io::Result<()> {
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
        tiers: summary::tiers(log),
        compilations: log.compilations.iter().map(compilation).collect(),
        invalidations: log.invalidations.iter().map(invalidation).collect(),
        deoptimization_sites: summary::deopt_sites(log),
        intrinsics: log.records_calls().then(|| summary::intrinsics(log)),
        inlining_refusals: log.records_calls().then(|| summary::refusals(log)),
    };
    serde_json::to_writer(&mut *out, &report)?;
    writeln!(out)
}
