//! Gathers one JVM's events from a flight recording, where they are in no order.

use std::collections::BTreeMap;

use foldhash::HashMap;

use crate::code::{C2, Code, Site};
use crate::intrinsics;
use crate::jvm::Jvm;
use crate::model::{Call, CallSite, Cause, Invalidation, Outcome, Settings, Trap};
use crate::name::Name;
use crate::read::builder::LogBuilder;

/// A recording that began this soon after the JVM was started on its command line.
const START_UP_MS: i64 = 5000;

pub struct Compiled {
    pub code: Code,
    pub time_ms: Option<u64>,
    pub succeeded: bool,
}

pub struct Deoptimization {
    pub code: Code,
    pub time_ms: Option<u64>,
    pub site: Site,
    pub reason: Name,
    /// The trap's action always throws the code away.
    pub discards: bool,
}

#[derive(Default)]
pub struct JvmEvents {
    /// The process id and the start time.
    pub identity: Option<(i64, i64)>,
    /// What times count from, in milliseconds since 1970.
    pub start_ms: i64,
    pub jvm: Jvm,
    pub properties: HashMap<String, String>,
    pub compiled: Vec<Compiled>,
    pub failures: HashMap<u32, Name>,
    pub calls: HashMap<u32, Vec<CallSite>>,
    /// The first of each kind, and how many there were.
    traps: BTreeMap<(u32, Site, Name), (Deoptimization, u64)>,
    settings: Settings,
}

impl JvmEvents {
    pub fn new(identity: Option<(i64, i64)>, first_chunk_nanos: i64) -> JvmEvents {
        let began_ms = first_chunk_nanos / 1_000_000;
        let mut events = JvmEvents {
            identity,
            start_ms: identity.map_or(began_ms, |(_, start_ms)| start_ms),
            ..JvmEvents::default()
        };
        events.settings.from_start =
            identity.is_some() && began_ms.saturating_sub(events.start_ms) < START_UP_MS;
        events
    }

    pub fn setting(&mut self, event: &str, name: &str, value: &str) {
        let on = value == "true";
        let settings = &mut self.settings;
        match (event, name) {
            ("jdk.Compilation", "enabled") => settings.compilations = on,
            ("jdk.Compilation", "threshold") => {
                let zero = value.trim_end_matches(|c: char| !c.is_ascii_digit()) == "0";
                settings.threshold = (!zero).then(|| value.into());
            }
            ("jdk.CompilationFailure", "enabled") => settings.failures = on,
            ("jdk.CompilerInlining", "enabled") => settings.inlining = on,
            ("jdk.Deoptimization", "enabled") => settings.deoptimizations = on,
            ("jdk.Deoptimization", "stackTrace") => settings.trap_stacks = on,
            ("jdk.CodeCacheStatistics", "enabled") => settings.code_cache = on,
            _ => {}
        }
    }

    pub fn deoptimized(&mut self, event: Deoptimization) {
        let key = (event.code.id, event.site.clone(), event.reason.clone());
        if let Some((first, count)) = self.traps.get_mut(&key) {
            first.time_ms = first.time_ms.min(event.time_ms);
            first.discards |= event.discards;
            *count += 1;
        } else {
            self.traps.insert(key, (event, 1));
        }
    }

    pub fn finish(mut self, builder: &mut LogBuilder) {
        if builder.log.recording.is_some() {
            builder.start_next_run();
        }
        let on_command_line = |flag: &String| flag.starts_with("-XX:StartFlightRecording");
        self.settings.from_start &= self.jvm.flags.iter().any(on_command_line);
        let settings = builder.log.recording.get_or_insert(self.settings.clone());
        settings.keep_what_is_shared(&self.settings);
        self.jvm.pid = self.identity.and_then(|(pid, _)| pid.try_into().ok());
        self.jvm.started_ms = self.identity.and_then(|(_, ms)| ms.try_into().ok());
        for (key, value) in &self.properties {
            self.jvm.set_property(key, value);
        }
        builder.jvm = self.jvm;

        self.compiled.sort_by_key(|c| (c.time_ms, c.code.id));
        for Compiled {
            code,
            time_ms,
            succeeded,
        } in self.compiled
        {
            let (id, tier) = (code.id, code.tier);
            builder.line += 1;
            if !succeeded {
                let reason = self.failures.remove(&id);
                builder.failed(code, time_ms, reason.unwrap_or("no reason given".into()));
                continue;
            }
            builder.compiled(code, time_ms);
            let calls = self.calls.remove(&id).unwrap_or_default();
            if let Some(compilation) = builder.compilation(id).filter(|_| self.settings.inlining) {
                compilation.calls = Some(totals(&calls));
                let costly = calls
                    .into_iter()
                    .filter(|call| tier == C2 && is_costly(call));
                compilation.costly = costly.collect();
            }
        }

        let mut traps: Vec<_> = self.traps.into_values().collect();
        traps.sort_by_key(|(first, _)| first.time_ms);
        for (trap, count) in traps {
            builder.line += 1;
            let at = builder.moment(trap.time_ms);
            let known = builder.compilation(trap.code.id).map(|c| c.code.clone());
            let code = known.unwrap_or(trap.code);
            builder.log.traps.push(Trap {
                code: code.clone(),
                first: at,
                site: trap.site.clone(),
                reason: trap.reason.clone(),
                count,
            });
            if trap.discards && builder.first_invalidation(code.id) {
                builder.log.invalidations.push(Invalidation {
                    code,
                    at,
                    cause: Cause::Deoptimized,
                    inferred: true,
                    reason: Some(trap.reason),
                    site: Some(trap.site),
                });
            }
        }
    }
}

/// C2 records no decision for a call that became an intrinsic, so a candidate here did not.
fn is_costly(call: &CallSite) -> bool {
    matches!(call.outcome, Outcome::Refused(_))
        || intrinsics::candidate(&call.callee.method, || call.callee.signature.clone()).is_some()
}

fn totals(calls: &[CallSite]) -> Box<[(Call, u32)]> {
    let mut totals = BTreeMap::new();
    for call in calls {
        let call = Call {
            callee: call.callee.method.clone(),
            caller: Some(call.site.method.clone()),
            outcome: call.outcome.clone(),
            native: false,
        };
        *totals.entry(call).or_default() += 1;
    }
    totals.into_iter().collect()
}
