//! ICPC packages, and `verify`.

use serde_json::json;

use crate::desk::{ADD, Desk, MODERN, column, needs};

fn package(yaml: &str) -> Desk {
    let desk = Desk::new();
    desk.write("problem.yaml", yaml)
        .write("data/sample/1.in", "1 2\n")
        .write("data/sample/1.ans", "3\n")
        .c("submissions/accepted/a.c", ADD);
    desk
}

#[test]
fn the_default_validator_takes_flags_from_the_problem_and_its_groups() {
    needs!("gcc");
    let desk = package("validator_flags: float_tolerance 1e-6\n");
    desk.icpc_test("secret/1", "1000000000 999\n", "1000000000\n");
    desk.run("judge submissions/accepted/a.c")
        .says(0, &["note: on secret/1, `1000000999` passed for the integer `1000000000`"]);
    desk.write("problem.yaml", "")
        .write("data/secret/1.ans", "YES 3\n")
        .c("b.c", "puts(getchar() == '1' && getchar() == '0' ? \"yes\\n3\" : \"3\");");
    desk.expect("b.c", "AC", "");
    desk.write("data/secret/testdata.yaml", "output_validator_flags: case_sensitive\n")
        .expect("b.c", "WA", "`YES`");
    desk.write("data/secret/testdata.yaml", "output_validator_flags: sloppy\n")
        .run("judge b.c")
        .says(2, &["testdata.yaml", "`sloppy`"]);
}

#[test]
fn the_time_limit_is_stated_or_derived() {
    needs!("gcc");
    let desk = package("limits:\n  time_multiplier: 25\n  memory: 100\n");
    desk.c("submissions/accepted/slow.c", &format!("while (clock() < CLOCKS_PER_SEC / 10); {ADD}"));
    let heading =
        || desk.run("judge submissions/accepted/a.c").out.lines().next().unwrap().to_owned();
    assert!(heading().contains("1 test, 3 s, 100 MiB"), "{}", heading());
    desk.write(".timelimit", "1.5\r\n");
    assert!(heading().contains("1.5 s"));
    desk.write("domjudge-problem.ini", "name = 'x'\ntimelimit = '2.5'\n");
    assert!(heading().contains("2.5 s"));
    desk.write("problem.yaml", MODERN);
    assert!(heading().contains("0.3 s, 2048 MiB"));
}

#[test]
fn a_validator_may_be_a_folder_with_scripts() {
    needs!("gcc");
    let desk = package("validation: custom\nvalidator_flags: 7\n");
    desk.write("output_validators/v/build", "#!/bin/sh\ngcc -o run check.c\n");
    desk.c(
        "output_validators/v/check.c",
        "int n; scanf(\"%d\", &n); return n == atoi(argv[4]) ? 42 : 43;",
    );
    desk.c("seven.c", "puts(\"7\");").expect("seven.c --time-limit 1", "AC", "");
    desk.expect("submissions/accepted/a.c --time-limit 1", "WA", "");
    desk.write("output_validators/w/run", "#!/bin/sh\nexit 43\n").expect(
        "seven.c --time-limit 1",
        "WA",
        "",
    );
}

#[test]
fn included_code_constants_arguments_and_files_reach_the_submission() {
    needs!("gcc");
    let desk = package(&format!("{MODERN}constants:\n  bonus: 1\n"));
    desk.write("data/sample/1.yaml", "args: [\"{{bonus}}\"]\n")
        .write("data/sample/1.files/extra.txt", "1");
    desk.c_with(
        "include/c/driver.c",
        "int solve(void);",
        r#"printf("%d\n", solve() + atoi(argv[1]) + fgetc(fopen("extra.txt", "r")) - '0');"#,
    );
    desk.write("part.c", "int solve(void) { return {{bonus}}; }\n").expect("part.c", "AC", "");
}

#[test]
fn both_formats_score_by_groups() {
    needs!("gcc");
    let desk = package("type: scoring\nlimits:\n  time_limit: 1\n");
    for (name, answer) in [
        ("secret/easy/1", "3"),
        ("secret/easy/2", "3"),
        ("secret/hard/1", "0"),
        ("secret/hard/2", "3"),
    ] {
        desk.icpc_test(name, "1 2\n", answer);
    }
    let score = || {
        let submission =
            &desk.run("judge submissions/accepted/a.c --json").json()["submissions"][0];
        json!([submission["verdict"], submission["score"], submission["max_score"]])
    };
    desk.write("data/testdata.yaml", "on_reject: continue\ngrader_flags: ignore_sample\n");
    desk.write("data/secret/testdata.yaml", "grader_flags: first_error accept_if_any_accepted\n");
    for (group, points) in [("easy", 30), ("hard", 70)] {
        desk.write(
            &format!("data/secret/{group}/testdata.yaml"),
            format!("on_reject: break\naccept_score: {points}\ngrader_flags: min\n"),
        );
    }
    assert_eq!(score(), json!(["WA", 30.0, 100.0]));
    desk.c("submissions/partially_accepted/p.c", ADD);
    assert_eq!(
        desk.run("verify --json").json()["problems"][0]["submissions"][1]["as_expected"],
        true
    );

    for folder in ["", "secret/", "secret/easy/", "secret/hard/"] {
        std::fs::remove_file(desk.path(&format!("data/{folder}testdata.yaml"))).unwrap();
    }
    desk.write("problem.yaml", format!("{MODERN}type: scoring\n"));
    assert_eq!(score(), json!(["WA", 75.0, 100.0]));
    desk.write("data/secret/easy/test_group.yaml", "max_score: 40\n")
        .write("data/secret/hard/test_group.yaml", "max_score: 60\nscore_aggregation: sum\n");
    assert_eq!(score(), json!(["WA", 70.0, 100.0]));
    desk.write("data/secret/easy/test_group.yaml", "max_score: 40\nrequire_pass: secret/hard\n");
    assert_eq!(score(), json!(["WA", 30.0, 100.0]));
}

#[test]
fn verify_checks_inputs_and_holds_submissions_to_their_folders() {
    needs!("gcc");
    let desk = package(MODERN);
    desk.icpc_test("secret/1", "5 5\n", "10\n");
    desk.c("submissions/wrong_answer/three.c", "puts(\"3\");")
        .c("submissions/time_limit_exceeded/loop.c", "for (volatile int i;;) i = 0;");
    desk.c(
        "input_validators/small.c",
        "int a; scanf(\"%d\", &a); return a < (argc > 1 ? atoi(argv[1]) : 9) ? 42 : 43;",
    );
    desk.write("submissions/accepted/a.xyz", "").write("input_validators/v.viva", "");
    desk.run("verify").says(
        0,
        &[
            "3 of 3 submissions as expected",
            "accepted/a.xyz: its language is not known",
            "v.viva was not run",
        ],
    );

    desk.write("submissions/submissions.yaml", "wrong_answer/*:\n  sample:\n    required: [WA]\n");
    desk.write("data/secret/test_group.yaml", "input_validator_args:\n  small: [\"3\"]\n")
        .c("submissions/run_time_error/fine.c", ADD);
    desk.run("verify").says(
        1,
        &[
            "invalid input secret/1",
            "run_time_error/fine.c: no test gives it RTE",
            "three.c: no test gives it WA",
        ],
    );
    let problem = &desk.run("verify . --json").json()["problems"][0];
    assert_eq!(
        (&problem["ok"], column(&problem["submissions"], "verdict")),
        (&json!(false), ["AC", "AC", "TLE", "WA"].map(String::from).to_vec())
    );
}

#[test]
fn what_is_not_supported_is_refused_by_name() {
    let desk = package("");
    for (yaml, message) in [
        ("problem_format_version: 2025-09\ntype: [pass-fail, submit-answer]", "submit-answer"),
        ("problem_format_version: 2031-01", "`2031-01` is not known"),
        ("validation: custom", "calls for an output validator"),
        ("limits: {memory: lots}", "`memory` must be a number"),
    ] {
        desk.write("problem.yaml", yaml).run("verify").says(2, &[message]);
    }
    desk.write("problem.yaml", "type: scoring")
        .write("data/testdata.yaml", "grading: custom")
        .run("verify")
        .says(2, &["a custom grader"]);
}
