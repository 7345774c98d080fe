//! Groups with conditions of their own, and the scores that submissions must get.

use crate::desk::{ADD, Desk, needs};

pub(crate) const TOML: &str = r#"spec = "a b: 1..1000"
reference = "submissions/accepted/a.c"

[[groups]]
name = "small"
tests = ["small-*"]
points = 40
require = "a <= 9, b <= 9"

[[groups]]
name = "large"
tests = ["large*"]
points = 60
requires = ["small"]

# Within the group's bounds.
[[tests]]
name = "small-{n}"
each = "1..2"
seed = 1

[[tests]]
name = "large"
input = "700 800"
"#;

/// Adds only numbers up to `most`.
pub(crate) fn adding_up_to(most: u32) -> String {
    format!(
        r#"long a, b; scanf("%ld %ld", &a, &b); printf("%ld\n", a > {most} || b > {most} ? 0 : a + b);"#
    )
}

/// In the folder `p`, with a submission that earns the first of two groups.
pub(crate) fn problem() -> Desk {
    let desk = Desk::new();
    desk.write("p/whorl.toml", TOML).c("p/submissions/accepted/a.c", ADD);
    desk.c("p/submissions/partially_accepted/digits.c", &adding_up_to(9));
    desk.run("golden -p p").says(0, &["3 tests"]);
    desk
}

#[test]
fn a_test_is_held_to_its_group() {
    needs!("gcc");
    let desk = problem();
    desk.run("verify p").says(0, &["2 of 2 submissions as expected"]);
    desk.write("p/tests/small-9.in", "10 1\n").write("p/tests/small-9.ans", "11\n");
    desk.run("verify p").says(1, &["small-9", "a <= 9"]);
    desk.run("validate -p p p/tests/large.in").says(0, &["valid"]);
    desk.run("validate -p p --group small p/tests/large.in").says(1, &["a <= 9"]);
    desk.run("gen -p p --group small --max").says(0, &[]).lacks("00");
    desk.run("gen -p p --group smal").says(2, &["small"]);
}

#[test]
fn a_search_stays_within_a_group() {
    needs!("gcc");
    let (desk, line) =
        (problem(), "stress -p p p/submissions/partially_accepted/digits.c --seed 1 --cases 200");
    desk.run(&format!("{line} --group small")).says(0, &[]);
    desk.run(&format!("{line} --group large")).says(1, &["WA"]);
    desk.run("verify p").says(0, &[]);
}

#[test]
fn a_submission_states_its_score() {
    needs!("gcc");
    let desk = problem();
    for (score, code) in [("40", 0), ("30..50", 0), ("60", 1)] {
        let comment = format!("// @EXPECTED_SCORE@: {score}");
        desk.c_with("p/submissions/partially_accepted/digits.c", &comment, &adding_up_to(9));
        desk.run("verify p").says(code, if code == 0 { &[] } else { &["it scores 40, not 60"] });
    }
}

#[test]
fn a_validator_that_asks_for_the_group_gets_it() {
    needs!("gcc");
    let desk = problem();
    desk.write("p/whorl.toml", format!("validator = \"v.c\"\n{TOML}"));
    desk.c(
        "p/v.c",
        r#"return argc > 2 && !strcmp(argv[1], "--group") && !strcmp(argv[2], "large") ? 3 : 0;"#,
    );
    let report = desk.run("verify p --json").json();
    assert_eq!(
        crate::desk::column(&report["problems"][0]["invalid_inputs"], "test"),
        ["tests/large"]
    );
}

#[test]
fn what_only_whorl_would_read_is_named() {
    needs!("gcc");
    let desk = problem();
    desk.c("p/submissions/wrong_answer/w.c", &adding_up_to(900));
    desk.write("p/found/001.in", "901 1\n").write("p/found/001.ans", "902\n");
    desk.run("verify p").says(0, &["wrong_answer/w.c", "no other judge"]);

    desk.write(
        "p/whorl.toml",
        format!("{TOML}[[tests]]\nname = \"large-{{n}}\"\neach = \"1..3\"\ngenerator = \"g.c\"\n"),
    );
    desk.c("p/g.c", r#"puts("1 1");"#).run("golden -p p").says(0, &["warning", "{n}"]);
}

#[test]
fn slips_in_the_groups_are_named() {
    needs!("gcc");
    let desk = problem();
    let before = desk.snapshot("p/tests");
    desk.write("p/whorl.toml", TOML.replace("small-*", "smal-*"));
    desk.run("golden -p p").says(2, &["`smal-*` matches no test"]);
    assert_eq!(desk.snapshot("p/tests"), before);
    desk.write("p/whorl.toml", TOML.replace("requires =", "require ="));
    desk.run("verify -p p").says(2, &["are `requires`"]);
    desk.write("p/whorl.toml", TOML.replace("points = 40", "points = 40\nrequires = [\"large\"]"));
    desk.run("verify -p p").says(1, &["circle through small, large"]);
}

#[test]
fn tests_that_golden_would_change_are_named() {
    needs!("gcc");
    let desk = problem();
    let generated = format!("{TOML}[[tests]]\nname = \"large2\"\ngenerator = \"g.c 5\"\n");
    desk.write("p/whorl.toml", &generated).c("p/g.c", r#"printf("%s 1\n", argv[1]);"#);
    desk.run("golden -p p").says(0, &[]);
    desk.run("verify p").says(0, &[]).lacks("warning");
    for (toml, stale) in [
        (generated.replace("700", "701"), "tests/large.in is not what"),
        (generated.replace("seed = 1", "seed = 9"), "tests/small-1.in is not what"),
        (generated.replace("g.c 5", "g.c 6"), "tests/large2.in is not what"),
        (TOML.to_owned(), "tests/large2.in is not what"),
    ] {
        desk.write("p/whorl.toml", toml).run("verify p").says(0, &[stale]);
    }
    desk.run("export -p p --format hydro --out a.zip").says(0, &["`whorl golden`"]);
}

#[test]
fn a_sum_is_that_of_the_whole_matrix_or_of_all_cases() {
    let desk = Desk::new();
    let group =
        "spec = 'n: 1..3; a[n][n]: -9..9'\n[[groups]]\nname = 'g'\ntests = ['*']\npoints = 1\n";
    desk.write("1.in", "1\n1\n").write("1.ans", "1\n");
    desk.write("whorl.toml", format!("{group}require = 'sum(a) <= 10'"));
    desk.run("validate 1.in").says(2, &["is a matrix"]);
    desk.write("whorl.toml", format!("{group}require = 'sum sum(a) <= 10'"));
    desk.pipe("2\n5 5\n5 5\n", "validate --group g /dev/stdin").says(1, &["reaches 20"]);
    desk.pipe("2\n9 9\n-9 0\n", "validate --group g /dev/stdin").says(0, &[]);
}
