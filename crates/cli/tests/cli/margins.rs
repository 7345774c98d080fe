//! The time limit that `verify` suggests, and the margins that it warns of.

use crate::desk::{ADD, Desk, needs};

fn taking(seconds: f64) -> String {
    format!("while (clock() < {seconds} * CLOCKS_PER_SEC); {ADD}")
}

#[test]
fn thin_margins_get_a_warning_and_a_stopped_run_has_no_share() {
    needs!("gcc");
    let desk = Desk::with_sum();
    desk.write("whorl.toml", "time_limit = 0.5\n").c("submissions/accepted/a.c", &taking(0.33));
    desk.c("submissions/time_limit_exceeded/near.c", &taking(0.57));
    desk.c("submissions/time_limit_exceeded/far.c", &taking(30.0));
    let ran = desk.run("verify -j1");
    ran.says(0, &["thin margin: accepted/a.c", "thin margin: time_limit_exceeded/near.c"]);
    ran.lacks("thin margin: time_limit_exceeded/far.c");
    assert!(
        ran.out.lines().any(|line| line.contains("far.c") && line.contains("over")),
        "{}",
        ran.out
    );
    assert!(
        desk.run("verify -j1 --json").json()["problems"][0]["time_limit"]["suggested_ms"].is_null()
    );
}

#[test]
fn a_limit_between_the_two_kinds_is_suggested() {
    needs!("gcc");
    let desk = Desk::with_sum();
    desk.write("whorl.toml", "time_limit = 0.3\n").c("submissions/accepted/a.c", &taking(0.35));
    desk.c("submissions/time_limit_exceeded/far.c", &taking(30.0));
    desk.run("verify -j1").says(1, &["time limit: 1 s suggested"]);
}
