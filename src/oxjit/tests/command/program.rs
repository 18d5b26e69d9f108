//! Builds the command that is under test. The benchmark shares this file.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use serde_json::Value;

/// Cargo does not rebuild examples for a single test or benchmark, so this asks it to.
pub static OXJIT: LazyLock<PathBuf> = LazyLock::new(|| {
    let build = Command::new(env!("CARGO"))
        .args(["build", "--quiet", "--locked", "--example=oxjit"])
        .arg("--message-format=json-render-diagnostics")
        .args((!cfg!(debug_assertions)).then_some("--release"))
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .stderr(Stdio::inherit())
        .output()
        .expect("cargo starts");
    let messages = serde_json::Deserializer::from_slice(&build.stdout).into_iter::<Value>();
    (messages.flatten())
        .find_map(|message| message["executable"].as_str().map(PathBuf::from))
        .expect("cargo builds the example")
});
