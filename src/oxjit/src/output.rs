//! Names for the files that a command keeps.

use std::path::PathBuf;
use std::process;

/// Process ids repeat, above all in containers, so an earlier log may have this one's name.
pub fn unused_name(extension: &str) -> PathBuf {
    let numbers = u64::from(process::id())..;
    let mut names = numbers.map(|n| PathBuf::from(format!("oxjit-{n}.{extension}")));
    names
        .find(|name| !name.exists())
        .expect("some name is free")
}
