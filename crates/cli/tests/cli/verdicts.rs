//! Every way in which a run can end, with and without the sandbox.

use crate::desk::{ADD, Desk, Ran, column, needs};

const RECURSE: &str = "__attribute__((noinline)) long dive(long n) { volatile char frame[64]; frame[0] = 0; return n ? dive(n - 1) + frame[0] : 3; }";
const BURN: &str = "void burn(double seconds) { while (clock() < seconds * CLOCKS_PER_SEC) for (volatile int i = 0; i < 100000; i++); }";

#[test]
fn each_ending_gets_its_verdict_and_its_reason() {
    needs!("gcc");
    let desk = Desk::with_sum();
    let fill = "for (long at = 0; at < 800L << 20; at += 4096) big[at] = 1;";
    for (globals, body, flags, verdict, reason) in [
        ("", ADD, "", "AC", ""),
        (
            "",
            "for (volatile int i = 0;; i++);",
            "--time-limit 0.2",
            "TLE",
            "of CPU time; the limit is 0.20 s",
        ),
        ("", "sleep(100);", "--time-limit 0.1", "TLE", "by the wall clock with 0.0"),
        ("", "for (;;) puts(\"again and again\");", "", "OLE", "more than the limit of 64 MiB"),
        ("", "signal(SIGXFSZ, SIG_IGN); for (;;) puts(\"x\");", "--output-limit 1", "OLE", "1 MiB"),
        (
            "volatile char big[800 << 20];",
            fill,
            "--memory-limit 512 --time-limit 20",
            "MLE",
            "the limit is 512 MiB",
        ),
        (
            "",
            &format!("volatile char *big = malloc(800 << 20); {fill}"),
            "--memory-limit 64",
            "MLE",
            "the limit is 64 MiB",
        ),
        (
            "",
            "volatile char *huge = malloc(1L << 50); *huge = 1;",
            "",
            "MLE",
            "more memory than it could get",
        ),
        ("volatile char unused[900 << 20];", &format!("unused[5] = 1; {ADD}"), "", "AC", ""),
        (RECURSE, "printf(\"%ld\\n\", dive(1000000));", "", "AC", ""),
        (RECURSE, "dive(-1);", "--memory-limit 64", "RTE", "stack overflow"),
        (RECURSE, "dive(-1);", "--memory-limit 64 --no-shortcuts", "RTE", "stack overflow"),
        (
            "",
            "volatile char local[400 << 20]; local[0] = 1; puts((char *)local);",
            "",
            "RTE",
            "stack overflow",
        ),
        ("", "*(volatile int *)8 = 1;", "", "RTE", "segmentation fault"),
        ("", "raise(SIGSEGV);", "", "RTE", "segmentation fault"),
        ("", "assert(argc == 5);", "", "RTE", "failed assertion (SIGABRT)"),
        ("", "puts(\"3\"); return 7;", "", "RTE", "exit code 7"),
        (
            "",
            &format!("for (int i = 0; i < 80000; i++) fprintf(stderr, \"%999d\\n\", i); {ADD}"),
            "",
            "AC",
            "",
        ),
        ("int broken = ;", "", "", "CE", "error"),
    ] {
        desk.c_with("a.c", globals, body);
        desk.expect(&format!("a.c {flags}"), verdict, reason);
        desk.expect(&format!("a.c {flags} --no-sandbox"), verdict, reason);
    }
    if cfg!(target_arch = "x86_64") {
        desk.c("a.c", "printf(\"%d\", 7 / (argc - 1));").expect("a.c", "RTE", "division by zero");
    }
}

#[test]
fn cpp_exceptions_and_allocations_are_named() {
    needs!("g++");
    let desk = Desk::with_sum();
    let vector = |body: &str| format!("#include <vector>\nint main(int n, char **) {{ {body} }}");
    desk.write("a.cpp", vector("return std::vector<int>().at(n);")).expect(
        "a.cpp",
        "RTE",
        "uncaught exception std::out_of_range",
    );
    desk.write("a.cpp", vector("return std::vector<char>(1L << 50)[n];"))
        .expect("a.cpp", "MLE", "");
    desk.write("a.cpp", vector("return std::vector<char>(800 << 20, 1)[n];")).expect(
        "a.cpp --memory-limit 64",
        "MLE",
        "",
    );
    desk.run("judge a.cpp --memory-limit 64").says(1, &["MLE on 1: it was stopped at"]);
}

#[test]
fn sanitizers_catch_a_right_answer_from_a_bad_read() {
    needs!("g++");
    let desk = Desk::with_sum();
    let program = |array: &str| {
        format!(
            "#include <cstdio>\n#include <vector>\nint main(int n, char **) {{\n  {array};\n  volatile int read = a[n - 2];\n  std::puts(\"3\");\n}}\n"
        )
    };
    for array in ["int a[4] = {}", "std::vector<int> a(4)", "int *a = new int[4]()"] {
        desk.write("bad.cpp", program(array));
        desk.expect("bad.cpp", "AC", "");
        desk.expect("bad.cpp --sanitize", "RTE", "bad.cpp:5: ");
    }
    desk.c(
        "leaky.c",
        &format!(
            "volatile char *kept = malloc(20 << 20); memset((char *)kept, 1, 20 << 20); {ADD}"
        ),
    );
    desk.expect("leaky.c --sanitize --memory-limit 32", "AC", "");
}

#[test]
fn each_test_is_charged_only_its_own_time_and_memory() {
    needs!("gcc");
    let desk = Desk::new();
    // The judge holds the large input while the small test runs beside it.
    desk.write("1.in", "5\n".to_owned() + &" ".repeat(200 << 20))
        .write("2.in", "0\n")
        .write("1.ans", "")
        .write("2.ans", "");
    desk.c_with("a.c", BURN, "int tenths; scanf(\"%d\", &tenths); burn(tenths / 10.0);");
    let tests = &desk.run("judge a.c -j 2 --json").says(0, &[]).json()["submissions"][0]["tests"];
    let figure = |test: usize, field: &str| tests[test][field].as_u64().unwrap();
    assert!(figure(0, "cpu_ms") >= 495 && figure(1, "cpu_ms") < 100, "{tests}");
    assert!(figure(0, "memory_kib") < 4096 && figure(1, "memory_kib") < 4096, "{tests}");
}

#[test]
fn memory_agrees_with_gnu_time() {
    needs!("gcc", "time");
    let desk = Desk::with_sum();
    for mebibytes in [0, 40] {
        desk.c("a.c", &format!("volatile char *block = malloc(({mebibytes} << 20) + 1); for (int at = 0; at < {mebibytes} << 20; at += 4096) block[at] = 1;"));
        assert!(
            desk.program("gcc")
                .args(["-O2", "-w", "a.c", "-o", "ready"])
                .status()
                .unwrap()
                .success()
        );
        let theirs: u64 =
            Ran::from(desk.program("time").args(["-f", "%M", "./ready"]).output().unwrap())
                .err
                .trim()
                .parse()
                .unwrap();
        let ours =
            desk.run("judge ready --json").json()["submissions"][0]["tests"][0]["memory_kib"]
                .as_u64()
                .unwrap();
        assert!(ours.abs_diff(theirs) <= 2048, "{ours} KiB against {theirs} KiB");
    }
}

#[test]
fn a_timeout_near_the_limit_is_confirmed_alone() {
    needs!("gcc");
    let desk = Desk::with_sum();
    // Slow only the first time, as if a neighbour had slowed it.
    let mark = desk.path("ran").display().to_string();
    desk.c_with("a.c", BURN, &format!("if (mkdir(\"{mark}\", 0700) == 0) burn(0.6); {ADD}"));
    desk.expect("a.c --time-limit 0.5 --no-sandbox -j 2", "AC", "");
    std::fs::remove_dir(&mark).unwrap();
    desk.expect("a.c --time-limit 0.5 --no-sandbox -j 1", "TLE", "");
}

#[test]
fn tests_stop_in_order_and_shards_add_up() {
    needs!("gcc");
    let desk = Desk::new();
    for number in 1..=12 {
        desk.write(&format!("{number}.in"), format!("{number} 0\n")).write(
            &format!("{number}.ans"),
            format!("{}\n", if number % 5 == 0 { 0 } else { number }),
        );
    }
    desk.c("a.c", ADD);
    let names = |flags: &str| {
        column(
            &desk.run(&format!("judge a.c --json {flags}")).json()["submissions"][0]["tests"],
            "name",
        )
    };
    assert_eq!(names("-j 8"), ["1", "2", "3", "4", "5"]);
    let mut sharded: Vec<_> =
        (1..=3).flat_map(|part| names(&format!("--all --shard {part}/3"))).collect();
    sharded.sort_by_key(|name| name.parse::<u32>().unwrap());
    assert_eq!(sharded, names("--all"));
    assert_eq!(sharded.len(), 12);
}
