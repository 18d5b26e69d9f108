//! Each finding on a real program that has the fault, and on its cured twin, on every JDK.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::faults::{CLASSES, first, java, line_of, logged, program};
use crate::jdk::Jdk;
use crate::support::{XML, check, entries, fields, json, oxjit, piped, squeezed};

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

#[track_caller]
fn assert_says(finding: &Value, key: &str, words: &str) {
    assert!(
        finding[key].as_str().unwrap().contains(words),
        "{finding:#}"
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

#[test]
fn methods_left_in_c2s_queue_are_a_finding_only_after_a_long_wait() {
    let queued = |id, level| {
        format!(
            "<task_queued compile_id='{id}' method='demo.App slow ()V' bytes='9'{level} stamp='0.060'/>\n"
        )
    };
    let findings = |queue: String, end: &str| {
        let log = XML.replace(
            "<tty_done stamp='0.080'",
            &format!("{queue}<tty_done stamp='{end}'"),
        );
        fields(&json(log)["findings"], &["kind", "count"])
    };
    let only_huge = json!([["gave-up", null]]);
    assert!(entries(&findings(queued(9, ""), "1.060")).any(|f| *f == json!(["not-c2", 1])));
    assert_eq!(findings(queued(9, ""), "1.059"), only_huge);
    assert_eq!(findings(queued(9, " level='3'"), "9.000"), only_huge);
    // Task 4 left the queue as stale.
    assert_eq!(findings(queued(4, ""), "9.000"), only_huge);
}

#[test]
fn the_tree_nests_calls_under_what_inlined_them() {
    for jdk in Jdk::all() {
        let dir = TempDir::new().unwrap();
        let command = java(&jdk, "-Xbatch", "not-inlined faulty 0");
        let text = logged(&dir, &["--inlining", "Faults::step"], &command).err;
        let refused = format!(
            "\n    - Lengthy::big  Faults.java:{}  not inlined (hot method too big), 402 bytes",
            line_of("not-inlined")
        );
        let (above, _) = text.split_once(&refused).expect(&text);
        assert!(
            above.contains("compiled at tier 4") && !above.contains("tier 3"),
            "{text}"
        );
        assert!(
            above
                .lines()
                .last()
                .unwrap()
                .starts_with("  + Faults::callBig "),
            "{text}"
        );

        let report = oxjit(&dir, &["report", "log", "--json", "--inlining", "step"]).json();
        let calls = fields(
            &report["inlining_trees"][0]["calls"],
            &["depth", "callee", "outcome"],
        );
        assert!(entries(&calls).any(|call| *call == json!([2, "Lengthy::big", "refused"])));
    }
}

#[test]
fn a_late_inlining_takes_the_place_of_the_first_refusal() {
    let late = "<bc code='185' bci='8'/>
        <method id='8' holder='1' name='declared' flags='1025' bytes='0'/>
        <call method='8' count='9000' prof_factor='1.0' receiver='1' receiver_count='10'/>
        <inline_fail reason='virtual call'/>\n</parse>\nLATE<task_done success='1' nmsize='100' stamp='0.020'/>";
    let log = XML.replace(
        "</parse>\n<task_done success='1' nmsize='100' stamp='0.020'/>",
        late,
    );
    let inlined = log.replace(
        "LATE",
        "<late_inline method='8'>\n<jvms bci='8' method='2'/>\n</late_inline>\n<parse method='7'>
         <bc code='184' bci='0'/>\n<call method='3' count='9'/>\n<inline_fail reason='native method'/>\n</parse>\n",
    );
    assert_eq!(
        check(log.replace("LATE", ""), "--no-finding megamorphic"),
        1
    );
    assert_eq!(check(&inlined, "--no-finding megamorphic"), 0);
    let out = piped(&["report", "--inlining", "work"], &inlined).out;
    let nested = "  + demo.App::hashCode  @ 8  inlined, 2 bytes, 9,000 calls, 10 on App\n    - demo.App::checksum  @ 0";
    assert!(out.contains(nested) && !out.contains("declared"), "{out}");
}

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

#[test]
fn the_jdks_own_methods_can_be_hidden() {
    let in_jdk = XML.replace("demo.App huge", "java.util.Map huge");
    assert_eq!(check(&in_jdk, "--no-findings"), 1);
    assert_eq!(check(&in_jdk, "--no-findings --hide-jdk"), 0);
    assert_eq!(check(XML, "--no-findings --hide-jdk"), 1);
    assert_eq!(check(XML, "--no-findings --method work"), 0);
    assert_eq!(check(XML, "--no-findings --method wrok"), 2);
    let out = piped(&["report", "--hide-jdk"], &in_jdk).out;
    assert!(
        !out.contains("huge") && out.contains("demo.App::helper"),
        "{out}"
    );
}

#[test]
fn flags_that_hide_a_fault_do_not_let_check_pass() {
    for jdk in Jdk::all() {
        let dir = TempDir::new().unwrap();
        for (flag, codes) in [
            // With low thresholds, the counts may still happen to show it.
            ("-XX:CompileThresholdScaling=0.1", 1..=2),
            ("-XX:TypeProfileWidth=0", 2..=2),
            ("-XX:-UseCompiler", 1..=1),
            ("-Xint", 1..=1),
        ] {
            let flags = format!("-Xbatch {flag}");
            let text = logged(&dir, &[], &java(&jdk, &flags, "megamorphic faulty 0")).err;
            assert!(!text.contains("Nothing here points"), "{flag}: {text}");
            assert!(!text.contains("is missing"), "{flag}: {text}");
            let args = [
                "check",
                "log",
                "--hide-jdk",
                "--no-finding",
                "megamorphic,not-c2",
            ];
            let reply = oxjit(&dir, &args);
            assert!(codes.contains(&reply.code), "{flag}: {reply:?}");
        }
    }
}

#[test]
fn a_long_method_that_loops_inside_is_not_passed_as_healthy() {
    let dir = TempDir::new().unwrap();
    let jdk = &Jdk::all()[0];
    for (main, code) in [("Over", 2), ("Under", 0)] {
        let text = logged(&dir, &[], &program(jdk, &format!("-Xbatch {main}"))).err;
        assert_eq!(text.contains("Cannot rule out not-c2"), code == 2, "{text}");
        let reply = oxjit(&dir, &["check", "log", "--no-finding", "not-c2"]);
        assert_eq!(reply.code, code, "{reply:?}");
    }
}

#[test]
fn an_intrinsic_that_keeps_failing_is_not_blamed_on_classes() {
    let trap = "<uncommon_trap thread='1' reason='intrinsic_or_type_checked_inlining' action='none' \
        compile_id='1'>\n<jvms bci='3' method='A add (I)I' bytes='9'/>\n</uncommon_trap>\n";
    let log = format!(
        "<hotspot_log version='160 1'>\n<tty>\n<nmethod compile_id='1' compiler='c2' level='4' \
         method='A add (I)I' bytes='9'/>\n{}</tty>\n</hotspot_log>\n",
        trap.repeat(30)
    );
    assert_says(first(&json(log), "deopt-loop"), "advice", "overflow");
}

#[test]
fn a_fault_that_several_methods_share_is_found_in_each_of_them() {
    // Each method makes the same refused call, and inlines the same megamorphic and trapping sites.
    let (mut events, mut tasks) = (String::new(), String::new());
    for (id, name) in [(1, "first"), (2, "second")] {
        let code = format!("compile_id='{id}' method='A {name} ()V' bytes='9'");
        events += &format!("<nmethod {code} compiler='c2' level='4'/>\n");
        events += &format!(
            "<uncommon_trap thread='1' reason='class_check' action='none' compile_id='{id}'>
             <jvms bci='1' method='A shared ()V' bytes='9'/>\n</uncommon_trap>\n"
        )
        .repeat(15);
        tasks += &format!(
            "<task {code}>\n<klass id='1' name='A' flags='1'/>
             <method id='2' holder='1' name='{name}' flags='8' bytes='9'/>
             <method id='3' holder='1' name='big' flags='8' bytes='400'/>
             <method id='4' holder='1' name='shared' flags='8' bytes='9'/>
             <method id='5' holder='1' name='any' flags='1025' bytes='0'/>\n<parse method='2'>
             <bc code='184' bci='0'/>\n<call method='3' count='9000'/>
             <inline_fail reason='hot method too big'/>
             <bc code='184' bci='3'/>\n<call method='4' count='9000'/>
             <inline_success reason='inline (hot)'/>\n<parse method='4'>\n<bc code='185' bci='1'/>
             <call method='5' count='9000' receiver='1' receiver_count='10'/>
             <inline_fail reason='virtual call'/>\n</parse>\n</parse>
             <task_done success='1'/>\n</task>\n"
        );
    }
    let log = format!("<hotspot_log version='1'>\n<tty>\n{events}</tty>\n{tasks}</hotspot_log>\n");
    assert_eq!(entries(&json(&log)["findings"]).count(), 3);
    for method in ["A::first", "A::second"] {
        for kind in ["not-inlined", "megamorphic", "deopt-loop"] {
            let conditions = format!("--method {method} --no-finding {kind}");
            assert_eq!(check(&log, &conditions), 1, "{conditions}");
        }
        let report = piped(&["report", "--json", "--method", method], &log).json();
        assert_eq!(
            fields(&report["findings"], &["compiled_in"]),
            json!([[method], [method], [method]])
        );
    }
}

#[test]
fn c2_is_not_called_off_in_a_jvm_that_used_it() {
    let args = "<args>\n-XX:+NeverActAsServerClassMachine -XX:+TieredCompilation\n</args>\n<tty>";
    assert_eq!(check(XML.replace("<tty>", args), "--no-finding not-c2"), 0);
}

#[test]
fn nobody_is_told_to_edit_the_jdk() {
    let refused = XML.replace("count='9'", "count='9000'");
    let refused = refused.replace("native method", "hot method too big");
    let in_jdk = refused.replace("name='demo.App'", "name='java.util.Map'");
    assert_says(first(&json(refused), "not-inlined"), "advice", "rare paths");
    assert_says(first(&json(in_jdk), "not-inlined"), "advice", "less often");
}

#[test]
fn jvms_of_different_releases_are_told_apart() {
    let on = |release| XML.replace("<tty>", &format!("<release>\n{release}\n</release>\n<tty>"));
    let dir = TempDir::new().unwrap();
    fs::write(dir.path().join("log"), on("21.0.1") + &on("25+36")).unwrap();
    let out = squeezed(&oxjit(&dir, &["report", "log", "--html", "page"]).out);
    for part in ["of JVM 21.0.1 and 25+36:", "0 1 21 4 log", "1 1 25 4 log"] {
        assert!(out.contains(part), "{part} in {out}");
    }
    let page = fs::read_to_string(dir.path().join("page")).unwrap();
    assert!(page.contains("demo.App::work in JVM 1"), "{page}");
}
