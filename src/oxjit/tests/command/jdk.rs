//! Real JDKs, and a real program for them to run. The benchmark shares this file.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

pub struct Jdk {
    /// Empty for the JDK on `PATH`.
    bin: PathBuf,
}

impl Jdk {
    pub fn all() -> Vec<Jdk> {
        let homes = env::var_os("OXCOPY_TEST_JDKS").filter(|homes| !homes.is_empty());
        match homes {
            Some(homes) => env::split_paths(&homes)
                .map(|home| Jdk {
                    bin: home.join("bin"),
                })
                .collect(),
            None => vec![Jdk {
                bin: PathBuf::new(),
            }],
        }
    }

    pub fn tool(&self, name: &str) -> PathBuf {
        self.bin.join(name)
    }

    /// Runs a tool in `dir`, and returns its standard output.
    pub fn run(&self, name: &str, dir: &Path, args: &[&str]) -> Vec<u8> {
        let tool = self.tool(name);
        let output = Command::new(&tool).current_dir(dir).args(args).output();
        let output = output.unwrap_or_else(|error| panic!("cannot start {tool:?}: {error}"));
        assert!(
            output.status.success(),
            "{tool:?} {args:?}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        output.stdout
    }

    /// Has javac compile `classes` generic classes, logging its own JIT to `jit.xml` in `dir`.
    pub fn log_javac(&self, dir: &Path, classes: usize, more_flags: &[&str]) -> Vec<u8> {
        let class = |n| {
            format!(
                "class C{n}<T extends Comparable<T>> {{
                   record Pair<A>(A left, String right) {{}}
                   Map<String, List<T>> group(List<T> all) {{
                     return all.stream().filter(t -> t != null).map(t -> new Pair<>(t, \"k\" + t))
                         .map(Pair::left).sorted().collect(Collectors.groupingBy(T::toString));
                   }}
                 }}\n"
            )
        };
        let classes: String = (0..classes).map(class).collect();
        let source = format!("import java.util.*; import java.util.stream.*;\n{classes}");
        fs::write(dir.join("Many.java"), source).unwrap();
        let flags = [
            "-J-XX:+UnlockDiagnosticVMOptions",
            "-J-XX:+LogCompilation",
            "-J-XX:LogFile=jit.xml",
        ];
        self.run("javac", dir, &[&flags, more_flags, &["Many.java"]].concat())
    }
}
