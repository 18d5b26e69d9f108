//! The grammar of one line of `PrintCompilation`, `PrintInlining` or `-Xlog:jit*`.
//!
//! ```text
//!    1291 1212 %     4       Demo::work @ 2 (40 bytes)   made not entrant
//!                              @ 12   java.lang.Math::max (11 bytes)   (intrinsic)
//! ```
//!
//! Threads and the program write to the same stream without a lock, so a line may begin with
//! anything and hold several entries. The one fixed point of an entry is the size in parentheses.
//! The parser finds that, reads the method and the head backwards from it, and takes whatever
//! lies between two entries as the message of the first.

use super::decorators::{self, Stamp};
use crate::code::C2;

/// HotSpot puts this many spaces after the tier, and more after an id that has no tier.
const SPACES_AFTER_TIER: usize = 7;
const COMPILER_NAMES: [&str; 4] = ["C1:", "C2:", "JVMCI:", "no compiler:"];

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Size {
    Bytes(u32),
    Native,
    NotLoaded,
}

/// The columns before the method on a compilation's line.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Columns {
    pub stamp: Option<Stamp>,
    /// The line has `PrintCompilation`'s time column, which unified logging leaves out.
    pub time_column: bool,
    pub id: u32,
    pub tier: Option<u8>,
    pub osr: bool,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Head {
    Compilation(Columns),
    /// `@ 12`: an inlining decision.
    Call,
    /// `callee changed to`: a further decision at the same call site, on JDK 25.
    OtherCallee,
    /// The size is there, but what came before it is lost.
    Torn,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Entry<'a> {
    pub head: Head,
    pub decorated: bool,
    pub class: &'a str,
    pub method: &'a str,
    pub osr_bci: Option<u32>,
    pub size: Size,
    /// What follows the size, with its leading spaces.
    pub message: &'a str,
}

/// Replaces `entries` with those of `line`, and returns the text before the first.
pub fn parse<'a>(line: &'a str, entries: &mut Vec<Entry<'a>>) -> &'a str {
    entries.clear();
    let mut foreign = line;
    let mut rest = line;
    while let Some((before, size, after)) = split_at_size(rest) {
        let (leftover, entry) = read_backwards(before, size, after);
        match entries.last_mut() {
            Some(previous) => previous.message = leftover.trim_end(),
            None => foreign = leftover,
        }
        entries.push(entry);
        rest = after;
    }
    foreign.trim()
}

fn split_at_size(text: &str) -> Option<(&str, Size, &str)> {
    memchr::memchr_iter(b'(', text.as_bytes()).find_map(|open| {
        let inside = &text[open + 1..];
        let (size, after) = if let Some(after) = inside.strip_prefix("native)") {
            (Size::Native, after)
        } else if let Some(after) = inside.strip_prefix("not loaded)") {
            (Size::NotLoaded, after)
        } else {
            let unit = inside.trim_start_matches(|c: char| c.is_ascii_digit());
            let bytes = inside[..inside.len() - unit.len()].parse().ok()?;
            (Size::Bytes(bytes), unit.strip_prefix(" bytes)")?)
        };
        Some((text[..open].trim_end(), size, after))
    })
}

/// Reads the entry that ends `text`, and returns it with the text before it.
fn read_backwards<'a>(text: &'a str, size: Size, message: &'a str) -> (&'a str, Entry<'a>) {
    let mut entry = Entry {
        head: Head::Torn,
        decorated: false,
        class: "",
        method: "",
        osr_bci: None,
        size,
        message,
    };
    let Some((left, method)) = text.rsplit_once("::") else {
        return (text, entry);
    };
    let (before_class, class) = last_word(left);
    entry.class = class;
    (entry.method, entry.osr_bci) = match strip_bci(method) {
        Some((method, bci)) => (method, Some(bci)),
        None => (method, None),
    };
    if size == Size::Native {
        // Method-handle adapters come with a signature: `invokeBasic(I)L`.
        entry.method = method.split('(').next().unwrap_or(method);
    }
    let Some((before, head)) = read_head(before_class) else {
        return (text, entry);
    };
    let before = before.trim_end();
    let (leftover, stamp) = decorators::strip(before);
    entry.decorated = leftover.len() < before.len();
    entry.head = match head {
        _ if class.is_empty() || entry.method.is_empty() => Head::Torn,
        Head::Compilation(columns) if !columns.time_column => {
            Head::Compilation(Columns { stamp, ..columns })
        }
        head => head,
    };
    (leftover, entry)
}

fn read_head(text: &str) -> Option<(&str, Head)> {
    if let Some(before) = text.trim_end().strip_suffix("callee changed to") {
        return Some((before, Head::OtherCallee));
    }
    if let Some((before, _)) = strip_bci(text) {
        return Some((strip_flags(before, "s!mn").0, Head::Call));
    }
    let (before, columns) = read_columns(text)?;
    Some((before, Head::Compilation(columns)))
}

/// Reads `[time] id [flags] [tier]` from the end of `text`.
fn read_columns(text: &str) -> Option<(&str, Columns)> {
    let (before_last, last) = last_word(text);
    let tier = last.parse::<u8>().ok().filter(|tier| *tier <= C2);
    let with_tier = tier.and_then(|tier| read_up_to_tier(before_last, Some(tier)));
    // `20 3 Demo::work` is an id and a tier under `-Xlog:...:none`, but a time and an id under
    // `-XX:-TieredCompilation`. Here alone the padding has to decide.
    let padding = text.len() - text.trim_end().len();
    with_tier
        .filter(|(_, columns)| columns.time_column || padding <= SPACES_AFTER_TIER)
        .or_else(|| read_up_to_tier(if last == "-" { before_last } else { text }, None))
}

fn read_up_to_tier(text: &str, tier: Option<u8>) -> Option<(&str, Columns)> {
    let (before_flags, osr) = strip_flags(text, "%s!bn");
    let (before_id, id) = last_word(before_flags);
    // `-XX:+CIPrintCompilerName` puts a name before the id, which touches it from 1000 on.
    let (before_id, id) = match id.rsplit_once(':').filter(|(name, _)| is_compiler(name)) {
        Some((name, id)) => (&before_flags[..before_id.len() + name.len() + 1], id),
        None => (before_id, id),
    };
    let id = id.parse().ok()?;
    let before_id = before_id.trim_end();
    let named = COMPILER_NAMES
        .iter()
        .find_map(|name| before_id.strip_suffix(name));
    let before_id = named.unwrap_or(before_id).trim_end();
    let before_time = before_id.trim_end_matches(|c: char| c.is_ascii_digit());
    let time = &before_id[before_time.len()..];
    // Digits that touch foreign text may be partly the program's, so they are no time to trust.
    let stands_alone = before_time.is_empty() || before_time.ends_with([' ', '\t']);
    let columns = Columns {
        stamp: time
            .parse()
            .ok()
            .filter(|_| stands_alone)
            .map(Stamp::Uptime),
        time_column: !time.is_empty(),
        id,
        tier,
        osr,
    };
    Some((before_time, columns))
}

fn is_compiler(word: &str) -> bool {
    let last_word = |name: &'static str| name.trim_end_matches(':').rsplit(' ').next();
    COMPILER_NAMES
        .into_iter()
        .filter_map(last_word)
        .any(|name| word.ends_with(name))
}

/// Takes words made of `flags` off the end of `text`, and says whether `%` was among them.
fn strip_flags<'a>(mut text: &'a str, flags: &str) -> (&'a str, bool) {
    let mut osr = false;
    loop {
        let (before, word) = last_word(text);
        if word.is_empty() || !word.chars().all(|c| flags.contains(c)) {
            return (text, osr);
        }
        osr |= word.contains('%');
        text = before;
    }
}

/// Takes `@ 12` off the end of `text`.
fn strip_bci(text: &str) -> Option<(&str, u32)> {
    let (before, bci) = last_word(text);
    Some((
        before.trim_end().strip_suffix('@')?.trim_end(),
        bci.parse().ok()?,
    ))
}

fn last_word(text: &str) -> (&str, &str) {
    let text = text.trim_end();
    text.split_at(text.rfind([' ', '\t']).map_or(0, |space| space + 1))
}
