//! `whorl audit`.

use crate::desk::{ADD, Desk, column, needs};
use crate::subtasks::{self, adding_up_to};

const LARGER: &str = "a, b = map(int, input().split())\nif a > 500:\n    a = 0\nprint(max(a, b))\n";

fn weak_problem() -> Desk {
    let desk = Desk::new();
    let tests = "[[tests]]\nname = \"one\"\ninput = \"1 2\"\n\n[[tests]]\nname = \"two\"\ninput = \"1 2\"\n";
    desk.write("p/whorl.toml", format!("spec = \"a b: 1..1000\" # Keep me.\n\n{tests}"));
    desk.write("p/submissions/accepted/a.py", LARGER).run("golden -p p").says(0, &[]);
    desk
}

#[test]
fn holes_are_shown_and_nothing_is_written() {
    needs!("python3");
    let desk = weak_problem();
    let before = desk.snapshot("p");
    let ran = desk.run("audit -p p --time 25 --json");
    let report = ran.says(1, &[]).json();
    let holes = report["holes"].as_array().unwrap();
    let dropped =
        holes.iter().find(|hole| hole["mutant"]["now"] == "pass" && hole["mutant"]["line"] == 3);
    let input = dropped.unwrap_or_else(|| panic!("{report:#}"))["input"].as_str().unwrap();
    assert!(input.split(' ').next().unwrap().parse::<u32>().unwrap() > 500, "{input}");
    // A zero for a one changes nothing, since b is at least 1.
    assert!(holes.iter().all(|hole| hole["mutant"]["now"] != "a = 1"), "{report:#}");
    assert!(report["missed_bounds"].to_string().contains("1000"));
    assert!(report["equal_tests"].to_string().contains("two"));
    assert_eq!(desk.snapshot("p"), before);
}

#[test]
fn a_fix_closes_the_holes_and_keeps_the_comments() {
    needs!("gcc");
    let desk = subtasks::problem();
    desk.c("p/submissions/wrong_answer/w.c", &adding_up_to(900));
    desk.write("p/found/001.in", "3 4\n").write("p/found/001.ans", "7\n");
    desk.run("verify p").says(1, &["wrong_answer/w.c"]);
    let report = desk.run("audit -p p --time 5 --fix --json").says(0, &[]).json();
    assert!(column(&report["holes"], "submission").contains(&"wrong_answer/w.c".to_owned()));
    assert!(desk.read("p/whorl.toml").contains("# Within the group's bounds.\n"));
    assert_eq!(desk.read("p/tests/found-01.in"), "3 4\n");
    assert!(!desk.path("p/found/001.in").exists());
    desk.run("verify p").says(0, &["3 of 3 submissions as expected"]).lacks("warning");
    desk.run("golden -p p --check").says(0, &["up to date"]);
    assert_eq!(desk.score("-p p p/submissions/partially_accepted/digits.c"), "WA 40/100");
}

#[test]
fn a_right_solution_that_fails_on_a_new_test_is_named() {
    needs!("gcc");
    let desk = Desk::new();
    desk.write("whorl.toml", "spec = 'a b: 1..1000'\nreference = 'submissions/accepted/a.c'");
    desk.write("data/1.in", "1 2\n").write("data/1.ans", "3\n");
    desk.c("submissions/accepted/a.c", ADD).c("submissions/accepted/b.c", &adding_up_to(2000));
    desk.c("submissions/accepted/c.c", &adding_up_to(900));
    let report = desk.run("audit --time 3 --json").says(1, &[]).json();
    assert_eq!(column(&report["disagreements"], "submission"), ["accepted/c.c"]);
    desk.run("audit --time 3 --fix")
        .says(1, &["disagree: accepted/c.c gets WA on a new test", "1 right solution in doubt"])
        .lacks("b.c");
    desk.run("audit --time 1").says(1, &["disagree: accepted/c.c gets WA on test "]);
}

#[test]
fn an_audit_on_few_valid_inputs_says_so() {
    needs!("gcc");
    let desk = Desk::new();
    desk.write("whorl.toml", "spec = 'a b: 1..1000'").c("submissions/accepted/a.c", ADD);
    desk.write("data/1.in", "7 9\n").write("data/1.ans", "16\n");
    desk.run("audit --time 2").lacks("holes may be missed");
    desk.write("whorl.toml", "spec = 'a b: 1..1000'\nvalidator = 'v.c'");
    desk.c("v.c", r#"long a, b; scanf("%ld %ld", &a, &b); return a % 7 != 0;"#);
    desk.run("audit --time 12").says(0, &["that were made are valid, so holes may be missed"]);
}

#[test]
fn an_input_that_only_a_guess_allows_becomes_no_test() {
    needs!("gcc");
    let desk = Desk::new();
    desk.write("p/1.in", "1 2\n").write("p/1.ans", "3\n").c("p/submissions/accepted/a.c", ADD);
    desk.c("p/submissions/wrong_answer/w.c", "puts(\"3\");");
    desk.run("audit -p p --time 3 --fix").says(1, &["wrong_answer/w.c", "guess"]);
    assert_eq!(desk.tests_run("-p p p/submissions/accepted/a.c"), "1");
}

#[test]
fn a_weak_group_is_named_and_mended_in_a_file_as_windows_saves_it() {
    needs!("gcc");
    let desk = subtasks::problem();
    let as_saved = format!("\u{feff}{}", subtasks::TOML.replace('\n', "\r\n"));
    let small = desk.read("p/tests/small-1.in") + &desk.read("p/tests/small-2.in");
    let unseen = ('1'..='9').find(|digit| !small.contains(*digit)).unwrap();
    let slip = format!(
        r#"long a, b; scanf("%ld %ld", &a, &b); printf("%ld\n", a > 9 || a == {unseen} ? 0 : a + b);"#
    );
    desk.write("p/whorl.toml", &as_saved).c_with(
        "p/submissions/wrong_answer/w.c",
        "// @EXPECTED_SCORE@: 0",
        &slip,
    );
    desk.run("audit -p p --time 2")
        .says(1, &["wrong_answer/w.c scores 40, not 0, by passing small"]);
    desk.run("audit -p p --time 3 --group small --fix")
        .says(0, &["rejects wrong_answer/w.c (in small, large)"])
        .lacks("digits.c");
    desk.run("verify p").says(0, &[]);
    let mended = desk.read("p/whorl.toml");
    assert!(
        mended.starts_with(&as_saved[..60]) && !mended.replace("\r\n", "").contains('\n'),
        "{mended:?}"
    );
}

#[test]
fn a_checker_that_fails_on_a_wrong_output_catches_nothing() {
    needs!("gcc");
    let desk = Desk::with_sum();
    desk.write("whorl.toml", "spec = 'a: 1..9, b: 1..9'\nchecker = 'check.c'");
    desk.c_with(
        "check.c",
        crate::desk::NUMBER_IN,
        "return number_in(argv[2]) == number_in(argv[3]) ? 0 : 3;",
    );
    desk.c("submissions/accepted/a.c", crate::desk::ADD)
        .c("submissions/wrong_answer/b.c", "puts(\"0\");");
    desk.run("audit --time 1").says(2, &["fail on the output", "wrong_answer/b.c"]);
}

#[test]
fn a_new_test_stays_out_of_a_group_whose_partial_solution_fails_on_it() {
    needs!("gcc");
    let desk = subtasks::problem();
    // The group's rule is that both are digits, and `require` states only half of it.
    desk.write(
        "p/whorl.toml",
        subtasks::TOML
            .replace("a <= 9, b <= 9", "a <= 9")
            .replace("each = \"1..2\"\nseed = 1", "each = \"1..2\"\ninput = \"{n} 2\""),
    );
    desk.run("golden -p p").says(0, &[]);
    desk.write("p/found/001.in", "3 400\n").write("p/found/001.ans", "403\n");
    desk.run("audit -p p --time 2 --fix");
    assert_eq!(desk.read("p/tests/found-01.in"), "3 400\n");
    assert_eq!(desk.score("-p p p/submissions/partially_accepted/digits.c"), "WA 40/100");
}
