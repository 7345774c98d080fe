//! `whorl check`.

use std::fs::File;

use serde_json::json;

use crate::desk::{Desk, Ran};

#[test]
fn json_has_the_verdict_and_the_place() {
    let desk = Desk::new();
    for (expected, actual, flags, code, wanted) in [
        ("3\n", "3\r\n", "", 0, json!(["AC", null, null])),
        ("#  #\n", "# #\n", "--mode grid", 1, json!(["WA", 1, 3])),
        ("1 2\n", "1\n2\n", "", 1, json!(["PE", 1, 2])),
        ("1\n0.5\n", "1\n0.5001\n", "--tolerance 1e-6", 1, json!(["WA", 2, 1])),
    ] {
        let report = desk
            .write("e", expected)
            .write("a", actual)
            .run(&format!("check e a --json {flags}"))
            .says(code, &[])
            .json();
        assert_eq!(json!([report["verdict"], report["line"], report["column"]]), wanted);
    }
    desk.run("check e a --mode exact --tolerance 1").says(2, &["cannot have a tolerance"]);
    desk.run("check e a --tolerance -1").says(2, &["not negative"]);
}

#[test]
fn colour_is_for_terminals_and_escapes_never_get_through() {
    let desk = Desk::new();
    desk.write("e", "a\n").write("a", "\x1b]0;title\x07\n");
    assert!(!desk.run("check e a").says(1, &[r"\x1B]0;title\x07"]).out.contains('\x1b'));
    let coloured = Ran::from(
        desk.command("check e a")
            .env_remove("NO_COLOR")
            .env("CLICOLOR_FORCE", "1")
            .output()
            .unwrap(),
    );
    assert!(coloured.out.contains("\x1b[31m") && !coloured.out.contains("\x1b]"));
}

#[test]
fn it_stands_in_for_an_icpc_validator_and_a_testlib_checker() {
    let desk = Desk::new();
    desk.write("in", "").write("ans", "Yes 0.5\n").write("feedback/.keep", "");
    let icpc = |output: &str, flags: &str| {
        desk.write("out", output);
        let mut command = desk.command(&format!("check --as icpc in ans feedback/ {flags}"));
        command
            .stdin(File::open(desk.path("out")).unwrap())
            .output()
            .unwrap()
            .status
            .code()
            .unwrap()
    };
    assert_eq!(icpc("YES\n0.5001", "float_tolerance 1e-3"), 42);
    assert_eq!(icpc("YES 0.5", "case_sensitive"), 43);
    assert!(desk.read("feedback/judgemessage.txt").contains("expected `Yes`, got `YES`"));
    assert_eq!(icpc("Yes 0.5", "no_such_flag"), 2);
    for (output, code, start) in [
        ("Yes 0.5", 0, "ok"),
        ("No 0.5", 1, "wrong answer"),
        ("Yes\n0.5", 2, "wrong output format"),
    ] {
        assert!(
            desk.write("out", output)
                .run("check --as testlib in out ans")
                .says(code, &[])
                .err
                .starts_with(start)
        );
    }
    desk.run("check --as testlib in out absent").says(3, &["absent"]);
    desk.run("check --as testlib in out ans --unknown").says(3, &[]);
}
