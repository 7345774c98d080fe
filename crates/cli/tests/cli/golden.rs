//! `golden` and `new`.

use crate::desk::{ADD, Desk, Ran, needs};

const CONFIG: &str = r#"
spec = "a b: 0..99"
reference = "ref.c"
[[tests]]
name = "hand"
[[tests]]
name = "typed"
input = "1 2"
[[tests]]
name = "made-{n}"
each = "9..10"
generator = "gen.c {n}"
[[tests]]
name = "seeded"
seed = 7
"#;

fn problem() -> Desk {
    let desk = Desk::new();
    desk.write("whorl.toml", CONFIG)
        .write("tests/hand.in", "5 5\r\n")
        .c("ref.c", ADD)
        .c("gen.c", r#"printf("%s 1\n", argv[1]);"#);
    desk.run("golden").says(0, &["added   tests/made-09.in", "5 tests, 9 files updated"]);
    desk
}

#[test]
fn check_reports_changed_missing_and_stray_files_and_writes_nothing() {
    needs!("gcc");
    let desk = problem();
    let clean = desk.snapshot("");
    assert_eq!(
        [desk.read("tests/made-10.ans"), desk.read("tests/hand.in"), desk.read("tests/hand.ans")],
        ["11\n", "5 5\r\n", "10\n"]
    );
    desk.run("golden --check").says(0, &["up to date"]);
    desk.write("tests/typed.in", "1 3\n").write("tests/extra.in", "");
    std::fs::remove_file(desk.path("tests/seeded.ans")).unwrap();
    let damaged = desk.snapshot("");
    desk.run("golden --check").says(
        1,
        &[
            "changed tests/typed.in",
            "expected `3`, got `2`",
            "missing tests/seeded.ans",
            "stray   tests/extra.in",
        ],
    );
    assert_eq!(desk.snapshot(""), damaged);
    desk.run("golden").says(0, &["never deleted"]);
    std::fs::remove_file(desk.path("tests/extra.in")).unwrap();
    assert_eq!(desk.snapshot(""), clean);
}

#[test]
fn a_changed_reference_shows_the_diff() {
    needs!("gcc");
    let desk = problem();
    desk.c("ref.c", &ADD.replace("a + b", "a * b"))
        .run("golden")
        .says(0, &["changed tests/hand.ans", r"-  1 │ 10\n", r"+  1 │ 25\n"]);
}

#[test]
fn any_failure_leaves_the_old_data_whole() {
    needs!("gcc");
    let desk = problem();
    let before = desk.snapshot("tests");
    let product = ADD.replace("a + b", "a * b");
    for (file, body, message) in [
        (
            "ref.c",
            &*format!("{product} return a == 10;"),
            "on test made-10, the reference ref.c failed: it ended with exit code 1",
        ),
        ("ref.c", "printf(\"%ld\\n\", time(0));", "the reference is not deterministic"),
        ("gen.c", "puts(\"100 1\");", "2 inputs are not valid: made-09, made-10"),
        ("gen.c", "printf(\"%ld 1\\n\", time(0) % 100);", "the generator is not deterministic"),
    ] {
        desk.c("ref.c", &product).c(file, body).run("golden").says(2, &[message]);
        assert_eq!(desk.snapshot("tests"), before);
    }
}

#[test]
fn only_generated_files_are_deleted_or_replaced() {
    needs!("gcc");
    let desk = problem();
    desk.write("tests/made-10.in", "7 7\n").write("whorl.toml", CONFIG.replace("9..10", "1..1"));
    desk.run("golden").says(0, &["removed tests/made-09.in", "stray   tests/made-10.in"]);
    assert!(!desk.path("tests/made-09.in").exists() && desk.read("tests/made-10.in") == "7 7\n");
    desk.write("whorl.toml", CONFIG.replace("\"hand\"", "\"hand\"\ninput = \"0 0\""))
        .run("golden")
        .says(2, &["hand.in: this input was not generated"]);
    desk.write("whorl.toml", CONFIG.replace("\"typed\"", "\"../../out\""))
        .run("golden")
        .says(2, &["not a path within the folder"]);
}

#[test]
fn without_a_list_the_inputs_that_are_there_get_answers() {
    needs!("gcc");
    let desk = Desk::new();
    desk.write("input1.txt", "1 2\n")
        .write("t/2.in", "2 2\n")
        .write("t/2.out", "")
        .c("submissions/accepted/a.c", ADD);
    desk.run("golden").says(0, &["added   1.ans", "changed t/2.out", "not validated"]);
    desk.run("verify").says(0, &["2 tests", "1 of 1 submission as expected"]);
}

#[test]
fn a_new_problem_works_as_it_is() {
    needs!("g++", "python3");
    let desk = Desk::new();
    desk.run("new sum").says(0, &["8 tests"]);
    desk.run("golden -p sum --check").says(0, &["up to date"]);
    desk.run("verify sum").says(0, &["all inputs valid, 2 of 2 submissions as expected"]);
    desk.run("new sum").says(2, &["not empty"]);
}

#[test]
fn an_edit_by_hand_is_backed_up_and_saved_cases_follow_the_reference() {
    needs!("gcc");
    let desk = problem();
    desk.write("tests/seeded.ans", "my own\n")
        .write("found/001.in", "4 4\n")
        .write("found/001.ans", "0\n");
    let ran = desk.run("golden");
    let copies: Vec<_> = ran
        .out
        .lines()
        .filter_map(|line| Some(desk.read(line.split_once("a copy is in ")?.1)))
        .collect();
    assert_eq!(copies, ["0\n", "my own\n"]);
    assert_eq!(desk.read("found/001.ans"), "8\n");
}

#[test]
fn a_backup_outlasts_the_cache_also_where_there_is_no_data_folder() {
    needs!("gcc");
    let desk = problem();
    for (data, place) in
        [(".data", ".data/whorl/replaced/"), ("ref.c/no-folder", ".whorl-replaced/")]
    {
        desk.write("tests/seeded.ans", "my own\n");
        let mut golden = desk.command("golden");
        golden
            .env("XDG_DATA_HOME", desk.path(data))
            .env("WHORL_CACHE", desk.path("ref.c/no-cache"));
        let ran = Ran::from(golden.output().unwrap());
        let copy = ran
            .says(0, &[place])
            .out
            .lines()
            .find_map(|line| line.split_once("a copy is in "))
            .unwrap()
            .1;
        assert_eq!(desk.read(copy), "my own\n");
    }
    desk.run("golden --check").says(0, &["up to date"]);
}

#[test]
fn a_clone_with_crlf_is_up_to_date_and_still_ours() {
    needs!("gcc");
    let desk = problem();
    for (path, content) in desk.snapshot("") {
        std::fs::write(
            path,
            String::from_utf8(content).unwrap().replace("\r\n", "\n").replace('\n', "\r\n"),
        )
        .unwrap();
    }
    desk.run("golden --check").says(0, &["up to date", "core.autocrlf"]);
    desk.write("whorl.toml", CONFIG.replace("9..10", "9..9").replace("1 2", "2 2"));
    desk.run("golden")
        .says(0, &["removed tests/made-10.in", "changed tests/typed.in"])
        .lacks("a copy is in");
}

#[test]
fn a_new_problem_keeps_git_from_its_line_ends_and_the_users_own_attributes() {
    needs!("python3");
    let desk = Desk::new();
    desk.write("sum/.gitattributes", "*.png binary").run("new sum").says(0, &[]);
    let attributes = desk.read("sum/.gitattributes");
    assert!(
        attributes.starts_with("*.png binary\n") && attributes.contains("\ntests/** -text\n"),
        "{attributes}"
    );
}

#[test]
fn a_typed_answer_stops_a_reference_that_comes_to_disagree() {
    needs!("gcc");
    let desk = Desk::new();
    desk.write("whorl.toml", "reference = 'ref.c'\nspec = 'a b: 0..99'").c("ref.c", ADD);
    desk.write("sample.in", "2 5\n").write("sample.ans", "7 \r\n");
    desk.run("golden").says(0, &[]);

    let before = desk.c("ref.c", "puts(\"8\");").snapshot("");
    desk.run("golden").says(2, &["disagrees with the typed answer", "delete sample.ans"]);
    desk.run("golden --check").says(1, &["sample.ans"]);
    assert_eq!(desk.snapshot(""), before);
    assert_eq!(desk.read("sample.ans"), "7 \r\n");

    desk.write("whorl.toml", "reference = 'ref.c'\n[[tests]]\nname = 'one'");
    desk.write("tests/one.in", "1 2\n").write("tests/one.out", "3\n");
    desk.run("golden").says(2, &["delete tests/one.out"]);
}

#[test]
fn nothing_is_verified_with_a_test_missing_or_no_solution() {
    needs!("gcc");
    let desk = problem();
    desk.run("verify").says(0, &["1 of 1 submission as expected"]);
    std::fs::remove_file(desk.path("tests/seeded.in")).unwrap();
    std::fs::remove_file(desk.path("whorl.lock")).unwrap();
    for line in ["verify", "judge ref.c", "export --format hydro --out .a.zip"] {
        desk.run(line).says(2, &["seeded", "whorl golden"]);
    }
    assert!(!desk.path(".a.zip").exists());

    Desk::with_sum().run("verify").says(2, &["no solution was run"]).lacks("ok:");
}

#[test]
fn the_largest_test_is_near_its_bound_unless_a_smaller_one_is_stored() {
    needs!("gcc");
    let spec = "t: 1..50; repeat t, sum n <= 3000 { n: 2..3000, k: 1..n }";
    let parsed = spec.parse::<whorl_spec::Spec>().unwrap();
    let made = Vec::from_iter((0..40).map(|seed| parsed.generate_largest(seed).unwrap()));
    for largest in &made {
        let text = String::from_utf8_lossy(&largest.input);
        let sizes = text.lines().skip(1).map(|line| line.split(' ').next().unwrap().parse::<u32>());
        assert!(sizes.map(Result::unwrap).sum::<u32>() >= 2400, "{text}");
    }

    let seed = made.iter().position(|largest| largest.unfilled.is_some()).unwrap();
    let desk = Desk::new();
    let test = format!("[[tests]]\nname = 'big'\nseed = {seed}\nmax = true");
    desk.write("whorl.toml", format!("spec = '{spec}'\nreference = 'ref.c'\n{test}"));
    desk.c("ref.c", "puts(\"1\");").run("golden").says(0, &[]).lacks("is small");
    assert_eq!(desk.read("tests/big.in").as_bytes(), made[seed].input);

    let small = made[seed].unfilled.as_ref().unwrap();
    desk.write("tests/big.in", small).run("golden").says(0, &["big is small"]);
    std::fs::remove_file(desk.path("tests/big.in")).unwrap();
    desk.run("golden").says(0, &["big is small"]);
    assert_eq!(desk.read("tests/big.in").as_bytes(), small);
}

#[test]
fn a_reference_and_an_interactor_that_wait_for_each_other_get_no_more_than_the_time_limit() {
    needs!("gcc");
    let desk = Desk::new();
    desk.c("jury.c", "getchar();").c("right.c", "getchar();");
    desk.write("whorl.toml", "time_limit = 0.2\ninteractor = 'jury.c'\nreference = 'right.c'\n[[tests]]\nname = 't'\ninput = '1'\n");
    let ran = desk.run("golden");
    let waited = regex::Regex::new(r"stopped after (\d+)\.\d+ s by the wall clock").unwrap();
    assert!(
        waited.captures(&ran.says(2, &[]).err).unwrap()[1].parse::<u32>().unwrap() < 30,
        "{}",
        ran.err
    );
}
