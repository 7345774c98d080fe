//! `judge --feedback`.

use crate::desk::{Desk, needs};
use crate::students::{SUM, homework};

fn with_hidden_test() -> Desk {
    let desk = homework();
    desk.write("sum/case-71717.in", "71717 11111\n").write("sum/case-71717.ans", "82828\n");
    desk
}

#[test]
fn a_page_has_its_students_results_and_nothing_of_a_hidden_test() {
    needs!("gcc", "python3");
    let desk = with_hidden_test();
    desk.write("sum/shown.in", "40 2\n").write("sum/shown.ans", "42\n");
    desk.write("sum/hidden/sample.in", "71717 0\n").write("sum/hidden/sample.ans", "71717\n");
    desk.write("sum/whorl.toml", "visible = 'shown'");
    desk.write(
        "class/echo.py",
        "import sys\ntext = input()\nprint('<b>' + text)\nprint(text, file=sys.stderr)",
    );
    desk.write("class/raises.py", "raise Exception(input())");
    desk.write("class/includes.c", format!("#include {:?}", desk.path("sum/case-71717.ans")));
    desk.write("class/right.py", SUM).write("class/RIGHT.c", "").write("roster.txt", "Absent\n");
    desk.run("judge -p sum class --feedback pages --roster roster.txt")
        .says(1, &["wrote 6 pages", "`reference`"]);
    assert!(!desk.read("pages/includes.html").contains("82828"));
    for name in ["echo", "raises", "right-2", "RIGHT", "Absent"] {
        let page = desk.read(&format!("pages/{name}.html"));
        for secret in ["71717", "11111", "82828", "includes", "<script"] {
            assert!(!page.contains(secret), "{name} has {secret}");
        }
    }
    let page = desk.read("pages/echo.html");
    for part in ["Test sample", "Test shown", "40 2", "&lt;b&gt;", "Hidden tests", "echo.py"] {
        assert!(page.contains(part), "{part} is missing from {page}");
    }
    assert!(desk.read("pages/Absent.html").contains("nothing was handed in"));
    desk.run("judge -p sum class --feedback class/pages").says(2, &["beside it"]);
}

#[test]
fn a_checkers_fault_is_not_quoted() {
    needs!("python3");
    let desk = with_hidden_test();
    desk.write("sum/check.py", "import sys\nraise Exception(open(sys.argv[1]).read())");
    desk.write("sum/whorl.toml", "checker = 'check.py'").write("class/ann.py", SUM);
    desk.run("judge -p sum class --feedback pages").says(2, &["71717"]);
    let page = desk.read("pages/ann.html");
    assert!(page.contains("no fault of yours") && !page.contains("71717"), "{page}");
}

/// The numbers of the small failing input on a page.
fn example(desk: &Desk, page: &str) -> Option<Vec<u64>> {
    let page = desk.read(page);
    let input = page.split_once("A small input")?.1.split_once("Input</h4><pre>")?.1;
    Some(input.split_once('<')?.0.split_whitespace().map(|word| word.parse().unwrap()).collect())
}

#[test]
fn a_small_failing_input_is_never_a_hidden_one_nor_made_from_one() {
    needs!("python3");
    let desk = with_hidden_test();
    desk.write("sum/edge.in", "10  0").write("sum/edge.ans", "10\n").write("sum/right.py", SUM);
    desk.write("sum/whorl.toml", "reference = 'right.py'\nspec = 'a: 0..1e5, b: 0..1e5'");
    desk.write("class/ann.py", "a, b = map(int, input().split())\nprint(a % 10 + b)");
    desk.write(
        "class/bo.py",
        "a, b = map(int, input().split())\nprint(a + b + (b * 3 == a // 2 - 2525))",
    );
    desk.run("judge -p sum class --feedback pages").says(1, &[]);
    let found = example(&desk, "pages/ann.html").unwrap();
    assert!(found[0] >= 10 && found != [10, 0] && found.iter().sum::<u64>() <= 12, "{found:?}");

    // Only the hidden test could lead a guess to so large a number.
    desk.write("sum/whorl.toml", "reference = 'right.py'");
    desk.run("judge -p sum class --feedback pages").says(1, &[]);
    assert!(desk.read("pages/bo.html").contains("wrong answer"));
    assert_eq!(example(&desk, "pages/bo.html"), None);
}

#[test]
fn a_page_is_current_and_has_nothing_that_is_meant_for_the_teacher() {
    needs!("python3");
    let desk = Desk::new();
    desk.write("p/a-hidden.in", "0\n").write("p/a-hidden.ans", "Yes\n");
    desk.write("p/sample.in", "1\n").write("p/sample.ans", "Yes\n");
    desk.write("class/ann.py", "print('YES' * (1 // int(input())))")
        .write("class/bo.py", "print('Yes')");
    desk.write("pages/ann.html", "the teacher's own");
    desk.run("judge -p p class --feedback pages").says(1, &[]);
    let page = desk.read("pages/ann-2.html");
    assert!(page.contains("wrong answer. 0 of 2 tests passed"), "{page}");
    assert!(page.contains("only the letter case differs") && !page.contains("--ignore-case"));

    desk.run("judge -p p class/ann.py --feedback pages").says(1, &[]);
    assert!(desk.path("pages/bo.html").exists());
    std::fs::remove_file(desk.path("class/bo.py")).unwrap();
    desk.run("judge -p p class --feedback pages").says(1, &["removed 1 page of an earlier run"]);
    assert!(!desk.path("pages/bo.html").exists());
    assert_eq!(desk.read("pages/ann.html"), "the teacher's own");
}

#[test]
fn a_page_that_the_teacher_has_edited_or_copied_is_kept() {
    needs!("gcc");
    let desk = Desk::new();
    desk.write("p/1.in", "1 2\n").write("p/1.ans", "3\n").c("class/ida.c", "puts(\"3\");");
    let judge = || _ = desk.run("judge -p p class --feedback pages").says(0, &[]);
    judge();
    let page = desk.read("pages/ida.html");
    let edited = page.replace("passed", "passed, well done");
    desk.write("pages/copy.html", &page).write("pages/ida.html", &edited);
    judge();
    assert_eq!([desk.read("pages/copy.html"), desk.read("pages/ida.html")], [page, edited]);
    assert!(desk.read("pages/ida-2.html").contains("passed"));
}
