//! A right answer among prompts, or with a bad end after it.

use crate::desk::{ADD, Desk, NUMBER_IN, needs};

#[test]
fn a_slip_is_named_and_accepted_only_on_request() {
    needs!("gcc", "python3");
    let desk = Desk::with_sum();
    let asks = "print('The sum is', sum(map(int, input('Two numbers: ').split())))\n";
    let waits = "input('Press Enter to close')\n";
    desk.write("asks.py", asks).write("both.py", format!("{asks}{waits}"));
    desk.write("waits.py", format!("input()\nprint(3)\n{waits}"))
        .c("exits.c", &format!("{ADD} return 7;"));
    for (source, verdict, hint, slips) in [
        ("asks.py", "WA", "prompts or labels", "prompts"),
        ("waits.py", "RTE", "a last read", "exit"),
        ("exits.c", "RTE", "its exit code", "exit"),
        ("both.py", "RTE", "surround it, and the program", "prompts,exit"),
    ] {
        desk.run(&format!("judge {source}")).says(1, &["the answer is right, but", hint]);
        let other = if slips == "exit" { "prompts" } else { "exit" };
        desk.expect(&format!("{source} --accept {other}"), verdict, "");
        desk.run(&format!("judge {source} --accept {slips}")).says(0, &["accepted, although"]);
    }
    desk.write("class/ann.py", asks).write("class/bo.py", "print(3)");
    desk.run("judge class").says(1, &["ann.py: --accept prompts would pass 1 more test"]);
    desk.write("whorl.toml", "accept = ['Prompts']").run("judge class").says(0, &["2 of 2"]);
    desk.write("whorl.toml", "accept = 'all'")
        .run("judge class")
        .says(2, &["`prompts` and `exit`"]);
}

#[test]
fn a_crash_or_a_wrong_answer_is_no_slip() {
    needs!("gcc", "python3");
    let desk = Desk::with_sum();
    desk.write("raises.py", "print(3)\n1 / 0\n")
        .write("wrong.py", "print('Sum: 4')\ninput()\ninput()");
    desk.c("dies.c", "puts(\"3\"); fflush(stdout); abort();");
    desk.write("hides.py", "import sys\nprint(3)\nsys.stderr.write('debug ')\n[][1]");
    desk.write("prints.py", "print(3)\nexit(1)");
    for source in ["raises.py", "wrong.py", "dies.c", "hides.py", "prints.py --output-file out.txt"]
    {
        desk.run(&format!("judge {source} --accept prompts,exit"))
            .says(1, &["RTE"])
            .lacks("is right");
    }
}

#[test]
fn a_checker_has_the_word_on_an_output_before_a_bad_exit() {
    needs!("gcc");
    let desk = Desk::with_sum();
    desk.c_with("check.c", NUMBER_IN, "return number_in(argv[2]) != 6;");
    desk.c("six.c", "puts(\"6\"); return 1;").c("three.c", "puts(\"3\"); return 1;");
    desk.run("judge six.c --checker check.c --accept exit,prompts")
        .says(0, &["prompts are not accepted"]);
    desk.expect("three.c --checker check.c --accept exit", "RTE", "");
}

#[test]
fn in_java_only_a_scanner_reads_past_the_input() {
    needs!("javac");
    let desk = Desk::with_sum();
    for (last, verdict) in [("new Scanner(\"\").next()", "AC"), ("new ArrayDeque<>().pop()", "RTE")]
    {
        let main =
            format!("public static void main(String[] x) {{ System.out.println(3); {last}; }}");
        desk.write("A.java", format!("import java.util.*; class A {{ {main} }}"));
        desk.expect("A.java --accept exit", verdict, "");
    }
}

#[test]
fn another_tests_answer_is_no_prompt() {
    needs!("python3");
    let desk = Desk::new();
    desk.write("1.in", "owl\n").write("1.ans", "Welcome back!\n");
    desk.write("2.in", "fox\n").write("2.ans", "Locked\n");
    desk.write(
        "both.py",
        "word = input('Password: ')\nprint('Welcome back!')\nif word != 'owl': print('Locked')",
    );
    desk.write("right.py", "print('Welcome back!' if input('Password: ') == 'owl' else 'Locked')");
    desk.expect("right.py --accept prompts", "AC", "");
    for flags in ["", "--test 2"] {
        desk.expect(&format!("both.py --accept prompts {flags}"), "WA", "expected `Locked`");
    }
}
