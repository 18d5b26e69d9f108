//! The tree that `--inlining` prints.

use serde_json::json;
use tempfile::TempDir;

use crate::faults::{java, line_of, logged};
use crate::jdk::Jdk;
use crate::support::{XML, check, entries, fields, oxjit, piped};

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
