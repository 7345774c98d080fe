//! A statement beside the samples, and the questions that are left without one.

use crate::background::Background;
use crate::desk::{Desk, needs};

const STATEMENT: &str = "Input\nThe first line contains an integer n (2 ≤ n ≤ 100).\n\
    The second line contains n integers w_1, …, w_n (1 ≤ w_i ≤ 10^9).\nOutput\nPrint the sum of the first two.\n";

/// Reads a list, and prints an expression.
fn printing(expression: &str) -> String {
    format!(
        r#"static long a[999]; long n; scanf("%ld", &n); for (long i = 0; i < n; i++) scanf("%ld", a + i); printf("%ld\n", (long)({expression}));"#
    )
}

/// `right.c` differs from the brute force only for one value, and `narrow.c` for large ones.
fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("1.in", "3\n20 50 20\n").write("1.ans", "70\n");
    desk.c("brute.c", &printing("a[0] + a[1]")).c("right.c", &printing("a[0] + a[1 % n]"));
    desk.c("narrow.c", &printing("(short)(a[0] + a[1])"));
    desk
}

const STRESS: &str = "stress right.c --seed 1 --cases 300";

#[test]
fn with_the_statement_a_right_program_passes_and_a_wrong_one_fails_within_it() {
    needs!("gcc");
    let desk = desk();
    desk.write("Statement.TXT", format!("\u{feff}{}", STATEMENT.replace('\n', "\r\n")));
    let parts = [
        "the answers come from brute.c",
        "w[n]: 1..1e9  # 1 ≤ w_i ≤ 10^9",
        "No failure in 300 cases",
    ];
    desk.run(STRESS).says(0, &parts).lacks("Question");
    desk.run("stress narrow.c --seed 1 --cases 300")
        .says(1, &["input:\n  2\n", "expected `32768`"]);

    // A condition below the statement's own bound is no fact to remember.
    desk.run(&format!("{STRESS} --require 'n <= 8'")).says(0, &["n: 2..8"]).lacks("is kept");
    let spec = desk.run("infer").says(0, &["n: 2..100     # 2 ≤ n ≤ 100"]).out.clone();
    desk.write("input.spec", spec).run("validate --spec input.spec 1.in found/001.in").says(0, &[]);
}

#[test]
fn the_statement_may_be_named_piped_or_given_as_the_spec() {
    needs!("gcc");
    let desk = desk();
    desk.write("task.html", STATEMENT.replace('\n', "<br>"));
    let spec = "n: 2..100\nw[n]: 1..1e9\n";
    assert_eq!(desk.run("infer --statement task.html --json").json()["spec"], spec);
    assert_eq!(desk.pipe(STATEMENT, "infer 1.in --statement - --json").json()["spec"], spec);
    let report =
        desk.run(&format!("{STRESS} --spec '2 <= n <= 100, 1 <= w_i <= 1e9' --json")).json();
    assert_eq!(report["guess"]["spec"], spec);

    desk.run("gen --spec '7 ≤ n ≤ 7' --seed 1").says(0, &["7\n"]);
    desk.run("gen --spec 'n: 1..; require n <= 5'").says(2, &["expected a number"]);
    desk.write("task.pdf", "%PDF").run("infer --statement task.pdf").says(2, &["copy its text"]);
    desk.write("long.txt", "n ".repeat(1 << 20))
        .run("infer --statement long.txt")
        .says(2, &["at most 1 MiB"]);
}

#[test]
fn a_failure_beside_a_sentence_that_was_not_understood_is_a_question() {
    needs!("gcc");
    let desk = desk();
    let promise = "It is guaranteed that the answer is a small one.";
    desk.write("statement.md", STATEMENT.replace("Output", &format!("{promise}\nOutput")));
    assert_eq!(desk.run("infer --json").json()["unread"][0], promise);

    let report = desk.run("stress narrow.c --seed 1 --cases 300 --json").says(0, &[]).json();
    assert!(report["failure"].is_null());
    assert!(report["beyond_guess"]["question"].as_str().unwrap().contains(promise));
    assert_eq!(report["beyond_guess"]["input_path"], "found/question-001.txt");
    desk.run("stress narrow.c --seed 1 --cases 300 --require 'sum(w) <= 40000'").says(1, &["WA"]);
}

#[test]
fn an_answer_by_flag_is_remembered() {
    needs!("gcc");
    let parts = [
        "No sure failure",
        "WA where n = 1",
        "if it does: add --require 'n >= 1'",
        "if not: add --require 'n >= 3'",
    ];
    let [allowing, forbidding] = [desk(), desk()];
    allowing.run(STRESS).says(0, &parts);
    allowing.run(&format!("{STRESS} --require 'n >= 1'")).says(1, &["kept in found/require.txt"]);
    allowing.run(STRESS).says(1, &["your answer `n >= 1`", "input:\n  1\n"]);

    forbidding.run(&format!("{STRESS} --require 'n >= 2'")).says(0, &["No failure"]);
    forbidding.run(STRESS).says(0, &["No failure"]).lacks("Question");
    forbidding.run(&format!("{STRESS} --require 'z > 1'")).says(2, &["whose names are n, a"]);
    assert!(!forbidding.read("found/require.txt").contains("z >"));
}

#[test]
fn at_a_terminal_one_key_answers() {
    needs!("gcc");
    for (key, status, remembered) in [("y", 1, "n >= 1\n"), ("n", 0, "n >= 3\n")] {
        let desk = desk();
        let mut whorl = Background::in_terminal(desk.command(STRESS));
        whorl.until("Press y or n");
        whorl.types(key).until(if key == "y" { "found/001.in" } else { "No failure" });
        assert_eq!(whorl.status(), Some(status));
        assert!(desk.read("found/require.txt").ends_with(remembered));
    }
}

#[test]
fn in_a_folder_of_several_problems_each_has_its_own_statement_and_answers() {
    needs!("gcc");
    let desk = Desk::new();
    for problem in ["a", "b"] {
        desk.write(&format!("{problem}1.in"), "3\n20 50 20\n")
            .write(&format!("{problem}1.ans"), "70\n");
        desk.c(&format!("{problem}.c"), &printing("a[0] + a[1 % n]"))
            .c(&format!("{problem}_brute.c"), &printing("a[0] + a[1]"));
    }
    desk.write("a.statement.txt", STATEMENT).write("statement.txt", STATEMENT);
    desk.run("stress a.c --seed 1 --cases 300").says(0, &["a_brute.c", "Read from the statement"]);
    desk.run("stress b.c --seed 1 --cases 300 --require 'n >= 1'")
        .says(1, &["Guessed from", "require-b.txt"]);
    desk.run("stress a.c --seed 1 --cases 300").says(0, &["No failure"]);
}

#[test]
fn the_reference_is_asked_which_layout_it_reads() {
    needs!("gcc");
    for (width, layout) in [("n", "[n]"), ("3", ", z: ")] {
        let desk = Desk::new();
        let body = format!(
            r#"int n, v; scanf("%d", &n); for (int i = 0; i < n * {width}; i++) scanf("%d", &v); puts("1");"#
        );
        desk.write("1.in", "3\n50 10 20\n70 70 30\n40 60 20\n").c("brute.c", &body);
        desk.run("infer").says(0, &[layout]);
    }
}

#[test]
fn a_case_that_is_known_to_be_allowed_needs_no_question() {
    needs!("gcc");
    let desk = desk();
    desk.write(
        "statement.txt",
        STATEMENT.replace("Output", "It is guaranteed that an answer exists.\nOutput"),
    );
    let stress = "stress narrow.c --seed 1 --cases 300";
    desk.run(stress).says(0, &["Question", "an answer exists"]);

    desk.write("found/001.in", "2\n40000 1\n").write("found/001.guess", "");
    desk.run(stress).says(0, &["Question"]);
    std::fs::remove_file(desk.path("found/001.guess")).unwrap();
    desk.run(stress).says(1, &["40000 1", "expected `40001`"]);
}
