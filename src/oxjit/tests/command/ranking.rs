//! Which findings lead a report, and which are only counted.

use serde_json::json;

use crate::faults::first;
use crate::support::{check, fields, json, piped, squeezed};

/// A log in which C2 compiles `others`, each a method with its bytes of machine code, and then
/// `A::run` with `calls`. Method 3 is `B::big`, and method 4 the abstract `B::eval`.
fn log(others: &[(String, u32)], calls: &str) -> String {
    let nmethods: String = (2..)
        .zip(others)
        .map(|(id, (method, bytes))| {
            format!(
                "<nmethod compile_id='{id}' level='4' insts_offset='200' stub_offset='{}' \
             method='{method} ()V' bytes='45' stamp='0.100'/>\n",
                200 + bytes
            )
        })
        .collect();
    let code = "compile_id='1' method='A run ()V' bytes='9'";
    format!(
        "<hotspot_log version='1'>\n<tty>\n{nmethods}<nmethod {code} level='4' stamp='0.200'/>
         <nmethod compile_id='99' level='4' insts_offset='0' stub_offset='77777' \
           method='B big ()V' bytes='45' stamp='0.300'/>\n</tty>
         <task {code}>\n<type id='9' name='void'/>\n<klass id='1' name='B' flags='1'/>
         <klass id='5' name='Add' flags='1'/>\n<klass id='6' name='Load' flags='1'/>
         <method id='2' holder='1' name='run' return='9' flags='8' bytes='9'/>
         <method id='3' holder='1' name='big' return='9' flags='8' bytes='45'/>
         <method id='4' holder='1' name='eval' return='9' flags='1025' bytes='0'/>
         <parse method='2'>\n{calls}</parse>\n<task_done success='1'/>\n</task>\n</hotspot_log>\n"
    )
}

const BIG_CALL: &str = "<bc code='184' bci='0'/>\n<call method='3' count='9000'/>
    <inline_fail reason='already compiled into a big method'/>\n";

/// A million calls, of which the two known receivers have `percent`.
fn dispatch(percent: u32) -> String {
    let each = percent * 5000;
    format!(
        "<bc code='182' bci='5'/>\n<call method='4' count='1000000' receiver='5' \
         receiver_count='{each}' receiver2='6' receiver2_count='{each}'/>
         <inline_fail reason='virtual call'/>\n"
    )
}

fn nodes(classes: u32) -> Vec<(String, u32)> {
    (0..classes)
        .map(|n| (format!("Node{n} eval"), 100))
        .collect()
}

#[test]
fn a_callee_that_is_compiled_already_has_its_size_its_limit_and_a_verdict() {
    for (bytes, shown, verdict) in [
        (2920, "2,920", "-XX:InlineSmallCode=2930 is worth a trial"),
        (
            10_000,
            "10,000",
            "not sensible: it would take 4.0 times the limit",
        ),
    ] {
        let log = log(&[("B big".to_owned(), bytes)], BIG_CALL);
        assert_eq!(
            fields(&json(&log)["findings"], &["machine_code_bytes", "limit"]),
            json!([[bytes, {"flag": "InlineSmallCode", "value": 2500}]])
        );
        let out = squeezed(&piped(&["report", "--top", "0"], &log).out);
        assert!(
            out.contains(&format!("about {shown} bytes")) && out.contains(verdict),
            "{out}"
        );
    }
}

#[test]
fn an_interpreters_dispatch_is_megamorphic_by_design_and_does_not_lead() {
    let log = log(&nodes(12), &(dispatch(15) + BIG_CALL));
    assert_eq!(
        fields(&json(&log)["findings"], &["kind", "by_design", "minor"]),
        json!([["megamorphic", true, true], ["not-inlined", false, true]])
    );
    let out = squeezed(&piped(&["report"], &log).out);
    assert!(
        out.contains("Findings: none that is likely to pay, when ranked by the call counts"),
        "{out}"
    );
    assert!(
        out.contains("1 call found to be megamorphic by design") && !out.contains("Try"),
        "{out}"
    );
    let all = squeezed(&piped(&["report", "--top", "0"], &log).out);
    assert!(
        all.contains("B::eval is megamorphic by design") && all.contains("Leave it."),
        "{all}"
    );
    assert_eq!(check(&log, "--no-finding megamorphic"), 1);
}

#[test]
fn a_dispatch_that_a_few_tests_would_catch_is_not_by_design() {
    // Either the two known receivers are common, or there are too few others to share the rest.
    for (classes, percent) in [(12, 70), (3, 15)] {
        let report = json(log(&nodes(classes), &dispatch(percent)));
        let finding = first(&report, "megamorphic");
        assert_eq!(
            json!([finding["by_design"], finding["minor"]]),
            json!([false, false])
        );
    }
}

#[test]
fn traps_that_ended_matter_only_in_a_short_run_and_endless_ones_in_any() {
    let trap = "<uncommon_trap thread='1' reason='class_check' action='reinterpret' compile_id='1'>
        <jvms bci='3' method='A run ()V' bytes='9'/>\n</uncommon_trap>\n";
    let discard = "<make_not_entrant thread='1' compile_id='1'/>\n";
    for (traps, then, seconds, minor) in [
        (30, discard, "0.010", false),
        (30, discard, "60.000", true),
        (30, "", "60.000", false),
        (600, discard, "60.000", false),
    ] {
        let end = format!(
            "{}{then}<tty_done stamp='{seconds}'/>\n</tty>",
            trap.repeat(traps)
        );
        let report = json(log(&[], "").replace("</tty>", &end));
        assert_eq!(
            first(&report, "deopt-loop")["minor"],
            minor,
            "{traps} {then} in {seconds}"
        );
    }
}
