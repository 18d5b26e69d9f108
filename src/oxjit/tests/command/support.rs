//! Running the command, and reading what it says.

use std::ffi::OsStr;
use std::io::{Seek, Write};
use std::process::Command;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::Value;
use tempfile::TempDir;

use crate::program::OXJIT;

pub const TEXT: &str = include_str!("logs/story.txt");
pub const XML: &str = include_str!("logs/story.xml");

#[derive(Debug)]
pub struct Reply {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Reply {
    #[track_caller]
    pub fn json(&self) -> Value {
        assert_eq!(self.code, 0, "{}", self.err);
        serde_json::from_str(&self.out).unwrap()
    }
}

pub fn command(args: &[impl AsRef<OsStr>]) -> Command {
    let mut command = Command::new(&*OXJIT);
    command.args(args);
    command
}

fn reply(command: &mut Command) -> Reply {
    let output = command.output().unwrap();
    Reply {
        code: output.status.code().unwrap(),
        out: String::from_utf8(output.stdout).unwrap(),
        err: String::from_utf8(output.stderr).unwrap(),
    }
}

pub fn oxjit(dir: &TempDir, args: &[&str]) -> Reply {
    reply(command(args).current_dir(dir))
}

/// Runs a command with `log` on standard input.
pub fn piped(args: &[&str], log: impl AsRef<[u8]>) -> Reply {
    let mut input = tempfile::tempfile().unwrap();
    input.write_all(log.as_ref()).unwrap();
    input.rewind().unwrap();
    reply(command(args).stdin(input))
}

pub fn json(log: impl AsRef<[u8]>) -> Value {
    piped(&["report", "--json", "-"], log).json()
}

/// The exit code of `oxjit check` with conditions separated by spaces.
pub fn check(log: impl AsRef<[u8]>, conditions: &str) -> i32 {
    let args: Vec<_> = ["check", "-"]
        .into_iter()
        .chain(conditions.split_whitespace())
        .collect();
    piped(&args, log).code
}

/// Some fields of each entry of a list, as an array of arrays.
pub fn fields(list: &Value, keys: &[&str]) -> Value {
    let pick = |entry: &Value| Value::from_iter(keys.iter().map(|key| entry[key].clone()));
    entries(list).map(pick).collect()
}

pub fn entries(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().unwrap().iter()
}

/// `text` with each run of white space made one space, to look for table rows in.
pub fn squeezed(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn gzipped(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
    packer.write_all(bytes.as_ref()).unwrap();
    packer.finish().unwrap()
}

#[track_caller]
pub fn assert_says(finding: &Value, key: &str, words: &str) {
    assert!(
        finding[key].as_str().unwrap().contains(words),
        "{finding:#}"
    );
}
