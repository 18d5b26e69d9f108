//! `--inlining`: the tree of what a method's last compilation inlined.

use std::collections::BTreeMap;
use std::io::{self, Write};

use crate::model::{CallSite, Compilation, Format, Log, Outcome};
use crate::name::Name;
use crate::table::{count, grouped};
use crate::words;

/// Calls that are nested deeper are not indented further.
const MAX_INDENT: usize = 64;

/// The last compilation of each overload in each run, where the log has its decisions.
pub fn last_compilations(log: &Log, wanted: impl Fn(&Name) -> bool) -> Vec<&Compilation> {
    let mut last = BTreeMap::new();
    for compilation in &log.compilations {
        let code = &compilation.code;
        if compilation.tree.is_some() && !code.native_wrapper && wanted(&code.method) {
            last.insert(
                (&code.method, &code.signature, compilation.at.run),
                compilation,
            );
        }
    }
    last.into_values().collect()
}

/// Why there is no tree to show.
pub fn why_none(log: &Log) -> &'static str {
    match log.format {
        Format::LogCompilation => log.why_calls_may_be_missing().unwrap_or(
            "it never ran, stayed in the interpreter, or was only inlined into its callers, \
             which --method would show",
        ),
        _ => "only an XML log has inlining trees; use `oxjit run`",
    }
}

pub fn print(log: &Log, compilation: &Compilation, out: &mut impl Write) -> io::Result<()> {
    let (code, run) = (&compilation.code, compilation.at.run);
    let signature = code
        .signature
        .as_ref()
        .map(Name::to_string)
        .unwrap_or_default();
    let jvm = if log.runs > 1 {
        format!(" in run {run}")
    } else {
        String::new()
    };
    writeln!(out, "\n{}{signature}{jvm}", code.method)?;
    writeln!(
        out,
        "  {}  {}",
        words::when(compilation.at),
        words::compilation(compilation)
    )?;
    let tree = compilation.tree.as_deref().unwrap_or_default();
    if tree.is_empty() {
        writeln!(out, "  It makes no calls that ever ran.")?;
    }
    for (depth, call) in tree {
        let place = log.locate(run, &call.site).source();
        let place = place.unwrap_or_else(|| format!("@ {}", call.site.bci.unwrap_or(0)));
        let mark = match call.outcome {
            Outcome::Inlined => '+',
            Outcome::Intrinsic => '*',
            Outcome::Refused(_) => '-',
        };
        let indent = "  ".repeat(MAX_INDENT.min(*depth));
        let callee = &call.callee.method;
        writeln!(
            out,
            "{indent}{mark} {callee}  {place}  {}{}",
            call.outcome,
            figures(call)
        )?;
    }
    Ok(())
}

fn figures(call: &CallSite) -> String {
    let bytes = call.callee.bytes.filter(|bytes| *bytes > 0);
    let bytes = bytes.map(|bytes| format!(", {}", count(bytes, "byte")));
    let calls = call
        .count
        .map(|count| format!(", {} calls", grouped(count)));
    let receivers = call.receivers.iter();
    let receivers = receivers.map(|(class, n)| format!(", {} on {}", grouped(*n), class.short()));
    bytes.into_iter().chain(calls).chain(receivers).collect()
}
