//! Loads a log with what belongs to it: class files for source lines, and a recording for samples.

use std::fs;
use std::path::{Path, PathBuf};

use foldhash::HashSet;

use crate::error::Error;
use crate::model::{Format, Log};
use crate::pattern::Pattern;
use crate::read;

/// `oxjit run` writes these beside a log: where classes came from, one to a line, and samples.
pub const CLASS_PATH_SUFFIX: &str = ".classpath";
pub const RECORDING_SUFFIX: &str = ".jfr";

#[derive(Default)]
pub struct Extras<'a> {
    pub class_path: Vec<PathBuf>,
    pub recording: Option<&'a Path>,
    /// The methods whose inlining trees are wanted.
    pub trees: Option<&'a Pattern>,
}

pub fn beside(log: &Path, suffix: &str) -> PathBuf {
    let mut name = log.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Reads a log, or a folder of them, and prints its warnings.
pub fn load(path: &Path, extras: &Extras) -> Result<Log, Error> {
    let mut log = read::load(path, extras.trees)?;
    let warn = |warning: String| eprintln!("oxjit: warning: {path:?}: {warning}");
    log.warnings().into_iter().for_each(warn);
    if let Some(recording) = extras.recording {
        if !add_samples(&mut log, recording, true)? {
            warn(format!("{recording:?} has no samples of a JVM in this log"));
        }
    } else {
        let mut files: Vec<_> = log.jvms.iter().filter_map(|j| j.file.clone()).collect();
        files.dedup();
        let recordings = files.iter().map(|file| beside(file, RECORDING_SUFFIX));
        for recording in recordings.filter(|recording| recording.is_file()) {
            if let Err(error) = add_samples(&mut log, &recording, false) {
                warn(format!("samples are left out: {error}"));
            }
        }
    }

    for jvm in &mut log.jvms {
        for entry in &extras.class_path {
            if !jvm.sources.add(entry) {
                return Err(Error::Usage(format!(
                    "--classpath: {entry:?} does not exist"
                )));
            }
        }
        let listed = jvm
            .file
            .as_ref()
            .map(|file| beside(file, CLASS_PATH_SUFFIX));
        let listed = listed.and_then(|list| fs::read_to_string(list).ok());
        let listed = listed.iter().flat_map(|list| list.lines().map(Path::new));
        for entry in listed.chain(jvm.class_path.iter().map(PathBuf::as_path)) {
            jvm.sources.add(entry);
        }
        if let Some((home, version)) = jvm.home.as_ref().zip(jvm.version.as_ref()) {
            jvm.sources.add_jdk(home, version.as_str());
        }
    }
    if log.format == Format::LogCompilation {
        note_uncounted_huge(&mut log);
    }
    Ok(log)
}

/// A long method that is called seldom and loops inside leaves no trace in a log, so it is looked
/// for in the main class and in the classes that have compiled code.
fn note_uncounted_huge(log: &mut Log) {
    let mut classes = vec![HashSet::default(); log.jvms.len()];
    for compilation in log.compilations.iter().filter(|c| !c.code.method.is_jdk()) {
        let class = compilation.code.method.as_str().split("::").next();
        classes[compilation.at.run as usize].extend(class);
    }
    for (jvm, classes) in log.jvms.iter_mut().zip(classes) {
        if !jvm.profile.can_rank() && jvm.switch("DontCompileHugeMethods") != Some(false) {
            let command = jvm.command.clone();
            // The main class may follow its module and a slash.
            let main = command.as_ref().and_then(|c| c.as_str().split(' ').next());
            let main = main.and_then(|main| main.rsplit('/').next());
            let classes = classes.into_iter().chain(main).collect();
            jvm.uncounted_huge = jvm.sources.has_huge_loop(&classes);
        }
    }
}

/// Gives each JVM of `log` the samples of the same process. Returns whether any got some.
///
/// A recording that the user `named` may also be of another run of the same command. The samples
/// of any other would make every call in the log look cold.
fn add_samples(log: &mut Log, path: &Path, named: bool) -> Result<bool, Error> {
    let recording = read::load(path, None)?;
    if recording.format != Format::FlightRecording {
        return Err(Error::Usage(format!("{path:?} is not a flight recording")));
    }
    let only_pair = match (&log.jvms[..], &recording.jvms[..]) {
        ([logged], [sampled]) => named && logged.command == sampled.command,
        _ => false,
    };
    let mut added = false;
    for sampled in recording.jvms {
        let mut jvms = log.jvms.iter_mut();
        if let Some(jvm) = jvms.find(|jvm| only_pair || jvm.is_same_process(&sampled)) {
            added |= sampled.profile.total > 0;
            jvm.profile = sampled.profile;
        }
    }
    Ok(added)
}
