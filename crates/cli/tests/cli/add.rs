//! `add`, tests without answers, and cases that are found twice.

use crate::background::Background;
use crate::desk::{ADD, Desk, needs};

#[test]
fn the_answer_is_given_or_computed_or_left_out() {
    needs!("gcc");
    let desk = Desk::new();
    desk.c("right.c", ADD).write("answer.txt", "\u{feff}3\r\n");
    desk.pipe("\u{feff}1 2\r\n", "add --answer answer.txt").says(0, &["added: added-1.in"]);
    desk.pipe("2 2", "add --brute right.c").says(0, &["added-2.in added-2.ans"]);
    desk.pipe("3 2\n", "add").says(0, &["added-3.in", "has no answer"]);
    let texts = ["1.in", "1.ans", "2.in", "2.ans"].map(|end| desk.read(&format!("added-{end}")));
    assert_eq!(texts, ["1 2\n", "3\n", "2 2\n", "4\n"]);
    assert!(!desk.path("added-3.ans").exists());

    desk.pipe("3 2\n", "add --brute right.c").says(0, &["already a test: added-3.in added-3.ans"]);
    let before = desk.snapshot("");
    desk.pipe("3 2\n", "add --answer answer.txt").says(2, &["another answer"]);
    desk.pipe("\n", "add").says(2, &["the input is empty"]);
    desk.pipe("1 1\n", "add --answer -").says(2, &["only one of"]);
    desk.pipe("1 1\n", "add --brute absent.c").says(2, &["absent.c"]);
    desk.run("add right.c").says(2, &["right.c is a program"]);
    assert!(desk.snapshot("") == before);

    desk.c("broken.c", "abort();").pipe("7 7\n", "add --brute broken.c").says(2, &["added-4.in"]);
    assert_eq!(desk.read("added-4.in"), "7 7\n");
}

#[test]
fn a_terminal_asks_for_both_texts() {
    let desk = Desk::new();
    let mut add = Background::in_terminal(desk.command("add"));
    add.until("type the input");
    add.types("1 2\n\x04").until("type the answer");
    add.types("3\n\x04").until("added: added-1.in added-1.ans");
    assert_eq!([desk.read("added-1.in"), desk.read("added-1.ans")], ["1 2\n", "3\n"]);
}

#[test]
fn a_problem_validates_and_answers_and_keeps_its_golden_data() {
    needs!("gcc");
    let desk = Desk::new();
    let config = "spec = 'a b: 1..9'\nreference = 'right.c'\n[[tests]]\nname = 'one'\nseed = 1\n";
    desk.c("right.c", ADD).write("whorl.toml", config).run("golden").says(0, &[]);
    desk.pipe("1 10\n", "add").says(1, &["10"]);
    desk.pipe("8 9\n", "add").says(0, &["found/added-1.in"]);
    assert_eq!(desk.read("found/added-1.ans"), "17\n");
    assert_eq!(desk.tests_run("right.c"), "tests/one found/added-1");
    desk.run("golden --check").says(0, &[]);
}

#[test]
fn a_test_without_an_answer_shows_the_output_and_can_still_fail() {
    needs!("gcc");
    let desk = Desk::with_sum();
    desk.write("2.in", "40 2\n").write("Makefile.in", "all:\n").c("a.c", ADD);
    desk.run("judge a.c").says(0, &["output on 2:\n  42", "1 of them with no answer to check"]);
    let tests = &desk.run("judge a.c --json").json()["submissions"][0]["tests"];
    assert_eq!(tests.as_array().unwrap().len(), 2);
    assert!(tests[0]["checked"] == true && tests[1]["checked"] == false);
    assert_eq!(tests[1]["output"], "42\n");
    desk.c("b.c", &format!("{ADD} return a > 9;")).run("judge b.c").says(1, &["RTE on 2"]);

    desk.write("whorl.toml", "[[groups]]\nname = 'all'\ntests = ['*']\npoints = 10\n");
    assert_eq!(desk.tests_run("a.c"), "1");
    desk.run("judge a.c").says(0, &["2.in has no answer"]);
}

#[test]
fn an_input_without_an_answer_changes_no_marks() {
    needs!("gcc");
    let desk = Desk::with_sum();
    desk.c("class/ann/a.c", ADD).c("class/bob/a.c", ADD).write("class/bob/input.txt", "scratch\n");
    assert_eq!(desk.tests_run("class/ann/a.c"), "1");
    desk.write("2.in", "2 2\n").run("judge class").says(0, &["1 test,", "2.in has no answer"]);

    std::fs::remove_file(desk.path("1.ans")).unwrap();
    desk.run("judge class").says(2, &["no tests"]);
    desk.run("judge class/ann/a.c").says(0, &["ran class/ann/a.c: "]).lacks("AC");
}

#[test]
fn a_saved_crash_gains_the_mark_of_a_later_wrong_output() {
    needs!("gcc");
    let desk = Desk::new();
    desk.c("check.c", "return 1;");
    for body in ["abort();", r#"puts("0");"#] {
        desk.c("a.c", body)
            .run("stress a.c --checker check.c --spec 'n: 1..1'")
            .says(1, &["001.in"]);
    }
    desk.expect("a.c --checker check.c", "WA", "");
}

#[test]
fn a_case_that_is_found_again_is_saved_once() {
    needs!("gcc");
    let desk = Desk::new();
    desk.c("right.c", ADD).c("zero.c", r#"puts("0");"#);
    let stress = |spec: &str| desk.run(&format!("stress zero.c --brute right.c --spec '{spec}'"));
    stress("a b: 1..9").says(1, &["saved: found/001.in"]).lacks("already");
    let before = desk.snapshot("found");
    stress("a b: 1..9").says(1, &["already saved", "found/001.in"]);
    assert!(desk.snapshot("found") == before);
    stress("a b: 2..9").says(1, &["found/002.in"]);
}
