//! Work that is not done twice, or not done to its end, and what the reports say of that.

use crate::desk::{ADD, Desk, Ran, column, needs};

/// Each program notes its runs in `log`.
fn logging_package() -> (Desk, impl Fn(&str) -> String) {
    let desk = Desk::new();
    let log = desk.path("log").display().to_string();
    let logging = move |mark: &str| format!("fputs({mark:?}, fopen({log:?}, \"a\"));");
    desk.write("p/problem.yaml", "")
        .write("p/data/sample/1.in", "1 2\n")
        .write("p/data/sample/1.ans", "3\n");
    desk.c("p/submissions/accepted/a.c", &(logging("a") + ADD))
        .c("p/submissions/accepted/b.c", &(logging("b") + ADD))
        .c("p/submissions/wrong_answer/w.c", &logging("w"))
        .c("p/input_validators/v.c", "return getchar() == '1' ? 42 : 43;");
    (desk, logging)
}

#[test]
fn verify_runs_each_submission_once_and_then_only_what_changed() {
    needs!("gcc");
    let (desk, logging) = logging_package();
    let verify = |flags: &str, status: i32, says: &str| {
        desk.write("log", "")
            .run_with_own_cache(&format!("verify p --no-sandbox {flags}"))
            .says(status, &[says]);
        desk.read("log")
    };
    assert_eq!(verify("", 0, "3 of 3"), "abw");
    assert_eq!(verify("", 0, "none ran now; 3 unchanged"), "");
    desk.c("p/submissions/accepted/b.c", &(logging("B") + ADD));
    assert_eq!(verify("", 0, "only accepted/b.c ran now; 2 unchanged"), "B");
    assert_eq!(verify("--fresh", 0, "3 of 3"), "aBw");
    let report = desk.run_with_own_cache("verify p --no-sandbox --json").json();
    assert_eq!(report["problems"][0]["submissions"][2]["reused"], true);

    desk.c("p/input_validators/v.c", "return 43;");
    assert_eq!(verify("", 1, "1 input invalid"), "");
    desk.c("p/input_validators/v.c", "return getchar() == '1' ? 42 : 43;")
        .write("p/data/sample/1.in", "2 1\n");
    assert_eq!(verify("", 1, "1 input invalid"), "aBw");
    desk.write("p/data/sample/1.in", "1 2\n").write("p/data/sample/1.ans", "4\n");
    verify("", 1, "1 of 3");
}

#[test]
fn only_a_program_that_ends_on_no_test_is_stopped_at_the_limit() {
    needs!("gcc");
    let desk = Desk::new();
    for number in 1..=4 {
        desk.write(&format!("{number}.in"), format!("{number}\n"))
            .write(&format!("{number}.ans"), "");
    }
    desk.c("never.c", "for (;;);").c("last.c", "for (int first = getchar(); first != '4';);");
    let judge = |line: &str| {
        let report = desk.run(&format!("judge {line} --all --time-limit 0.2 --json")).json();
        let tests = &report["submissions"][0]["tests"];
        let was_cut_short =
            column(tests, "reason").into_iter().map(|reason| reason.contains("ended on no test"));
        (column(tests, "verdict").join(" "), Vec::from_iter(was_cut_short))
    };
    assert_eq!(judge("never.c -j 2"), ("TLE TLE TLE TLE".to_owned(), vec![true; 4]));
    assert_eq!(judge("never.c -j 1"), ("TLE TLE TLE TLE".to_owned(), vec![false; 4]));
    assert_eq!(judge("last.c -j 2"), ("TLE TLE TLE AC".to_owned(), vec![false; 4]));
}

#[test]
fn a_validator_with_other_arguments_for_each_group_uses_few_descriptors() {
    needs!("gcc", "bash");
    let desk = Desk::new();
    desk.write("problem.yaml", "").c("input_validators/v.c", "return getchar() == '?' ? 43 : 42;");
    desk.c("submissions/accepted/echo.c", "putchar(getchar());");
    for group in 0..30 {
        desk.write(
            &format!("data/secret/{group}/testdata.yaml"),
            format!("input_validator_flags: n={group}\n"),
        );
        desk.icpc_test(&format!("secret/{group}/1"), "1\n", "1\n").icpc_test(
            &format!("secret/{group}/2"),
            "2\n",
            "2\n",
        );
    }
    let limited =
        ["-c", r#"ulimit -n 100; "$0" verify -j 1 --time-limit 1"#, env!("CARGO_BIN_EXE_whorl")];
    let mut command = desk.program("bash");
    Ran::from(command.args(limited).env("WHORL_CACHE", desk.path(".cache")).output().unwrap())
        .says(0, &["all inputs valid"]);
}
