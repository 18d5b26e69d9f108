//! C2's reasons for not inlining a call that a user can do something about.

use super::finding::Limit;
use crate::jvm::Jvm;
use crate::name::Name;
use crate::table::grouped;

/// A limit applies to every call in the JVM, and makes all code larger. Past this many times its
/// value, raising it for one callee is not worth a trial.
const MAX_RAISE: f64 = 1.5;

/// How large a callee is, in bytes.
#[derive(Clone, Copy)]
pub struct Size {
    pub bytecode: Option<u32>,
    pub machine_code: Option<u32>,
}

pub struct Obstacle {
    pub limit: Option<Limit>,
    /// Goes on from the size of the callee's bytecode.
    pub cause: String,
    pub advice: String,
}

/// `None` for refusals that are asked for or cannot be helped, such as those of natives.
///
/// The defaults are those of JDK 17 to 25 on x86-64 and AArch64.
pub fn obstacle(reason: &str, callee: &Name, size: Size, jvm: &Jvm) -> Option<Obstacle> {
    const SHRINK: &str = "Make the caller smaller, so that its hot calls fit.";
    let split = match callee.is_jdk() {
        true => "The callee is the JDK's, so call it less often",
        false => "Move the callee's rare paths into methods of their own",
    };
    let limit = |flag, default| Limit {
        flag,
        value: jvm
            .flag(flag)
            .and_then(|v| v.parse().ok())
            .unwrap_or(default),
    };
    // `needed` is the value of the flag at which the callee would fit.
    let tunable = |limit: Limit, needed: Option<u32>, cause: &str, advice: &str| {
        let Limit { flag, value } = limit;
        let advice = match needed.map(u64::from).filter(|needed| *needed >= value) {
            None => format!("{advice}, or raise -XX:{flag}."),
            Some(needed) if needed as f64 <= value as f64 * MAX_RAISE => format!(
                "{advice}. It is near the limit, so -XX:{flag}={} is worth a trial.",
                (needed + 1).next_multiple_of(10)
            ),
            Some(needed) => format!(
                "{advice}. Raising -XX:{flag} is not sensible: it would take {:.1} times the limit, for every call in the JVM.",
                needed as f64 / value.max(1) as f64
            ),
        };
        Obstacle {
            cause: format!("{cause} (-XX:{flag}={value})"),
            advice,
            limit: Some(limit),
        }
    };
    let compiled = |over: &str| match size.machine_code {
        Some(bytes) => format!(
            "its machine code, with all that it inlines, has about {} bytes, which is over {over}",
            grouped(bytes.into())
        ),
        None => format!("its machine code, with all that it inlines, is over {over} in bytes"),
    };
    let fixed = |cause: &str, advice: &str| Obstacle {
        limit: None,
        cause: cause.to_owned(),
        advice: advice.to_owned(),
    };
    let tiered = jvm.switch("TieredCompilation") != Some(false);
    let machine_code = || limit("InlineSmallCode", if tiered { 2500 } else { 1000 });
    Some(match reason {
        "hot method too big" => tunable(
            limit("FreqInlineSize", 325),
            size.bytecode,
            "that is over the limit for a hot call",
            split,
        ),
        "too big" => tunable(
            limit("MaxInlineSize", 35),
            size.bytecode,
            "that is over the limit for a call that most runs of its caller skip",
            split,
        ),
        "already compiled into a big method" => tunable(
            machine_code(),
            size.machine_code,
            &compiled("the limit"),
            split,
        ),
        "already compiled into a medium method" => tunable(
            machine_code(),
            size.machine_code.map(|bytes| bytes.saturating_mul(4)),
            &compiled("a quarter of the limit"),
            split,
        ),
        "inlining too deep" => tunable(
            limit("MaxInlineLevel", 15),
            None,
            "the chain of inlined calls above it is at the limit",
            "Remove layers of wrappers above this call",
        ),
        "size > DesiredMethodLimit" => fixed(
            "the caller had inlined 8,000 bytes already (DesiredMethodLimit, which is fixed)",
            SHRINK,
        ),
        "NodeCountInliningCutoff" => fixed(
            "the caller's graph was too large already (NodeCountInliningCutoff)",
            SHRINK,
        ),
        "unloaded signature classes" => fixed(
            "a class in its signature was not loaded yet",
            match callee.is_jdk() {
                true => "The callee is the JDK's, so call it less often, or try a newer JDK.",
                false => "Load the classes of its parameters and result before it gets hot.",
            },
        ),
        "not attempted" if jvm.switch("Inline") == Some(false) => {
            fixed("inlining is off (-XX:-Inline)", "Remove that flag.")
        }
        _ => return None,
    })
}
