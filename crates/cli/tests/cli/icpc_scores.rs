//! Scores in ICPC packages. Line numbers are those of the formats' texts.

use crate::desk::{Desk, MODERN, needs};

const LEGACY: &str = "limits: {time_limit: 1}\ntype: scoring\n";

/// Its validator obeys the output: an exit code, then pairs of a feedback file and its content.
fn package(yaml: &str, tests: &[&str]) -> Desk {
    let desk = Desk::new();
    let obey = r#"int code; char name[99], value[99]; scanf("%d", &code); chdir(argv[3]);
        while (scanf("%s %s", name, value) == 2) fputs(value, fopen(name, "w"));
        return code;"#;
    desk.write("problem.yaml", yaml).c("output_validator/v.c", obey);
    desk.c("echo.c", "for (int byte; (byte = getchar()) != EOF;) putchar(byte);");
    for test in tests {
        desk.icpc_test(test, "42\n", "");
    }
    desk
}

fn modern(tests: &[&str]) -> Desk {
    package(&format!("{MODERN}type: scoring\n"), tests)
}

/// 2025-09, line 1519.
#[test]
fn a_secret_that_passes_or_fails_gives_its_own_maximum() {
    needs!("gcc");
    let desk = modern(&["secret/a/1", "secret/b/1"]);
    desk.write("data/secret/a/test_group.yaml", "max_score: 30")
        .write("data/secret/b/test_group.yaml", "max_score: 70");
    desk.write("data/secret/test_group.yaml", "score_aggregation: pass-fail");
    assert_eq!(desk.score("echo.c"), "AC 100/100");
    desk.write("data/secret/b/1.in", "43");
    assert_eq!(desk.score("echo.c"), "WA 0/100");
}

/// 2025-09, lines 874 and 1488 to 1504.
#[test]
fn a_score_that_the_format_forbids_is_the_jurys_fault() {
    needs!("gcc");
    let desk = modern(&["sample/1", "secret/1", "secret/2"]);
    desk.write("data/sample/1.in", "42 score.txt 999");
    for (settings, said, wanted) in [
        ("", "42 score.txt 20", Ok("AC 70/100")),
        ("", "42 score_multiplier.txt 0.5", Ok("AC 75/100")),
        ("score_aggregation: min", "42 score.txt 20", Ok("AC 20/100")),
        ("", "42 score.txt 500", Err("500 points, but the test is worth 50")),
        ("", "42 score.txt -5", Err("below 0")),
        ("", "42 score.txt nan", Err("does not hold a number")),
        ("", "42 score_multiplier.txt 7", Err("must be from 0 to 1")),
        ("", "42 score.txt 1 score_multiplier.txt 1", Err("writes both")),
        ("", "43 score.txt 1", Err("and yet writes a score")),
        ("score_aggregation: pass-fail", "42 score.txt 1", Err("only passes or fails")),
        ("max_score: unbounded", "42 score_multiplier.txt 1", Err("writes no score.txt")),
        ("require_pass: samples", "42", Err("`samples`, which is no group")),
    ] {
        desk.write("data/secret/test_group.yaml", settings).write("data/secret/1.in", said);
        match wanted {
            Ok(score) => assert_eq!(desk.score("echo.c"), score, "{said}"),
            Err(fault) => _ = desk.run("judge echo.c").says(2, &[fault]),
        }
    }
}

/// 2025-09, lines 1470 and 1524.
#[test]
fn groups_are_held_to_the_maximum_of_secret() {
    needs!("gcc");
    let desk = modern(&["secret/a/1", "secret/b/1"]);
    desk.write("data/secret/a/test_group.yaml", "max_score: 30")
        .write("data/secret/b/test_group.yaml", "max_score: 30");
    assert_eq!(desk.score("echo.c"), "AC 60/100");
    desk.write("submissions/accepted/echo.c", desk.read("echo.c"));
    // The obedient validator is a fault of the jury.
    desk.run("verify").says(1, &["passes every test, and scores 60 where the best is 100"]);
    desk.write("data/secret/b/test_group.yaml", "max_score: 90");
    desk.run("judge echo.c")
        .says(2, &["the group secret scores 120, but the problem allows only 0 to 100"]);
    desk.write("data/secret/b/test_group.yaml", "")
        .run("judge echo.c")
        .says(0, &["as a guess", "score 100/100"]);
}

#[test]
fn an_unbounded_score_has_no_maximum_in_any_report() {
    needs!("gcc");
    let desk = modern(&[]);
    desk.write("data/secret/test_group.yaml", "max_score: unbounded");
    desk.icpc_test("secret/1", "42 score.txt 75", "").icpc_test("secret/2", "42 score.txt 75", "");
    assert_eq!(desk.score("echo.c"), "AC 150/-");
    desk.run("judge echo.c --csv marks.csv").says(0, &["score 150, "]);
    assert!(desk.read("marks.csv").contains(",150,\"\","), "{}", desk.read("marks.csv"));
}

/// Legacy, lines 219 and 349.
#[test]
fn the_best_legacy_score_follows_the_objective_and_the_range() {
    needs!("gcc");
    for (objective, range, score, is_best) in [
        ("min", "0 100", 0, true),
        ("min", "0 100", 100, false),
        ("max", "0 100", 100, true),
        ("max", "-inf +inf", 40, false),
    ] {
        let desk = package(
            &format!("{LEGACY}validation: custom score\ngrading: {{objective: {objective}}}\n"),
            &["secret/1"],
        );
        desk.write("data/testdata.yaml", format!("range: {range}"));
        desk.c("submissions/partially_accepted/a.c", &format!("puts(\"42 score.txt {score}\");"));
        if is_best {
            desk.run("verify").says(1, &["it gets the best score"]);
        } else {
            desk.run("verify").says(0, &[]);
        }
    }
}

/// Legacy, lines 328 and 574.
#[test]
fn a_legacy_score_needs_an_accepted_verdict_and_a_place_in_the_range() {
    needs!("gcc");
    let desk = package(&format!("{LEGACY}validation: custom\n"), &["secret/1", "secret/2"]);
    desk.write("data/secret/2.in", "43");
    desk.run("judge echo.c").says(1, &["score 0/2", "a rejected submission earns no points"]);
    desk.write("data/testdata.yaml", "grader_flags: accept_if_any_accepted");
    assert_eq!(desk.score("echo.c"), "WA 1/2");
    desk.write("data/testdata.yaml", "grader_flags: always_accept\nrange: 0 5\naccept_score: 9");
    desk.run("judge echo.c").says(2, &["scores 9, but the problem allows only 0 to 5"]);
    desk.write("data/testdata.yaml", "on_reject: stop")
        .run("judge echo.c")
        .says(2, &["must be break or continue"]);
}

/// 2025-09, line 1520.
#[test]
fn the_least_of_groups_is_taken_over_all_of_them() {
    needs!("gcc");
    let desk = modern(&["secret/a/1", "secret/a/2", "secret/b/1"]);
    desk.write("data/secret/test_group.yaml", "score_aggregation: min");
    for group in ["a", "b"] {
        desk.write(
            &format!("data/secret/{group}/test_group.yaml"),
            "max_score: 100\nscore_aggregation: sum",
        );
    }
    desk.write("data/secret/a/2.in", "43");
    assert_eq!(desk.score("echo.c"), "WA 50/100");
    desk.write("data/secret/b/1.in", "43");
    assert_eq!(desk.score("echo.c"), "WA 0/100");
}

/// 2025-09, line 1533.
#[test]
fn a_sample_counts_where_it_is_required() {
    needs!("gcc");
    let desk = modern(&["sample/1", "secret/1"]);
    desk.write("data/sample/1.in", "43");
    assert_eq!(desk.score("echo.c"), "AC 100/100");
    desk.write("data/secret/test_group.yaml", "require_pass: sample");
    desk.run("judge echo.c").says(
        1,
        &["WA on sample/1", "secret earns nothing, since it requires sample", "score 0/100"],
    );
}

#[test]
fn groups_of_whorl_toml_scale_a_validators_score() {
    needs!("gcc");
    let desk = modern(&[]);
    desk.icpc_test("secret/1", "42 score.txt 50", "");
    desk.write("whorl.toml", "[[groups]]\nname = \"all\"\ntests = [\"*\"]\npoints = 10\n");
    assert_eq!(desk.score("echo.c"), "AC 5/10");
}
