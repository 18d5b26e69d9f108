//! Logs as they really arrive: saved on Windows, mixed with other output, cut off, or hostile.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{TEXT, XML, check, fields, json, oxjit, piped};

fn events(report: &Value) -> [&Value; 4] {
    [
        "compilations",
        "invalidations",
        "intrinsics",
        "inlining_refusals",
    ]
    .map(|list| &report[list])
}

#[test]
fn other_ways_of_saving_give_the_same_report() {
    for log in [TEXT, XML] {
        let marked = format!("\u{feff}{log}");
        for saved in [
            log.replace('\n', "\r\n").into_bytes(),
            log.replace('\n', "\r").into_bytes(),
            log.replace('\n', "  \n\n").into_bytes(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.into_bytes(),
        ] {
            assert_eq!(json(saved), json(log));
        }
    }
}

#[test]
fn pasted_text_and_xml_on_one_line_give_the_same_report() {
    assert_eq!(json(TEXT.replace(' ', "\u{a0}")), json(TEXT));
    assert_eq!(json(XML.replace('\n', "")), json(XML));
}

#[test]
fn foreign_lines_are_skipped_and_counted() {
    for log in [TEXT, XML] {
        let noise = b"caf\xe9 < 3 & 1 2 3 <b>\n";
        let mixed: Vec<u8> = log
            .split_inclusive('\n')
            .flat_map(|l| [noise, l.as_bytes()].concat())
            .collect();
        let report = json(mixed);
        assert_eq!(events(&report), events(&json(log)));
        // One of the lines falls in the XML's header, where free text is at home.
        assert_eq!(
            report["skipped_lines"],
            log.lines().count() - usize::from(log == XML)
        );
        assert_eq!(report["complete"], true);
    }
}

#[test]
fn a_program_that_prints_xml_does_not_hide_a_text_log() {
    let report = json(format!("<?xml version='1.0'?>\n<task id='1'/>\n{TEXT}"));
    assert_eq!(events(&report), events(&json(TEXT)));
}

#[test]
fn a_later_log_in_another_format_is_never_dropped_in_silence() {
    let unified: String = (1..50)
        .map(|id| format!("[0.1s][debug][jit,compilation] {id:4}       3       a.B::c (9 bytes)\n"))
        .collect();
    for both in [[TEXT, XML], [XML, TEXT], [TEXT, &unified]].map(|logs| logs.concat()) {
        let warnings = json(&both)["warnings"].to_string();
        assert!(warnings.contains("another format"), "{warnings}");
        assert_eq!(check(&both, "--max-deopts 99"), 2);
    }
}

#[test]
fn output_that_only_looks_like_part_of_an_entry_leaves_the_log_complete() {
    for words in ["Saved report.pdf (1200 bytes)\n", "3 tests passed"] {
        assert_eq!(json(format!("{TEXT}{words}"))["complete"], true, "{words}");
    }
    let torn = "     80    9       3       demo.App::hello\nwork (40 bytes)\n";
    assert_eq!(json(format!("{TEXT}{torn}"))["complete"], false);
}

#[test]
fn entries_survive_output_on_their_own_line() {
    let prefixed: String = TEXT
        .lines()
        .map(|line| format!("[app] working...{line}\n"))
        .collect();
    let report = json(prefixed);
    assert_eq!(events(&report), events(&json(TEXT)));
    assert_eq!(report["skipped_lines"], TEXT.lines().count());
    assert_eq!(
        events(&json(TEXT.replace('\n', "") + "\n")),
        events(&json(TEXT))
    );
}

#[test]
fn a_torn_invalidation_is_not_taken_for_a_compilation() {
    let torn = TEXT.replacen("   made not entrant", "hello\n   made not entrant", 1);
    let report = json(&torn);
    assert_eq!(report["compilations"], json(TEXT)["compilations"]);
    assert_eq!(report["complete"], false);
    assert_eq!(check(&torn, "--max-deopts 2"), 2);
}

#[test]
fn numbers_printed_among_the_columns_invent_no_events() {
    let clean = json(TEXT);
    for torn in [
        "     80    7 tick 2      3       demo.App::other (9 bytes)",
        "tick 123       demo.App::other (9 bytes)",
        "     80    2     n 0       demo.App::checksum (native)",
    ] {
        let report = json(format!("{TEXT}{torn}\n"));
        assert_eq!(events(&report), events(&clean), "{torn}");
        assert_eq!(
            (&report["runs"], &report["complete"]),
            (&json!(1), &json!(false))
        );
    }
    let report = json(format!(
        "{TEXT}     80 tick 2    7       3       demo.App::other (9 bytes)\n"
    ));
    assert_eq!(
        fields(&report["compilations"], &["id", "time_ms"])[6],
        json!([7, 70])
    );
}

#[test]
fn a_cut_off_log_gives_what_is_complete_and_one_warning() {
    for (log, cut_at, compilations) in [(TEXT, "ain @ 4", 2), (XML, "level='4' method", 2)] {
        let reply = piped(&["report", "--json"], &log[..log.find(cut_at).unwrap()]);
        assert_eq!(
            reply.json()["compilations"].as_array().unwrap().len(),
            compilations
        );
        assert_eq!(reply.err.lines().count(), 1, "{}", reply.err);
        assert!(reply.err.contains("cut off"), "{}", reply.err);
    }
}

#[test]
fn a_fragment_costs_one_warning_and_no_certainty() {
    let fragment = "<fragment>\n<![CDATA[\n<task compile_id='9' method='A b ()V'>\n<klass id=\n]]>\n</fragment>\n";
    let log = XML.replace(
        "</compilation_log>",
        &format!("{fragment}</compilation_log>"),
    );
    let reply = piped(&["report", "--json"], &log);
    assert_eq!(events(&reply.json()), events(&json(XML)));
    assert_eq!(reply.err.lines().count(), 1, "{}", reply.err);
    assert_eq!(check(&log, "--intrinsic Math::max"), 1);
}

#[test]
fn runs_in_one_file_are_kept_apart() {
    for log in [TEXT, XML] {
        let causes = |report: Value| fields(&report["invalidations"], &["id", "cause"]);
        let once = causes(json(log)).as_array().unwrap().clone();
        let report = json(log.repeat(2));
        assert_eq!(
            (&report["runs"], &report["skipped_lines"]),
            (&json!(2), &json!(0))
        );
        assert_eq!(causes(report), json!([once.clone(), once].concat()));
    }
}

#[test]
fn a_log_without_events_names_the_flags() {
    for log in [
        "",
        "hello\n",
        "<hotspot_log version='1'>\n</hotspot_log>\n",
        "\0\u{1}\u{2}",
    ] {
        let reply = piped(&["report"], log);
        assert_eq!((reply.code, reply.out.as_str()), (2, ""));
        for flag in [
            "-XX:+LogCompilation",
            "-XX:+PrintCompilation",
            "-Xlog:jit+compilation",
        ] {
            assert!(reply.err.contains(flag), "{}", reply.err);
        }
    }
}

#[test]
fn a_missing_file_is_named() {
    let reply = oxjit(&TempDir::new().unwrap(), &["check", "absent.xml"]);
    assert!(
        reply.code == 2 && reply.err.contains("absent.xml"),
        "{reply:?}"
    );
}

#[test]
fn the_limits_are_exact() {
    let long = |bytes| piped(&["report"], format!("{}\n{TEXT}", "x".repeat(bytes)));
    assert_eq!(long(16 << 20).code, 0);
    let refused = long((16 << 20) + 1);
    assert!(
        refused.code == 2
            && refused
                .err
                .contains("line 1 is longer than the limit of 16 MiB")
    );

    let done = "<task_done success='1'";
    let deep = |depth| {
        piped(
            &["report"],
            XML.replacen(done, &("<parse method='2'>\n".repeat(depth) + done), 1),
        )
    };
    assert_eq!(deep(4096).code, 0);
    let refused = deep(4097);
    assert!(
        refused.code == 2 && refused.err.contains("limit of 4096"),
        "{refused:?}"
    );
}

#[test]
fn names_and_reasons_stay_text() {
    let name = "<script>\"\u{1b}[2J\\u0007\u{202e}";
    let log = TEXT.replace("work", name).replace("out of nodes", name);
    let dir = TempDir::new().unwrap();
    let page = dir.path().join("page");
    for args in [
        &["report", "--html", page.to_str().unwrap()][..],
        &["report", "--method", "script"],
        &["check", "--reaches-c2", "App"],
    ] {
        let out = piped(args, &log).out;
        assert!(out.contains(r#"<script>"\u001b[2J\u0007\u202e"#), "{out}");
        assert!(!out.contains(['\u{1b}', '\u{7}', '\u{202e}']), "{out}");
    }
    let page = fs::read_to_string(page).unwrap();
    assert!(page.contains("&lt;script&gt;&quot;") && !page.contains("<script"));
    assert_eq!(
        json(&log)["compilations"][0]["method"],
        "demo.App::<script>\"\u{1b}[2J\u{7}\u{202e}"
    );
}

#[test]
fn an_empty_log_among_others_leaves_check_unsure() {
    let dir = TempDir::new().unwrap();
    for (name, log, code) in [("pid1.xml", XML, 0), ("pid2.xml", "", 2)] {
        fs::write(dir.path().join(name), log).unwrap();
        assert_eq!(oxjit(&dir, &["check", ".", "--max-deopts=9"]).code, code);
    }
}
