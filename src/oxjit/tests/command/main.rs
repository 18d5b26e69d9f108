//! Tests of the `oxjit` command.
//!
//! Those in `real_logs` and `run` start every JDK in `OXCOPY_TEST_JDKS`, a `PATH`-style list of
//! JDK homes, or else the one on `PATH`.

mod bad_input;
mod commands;
mod jdk;
mod program;
mod real_logs;
mod run;
mod support;
