//! Every command treats a new input as the problem says.

use crate::desk::{ADD, Desk, MODERN, NUMBER_IN, needs, text};

const ECHO: &str = r#"long n; scanf("%ld", &n); printf("%ld\n", n);"#;

fn echo_unless(condition: &str) -> String {
    ECHO.replace("printf", &format!("if ({condition}) n = 0; printf"))
}

#[test]
fn a_checker_works_without_a_brute_force() {
    needs!("gcc");
    let desk = Desk::new();
    desk.c("sol.c", &echo_unless("n >= 3")).c("right.c", ECHO);
    desk.c_with("check.c", NUMBER_IN, "return number_in(argv[1]) != number_in(argv[2]);");
    let flags = "--checker check.c --spec 'n: 1..1000' --seed 1 --cases 50";
    desk.run(&format!("stress sol.c {flags}"))
        .says(1, &["WA on case", "the checker got the output in its place"]);
    assert_eq!(desk.read("found/001.in"), "3\n");
    assert!(!desk.path("found/001.ans").exists());
    desk.expect("sol.c --checker check.c", "WA", "");
    desk.expect("right.c --checker check.c", "AC", "");
    desk.run(&format!("stress right.c {flags}"))
        .says(0, &["No failure in 50 cases", "add --brute"]);
}

#[test]
fn an_answer_that_the_checker_rejects_is_a_fault_and_is_never_kept() {
    needs!("gcc");
    let desk = Desk::new();
    desk.c("wrong.c", &echo_unless("n >= 3"));
    desk.c_with("check.c", NUMBER_IN, "return number_in(argv[1]) != number_in(argv[2]);");
    let config = "checker = \"check.c\"\nreference = \"wrong.c\"\nspec = \"n: 1..9\"\n[[tests]]\nname = \"five\"\ninput = \"5\"\n";
    desk.write("whorl.toml", config).write(".five", "5\n");
    for command in ["golden", "solve .five", "stress wrong.c --seed 1", "shrink wrong.c .five"] {
        desk.run(command)
            .says(2, &["the reference wrong.c failed: the problem's checker rejects its answer"]);
    }
    assert!(!desk.path("tests").exists() && !desk.path("found/001.in").exists());
}

/// The spec allows any n, and the validator only odd ones.
fn with_stricter_validator() -> Desk {
    let desk = Desk::new();
    desk.write(
        "whorl.toml",
        "validator = \"odd.c\"\nspec = \"n: 1..1000\"\nreference = \"brute.c\"\n",
    );
    desk.c(
        "odd.c",
        r#"long n; scanf("%ld", &n); if (n % 2) return 0; puts("n is even"); return 1;"#,
    );
    desk.c("brute.c", &format!("{ECHO} assert(n % 2);")).c("sol.c", &echo_unless("n >= 50"));
    desk
}

#[test]
fn validators_filter_the_search_and_bound_the_shrinking() {
    needs!("gcc");
    let desk = with_stricter_validator();
    desk.write("big.txt", "999\n").write("even.txt", "998\n");
    for command in ["stress sol.c --seed 1 --cases 500", "shrink sol.c big.txt"] {
        let report = desk.run(&format!("{command} --json")).says(1, &[]).json();
        assert_eq!(desk.read(&text(&report["failure"]["input_path"])), "51\n", "{command}");
    }
    let report = desk.run("stress brute.c --seed 1 --cases 60 --json").says(0, &[]).json();
    let [cases, invalid] = ["cases", "invalid"].map(|field| report[field].as_u64().unwrap());
    assert!(cases + invalid == 60 && cases > 9 && invalid > 9, "{report}");
    desk.run("stress brute.c --seed 1 --cases 60")
        .says(0, &["invalid inputs passed over", "n is even"]);
    desk.run("shrink sol.c even.txt").says(2, &["the input is not valid", "n is even"]);
    desk.run("stress sol.c --spec 'n: 2..2' --cases 9")
        .says(2, &["none of the 9 inputs that were made is valid"]);
}

#[test]
fn gen_solve_and_validate_ask_the_same_validators() {
    needs!("gcc");
    let desk = with_stricter_validator();
    desk.write("even.txt", "2\n").write("odd.txt", " 3");
    desk.run("validate even.txt").says(1, &["n is even"]);
    desk.run("solve even.txt").says(1, &["n is even"]);
    assert_eq!(desk.run("solve odd.txt").says(0, &[]).out, "3\n");
    assert_eq!(desk.run("gen --spec 'n: 2..2'").says(0, &["this input is not valid"]).out, "2\n");
}

/// The solution multiplies by its argument, and the validator bounds n by its own.
fn with_two_groups() -> Desk {
    let desk = Desk::new();
    desk.write("problem.yaml", MODERN);
    desk.write("data/secret/a/test_group.yaml", "input_validator_args: [100]\nargs: [3]\n");
    desk.write("data/secret/b/test_group.yaml", "input_validator_args: [999]\nargs: [2]\n");
    desk.c(
        "input_validators/v.c",
        r#"long n; scanf("%ld", &n); return n <= atoi(argv[1]) ? 42 : 43;"#,
    );
    desk.c("submissions/accepted/a.c", &ECHO.replace(", n)", ", n * atoi(argv[1]))"));
    desk
}

#[test]
fn a_new_golden_test_gets_the_settings_of_its_group() {
    needs!("gcc");
    let desk = with_two_groups();
    let list = |n| format!("[[tests]]\nname = \"secret/a/1\"\ninput = \"{n}\"\n");
    desk.write("whorl.toml", list(500))
        .run("golden")
        .says(2, &["secret/a/1: the input is not valid"]);
    desk.write("whorl.toml", list(50)).run("golden").says(0, &[]);
    assert_eq!(desk.read("data/secret/a/1.ans"), "150\n");
}

#[test]
fn a_tests_own_file_keeps_its_settings_and_a_new_input_gets_a_named_guess() {
    needs!("gcc");
    let desk = with_two_groups();
    desk.icpc_test("secret/a/1", "50\n", "150\n").icpc_test("secret/b/1", "500\n", "1000\n");
    desk.write("data/secret/a/draft.txt", "500\n").write("new.txt", "500\n");
    desk.run("validate data/secret/a/draft.txt").says(1, &[]).lacks("guess");
    desk.run("validate new.txt").says(0, &["as a guess, a new input gets those of secret/b/1"]);
    assert_eq!(desk.run("solve data/secret/a/1.in").out, "150\n");
    assert_eq!(desk.run("solve new.txt").out, "1000\n");

    desk.c("doubles.c", &ECHO.replace(", n)", ", n * 2)"));
    desk.run("shrink doubles.c data/secret/a/1.in --spec 'n: 1..999'")
        .says(1, &["expected `3`, got `2`"]);
    desk.run("judge submissions/accepted/a.c").says(0, &["3 of 3 tests passed"]);
    desk.run("golden --check").says(0, &["up to date"]);
}

#[test]
fn check_judge_and_stress_give_exact_mode_one_meaning() {
    needs!("gcc");
    let desk = Desk::with_sum();
    for (answer, output, code) in
        [("3\r\n", "3\r\n", 0), ("3\r\n", "3\n", 0), ("3\n", "3\r\n", 1), ("3\n", "3", 1)]
    {
        desk.write("1.ans", answer).write(".output", output);
        desk.c("a.c", &format!("printf({output:?});"))
            .c("brute.c", &format!("printf({answer:?});"));
        for command in [
            "check 1.ans .output",
            "judge a.c",
            "stress a.c --brute brute.c --spec 'a b: 1..2' --cases 2 --out .saved",
        ] {
            desk.run(&format!("{command} --mode exact")).says(code, &[]);
        }
    }
}

#[test]
fn a_seed_goes_to_the_generator_in_gen_and_to_the_spec_in_a_test() {
    needs!("gcc");
    let desk = Desk::new();
    desk.c("gen.c", r#"printf("%s 0\n", argv[1]);"#).c("add.c", ADD);
    let config = "spec = \"a b: 0..99\"\ngenerator = \"gen.c\"\nreference = \"add.c\"\n[[tests]]\nname = \"t\"\nseed = 7\n";
    desk.write("whorl.toml", config).run("golden").says(0, &[]);
    assert_eq!(desk.run("gen --seed 7").out, "7 0\n");
    assert_eq!(desk.run("gen --seed 7 --spec 'a b: 0..99'").out, desk.read("tests/t.in"));
    assert_ne!(desk.read("tests/t.in"), "7 0\n");
}

#[test]
fn a_brute_force_may_print_only_what_the_checker_needs() {
    needs!("gcc");
    let desk = Desk::new();
    // The answer is 2n, and an output is right if it is half of that.
    desk.c_with("check.c", NUMBER_IN, "return 2 * number_in(argv[2]) != number_in(argv[3]);");
    desk.c("brute.c", &ECHO.replace(", n)", ", 2 * n)"))
        .c("right.c", ECHO)
        .c("wrong.c", &echo_unless("n >= 3"));
    let flags = "--brute brute.c --checker check.c --spec 'n: 1..1000' --seed 1 --cases 80";
    desk.run(&format!("stress right.c {flags}")).says(0, &["of the largest size"]);
    desk.run(&format!("stress wrong.c {flags}"))
        .says(1, &["does not accept the brute force's own output"]);
    assert_eq!([desk.read("found/001.in"), desk.read("found/001.ans")], ["3\n", "6\n"]);
    std::fs::remove_file(desk.path("brute.c")).unwrap();
    desk.c("crashes.c", &format!("{ECHO} assert(n < 7);"));
    desk.run("stress crashes.c --spec 'n: 1..1000' --seed 1")
        .says(1, &["found/002.in found/002.actual"]);
    desk.expect("right.c --checker check.c", "AC", "");
}

#[test]
fn a_saved_case_without_an_answer_gets_the_references_or_a_warning() {
    needs!("gcc");
    let desk = Desk::new();
    desk.write("found/001.in", "7\n").write("found/001.actual", "");
    desk.c("wrong.c", &echo_unless("n == 7")).c("right.c", ECHO);
    desk.run("judge wrong.c").says(0, &["found/001 has no answer, so only crashes and limits"]);
    desk.write("whorl.toml", "reference = \"right.c\"\n");
    desk.run("judge wrong.c").says(1, &["expected `7`, got `0`"]).lacks("warning");
}

#[test]
fn a_validator_that_breaks_hides_no_input_from_the_search() {
    needs!("gcc", "python3");
    let desk = Desk::new();
    desk.write("whorl.toml", "validator = \"v.py\"\nspec = \"n: 1..9999\"\n")
        .c("a.c", ECHO)
        .write("x.txt", "x\n");
    for code in ["def down(n): n and down(n - 1)\ndown(int(input()))\n", "import no_such_module\n"]
    {
        desk.write("v.py", code)
            .run("stress a.c --seed 1 --cases 99")
            .says(2, &["the input validator v.py failed"]);
    }
    desk.write("whorl.toml", "validator = \"v.py\"\n")
        .write("v.py", "int(input())\n")
        .run("validate x.txt")
        .says(1, &["ValueError"]);
}
