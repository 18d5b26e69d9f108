//! Gets the logging flags to every JVM that a command starts.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::Command;

use crate::error::Error;

const LOG_FILE_FLAG: &str = "-XX:LogFile=";
/// Every JVM reads its flags from this variable, whatever starts it.
const TOOL_OPTIONS: &str = "JAVA_TOOL_OPTIONS";
/// Wrappers that give a JVM another user or another file system, and mostly another environment.
const ISOLATORS: [&str; 13] = [
    "sudo", "doas", "runuser", "setpriv", "gosu", "docker", "podman", "nerdctl", "kubectl", "ssh",
    "chroot", "bwrap", "wsl",
];

/// The flags that have a JVM write its log to `log`, and all else into `folder`.
///
/// A JVM that cannot open an `-Xlog` file does not start, so `list_classes` needs a folder that
/// it is sure to reach.
pub fn flags(
    log: &Path,
    folder: &Path,
    list_classes: bool,
    samples: bool,
) -> Result<Vec<OsString>, Error> {
    let mut log_file = OsString::from(LOG_FILE_FLAG);
    log_file.push(log);
    let mut flags = vec![
        "-XX:+UnlockDiagnosticVMOptions".into(),
        "-XX:+LogCompilation".into(),
        log_file,
    ];
    let quotable = folder.to_str().filter(|text| !text.contains('"'));
    if let Some(folder) = quotable.filter(|_| list_classes) {
        // Build tools load most classes from outside their class path. This says from where.
        flags
            .push(format!("-Xlog:class+load:file=\"{folder}/%p.classes\":none:filecount=0").into());
    }
    if samples {
        let folder = quotable.ok_or_else(|| unfit(folder.as_os_str()))?;
        flags.extend([
            "-XX:+DebugNonSafepoints".into(),
            "-Xlog:jfr+startup=off".into(),
            format!(
                "-XX:StartFlightRecording=filename=\"{folder}\",dumponexit=true,settings=none,{}",
                crate::jfr_settings::SAMPLES.join(",")
            )
            .into(),
        ]);
    }
    Ok(flags)
}

fn unfit(text: &OsStr) -> Error {
    Error::Usage(format!(
        "the JVM cannot be given {text:?}; choose another --log"
    ))
}

/// Whether the launcher follows one of the `ISOLATORS`.
pub fn is_isolated(words: &[OsString]) -> bool {
    let before = launcher(words).map_or(0, |(index, _)| index);
    words[..before]
        .iter()
        .any(|word| ISOLATORS.contains(&program_name(word)))
}

fn program_name(word: &OsString) -> &str {
    let name = Path::new(word).file_name().and_then(OsStr::to_str);
    name.unwrap_or("").trim_end_matches(".exe")
}

/// Puts the flags right after a JDK launcher, which may follow a wrapper such as `taskset` or
/// `sudo`. Any other command gets them through the environment.
pub fn command(words: &[OsString], flags: &[OsString]) -> Result<Command, Error> {
    let names_a_log = |word: &OsString| {
        let word = word.to_string_lossy();
        word.trim_start_matches("-J").starts_with(LOG_FILE_FLAG)
    };
    if words.iter().any(names_a_log) {
        return Err(Error::Usage(
            "name the log with --log, not -XX:LogFile".to_owned(),
        ));
    }
    let mut command = Command::new(&words[0]);
    if let Some((index, prefix)) = launcher(words) {
        command.args(&words[1..=index]);
        command.args(
            flags
                .iter()
                .map(|flag| OsString::from_iter([OsStr::new(prefix), flag])),
        );
        command.args(&words[index + 1..]);
    } else {
        let quoted = flags
            .iter()
            .map(|flag| flag.to_str().map(quoted).ok_or_else(|| unfit(flag)));
        let quoted = quoted.collect::<Result<Vec<_>, _>>()?;
        command.args(&words[1..]);
        command.env(TOOL_OPTIONS, appended(TOOL_OPTIONS, &quoted.join(" ")));
        // A running daemon would not get the flags, and a new one would never finish its log.
        command.env(
            "GRADLE_OPTS",
            appended("GRADLE_OPTS", "-Dorg.gradle.daemon=false"),
        );
    }
    Ok(command)
}

/// The launcher's place among the words, and the prefix that its JVM's flags need.
fn launcher(words: &[OsString]) -> Option<(usize, &'static str)> {
    const BUILD_TOOLS: [&str; 6] = ["mvn", "mvnw", "gradle", "gradlew", "ant", "sbt"];
    const WRAPPERS: [&str; 3] = ["env", "taskset", "numactl"];
    let names = words.iter().map(program_name);
    let mut wrapped = true;
    for (index, name) in names.enumerate() {
        let tool = ["javac", "javadoc", "javap", "jar", "jdeps", "jlink"].contains(&name);
        if ["java", "javaw"].contains(&name) && !Path::new(&words[index]).is_dir() {
            return Some((index, ""));
        } else if tool && wrapped {
            return Some((index, "-J"));
        } else if BUILD_TOOLS.contains(&name) {
            return None;
        }
        // After a script, `jar` or `javadoc` is more likely the name of a task.
        wrapped &= index > 0 || WRAPPERS.contains(&name) || ISOLATORS.contains(&name);
    }
    None
}

/// The JVM splits the variable at white space, and takes what is in either kind of quotes as it is.
fn quoted(flag: &str) -> String {
    match flag.contains([' ', '\t', '\'', '"']) {
        true => format!("'{}'", flag.replace('\'', r#"'"'"'"#)),
        false => flag.to_owned(),
    }
}

fn appended(variable: &str, more: &str) -> OsString {
    let mut value = env::var_os(variable).unwrap_or_default();
    if !value.is_empty() {
        value.push(" ");
    }
    value.push(more);
    value
}
