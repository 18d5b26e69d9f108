//! The rarer things that HotSpot writes into a log, above all those that could mislead `check`.

use serde_json::json;
use tempfile::TempDir;

use crate::faults::output;
use crate::jdk::Jdk;
use crate::support::{TEXT, XML, check, fields, gzipped, json, piped};

#[test]
fn a_log_of_chosen_methods_cannot_rule_out_deoptimizations() {
    for jdk in Jdk::all() {
        let dir = TempDir::new().unwrap();
        let run = |flags: &str| {
            output(
                &jdk,
                &dir,
                &format!("-Xbatch {flags}"),
                "deopt-loop faulty 0",
            )
        };
        let version = String::from_utf8(jdk.run("java", dir.path(), &["--version"])).unwrap();
        // JDK 17 has no such command.
        if version.contains(" 17.") {
            continue;
        }
        for quiet in ["", "-XX:CompileCommand=quiet"] {
            for pattern in ["Faults::*", "*::*"] {
                let chosen = format!("{quiet} -XX:CompileCommand=PrintCompilation,{pattern}");
                let log = run(&chosen);
                assert_eq!(check(&log, "--max-deopts 0"), 2, "{log}");
                assert_eq!(check(&log, "--reaches-c2 Faults::step"), 0, "{log}");
                assert_eq!(
                    check(
                        run(&format!("{chosen} -XX:+PrintCompilation")),
                        "--max-deopts 0"
                    ),
                    1
                );
            }
        }
    }
}

#[test]
fn dropped_lines_leave_check_unsure() {
    let first = "[0.1s][debug][jit,compilation]    1       3       a.B::c (9 bytes)\n";
    assert_eq!(check(first, "--reaches-c2 other"), 1);
    for decorators in ["[0.2s][warning][               ] ", ""] {
        let log = format!("{first}{decorators}   412 messages dropped due to async logging\n");
        assert!(
            json(&log)["warnings"][0]
                .as_str()
                .unwrap()
                .contains("dropped")
        );
        assert_eq!(check(&log, "--reaches-c2 other"), 2);
        assert_eq!(check(&log, "--max-deopts 999"), 2);
    }
}

#[test]
fn an_excluded_method_has_a_life_and_tears_nothing() {
    for jdk in Jdk::all() {
        let flags = "-Xbatch -XX:+PrintCompilation -XX:CompileCommand=exclude,Faults::sign";
        let log = output(&jdk, &TempDir::new().unwrap(), flags, "none cured 0");
        assert_eq!(check(&log, "--reaches-c2 Faults::sign"), 1, "{log}");
        let out = piped(&["report", "--method", "Faults::sign"], &log).out;
        assert!(
            out.contains("made not compilable at tier 4: excluded by"),
            "{out}"
        );
    }
}

#[test]
fn every_form_of_a_ban_is_read() {
    let report = json(format!(
        "{TEXT}### Excluding compile: static a.B::c
made not compilable on level 3  a.B::c (20 bytes)   excluded by CompileCommand
made not OSR compilable on level 4  a.B::d (9 bytes)   MethodCompilable_not_at_tier
made not compilable on all levels  a.B::e
     80    6   size: 336(224) time: 0 inlined: 0 bytes\n"
    ));
    assert_eq!(
        fields(&report["not_compilable"], &["method", "tier", "osr"]),
        json!([
            ["a.B::c", 3, false],
            ["a.B::d", 4, true],
            ["a.B::e", null, false]
        ])
    );
    assert_eq!(
        json!([report["complete"], report["skipped_lines"]]),
        json!([true, 0])
    );
}

#[test]
fn compiler_names_before_the_id_are_read() {
    let records = [
        "C1:   1       3       a.B::c (9 bytes)",
        "no compiler:   2     n 0       a.B::n (native)",
        "C2:1375 %     4       a.B::c @ 2 (9 bytes)",
        "no compiler:1376     n 0       a.B::o (native)   (static)",
        "JVMCI:1377       4       a.B::d (9 bytes)",
    ];
    for prefix in ["    500 ", "[0.500s][debug][jit,compilation] "] {
        let report = json(records.map(|record| format!("{prefix}{record}\n")).concat());
        assert_eq!(
            fields(&report["compilations"], &["id", "tier", "time_ms"]),
            json!([
                [1, 3, 500],
                [2, 0, 500],
                [1375, 4, 500],
                [1376, 0, 500],
                [1377, 4, 500]
            ])
        );
        assert_eq!(report["skipped_lines"], 0);
    }
}

#[test]
fn jvmci_reasons_have_their_causes() {
    for (reason, cause) in [
        ("JVMCI replaced with new code", "replaced"),
        ("JVMCI invalidate", "deoptimized"),
        ("JVMCI materialize virtual object", "deoptimized"),
        ("JVMCI reprofile", "deoptimized"),
    ] {
        let log =
            format!("1 1 4 A::m (9 bytes)\n2 1 4 A::m (9 bytes)   made not entrant: {reason}\n");
        assert_eq!(json(log)["invalidations"][0]["cause"], cause, "{reason}");
    }
}

#[test]
fn a_full_code_cache_comes_first_in_every_format() {
    for log in [
        format!(
            "{TEXT}[0.371s][warning][codecache] CodeHeap 'profiled nmethods' is full. Compiler has been disabled.\n"
        ),
        format!(
            "{TEXT}     80    7       3       a.B::c (9 bytes)   COMPILE SKIPPED: code cache is full\n"
        ),
        XML.replace(
            "<tty_done",
            "<code_cache_full free_code_cache='128' stamp='0.075'/>\n<tty_done",
        ),
    ] {
        assert_eq!(
            fields(&json(log)["findings"], &["kind"]),
            json!([["code-cache-full"], ["gave-up"]])
        );
    }
}

#[test]
fn the_size_limit_is_named_for_a_method_that_was_never_compiled() {
    let log = TEXT.replace("helper (90 bytes)", "helper (8001 bytes)");
    let life = |log, method| piped(&["report", "--method", method], log).out;
    assert!(life(&log[..], "helper").contains("8,001 bytes of bytecode"));
    assert!(life(&log, "absent").contains("no method of over 8,000"));
    assert!(!life(TEXT, "helper").contains("8,000"));
}

#[test]
fn refusals_are_put_down_to_their_compiler() {
    let keys = ["reason", "c1_sites", "c2_sites"];
    let text = TEXT.replace("inline (hot)", "hot method too big");
    assert_eq!(
        fields(&json(text)["inlining_refusals"], &keys),
        json!([["callee is too large", 1, 0], ["hot method too big", 0, 1]])
    );
    assert_eq!(
        fields(&json(XML)["inlining_refusals"], &keys),
        json!([["native method", 0, 1]])
    );
}

#[test]
fn a_packed_log_reads_as_a_plain_one_under_the_same_limits() {
    for log in [TEXT, XML] {
        let packed = gzipped(log);
        assert_eq!(json(&packed), json(log));
        assert_eq!(json(packed.repeat(2)), json(log.repeat(2)));
        // Every line is there, but not the trailer that proves it.
        assert_eq!(check(&packed[..packed.len() - 4], "--max-deopts 9"), 2);
    }
    let endless = piped(&["report"], gzipped("x".repeat(1 << 20)).repeat(2000));
    assert!(
        endless.code == 2 && endless.err.contains("limit of 16 MiB"),
        "{endless:?}"
    );
    let zip = piped(&["report"], "PK\x03\x04 and so on");
    assert!(
        zip.code == 2 && zip.err.contains("packed with zip"),
        "{zip:?}"
    );
}
