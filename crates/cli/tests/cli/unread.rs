//! What would change a verdict is named where it is not honoured.

use crate::desk::{ADD, Desk, MODERN, needs};

fn package(yaml: &str) -> Desk {
    let desk = Desk::new();
    desk.write("problem.yaml", yaml)
        .icpc_test("secret/1", "1 2\n", "3\n")
        .c("submissions/accepted/a.c", ADD);
    desk
}

#[test]
fn in_a_plain_folder() {
    needs!("gcc");
    let group = "[[groups]]\nname = \"g\"\ntests = [\"1\"]\npoints = 100\n";
    for (name, content, warning) in [
        ("config.yaml", "theme: dark\n", "config.yaml is not read; if it holds Hydro's"),
        ("Config.yml", "", "Luogu's"),
        ("whorl.toml.txt", "", "is it meant to be whorl.toml?"),
        ("problem.yml", "", "is it meant to be problem.yaml?"),
        ("chk.cc", "", "chk.cc is not used"),
        ("whorl.toml", group, "test 2 is in no [[groups]]"),
        ("whorl.toml", "tolerance = 1e6\n", "did you mean 1e-6?"),
    ] {
        let desk = Desk::with_sum();
        desk.write("2.in", "2 2\n").write("2.ans", "4\n").c("a.c", ADD);
        assert_eq!(desk.run("judge a.c").err, "");
        desk.write(name, content).run("judge a.c").says(0, &[warning]);
    }
    let desk = Desk::with_sum();
    desk.c("a.c", ADD)
        .c("check.c", "")
        .run("judge a.c --checker check.c")
        .says(0, &[])
        .lacks("warning");
}

#[test]
fn in_an_icpc_package() {
    needs!("gcc");
    let with = |keys: &str| format!("{MODERN}{keys}");
    for (name, content, command, warning) in [
        ("problem.yaml", &*with("  memroy: 9\n"), "judge", "`memroy` is not a key"),
        ("problem.yaml", &with("validator_flag: x\n"), "judge", "`validator_flag` is not a key"),
        (
            "data/secret/test_group.yaml",
            "output_validator_arg: [x]",
            "judge",
            "`output_validator_arg` is not a key",
        ),
        ("data/secret/1.yaml", "arg: [x]", "golden --check", "`arg` is not a key"),
        ("data/secret/test_group.yaml", "max_score: 9", "judge", "does not say `type: scoring`"),
        (
            "data/testdata.yaml",
            "grader_flags: ignore_sample",
            "judge",
            "`ignore_sample` is not read",
        ),
        (
            "data/secret/1.yaml",
            "input_validator_args: {v: [1]}",
            "judge",
            "`v` is no input validator",
        ),
        ("data/secret/test_group.yml", "", "judge", "test_group.yml is not read"),
        ("data/secret/testgroup.yaml", "", "judge", "testgroup.yaml is not read"),
        ("data/secret/2.in.txt", "", "judge", "2.in.txt is not read"),
        ("test_group.yaml", "", "judge", "its place is within data/"),
        ("output_validator.py", "", "judge", "is it meant to be output_validator?"),
        ("input_validator/v.py", "", "verify", "is it meant to be input_validators?"),
        ("checker/c.py", "", "judge", "checker is not used"),
        ("submissions/b.c", "", "verify", "b.c is not run"),
        ("problem.xml", "", "judge", "problem.xml is not read"),
        ("data/invalid_answer/1.in", "", "verify", "data/invalid_answer"),
        ("submissions/submissions.yaml", "accepted: {message: x}", "verify", "the `message`"),
        (
            "submissions/submissions.yaml",
            "acepted: {permitted: [WA]}",
            "verify",
            "`acepted` matches no submission",
        ),
    ] {
        let desk = package(MODERN);
        let source = if command == "judge" { "submissions/accepted/a.c" } else { "" };
        desk.write(name, content).run(&format!("{command} {source}")).says(0, &[warning]);
    }
    assert_eq!(package(MODERN).run("verify").says(0, &[]).err, "");
}

#[test]
fn rules_that_are_not_read_give_no_verdict_until_they_are_stated() {
    needs!("gcc");
    let plain = |name, content, cause| (Desk::with_sum(), name, content, cause);
    let packaged = |name, content, cause| (package(MODERN), name, content, cause);
    for (desk, name, content, cause) in [
        plain("problem.conf", "n_tests 1\n", "UOJ's settings"),
        plain("problem.json", r#"{"time_limit": 1}"#, "tps's settings"),
        plain("config", "[task]\n", "pisek's settings"),
        plain("round.cdf", "{}", "Lemon's settings"),
        packaged("static_validator/v.py", "", "static_validator is not run"),
        packaged("domjudge-problem.ini", "special_compare = float", "`special_compare` names"),
    ] {
        desk.c("a.c", ADD).write(name, content);
        desk.run("judge a.c").says(2, &[cause, "--time-limit"]).lacks("AC");
        desk.run("judge a.c --time-limit 1").says(0, &[cause]);
    }

    // Other tools have files of these names too.
    let desk = Desk::with_sum();
    desk.c("a.c", ADD).write("task.yaml", "build: make\n").write("config", "[core]\n");
    assert_eq!(desk.run("judge a.c").says(0, &[]).err, "");
}

#[test]
fn no_verdict_is_given_without_a_checker_that_seems_to_be_meant() {
    needs!("gcc");
    let desk = Desk::new();
    desk.write("p/1.in", "1 2\n").write("p/1.ans", "3\n").c("class/a.c", ADD);
    desk.c("p/chk.c", "return !fopen(argv[2], \"r\");");
    desk.run("judge -p p class").says(2, &["chk.c looks like a checker"]);
    for settled in ["--checker p/chk.c", "--mode lines"] {
        desk.run(&format!("judge -p p class {settled}")).says(0, &[]);
    }

    for setting in [r#""interactive": true"#, r#""customCheckerPath": "check.py""#] {
        let tests = r#""tests": [{"input": "1 2", "output": "3"}]"#;
        desk.write("class/.cph/.a.c_0.prob", format!(r#"{{"name": "A", {setting}, {tests}}}"#));
        desk.run("judge -p class class/a.c").says(2, &["cph", "--checker or --interactor"]);
        desk.run("judge -p class class/a.c --mode lines").says(0, &[]);
    }
}

#[test]
fn a_test_that_cannot_be_read_is_not_passed_over() {
    needs!("gcc");
    let desk = Desk::with_sum();
    std::os::unix::fs::symlink("gone", desk.c("a.c", ADD).path("2.in")).unwrap();
    desk.run("judge a.c").says(2, &["cannot be read", "2.in"]);
}

#[test]
fn a_file_whose_name_the_format_forbids_is_ignored_by_name() {
    needs!("gcc");
    let desk = package(MODERN);
    desk.icpc_test("secret/1 copy", "1 2\n", "4\n").c("submissions/accepted/a copy.c", "");
    desk.c("input_validators/v (old).c", "return 43;");
    desk.run("verify").says(
        0,
        &["1 test,", "1 copy.in is ignored", "a copy.c is ignored", "v (old).c is ignored"],
    );
}

#[test]
fn a_file_that_nests_too_deep_or_grows_too_much_is_refused() {
    let nested = format!("name: {}{}", "[".repeat(100_000), "]".repeat(100_000));
    let doubling: String =
        (1..40).map(|level| format!("k{level}: &k{level} [*k{0}, *k{0}]\n", level - 1)).collect();
    for yaml in
        [nested, format!("name:\n{}x", "- ".repeat(100_000)), format!("k0: &k0 x\n{doubling}")]
    {
        package(&yaml).run("verify").says(2, &["problem.yaml"]);
    }
    let desk = package(&format!("{MODERN}constants: {{k: {}}}\n", "x".repeat(100_000)));
    desk.write("data/secret/1.yaml", format!("hint: a{}", "{{k}}".repeat(100_000)));
    desk.run("verify").says(2, &["1.yaml: its constants add more than the limit"]);
}

#[test]
fn a_flag_without_effect_gets_a_warning() {
    needs!("gcc", "python3");
    let desk = Desk::with_sum();
    desk.write("whorl.toml", "reference = \"a.c\"\n").c("a.c", ADD).write("a.py", "print(3)\n");
    desk.c("yes.c", "").write("bare/.keep", "");
    for (line, warning) in [
        ("golden --check --mode tokens", "--mode has no effect"),
        ("golden --check --time-limit 1", "--time-limit has no effect"),
        ("golden --check --memory-limit 64", "--memory-limit has no effect"),
        ("solve 1.in --tolerance 0.1", "--tolerance has no effect"),
        ("judge a.py --sanitize", "--sanitize has no effect"),
        ("judge a.c --convention icpc", "the convention has no effect"),
        ("judge a.c --checker yes.c --mode exact", "the mode and the tolerance have no effect"),
        ("stress -p bare a.c --spec 'a b: 1..9' --cases 3 --mode grid", "--mode has no effect"),
        ("check 1.ans 1.ans --tolerance 1e6", "did you mean 1e-6?"),
    ] {
        desk.run(line).says(0, &[warning]);
    }
    for line in [
        "judge a.c --mode tokens --time-limit 1",
        "solve 1.in --time-limit 1",
        "golden --check --time-limit 60",
    ] {
        desk.run(line).says(0, &[]).lacks("no effect");
    }
}
