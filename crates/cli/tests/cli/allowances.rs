//! What other judges allow, and the hints that lead to it.

use crate::desk::{ADD, Desk, needs};

#[test]
fn letter_case_is_ignored_only_on_request() {
    needs!("gcc");
    let desk = Desk::with_sum();
    desk.write("1.ans", "YES\n").c("a.c", r#"puts("Yes");"#).c("b.c", r#"puts("no");"#);
    desk.run("judge a.c").says(1, &["WA", "--ignore-case"]);
    for mode in ["lines", "grid", "tokens"] {
        desk.run(&format!("judge a.c --ignore-case --mode {mode}")).says(0, &["any letter case"]);
    }
    desk.expect("b.c --ignore-case", "WA", "");
    desk.run("judge a.c --ignore-case --mode exact").says(2, &["cannot ignore"]);
    desk.pipe("yes\n", "check 1.ans - --ignore-case").says(0, &[]);
    desk.write("whorl.toml", "ignore_case = true").expect("a.c", "AC", "");
    desk.c("upper.c", r#"puts("YES");"#);
    desk.run("stress a.c --brute upper.c --spec 'a b: 1..99' --cases 99").says(0, &[]);
}

#[test]
fn named_files_get_a_hint_and_a_brute_force_may_do_without() {
    needs!("gcc");
    let desk = Desk::with_sum();
    let files = r#"freopen("sum.in", "r", stdin); freopen("sum.out", "w", stdout);"#;
    desk.c("files.c", &format!("{files} {ADD}")).c("streams.c", ADD);
    let flags = "--input-file sum.in --output-file sum.out";
    desk.run("judge files.c").says(1, &[flags]);
    desk.run(&format!("judge files.c {flags}")).says(0, &[]).lacks("hint");
    desk.expect(&format!("streams.c {flags}"), "WA", "did not write the file sum.out");
    desk.run("judge files.c --output-file ../x").says(2, &["plain file name"]);
    let stress = "stress files.c --spec 'a b: 1..99' --cases 30 --brute";
    for brute in ["streams.c", "files.c"] {
        desk.run(&format!("{stress} {brute} {flags}")).says(0, &[]);
    }
    desk.run(&format!("{stress} streams.c")).says(1, &[flags]);
    desk.c("slip.c", &format!("{} {ADD}", files.replace("sum.out", "summ.out")));
    desk.run(&format!("{stress} slip.c {flags}")).says(2, &["did not write the file sum.out"]);
    desk.c("local.c", "\n#ifdef LOCAL\nfreopen(\"input.txt\", \"r\", stdin);\n#endif\nif (getchar() == '1') puts(\"3\");");
    desk.run("judge local.c -DLOCAL").says(1, &["--input-file input.txt"]);
}

#[test]
fn a_time_factor_holds_for_its_language_alone() {
    needs!("gcc", "python3");
    let desk = Desk::with_sum();
    desk.write("a.py", "import time\nwhile time.process_time() < 0.6: pass\nprint(3)\n")
        .c("a.c", &format!("while (clock() < 0.6 * CLOCKS_PER_SEC) {{}} {ADD}"))
        .write("whorl.toml", "time_limit = 0.4\n");
    desk.run("judge a.py").says(1, &["TLE", "--time-factor python=2"]);
    desk.expect("a.py --time-factor python=5", "AC", "");
    desk.run("judge a.c --time-factor python=5").says(1, &["TLE"]).lacks("hint");
    desk.write("whorl.toml", "time_limit = 0.4\n[languages.python]\ntime_factor = 5\n");
    desk.expect("a.py", "AC", "");
    desk.expect("a.py --time-factor python=1", "TLE", "");
    for (value, cause) in [("python=0", "0.01 to 100"), ("snake=2", "snake"), ("2", "python=3")] {
        desk.run(&format!("judge a.py --time-factor {value}")).says(2, &[cause]);
    }
}

#[test]
fn a_header_outside_the_folder_needs_a_library() {
    needs!("gcc");
    let desk = Desk::new();
    desk.write("p/1.in", "").write("p/1.ans", "3\n").write("common/sum.h", "#define SUM 3\n");
    desk.c_with("p/a.c", "#include \"../common/sum.h\"", r#"printf("%d\n", SUM);"#);
    desk.run("judge -p p p/a.c").says(1, &["CE", "libraries = ["]);
    desk.expect("-p p p/a.c --flags -Icommon", "AC", "");
    desk.write("p/whorl.toml", "[languages.c]\nlibraries = ['../common']\n");
    desk.expect("-p p p/a.c", "AC", "");
    desk.write("common/sum.h", "#define SUM 4\n").expect("-p p p/a.c", "WA", "");

    desk.c("p/b.c", r#"printf("%d\n", SUM);"#).write("p/whorl.toml", "");
    for flags in ["-include common/sum.h", "-isystem common -include sum.h"] {
        for (sum, verdict) in [("3", "AC"), ("44", "WA")] {
            desk.write("common/sum.h", format!("#define SUM {sum}\n"));
            desk.expect(&format!("-p p p/b.c --flags '{flags}'"), verdict, "");
        }
    }
}

#[test]
fn the_usual_debug_flags_work() {
    needs!("gcc");
    let desk = Desk::with_sum();
    desk.c("a.c", &format!("int unused; {ADD}"));
    let flags = "--flags '-g -Wall -fsanitize=address,undefined'";
    for command in ["judge a.c", "judge a.c", "run a.c 1.in"] {
        desk.run(&format!("{command} {flags}")).says(0, &["unused variable"]);
    }
    desk.run("judge a.c").says(0, &[]).lacks("unused");
    desk.run(&format!("stress a.c --brute a.c --spec 'a b: 1..9' --cases 20 {flags}")).says(0, &[]);
    desk.c("b.c", "int *volatile a = malloc(4); return a[1];");
    desk.expect(&format!("b.c {flags}"), "RTE", "b.c:");
    desk.run("judge a.c -O2").says(2, &["go into --flags"]);
}

#[test]
fn a_compile_error_names_its_cause() {
    needs!("gcc", "python3");
    let desk = Desk::with_sum();
    desk.write("a.py", b"print(3)\n# caf\xe9\n").expect("a.py", "CE", "a.py:2");
    desk.write("b.py", b"# coding: latin-1\nprint(3)  # caf\xe9\n").expect("b.py", "AC", "");
    desk.c("a.c", r#"int n; scanf_s("%d", &n);"#).expect("a.c", "CE", "scanf_s");
}
