//! A self-contained page: the findings, the tier timeline, then the overview's tables. It runs no script.

use std::cmp::Reverse;
use std::collections::HashMap;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::findings::Section;
use super::life::{self, Event, Life};
use super::overview;
use crate::code::C2;
use crate::model::{Compilation, Log, Moment};
use crate::table::Table;
use crate::words;

/// More rows than this make browsers slow and readers no wiser.
const MAX_ROWS: usize = 500;
const TICKS: u64 = 5;

/// Maps moments to a position from left to right. Logs without times are laid out by line.
struct Axis {
    timed: bool,
    end: u64,
}

impl Axis {
    fn new(log: &Log) -> Axis {
        let moments = (log.compilations.iter().map(|c| c.at))
            .chain(log.invalidations.iter().map(|i| i.at))
            .chain(log.traps.iter().map(|trap| trap.first))
            .chain(log.bans.iter().map(|ban| ban.at));
        let last_time = moments.clone().filter_map(|at| at.time_ms).max();
        let last = last_time.or(moments.map(|at| at.line).max()).unwrap_or(0);
        Axis {
            timed: last_time.is_some(),
            // A margin keeps the last compilation's bar visible.
            end: last.saturating_add(last / 20 + 1),
        }
    }

    fn percent(&self, at: Moment) -> f64 {
        let value = if self.timed {
            at.time_ms
        } else {
            Some(at.line)
        };
        value.unwrap_or(0) as f64 * 100.0 / self.end as f64
    }

    fn label(&self, tick: u64) -> String {
        let value = (self.end as f64 * tick as f64 / TICKS as f64) as u64;
        if self.timed {
            words::seconds(value)
        } else {
            format!("line {value}")
        }
    }
}

pub fn page(
    log: &Log,
    headline: &str,
    jvms: Option<&Table>,
    findings: &Section,
    top: usize,
) -> String {
    let mut lives = life::lives(log, |_| true);
    lives.sort_by_cached_key(|life| {
        let deoptimizations = life.events.iter().filter(|e| e.is_deoptimization()).count();
        let highest_tier = life.events.iter().map(|e| e.tier()).max();
        Reverse((deoptimizations, highest_tier, life.events.len()))
    });
    let axis = Axis::new(log);
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "oxjit report" }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                h1 { "oxjit report" }
                p { (headline) }
                @for warning in log.warnings() { p.warning { "Warning: " (warning) } }
                @if let Some(jvms) = jvms { (section(jvms)) }
                (findings_list(findings))
                h2 { "Tier timeline" }
                (legend())
                div.timeline {
                    div.row.axis {
                        div { "method" }
                        div.ticks { @for tick in 0..TICKS { span { (axis.label(tick)) } } }
                    }
                    @for life in lives.iter().take(MAX_ROWS) { (row(log, life, &axis)) }
                }
                p.hint {
                    "Showing " (lives.len().min(MAX_ROWS)) " of " (lives.len())
                    " methods, the most deoptimized first; --method picks others. "
                    "Point at a bar or a mark for details."
                }
                @for table in overview::tables(log, top) { (section(&table)) }
            }
        }
    };
    page.into_string()
}

fn findings_list(findings: &Section) -> Markup {
    html! {
        h2 { (findings.heading) }
        ol.findings {
            @for (title, lines) in &findings.shown {
                li {
                    h3 { (title) }
                    dl { @for (label, text) in lines { dt { (label) } dd.place[*label == "At"] { (text) } } }
                }
            }
        }
        @for note in &findings.notes { p.hint { (note) } }
    }
}

fn legend() -> Markup {
    html! {
        ul.legend {
            @for tier in 0..=C2 {
                li { i class={ "t" (tier) } {} (tier) ": " (words::tier(tier)) }
            }
            li { i.wrapper {} "native wrapper" }
            li { i.t4.thin {} "OSR (lower lane)" }
            li { b.deopt { "▼" } " deoptimized" }
            li { b { "×" } " failed or refused" }
        }
    }
}

fn row(log: &Log, life: &Life, axis: &Axis) -> Markup {
    let ends: HashMap<_, _> = (life.events.iter())
        .filter_map(|event| match event {
            Event::Invalidated(invalidation) => Some((invalidation.code.id, invalidation.at)),
            _ => None,
        })
        .collect();
    let place = |at| format!("left:{:.3}%", axis.percent(at));
    let tip = |at, text| format!("{}: {text}", words::when(at));
    html! {
        div.row {
            div.method title=(life.title) {
                bdi {
                    (life.method)
                    @if log.runs > 1 { " in JVM " (life.events[0].at().run) }
                }
            }
            div.track {
                i.t0.bar style="left:0;right:0" {}
                @for event in &life.events {
                    @match event {
                        Event::Compiled(c) if c.failure.is_some() => {
                            b.mark style=(place(c.at)) title=(tip(c.at, words::compilation(c))) { "×" }
                        }
                        Event::Compiled(c) => {
                            @let end = ends.get(&c.code.id).map_or(100.0, |at| axis.percent(*at));
                            i class=(bar_class(c))
                                style=(format!("{};right:{:.3}%", place(c.at), 100.0 - end))
                                title=(tip(c.at, words::compilation(c))) {}
                        }
                        Event::Invalidated(i) if event.is_deoptimization() => {
                            b.mark.deopt style=(place(i.at)) title=(tip(i.at, words::invalidation(log, i))) { "▼" }
                        }
                        Event::Banned(ban) => {
                            b.mark style=(place(ban.at)) title=(tip(ban.at, words::ban(ban))) { "×" }
                        }
                        _ => {}
                    }
                }
            }
        }
    }
}

fn bar_class(compilation: &Compilation) -> String {
    let code = &compilation.code;
    match (code.native_wrapper, code.osr) {
        (true, _) => "bar wrapper".to_owned(),
        (_, true) => format!("bar osr t{}", code.tier),
        _ => format!("bar t{}", code.tier),
    }
}

fn section(table: &Table) -> Markup {
    html! {
        h2 { (table.title) }
        @if !table.rows.is_empty() {
            table {
                tr {
                    @for (column, title) in table.header.iter().enumerate() {
                        th.number[column < table.numbers] { (title) }
                    }
                }
                @for row in &table.rows {
                    tr {
                        @for (column, cell) in row.iter().enumerate() {
                            td.number[column < table.numbers] { (cell) }
                        }
                    }
                }
            }
        }
        @if let Some(footer) = table.footer() { p.hint { (footer) } }
    }
}
