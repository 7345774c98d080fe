//! Checkers that keep to no convention, and those that read files of their own.

use crate::desk::{Desk, needs};

/// The task is to print two numbers whose sum is the input.
fn with_checker(decision: &str) -> Desk {
    let desk = Desk::new();
    desk.write("1.in", "9\n").write("1.ans", "4 5\n").write("whorl.toml", "checker = 'check.py'");
    let reading = "import sys\nn = int(open(sys.argv[1]).read())\na, b = map(int, open(sys.argv[2]).read().split())\nok = a + b == n";
    desk.write("check.py", format!("{reading}\n{decision}\n"));
    desk.write("right.py", "print(1, int(input()) - 1)");
    desk.write("wrong.py", "n = int(input())\nprint(n // 2, n // 2)");
    desk
}

#[test]
fn a_verdict_that_is_printed_or_asserted_is_honoured() {
    needs!("python3");
    for decision in [
        "print('OK' if ok else 'WA: another sum')",
        "print('YES' if ok else 'NO')",
        "print('correct' if ok else 'Wrong answer', file=sys.stderr)",
        "assert ok, 'another sum'",
        "sys.exit(sum(map(int, sys.stdin.read().split())) != n)",
        "print(a % 2)\nsys.exit(0 if ok else 1)",
        "print('wrong sums are rejected')\nsys.exit(0 if ok else 1)",
    ] {
        let desk = with_checker(decision);
        assert_eq!(
            [desk.verdict("right.py").0, desk.verdict("wrong.py").0],
            ["AC", "WA"],
            "{decision}"
        );
    }
}

#[test]
fn a_checker_whose_words_are_unclear_gives_no_mark() {
    needs!("python3");
    for (decision, cause) in [
        ("print(1.0 if ok else 0.0)", "prints a score"),
        ("print('fine' if ok else 'not fine')", "prints its verdict"),
        ("print('No errors found' if ok else 'Error')", "prints its verdict"),
        ("sys.exit(ok)", "exits with 1 for the answer"),
        ("assert n < 5", "AssertionError"),
    ] {
        with_checker(decision).run("judge wrong.py").says(2, &[cause]).lacks("AC ");
    }
}

#[test]
fn a_checker_that_would_pass_everything_passes_nothing() {
    needs!("python3");
    let desk = with_checker("sys.exit(not ok)");
    desk.write("check.py", desk.read("check.py").replace("argv[2]", "argv[3]"));
    desk.run("judge wrong.py").says(2, &["the answer in place of the output"]);

    let desk = with_checker("ok or print('sum mismatch')");
    desk.write("zero.py", "print(0, 0)");
    desk.run("stress zero.py --spec 'n: 2..9' --cases 5").says(2, &["prints its verdict"]);
}

#[test]
fn a_failed_assertion_is_a_failure_of_a_stress_test() {
    needs!("python3");
    let desk = with_checker("assert ok, 'another sum'");
    desk.run("stress wrong.py --brute right.py --seed 1 --out a").says(1, &["another sum"]);
    desk.run("stress wrong.py --seed 1 --out b").says(1, &["likely", "another sum"]);
    let desk = with_checker("assert n < 10");
    desk.run("stress right.py --seed 1 --cases 30").says(0, &["passed over as a bad guess"]);
}

#[test]
fn results_are_not_reused_after_a_file_that_the_jury_may_read_has_changed() {
    needs!("python3");
    let slack = "int(open(__file__.replace('check.py', 'data/') + 'slack%d' % 1).read())";
    let desk = with_checker(&format!("sys.exit(abs(a + b - n) > {slack})"));
    desk.write("data/slack1", "0").write("class/ann.py", desk.read("wrong.py"));
    desk.run("judge class --csv marks.csv").says(1, &["WA"]);
    desk.run("judge class --csv marks.csv").says(1, &["1 unchanged"]);
    desk.write("data/slack1", "1");
    desk.run("judge class --csv marks.csv").says(0, &["AC"]);
}
