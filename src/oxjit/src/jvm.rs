//! What a log says about one JVM as a whole.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::code::{C2, Code, Site};
use crate::name::Name;
use crate::profile::Profile;
use crate::sources::Sources;

const CLOCK_SLACK_MS: u64 = 100;
/// Longer commands are shortened in labels.
const MAX_LABEL_CHARS: usize = 80;
/// The starts of main classes and jars whose names say little, and whether their arguments say more.
#[rustfmt::skip]
const LAUNCHERS: [(&str, &str, bool); 8] = [
    ("org.codehaus.plexus.classworlds.launcher.Launcher", "Maven", true),
    ("surefirebooter", "Maven's test fork", false),
    ("org.apache.maven.surefire.booter.", "Maven's test fork", false),
    ("org.gradle.launcher.daemon.", "Gradle's daemon", false),
    ("org.gradle.launcher.GradleMain", "Gradle", true),
    ("gradle-gradle-cli-main", "Gradle", true),
    ("worker.org.gradle.", "Gradle's worker", true),
    ("org.openjdk.jmh.runner.ForkedMain", "JMH fork", false),
];

#[derive(Debug, Default)]
pub struct Jvm {
    pub pid: Option<u64>,
    /// In milliseconds since 1970. A recording gives the end of start-up, and a log its beginning.
    pub started_ms: Option<u64>,
    pub version: Option<Name>,
    /// The main class or jar, with its arguments.
    pub command: Option<Name>,
    /// The JMH benchmark that this JVM was forked for.
    pub benchmark: Option<Name>,
    pub flags: Vec<String>,
    pub home: Option<PathBuf>,
    pub class_path: Vec<PathBuf>,
    /// The file that its events were read from.
    pub file: Option<PathBuf>,
    /// When it exited, if the log says.
    pub end_ms: Option<u64>,
    pub cache_full: Option<CacheFull>,
    /// Methods that were still in C2's queue when the log ended.
    pub waiting: Vec<Waiting>,
    /// Methods that are too long to compile, with how often each had run when it was last seen.
    pub huge: BTreeMap<Site, u64>,
    /// A class has a method that is too long to compile and has a loop, whose turns no log counts.
    pub uncounted_huge: bool,
    pub profile: Profile,
    pub sources: Sources,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct CacheFull {
    pub first_ms: Option<u64>,
}

#[derive(Debug)]
pub struct Waiting {
    pub code: Code,
    pub since_ms: u64,
}

impl Jvm {
    pub fn set_property(&mut self, key: &str, value: &str) {
        match key {
            "java.home" => self.home = Some(value.into()),
            "java.class.path" => self.class_path.extend(std::env::split_paths(value)),
            "jdk.module.path" => {
                // An entry is a module, or a folder of them.
                let entries = std::env::split_paths(value).flat_map(|p| [p.join("*"), p]);
                self.class_path.extend(entries);
            }
            _ => {}
        }
    }

    /// 21 for `21.0.10+7`.
    pub fn feature_release(&self) -> Option<u32> {
        let version = self.version.as_ref()?.as_str();
        version
            .split(|c: char| !c.is_ascii_digit())
            .next()?
            .parse()
            .ok()
    }

    /// The value of `-XX:name=value`. The last one counts, as in HotSpot.
    pub fn flag(&self, name: &str) -> Option<&str> {
        let mut flags = self.flags.iter().rev();
        flags.find_map(|f| {
            f.strip_prefix("-XX:")?
                .strip_prefix(name)?
                .strip_prefix('=')
        })
    }

    /// The value of `-XX:+name` or `-XX:-name`.
    pub fn switch(&self, name: &str) -> Option<bool> {
        self.flags.iter().rev().find_map(|flag| {
            let (sign, rest) = flag.strip_prefix("-XX:")?.split_at_checked(1)?;
            (rest == name).then_some(sign == "+")
        })
    }

    /// The flag that keeps this JVM from using C2, if there is one.
    pub fn flag_against_c2(&self) -> Option<String> {
        let stop = self.flag("TieredStopAtLevel").and_then(|v| v.parse().ok());
        if let Some(level) = stop.filter(|level: &u8| *level < C2) {
            Some(format!("-XX:TieredStopAtLevel={level}"))
        } else if self.flag("CompilationMode") == Some("quick-only") {
            Some("-XX:CompilationMode=quick-only".to_owned())
        } else if self.switch("NeverActAsServerClassMachine") == Some(true) {
            Some("-XX:+NeverActAsServerClassMachine".to_owned())
        } else if self.switch("UseCompiler") == Some(false) {
            Some("-XX:-UseCompiler".to_owned())
        } else if self
            .flag("CompileThresholdScaling")
            .is_some_and(|v| v.parse() == Ok(0.0))
        {
            Some("-XX:CompileThresholdScaling=0".to_owned())
        } else {
            (self.mode() == Some("-Xint")).then(|| "-Xint".to_owned())
        }
    }

    /// The last of `-Xint`, `-Xmixed` and `-Xcomp`.
    pub fn mode(&self) -> Option<&str> {
        let mut flags = self.flags.iter().map(String::as_str);
        flags.rfind(|flag| ["-Xint", "-Xmixed", "-Xcomp"].contains(flag))
    }

    /// Whether a flag has C2 compile methods after fewer calls than usual.
    pub fn compiles_early(&self) -> bool {
        const USUAL: [(&str, f64); 5] = [
            ("CompileThresholdScaling", 1.0),
            ("CompileThreshold", 5000.0),
            ("Tier4InvocationThreshold", 5000.0),
            ("Tier4CompileThreshold", 15_000.0),
            ("Tier4BackEdgeThreshold", 5000.0),
        ];
        // `CompileThreshold` is ignored while there are tiers.
        let tiered = self.switch("TieredCompilation") != Some(false);
        let mut used = USUAL
            .iter()
            .filter(|(name, _)| !tiered || *name != "CompileThreshold");
        used.any(|(name, usual)| {
            self.flag(name)
                .and_then(|v| v.parse::<f64>().ok())
                .is_some_and(|v| v < *usual)
        })
    }

    /// Whether `sampled` is this very process. Process ids repeat, above all in containers.
    pub fn is_same_process(&self, sampled: &Jvm) -> bool {
        let starts = self.started_ms.zip(sampled.started_ms);
        // The clocks are read at different moments, and rounded.
        let in_this_life = starts.is_some_and(|(own, other)| {
            let after = other.saturating_add(CLOCK_SLACK_MS).checked_sub(own);
            after.is_some_and(|after| {
                self.end_ms
                    .is_none_or(|end| after <= end.saturating_add(CLOCK_SLACK_MS))
            })
        });
        self.pid == sampled.pid && in_this_life
    }

    /// Tells this JVM from the others of a build: its command, without folders.
    pub fn label(&self) -> String {
        if let Some(benchmark) = &self.benchmark {
            return format!("JMH fork for {benchmark}");
        }
        let Some(command) = &self.command else {
            return "unknown command".to_owned();
        };
        let words = command.as_str().split_whitespace();
        let words = words.filter_map(|word| word.rsplit(['/', '\\']).next());
        let mut words: Vec<_> = words.collect();
        let main = words.first().copied().unwrap_or("");
        if let Some(&(_, name, with_arguments)) = LAUNCHERS.iter().find(|l| main.starts_with(l.0)) {
            words[0] = name;
            words.truncate(if with_arguments { words.len() } else { 1 });
        }
        let mut label = words.join(" ");
        if let Some((end, _)) = label.char_indices().nth(MAX_LABEL_CHARS) {
            label.replace_range(end.., "...");
        }
        Name::from(label.as_str()).to_string()
    }
}

/// `Bench.measure` for the loop that JMH generates, `pkg.Bench_measure_jmhTest::measure_avgt_jmhStub`.
pub fn benchmark_of(method: &Name) -> Option<Name> {
    let stub = method.as_str().strip_suffix("_jmhStub")?;
    let (class, stub) = stub.split_once("_jmhTest::")?;
    let (name, _mode) = stub.rsplit_once('_')?;
    let class = class.rsplit('.').next()?.strip_suffix(name)?;
    Some(
        format!("{}.{name}", class.strip_suffix('_')?)
            .as_str()
            .into(),
    )
}
