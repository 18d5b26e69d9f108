//! The lines of a text log that HotSpot writes about the JIT, other than its usual entries.

use super::builder::LogBuilder;
use super::decorators;
use crate::code::{C2, Site};
use crate::model::Ban;

/// Takes in `line` if it is such a notice. `time_ms` is that of the latest entry.
pub fn read(line: &str, time_ms: Option<u64>, builder: &mut LogBuilder) -> bool {
    let gaps = &mut builder.log.gaps;
    if line.contains(" messages dropped due to async logging") {
        gaps.dropped = true;
    } else if line.contains(" is full. Compiler has been disabled.") {
        let (decorated, _) = line.split_at(line.rfind(']').map_or(0, |end| end + 1));
        let own = match decorators::strip(decorated).1 {
            Some(decorators::Stamp::Uptime(ms)) => Some(ms),
            _ => None,
        };
        builder.cache_full(own.or(time_ms));
    } else {
        let text = line.trim_start();
        return ban(line, time_ms, builder).is_some()
            || text.starts_with("### Excluding ") && !text.contains(" bytes)")
            || is_timing(text);
    }
    // Another thread's entry may share the line.
    !line.contains("::")
}

/// `made not [OSR ]compilable on level 4 Demo::work (40 bytes)   reason`, or `on all levels`.
fn ban(line: &str, time_ms: Option<u64>, builder: &mut LogBuilder) -> Option<()> {
    // Another thread's entry may share the line, and must still be read.
    let rest = line.trim_start().strip_prefix("made not ")?;
    let (osr, rest) = rest
        .strip_prefix("OSR ")
        .map_or((false, rest), |r| (true, r));
    let rest = rest.strip_prefix("compilable on ")?;
    let (tier, rest) = match rest.strip_prefix("level ") {
        Some(rest) => {
            let (tier, rest) = rest.split_once(' ')?;
            (Some(tier.parse().ok().filter(|tier| *tier <= C2)?), rest)
        }
        None => (None, rest.strip_prefix("all levels ")?),
    };
    let (class, rest) = rest.trim_start().split_once("::")?;
    let (method, reason) = rest.split_once("   ").unwrap_or((rest, ""));
    if class.contains(' ') || reason.contains(" bytes)") {
        return None;
    }
    let sized = method
        .strip_suffix(" bytes)")
        .and_then(|m| m.rsplit_once(" ("));
    let (method, bytes) = sized.map_or((method, None), |(name, size)| (name, size.parse().ok()));
    let ban = Ban {
        site: Site {
            bytes,
            ..Site::new(builder.names.method(class, method), None)
        },
        at: builder.moment(time_ms),
        tier,
        osr,
        reason: builder.names.get(reason.trim()),
        count: None,
    };
    builder.log.bans.push(ban);
    Some(())
}

/// `47  1  size: 336(224) time: 0 inlined: 0 bytes`, from `-XX:+PrintCompilation2`.
fn is_timing(text: &str) -> bool {
    text.ends_with(" bytes")
        && text.starts_with(|c: char| c.is_ascii_digit())
        && text.contains(" inlined: ")
        && !text.contains("::")
}
