//! Custom checkers and interactors.

use crate::desk::{ADD, Desk, Ran, needs};

#[test]
fn a_checker_decides_by_either_convention() {
    needs!("gcc");
    let desk = Desk::with_sum();
    desk.c("odd.c", "puts(\"5\");").c("even.c", "puts(\"4\");");
    let read = "int number(FILE *file) { int n = 0; fscanf(file, \"%d\", &n); return n; }";
    desk.c_with("testlib.c", read, r#"assert(number(fopen(argv[1], "r")) == 1 && number(fopen(argv[3], "r")) == 3); if (number(fopen(argv[2], "r")) % 2) return 0; fputs("wrong answer it is even", stderr); return 1;"#);
    desk.c_with("icpc.c", read, r#"assert(number(fopen(argv[2], "r")) == 3); if (number(stdin) % 2) return 42; char name[999]; sprintf(name, "%sjudgemessage.txt", argv[3]); fputs("it is even", fopen(name, "w")); return 43;"#);
    for flags in ["--checker testlib.c", "--checker icpc.c --convention icpc"] {
        desk.expect(&format!("odd.c {flags}"), "AC", "");
        desk.expect(&format!("even.c {flags}"), "WA", "it is even");
    }
    desk.run("judge odd.c --checker icpc.c").says(2, &["the checker icpc.c failed"]);
    desk.c("layout.c", "return 2;").expect("odd.c --checker layout.c", "PE", "");
    desk.c("half.c", "fputs(\"points 0.5 half\", stderr); return 7;").expect(
        "odd.c --checker half.c",
        "WA",
        "points 0.5",
    );
}

#[test]
fn a_checker_that_fails_is_the_jurys_fault() {
    needs!("gcc", "python3");
    let desk = Desk::with_sum();
    desk.c("a.c", ADD).write("whorl.toml", "checker_time_limit = 1\n");
    for (body, message) in [
        ("abort();", "SIGABRT"),
        ("sleep(100);", "wall clock"),
        ("return 3;", "fault of the jury"),
        ("return 42;", "ICPC convention"),
        ("broken", "does not compile"),
    ] {
        let ran = desk.c("check.c", body).run("judge a.c --checker check.c --json");
        assert!(ran.says(2, &["check.c", message]).out.is_empty());
    }
    // Python exits with 1 after an exception, which testlib would read as WA.
    desk.write("check.py", "int('x')")
        .run("judge a.c --checker check.py")
        .says(2, &["uncaught exception ValueError"]);
    desk.c("check.c", "")
        .run("judge a.c --checker check.c --convention icpc")
        .says(2, &["exit code 0 is not a verdict"]);
}

#[test]
fn interaction_blames_whoever_failed_first() {
    needs!("gcc");
    let desk = Desk::with_sum();
    let ask = |yes, no| {
        format!(
            r#"int got; puts("1 2"); fflush(stdout); if (scanf("%d", &got) == 1 && got == 3) return {yes}; fputs("not the sum", stderr); return {no};"#
        )
    };
    desk.c("testlib.c", &ask(0, 1)).c("icpc.c", &ask(42, 43));
    let until_end = "while (getchar() != EOF);";
    for (body, verdict, reason) in [
        (ADD.to_owned(), "AC", ""),
        (format!("puts(\"4\"); fflush(stdout); {until_end} abort();"), "WA", "not the sum"),
        ("abort();".to_owned(), "RTE", "SIGABRT"),
        (format!("{ADD} fflush(stdout); {until_end} return 5;"), "RTE", "exit code 5"),
        (format!("{ADD} {until_end}"), "TLE", "is the output flushed?"),
        ("for (;;) puts(\"4\");".to_owned(), "WA", "not the sum"),
        (String::new(), "WA", "not the sum"),
    ] {
        desk.c("a.c", &body);
        desk.expect("a.c --interactor testlib.c --time-limit 0.3", verdict, reason);
        desk.expect("a.c --interactor icpc.c --convention icpc --time-limit 0.3", verdict, reason);
    }
    desk.c("a.c", "getchar(); puts(\"4\");")
        .run("judge a.c --interactor testlib.c")
        .says(1, &["    jury < 1 2\n  solution > 4"]);
}

#[test]
fn interaction_never_deadlocks() {
    needs!("gcc");
    let desk = Desk::with_sum();
    // Both write far more than a pipe holds before either reads.
    let flood = "for (int i = 0; i < 300000; i++) puts(\"123456\"); fflush(stdout); int n; for (int i = 0; i < 300000; i++) assert(scanf(\"%d\", &n) == 1);";
    desk.c("a.c", flood).expect("a.c --interactor a.c", "AC", "");
    desk.write("whorl.toml", "checker_time_limit = 0.5\n").c("a.c", ADD);
    desk.c("stuck.c", "sleep(100);")
        .run("judge a.c --interactor stuck.c --time-limit 0.1")
        .says(2, &["the interactor stuck.c failed"]);
    desk.c("crash.c", "abort();")
        .run("judge a.c --interactor crash.c")
        .says(2, &["the interactor crash.c failed"]);
}

#[test]
fn partial_points_never_hide_a_later_failure_or_pass_the_maximum() {
    needs!("gcc");
    let desk = Desk::with_sum();
    desk.c("a.c", ADD).write("2.in", "2 2\n").write("2.ans", "4\n");
    desk.write(
        "whorl.toml",
        "checker = \"check.c\"\n[[groups]]\nname = \"all\"\ntests = [\"*\"]\npoints = 100\n",
    );
    let checker = |points| {
        format!(
            r#"if (fgetc(fopen(argv[1], "r")) == '2') return 1; fputs("points {points}", stderr); return 7;"#
        )
    };
    desk.c("check.c", &checker(0.8)).run("judge a.c").says(1, &["score 0/100"]);
    desk.c("check.c", &checker(50.0))
        .run("judge a.c")
        .says(2, &["gives 50 points, but the test is worth 1"]);
}

#[test]
fn an_input_validator_that_crashes_is_the_jurys_fault() {
    needs!("gcc");
    let desk = Desk::with_sum();
    desk.write("whorl.toml", "validator = \"v.c\"");
    desk.c("v.c", "assert(argc == 9);").run("validate 1.in").says(1, &["failed assertion"]);
    desk.c("v.c", "raise(SIGSEGV);")
        .run("validate 1.in")
        .says(2, &["the input validator v.c failed"]);
}

#[test]
fn the_time_that_an_interactor_takes_is_not_the_solutions() {
    needs!("gcc");
    let desk = Desk::with_sum();
    desk.c("a.c", ADD);
    for think in ["sleep(2);", "while (clock() < CLOCKS_PER_SEC * 1.6);"] {
        desk.c("slow.c", &format!(r#"printf("1 "); fflush(stdout); {think} puts("2"); fflush(stdout); return getchar() != '3';"#));
        desk.expect("a.c --interactor slow.c --time-limit 0.1", "AC", "");
    }
    desk.c(
        "sleeps.c",
        "for (int i = 0; i < 999; i++) putchar(' '), fflush(stdout), usleep(10000);",
    );
    desk.c("listens.c", "while (getchar() != EOF);");
    desk.expect("sleeps.c --interactor listens.c --time-limit 0.1", "TLE", "waiting");
}

#[test]
fn a_solution_that_fails_first_keeps_its_verdict_when_the_interactor_then_crashes() {
    needs!("gcc", "python3");
    let desk = Desk::with_sum();
    desk.write("talk.py", "print(1, 2, flush=True)\nexit(input() != '3')\n");
    desk.c("unflushed.c", &format!("{ADD} while (getchar() != EOF);"));
    desk.expect(
        "unflushed.c --interactor talk.py --time-limit 0.1",
        "TLE",
        "is the output flushed?",
    );
    desk.write("crashes.py", "int(input())\n");
    desk.run("judge crashes.py --interactor talk.py")
        .says(1, &["RTE", "Traceback", "ValueError"])
        .lacks("EOFError");
    desk.c("silent.c", "")
        .run("judge silent.c --interactor talk.py")
        .says(2, &["the interactor talk.py failed"]);
}

#[test]
fn an_interactor_may_think_in_an_event_loop_and_python_need_not_flush() {
    needs!("gcc", "python3");
    let desk = Desk::with_sum();
    desk.c("a.c", &format!("{ADD} fflush(stdout);"));
    desk.write("talk.py", "import asyncio, os\nasyncio.run(asyncio.sleep(2))\nprint(1, 2)\nexit(os.read(0, 1) != b'3')\n");
    let mut judge = desk.command("judge a.c --interactor talk.py --time-limit 0.1");
    Ran::from(judge.env_remove("PYTHONUNBUFFERED").output().unwrap()).says(0, &["AC"]);

    desk.c("asks.c", "puts(\"?\"); fflush(stdout); getchar();");
    desk.c("holds.c", "printf(\"reply\"); while (getchar() != EOF);");
    desk.run("judge asks.c --interactor holds.c --time-limit 0.1")
        .says(1, &["the interactor's flushing"])
        .lacks("reply");
}

#[test]
fn a_solution_must_still_end_after_an_interactors_partial_points() {
    needs!("gcc");
    let desk = Desk::with_sum();
    desk.write(
        "whorl.toml",
        "time_limit = 0.3\n[[groups]]\nname = 'all'\ntests = ['*']\npoints = 1\npartial = true",
    );
    desk.c("talk.c", "fputs(\"points 0.5\", stderr); return 7;")
        .c("ends.c", "")
        .c("loops.c", "for (volatile int i;;) i = 0;");
    assert_eq!(desk.score("ends.c --interactor talk.c"), "WA 0.5/1");
    assert_eq!(desk.score("loops.c --interactor talk.c"), "TLE 0/1");
}

#[test]
fn a_checkers_crash_after_debugging_output_is_a_fault() {
    needs!("python3");
    let desk = Desk::with_sum();
    desk.write("check.py", "import sys\nsys.stderr.write('debug ')\n[][1]")
        .write("a.py", "print(3)");
    desk.run("judge a.py --checker check.py").says(2, &["IndexError"]);
}
