//! The rows of the language table.

use crate::desk::{ADD, Desk, needs};

const JAVA_SUM: &str = "java.util.Scanner in = new java.util.Scanner(System.in); System.out.println(in.nextInt() + in.nextInt());";

#[test]
fn any_file_name_and_any_editor_will_do() {
    needs!("gcc", "g++", "rustc", "python3");
    let desk = Desk::with_sum();
    desk.c("my dir/it's A.cpp", ADD).expect("\"my dir/it's A.cpp\"", "AC", "");
    desk.c("-o $(x) {tool}.c", ADD).expect("-- '-o $(x) {tool}.c'", "AC", "");
    desk.write("第 1 题.RS", "\u{feff}fn main() {\r\n println!(\"3\");\r\n}\r\n").expect(
        "'第 1 题.RS'",
        "AC",
        "",
    );
    let utf16: Vec<u8> = "\u{feff}print(3)\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    desk.write("SUM.PY", utf16).expect("SUM.PY", "AC", "");
    // These names would replace the C library's in a static program.
    desk.write("own.c", "int printf(const char *, ...);\nint read(void) { return 1; }\nint fork = 2, close;\nint main(void) { printf(\"%d\\n\", read() + fork); }");
    desk.expect("own.c", "AC", "");
}

#[test]
fn python_and_rust_failures_are_named() {
    needs!("rustc", "python3");
    let desk = Desk::with_sum();
    for (file, source, verdict, reason) in [
        ("a.py", "print(", "CE", "SyntaxError"),
        ("a.py", "raise ValueError('one\\ntwo')", "RTE", "uncaught exception ValueError: one ("),
        ("a.py", "try: [][1]\nexcept IndexError: {}[2]", "RTE", "uncaught exception KeyError: 2"),
        ("a.py", "print([][1])", "RTE", "uncaught exception IndexError: list index out of range"),
        ("a.py", "print(1 // 0)", "RTE", "division by zero"),
        ("a.py", "def f(): f()\nf()", "RTE", "stack overflow"),
        ("a.py", "a = [0] * 10**14", "MLE", ""),
        ("a.py", "while True: print('x' * 999)", "OLE", ""),
        (
            "a.py",
            "import threading\nthreading.stack_size(1 << 26)\nthreading.Thread(target=lambda: print(sum(map(int, open('/dev/stdin').read().split())))).start()",
            "AC",
            "",
        ),
        ("a.rs", "fn main() { None::<u8>.expect(\"lost\"); }", "RTE", "panic: lost"),
        ("a.rs", "fn main() { std::hint::black_box(vec![1u8; 1 << 50]); }", "MLE", ""),
        (
            "a.rs",
            "fn f(n: u64) -> u64 { std::hint::black_box(f(n + 1)) + 1 }\nfn main() { f(0); }",
            "RTE",
            "stack overflow",
        ),
    ] {
        desk.write(file, source).expect(
            &format!("{file} --memory-limit 64 --time-limit 10"),
            verdict,
            reason,
        );
    }
}

#[test]
fn java_takes_any_class_and_gets_its_heap_from_the_limit() {
    needs!("javac");
    let desk = Desk::with_sum();
    let class = |start: &str, body: &str| {
        format!(
            "{start} {{ static long dive(int n) {{ return n == 0 ? 0 : dive(n - 1) + 1; }} public static void main(String[] a) {{ {body} }} }}"
        )
    };
    let by_channel = "try { System.out.println(new java.io.FileInputStream(java.io.FileDescriptor.in).getChannel().size() - 1); } catch (java.io.IOException e) {}";
    for (source, verdict, reason) in [
        (class("class Channel", by_channel), "AC", ""),
        (
            class("// public class Decoy\npackage a.b;\npublic final class Other", JAVA_SUM),
            "AC",
            "",
        ),
        (
            class(
                "class Helper { public static class Inner {} }\nclass Solver",
                &format!("byte[] big = new byte[200 << 20]; dive(1000000); {JAVA_SUM}"),
            ),
            "AC",
            "",
        ),
        (class("class Main", "System.out.println(new long[100 << 20].length);"), "MLE", ""),
        (
            class("class Main", "System.out.println(a[0]);"),
            "RTE",
            "uncaught exception java.lang.ArrayIndexOutOfBoundsException",
        ),
        ("class Nothing {}".to_owned(), "CE", "`main`"),
    ] {
        desk.write("student 7.java", source).expect(
            "'student 7.java' --memory-limit 256 --time-limit 10",
            verdict,
            reason,
        );
    }
}

/// CI does not install these toolchains.
#[test]
#[ignore = "needs go, node, pypy3 and kotlinc"]
fn the_other_languages_run_and_fail_as_they_should() {
    let desk = Desk::with_sum();
    for (file, flags, source, verdict, reason) in [
        (
            "a.go",
            "",
            "package main\nimport \"fmt\"\nfunc main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(a + b) }",
            "AC",
            "",
        ),
        (
            "a.go",
            "",
            "package main\nfunc main() { var a []int; a[1] = 2 }",
            "RTE",
            "panic: runtime error: index out of range",
        ),
        (
            "a.js",
            "",
            "const dive = n => n ? dive(n - 1) + 1 : 0; dive(1e6);\nconst [a, b] = require('fs').readFileSync('/dev/stdin', 'utf8').split(' '); console.log(+a + +b)",
            "AC",
            "",
        ),
        ("a.js", "", "null.x", "RTE", "uncaught exception TypeError"),
        ("a.js", "", "for (const all = [];;) all.push(new Array(1e5).fill(1))", "MLE", ""),
        ("a.js", "", "(", "CE", "SyntaxError"),
        (
            "a.py",
            "--language pypy",
            "import __pypy__\nprint(sum(map(int, input().split())))",
            "AC",
            "",
        ),
        (
            "a.kt",
            "",
            "fun main() { println(readln().split(\" \").sumOf { it.toInt() }) }",
            "AC",
            "",
        ),
    ] {
        desk.write(file, source).expect(
            &format!("{file} {flags} --time-limit 10"),
            verdict,
            reason,
        );
    }
}

#[test]
fn the_configuration_changes_and_adds_rows() {
    needs!("gcc", "sed");
    let desk = Desk::with_sum();
    desk.c("a.c", "printf(\"%d\\n\", ANSWER);").write("a.sed", "s/.*/3/\n").write("a.zig", "");
    desk.write(".config.toml", "[languages.c]\nflags = [\"-DANSWER=3\"]\n[languages.sed]\nextensions = [\"sed\"]\ntools = [\"sed\"]\nrun = [\"{tool}\", \"-f\", \"{entry}\"]\n[languages.zig]\nextensions = [\"zig\"]\ntools = [\"no-such-tool\"]\nrun = [\"{tool}\"]\n");
    desk.expect("a.c", "AC", "");
    desk.expect("a.sed", "AC", "");
    desk.run("judge a.zig").says(2, &["zig needs `no-such-tool`, which is not on the PATH"]);
    desk.run("doctor").says(0, &["missing: `no-such-tool`", "gcc"]);
    desk.write("whorl.toml", "[languages.c]\nflags = [\"-DANSWER=4\"]\n")
        .expect("a.c", "WA", "got `4`");
    desk.write(".config.toml", "[languages.c]\nflag = []\n")
        .run("judge a.c")
        .says(2, &["did you mean `flags`?"]);
}

#[test]
fn a_file_beside_the_source_hides_no_system_header() {
    needs!("gcc");
    let desk = Desk::with_sum();
    desk.write("stdlib.h", "#error not this one\n").write("mine.h", "#define THREE \"3\"\n");
    desk.c_with("a.c", "#include <mine.h>", "puts(THREE);").expect("a.c", "AC", "");
}

#[test]
fn a_start_that_is_a_link_out_of_its_folder_is_named() {
    needs!("gcc");
    let desk = Desk::with_sum();
    desk.c("submissions/accepted/a.c", "puts(\"3\");").write("submissions/accepted/b/notes", "");
    std::os::unix::fs::symlink("../a.c", desk.path("submissions/accepted/b/main.c")).unwrap();
    desk.run("verify .").says(1, &["main.c is no file within its folder"]);
}

#[test]
fn a_program_has_the_standard_that_it_compiles_in_unless_one_is_stated() {
    needs!("rustc", "g++");
    let desk = Desk::with_sum();
    desk.write("new.rs", "fn main() { if let Some(a) = Some(3) && a > 0 { println!(\"{a}\"); } }");
    desk.write("old.rs", "fn main() { let gen = 3; println!(\"{gen}\"); }");
    desk.write("new.cpp", "#include <string>\n#include <cstdio>\nint main() { if (std::string(\"ab\").contains('a')) puts(\"3\"); }");
    desk.write(
        "old.cpp",
        "#include <iostream>\nchar s[9];\nint main() { std::cin >> (s + 1); std::cout << 3; }",
    );
    for line in ["new.rs", "old.rs", "new.cpp", "old.cpp", "new.rs --flags='-O --edition 2024'"] {
        desk.expect(line, "AC", "");
    }
    desk.expect("new.rs --flags=--edition=2021", "CE", "");
    desk.expect("new.cpp --flags=-std=c++17", "CE", "");
}
