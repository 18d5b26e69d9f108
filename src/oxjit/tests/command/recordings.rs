//! Flight recordings that real JDKs write during the test.

use std::fs;
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::faults::{first, java, line_of, logged, output};
use crate::jdk::Jdk;
use crate::support::{check, command, entries, gzipped, json, oxjit, piped, squeezed};

#[test]
fn a_default_recording_finds_an_interpreted_method_and_owns_up_to_its_gaps() {
    for jdk in Jdk::all() {
        let dir = TempDir::new().unwrap();
        output(
            &jdk,
            &dir,
            // Only the rate of samples is raised, to have enough of them sooner.
            "-XX:StartFlightRecording=filename=r,jdk.ExecutionSample#period=10ms",
            "not-c2 faulty 1200",
        );
        let bytes = fs::read(dir.path().join("r")).unwrap();
        let report = json(&bytes);
        assert_eq!(
            json!([
                report["log_format"],
                report["ranked_by"],
                report["complete"]
            ]),
            json!(["flight_recording", "samples", false])
        );
        let finding = &report["findings"][0];
        assert_eq!(
            json!([
                finding["kind"],
                finding["site"]["method"],
                finding["bytecode_bytes"]
            ]),
            json!(["not-c2", "Lengthy::huge", 9002])
        );
        let out = piped(&["report"], &bytes).out;
        assert!(
            out.contains("leaves out compilations of under 1000 ms"),
            "{out}"
        );
        for (conditions, code) in [
            ("--no-finding not-c2", 1),
            ("--no-finding code-cache-full", 0),
            ("--no-finding not-inlined", 2),
            ("--reaches-c2 Lengthy::huge", 2),
            ("--max-deopts 1000", 2),
        ] {
            assert_eq!(check(&bytes, conditions), code, "{conditions}");
        }

        assert_eq!(json(gzipped(&bytes)), report);
        let and_a_half = [&bytes[..], &bytes[..bytes.len() / 2]].concat();
        assert!(
            json(and_a_half)["warnings"][0]
                .as_str()
                .unwrap()
                .contains("cut off")
        );
        let cut = piped(&["report"], &bytes[..1000]);
        assert!(cut.code == 2 && cut.err.contains("damaged"), "{cut:?}");
    }
}

#[test]
fn a_recording_agrees_with_the_xml_of_the_same_run() {
    // -Xbatch would slow Flight Recorder's start-up. Without it, long queues would raise the thresholds.
    let flags = "-XX:Tier3LoadFeedback=9999 -XX:Tier4LoadFeedback=9999 -XX:Tier3DelayOn=9999 \
        -XX:CompileCommand=BackgroundCompilation,Faults::*,false \
        -XX:PerMethodRecompilationCutoff=1 \
        -XX:CompileCommand=dontinline,Faults::sign -XX:StartFlightRecording=filename=r,\
        settings=profile,jdk.Compilation#threshold=0ms";
    for jdk in Jdk::all() {
        let dir = TempDir::new().unwrap();
        logged(&dir, &[], &java(&jdk, flags, "deopt-loop faulty 0"));
        let [from_jfr, xml] = ["r", "log"]
            .map(|file| oxjit(&dir, &["report", "--json", "--method", "Faults", file]).json());
        let compiled = |report: &Value| -> Vec<_> {
            let all = entries(&report["compilations"]);
            all.map(|c| ["id", "method", "signature", "tier", "osr"].map(|key| c[key].clone()))
                .collect()
        };
        assert_eq!(compiled(&from_jfr), compiled(&xml));
        let time = |report: &Value| report["compilations"][0]["time_ms"].as_i64().unwrap();
        assert!((time(&from_jfr) - time(&xml)).abs() < 1000);
        let finding = first(&from_jfr, "deopt-loop");
        assert_eq!(finding["site"], first(&xml, "deopt-loop")["site"]);
        assert_eq!(
            json!([finding["site"]["line"], finding["count"]]),
            json!([line_of("deopt-loop"), 1000])
        );
    }
}

#[test]
fn traps_without_stacks_clear_no_method() {
    let jdk = Jdk::all().into_iter().next().unwrap();
    for (stacks, code) in [(false, 2), (true, 0)] {
        let dir = TempDir::new().unwrap();
        let flags = format!(
            "-XX:Tier3LoadFeedback=9999 -XX:Tier4LoadFeedback=9999 -XX:Tier3DelayOn=9999 \
            -XX:CompileCommand=BackgroundCompilation,Faults::*,false \
            -XX:PerMethodRecompilationCutoff=1 -XX:CompileCommand=dontinline,Faults::sign \
            -XX:StartFlightRecording=filename=r,jdk.Compilation#threshold=0ms,\
            jdk.Deoptimization#stackTrace={stacks}"
        );
        output(&jdk, &dir, &flags, "deopt-loop faulty 0");
        let bytes = fs::read(dir.path().join("r")).unwrap();
        assert_eq!(check(&bytes, "--no-finding deopt-loop"), 1);
        assert_eq!(
            check(&bytes, "--no-finding deopt-loop --method java.util.*"),
            code
        );
    }
}

#[cfg(unix)]
#[test]
fn text_that_is_not_utf8_costs_a_recording_nothing() {
    use std::os::unix::ffi::OsStrExt;

    let latin1 = std::ffi::OsStr::from_bytes(b"caf\xe9");
    for jdk in Jdk::all() {
        let dir = TempDir::new().unwrap();
        let flags = "-XX:StartFlightRecording=filename=r,jdk.Compilation#threshold=0ms";
        let words = crate::faults::program(&jdk, &format!("{flags} OddText"));
        let mut jvm = Command::new(&words[0]);
        jvm.args(&words[1..]).arg(latin1).env("PLACE", latin1);
        assert!(jvm.current_dir(&dir).output().unwrap().status.success());
        let reply = oxjit(&dir, &["report", "--json", "--method", "OddText", "r"]);
        assert_eq!(reply.code, 0, "{reply:?}");
        let report = reply.json();
        assert!(report["jvms"][0]["pid"].is_u64(), "{report:#}");
        assert!(
            entries(&report["compilations"]).any(|c| c["method"] == "OddText::bigger"),
            "{report:#}"
        );
    }
}

#[test]
fn samples_rank_the_findings_of_an_xml_log() {
    for jdk in Jdk::all() {
        let dir = TempDir::new().unwrap();
        let reply = logged(
            &dir,
            &["--samples"],
            &java(&jdk, "", "not-inlined faulty 1200"),
        );
        assert_eq!(reply.out.trim_end(), "done");
        assert!(
            reply.err.contains("ranked by execution samples"),
            "{}",
            reply.err
        );
        let report = oxjit(&dir, &["report", "--json", "--hide-jdk", "log"]).json();
        let finding = first(&report, "not-inlined");
        assert_eq!(finding["callee"], "Lengthy::big");
        let total = report["jvms"][0]["samples"].as_u64().unwrap();
        assert!(
            finding["samples"].as_u64().unwrap() * 4 > total,
            "{finding:#} of {total}"
        );

        // A later JVM may get the same process id, as in a container.
        let xml = fs::read_to_string(dir.path().join("log")).unwrap();
        fs::write(
            dir.path().join("later"),
            xml.replacen("time_ms='", "time_ms='1", 1),
        )
        .unwrap();
        fs::copy(dir.path().join("log.jfr"), dir.path().join("later.jfr")).unwrap();
        assert_eq!(
            oxjit(&dir, &["report", "--json", "later"]).json()["ranked_by"],
            "counts"
        );

        fs::rename(dir.path().join("log.jfr"), dir.path().join("r")).unwrap();
        let args = ["report", "--json", "--hide-jdk", "log", "--recording", "r"];
        assert_eq!(oxjit(&dir, &args).json(), report);

        // In the samples of another command, this one's hot calls would look cold.
        logged(
            &dir,
            &[],
            &java(&jdk, "-Xbatch", "missed-intrinsic cured 0"),
        );
        let reply = oxjit(&dir, &args);
        assert!(
            reply.err.contains("no samples of a JVM in this log"),
            "{reply:?}"
        );
        assert_eq!(reply.json()["ranked_by"], "counts");
    }
}

#[test]
fn record_takes_a_recording_from_a_running_jvm() {
    for jdk in Jdk::all() {
        let dir = TempDir::new().unwrap();
        let words = java(
            &jdk,
            "-XX:CompileCommand=dontinline,Lengthy::huge",
            "not-c2 faulty 120000",
        );
        let mut jvm = Command::new(&words[0])
            .args(&words[1..])
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        // The JVM announces the CompileCommand, so once it has printed, it has started.
        std::io::Read::read_exact(jvm.stdout.as_mut().unwrap(), &mut [0]).unwrap();
        let mut record = command(&[
            "record",
            &jvm.id().to_string(),
            "--duration=3s",
            "--output",
            "a b",
        ]);
        if let Some(home) = jdk.tool("jcmd").ancestors().nth(2) {
            record.env("JAVA_HOME", home);
        }
        let reply = record.current_dir(&dir).output().unwrap();
        let alive = jvm.try_wait().unwrap().is_none();
        jvm.kill().unwrap();
        jvm.wait().unwrap();
        let out = String::from_utf8_lossy(&reply.stdout);
        assert!(
            alive && out.contains("1. Lengthy::huge is hot and never reached C2"),
            "{reply:?}"
        );
        assert!(
            out.contains("9,002 bytes") && squeezed(&out).contains("before the recording began"),
            "{out}"
        );
        assert_eq!(
            oxjit(&dir, &["report", "--json", "a b"]).json()["jvms"][0]["pid"],
            jvm.id()
        );
    }
}

#[cfg(unix)]
#[test]
fn record_leaves_a_process_that_is_no_jvm_alone() {
    let mut other = Command::new("sleep").arg("60").spawn().unwrap();
    let reply = oxjit(
        &TempDir::new().unwrap(),
        &["record", &other.id().to_string()],
    );
    let alive = other.try_wait().unwrap().is_none();
    other.kill().unwrap();
    other.wait().unwrap();
    assert!(
        alive && reply.code == 2 && reply.err.contains("not a JVM"),
        "{reply:?}"
    );
}

/// Where the metadata's count of strings starts: after its size, type, start, duration and id.
#[cfg(target_os = "linux")]
fn string_count_at(recording: &[u8]) -> usize {
    let metadata = u64::from_be_bytes(recording[24..32].try_into().unwrap()) as usize;
    (0..5).fold(metadata, |at, _| {
        let more = recording[at..]
            .iter()
            .take(8)
            .take_while(|byte| **byte >= 0x80);
        at + more.count() + 1
    })
}

#[cfg(target_os = "linux")]
#[test]
fn a_damaged_recording_gets_exit_2_and_its_cause_in_little_memory() {
    for jdk in Jdk::all() {
        let dir = TempDir::new().unwrap();
        output(
            &jdk,
            &dir,
            "-XX:StartFlightRecording=filename=r,settings=profile",
            "none cured 0",
        );
        let whole = fs::read(dir.path().join("r")).unwrap();
        let report = |at: usize, damage: &[u8]| {
            let mut bytes = whole.clone();
            bytes[at..at + damage.len()].copy_from_slice(damage);
            fs::write(dir.path().join("damaged"), bytes).unwrap();
            let mut capped = Command::new("sh");
            capped.args(["-c", "ulimit -v 262144 && exec \"$0\" report damaged"]);
            let reply = capped
                .arg(&*crate::program::OXJIT)
                .current_dir(&dir)
                .output()
                .unwrap();
            (
                reply.status.code(),
                String::from_utf8(reply.stderr).unwrap(),
            )
        };
        assert_eq!(report(0, b"").0, Some(0));
        let (count, most) = (string_count_at(&whole), b"\xff\xff\xff\xff\x0f");
        for (at, damage, cause) in [
            (count, &most[..], "a count of 4294967295"),
            (count, b"\xff\xff\xff\xff\x07", "a count of 2147483647"),
            (68, most, "size 4294967295"),
            (68, b"\0", "size 0"),
            (4, b"\0\x09", "version 9"),
            (8, most, "over the limit of 1 GiB"),
            (12, b"\x3f", "ends inside its first chunk"),
            (16, most, "constant pool is not where"),
            (24, most, "metadata is not where"),
        ] {
            let (code, err) = report(at, damage);
            assert!(
                code == Some(2) && err.contains(cause),
                "{cause}: {code:?} {err}"
            );
        }
    }
}
