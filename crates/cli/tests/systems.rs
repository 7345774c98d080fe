//! What must be the same on every system. `.ci/ports` runs this under Wine, and with macOS's code on Linux.

#[allow(dead_code)]
#[path = "cli/desk.rs"]
mod desk;

use desk::{ADD, Desk, column, needs, repository};

const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };
const SUM: &str = "print(sum(map(int, input().split())))";
const SPEC: &str = "--spec 'a b: 0..99' --seed 1";

#[test]
fn each_way_to_end_has_its_verdict() {
    needs!("gcc");
    let desk = Desk::with_sum();
    for (body, verdict, reason) in [
        (ADD, "AC", ""),
        ("puts(\"4\");", "WA", "expected `3`"),
        ("for (volatile unsigned i = 0;; i++);", "TLE", "CPU time"),
        ("sleep(30);", "TLE", ""),
        ("*(volatile int *)8 = 1;", "RTE", "segmentation fault"),
        ("return 7;", "RTE", "exit code 7"),
        (
            "for (int i = 0; i < 400; i++) { char *volatile more = malloc(1 << 20); memset(more, 1, 1 << 20); } sleep(9);",
            "MLE",
            "",
        ),
        ("for (int i = 0; i < 9000000; i++) puts(\"0123456789\");", "OLE", ""),
        ("oops", "CE", "oops"),
    ] {
        desk.c("a.c", body).expect(
            "a.c --time-limit 0.5 --memory-limit 64 --output-limit 1",
            verdict,
            reason,
        );
    }
}

#[test]
fn deep_recursion_has_a_judges_stack_in_a_folder_of_any_name() {
    needs!("g++");
    let desk = Desk::new();
    desk.write("mes épreuves/1.in", "1 2\r\n").write("mes épreuves/1.ans", "3\r\n").write(
        "mes épreuves/my sum.cpp",
        "#include <bits/stdc++.h>\nint dive(int n) { volatile char x[100]; x[0] = 1; return n ? dive(n - 1) + x[0] : 0; }\n\
         int main() { long a, b; std::cin >> a >> b; std::cout << a + b + dive(500000) - 500000 << '\\n'; }",
    );
    desk.expect("-p 'mes épreuves' 'mes épreuves/my sum.cpp' --mode exact", "AC", "");
}

#[test]
fn python_runs_and_its_exceptions_are_named() {
    needs!(PYTHON);
    let desk = Desk::with_sum();
    desk.write("a.py", SUM).expect("a.py --mode exact", "AC", "");
    desk.write("a.py", "[][0]").expect("a.py", "RTE", "IndexError");
    desk.write("a.py", SUM).pipe("20 22\n", "run a.py").says(0, &["42"]);
}

#[test]
fn a_process_that_a_program_leaves_behind_is_ended() {
    needs!(PYTHON);
    let desk = Desk::with_sum();
    let mark = desk.path("mark");
    let child = format!("import time; time.sleep(2); open({mark:?}, 'w')");
    desk.write(
        "a.py",
        format!(
            "import subprocess, sys\nsubprocess.Popen([sys.executable, '-c', {child:?}])\n{SUM}"
        ),
    );
    desk.expect("a.py --no-sandbox", "AC", "");
    std::thread::sleep(std::time::Duration::from_secs(3));
    assert!(!mark.exists());
}

#[test]
fn a_stress_test_finds_and_shrinks_in_each_kind_of_process() {
    needs!("gcc", PYTHON, "javac");
    let desk = Desk::new();
    desk.write("brute.py", SUM)
        .write("a.py", "a, b = map(int, input().split())\nprint(a + b + (a > 40))");
    desk.c("b.c", &ADD.replace("a + b", "a + b + (a > 40)")).write(
        "c.java",
        "public class Main { public static void main(String[] x) { java.util.Scanner in = new java.util.Scanner(System.in);\n\
         long a = in.nextLong(); System.out.println(a + in.nextLong() + (a > 40 ? 1 : 0)); } }",
    );
    for source in ["a.py", "b.c", "c.java"] {
        desk.run(&format!("stress {source} {SPEC} --cases 200"))
            .says(1, &["input:\n  41 0\n", "expected `41`"]);
    }
    desk.c("right.c", ADD)
        .run(&format!("stress right.c {SPEC} --cases 40"))
        .says(0, &["No failure in 40 cases"]);
}

#[test]
fn a_conversation_is_relayed_and_silence_is_the_solutions_fault() {
    needs!("gcc");
    let desk = Desk::with_sum();
    desk.c("jury.c", r#"for (int i = 0, back; i < 300; i++) { printf("%d\n", i); fflush(stdout); if (scanf("%d", &back) != 1 || back != i) return 1; }"#);
    for (reply, verdict) in
        [(r#"printf("%d\n", n);"#, "AC"), (r#"printf("%d\n", n % 200);"#, "WA"), ("", "TLE")]
    {
        desk.c("a.c", &format!(r#"for (int i = 0, n; i < 300 && scanf("%d", &n) == 1; i++) {{ {reply} fflush(stdout); }}"#));
        desk.expect("a.c --interactor jury.c --time-limit 0.5", verdict, "");
    }
}

#[test]
fn golden_data_is_the_same_byte_for_byte() {
    needs!("gcc");
    let desk = Desk::new();
    desk.c("ref.c", ADD).c("gen.c", r#"printf("%s 1\n", argv[1]);"#);
    desk.write("whorl.toml", "spec = 'a b: 0..99'\nreference = 'ref.c'\n[[tests]]\nname = 'made'\ngenerator = 'gen.c 9'\n");
    desk.run("golden").says(0, &["added   tests/made.in"]);
    assert_eq!([desk.read("tests/made.in"), desk.read("tests/made.ans")], ["9 1\n", "10\n"]);
    assert!(!desk.read("whorl.lock").contains(['\r', '\\']));

    desk.copy_in(&std::path::absolute(repository().join("testdata/coil")).unwrap(), "coil");
    desk.run("golden --check -p ./coil").says(0, &["up to date"]);
}

#[test]
fn a_class_is_graded_and_needs_guards_or_consent() {
    needs!("gcc", PYTHON);
    let desk = Desk::new();
    desk.write("p/1.in", "1 2\n").write("p/1.ans", "3\n");
    desk.zip(
        "class.zip",
        &[("ann/a.py", SUM), ("bo/src/a.py", "print(4)"), ("王小明/a.c", "oops")],
    );

    let report = desk
        .run("judge -p p class.zip --no-sandbox --json --csv marks.csv --feedback pages")
        .says(1, &[])
        .json();
    assert_eq!(column(&report["submissions"], "verdict"), ["AC", "WA", "CE"]);
    assert_eq!(desk.cells("marks.csv", "verdict"), ["AC", "WA", "CE"]);

    desk.write("class/ann/a.py", SUM).write("class/bo/src/a.py", "print(4)");
    let report = desk.run("judge -p p class --no-sandbox --json").says(1, &[]).json();
    assert_eq!(column(&report["submissions"], "verdict"), ["AC", "WA"]);

    if desk.run("doctor").out.contains("file guard") {
        desk.run("judge -p p class.zip").says(2, &["WSL", "--no-sandbox"]);
    }
}
