//! `verify` and `audit` try the jury's own programs.

use crate::desk::{Desk, column, needs};

/// Any two positive numbers whose sum is n.
const SOUND: &str = r#"long n, a, b; char more; fscanf(fopen(argv[1], "r"), "%ld", &n);
    return scanf("%ld %ld %c", &a, &b, &more) == 2 && a > 0 && b > 0 && a + b == n ? 42 : 43;"#;

fn split(checker: &str) -> Desk {
    let desk = Desk::new();
    desk.write("problem.yaml", "validation: custom\n").write(".timelimit", "1\n");
    desk.c("output_validators/v.c", checker);
    desk.c("submissions/accepted/a.c", r#"long n; scanf("%ld", &n); printf("1 %ld\n", n - 1);"#);
    for n in [2, 5, 9, 40, 100] {
        desk.icpc_test(&format!("secret/{n}"), &format!("{n}\n"), &format!("{} 1\n", n - 1));
    }
    desk
}

fn validator(low: u32, high: u32) -> String {
    format!(
        r#"char all[99] = {{0}}, again[99]; fread(all, 1, 98, stdin); int n = atoi(all); sprintf(again, "%d\n", n);
        return !strcmp(all, again) && n >= {low} && n <= {high} ? 42 : 43;"#
    )
}

/// What `verify` has found, and its exit status.
fn flaws(desk: &Desk) -> (Vec<String>, i32) {
    let ran = desk.run("verify --json");
    (column(&ran.json()["problems"][0]["jury_flaws"], "given"), ran.code)
}

#[test]
fn sound_programs_raise_nothing() {
    needs!("gcc");
    let desk = split(SOUND);
    desk.c("input_validators/v.c", &validator(2, 100)).write("whorl.toml", "spec = \"n: 2..100\"");
    assert_eq!(flaws(&desk), (vec![], 0));
}

#[test]
fn a_checker_that_takes_a_wrong_output_or_crashes_on_it_is_a_fault() {
    needs!("gcc");
    let at_end = "int first = getchar(); if (first == EOF)";
    for (checker, said) in [
        (format!("{at_end} return 42; ungetc(first, stdin); {SOUND}"), "accepts an empty output"),
        (
            format!("{at_end} raise(SIGSEGV); ungetc(first, stdin); {SOUND}"),
            "fails on an empty output",
        ),
        ("return getchar() == EOF ? 43 : 42;".to_owned(), "accepts an output of nonsense"),
    ] {
        split(&checker).run("verify").says(1, &["jury fault: the checker v.c", said, "failed:"]);
    }
}

#[test]
fn a_problem_with_only_saved_cases_has_nothing_to_spoil() {
    needs!("gcc");
    let desk = split(SOUND);
    std::fs::remove_dir_all(desk.path("data/secret")).unwrap();
    desk.write("found/1.in", "2\n").write("found/1.ans", "1 1\n");
    assert_eq!(flaws(&desk), (vec![], 0));
}

#[test]
fn a_checker_that_hangs_is_a_fault() {
    needs!("gcc");
    let desk = split(&format!(
        "int first; while ((first = getchar()) == EOF) {{}} ungetc(first, stdin); {SOUND}"
    ));
    desk.write("whorl.toml", "checker_time_limit = 0.3");
    desk.run("verify").says(1, &["fails on an empty output"]);
}

#[test]
fn a_checker_that_is_only_lenient_passes_with_a_remark() {
    needs!("gcc");
    let desk = split(&SOUND.replace("== 2", ">= 2"));
    assert_eq!(flaws(&desk), (vec!["an output with more after its end".to_owned()], 0));
    desk.run("verify").says(0, &["worth a look: the checker v.c accepts an output with more"]);
}

#[test]
fn what_some_problem_allows_is_shown_and_fails_nothing() {
    needs!("gcc");
    for (checker, said) in [
        (SOUND.replace("a + b == n", "n"), "the answer to another test"),
        (SOUND.replace("== 2 && a > 0 && b > 0 && a + b == n", ">= 1"), "cut off in the middle"),
    ] {
        split(&checker).run("verify").says(0, &["worth a look: the checker v.c accepts", said]);
    }
}

#[test]
fn a_checker_that_believes_any_denial_is_a_fault() {
    needs!("gcc");
    let denying = |rule: &str| {
        let start = format!(
            r#"int first = getchar(); if (first == 'N') return {rule}; ungetc(first, stdin);"#
        );
        let desk = split(&format!("{start} {SOUND}"));
        desk.icpc_test("secret/1", "1\n", "NO\n").write("whorl.toml", "spec = \"n: 1..100\"");
        let solution = r#"long n; scanf("%ld", &n); printf(n > 1 ? "1 %ld\n" : "NO\n", n - 1);"#;
        desk.c("submissions/accepted/a.c", solution);
        desk
    };
    denying("42").run("verify").says(1, &["accepts `NO` where the answer is longer"]);
    let careful = denying(r#"fgetc(fopen(argv[2], "r")) == 'N' ? 42 : 43"#);
    assert_eq!(flaws(&careful), (vec![], 0));
}

#[test]
fn a_line_of_free_text_may_start_with_a_number() {
    needs!("gcc");
    let desk = Desk::new();
    desk.write("problem.yaml", "").icpc_test("secret/1", "12 monkeys\n", "1\n");
    desk.c("submissions/accepted/a.c", "puts(\"1\");");
    desk.c(
        "input_validators/v.c",
        "int next; while ((next = getchar()) >= ' ') {} return next == 10 ? 42 : 43;",
    );
    desk.run("verify").says(0, &[]);
}

#[test]
fn an_output_that_is_right_by_chance_is_no_finding() {
    needs!("gcc");
    // Any number from n up. The answer to a larger test does for a smaller one.
    let desk = split(
        r#"long n, a; char more; fscanf(fopen(argv[1], "r"), "%ld", &n);
        return scanf("%ld %c", &a, &more) == 1 && a >= n ? 42 : 43;"#,
    );
    desk.c("submissions/accepted/a.c", r#"long n; scanf("%ld", &n); printf("%ld\n", n);"#);
    assert_eq!(flaws(&desk), (vec![], 0));
}

#[test]
fn the_audit_finds_a_crash_that_few_outputs_cause() {
    needs!("gcc");
    let desk = split(&SOUND.replace("== 2 &&", "== 2 && n / a >= 0 &&"));
    desk.write("whorl.toml", "spec = \"n: 2..100\"");
    assert_eq!(flaws(&desk), (vec![], 0));
    desk.run("audit --time 20")
        .says(1, &["jury fault: the checker v.c fails on an output with a number"]);
}

#[test]
fn an_interactor_must_survive_a_solution_that_ends_or_babbles() {
    needs!("python3");
    let desk = Desk::new();
    desk.run("new . --kind interactive").says(0, &[]);
    assert_eq!(flaws(&desk), (vec![], 0));
    let careless = desk.read("interactor.py").replace("reject(\"expected a guess\")", "pass");
    desk.write("interactor.py", careless).run("verify").says(
        1,
        &["interactor.py fails on an empty output", "ValueError", "fails on an output of nonsense"],
    );
}

#[test]
fn a_validator_is_held_to_the_format_the_spec_and_the_statement() {
    needs!("gcc");
    let desk = split(SOUND);
    desk.c("input_validators/v.c", "return 42;");
    desk.run("verify")
        .says(1, &["jury fault: the input validator v.c accepts an input of nonsense"]);

    desk.c("input_validators/v.c", &validator(2, 1000));
    assert_eq!(flaws(&desk), (vec![], 0));
    desk.write(
        "problem_statement/problem.en.tex",
        "\\section*{Input}\nOne integer $n$ ($2 \\le n \\le 100$).\n",
    );
    desk.run("verify").says(0, &["accepts n just above its range in the statement"]).lacks("below");

    desk.write("whorl.toml", "spec = \"n: 2..100\"");
    desk.run("verify").says(1, &["accepts n just above its range in the spec", "\n  101\n"]);
}

#[test]
fn a_bound_of_the_statement_that_a_test_breaks_is_not_believed() {
    needs!("gcc");
    let desk = split(SOUND);
    desk.c("input_validators/v.c", &validator(2, 100));
    desk.write(
        "problem_statement/problem.en.tex",
        "\\section*{Input}\nOne integer $n$ ($2 \\le n \\le 50$).\n",
    );
    assert_eq!(flaws(&desk), (vec![], 0));
}
