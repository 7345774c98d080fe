//! Several problems in one table.

use crate::desk::{Desk, column, needs};
use crate::students::{SUM, homework};

const MAX: &str = "print(max(map(int, input().split())))\n";

pub(crate) fn two_problems() -> Desk {
    let desk = homework();
    desk.write("sum/zero.in", "0 0\n").write("sum/zero.ans", "0\n");
    desk.write("max/easy/1.in", "1 2\n").write("max/easy/1.ans", "2\n");
    desk.write("max/hard/1.in", "5 2\n").write("max/hard/1.ans", "5\n").write(
        "max/whorl.toml",
        "[[groups]]\nname = 'easy'\ntests = ['easy/*']\npoints = 4\n\
         [[groups]]\nname = 'hard'\ntests = ['hard/*']\npoints = 6\nrequires = ['easy']",
    );
    desk
}

#[test]
fn each_file_goes_to_the_problem_of_its_name_and_the_scores_add_up() {
    needs!("python3");
    let desk = two_problems();
    desk.write("class/ann/sum/sum.py", SUM).write("class/ann/Max/main.py", MAX);
    desk.write("class/bo/SUM.py", "print(0)").write("class/bo/max.py", "print(2)");
    desk.write("class/cy/task1_sum.py", SUM).write("class/cy/summary.py", MAX);
    desk.write("class/di-max.py", MAX).write("class/di-sum.py", SUM);
    let ran = desk.run("judge -p sum -p max class --csv marks.csv");
    ran.says(
        1,
        &["WA 1/2", "WA 4/10", "5/12", "2 of 4 students", "cy: max: no file or folder has"],
    );
    assert_eq!(
        desk.cells("marks.csv", "student|verdict|score|max_score|sum score|max score|total|file"),
        [
            "ann|AC|12|12|2|10|12|sum: sum/sum.py; max: Max/main.py",
            "bo|WA|5|12|1|4|5|sum: SUM.py; max: max.py",
            "cy||2|12|2||2|sum: task1_sum.py",
            "di|AC|12|12|2|10|12|sum: di-sum.py; max: di-max.py",
        ]
    );
    let report = desk.run("judge -p sum -p max class --json").json();
    assert_eq!(column(&report["submissions"], "problem")[3..5], ["sum", "max"]);
    assert_eq!(report["students"][1]["score"], 5.0);
    desk.run("judge -p sum -p max class/ann").says(0, &["1 of 1 student"]);
    desk.run("judge -p sum -p max class/bo/SUM.py class/bo/max.py").says(1, &["5/12"]);
    desk.run("judge -p sum -p ./sum class").says(2, &["two problems are called sum"]);
}

#[test]
fn a_download_for_each_problem_makes_one_row_for_each_student() {
    needs!("python3");
    let desk = two_problems();
    desk.zip("CS1-Sum-11.zip", &[("Ann_1_assignsubmission_file/a.py", SUM)]);
    desk.zip("CS1-Max-12.zip", &[("Ann_9_assignsubmission_file/a.py", MAX)]);
    desk.run("judge -p sum -p max CS1-Sum-11.zip CS1-Max-12.zip").says(0, &["12/12", "1 of 1"]);
}

#[test]
fn a_fault_of_the_jury_leaves_no_total() {
    needs!("gcc", "python3");
    let desk = two_problems();
    desk.c("sum/checker.c", "return 3;").write("sum/whorl.toml", "checker = 'checker.c'");
    desk.write("class/ann/sum.py", SUM).write("class/ann/max.py", MAX);
    desk.run("judge -p sum -p max class --csv marks.csv").says(2, &["ann: sum:"]);
    assert_eq!(desk.cells("marks.csv", "max score|total|score"), ["10||"]);
}

#[test]
fn tests_are_points_only_where_all_are_run() {
    needs!("python3");
    let desk = two_problems();
    desk.write("class/ann.py", "print(0)").write("class/bo.py", "print(");
    for (flag, scores) in [("", ["|", "|"]), ("--all", ["1|2", "0|2"])] {
        desk.run(&format!("judge -p sum class --csv marks.csv {flag}")).says(1, &[]);
        assert_eq!(desk.cells("marks.csv", "score|max_score"), scores);
    }
}

#[test]
fn a_starter_file_is_no_student_and_a_helper_serves_each_problem() {
    needs!("gcc");
    let desk = two_problems();
    let calling = crate::desk::ADD.replace("a + b", "plus(a, b)");
    desk.c("class/sum.c", "").write("class/max.pdf", "").c("class/bo/max.c", "");
    desk.c_with("class/ann/sum.c", "long plus(long, long);", &calling);
    desk.write("class/ann/helper.c", "long plus(long a, long b) { return a + b; }");
    desk.run("judge -p sum -p max class --csv marks.csv")
        .says(1, &["class/sum.c: it has a problem's name"]);
    assert_eq!(desk.cells("marks.csv", "student|sum verdict|max verdict"), ["ann|AC|", "bo||WA"]);
}
