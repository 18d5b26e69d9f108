//! Puts in order what the JVMs of one command left in their folder.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

use crate::load::{CLASS_PATH_SUFFIX, RECORDING_SUFFIX, beside};
use crate::read;

/// Names each JVM's class path and recording after its log, and returns the logs.
pub fn tidy(folder: &Path) -> io::Result<Vec<PathBuf>> {
    for entry in folder.read_dir()?.collect::<io::Result<Vec<_>>>()? {
        let name = entry.file_name().to_string_lossy().into_owned();
        let log = |pid: &str| folder.join(format!("pid{pid}.xml"));
        if let Some(pid) = name.strip_suffix(".classes") {
            if log(pid).exists() {
                fs::write(
                    beside(&log(pid), CLASS_PATH_SUFFIX),
                    class_path(&entry.path())?,
                )?;
            }
            // A JVM that is still running may hold it open.
            fs::remove_file(entry.path()).ok();
        } else if let Some((pid, _)) = name
            .strip_prefix("hotspot-pid-")
            .and_then(|n| n.split_once('-'))
        {
            fs::rename(entry.path(), beside(&log(pid), RECORDING_SUFFIX))?;
        }
    }
    Ok(read::logs_in(folder).unwrap_or_default())
}

/// Moves the only log to `target`, with the files that belong to it.
pub fn move_log(log: &Path, target: &Path) -> io::Result<()> {
    for suffix in ["", CLASS_PATH_SUFFIX, RECORDING_SUFFIX] {
        if beside(log, suffix).exists() {
            fs::rename(beside(log, suffix), beside(target, suffix))?;
        }
    }
    Ok(())
}

/// Writes all logs to `target`, one after another, and likewise the files that belong to them.
pub fn join_logs(logs: &[PathBuf], target: &Path) -> io::Result<()> {
    for suffix in ["", CLASS_PATH_SUFFIX, RECORDING_SUFFIX] {
        let parts = logs.iter().map(|log| beside(log, suffix));
        let parts: Vec<_> = parts.filter(|part| part.exists()).collect();
        if !parts.is_empty() {
            let mut joined = File::create(beside(target, suffix))?;
            for part in parts {
                io::copy(&mut File::open(part)?, &mut joined)?;
                // The log of a killed JVM ends inside a line.
                if suffix.is_empty() {
                    io::Write::write_all(&mut joined, b"\n")?;
                }
            }
        }
    }
    Ok(())
}

/// The distinct jars and folders in lines such as `a.B source: file:/lib/b.jar`, one to a line.
fn class_path(loaded: &Path) -> io::Result<String> {
    let (mut seen, mut list) = (HashSet::new(), String::new());
    for line in BufReader::new(File::open(loaded)?).split(b'\n') {
        let line = line?;
        let line = String::from_utf8_lossy(&line);
        let Some((_, url)) = line.trim_end().split_once(" source: ") else {
            continue;
        };
        let Some(path) = url.trim_start_matches("jar:").strip_prefix("file:") else {
            continue;
        };
        let path = path.split("!/").next().unwrap_or(path);
        // A URL has a slash before a drive letter.
        let path = if cfg!(windows) {
            path.trim_start_matches('/')
        } else {
            path
        };
        if seen.insert(path.to_owned()) {
            list += &percent_decode_str(path).decode_utf8_lossy();
            list.push('\n');
        }
    }
    Ok(list)
}
