//! What `stress` finds that uniform inputs miss, and what it says when it finds nothing.

use crate::desk::{Desk, column, needs, repository};
use crate::stress::{SPEC, failing_input, sum};

/// No constant of it is a failing value, and chance meets one in 10¹⁸ inputs.
const HIDDEN: &str = "x == 77 * y + 1000 * 1000 + 3 && y > 5000 && y % 2";
const PAIR: &str = "--spec 'x y: 1..1e9'";

fn with_hidden_bug() -> Desk {
    let desk = Desk::new();
    let c = |bug: &str| {
        format!(r#"long x, y; scanf("%ld %ld", &x, &y); printf("%ld\n", x + ({bug}));"#)
    };
    let python = |bug: &str| format!("x, y = map(int, input().split())\nprint(x + ({bug}))\n");
    desk.c("sol.c", &c(HIDDEN)).c("brute.c", &c("0"));
    desk.write("sol.py", python(&HIDDEN.replace("&&", "and"))).write("brute.py", python("0"));
    desk
}

#[test]
fn compared_values_steer_to_one_failure_at_any_number_of_jobs() {
    needs!("gcc", "python3");
    let desk = with_hidden_bug();
    for language in ["c", "py"] {
        let run = |flags: &str| {
            let ran = desk.run(&format!(
                "stress sol.{language} --brute brute.{language} {PAIR} --seed 1 --json {flags}"
            ));
            (ran.json()["failure"]["case"].as_u64().unwrap(), failing_input(&desk, &ran, "WA"))
        };
        let first = run("--cases 4000 -j 1");
        assert_eq!(run("--cases 4000 -j 5"), first, "{language}");
        assert_eq!(run(&format!("--cases {}", first.0)), first, "{language}");
    }
}

#[test]
fn a_branch_that_only_the_reference_has_is_reached() {
    needs!("python3");
    let desk = with_hidden_bug();
    desk.run(&format!("stress brute.py --brute sol.py {PAIR} --seed 2 --cases 4000"))
        .says(1, &["WA on case"]);
}

#[test]
fn a_generators_inputs_are_changed_only_where_something_knows_what_is_valid() {
    needs!("gcc");
    let desk = with_hidden_bug();
    desk.c(
        "gen.c",
        r#"srand(atoi(argv[1])); printf("%d %d\n", 1 + rand() % 999999, 1 + rand() % 999999);"#,
    );
    let line = "stress sol.c --brute brute.c --gen gen.c --seed 1 --json";
    assert_eq!(desk.run(&format!("{line} --cases 1300")).says(0, &[]).json()["guided"], 0);
    failing_input(&desk, &desk.run(&format!("{line} {PAIR} --cases 4000")), "WA");
}

#[test]
fn a_difference_of_the_traced_build_alone_is_no_failure() {
    needs!("gcc");
    let desk = with_hidden_bug();
    let body = "long x; scanf(\"%ld\", &x);\n#ifndef __OPTIMIZE__\nif (x % 2) abort();\nx++;\n#endif\nprintf(\"%ld\\n\", x);";
    desk.c("unoptimised.c", body);
    for programs in ["unoptimised.c --brute brute.c", "brute.c --brute unoptimised.c"] {
        let ran = desk.run(&format!("stress {programs} {PAIR} --seed 1 --cases 1400 --json"));
        assert!(ran.says(0, &[]).json()["guided"].as_u64() > Some(50));
    }
}

#[test]
fn a_traced_script_cannot_hide_its_memory() {
    needs!("python3");
    let desk = Desk::new();
    desk.write(
        "sol.py",
        "x, y = map(int, input().split())\nif x == 77 * y + 1000003: b'x' * 10**8\nprint(x)\n",
    );
    desk.run(&format!("stress sol.py {PAIR} --memory-limit 64 --seed 1 --cases 500"))
        .says(1, &["MLE on case"]);
}

#[test]
fn needles_and_steering_do_not_blame_a_brute_force_for_its_limits() {
    needs!("gcc");
    let desk = Desk::new();
    desk.c("sol.c", &sum("")).c("brute.c", &sum("assert(n <= 3000);"));
    desk.run("stress sol.c --brute brute.c --spec 'n: 1..4000; a[n]: 0..1' --seed 1 --cases 2500")
        .says(0, &[]);
    let echo = |then| format!(r#"long n; scanf("%ld", &n); {then} printf("%ld\n", n);"#);
    desk.c("sol.c", &echo("")).c("brute.c", &echo("assert(n > 0); while (n > 99) sleep(1);"));
    for cases in 13..19 {
        desk.run(&format!(
            "stress sol.c --brute brute.c --spec 'n: 1..1e18' --seed 1 --cases {cases}"
        ))
        .says(0, &[]);
    }
}

#[test]
fn planted_needles_are_found() {
    needs!("python3");
    let desk = Desk::new();
    for name in ["float-cube", "misspelt-month", "number-plate", "seat-row", "small-infinity"] {
        let read = |extension| {
            std::fs::read_to_string(repository().join(format!("xtask/needles/{name}.{extension}")))
                .unwrap()
        };
        desk.write("in.spec", read("spec")).write("sol.py", read("py"));
        desk.write("brute.py", read("py").replace("BUG = True", "BUG = False"));
        desk.run("stress sol.py --brute brute.py --spec in.spec --seed 1 --cases 2000")
            .says(1, &["WA on case"]);
    }
}

#[test]
fn no_failure_comes_with_what_was_and_was_not_tried() {
    needs!("gcc", "python3");
    let desk = Desk::new();
    desk.c("brute.c", &sum("assert(n < 4000);"));
    desk.write(
        "sol.py",
        "n = int(input())\nif n < 1:\n    print('none')\nprint(sum(map(int, input().split())), flush=True)\nimport os; os._exit(0)\nprint()\n",
    );
    let line = format!("stress sol.py --brute brute.c {SPEC} --seed 1 --cases 100");
    desk.run(&line).says(
        0,
        &[
            "compared: n 1..",
            "run without an answer too: n 1..100000, a 1..1000000000",
            "2 lines of sol.py never ran",
            "3  print('none')",
        ],
    );
    let tried = &desk.run(&format!("{line} --json")).json()["tried"];
    assert_eq!(column(&tried["compared"]["fields"], "name"), ["n", "a"]);
    assert_eq!(tried["never_ran"]["lines"], serde_json::json!([3, 6]));

    desk.c("sol.c", &sum("\nif (n < 1)\nputs(\"none\");\n"));
    desk.run(&line.replace("sol.py", "sol.c"))
        .says(0, &["1 line of sol.c never ran", "puts(\"none\");"]);
    desk.c("forks.c", &sum("if (n < 1) fork();"));
    desk.run(&line.replace("sol.py", "forks.c")).says(0, &["lines: not known"]);
}
