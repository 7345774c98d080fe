//! `run`: one run, whose streams pass through.

use std::time::Duration;

use crate::background::Background;
use crate::desk::{ADD, Desk, needs};

const COPY: &str = "for (int c; (c = getchar()) != EOF;) putchar(c);";

#[test]
fn the_streams_pass_through_and_one_line_follows() {
    needs!("gcc");
    let desk = Desk::new();
    desk.c("a.c", &format!(r#"fputs("no line end", stderr); {COPY}"#));
    let ran = desk.pipe("a\tb \r\n\x1b[1m", "run a.c");
    assert_eq!((ran.code, &*ran.out), (0, "a\tb \r\n\x1b[1m"));
    let lines = Vec::from_iter(ran.err.lines());
    assert!(lines.len() == 2 && lines[0] == "no line end", "{lines:?}");
    assert!(lines[1].starts_with("ran a.c: ") && lines[1].ends_with(" MiB"), "{lines:?}");
}

#[test]
fn a_file_is_read_as_a_test_is() {
    needs!("gcc");
    let desk = Desk::with_sum();
    desk.c("a.c", COPY).write("1.in", "\u{feff}1 2\r\n");
    for line in ["run a.c 1.in", "run a.c 1"] {
        assert_eq!(desk.run(line).says(0, &[]).out, "1 2\n", "{line}");
    }
    let file = std::fs::File::open(desk.path("1.in")).unwrap();
    assert_eq!(desk.command("run a.c").stdin(file).output().unwrap().stdout, b"1 2\n");
    desk.run("run a.c absent.in").says(2, &["absent.in"]).lacks("ran a.c");
    desk.run("run absent.c").says(2, &["absent.c"]);
}

#[test]
fn each_ending_gets_the_verdict_of_judge() {
    needs!("gcc");
    let desk = Desk::with_sum();
    desk.write("whorl.toml", "time_limit = 0.2\nmemory_limit = 32\noutput_limit = 1\n");
    for (body, verdict, cause) in [
        ("*(volatile int *) 0 = 1;", "RTE", "SIGSEGV"),
        ("return 3;", "RTE", "exit code 3"),
        ("for (volatile int i = 0;; i ^= 1) {}", "TLE", ""),
        (
            "static volatile char a[1 << 27]; for (int i = 0; i < 1 << 27; i += 999) a[i] = 1;",
            "MLE",
            "",
        ),
        (r#"for (int i = 0; i < 1 << 19; i++) puts("0123456789");"#, "OLE", ""),
        ("int int;", "CE", ""),
    ] {
        desk.c("a.c", body).expect("a.c", verdict, cause);
        for ran in [desk.run("run a.c 1.in"), desk.pipe("1 2\n", "run a.c")] {
            let last = ran.err.lines().last().unwrap();
            assert!(
                last.starts_with(&format!("{verdict} a.c: ")) && last.contains(cause),
                "{last}"
            );
            assert!(ran.code == 1 && ran.out.len() <= 1 << 20);
        }
    }
}

#[test]
fn in_a_terminal_output_comes_at_once_and_waiting_costs_nothing() {
    needs!("gcc");
    let desk = Desk::new();
    let talk = r#"int n; puts("first"); fputs("second\n", stderr); puts("third");
        while (scanf("%d", &n) == 1) printf("twice is %d\n", 2 * n);"#;
    let mut run = Background::in_terminal(desk.c("a.c", talk).command("run a.c --time-limit 0.1"));
    run.until("Ctrl-D ends it");
    run.until("first\nsecond\nthird\n");
    // Judging would stop it after 1.2 s.
    std::thread::sleep(Duration::from_millis(1500));
    run.types("21\n").until("twice is 42");
    run.types("\x04").until("ran a.c: ");
    assert_eq!(run.status(), Some(0));

    let mut run = Background::in_terminal(desk.command("run a.c"));
    run.until("third");
    assert_eq!(run.interrupt(), Some(130));
}

#[test]
fn compiler_options_reach_the_solution_on_every_command() {
    needs!("gcc", "python3");
    let desk = Desk::with_sum();
    desk.c("a.c", "\n#ifdef LOCAL\nprintf(\"%d\\n\", LOCAL);\n#endif\n").c("right.c", ADD);
    for (flags, output) in
        [("-DLOCAL", "1\n"), ("", ""), ("-D LOCAL=3", "3\n"), ("--flags '-O0 -DLOCAL=7'", "7\n")]
    {
        assert_eq!(desk.run(&format!("run a.c {flags}")).says(0, &[]).out, output);
    }
    desk.expect("a.c -DLOCAL=3", "AC", "");
    desk.expect("a.c", "WA", "");
    desk.run("stress a.c --brute right.c --spec 'a: 1..1, b: 2..2' --cases 50 -DLOCAL=3")
        .says(0, &[]);
    desk.run("run a.c --flags \"'open\"").says(2, &["a quote is not closed"]);
    desk.write("a.py", "").run("run a.py -DLOCAL").says(0, &["-D has no effect"]);
}

#[test]
fn named_files_are_given_and_shown() {
    needs!("gcc");
    let desk = Desk::new();
    desk.c("a.c", &format!(r#"freopen("s.in", "r", stdin); freopen("s.out", "w", stdout); {ADD}"#));
    let flags = "--input-file s.in --output-file s.out";
    assert_eq!(desk.pipe("4 5\n", &format!("run a.c {flags}")).says(0, &[]).out, "9\n");
    desk.pipe("4 5\n", "run a.c").says(0, &[flags]);
    assert!(!desk.path("s.out").exists());
}
