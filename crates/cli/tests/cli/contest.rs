//! A folder of problems, each kind of new problem, and tests that stay out of git.

use crate::desk::{ADD, Desk, column, needs};

fn add_problem(desk: &Desk, folder: &str) {
    let settings =
        "spec = \"a b: 1..99\"\n[[tests]]\nname = \"t-{n}\"\neach = \"1..9\"\nseed = 1\n";
    desk.write(&format!("{folder}/whorl.toml"), settings)
        .c(&format!("{folder}/submissions/accepted/a.c"), ADD);
}

/// The cells of a problem's row in the last table.
fn row(out: &str, problem: &str) -> String {
    let line = out.lines().rfind(|line| line.starts_with(problem)).unwrap();
    Vec::from_iter(line.split("  ").map(str::trim).filter(|cell| !cell.is_empty())).join("|")
}

#[test]
fn every_kind_of_new_problem_verifies_and_exports() {
    needs!("g++", "python3");
    let desk = Desk::new();
    for kind in ["plain", "checker", "interactive", "grader"] {
        desk.run(&format!("new round/{kind} --kind {kind}")).says(0, &["8 tests"]);
    }
    let ran = desk.run("verify round");
    ran.says(0, &["4 of 4 problems in order"]).lacks("worth a look");
    assert!(
        row(&ran.out, "round/grader").starts_with("round/grader|ok|8|1 AC, 1 WA|"),
        "{}",
        ran.out
    );

    desk.run("export round --format icpc --out zips").says(0, &["4 of 4 problems in order"]);
    desk.run("verify zips/checker.zip zips/grader.zip zips/interactive.zip").says(0, &["3 of 3"]);
    desk.run("export round --format icpc --out all.zip").says(2, &["name a folder"]);
}

#[test]
fn one_problems_fault_does_not_stop_the_rest() {
    needs!("gcc");
    let desk = Desk::new();
    ["day1/a", "day1/b", "day2/c"].into_iter().for_each(|folder| add_problem(&desk, folder));
    desk.write("day1/a/whorl.toml", "time_limt = 1").write("input.txt", "");
    desk.write("day2/loose/1.in", "1\n").write("day2/loose/1.ans", "1\n");
    desk.c("day2/c/submissions/wrong_answer/right.c", ADD);

    let made = desk.run("golden");
    made.says(2, &["did you mean `time_limit`", "day2/loose is left out", "2 of 3 problems"]);
    assert_eq!(row(&made.out, "day1/b"), "day1/b|updated|9|statement, sample, wrong solution");

    let ran = desk.run("verify");
    ran.says(2, &["1 of 3 problems in order"]);
    assert_eq!(row(&ran.out, "day1/a"), "day1/a|error");
    assert!(row(&ran.out, "day2/c").starts_with("day2/c|failed|9|2 AC|"), "{}", ran.out);
    let report = desk.run("verify --json").json();
    assert_eq!(column(&report["problems"], "path"), ["./day1/a", "./day1/b", "./day2/c"]);
    assert_eq!(report["problems"][2]["missing"], serde_json::json!(["statement", "sample"]));

    desk.run("export --format hydro --out .zips").says(2, &[]);
    assert!(desk.path(".zips/day1-b.zip").is_file());
}

#[test]
fn a_fresh_clone_makes_its_tests_again_as_the_lock_has_them() {
    needs!("gcc");
    let desk = Desk::new();
    add_problem(&desk, "p");
    desk.run("golden p").says(0, &[]);
    let made = desk.snapshot("p");
    let clone = || std::fs::remove_dir_all(desk.path("p/tests")).unwrap();

    clone();
    desk.run("golden p --check").says(1, &["missing tests/t-1.in"]);
    desk.write(".gitignore", "*/tests/\n").run("golden p --check").says(0, &["up to date"]);
    desk.run("verify p").says(0, &["9 tests", "made again"]);
    assert_eq!(desk.snapshot("p"), made);

    clone();
    desk.c("p/submissions/accepted/a.c", &ADD.replace("a + b", "a - b"));
    desk.run("verify p").says(2, &["comes out otherwise than whorl.lock records"]);
    assert!(!desk.path("p/tests").exists());
    desk.run("golden p --check").says(1, &["changed tests/t-1.ans", "whorl.lock"]);
}

#[test]
fn tests_keep_their_names_when_their_count_gains_or_loses_a_digit() {
    needs!("gcc");
    for (before, after, kept, new) in
        [("1..9", "1..10", "t-1", "t-10"), ("1..10", "0..9", "t-01", "t-00")]
    {
        let desk = Desk::new();
        add_problem(&desk, ".");
        let settings = desk.read("whorl.toml");
        desk.write("whorl.toml", settings.replace("1..9\"", &format!("{before}\"")))
            .run("golden")
            .says(0, &[]);
        std::fs::remove_dir_all(desk.path("tests")).unwrap();
        desk.write("whorl.toml", settings.replace("1..9\"", &format!("{after}\"")))
            .run("golden")
            .says(0, &[]);
        assert!([kept, new].iter().all(|name| desk.path(&format!("tests/{name}.in")).is_file()));
    }
}

#[test]
fn a_generator_finds_the_files_that_it_or_its_arguments_name() {
    needs!("gcc");
    let desk = Desk::new();
    let both =
        r#"printf("%c %c\n", fgetc(fopen(argv[1], "r")), fgetc(fopen("lists/b.txt", "r")));"#;
    desk.c("gen.c", both).c("ref.c", ADD).write("a.txt", "1").write("lists/b.txt", "2");
    desk.write(
        "whorl.toml",
        "reference = \"ref.c\"\n[[tests]]\nname = \"t\"\ngenerator = \"gen.c a.txt\"\n",
    );
    for (file, text, input) in
        [("a.txt", "1", "1 2\n"), ("a.txt", "3", "3 2\n"), ("lists/b.txt", "4", "3 4\n")]
    {
        desk.write(file, text).run("golden").says(0, &[]);
        assert_eq!(desk.read("tests/t.in"), input);
    }
}
