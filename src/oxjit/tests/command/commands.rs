//! `report`, `check` and `diff` on small logs whose right answers can be read off by eye.

use std::fs;

use serde_json::json;
use tempfile::TempDir;

use crate::support::{TEXT, XML, check, fields, json, oxjit, piped, squeezed};

#[test]
fn text_gives_compilations_and_inferred_causes() {
    let report = json(TEXT);
    assert_eq!(report["format_version"], 1);
    assert_eq!(
        fields(
            &report["compilations"],
            &["id", "method", "tier", "osr", "native_wrapper", "failed"]
        ),
        json!([
            [1, "demo.App::work", 3, false, false, false],
            [2, "demo.App::checksum", 0, false, true, false],
            [3, "demo.App::main", 3, true, false, false],
            [4, "demo.App::work", 4, false, false, false],
            [5, "demo.App::work", 4, false, false, false],
            [6, "demo.App::huge", 4, false, false, true],
        ])
    );
    assert_eq!(
        fields(&report["invalidations"], &["id", "cause", "inferred"]),
        json!([
            [1, "replaced", true],
            [4, "deoptimized", true],
            [3, "unknown", false]
        ])
    );
    assert_eq!(report["compilations"][0]["intrinsics"], json!(null));
}

#[test]
fn xml_ties_calls_and_traps_to_compilations() {
    let report = json(XML);
    assert_eq!(
        fields(
            &report["compilations"],
            &["id", "tier", "failed", "intrinsics", "native_calls"]
        ),
        json!([
            [1, 3, false, [], []],
            [2, 0, false, [], []],
            [
                3,
                4,
                false,
                ["java.lang.Object::hashCode"],
                ["demo.App::checksum"]
            ],
            [5, 4, true, [], []],
        ])
    );
    assert_eq!(
        fields(
            &report["invalidations"],
            &["cause", "inferred", "reason", "site"]
        ),
        json!([
            ["replaced", true, null, null],
            ["deoptimized", false, "class_check", {"method": "demo.App::helper", "bci": 7, "signature": "()V", "file": null, "line": null}],
        ])
    );
    assert_eq!(report["stale_tasks"], 1);
}

#[test]
fn a_zombie_is_no_invalidation() {
    let zombie = "<make_not_entrant thread='4' zombie='1' compile_id='2' stamp='0.070'/>\n</tty>";
    assert_eq!(json(XML.replace("</tty>", zombie)), json(XML));
}

#[test]
fn only_newer_code_of_the_same_method_and_kind_replaces() {
    let cause = |newer: &str, message: &str| {
        let old = "1 4 A::m (9 bytes)";
        json(format!(
            "1 {old}\n{newer}\n9 {old}   made not entrant{message}\n"
        ))["invalidations"][0]["cause"]
            .clone()
    };
    assert_eq!(cause("2 2 4 A::m (9 bytes)", ""), "replaced");
    assert_eq!(cause("2 2 % 4 A::m @ 3 (9 bytes)", ""), "deoptimized");
    assert_eq!(cause("2 2 4 A::m (77 bytes)", ""), "deoptimized");
    assert_eq!(
        cause(
            "2 2 4 A::m (9 bytes)\n3 2 4 A::m (9 bytes)   COMPILE SKIPPED: x",
            ""
        ),
        "deoptimized"
    );
    assert_eq!(
        cause("2 2 4 A::m (9 bytes)", ": uncommon trap"),
        "deoptimized"
    );
    assert_eq!(cause("", ": not used"), "replaced");
    assert_eq!(cause("", ": a reason from a later JDK"), "unknown");
}

#[test]
fn the_overview_has_every_section() {
    let out = squeezed(&piped(&["report"], TEXT).out);
    for row in [
        "3 2 1 0 1 C1, full profiling",
        "4 2 0 1 1 C2",
        "? 1 not logged (inferred) demo.App::work",
        "6 4 out of nodes (retry at different tier) demo.App::huge",
        "Native wrappers: 1",
        "2 java.lang.System::arraycopy",
        "1 callee is too large demo.App::helper",
    ] {
        assert!(out.contains(row), "{row} in {out}");
    }
}

#[test]
fn a_method_is_found_by_name_or_else_by_part_of_it() {
    for pattern in ["App::work", "wor"] {
        let out = piped(&["report", "--method", pattern], TEXT).out;
        assert!(
            out.contains("Tiers: 0 -> 3 -> 4 -> deoptimized -> 4\n"),
            "{out}"
        );
        assert!(
            out.contains("#5 recompiled at tier 4") && !out.contains("main"),
            "{out}"
        );
    }
    let out = piped(&["report", "--method", "absent"], TEXT).out;
    assert!(out.contains("No method in the log matches absent"), "{out}");
}

#[test]
fn check_tells_no_from_unknown() {
    let no_inlining: String = TEXT
        .split_inclusive('\n')
        .filter(|l| !l.contains("   @"))
        .collect();
    let cut = &XML[..XML.find("<tty_done").unwrap()];
    let rotated = &TEXT[TEXT.find("     20").unwrap()..];
    let torn = TEXT.replace("41    5       4       ", "41    5       4       hello\n");
    let chosen =
        format!("CompileCommand: PrintInlining demo/App.work bool PrintInlining = true\n{TEXT}");
    for (log, conditions, code) in [
        (TEXT, "", 0),
        (
            TEXT,
            "--intrinsic java.lang.System::arraycopy --reaches-c2 demo.App::work",
            0,
        ),
        (TEXT, "--reaches-c2 work --reaches-c2 main", 1),
        (TEXT, "--reaches-c2 App::wor", 1),
        (TEXT, "--reaches-c2 huge", 1),
        (TEXT, "--intrinsic helper", 1),
        (TEXT, "--max-deopts 0", 1),
        (TEXT, "--max-deopts 1", 2),
        (TEXT, "--max-deopts 2", 0),
        (TEXT, "--max-deopts 2 --max-deopts 0", 1),
        (TEXT, "--max-deopts 1 --method work", 0),
        (TEXT, "--max-deopts 1 --method wrok", 2),
        (TEXT, "--intrinsic arraycopy --method work", 2),
        (TEXT, "--intrinsic arraycopy(Object)", 2),
        (&no_inlining, "--intrinsic arraycopy", 2),
        (&no_inlining, "--intrinsic arraycopy --reaches-c2 main", 1),
        (&chosen, "--intrinsic Math::max", 2),
        (rotated, "--reaches-c2 main", 2),
        (&torn, "--reaches-c2 main", 2),
        (
            XML,
            "--intrinsic Object::hashCode --method work --max-deopts 1",
            0,
        ),
        (XML, "--intrinsic App::hashCode", 1),
        (cut, "--reaches-c2 work", 0),
        (cut, "--reaches-c2 main", 2),
        (cut, "--intrinsic Object::hashCode", 2),
        (cut, "--max-deopts 5", 2),
        (cut, "--max-deopts 0", 1),
        ("", "", 2),
    ] {
        assert_eq!(check(log, conditions), code, "{conditions} on\n{log}");
    }
}

#[test]
fn diff_shows_only_what_changed() {
    let dir = TempDir::new().unwrap();
    let lambda = |address| format!("80 7 4 demo.App$$Lambda/0x{address}::run (5 bytes)\n");
    let later = TEXT
        .replace("%     3", "%     4")
        .replace("inline (hot)", "too big")
        .replace("System::arraycopy", "Math::max");
    fs::write(dir.path().join("a"), TEXT.to_owned() + &lambda(1)).unwrap();
    fs::write(dir.path().join("b"), later + &lambda(2)).unwrap();
    let diff = oxjit(&dir, &["diff", "--json", "a", "b"]).json();
    let changes = |list| fields(&diff[list], &["method", "a", "b"]);
    assert_eq!(changes("tiers"), json!([["demo.App::main", 3, 4]]));
    assert_eq!(
        changes("deoptimizations"),
        json!([["demo.App::main", 0, 1]])
    );
    assert_eq!(
        changes("intrinsics"),
        json!([
            ["java.lang.Math::max", 0, 2],
            ["java.lang.System::arraycopy", 2, 0]
        ])
    );
    assert_eq!(
        fields(&diff["inlining"], &["callee"]),
        json!([["demo.App::helper"]])
    );
    assert!(squeezed(&oxjit(&dir, &["diff", "a", "b"]).out).contains("3 4 demo.App::main"));
    assert_eq!(
        oxjit(&dir, &["diff", "a", "a"])
            .out
            .matches(": 0 changed")
            .count(),
        4
    );
}

#[test]
fn the_page_draws_each_compilation_and_spares_the_log() {
    let dir = TempDir::new().unwrap();
    fs::write(dir.path().join("log"), TEXT).unwrap();
    assert_eq!(oxjit(&dir, &["report", "log", "--html", "page"]).code, 0);
    let page = fs::read_to_string(dir.path().join("page")).unwrap();
    let drawn = [
        "bar t3",
        "bar osr t3",
        "bar t4",
        "bar wrapper",
        "mark deopt",
    ];
    assert_eq!(
        drawn.map(|class| page.matches(class).count()),
        [1, 1, 2, 1, 1]
    );
    assert!(!page.contains("src=") && !page.contains("href=") && !page.contains("url("));

    assert_eq!(oxjit(&dir, &["report", "log", "--html", "./log"]).code, 2);
    assert_eq!(fs::read_to_string(dir.path().join("log")).unwrap(), TEXT);
}

#[test]
fn the_help_names_every_field_of_the_json() {
    let help = piped(&["report", "--help"], "").out;
    let (_, help) = help.split_once("JSON:").unwrap();
    let words: Vec<_> = help
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .collect();
    let report = json(XML);
    let lists = ["findings", "compilations", "invalidations", "jvms", "tiers"];
    for object in lists.iter().map(|list| &report[list][0]).chain([&report]) {
        for field in object.as_object().unwrap().keys() {
            assert!(words.contains(&field.as_str()), "{field}");
        }
    }
}
