//! When a finding is made, whom it names, and when its absence proves nothing.

use std::fs;

use serde_json::json;
use tempfile::TempDir;

use crate::faults::{first, java, logged, program};
use crate::jdk::Jdk;
use crate::support::{XML, assert_says, check, entries, fields, json, oxjit, piped, squeezed};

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
