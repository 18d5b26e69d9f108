//! `oxjit run`, on real JDKs.

use std::fs;

use serde_json::json;
use tempfile::TempDir;

#[cfg(unix)]
use crate::faults::{java, line_of};
use crate::faults::{logged, program, workloads};
use crate::jdk::Jdk;
use crate::support::{entries, fields, oxjit, squeezed};

#[test]
fn the_example_warms_up_deoptimizes_at_the_switch_and_recompiles() {
    const METHOD: &str = "dev.oxcopy.examples.ListSwitch::fillAndClear";
    for jdk in Jdk::all() {
        let dir = TempDir::new().unwrap();
        let command = program(&jdk, "-Xbatch dev.oxcopy.examples.ListSwitch");
        let command: Vec<_> = command.iter().map(String::as_str).collect();
        let reply = oxjit(
            &dir,
            &[
                &["run", "--log", "a log", "--method", METHOD, "--"],
                &command[..],
            ]
            .concat(),
        );
        assert_eq!(
            reply.out.lines().collect::<Vec<_>>(),
            ["ArrayList: 800000 elements", "LinkedList: 800000 elements"]
        );
        assert!(
            reply.err.contains("Tiers: 0 -> 3 -> 4 -> deoptimized -> "),
            "{}",
            reply.err
        );

        // The compilation that was lost had never seen a LinkedList, and the last one has.
        let (before, after) = reply.err.split_once("(tier 4) deoptimized at").unwrap();
        assert!(
            before.contains("ArrayList::add") && !before.contains("LinkedList"),
            "{before}"
        );
        assert!(
            after
                .split_once("recompiled at tier 4")
                .unwrap()
                .1
                .contains("LinkedList::"),
            "{after}"
        );
        let report = oxjit(&dir, &["report", "--json", "--method", METHOD, "a log"]).json();
        let causes: Vec<_> = entries(&report["invalidations"])
            .map(|i| i["cause"].clone())
            .collect();
        assert_eq!(causes[..2], [json!("replaced"), json!("deoptimized")]);
    }
}

#[test]
fn output_and_exit_code_pass_through_and_a_trapping_site_comes_first() {
    for (jdk, dir) in workloads() {
        let java = jdk.tool("java");
        // Past the cutoff C2 stops recompiling, and leaves a trap that fires on every call.
        let command = [
            java.to_str().unwrap(),
            "-Xbatch",
            "-XX:PerMethodRecompilationCutoff=1",
            "Workload",
            "trap",
        ];
        let reply = oxjit(&dir, &[&["run", "--"], &command[..]].concat());
        assert_eq!((reply.code, reply.out.trim_end()), (7, "done"));
        let first_table = squeezed(reply.err.split_once("Compilations by tier").unwrap().0);
        assert!(first_table.contains("again and again"), "{}", reply.err);
        assert!(
            first_table
                .contains("(Workload.java:28) Why It fell back to the interpreter 100 times"),
            "{first_table}"
        );

        let log = reply.err.split('"').nth(1).unwrap();
        assert_eq!(
            oxjit(&dir, &["check", log, "--reaches-c2", "Workload::hot"]).code,
            0
        );
    }
}

#[test]
fn an_old_log_is_neither_reported_nor_lost_when_the_jvm_does_not_start() {
    let dir = TempDir::new().unwrap();
    let old = dir.path().join("old");
    fs::write(&old, crate::support::XML).unwrap();
    let java = Jdk::all()[0].tool("java");
    let reply = oxjit(
        &dir,
        &[
            "run",
            "--log",
            "old",
            "--",
            java.to_str().unwrap(),
            "-XX:+NoSuchFlag",
        ],
    );
    assert!(
        reply.code == 1 && reply.err.contains("wrote no log"),
        "{reply:?}"
    );
    assert_eq!(fs::read_to_string(old).unwrap(), crate::support::XML);
}

#[test]
fn commands_that_cannot_give_a_log_are_refused_before_they_run() {
    let dir = TempDir::new().unwrap();
    for (args, message) in [
        (&["run", "--", "absent/java"][..], "cannot start"),
        (&["run", "--", "java", "-XX:LogFile=x"], "--log"),
        (
            &["run", "--log", "absent/x", "--", "java"],
            "existing folder",
        ),
        (&["run", "--log", "x%p", "--", "java"], "%p"),
    ] {
        let reply = oxjit(&dir, args);
        assert!(reply.code == 2 && reply.err.contains(message), "{reply:?}");
    }
    assert_eq!(dir.path().read_dir().unwrap().count(), 0);
}

#[cfg(unix)]
#[test]
fn a_sigterm_stops_the_program_and_still_gives_the_report() {
    use std::io::Read;
    use std::process::Stdio;

    let (jdk, dir) = workloads().next().unwrap();
    let java = jdk.tool("java");
    let mut run =
        crate::support::command(&["run", "--", java.to_str().unwrap(), "Workload", "hang"])
            .current_dir(&dir)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
    run.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    // SAFETY: `kill` takes no pointer, and the id is that of a child that has not been reaped.
    assert_eq!(unsafe { libc::kill(run.id() as i32, libc::SIGTERM) }, 0);
    let output = run.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(143));
    assert!(String::from_utf8_lossy(&output.stderr).contains("the log is kept"));
}

#[cfg(unix)]
#[test]
fn each_jvm_of_a_script_gets_a_log_and_is_named_in_the_report() {
    for jdk in Jdk::all() {
        let dir = TempDir::with_prefix("it's a folder").unwrap();
        let line = |arguments| format!("'{}'\n", java(&jdk, "-Xbatch", arguments).join("' '"));
        let script = [
            "cd /\n".to_owned(),
            line("none cured 0"),
            line("megamorphic faulty 0"),
        ];
        fs::write(dir.path().join("script"), script.concat()).unwrap();
        let reply = logged(&dir, &[], &["sh", "script", "jar"].map(str::to_owned));
        assert_eq!(reply.out, "done\ndone\n");
        let place = format!(
            "(Faults.java:{}) JVM 1, Faults megamorphic faulty 0",
            line_of("megamorphic")
        );
        assert!(squeezed(&reply.err).contains(&place), "{}", reply.err);

        // The folder and the joined file tell the same.
        let report = oxjit(&dir, &["report", "--json", "log.jvms"]).json();
        assert_eq!(report, oxjit(&dir, &["report", "--json", "log"]).json());
        assert_eq!(report["complete"], true);
        let mut commands = Vec::new();
        for jvm in entries(&report["jvms"]) {
            let own = format!("log.jvms/pid{}.xml", jvm["pid"]);
            commands.push(
                oxjit(&dir, &["report", "--json", &own]).json()["jvms"][0]["command"].clone(),
            );
        }
        assert_eq!(
            commands,
            ["Faults none cured 0", "Faults megamorphic faulty 0"]
        );
    }
}

#[test]
fn a_fork_that_inherits_the_flags_gets_its_own_log() {
    let dir = TempDir::new().unwrap();
    for jdk in Jdk::all() {
        logged(&dir, &[], &program(&jdk, "-Xbatch Fork"));
        let report = oxjit(&dir, &["report", "--json", "log"]).json();
        assert_eq!(
            fields(&report["jvms"], &["command", "benchmark"]),
            json!([["Fork", null], ["Fork child", "B.run"]])
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_log_is_kept_whatever_its_folder_is_called() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    let jdk = &Jdk::all()[0];
    for name in [&b"say \"hi\""[..], b"caf\xe9", b"100%true"] {
        let dir = TempDir::with_prefix(OsStr::from_bytes(name)).unwrap();
        logged(&dir, &[], &java(jdk, "-Xbatch", "none cured 0"));
        let reply = oxjit(&dir, &["check", "log", "--reaches-c2", "Faults"]);
        assert_eq!(reply.code, 0, "{reply:?}");
    }
}

#[cfg(unix)]
#[test]
fn a_jvm_in_a_container_is_given_no_path_of_the_host() {
    let dir = TempDir::new().unwrap();
    let host = dir.path().file_name().unwrap().to_str().unwrap();
    let script = format!("case \"$*\" in *{host}*) exit 9;; esac\nexec \"$@\"\n");
    let wrapper = dir.path().join("docker");
    fs::write(&wrapper, script).unwrap();
    let mut command = vec!["sh".to_owned(), "./docker".to_owned()];
    command.extend(java(&Jdk::all()[0], "-Xbatch", "none cured 0"));
    logged(&dir, &[], &command);
    let reply = oxjit(&dir, &["check", "log", "--reaches-c2", "Faults"]);
    assert_eq!(reply.code, 0, "{reply:?}");
}
