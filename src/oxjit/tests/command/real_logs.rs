//! Logs that real JDKs write during the test.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::faults::workloads;
use crate::jdk::Jdk;
use crate::support::{check, entries, fields, json, piped};

const TO_XML: [&str; 3] = [
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:+LogCompilation",
    "-XX:LogFile=jit.xml",
];

/// One run of `Workload`, logged as XML, as `PrintCompilation`, and by `-Xlog` in three dresses.
fn logs(jdk: &Jdk, dir: &TempDir, more_flags: &[&str]) -> [String; 5] {
    let xlog = |name| format!("-Xlog:jit+compilation=debug,jit+inlining=debug:file={name}");
    let xlogs = [
        "usual",
        "bare:none",
        "dated:time,pid,tid,hostname,level,tags",
    ]
    .map(xlog);
    let xlogs = xlogs.each_ref().map(String::as_str);
    let print = ["-Xbatch", "-XX:+PrintCompilation", "-XX:+PrintInlining"];
    let args = [&TO_XML[..], &print, &xlogs, more_flags, &["Workload"]].concat();
    fs::write(dir.path().join("out"), jdk.run("java", dir.path(), &args)).unwrap();
    ["jit.xml", "out", "usual", "bare", "dated"].map(|name| read(dir, name))
}

fn read(dir: &TempDir, name: &str) -> String {
    String::from_utf8_lossy(&fs::read(dir.path().join(name)).unwrap()).into_owned()
}

/// Some fields of the events of `Workload`'s own methods, by id.
fn own(events: &Value, keys: &[&str]) -> Value {
    let is_own = |event: &&Value| event["method"].as_str().unwrap().starts_with("Workload");
    let mut own: Vec<_> = entries(events).filter(is_own).cloned().collect();
    own.sort_by_key(|event| event["id"].as_u64());
    fields(&own.into(), keys)
}

#[test]
fn every_format_tells_the_same_story() {
    for (jdk, dir) in workloads() {
        for (mode, c2) in [
            ("-XX:+TieredCompilation", 0),
            ("-XX:-TieredCompilation", 0),
            ("-XX:TieredStopAtLevel=1", 1),
        ] {
            let logs = logs(&jdk, &dir, &[mode]);
            let story = |log| {
                let report = json(log);
                let compilations = own(&report["compilations"], &["id", "method", "tier", "osr"]);
                (
                    compilations,
                    own(&report["invalidations"], &["id", "cause"]),
                )
            };
            for log in &logs {
                assert_eq!(story(log), story(&logs[0]), "{mode}\n{log}");
                assert_eq!(check(log, "--intrinsic java.lang.System::arraycopy"), 0);
            }
            // Only the XML is sure to be free of torn lines, and so to give a firm "no".
            for method in [
                "Workload::hot",
                "Workload::größe",
                "Workload$$Lambda::applyAsInt",
            ] {
                assert_eq!(
                    check(&logs[0], &format!("--reaches-c2 {method}")),
                    c2,
                    "{mode} {method}"
                );
            }
            assert_eq!(check(&logs[0], "--reaches-c2 Workload::warm"), 1);
            assert_eq!(
                check(&logs[0], "--intrinsic java.lang.Thread::holdsLock"),
                1
            );
            assert_eq!(check(&logs[0], "--max-deopts 0 --method Workload::hot"), 0);
        }
    }
}

#[test]
fn intrinsics_and_native_calls_follow_the_flags() {
    const ARRAYCOPY: &str = "java.lang.System::arraycopy";
    const HASH_CODE: &str = "java.lang.Object::hashCode";
    const HOLDS_LOCK: &str = "java.lang.Thread::holdsLock";
    for (jdk, dir) in workloads() {
        for (flags, intrinsics, native_calls) in [
            (&[][..], json!([HASH_CODE, ARRAYCOPY]), json!([HOLDS_LOCK])),
            (
                &["-XX:DisableIntrinsic=_arraycopy"],
                json!([HASH_CODE]),
                json!([ARRAYCOPY, HOLDS_LOCK]),
            ),
        ] {
            let report = json(&logs(&jdk, &dir, flags)[0]);
            let hot = entries(&report["compilations"])
                .find(|c| c["method"] == "Workload::hot" && c["tier"] == 4)
                .unwrap();
            assert_eq!(
                (&hot["intrinsics"], &hot["native_calls"]),
                (&intrinsics, &native_calls)
            );
        }
    }
}

#[test]
fn a_failed_compilation_does_not_reach_c2() {
    for (jdk, dir) in workloads() {
        let few_nodes = [
            "-XX:MaxNodeLimit=1000",
            "-XX:NodeLimitFudgeFactor=400",
            "-XX:LoopUnrollLimit=0",
        ];
        for log in logs(&jdk, &dir, &few_nodes) {
            let compilations = own(&json(&log)["compilations"], &["method", "tier", "failed"]);
            assert!(
                entries(&compilations).any(|c| *c == json!(["Workload::hot", 4, true])),
                "{log}"
            );
            assert_ne!(check(&log, "--reaches-c2 Workload::hot"), 0);
        }
    }
}

#[test]
fn the_log_of_a_killed_jvm_gives_tiers_but_no_verdict_on_intrinsics() {
    for (jdk, dir) in workloads() {
        let mut java = Command::new(jdk.tool("java"));
        java.current_dir(&dir)
            .args(TO_XML)
            .args(["-Xbatch", "Workload", "hang"]);
        let mut java = java.stdout(Stdio::piped()).spawn().unwrap();
        let said = BufReader::new(java.stdout.take().unwrap()).lines().next();
        java.kill().unwrap();
        java.wait().unwrap();
        assert_eq!(said.unwrap().unwrap(), "done");

        let log = read(&dir, "jit.xml");
        let reply = piped(&["report"], &log);
        assert_eq!((reply.code, reply.err.lines().count()), (0, 1), "{reply:?}");
        assert_eq!(check(&log, "--reaches-c2 Workload::hot"), 0);
        assert_eq!(check(&log, "--intrinsic java.lang.System::arraycopy"), 2);
    }
}

fn total(list: &Value, key: &str) -> usize {
    entries(list)
        .map(|entry| entry[key].as_u64().unwrap() as usize)
        .sum()
}

fn by_id<'a>(events: impl Iterator<Item = &'a Value>) -> BTreeMap<u64, &'a Value> {
    events
        .map(|event| (event["id"].as_u64().unwrap(), event))
        .collect()
}

#[test]
fn totals_for_javac_match_the_xml_of_the_same_run() {
    for jdk in Jdk::all() {
        let dir = TempDir::new().unwrap();
        let also = [
            "-J-XX:+PrintCompilation",
            "-J-Xlog:jit+compilation=debug:file=xlog",
        ];
        let printed = jdk.log_javac(dir.path(), 10, &also);
        let xml = read(&dir, "jit.xml");
        let report = json(&xml);

        // The oracle is a plain count of tags, outside unfinished and failed tasks.
        let finished = xml
            .split("<task ")
            .skip(1)
            .filter(|task| task.contains("<task_done success='1'"));
        let last_attempts = finished.map(|task| task.rsplit("<failure ").next().unwrap());
        let intrinsics = |task: &str| {
            task.matches("<intrinsic ").count()
                + task.matches("<inline_success reason='intrinsic'").count()
        };
        assert_eq!(
            total(&report["intrinsics"], "sites"),
            last_attempts.map(intrinsics).sum::<usize>()
        );
        assert_eq!(
            total(&report["deoptimization_sites"], "traps"),
            xml.matches("<uncommon_trap thread=").count()
        );
        assert_eq!(
            entries(&report["invalidations"]).count(),
            xml.matches("<make_not_entrant ").count() - xml.matches(" zombie='1'").count()
        );
        let installed = xml.matches("<nmethod ").count();
        let late = total(&report["tiers"], "compilations") - installed;
        assert!(
            installed > 1000 && late <= 8,
            "{installed} installed, {late} during exit"
        );
        assert_eq!(report["complete"], true);
        let undescribed = entries(&report["compilations"]).filter(|c| c["intrinsics"].is_null());
        assert!(undescribed.count() <= xml.matches("<fragment>").count() + 2);

        let compiled = by_id(entries(&report["compilations"]).filter(|c| c["failed"] == false));
        let invalidated = by_id(entries(&report["invalidations"]));
        for text in [json(&printed), json(read(&dir, "xlog"))] {
            let started = by_id(entries(&text["compilations"]));
            let retired = by_id(entries(&text["invalidations"]));
            // Two compiler threads can tear each other's lines, which the report must own up to.
            // The JVM's exit may also keep the last few from being printed.
            let time = |event: &Value| event["time_ms"].as_u64().unwrap();
            let last_start = started.values().map(|event| time(event)).max().unwrap();
            let (mut lost, mut at_exit) = (Vec::new(), 0);
            for (from_xml, from_text) in [(&compiled, &started), (&invalidated, &retired)] {
                for (id, expected) in from_xml {
                    let same = |found: &&Value| {
                        ["method", "tier", "osr"]
                            .iter()
                            .all(|k| found[k] == expected[k])
                    };
                    match from_text.get(id) {
                        None if time(expected) + 1 >= last_start => at_exit += 1,
                        found if found.is_some_and(same) => {}
                        found => lost.push((expected, found)),
                    }
                }
            }
            assert!(
                lost.len() as u64 <= text["skipped_lines"].as_u64().unwrap(),
                "lost: {lost:#?}"
            );
            assert!(at_exit <= 16, "{at_exit} events lost at exit");
            assert!(lost.len() * 100 < installed, "lost: {lost:#?}");
            for (id, _) in invalidated.iter().filter(|(_, i)| i["cause"] == "replaced") {
                assert!(
                    retired.get(id).is_none_or(|i| i["cause"] != "deoptimized"),
                    "#{id}"
                );
            }
        }
    }
}
