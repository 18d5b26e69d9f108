//! Builds the log from the events of any reader, and decides why code was invalidated.

use std::path::PathBuf;

use foldhash::{HashMap, HashSet};

use crate::code::{C2, Code, Site};
use crate::error::ReadError;
use crate::jvm::{self, CacheFull, Jvm};
use crate::model::{Ban, Cause, Compilation, Format, Invalidation, Log, Moment, Trap};
use crate::name::{Name, Names};
use crate::pattern::Pattern;

/// Ids count from 1. A run's lowest id may be a little higher, as some tasks are never compiled.
pub const MAX_FIRST_ID: u32 = 100;

/// What the events just before an invalidation say about it. Only XML has any.
#[derive(Clone)]
pub enum Evidence {
    Trap { id: u32, site: Site, reason: Name },
    BrokenDependency(Name),
}

/// Compilations in the same slot can replace each other.
#[derive(Eq, Hash, PartialEq)]
struct Slot {
    method: Name,
    signature: Option<Name>,
    bytes: Option<u32>,
    osr: bool,
    /// `None` stands for any of the method's loops.
    osr_bci: Option<u32>,
}

impl Slot {
    fn new(code: &Code, osr_bci: Option<u32>) -> Slot {
        Slot {
            method: code.method.clone(),
            signature: code.signature.clone(),
            bytes: code.bytes,
            osr: code.osr,
            osr_bci,
        }
    }

    fn all(code: &Code) -> impl Iterator<Item = Slot> {
        let one_loop = code.osr_bci.map(|bci| Slot::new(code, Some(bci)));
        [Slot::new(code, None)].into_iter().chain(one_loop)
    }
}

/// Look-ups that hold within one JVM run. The numbers index the lists of the [`Log`].
#[derive(Default)]
struct Run {
    by_id: HashMap<u32, usize>,
    by_slot: HashMap<Slot, Vec<usize>>,
    invalidated: HashSet<u32>,
    traps: HashMap<(u32, Site, Name), usize>,
    latest_trap: Option<usize>,
}

#[derive(Default)]
pub struct LogBuilder {
    pub log: Log,
    pub names: Names,
    /// The number of the line being read, from 1.
    pub line: u64,
    /// The file being read, and the JVM that its current run tells of.
    pub file: Option<PathBuf>,
    pub jvm: Jvm,
    /// A pattern for inlining trees, and its looser form.
    trees: Option<[Pattern; 2]>,
    /// A text log has shown `-XX:CompileCommand=PrintCompilation`.
    pub methods_chosen: bool,
    run_number: u32,
    run: Run,
}

impl LogBuilder {
    pub fn new(trees: Option<Pattern>) -> LogBuilder {
        LogBuilder {
            trees: trees.map(|pattern| [pattern.anywhere(), pattern]),
            ..LogBuilder::default()
        }
    }

    pub fn run_is_empty(&self) -> bool {
        let banned_now = |ban: &Ban| ban.at.run == self.run_number;
        self.run.by_id.is_empty()
            && self.run.invalidated.is_empty()
            && !self.log.bans.last().is_some_and(banned_now)
            // A JVM that only interprets has no events, and that is its finding.
            && self.jvm.flag_against_c2().is_none()
    }

    pub fn wants_tree(&self, method: &Name) -> bool {
        self.trees.iter().flatten().any(|p| p.matches(method))
    }

    pub fn cache_full(&mut self, time_ms: Option<u64>) {
        (self.jvm.cache_full).get_or_insert(CacheFull { first_ms: time_ms });
    }

    /// Notes that this code is gone, and returns whether that is news.
    pub fn first_invalidation(&mut self, id: u32) -> bool {
        self.run.invalidated.insert(id)
    }

    pub fn moment(&self, time_ms: Option<u64>) -> Moment {
        Moment {
            run: self.run_number,
            time_ms,
            line: self.line,
        }
    }

    pub fn start_next_run(&mut self) {
        self.log.gaps.chosen_methods_only |= self.lacks_invalidations();
        let mut jvm = std::mem::take(&mut self.jvm);
        jvm.file = self.file.clone();
        self.log.jvms.push(jvm);
        self.run = Run::default();
        self.run_number += 1;
    }

    pub fn compilation(&mut self, id: u32) -> Option<&mut Compilation> {
        self.log.compilations.get_mut(*self.run.by_id.get(&id)?)
    }

    pub fn compiled(&mut self, code: Code, time_ms: Option<u64>) {
        let index = self.log.compilations.len();
        self.run.by_id.insert(code.id, index);
        if self.jvm.benchmark.is_none() {
            self.jvm.benchmark = jvm::benchmark_of(&code.method);
        }
        for slot in Slot::all(&code) {
            self.run.by_slot.entry(slot).or_default().push(index);
        }
        self.log.compilations.push(Compilation {
            code,
            at: self.moment(time_ms),
            failure: None,
            machine_bytes: None,
            calls: None,
            costly: Box::default(),
            tree: None,
        });
    }

    /// Marks a compilation as failed, so that it replaces nothing.
    pub fn failed(&mut self, code: Code, time_ms: Option<u64>, reason: Name) {
        let id = code.id;
        if reason
            .as_str()
            .to_ascii_lowercase()
            .replace(' ', "")
            .contains("codecacheisfull")
        {
            self.cache_full(time_ms);
        }
        if !self.run.by_id.contains_key(&id) {
            self.compiled(code, time_ms);
        }
        let index = self.run.by_id[&id];
        let compilation = &mut self.log.compilations[index];
        compilation.failure = Some(reason);
        for slot in Slot::all(&compilation.code) {
            let candidates = self.run.by_slot.entry(slot).or_default();
            candidates.pop_if(|last| *last == index);
        }
    }

    /// For logs that omit failures. When C2 gives up, HotSpot falls back to tier 1, with the
    /// profiling code that C2's would have replaced still in use. Call before adding `next`.
    pub fn infer_c2_failure(&mut self, next: &Code) {
        let earlier = self.run.by_slot.get(&Slot::new(next, None));
        let Some(&[.., profiling, optimized]) = earlier.map(Vec::as_slice) else {
            return;
        };
        let [profiling, optimized] = [profiling, optimized].map(|i| &self.log.compilations[i].code);
        let in_use = |code: &Code| !self.run.invalidated.contains(&code.id);
        if matches!((profiling.tier, optimized.tier, next.tier), (2 | 3, C2, 1))
            && in_use(profiling)
            && in_use(optimized)
        {
            let reason = self.names.get("inferred from the fall back to tier 1");
            self.failed(optimized.clone(), None, reason);
        }
    }

    pub fn trapped(&mut self, id: u32, time_ms: Option<u64>, site: Site, reason: Name) {
        let latest = self.run.latest_trap.map(|index| &mut self.log.traps[index]);
        if let Some(trap) =
            latest.filter(|t| t.code.id == id && t.site == site && t.reason == reason)
        {
            trap.count += 1;
            return;
        }
        let first = self.moment(time_ms);
        let Some(&compilation) = self.run.by_id.get(&id) else {
            return;
        };
        let key = (id, site.clone(), reason.clone());
        let index = *self.run.traps.entry(key).or_insert_with(|| {
            self.log.traps.push(Trap {
                code: self.log.compilations[compilation].code.clone(),
                first,
                site,
                reason,
                count: 0,
            });
            self.log.traps.len() - 1
        });
        self.log.traps[index].count += 1;
        self.run.latest_trap = Some(index);
    }

    /// Adds "made not entrant". `stated` is the reason that JDK 25 adds.
    pub fn invalidated(
        &mut self,
        code: Code,
        time_ms: Option<u64>,
        stated: Option<&str>,
        evidence: Option<Evidence>,
    ) {
        if !self.first_invalidation(code.id) {
            return;
        }
        let (cause, inferred) = match (stated, &evidence) {
            (Some(reason), _) => (stated_cause(reason), false),
            (None, Some(Evidence::Trap { .. })) => (Cause::Deoptimized, false),
            (None, _) if self.has_successor(&code) => (Cause::Replaced, true),
            (None, Some(Evidence::BrokenDependency(_))) => (Cause::Deoptimized, true),
            (None, None) if code.tier == C2 => (Cause::Deoptimized, true),
            (None, None) => (Cause::Unknown, false),
        };
        let (reason, site) = match evidence.filter(|_| cause == Cause::Deoptimized) {
            Some(Evidence::Trap { site, reason, .. }) => (Some(reason), Some(site)),
            Some(Evidence::BrokenDependency(reason)) => (Some(reason), None),
            None => (stated.map(|reason| self.names.get(reason)), None),
        };
        self.log.invalidations.push(Invalidation {
            code,
            at: self.moment(time_ms),
            cause,
            inferred,
            reason,
            site,
        });
    }

    fn has_successor(&self, code: &Code) -> bool {
        // C2's code for one loop is never retired in favour of code for another.
        let slot = Slot::new(code, code.osr_bci.filter(|_| code.tier == C2));
        let newest = self.run.by_slot.get(&slot).and_then(|all| all.last());
        match (newest, self.run.by_id.get(&code.id)) {
            (Some(newest), Some(own)) => newest > own,
            (Some(&newest), None) => self.log.compilations[newest].code.id > code.id,
            (None, _) => false,
        }
    }

    /// A `CompileCommand` or a compiler directive can print the compilations of chosen methods, and
    /// HotSpot then prints no invalidations. It may not announce that, so look at what is missing.
    fn lacks_invalidations(&self) -> bool {
        let run = &self.run;
        if self.log.format != Format::PrintCompilation || !run.invalidated.is_empty() {
            return false;
        }
        // Newer code retires the older, unless the JVM exits first.
        let code = |index: &usize| &self.log.compilations[*index].code;
        let last_id = run.by_id.keys().max().copied().unwrap_or(0);
        let last_c2 = run.by_id.values().filter(|i| code(i).tier == C2).max();
        let unretired = run.by_slot.iter().any(|(slot, all)| {
            let finished = |newer: &usize| code(newer).tier == C2 && Some(newer) < last_c2;
            !slot.osr && all.iter().skip(1).any(finished)
        });
        // Ids are given out in order, and few tasks are dropped, so nearly all should be there.
        let sparse = run.by_id.len() * 4 < last_id as usize * 3;
        self.methods_chosen || unretired || sparse
    }

    pub fn finish(mut self) -> Result<Log, ReadError> {
        let from_jfr = self.log.recording.is_some();
        if from_jfr || !self.run_is_empty() {
            self.start_next_run();
        }
        if self.run_number == 0 {
            return Err(ReadError::NoEvents);
        }
        let mut log = self.log;
        log.runs = self.run_number;
        let version = log.jvms.iter().rev().find_map(|jvm| jvm.version.clone());
        log.jvm_version = version;
        let lowest_id = log.compilations.iter().map(|c| c.code.id).min();
        // An XML log shows by its header that it is whole, even if nothing was compiled.
        let is_text = log.format != Format::LogCompilation;
        log.gaps.starts_late |= !from_jfr && lowest_id.map_or(is_text, |id| id > MAX_FIRST_ID);
        log.compilations.sort_unstable_by_key(|c| c.at);
        log.invalidations
            .sort_by_key(|invalidation| invalidation.at);
        log.traps.sort_by_key(|trap| trap.first);
        Ok(log)
    }
}

fn stated_cause(reason: &str) -> Cause {
    const REPLACED: [&str; 4] = [
        "not used",
        "OSR invalidation",
        "JVMCI register method",
        "JVMCI replace",
    ];
    const DEOPTIMIZED: [&str; 7] = [
        "trap",
        "deoptimiz",
        "code patch",
        "exception handler",
        "JVMCI invalidate",
        "JVMCI materialize",
        "JVMCI reprofile",
    ];
    if REPLACED.iter().any(|start| reason.starts_with(start)) {
        Cause::Replaced
    } else if DEOPTIMIZED.iter().any(|word| reason.contains(word)) {
        Cause::Deoptimized
    } else {
        Cause::Unknown
    }
}
