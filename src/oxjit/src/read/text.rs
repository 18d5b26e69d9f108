//! Turns the entries of text logs into events.

use std::mem;

use super::builder::{LogBuilder, MAX_FIRST_ID};
use super::decorators::{self, Stamp};
use super::line::{self, Columns, Entry, Head, Size};
use super::notice;
use crate::code::{C2, Code, HUGE_METHOD_BYTES, Site};
use crate::model::{Call, Format, Outcome};

const NOT_ENTRANT: &str = "made not entrant";
const SKIPPED: &str = "COMPILE SKIPPED";
const FIRST_HUGE: u32 = HUGE_METHOD_BYTES + 1;
const TYPE_PROFILE: &str = "\\->";

/// A JVM that prints each entry twice takes turns, with at most one pending for each thread.
const MAX_ECHOES: u32 = 32;

#[derive(Default)]
pub struct TextReader {
    /// A JVM may print each entry twice, through a `Print` flag and through `-Xlog`. The style
    /// seen first is the one that counts, for compilations and for calls separately.
    format: Option<Format>,
    calls_decorated: Option<bool>,
    /// The entries of the other style since the last of this one.
    echoes: u32,
    /// Whether a line has held a method's name without the size that follows it in an entry.
    open_name: bool,
    seen_tier: bool,
    first_wall_clock: Option<u64>,
    last_time_ms: Option<u64>,
}

impl TextReader {
    /// `ended` is false for a last line that has no line break.
    pub fn read_line(&mut self, line: &str, ended: bool, builder: &mut LogBuilder) {
        // A log copied from a web page is padded with no-break spaces.
        let plain = (!line.is_ascii()).then(|| line.replace('\u{a0}', " "));
        let line = plain.as_deref().unwrap_or(line);
        if ended && notice::read(line, self.last_time_ms, builder) {
            return;
        }
        let mut entries = Vec::new();
        let foreign = line::parse(line, &mut entries);
        let cut = !ended && could_start_an_entry(line);
        builder.log.gaps.cut_off |= cut;
        let mut clean = foreign.is_empty() || is_type_profile(foreign);
        note_remains(foreign, builder);
        self.open_name |= foreign.contains("::");

        let mut site = Vec::new();
        for entry in &entries {
            clean &= match entry.head {
                Head::Compilation(columns) => match self.vet(entry, columns, foreign, builder) {
                    Some(columns) => self.read_event(entry, columns, cut, builder),
                    None => false,
                },
                _ if cut => true,
                Head::Call | Head::OtherCallee => self.read_call(entry, &mut site, builder),
                Head::Torn => {
                    // A program may print "(12 bytes)" too, after words of its own.
                    let named = mem::take(&mut self.open_name) || !entry.class.is_empty();
                    if named || foreign.is_empty() || entry.message.starts_with("   ") {
                        note_torn(entry, builder);
                    }
                    false
                }
            };
        }
        for call in site {
            let sites = builder.log.loose_calls.entry(call).or_default();
            *sites = sites.saturating_add(1);
        }
        builder.log.skipped_lines += u64::from(!clean && !cut);
    }

    /// Returns the columns if they can be trusted. A program that prints a number among them
    /// shifts them, which shows as a column that this log otherwise has going missing.
    fn vet(
        &mut self,
        entry: &Entry,
        mut columns: Columns,
        foreign: &str,
        builder: &mut LogBuilder,
    ) -> Option<Columns> {
        let format = match columns.time_column {
            true => Format::PrintCompilation,
            false => Format::UnifiedLogging,
        };
        builder.log.format = *self.format.get_or_insert(format);
        let other_format = builder.log.format != format;
        if other_format && (columns.time_column || entry.decorated) {
            self.echoes = self.echoes.saturating_add(1);
            builder.log.gaps.other_format |= self.echoes > MAX_ECHOES;
            return None;
        }
        self.echoes = 0;
        let mixed = !foreign.is_empty();
        if other_format || mixed && self.seen_tier && columns.tier.is_none() {
            builder.log.gaps.torn_events += 1;
            return None;
        }
        self.seen_tier = columns.tier.is_some();
        let known_id = builder.compilation(columns.id).is_some();
        if mixed && !known_id && self.is_in_the_past(columns) {
            columns.stamp = None;
        }
        Some(columns)
    }

    fn is_in_the_past(&self, columns: Columns) -> bool {
        matches!(columns.stamp, Some(Stamp::Uptime(ms)) if Some(ms) < self.last_time_ms)
    }

    /// Returns whether the whole entry was understood and used.
    fn read_event(
        &mut self,
        entry: &Entry,
        columns: Columns,
        cut: bool,
        builder: &mut LogBuilder,
    ) -> bool {
        // Unified logging writes whole lines, so there a repeated id can only be a new JVM's.
        let could_be_next_run =
            !columns.time_column || columns.id <= MAX_FIRST_ID && self.is_in_the_past(columns);
        let time_ms = self.time_ms(columns.stamp);
        let code = code(entry, columns, builder);
        let known_id = builder.compilation(code.id).is_some();
        let message = entry.message.trim_start();

        if let Some(rest) = message.strip_prefix(NOT_ENTRANT) {
            builder.log.gaps.torn_events += u64::from(!known_id);
            let reason = rest.strip_prefix(": ").filter(|_| !cut);
            builder.invalidated(code, time_ms, reason, None);
            return rest.is_empty() || reason.is_some();
        }
        if let Some(rest) = message.strip_prefix(SKIPPED) {
            let reason = builder.names.get(rest.trim_start_matches([':', ' ']));
            builder.failed(code, time_ms, reason);
            return true;
        }
        if message.starts_with("made ") || message.starts_with("blocked") {
            return true; // "made zombie" and the like: steps in freeing code already invalidated
        }
        let whole =
            message.is_empty() || ["(static)", "(hosted JVMCI compilation)"].contains(&message);
        if known_id {
            if cut || !whole || !could_be_next_run {
                // A later line about known code, with its message lost.
                builder.log.gaps.torn_events += 1;
                return false;
            }
            builder.start_next_run();
        }
        if builder.log.format == Format::UnifiedLogging {
            builder.infer_c2_failure(&code);
        }
        builder.compiled(code, time_ms);
        whole
    }

    /// Adds the entry's decision to `site`. Returns whether it was understood and used.
    fn read_call(&mut self, entry: &Entry, site: &mut Vec<Call>, builder: &mut LogBuilder) -> bool {
        if entry.head == Head::OtherCallee {
            if self.calls_decorated == Some(true) && site.is_empty() {
                return false;
            }
        } else if *self.calls_decorated.get_or_insert(entry.decorated) != entry.decorated {
            return false;
        }
        let Some(message) = entry.message.strip_prefix(' ').map(str::trim_start) else {
            builder.log.gaps.torn_calls += u64::from(!entry.message.is_empty());
            return entry.message.is_empty();
        };
        // Notes are three spaces apart, and a later one overrules an earlier one.
        let notes = message.split("   ").map(str::trim);
        let mut notes = notes.filter(|note| !note.is_empty() && !note.starts_with(TYPE_PROFILE));
        let Some(first) = notes.next() else {
            return true;
        };
        let outcome = outcome(notes.last().unwrap_or(first), builder);
        if message.starts_with(TYPE_PROFILE) {
            // JDK 25 names the caller here, but the note is about the callee before it.
            if let Some(call) = site.last_mut() {
                call.outcome = outcome;
            }
        } else {
            let callee = builder.names.method(entry.class, entry.method);
            if let Size::Bytes(bytes @ FIRST_HUGE..) = entry.size {
                let method = Site {
                    bytes: Some(bytes),
                    ..Site::new(callee.clone(), None)
                };
                builder.jvm.huge.entry(method).or_default();
            }
            site.push(Call {
                callee,
                caller: None,
                outcome,
                native: false,
            });
        }
        true
    }

    /// Wall-clock times count from the first event. A line with no time takes the one before.
    fn time_ms(&mut self, stamp: Option<Stamp>) -> Option<u64> {
        self.last_time_ms = match stamp {
            Some(Stamp::Uptime(ms)) => Some(ms),
            Some(Stamp::WallClock(ms)) => {
                Some(ms.saturating_sub(*self.first_wall_clock.get_or_insert(ms)))
            }
            None => self.last_time_ms,
        };
        self.last_time_ms
    }
}

fn code(entry: &Entry, columns: Columns, builder: &mut LogBuilder) -> Code {
    let native_wrapper = entry.size == Size::Native;
    Code {
        id: columns.id,
        method: builder.names.method(entry.class, entry.method),
        signature: None,
        bytes: match entry.size {
            Size::Bytes(bytes) => Some(bytes),
            Size::Native | Size::NotLoaded => None,
        },
        // Without tiers there is no tier column, and C2 is the only compiler.
        tier: columns.tier.unwrap_or(if native_wrapper { 0 } else { C2 }),
        osr: columns.osr || entry.osr_bci.is_some(),
        osr_bci: entry.osr_bci,
        native_wrapper,
    }
}

/// JDK 17 and 21 do not mark refusals, so all that is no known success is one.
fn outcome(note: &str, builder: &mut LogBuilder) -> Outcome {
    const INLINED: [&str; 5] = [
        "inline",
        "accessor",
        "force inline",
        "late inline succeeded",
        "many throws",
    ];
    if note.trim_start_matches('(').starts_with("intrinsic") {
        Outcome::Intrinsic
    } else if INLINED.iter().any(|start| note.starts_with(start)) {
        Outcome::Inlined
    } else {
        let reason = note.strip_prefix("failed to inline: ").unwrap_or(note);
        Outcome::Refused(builder.names.get(reason))
    }
}

fn is_type_profile(text: &str) -> bool {
    let split = text.split_once(TYPE_PROFILE);
    split.is_some_and(|(before, _)| decorators::strip(before.trim_end()).0.is_empty())
}

/// Tells a cut-off entry from a program's last words, which often lack a line break.
fn could_start_an_entry(line: &str) -> bool {
    let is_column = |word: &str| word.chars().all(|c| "0123456789%s!bn-".contains(c));
    let mut words = line.split_whitespace().rev().skip(1);
    line.starts_with([' ', '[', '@'])
        || line.starts_with(|c: char| c.is_ascii_digit()) && words.all(is_column)
        || line.contains("::")
}

/// Whether a line holds a compilation or an invalidation.
pub fn holds_event(line: &str) -> bool {
    let mut entries = Vec::new();
    line::parse(line, &mut entries);
    (entries.iter()).any(|entry| matches!(entry.head, Head::Compilation(_)))
}

/// Looks in foreign text for signs that the log lacks something.
fn note_remains(foreign: &str, builder: &mut LogBuilder) {
    let command = foreign.strip_prefix("CompileCommand: ").unwrap_or("");
    let chooses_methods = command.starts_with("PrintCompilation ");
    builder.methods_chosen |= chooses_methods;
    let gaps = &mut builder.log.gaps;
    gaps.chosen_methods_only |= chooses_methods && command.ends_with("false");
    gaps.torn_events += u64::from(foreign.contains(NOT_ENTRANT) || foreign.contains(SKIPPED));
    gaps.torn_calls += u64::from(foreign == "intrinsic" || foreign.contains("(intrinsic"));
    gaps.chosen_calls_only |= command.starts_with("PrintIn");
}

fn note_torn(entry: &Entry, builder: &mut LogBuilder) {
    let message = entry.message.trim_start();
    let inlining_note = entry.message.starts_with("   ")
        && !message.starts_with(NOT_ENTRANT)
        && !message.starts_with(SKIPPED);
    let gaps = &mut builder.log.gaps;
    match entry.size {
        Size::Native => {}
        Size::Bytes(_) if !inlining_note => gaps.torn_events += 1,
        Size::Bytes(_) | Size::NotLoaded => gaps.torn_calls += 1,
    }
}
