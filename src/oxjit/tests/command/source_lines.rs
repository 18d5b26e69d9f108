//! Where source lines come from.

use std::fs;

use serde_json::json;
use tempfile::TempDir;

use crate::faults::{CLASSES, first, java, line_of, logged};
use crate::jdk::Jdk;
use crate::support::piped;

#[test]
fn lines_come_from_folders_jars_and_the_jdk_but_never_from_a_changed_class() {
    let (jdk, dir) = (&Jdk::all()[0], TempDir::new().unwrap());
    logged(&dir, &[], &java(jdk, "-Xbatch", "megamorphic faulty 0"));
    let log = fs::read_to_string(dir.path().join("log")).unwrap();
    let moved = log.replace("java.class.path=", "java.class.path=gone");
    let line = |log: &str, class_path: &[&str]| {
        let report = piped(&[&["report", "--json"], class_path].concat(), log).json();
        first(&report, "megamorphic")["site"]["line"].clone()
    };
    assert_eq!(line(&moved, &[]), json!(null));
    for entry in ["classes", "faults.jar", "*"].map(|name| CLASSES.with_file_name(name)) {
        let class_path = ["--classpath", entry.to_str().unwrap()];
        assert_eq!(line(&moved, &class_path), line_of("megamorphic"));
        assert_eq!(
            line(&moved.replace(" bytes='8'", " bytes='9'"), &class_path),
            json!(null)
        );
    }
    let refused = piped(&["report", "--classpath", "absent.jar"], &log);
    assert!(
        refused.code == 2 && refused.err.contains("absent.jar"),
        "{refused:?}"
    );

    let tree = |log: &str| piped(&["report", "--inlining", "String::equals"], log).out;
    assert!(tree(&log).contains("  String.java:"), "{}", tree(&log));
    assert!(!tree(&log.replace("<release>\n", "<release>\n9")).contains("String.java"));
}
