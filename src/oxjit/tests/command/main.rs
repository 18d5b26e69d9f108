//! Tests of the `oxjit` command.
//!
//! Most of them start every JDK in `OXCOPY_TEST_JDKS`, a `PATH`-style list of
//! JDK homes, or else the one on `PATH`.

mod bad_input;
mod commands;
mod faults;
mod finding_rules;
mod findings;
mod inlining;
mod jdk;
mod notices;
mod program;
mod ranking;
mod real_logs;
mod recordings;
mod run;
mod source_lines;
mod support;
