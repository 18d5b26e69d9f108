//! Turns the records of text logs into events.

use std::mem;

use super::decorators::{self, Stamp};
use super::line::{self, Columns, Head, Record, Size};
use super::notice;
use super::recorder::{MAX_FIRST_ID, Recorder};
use crate::model::{C2, Call, Code, Format, HUGE_METHOD_BYTES, Outcome, Site};

const NOT_ENTRANT: &str = "made not entrant";
const SKIPPED: &str = "COMPILE SKIPPED";
const FIRST_HUGE: u32 = HUGE_METHOD_BYTES + 1;
const TYPE_PROFILE: &str = "\\->";

/// A JVM that prints each record twice takes turns, with at most one pending for each thread.
const MAX_ECHOES: u32 = 32;

#[derive(Default)]
pub struct TextReader {
    /// A JVM may print each record twice, through a `Print` flag and through `-Xlog`. The style
    /// seen first is the one that counts, for compilations and for calls separately.
    format: Option<Format>,
    calls_decorated: Option<bool>,
    /// The records of the other style since the last of this one.
    echoes: u32,
    /// Whether a line has held a method's name without the size that follows it in a record.
    open_name: bool,
    seen_tier: bool,
    first_wall_clock: Option<u64>,
    last_time_ms: Option<u64>,
}

impl TextReader {
    /// `ended` is false for a last line that has no line break.
    pub fn read_line(&mut self, line: &str, ended: bool, recorder: &mut Recorder) {
        // A log copied from a web page is padded with no-break spaces.
        let plain = (!line.is_ascii()).then(|| line.replace('\u{a0}', " "));
        let line = plain.as_deref().unwrap_or(line);
        if ended && notice::read(line, self.last_time_ms, recorder) {
            return;
        }
        let mut records = Vec::new();
        let foreign = line::parse(line, &mut records);
        let cut = !ended && could_start_a_record(line);
        recorder.log.gaps.cut_off |= cut;
        let mut clean = foreign.is_empty() || is_type_profile(foreign);
        note_remains(foreign, recorder);
        self.open_name |= foreign.contains("::");

        let mut site = Vec::new();
        for record in &records {
            clean &= match record.head {
                Head::Compilation(columns) => match self.vet(record, columns, foreign, recorder) {
                    Some(columns) => self.read_event(record, columns, cut, recorder),
                    None => false,
                },
                _ if cut => true,
                Head::Call | Head::OtherCallee => self.read_call(record, &mut site, recorder),
                Head::Torn => {
                    // A program may print "(12 bytes)" too, after words of its own.
                    let named = mem::take(&mut self.open_name) || !record.class.is_empty();
                    if named || foreign.is_empty() || record.message.starts_with("   ") {
                        note_torn(record, recorder);
                    }
                    false
                }
            };
        }
        for call in site {
            let sites = recorder.log.loose_calls.entry(call).or_default();
            *sites = sites.saturating_add(1);
        }
        recorder.log.skipped_lines += u64::from(!clean && !cut);
    }

    /// Returns the columns if they can be trusted. A program that prints a number among them
    /// shifts them, which shows as a column that this log otherwise has going missing.
    fn vet(
        &mut self,
        record: &Record,
        mut columns: Columns,
        foreign: &str,
        recorder: &mut Recorder,
    ) -> Option<Columns> {
        let format = match columns.time_column {
            true => Format::PrintCompilation,
            false => Format::UnifiedLogging,
        };
        recorder.log.format = *self.format.get_or_insert(format);
        let other_format = recorder.log.format != format;
        if other_format && (columns.time_column || record.decorated) {
            self.echoes = self.echoes.saturating_add(1);
            recorder.log.gaps.other_format |= self.echoes > MAX_ECHOES;
            return None;
        }
        self.echoes = 0;
        let mixed = !foreign.is_empty();
        if other_format || mixed && self.seen_tier && columns.tier.is_none() {
            recorder.log.gaps.torn_events += 1;
            return None;
        }
        self.seen_tier = columns.tier.is_some();
        let known_id = recorder.compilation(columns.id).is_some();
        if mixed && !known_id && self.is_in_the_past(columns) {
            columns.stamp = None;
        }
        Some(columns)
    }

    fn is_in_the_past(&self, columns: Columns) -> bool {
        matches!(columns.stamp, Some(Stamp::Uptime(ms)) if Some(ms) < self.last_time_ms)
    }

    /// Returns whether the whole record was understood and used.
    fn read_event(
        &mut self,
        record: &Record,
        columns: Columns,
        cut: bool,
        recorder: &mut Recorder,
    ) -> bool {
        // Unified logging writes whole lines, so there a repeated id can only be a new JVM's.
        let could_be_next_run =
            !columns.time_column || columns.id <= MAX_FIRST_ID && self.is_in_the_past(columns);
        let time_ms = self.time_ms(columns.stamp);
        let code = code(record, columns, recorder);
        let known_id = recorder.compilation(code.id).is_some();
        let message = record.message.trim_start();

        if let Some(rest) = message.strip_prefix(NOT_ENTRANT) {
            recorder.log.gaps.torn_events += u64::from(!known_id);
            let reason = rest.strip_prefix(": ").filter(|_| !cut);
            recorder.invalidated(code, time_ms, reason, None);
            return rest.is_empty() || reason.is_some();
        }
        if let Some(rest) = message.strip_prefix(SKIPPED) {
            let reason = recorder.names.get(rest.trim_start_matches([':', ' ']));
            recorder.failed(code, time_ms, reason);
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
                recorder.log.gaps.torn_events += 1;
                return false;
            }
            recorder.start_next_run();
        }
        if recorder.log.format == Format::UnifiedLogging {
            recorder.infer_c2_failure(&code);
        }
        recorder.compiled(code, time_ms);
        whole
    }

    /// Adds the record's decision to `site`. Returns whether it was understood and used.
    fn read_call(
        &mut self,
        record: &Record,
        site: &mut Vec<Call>,
        recorder: &mut Recorder,
    ) -> bool {
        if record.head == Head::OtherCallee {
            if self.calls_decorated == Some(true) && site.is_empty() {
                return false;
            }
        } else if *self.calls_decorated.get_or_insert(record.decorated) != record.decorated {
            return false;
        }
        let Some(message) = record.message.strip_prefix(' ').map(str::trim_start) else {
            recorder.log.gaps.torn_calls += u64::from(!record.message.is_empty());
            return record.message.is_empty();
        };
        // Notes are three spaces apart, and a later one overrules an earlier one.
        let notes = message.split("   ").map(str::trim);
        let mut notes = notes.filter(|note| !note.is_empty() && !note.starts_with(TYPE_PROFILE));
        let Some(first) = notes.next() else {
            return true;
        };
        let outcome = outcome(notes.last().unwrap_or(first), recorder);
        if message.starts_with(TYPE_PROFILE) {
            // JDK 25 names the caller here, but the note is about the callee before it.
            if let Some(call) = site.last_mut() {
                call.outcome = outcome;
            }
        } else {
            let callee = recorder.names.method(record.class, record.method);
            if let Size::Bytes(bytes @ FIRST_HUGE..) = record.size {
                let method = Site {
                    bytes: Some(bytes),
                    ..Site::new(callee.clone(), None)
                };
                recorder.jvm.huge.entry(method).or_default();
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

fn code(record: &Record, columns: Columns, recorder: &mut Recorder) -> Code {
    let native_wrapper = record.size == Size::Native;
    Code {
        id: columns.id,
        method: recorder.names.method(record.class, record.method),
        signature: None,
        bytes: match record.size {
            Size::Bytes(bytes) => Some(bytes),
            Size::Native | Size::NotLoaded => None,
        },
        // Without tiers there is no tier column, and C2 is the only compiler.
        tier: columns.tier.unwrap_or(if native_wrapper { 0 } else { C2 }),
        osr: columns.osr || record.osr_bci.is_some(),
        osr_bci: record.osr_bci,
        native_wrapper,
    }
}

/// JDK 17 and 21 do not mark refusals, so all that is no known success is one.
fn outcome(note: &str, recorder: &mut Recorder) -> Outcome {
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
        Outcome::Refused(recorder.names.get(reason))
    }
}

fn is_type_profile(text: &str) -> bool {
    let split = text.split_once(TYPE_PROFILE);
    split.is_some_and(|(before, _)| decorators::strip(before.trim_end()).0.is_empty())
}

/// Tells a cut-off record from a program's last words, which often lack a line break.
fn could_start_a_record(line: &str) -> bool {
    let is_column = |word: &str| word.chars().all(|c| "0123456789%s!bn-".contains(c));
    let mut words = line.split_whitespace().rev().skip(1);
    line.starts_with([' ', '[', '@'])
        || line.starts_with(|c: char| c.is_ascii_digit()) && words.all(is_column)
        || line.contains("::")
}

/// Whether a line holds a compilation or an invalidation.
pub fn holds_event(line: &str) -> bool {
    let mut records = Vec::new();
    line::parse(line, &mut records);
    (records.iter()).any(|record| matches!(record.head, Head::Compilation(_)))
}

/// Looks in foreign text for signs that the log lacks something.
fn note_remains(foreign: &str, recorder: &mut Recorder) {
    let command = foreign.strip_prefix("CompileCommand: ").unwrap_or("");
    let chooses_methods = command.starts_with("PrintCompilation ");
    recorder.methods_chosen |= chooses_methods;
    let gaps = &mut recorder.log.gaps;
    gaps.chosen_methods_only |= chooses_methods && command.ends_with("false");
    gaps.torn_events += u64::from(foreign.contains(NOT_ENTRANT) || foreign.contains(SKIPPED));
    gaps.torn_calls += u64::from(foreign == "intrinsic" || foreign.contains("(intrinsic"));
    gaps.chosen_calls_only |= command.starts_with("PrintIn");
}

fn note_torn(record: &Record, recorder: &mut Recorder) {
    let message = record.message.trim_start();
    let inlining_note = record.message.starts_with("   ")
        && !message.starts_with(NOT_ENTRANT)
        && !message.starts_with(SKIPPED);
    let gaps = &mut recorder.log.gaps;
    match record.size {
        Size::Native => {}
        Size::Bytes(_) if !inlining_note => gaps.torn_events += 1,
        Size::Bytes(_) | Size::NotLoaded => gaps.torn_calls += 1,
    }
}
