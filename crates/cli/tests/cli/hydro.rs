//! The configurations of Hydro and Luogu.

use crate::desk::{ADD, Desk, NUMBER_IN, needs};
use crate::subtasks::adding_up_to;

fn tests_in(folder: &str) -> Desk {
    let desk = Desk::new();
    for (name, number) in [("1", 1), ("2", 10), ("3", 100)] {
        desk.write(&format!("{folder}/{name}.in"), format!("{number} 1\n"));
        desk.write(&format!("{folder}/{name}.out"), format!("{}\n", number + 1));
    }
    desk.c("all.c", ADD).c("two.c", &adding_up_to(10)).c("last.c", "puts(\"101\");");
    desk.c("slow.c", &format!("while (clock() < 0.3 * CLOCKS_PER_SEC); {ADD}"));
    desk
}

#[test]
fn hydro_subtasks_score_and_have_their_own_limits() {
    needs!("gcc");
    let desk = tests_in("p/testdata");
    let config = "time: 2s\nsubtasks:
  - {id: 1, score: 30, time: 100ms, cases: [{input: 1.in, output: 1.out}]}
  - {id: 2, score: 20, type: sum, cases: [{input: 2.in, output: 2.out}, {input: 3.in, output: 3.out}]}
  - {id: 3, score: 50, if: [1], cases: [{input: 3.in, output: 3.out}]}\n";
    desk.write("p/problem.yaml", "title: Sum\n");
    for text in [config.to_owned(), format!("\u{feff}{}", config.replace('\n', "\r\n"))] {
        desk.write("p/testdata/config.yaml", text);
        for (source, score) in
            [("all.c", "AC 100"), ("two.c", "WA 40"), ("last.c", "WA 10"), ("slow.c", "TLE 20")]
        {
            assert_eq!(desk.score(&format!("-p p {source}")), format!("{score}/100"));
        }
    }
}

#[test]
fn a_hydro_checker_is_used_and_the_rest_is_named() {
    needs!("gcc");
    let desk = tests_in("p");
    desk.c_with("p/chk.c", NUMBER_IN, r#"fputs("ok fine", stderr);"#);
    for (config, code, message) in [
        ("checker_type: testlib\nchecker: chk.c", 0, "AC"),
        ("checker_type: syzoj\nchecker: chk.c", 2, "checker_type"),
        ("checker_type: testlib\nchecker: ../all.c", 2, "within the folder"),
        ("time: 1.5", 2, "with its unit"),
        ("time: 1s\ntime_limit_rate: {py: 2}", 2, "`time_limit_rate` is not read"),
        ("time: 1s\nmemroy: 1g", 1, "`memroy`"),
        ("cases: [{input: 9.in, output: 9.out}]", 2, "`9.in`, which does not exist"),
    ] {
        desk.write("p/config.yaml", config).run("judge -p p last.c").says(code, &[message]);
    }
}

#[test]
fn a_hydro_checkers_message_decides_and_not_its_exit_code() {
    needs!("gcc");
    let desk = tests_in("p");
    let subtask = "{score: 100, cases: [{input: 1.in, output: 1.out}]}";
    desk.write(
        "p/config.yaml",
        format!("checker_type: testlib\nchecker: chk.c\nsubtasks: [{subtask}]"),
    );
    for (message, code, score) in [
        ("ok fine", 1, "AC 100/100"),
        ("wrong answer no", 0, "WA 0/100"),
        ("partially correct (50) half", 16, "WA 50/100"),
        ("points 0.255 some", 7, "WA 25/100"),
    ] {
        desk.c("p/chk.c", &format!("fputs({message:?}, stderr); return {code};"));
        assert_eq!(desk.score("-p p all.c"), score, "{message}");
    }
}

#[test]
fn hydro_takes_numbered_tests_and_knows_its_own_comparisons() {
    needs!("gcc");
    let desk = tests_in("p");
    desk.write("p/sample.in", "5 5\n")
        .write("p/sample.out", "10\n")
        .write("p/config.yaml", "time: 1s");
    assert_eq!(desk.tests_run("-p p all.c"), "1 2 3");

    desk.c("blank.c", &ADD.replace("%ld\\n", "%ld \\n")).expect("-p p blank.c", "AC", "");
    desk.write("p/config.yaml", "checker_type: strict").run("judge -p p blank.c").says(1, &[]);

    desk.write("p/config.yaml", "checker_type: testlib\nchecker: rcmp4")
        .write("p/3.out", "1000001\n");
    desk.c("round.c", "puts(\"1000000\");").expect("-p p round.c --test 3", "AC", "");
}

#[test]
fn luogu_gives_each_test_its_points_and_limits() {
    needs!("gcc");
    let desk = tests_in("p");
    let entry = |(name, time, score)| {
        format!("{name}.in:\n  timeLimit: {time}\n  memoryLimit: 131072\n  score: {score}\n")
    };
    let config = [(1, 100, 15), (2, 2000, 25), (3, 2000, 60)].map(entry).concat();
    desk.write("p/config.yml", &config);
    assert_eq!(desk.score("-p p two.c"), "WA 40/100");
    assert_eq!(desk.score("-p p slow.c"), "TLE 85/100");
    desk.write("p/config.yml", config + "  subtaskId: 1\n")
        .run("judge -p p all.c")
        .says(0, &["its points are not given"]);
    assert_eq!(desk.score("-p p two.c"), "WA -/-");
}

#[test]
fn a_time_without_a_unit_is_milliseconds() {
    needs!("gcc");
    let desk = tests_in("p");
    desk.write("p/config.yaml", "time: 1\n")
        .run("judge -p p slow.c")
        .says(1, &["write `time: 1s`"]);
}
