//! Each finding on a real program that has the fault, and on its cured twin, on every JDK.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::faults::{first, java, line_of, logged};
use crate::jdk::Jdk;
use crate::support::{assert_says, entries, oxjit, squeezed};

/// The JVM's flags and the program's arguments.
type Program<'a> = (&'a str, &'a str);

/// Hands `examine` the top finding of the faulty program. The cured one must have none at all.
fn twins(kind: &str, faulty: Program, cured: Program, examine: impl Fn(&Value)) {
    for jdk in Jdk::all() {
        let dir = TempDir::new().unwrap();
        let run = |(flags, arguments): Program, options: &[&str]| {
            let command = java(&jdk, &format!("-Xbatch {flags}"), &format!("{arguments} 0"));
            logged(&dir, options, &command).err
        };
        let verdict = |condition: &[&str]| oxjit(&dir, &[&["check", "log"], condition].concat());

        let text = run(faulty, &["--html", "page"]);
        let report = oxjit(&dir, &["report", "--json", "log"]).json();
        let finding = first(&report, kind);
        assert_eq!(*finding, report["findings"][0], "{text}");
        assert_eq!(report["ranked_by"], "counts");
        examine(finding);
        let page = fs::read_to_string(dir.path().join("page")).unwrap();
        for part in ["title", "evidence", "advice"].map(|key| finding[key].as_str().unwrap()) {
            let opening = squeezed(text.split_once("Compilations by tier").unwrap().0);
            assert!(
                opening.contains(part) && page.contains(part),
                "{part} in {text}"
            );
        }
        assert_eq!(verdict(&["--no-finding", kind]).code, 1);

        let text = run(cured, &[]);
        assert!(text.contains("Findings: none. Nothing here"), "{text}");
        let reply = verdict(&["--no-findings"]);
        assert_eq!(reply.code, 0, "{reply:?}");
    }
}

#[track_caller]
fn assert_place(finding: &Value, method: &str, file: &str, line: usize) {
    let site = &finding["site"];
    assert_eq!(
        json!([site["method"], site["file"], site["line"]]),
        json!([method, file, line])
    );
}

#[test]
fn a_full_code_cache() {
    // The JVM's own stubs get room enough, and methods little. Low thresholds soon fill it.
    let with_room_for = |kib: u32| {
        format!(
            "-XX:+SegmentedCodeCache -XX:ReservedCodeCacheSize={}k -XX:NonNMethodCodeHeapSize=8m \
             -XX:ProfiledCodeHeapSize={kib}k -XX:NonProfiledCodeHeapSize={kib}k \
             -XX:-UseCodeCacheFlushing -XX:-DontCompileHugeMethods \
             -XX:Tier3InvocationThreshold=5 -XX:Tier0InvokeNotifyFreqLog=2",
            8192 + 2 * kib
        )
    };
    let [small, large] = [64, 8192].map(with_room_for);
    twins(
        "code-cache-full",
        (&small, "not-c2 faulty"),
        (&large, "not-c2 cured"),
        |finding| {
            assert_says(finding, "advice", "-XX:ReservedCodeCacheSize from 8320k");
        },
    );
}

#[test]
fn a_method_that_c2_cannot_compile() {
    twins(
        "gave-up",
        ("", "gave-up faulty"),
        ("", "gave-up cured"),
        |finding| {
            assert_place(finding, "Lengthy::wide", "Lengthy.java", 4);
            assert_says(finding, "evidence", "unsupported incoming calling sequence");
        },
    );
}

#[test]
fn a_method_that_is_excluded() {
    let flag = "-XX:CompileCommand=exclude,Faults::sign";
    twins(
        "gave-up",
        (flag, "none cured"),
        ("", "none cured"),
        |finding| {
            assert_eq!(finding["site"]["method"], "Faults::sign");
            assert_says(finding, "evidence", "left to the interpreter");
        },
    );
}

#[test]
fn a_site_that_keeps_trapping() {
    // Past the cutoff C2 stops recompiling, and leaves a trap that fires on every call.
    let flags = "-XX:PerMethodRecompilationCutoff=1 -XX:CompileCommand=dontinline,Faults::sign";
    let program = "deopt-loop faulty";
    twins("deopt-loop", (flags, program), ("", program), |finding| {
        assert_place(
            finding,
            "Faults::sign",
            "Faults.java",
            line_of("deopt-loop"),
        );
        assert_eq!(finding["count"], 1000);
    });
}

#[test]
fn a_method_too_long_to_compile() {
    twins(
        "not-c2",
        ("", "not-c2 faulty"),
        ("", "not-c2 cured"),
        |finding| {
            assert_place(finding, "Lengthy::huge", "Lengthy.java", 3);
            assert_eq!(
                json!([finding["bytecode_bytes"], finding["limit"]["value"]]),
                json!([9002, 8000])
            );
        },
    );
}

#[test]
fn a_jvm_without_c2() {
    let flag = "-XX:TieredStopAtLevel=1";
    twins(
        "not-c2",
        (flag, "none cured"),
        ("", "none cured"),
        |finding| {
            assert_says(finding, "evidence", flag);
        },
    );
}

#[test]
fn a_callee_too_big_to_inline_and_both_of_its_cures() {
    let (faulty, cured) = ("not-inlined faulty", "not-inlined cured");
    for (faulty, cured, limit) in [
        (("", faulty), ("", cured), 325),
        (
            ("-XX:FreqInlineSize=400", faulty),
            ("-XX:FreqInlineSize=402", faulty),
            400,
        ),
    ] {
        twins("not-inlined", faulty, cured, |finding| {
            assert_place(
                finding,
                "Faults::callBig",
                "Faults.java",
                line_of("not-inlined"),
            );
            assert_eq!(
                json!([finding["callee"], finding["bytecode_bytes"]]),
                json!(["Lengthy::big", 402])
            );
            assert_eq!(
                finding["limit"],
                json!({"flag": "FreqInlineSize", "value": limit})
            );
        });
    }
}

#[test]
fn a_call_with_four_receivers() {
    twins(
        "megamorphic",
        ("", "megamorphic faulty"),
        ("", "megamorphic cured"),
        |finding| {
            assert_place(
                finding,
                "Faults::dispatch",
                "Faults.java",
                line_of("megamorphic"),
            );
            assert_eq!(entries(&finding["receivers"]).count(), 2);
            for receiver in entries(&finding["receivers"]) {
                assert_says(receiver, "class", "Faults$");
                let quarter = finding["count"].as_u64().unwrap() / 4;
                assert!(
                    receiver["count"].as_u64().unwrap().abs_diff(quarter) <= 1,
                    "{finding:#}"
                );
            }
        },
    );
}

#[test]
fn an_intrinsic_that_is_switched_off() {
    let (flag, program) = (
        "-XX:DisableIntrinsic=_reverseBytes_i",
        "missed-intrinsic faulty",
    );
    twins(
        "missed-intrinsic",
        (flag, program),
        ("", program),
        |finding| {
            assert_place(
                finding,
                "Faults::swapBytes",
                "Faults.java",
                line_of("missed-intrinsic"),
            );
            assert_says(finding, "advice", flag);
        },
    );
}
