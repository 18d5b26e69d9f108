//! The first screen of a report: which JVMs ran, and what to fix.

use std::collections::BTreeMap;
use std::io::{self, Write};

use clap::ValueEnum;

use crate::findings::{self, Finding, Kind, MIN_PERCENT, Ranking};
use crate::model::Log;
use crate::name::Name;
use crate::table::{Table, count, grouped, row};

/// Lines are wrapped at this width, where they have a space.
const WIDTH: usize = 100;
const MAX_NAMED_RUNS: usize = 3;

/// The findings as the terminal and the page both show them.
pub struct Section {
    pub heading: String,
    /// Each title, with its labelled lines.
    pub shown: Vec<(String, Vec<(&'static str, String)>)>,
    pub notes: Vec<String>,
}

impl Section {
    pub fn new(log: &Log, all: &[Finding], top: usize) -> Section {
        let blind = blind_spots(log);
        let ranking = match findings::ranking(log) {
            Ranking::Samples => "execution samples",
            Ranking::Counts => "the call counts in the log",
            Ranking::SamplesAndCounts => "execution samples, or call counts in JVMs with too few",
            Ranking::Events => "their events alone, for want of counts or samples",
        };
        // Minor findings come last. They are shown only when all findings are asked for.
        let (major, minor) = all.split_at(all.partition_point(|finding| !finding.minor));
        let listed = if top == usize::MAX { all } else { major };
        let heading = match listed.len() {
            0 if !minor.is_empty() => {
                format!("Findings: none that is likely to pay, when ranked by {ranking}")
            }
            0 if blind.is_empty() => {
                "Findings: none. Nothing here points to a JIT problem.".to_owned()
            }
            0 => "Findings: none, in what this log can show.".to_owned(),
            n if n > top => format!("Findings: the first {top} of {n}, ranked by {ranking}"),
            n => format!("Findings: {n}, ranked by {ranking}"),
        };
        let shown = &listed[..listed.len().min(top)];
        let mut notes = Vec::new();
        if shown.iter().any(Finding::is_in_jdk) && !listed.iter().all(Finding::is_in_jdk) {
            notes.push("--hide-jdk leaves out those in the JDK's own code.".to_owned());
        }
        if listed.len() < all.len() {
            notes.push(minor_note(minor));
        }
        let is_call = |f: &Finding| matches!(f.kind, Kind::NotInlined | Kind::Megamorphic);
        if findings::ranking(log) == Ranking::Counts && all.iter().any(is_call) {
            notes.push(
                "Counts only hint at what a call costs; `oxjit run --samples` measures it."
                    .to_owned(),
            );
        }
        notes.extend(recording_note(log));
        notes.extend(samples_note(log));
        for (why, kinds) in blind {
            notes.push(format!("Cannot rule out {}: {why}.", kinds.join(", ")));
        }
        let shown = shown
            .iter()
            .map(|f| (f.title.clone(), lines(log, &f.located(log))));
        Section {
            heading,
            shown: shown.collect(),
            notes,
        }
    }

    pub fn print(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "\n{}", self.heading)?;
        for (number, (title, lines)) in (1..).zip(&self.shown) {
            writeln!(out, "\n{number:2}. {title}")?;
            for (label, text) in lines {
                wrapped(&format!("    {label:6}"), text, out)?;
            }
        }
        if !self.shown.is_empty() && !self.notes.is_empty() {
            writeln!(out)?;
        }
        self.notes
            .iter()
            .try_for_each(|note| wrapped("  ", note, out))
    }
}

fn minor_note(minor: &[Finding]) -> String {
    let by_design = minor.iter().filter(|finding| finding.by_design).count();
    let small = format!("estimated to save under {MIN_PERCENT}% each");
    let parts = [
        (minor.len() - by_design, "finding", small.as_str()),
        (by_design, "call", "found to be megamorphic by design"),
    ];
    let parts = parts.iter().filter(|(n, ..)| *n > 0);
    let parts: Vec<_> = parts
        .map(|(n, noun, rest)| format!("{} {rest}", count(*n, noun)))
        .collect();
    format!("Left out: {}. --top 0 shows all.", parts.join(", and "))
}

fn wrapped(label: &str, text: &str, out: &mut impl Write) -> io::Result<()> {
    let indent = " ".repeat(label.len());
    let options = textwrap::Options::new(WIDTH)
        .initial_indent(label)
        .subsequent_indent(&indent)
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
        .break_words(false);
    writeln!(out, "{}", textwrap::fill(text, options))
}

fn lines(log: &Log, finding: &Finding) -> Vec<(&'static str, String)> {
    let mut lines = Vec::new();
    if let Some(site) = &finding.site {
        lines.push(("At", site.to_string()));
    }
    if log.runs > 1 {
        let (first, others) = (finding.runs[0], &finding.runs[1..]);
        let mut text = format!("{first}, {}", log.jvms[first as usize].label());
        if others.len() > MAX_NAMED_RUNS {
            text += &format!("; also {} others", others.len());
        } else if !others.is_empty() {
            let others: Vec<_> = others.iter().map(u32::to_string).collect();
            text += &format!("; also {}", others.join(", "));
        }
        lines.push(("JVM", text));
    }
    lines.extend([
        ("Why", finding.evidence.clone()),
        ("Try", finding.advice.clone()),
    ]);
    let gain = match finding.saving_percent {
        _ if finding.by_design => None,
        _ if finding.minor => Some(format!("Under {MIN_PERCENT}%, by estimate.")),
        percent => {
            percent.map(|percent| format!("About {percent:.0}% of the samples, by estimate."))
        }
    };
    lines.extend(gain.map(|gain| ("Gain", gain)));
    lines
}

/// The kinds of finding that this log may miss, by the reason.
fn blind_spots(log: &Log) -> BTreeMap<&'static str, Vec<String>> {
    let mut by_reason: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for kind in Kind::value_variants() {
        if let Some(why) = findings::blind_spot(log, *kind) {
            by_reason.entry(why).or_default().push(kind.to_string());
        }
    }
    by_reason
}

fn recording_note(log: &Log) -> Option<String> {
    let threshold = log.recording.as_ref()?.threshold.as_ref()?;
    Some(format!(
        "This recording leaves out compilations of under {threshold}, which is nearly all of \
         them. `oxjit record` takes every one."
    ))
}

fn samples_note(log: &Log) -> Option<String> {
    let most = log.jvms.iter().map(|jvm| jvm.profile.total).max()?;
    let unused = most > 0 && matches!(findings::ranking(log), Ranking::Counts | Ranking::Events);
    unused.then(|| format!("Too few samples to rank by ({most}); run or record for longer."))
}

/// Says which JVM is which, if there are several.
pub fn jvms(log: &Log, top: usize) -> Option<Table> {
    let mut compilations = vec![0; log.jvms.len()];
    for compilation in &log.compilations {
        compilations[compilation.at.run as usize] += 1;
    }
    let rows = log.jvms.iter().enumerate().map(|(run, jvm)| {
        let file = jvm.file.as_ref().and_then(|file| file.file_name());
        let file = Name::from(file.unwrap_or_default().to_string_lossy().as_ref());
        let pid = jvm.pid.map_or("?".to_owned(), |pid| pid.to_string());
        let jdk = jvm
            .feature_release()
            .map_or("?".to_owned(), |n| n.to_string());
        row![run, pid, jdk, grouped(compilations[run]), file, jvm.label()]
    });
    let header = &["JVM", "pid", "JDK", "compilations", "log", "program"];
    (log.runs > 1).then(|| Table::new(count(log.runs, "JVM"), (header, 4), rows, top))
}
