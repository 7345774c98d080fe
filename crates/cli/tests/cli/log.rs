//! `WHORL_LOG`.

use crate::desk::{ADD, Desk, Ran, needs};

#[test]
fn the_log_tells_why_and_leaves_the_report_as_it_is() {
    needs!("gcc");
    let desk = Desk::with_sum();
    desk.c("zero.c", "puts(\"0\");").c("class/ida/a.c", ADD).c("class/ida/\x1b[2J.c", "");
    let logged = |filter: &str, line: &str| {
        Ran::from(desk.command(line).env("WHORL_LOG", filter).output().unwrap())
    };

    let guessing = logged("whorl_infer=debug", "infer");
    guessing.says(0, &["a layout fits"]).lacks("files of a test");
    assert_eq!(guessing.out, desk.run("infer").lacks("a layout fits").out);

    logged("debug", "stress zero.c --brute class/ida/a.c --out .saved")
        .says(1, &["failed case=1", "shrinking"]);
    logged("debug", "judge class")
        .says(0, &["the program starts here file=\"class/ida/a.c\""])
        .lacks("\x1b");
}
