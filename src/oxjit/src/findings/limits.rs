//! C2's reasons for not inlining a call that a user can do something about.

use super::finding::Limit;
use crate::jvm::Jvm;
use crate::name::Name;

pub struct Obstacle {
    pub limit: Option<Limit>,
    /// Goes on from "it was not inlined, as".
    pub cause: String,
    pub advice: String,
}

/// `None` for refusals that are asked for or cannot be helped, such as those of natives.
///
/// The defaults are those of JDK 17 to 25 on x86-64 and AArch64.
pub fn obstacle(reason: &str, callee: &Name, jvm: &Jvm) -> Option<Obstacle> {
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
    let tunable = |limit: Limit, cause: &str, advice: &str| Obstacle {
        cause: format!("{cause} (-XX:{}={})", limit.flag, limit.value),
        advice: format!("{advice}, or raise -XX:{}.", limit.flag),
        limit: Some(limit),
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
            "that is over the limit for a hot call",
            split,
        ),
        "too big" => tunable(
            limit("MaxInlineSize", 35),
            "that is over the limit for a call that most runs of its caller skip",
            split,
        ),
        "already compiled into a big method" => tunable(
            machine_code(),
            "its machine code, with all that it inlines, is over the limit in bytes",
            split,
        ),
        "already compiled into a medium method" => tunable(
            machine_code(),
            "its machine code is over a quarter of the limit in bytes",
            split,
        ),
        "inlining too deep" => tunable(
            limit("MaxInlineLevel", 15),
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
