//! HotSpot's terms in plain words.

use crate::model::{Ban, Cause, Compilation, Invalidation, Log, Moment};
use crate::name::Name;

pub fn tier(tier: u8) -> &'static str {
    match tier {
        0 => "interpreter",
        1 => "C1, no profiling",
        2 => "C1, counters only",
        3 => "C1, full profiling",
        _ => "C2, fully optimized",
    }
}

pub fn seconds(ms: u64) -> String {
    format!("{}.{:03} s", ms / 1000, ms % 1000)
}

pub fn when(at: Moment) -> String {
    at.time_ms
        .map_or_else(|| format!("line {}", at.line), seconds)
}

/// A trap's or an invalidation's reason, with its meaning if it is a common one.
pub fn reason(reason: &Name) -> String {
    let meaning = match reason.as_str() {
        "class_check" | "speculate_class_check" => "an object was not of the class seen so far",
        "bimorphic" | "bimorphic_or_optimized_type_check" => "an object was of a third class",
        "array_check" => "an array was not of the type seen so far",
        "unstable_if" | "unstable_fused_if" => "a branch never taken before was taken",
        "null_check" | "speculate_null_check" => "a value was null for the first time",
        "null_assert" | "null_assert_or_unreached0" => "a value was no longer always null",
        "range_check" => "an index was out of bounds",
        "div0_check" => "a divisor was zero",
        "predicate" | "profile_predicate" => "a check hoisted out of a loop failed",
        "loop_limit_check" => "a loop's counter might overflow",
        "unloaded" | "uninitialized" => "a class was not ready when the code was compiled",
        "unreached" => "code that had never run was reached",
        "intrinsic" | "intrinsic_or_type_checked_inlining" => "an intrinsic's guard failed",
        "marked for deoptimization" => "a class was loaded or changed",
        other if other.starts_with("dependency failed") => "a class or call site changed",
        _ => return reason.to_string(),
    };
    format!("{reason}: {meaning}")
}

pub fn compilation(compilation: &Compilation) -> String {
    let code = &compilation.code;
    let mut what = format!("tier {} ({})", code.tier, tier(code.tier));
    match code.osr_bci {
        Some(bci) => what += &format!(", OSR for the loop at bytecode {bci}"),
        None if code.osr => what += ", OSR",
        None => {}
    }
    match &compilation.failure {
        Some(reason) => format!("#{} failed to compile at {what}: {reason}", code.id),
        None if code.native_wrapper => format!("#{} got a native wrapper", code.id),
        None => format!("#{} compiled at {what}", code.id),
    }
}

pub fn ban(ban: &Ban) -> String {
    let how = if ban.osr { " by OSR" } else { "" };
    let tiers = ban
        .tier
        .map_or("any tier".to_owned(), |tier| format!("tier {tier}"));
    match ban.reason.as_str() {
        "" => format!("made not compilable{how} at {tiers}"),
        reason if reason.starts_with("MethodCompilable") => {
            format!("made not compilable{how} at {tiers}, after a failed compilation")
        }
        _ => format!("made not compilable{how} at {tiers}: {}", ban.reason),
    }
}

pub fn invalidation(log: &Log, invalidation: &Invalidation) -> String {
    let code = &invalidation.code;
    let fate = match invalidation.cause {
        Cause::Replaced => "replaced by newer code",
        Cause::Deoptimized => "deoptimized",
        Cause::Unknown => "discarded, cause unknown",
    };
    let mut text = format!("#{} (tier {}) {fate}", code.id, code.tier);
    if invalidation.inferred {
        text += " (inferred)";
    }
    if let Some(site) = &invalidation.site {
        text += &format!(" at {}", log.locate(invalidation.at.run, site));
    }
    match &invalidation.reason {
        Some(why) if invalidation.cause != Cause::Replaced => format!("{text}; {}", reason(why)),
        _ => text,
    }
}
