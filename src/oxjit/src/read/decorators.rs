//! The bracketed prefixes of unified logging: `[0.194s][info][jit,compilation]`.

use std::time::UNIX_EPOCH;

/// No uptime is this long (31 years), and every date since 2001 is later.
const EPOCH_MS_FLOOR: u64 = 1_000_000_000_000;

/// A time in milliseconds. Of several on one line, the least in this order is the most useful.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum Stamp {
    Uptime(u64),
    WallClock(u64),
}

/// Takes the decorators off the end of `text`. Returns what is left, and their best time.
pub fn strip(mut text: &str) -> (&str, Option<Stamp>) {
    let mut best = None;
    while let Some((rest, decorator)) = text.strip_suffix(']').and_then(|t| t.rsplit_once('[')) {
        best = best.into_iter().chain(stamp(decorator.trim())).min();
        text = rest;
    }
    (text, best)
}

fn stamp(decorator: &str) -> Option<Stamp> {
    if let Some(nanos) = decorator.strip_suffix("ns") {
        Some(Stamp::Uptime(nanos.parse::<u64>().ok()? / 1_000_000))
    } else if let Some(millis) = decorator.strip_suffix("ms") {
        Some(match millis.parse().ok()? {
            ms @ EPOCH_MS_FLOOR.. => Stamp::WallClock(ms),
            ms => Stamp::Uptime(ms),
        })
    } else if let Some(seconds) = decorator.strip_suffix('s') {
        seconds_to_ms(seconds).map(Stamp::Uptime)
    } else {
        // The zone is dropped: only differences between these times are used.
        let time = humantime::parse_rfc3339_weak(decorator.get(..23)?).ok()?;
        let ms = time.duration_since(UNIX_EPOCH).ok()?.as_millis();
        ms.try_into().ok().map(Stamp::WallClock)
    }
}

/// Reads `1.234`, whose separator follows the JVM's locale.
pub fn seconds_to_ms(text: &str) -> Option<u64> {
    let (seconds, millis) = text.split_once(['.', ','])?;
    let whole = seconds.parse::<u64>().ok()?.checked_mul(1000)?;
    whole.checked_add(millis.get(..3)?.parse().ok()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_time_decorator_is_read() {
        for (prefix, expected) in [
            ("[1.194s][info ][jit,compilation]", Stamp::Uptime(1194)),
            ("[0,194s]", Stamp::Uptime(194)),
            ("[1700000000000ms][194ms][77]", Stamp::Uptime(194)),
            ("[9000000000000ns][194000000ns]", Stamp::Uptime(194)),
            (
                "[1970-01-02T00:00:01.500+0100]",
                Stamp::WallClock(86_401_500),
            ),
        ] {
            assert_eq!(strip(prefix), ("", Some(expected)), "{prefix}");
        }
    }
}
