//! Folders as contestants keep them, and what their editors need.

use serde_json::json;

use crate::desk::{ADD, Desk, column, needs};

/// Each source adds, and each test is `1 2` with the answer `3`.
fn folder_with(sources: &str, tests: &str) -> Desk {
    let desk = Desk::new();
    for name in sources.split(' ') {
        desk.c(name, ADD);
    }
    for name in tests.split_whitespace() {
        desk.write(&format!("{name}.in"), "1 2\n").write(&format!("{name}.ans"), "3\n");
    }
    desk
}

#[test]
fn a_solution_gets_its_own_tests_and_those_of_no_one() {
    needs!("gcc");
    for (sources, tests, solution, wanted) in [
        ("A.c B.c", "A1 a_2 B1 1", "A.c", "1 A1 a_2"),
        ("A.c B.c", "A/1 B/1 tests/B-big", "B.c", "B/1 tests/B-big"),
        ("A.c A_slow.c B.c", "A1 B1", "A_slow.c", "A1"),
        ("A.c B.c fast.c", "A1 B1", "fast.c", "A1 B1"),
        ("C1.c C2.c", "C1_1 C2_1", "C2.c", "C2_1"),
        ("a.c ab.c", "a1 ab1", "a.c", "a1"),
        ("A.c A_fast.c B.c", "A1 A_fast1 B1", "A_fast.c", "A1 A_fast1"),
        ("C.c C2.c", "C_1 C2_1", "C2.c", "C2_1"),
        ("A_Two_Sum.c B_Product.c", "A1 B1", "A_Two_Sum.c", "A1"),
        ("A_One.c A_Two.c", "A_One_1 A_Two_1", "A_Two.c", "A_Two_1"),
        ("1850A.c 1850B.c", "A1 B1", "1850B.c", "B1"),
        ("abc300_a.c abc300_b.c", "a/sample-1 b/sample-1", "abc300_b.c", "b/sample-1"),
        ("A/main.c B/main.c", "A/test/1 B/test/1", "B/main.c", "B/test/1"),
        ("1.c 2.c", "1 2", "1.c", "1 2"),
        ("sol.c test.c gen.c", "sol1 test1 gen1", "sol.c", "gen1 sol1 test1"),
    ] {
        assert_eq!(folder_with(sources, tests).tests_run(solution), wanted, "{sources}; {tests}");
    }
    let desk = folder_with("A.c B.c C.c", "A1 B1");
    desk.run("judge A.c").says(0, &["the tests of B.c are left out"]);
    desk.run("judge C.c").says(2, &["no tests for this solution"]);
    desk.run("judge A.c B.c --csv marks.csv").says(0, &["all get the same tests", "2 tests"]);
    folder_with("A.c", "A1 B1").run("judge A.c").says(0, &["the tests of B are left out"]);
    desk.write("B1.ans", "4\n");
    let both = desk.run("judge A.c B.c --json").says(1, &[]).json();
    assert_eq!(column(&both["submissions"], "verdict"), ["AC", "WA"]);
}

#[test]
fn a_student_cannot_choose_the_tests_or_the_limits() {
    needs!("gcc");
    let desk = folder_with("class/easy.c class/hard.c", "easy1 hard1");
    let cph = json!({"name": "x", "timeLimit": 9000, "tests": [{"input": "1 2", "output": "3"}]});
    desk.write("class/.cph/.easy.c_0.prob", cph.to_string());
    for line in ["class/easy.c", "class/easy.c class/hard.c", "class"] {
        assert_eq!(desk.tests_run(line), "easy1 hard1", "{line}");
    }
    desk.run("judge class/easy.c").says(0, &["2 tests, 2 s", "read only with -p class"]);
    let desk = folder_with("easy.c hard.c right.c", "easy1 hard1");
    assert_eq!(
        desk.write("whorl.toml", "reference = 'right.c'").tests_run("easy.c"),
        "easy1 hard1"
    );
}

#[test]
fn what_is_found_or_added_stays_with_its_solution() {
    needs!("gcc");
    let desk = folder_with("A.c B.c A_brute.c", "A1 B1");
    desk.c("A.c", r#"puts("3");"#).write("B1.in", "2 1\nword\n");
    desk.run("stress A.c --brute A_brute.c --seed 1").says(1, &["from 1 input", "found/001.in"]);
    desk.pipe("5 5\n", "add").says(2, &["--for", "A.c, B.c"]);
    desk.pipe("5 5\n", "add --for B.c").says(0, &["B_added-1.in"]);
    desk.pipe("6 6\n", "add --for A_brute.c").says(0, &["A_added-1.in"]);
    assert_eq!(desk.tests_run("A.c"), "A1 A_added-1 found/001");
    assert_eq!(desk.tests_run("B.c"), "B1 B_added-1");
}

#[test]
fn patterns_choose_tests() {
    needs!("gcc");
    let desk = folder_with("A.c B.c", "1 12 big-1 A7 B7");
    for (flags, wanted) in [
        ("--test 1", "1"),
        ("--test 1.in", "1"),
        ("--test 'BIG*' --test 12", "12 big-1"),
        ("--test ig", "big-1"),
        ("--test 7", "A7"),
        ("--test B7", "B7"),
    ] {
        assert_eq!(desk.tests_run(&format!("A.c {flags}")), wanted, "{flags}");
    }
    desk.run("judge A.c --test none").says(2, &["`none` matches none of 1, 12"]);
    desk.write("whorl.toml", "[[groups]]\nname = 'all'\ntests = ['*']\npoints = 10\n");
    assert_eq!([desk.score("A.c"), desk.score("A.c --test 1")], ["AC 10/10", "AC -/-"]);
}

#[test]
fn the_tests_of_cph_come_with_their_limits() {
    needs!("gcc");
    let desk = folder_with("A.c B.c", "B_1");
    let task = |answer: &str| {
        json!({
            "name": "A", "timeLimit": 1500, "memoryLimit": 64, "srcPath": desk.path("A.c"),
            "tests": [
                {"id": 1, "input": "1 2\r\n", "output": answer},
                {"id": 2, "input": "", "output": ""},
                {"id": 3, "input": "5 5\n", "output": ""},
            ],
        })
    };
    let file = ".cph/.A.c_9e107d9d372bb6826bd81d3542a419d6.prob";
    desk.write(file, format!("\u{feff}{}", task("3")));
    // From before the folder was moved.
    let old =
        json!({"name": "A", "srcPath": "/old/A.c", "tests": [{"input": "0 0", "output": "1"}]});
    desk.write(".cph/.A.c_0.prob", old.to_string());
    desk.run("judge A.c").says(0, &["1.5 s, 64 MiB", "output on cph/3:\n  10"]);
    assert_eq!([desk.tests_run("A.c"), desk.tests_run("B.c")], ["cph/1 cph/3", "B_1"]);
    assert_eq!(desk.c("A_slow.c", ADD).tests_run("A_slow.c"), "cph/1 cph/3");
    desk.run("judge .").says(0, &["the tests that an editor keeps here count only"]);
    desk.run("judge A.c --time-limit 3").says(0, &["3 s, 64 MiB"]);
    desk.write(file, task("4").to_string()).run("judge A.c").says(1, &["WA on cph/1"]);
    desk.write("whorl.toml", "reference = 'B.c'").run("judge A.c B.c").says(1, &["WA on cph/1"]);
    desk.write(file, "{").run("judge A.c").says(2, &[file]);
}

#[test]
fn both_layouts_of_competitest_are_read() {
    needs!("gcc");
    let desk = folder_with("a.c b.c", "");
    desk.write("a_input0.txt", "1 2\n").write("a_output0.txt", "3\n");
    let case = b"\x82\xa5input\xa42 2\n\xa6output\xa24\n";
    for (start, wanted) in [(&b"\x81\x00"[..], "competitest/0"), (b"\x91", "competitest/1")] {
        desk.write("b.testcases", [start, case].concat()).expect("b.c", "AC", "");
        assert_eq!([desk.tests_run("a.c"), desk.tests_run("b.c")], ["a_case0", wanted]);
    }
    desk.write("b.testcases", "text").run("judge b.c").says(2, &["b.testcases"]);
}

#[test]
fn all_of_stderr_is_there_for_a_person_and_an_editor() {
    needs!("gcc");
    let desk = Desk::with_sum();
    let debug = r#"for (int i = 0; i < 30000; i++) fprintf(stderr, "step %d\n", i);"#;
    desk.c("a.c", &format!(r#"{debug} fputs("\033[2J", stderr); {ADD}"#));
    desk.run("judge a.c").says(0, &["-v shows all"]).lacks("step 0");
    let shown = desk.run("judge a.c -v");
    assert_eq!(shown.says(0, &[]).lacks("\x1b").out.matches("step ").count(), 30000);

    desk.write("2.in", "2 2\n").write("2.ans", "5\n");
    let tests = &desk.run("judge a.c -v --json").json()["submissions"][0]["tests"];
    let texts = ["input", "expected", "output"].map(|field| column(tests, field));
    assert_eq!(texts, [["1 2\n", "2 2\n"], ["3\n", "5\n"], ["3\n", "4\n"]]);
    assert_eq!(column(tests, "stderr")[0].lines().count(), 30001);
    assert!(tests[1]["line"] == 1 && tests[1]["cut"] == json!([]));
    assert!(desk.run("judge a.c --json").json()["submissions"][0]["tests"][0]["stderr"].is_null());
}

#[test]
fn the_tests_of_a_problem_without_a_source_are_not_anothers() {
    needs!("python3");
    let desk = Desk::new();
    for (test, answer) in [("A1", "1"), ("B1", "2"), ("t1", "1")] {
        desk.write(&format!("{test}.in"), "").write(&format!("{test}.ans"), answer);
    }
    desk.write("A.py", "print(1)").write("sol.py", "print(1)");
    desk.run("judge A.py").says(0, &["the tests of B are left out", "2 of 2 tests passed"]);
    assert_eq!(desk.tests_run("sol.py"), "A1 B1 t1");
}
