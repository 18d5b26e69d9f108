//! Gets the logging flags to every JVM that a command starts.

use std::env;
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use crate::error::Error;

const LOG_FILE_FLAG: &str = "-XX:LogFile=";
/// Every JVM reads its flags from this variable, whatever starts it.
const TOOL_OPTIONS: &str = "JAVA_TOOL_OPTIONS";

/// The flags that have a JVM write its log to `log`, and all else into `folder`.
pub fn flags(log: &Path, folder: &Path, samples: bool) -> Result<Vec<String>, Error> {
    let text = |path: &Path| {
        let text = path.to_str().filter(|text| !text.contains('"'));
        let unfit = || {
            Error::Usage(format!(
                "the JVM cannot be given {path:?}; choose another --log"
            ))
        };
        text.map(str::to_owned).ok_or_else(unfit)
    };
    let (log, folder) = (text(log)?, text(folder)?);
    let mut flags = vec![
        "-XX:+UnlockDiagnosticVMOptions".to_owned(),
        "-XX:+LogCompilation".to_owned(),
        format!("{LOG_FILE_FLAG}{log}"),
        // Build tools load most classes from outside their class path. This says from where.
        format!("-Xlog:class+load:file=\"{folder}/%p.classes\":none:filecount=0"),
    ];
    if samples {
        flags.extend([
            "-XX:+DebugNonSafepoints".to_owned(),
            "-Xlog:jfr+startup=off".to_owned(),
            format!(
                "-XX:StartFlightRecording=filename=\"{folder}\",dumponexit=true,settings=none,{}",
                crate::record::SAMPLES.join(",")
            ),
        ]);
    }
    Ok(flags)
}

/// Puts the flags right after a JDK launcher, which may follow a wrapper such as `taskset` or
/// `sudo`. Any other command gets them through the environment.
pub fn command(words: &[OsString], flags: &[String]) -> Result<Command, Error> {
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
        command.args(flags.iter().map(|flag| format!("{prefix}{flag}")));
        command.args(&words[index + 1..]);
    } else {
        let quoted: Vec<_> = flags.iter().map(|flag| quoted(flag)).collect();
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
    const WRAPPERS: [&str; 4] = ["sudo", "env", "taskset", "numactl"];
    let names = words.iter().map(|word| {
        let name = Path::new(word).file_name().and_then(|name| name.to_str());
        name.unwrap_or("").trim_end_matches(".exe")
    });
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
        wrapped &= index > 0 || WRAPPERS.contains(&name);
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
