//! The programs that the tests run, above all `Faults.java`, compiled once for all of them.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde_json::Value;
use tempfile::TempDir;

use crate::jdk::Jdk;
use crate::support::{Reply, entries, oxjit};

const SOURCE: &str = include_str!("Faults.java");

/// A folder with the classes, and with `faults.jar`.
pub static CLASSES: LazyLock<PathBuf> = LazyLock::new(|| {
    let dir = Path::new(env!("CARGO_TARGET_TMPDIR")).join("faults");
    fs::create_dir_all(&dir).unwrap();
    fs::write(dir.join("Faults.java"), SOURCE).unwrap();
    fs::write(dir.join("Lengthy.java"), lengthy()).unwrap();
    let jdk = &Jdk::all()[0];
    let others = [
        "tests/command/Workload.java",
        "tests/command/Fork.java",
        "tests/command/OddText.java",
        "../../java/harness/src/main/java/dev/oxcopy/examples/ListSwitch.java",
    ]
    .map(|source| format!("{}/{source}", env!("CARGO_MANIFEST_DIR")));
    let mut args = vec![
        "-J-XX:TieredStopAtLevel=1",
        "--release",
        "17",
        "-d",
        "classes",
    ];
    args.extend(["Faults.java", "Lengthy.java"]);
    args.extend(others.iter().map(String::as_str));
    jdk.run("javac", &dir, &args);
    jdk.run("jar", &dir, &["cf", "faults.jar", "-C", "classes", "."]);
    dir.join("classes")
});

/// Methods that are too long to write out, one to a line. A step takes 10 bytes of bytecode.
fn lengthy() -> String {
    let steps = |n| "i = i * 31 + (i >>> 7); ".repeat(n);
    let parameters: Vec<_> = (0..120).map(|n| format!("long a{n}")).collect();
    let (parameters, arguments) = (parameters.join(", "), ["i"; 120].join(", "));
    let (big, huge, part) = (steps(40), steps(900), steps(10));
    let looping = |name, body: &str| {
        format!(
            "class {name} {{ public static void main(String[] a) {{
               int i = 1; for (int n = 0; n < 2000; n++) {{ {body} }} }} }}"
        )
    };
    let (over, under) = (looping("Over", &huge), looping("Under", &steps(700)));
    format!(
        "class Lengthy {{
           static int big(int i) {{ {big} return i; }}
           static int huge(int i) {{ {huge} return i; }}
           static int wide({parameters}) {{ int i = (int) a0; {big} return i; }}
           static int callWide(int i) {{ return wide({arguments}); }}
           static int part(int i) {{ {part} return i; }}
           static int split(int i) {{ return part(part(i)); }}
         }}
         {over}
         {under}"
    )
}

/// Each JDK, with a folder in which it can run `Workload`.
pub fn workloads() -> impl Iterator<Item = (Jdk, TempDir)> {
    Jdk::all().into_iter().map(|jdk| {
        let (dir, class) = (TempDir::new().unwrap(), "Workload.class");
        fs::copy(CLASSES.join(class), dir.path().join(class)).unwrap();
        (jdk, dir)
    })
}

/// The line of `Faults.java` that ends with this comment.
pub fn line_of(comment: &str) -> usize {
    let mark = format!("// {comment}");
    1 + SOURCE
        .lines()
        .position(|line| line.ends_with(&mark))
        .unwrap()
}

/// The command that runs `Faults`. `flags` and `arguments` are separated by spaces.
pub fn java(jdk: &Jdk, flags: &str, arguments: &str) -> Vec<String> {
    program(jdk, &format!("{flags} Faults {arguments}"))
}

/// The command that runs any of the classes. `words` are separated by spaces.
pub fn program(jdk: &Jdk, words: &str) -> Vec<String> {
    let text = |path: &Path| path.to_str().unwrap().to_owned();
    let mut command = vec![text(&jdk.tool("java")), "-cp".to_owned(), text(&CLASSES)];
    command.extend(words.split_whitespace().map(str::to_owned));
    command
}

/// Runs `Faults` on its own in `dir`, and returns what it printed.
pub fn output(jdk: &Jdk, dir: &TempDir, flags: &str, arguments: &str) -> String {
    let words = java(jdk, flags, arguments);
    let words: Vec<_> = words[1..].iter().map(String::as_str).collect();
    String::from_utf8(jdk.run("java", dir.path(), &words)).unwrap()
}

/// Runs a command under `oxjit run --log log`, with more `options`.
pub fn logged(dir: &TempDir, options: &[&str], command: &[String]) -> Reply {
    let command: Vec<_> = command.iter().map(String::as_str).collect();
    let reply = oxjit(
        dir,
        &[&["run", "--log", "log"], options, &["--"], &command].concat(),
    );
    assert_eq!(reply.code, 0, "{reply:?}");
    reply
}

#[track_caller]
pub fn first<'a>(report: &'a Value, kind: &str) -> &'a Value {
    let findings = &report["findings"];
    let found = entries(findings).find(|finding| finding["kind"] == kind);
    found.unwrap_or_else(|| panic!("no {kind} in {findings:#}"))
}
