//! How an ICPC package's programs are built and called. Line numbers are those of the 2025-09 text.

use crate::desk::{ADD, Desk, MODERN, needs};

fn package(yaml: &str) -> Desk {
    let desk = Desk::new();
    desk.write("problem.yaml", yaml).icpc_test("secret/1", "1 2\n", "3\n");
    desk
}

/// Line 940.
#[test]
fn an_included_driver_is_the_entry_point() {
    needs!("gcc", "python3", "javac", "node");
    let desk = package(&MODERN.replace("0.3", "5"));
    desk.write("include/python3/__main__.py", "from solution import three\nprint(three())\n")
        .write("submissions/accepted/solution.py", "def three(): return 3\n");
    desk.write("include/javascript/main.js", "console.log(require('./solution.js').three);\n")
        .write("submissions/accepted/js/solution.js", "exports.three = 3;\n");
    desk.write(
        "include/rust/main.rs",
        "mod solution;\nfn main() { println!(\"{}\", solution::THREE); }\n",
    )
    .write("submissions/accepted/solution.rs", "pub const THREE: i32 = 3;\n");
    desk.c_with("include/c/driver.c", "#include \"solution.c\"", "printf(\"%d\\n\", three());")
        .write("submissions/accepted/solution.c", "int three(void) { return 3; }\n");
    let class = |name, value| {
        format!(
            "public class {name} {{ public static void main(String[] a) {{ System.out.println({value}); }} }}"
        )
    };
    desk.write("include/java/Main.java", class("Main", "Solution.THREE")).write(
        "submissions/accepted/Own.java",
        class("Own", "0") + "class Solution { static int THREE = 3; }",
    );
    desk.run("verify").says(0, &["5 of 5 submissions as expected"]);
}

#[test]
fn a_comment_or_a_helpers_method_picks_no_entry_point() {
    needs!("gcc", "python3", "javac");
    let desk = package(&MODERN.replace("0.3", "5"));
    desk.write(
        "submissions/accepted/py/helper.py",
        "# Called from start.\n'''\nimport start\n'''\nthree = 3\n",
    )
    .write("submissions/accepted/py/start.py", "from helper import three\nprint(three)\n");
    desk.write(
        "submissions/accepted/c/a.c",
        "/* Called by main(). */ int three(void) { return *\"main(\" - 106; }\n",
    )
    .c_with("submissions/accepted/c/b.c", "int three(void);", "printf(\"%d\\n\", three());");
    let solution = "class Solution { public static void main(String[] a) { new Helper().main(); Helper.log(a); } }";
    let helper =
        "class Helper { void main() { System.out.println(3); } static void log(String[] a) {} }";
    desk.write("submissions/accepted/sol.java", [solution, helper].concat());
    desk.write("submissions/accepted/two/Solution.java", solution)
        .write("submissions/accepted/two/Helper.java", helper);
    let start = |name, value| {
        format!(
            "class {name} {{ public static void main(String[] a) {{ System.out.println({value}); }} }}"
        )
    };
    desk.write("submissions/accepted/named.java", start("A", 0) + &start("B", 3));
    desk.write("submissions/submissions.yaml", "accepted/named.java: {entrypoint: B}\n");
    desk.run("verify").says(0, &["5 of 5 submissions as expected"]);
    desk.expect("submissions/accepted/named.java", "AC", "");
}

#[test]
#[ignore = "needs Java 25"]
fn java_25_needs_neither_a_class_nor_a_static_main() {
    let desk = Desk::with_sum();
    desk.write("1-sum.java", "void main() { IO.println(3); }").expect("1-sum.java", "AC", "");
    desk.write("a.java", "class Sum { void main(String[] a) { IO.println(3); } }")
        .expect("a.java", "AC", "");
}

/// Line 472.
#[test]
fn constants_and_their_variants_are_filled_in_sources_and_settings() {
    needs!("gcc");
    let desk = package(&format!(
        "{MODERN}type: scoring\nconstants:\n  k: {{value: 3, near: 3.0001}}\n  points: 70\n  error: 0.001\n"
    ));
    desk.write(
        "data/secret/test_group.yaml",
        "max_score: {{points}}\noutput_validator_args: [float_tolerance, \"{{error.value}}\"]\n",
    );
    for constant in ["k", "k.value", "k.near"] {
        desk.c("submissions/accepted/a.c", &format!("puts(\"{{{{{constant}}}}}\");"));
        assert_eq!(desk.score("submissions/accepted/a.c"), "AC 70/70", "{constant}");
    }
    let own_code = "int points = 3, a[1][1] = {{points}}; printf(\"%d\", **a);";
    assert_eq!(desk.c("class/a.c", own_code).score("class/a.c"), "AC 70/70");
    desk.c("draft.c", "puts(\"{{k}}\");")
        .run("judge draft.c")
        .says(0, &["constants are filled into draft.c"]);
}

/// Lines 131 and 1124.
#[test]
fn programs_find_their_files_in_the_working_folder() {
    needs!("gcc", "python3");
    let desk = package(MODERN);
    desk.write("include/default/words.txt", "3")
        .c("submissions/accepted/a.c", r#"putchar(fgetc(fopen("words.txt", "r")));"#);
    desk.write("data/secret/1.yaml", "args: [big]\ninput_validator_args: [--n]\n")
        .write("data/secret/1.files/extra.txt", "");
    let check = r#"return !strcmp(argv[1], "--n") && !strcmp(argv[2], "big") && fopen("extra.txt", "r") && fopen("limits.txt", "r") && getchar() == '1' ? 42 : 43;"#;
    desk.c("input_validators/files/v.c", check).write("input_validators/files/limits.txt", "");
    desk.write("input_validators/script/run", "#!/bin/sh\nexec python3 v.py\n")
        .write("input_validators/script/v.py", "exit(42)\n");
    desk.run("verify").says(0, &["all inputs valid, 1 of 1"]);
}

/// Lines 343 to 383, and 452.
#[test]
fn the_limits_on_code_stderr_writing_and_compiling_are_honoured() {
    needs!("gcc");
    let desk = package(&format!("{MODERN}  output: 1\n  code: 1\n  compilation_time: 1\n"));
    desk.c("long.c", &format!("{ADD} /*{}*/", " ".repeat(1024))).expect(
        "long.c",
        "CE",
        "the limit is 1024",
    );
    desk.c("noisy.c", &format!("static char noise[2 << 20]; write(2, noise, sizeof noise); {ADD}"));
    desk.expect("noisy.c", "OLE", "stderr included");
    desk.c("writes.c", &format!("if (!fopen(\"f\", \"w\")) return perror(\"f\"), 1; {ADD}"));
    desk.expect("writes.c", "RTE", "`allow_file_writing`");
    desk.write(
        "twice.h",
        "#if __INCLUDE_LEVEL__ < 60\n#include \"twice.h\"\n#include \"twice.h\"\n#endif\n",
    );
    desk.c_with("slow.c", "#include \"twice.h\"", "").expect(
        "slow.c",
        "CE",
        "in 1 s of its own time; `compile_time`",
    );

    desk.write("problem.yaml", format!("{MODERN}allow_file_writing: yes\n"))
        .expect("writes.c", "AC", "");
    desk.write("problem.yaml", "limits: {output: 1, time_limit: 1}");
    for source in ["long.c", "noisy.c", "writes.c"] {
        desk.expect(source, "AC", "");
    }
}

#[test]
fn legacy_flags_are_read_as_problemtools_and_the_text_have_them() {
    needs!("gcc");
    let desk = package("limits: {time_limit: 1}\nvalidator_flags: float_tolerance 1e-9\n");
    desk.write("data/secret/testdata.yaml", "output_validator_flags: float_tolerance 1e-2\n");
    desk.c("near.c", "puts(\"3.001\");").expect("near.c", "AC", "");

    desk.write("problem.yaml", "limits: {time_limit: 1}\nvalidation: custom\n");
    desk.c("output_validators/strict.c", "return 43;")
        .c("output_validators/loose.c", "return argc == 4 || !strcmp(argv[4], \"x\") ? 42 : 43;");
    for (flags, verdict) in [
        ("x", "WA"),
        ("loose", "AC"),
        ("{name: loose}", "AC"),
        ("{name: loose, flags: x}", "AC"),
        ("{name: loose, flags: z}", "WA"),
    ] {
        desk.write("data/secret/testdata.yaml", format!("output_validator_flags: {flags}\n"))
            .expect("near.c", verdict, "");
    }
    desk.c("own.c", "return argc != 4;").expect("near.c --checker own.c", "AC", "");
    desk.write("data/secret/testdata.yaml", "output_validator_flags: {name: lose}\n");
    desk.run("judge near.c").says(2, &["`lose`, which is no output validator"]);
}

#[test]
fn python3numpy_is_python() {
    needs!("python3");
    let desk = package(&format!("{}languages: [python3numpy]\n", MODERN.replace("0.3", "5")));
    desk.write("include/python3numpy/three.py", "three = 3\n")
        .write("a.py", "from three import three\nprint(three)\n");
    desk.expect("a.py", "AC", "");
}

/// Line 1084.
#[test]
fn a_rule_for_some_tests_bounds_the_time_limit_on_those() {
    needs!("gcc");
    let desk = package("problem_format_version: 2025-09\nlimits: {time_resolution: 0.25}\n");
    desk.icpc_test("secret/hard", "2 2\n", "4\n").c("submissions/accepted/a.c", ADD);
    desk.c(
        "submissions/time_limit_exceeded/slow.c",
        &format!("{ADD} while (clock() < CLOCKS_PER_SEC * 0.28 || a == 2);"),
    );
    let rule = "time_limit_exceeded/slow.c:\n  secret/1:\n    permitted: [AC]\n";
    desk.write("submissions/submissions.yaml", rule).run("verify").says(0, &["2 tests, 0.75 s"]);
    desk.write("submissions/submissions.yaml", format!("{rule}    use_for_time_limit: false\n"));
    desk.run("verify").says(1, &["2 tests, 0.25 s", "it gets TLE on secret/1"]);
}

#[test]
fn a_legacy_wrong_answer_that_crashes_later_is_only_warned_of() {
    needs!("gcc");
    let desk = package("limits: {time_limit: 1}");
    desk.icpc_test("secret/2", "2 2\n", "4\n");
    desk.c("submissions/wrong_answer/a.c", "assert(getchar() == '1');");
    desk.run("verify").says(0, &["warning: wrong_answer/a.c: besides WA it gets RTE on secret/2"]);
    desk.write("problem.yaml", MODERN).run("verify").says(1, &["it gets RTE on secret/2"]);
    desk.write("problem.yaml", "limits: {time_limit: 1}")
        .c("submissions/wrong_answer/a.c", "assert(getchar() == '2');");
    desk.run("verify").says(1, &["it gets RTE on secret/1"]);
}

#[test]
fn golden_keeps_the_answer_file_of_an_interactive_problem() {
    needs!("gcc");
    let desk = package(&format!("{MODERN}type: interactive\n"));
    let talk =
        r#"puts("1 2"); fflush(stdout); return getchar() == fgetc(fopen(argv[2], "r")) ? 42 : 43;"#;
    desk.c("output_validator/v.c", talk).c("submissions/accepted/a.c", ADD);
    desk.run("golden").says(0, &["up to date"]);
    assert_eq!(desk.read("data/secret/1.ans"), "3\n");
}
