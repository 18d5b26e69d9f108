//! Each method's events, gathered and told in plain words.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use crate::code::{HUGE_METHOD_BYTES, Site};
use crate::model::{Ban, Call, Cause, Compilation, Invalidation, Log, Moment, Outcome, Trap};
use crate::name::Name;
use crate::table::{count, grouped};
use crate::words;

#[derive(Clone, Copy)]
pub enum Event<'a> {
    Compiled(&'a Compilation),
    Trapped(&'a Trap),
    Invalidated(&'a Invalidation),
    Banned(&'a Ban),
}

impl Event<'_> {
    fn method(self) -> Site {
        match self {
            Event::Compiled(compilation) => compilation.code.site(),
            Event::Trapped(trap) => trap.code.site(),
            Event::Invalidated(invalidation) => invalidation.code.site(),
            Event::Banned(ban) => ban.site.clone(),
        }
    }

    pub fn at(self) -> Moment {
        match self {
            Event::Compiled(compilation) => compilation.at,
            Event::Trapped(trap) => trap.first,
            Event::Invalidated(invalidation) => invalidation.at,
            Event::Banned(ban) => ban.at,
        }
    }

    pub fn tier(self) -> u8 {
        match self {
            Event::Compiled(compilation) => compilation.code.tier,
            Event::Trapped(trap) => trap.code.tier,
            Event::Invalidated(invalidation) => invalidation.code.tier,
            Event::Banned(_) => 0,
        }
    }

    pub fn is_deoptimization(self) -> bool {
        matches!(self, Event::Invalidated(i) if i.cause == Cause::Deoptimized)
    }
}

/// What happened to one overload of a method in one JVM run.
pub struct Life<'a> {
    pub title: String,
    pub method: Name,
    /// In time order, and never empty.
    pub events: Vec<Event<'a>>,
}

pub fn lives<'a>(log: &'a Log, wanted: impl Fn(&Name) -> bool) -> Vec<Life<'a>> {
    let events = (log.compilations.iter().map(Event::Compiled))
        .chain(log.traps.iter().map(Event::Trapped))
        .chain(log.invalidations.iter().map(Event::Invalidated))
        .chain(log.bans.iter().map(Event::Banned));
    let mut by_method: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for event in events {
        let site = event.method();
        if wanted(&site.method) {
            let key = (site.method, site.signature, site.bytes, event.at().run);
            by_method.entry(key).or_default().push(event);
        }
    }
    let lives = by_method.into_iter().map(|(key, mut events)| {
        let (method, signature, bytes, run) = key;
        events.sort_by_key(|event| event.at());
        let mut title = match (signature, bytes) {
            (Some(signature), _) => format!("{method}{signature}"),
            (None, Some(bytes)) => format!("{method} ({bytes} bytes)"),
            (None, None) => method.to_string(),
        };
        if log.runs > 1 {
            title += &format!(" in run {run}");
        }
        Life {
            title,
            method,
            events,
        }
    });
    lives.collect()
}

impl Life<'_> {
    /// `0 -> 3 -> 4 -> deoptimized -> 4`.
    fn path(&self) -> String {
        let mut steps = vec!["0".to_owned()];
        steps.extend(self.events.iter().filter_map(|event| match event {
            Event::Compiled(c) if c.failure.is_some() => None,
            Event::Compiled(c) if c.code.native_wrapper => Some("native wrapper".to_owned()),
            Event::Compiled(c) if c.code.osr => Some(format!("{} (OSR)", c.code.tier)),
            Event::Compiled(c) => Some(c.code.tier.to_string()),
            _ => event.is_deoptimization().then(|| "deoptimized".to_owned()),
        }));
        steps.dedup();
        steps.join(" -> ")
    }

    fn print(&self, log: &Log, top: usize, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "\n{}\n  Tiers: {}", self.title, self.path())?;
        writeln!(out, "  {:>10}  starts in the interpreter (tier 0)", "")?;
        let mut deoptimized = false;
        for &event in &self.events {
            let text = match event {
                Event::Compiled(c) if deoptimized && c.failure.is_none() => {
                    words::compilation(c).replacen("compiled", "recompiled", 1)
                }
                Event::Compiled(compilation) => words::compilation(compilation),
                Event::Invalidated(invalidation) => words::invalidation(log, invalidation),
                Event::Banned(ban) => words::ban(ban),
                Event::Trapped(trap) => format!(
                    "#{} hit {} at {}; {}",
                    trap.code.id,
                    count(trap.count, "trap"),
                    log.locate(trap.first.run, &trap.site),
                    words::reason(&trap.reason)
                ),
            };
            deoptimized |= event.is_deoptimization();
            writeln!(out, "  {:>10}  {text}", words::when(event.at()))?;
            if let Event::Compiled(compilation) = event {
                print_calls(compilation, top, out)?;
            }
        }
        Ok(())
    }
}

fn print_calls(compilation: &Compilation, top: usize, out: &mut impl Write) -> io::Result<()> {
    let list = |wanted: fn(&Call) -> bool| -> BTreeSet<String> {
        compilation
            .callees(wanted)
            .iter()
            .map(|name| name.to_string())
            .collect()
    };
    let refused = compilation.calls().filter_map(|call| match &call.outcome {
        Outcome::Refused(why) if !call.native => Some(format!("{} ({why})", call.callee)),
        _ => None,
    });
    for (label, callees) in [
        ("intrinsic", list(Call::is_intrinsic)),
        ("native call", list(|call| call.native)),
        ("inlined", list(|call| call.outcome == Outcome::Inlined)),
        ("not inlined", refused.collect()),
    ] {
        for (index, callee) in callees.iter().take(top).enumerate() {
            writeln!(
                out,
                "{:16}{:12} {callee}",
                "",
                if index == 0 { label } else { "" }
            )?;
        }
        if callees.len() > top {
            writeln!(out, "{:29}... and {} more", "", callees.len() - top)?;
        }
    }
    Ok(())
}

/// Tells the life of each wanted method, and how it fared as a callee of others.
pub fn print(
    log: &Log,
    wanted: impl Fn(&Name) -> bool,
    top: usize,
    out: &mut impl Write,
) -> io::Result<()> {
    let lives = lives(log, &wanted);
    for life in &lives {
        life.print(log, top, out)?;
    }
    let mut as_callee: BTreeMap<_, BTreeMap<_, u64>> = BTreeMap::new();
    for (code, call, sites) in log.calls().filter(|(_, call, _)| wanted(&call.callee)) {
        let key = (&call.outcome, code.map(|code| code.tier));
        *as_callee
            .entry(&call.callee)
            .or_default()
            .entry(key)
            .or_default() += u64::from(sites);
    }
    let compiled: BTreeSet<_> = log.compilations.iter().map(|c| &c.code.method).collect();
    let huge = log.jvms.iter().flat_map(|jvm| &jvm.huge);
    let huge: BTreeMap<_, _> = huge.map(|(site, _)| (&site.method, site.bytes)).collect();
    if lives.is_empty() && as_callee.is_empty() {
        writeln!(
            out,
            "\nIt has samples, but no compilation or trap was recorded for it."
        )?;
    }
    for (callee, outcomes) in as_callee {
        let alone = match compiled.contains(callee) {
            true => "",
            false => " (the log has no compilation of its own)",
        };
        writeln!(out, "\nCalls to {callee}{alone}")?;
        if let Some(Some(bytes)) = huge.get(callee).filter(|_| !compiled.contains(callee)) {
            let limit = grouped(HUGE_METHOD_BYTES.into());
            writeln!(
                out,
                "  The likely cause: it has {} bytes of bytecode, and HotSpot compiles no method of over {limit}.",
                grouped((*bytes).into())
            )?;
        }
        for ((outcome, tier), sites) in outcomes {
            let tier = tier
                .map(|tier| format!(" in tier {tier} code"))
                .unwrap_or_default();
            writeln!(out, "  {}{tier}: {outcome}", count(sites, "site"))?;
        }
    }
    Ok(())
}
