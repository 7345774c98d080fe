//! Tasks in CMS's Italian layout, and those of tps.

use crate::desk::{ADD, Desk, NUMBER_IN, needs};

const STREAMS: &str = "time_limit: 1\nmemory_limit: 64\ninfile: ''\noutfile: ''\n";
const PRINT_ARGUMENTS: &str = r#"printf("%s %s\n", argv[1], argv[2]);"#;
const SMALL_ONLY: &str = r#"long a, b; scanf("%ld %ld", &a, &b); printf("%ld\n", (a + b) % 10);"#;

fn italian() -> Desk {
    let desk = Desk::new();
    desk.write("task.yaml", STREAMS).write("testo/sample.txt", "1 1\n");
    desk.write("gen/GEN", "#ST: 0\n#COPY: testo/sample.txt\n\n# Small\n#ST: 30\n#STNAME: small\n1 2\n3 4 # odd\n#ST: 70\n50 60\n");
    desk.c("gen/generatore.c", PRINT_ARGUMENTS)
        .c("sol/soluzione.c", ADD)
        .c("sol/small.c", SMALL_ONLY);
    let validator = r#"int a = 0; fscanf(fopen(argv[1], "r"), "%d", &a); return a < 1 || a > (atoi(argv[2]) == 3 ? 99 : 9);"#;
    desk.c("gen/valida.c", validator);
    desk
}

#[test]
fn an_italian_task_is_made_validated_and_scored_by_subtasks() {
    needs!("gcc");
    let desk = italian();
    assert_eq!(desk.score("sol/small.c"), "WA 30/100");
    desk.run("verify").says(0, &["4 tests", "2 of 2 submissions"]);
    desk.run("golden").says(0, &["added   input/input3.txt"]);
    assert_eq!(desk.read("output/output3.txt"), "110\n");

    desk.write("gen/GEN", desk.read("gen/GEN").replace("3 4", "30 4"));
    desk.run("golden").says(2, &["test 002: the input is not valid"]);
}

#[test]
fn tests_from_an_earlier_list_do_not_count_for_other_subtasks() {
    needs!("gcc");
    let desk = italian();
    desk.run("golden").says(0, &[]);
    desk.write("gen/GEN", desk.read("gen/GEN").replace("1 2\n", "1 2\n2 2\n"));
    assert_eq!(desk.score("sol/small.c"), "WA 30/100");
    desk.run("verify").says(0, &["out of date", "whorl golden"]);
}

#[test]
fn without_subtasks_each_test_earns_its_share_and_task_yaml_may_state_others() {
    needs!("gcc");
    let desk = italian();
    std::fs::remove_file(desk.path("gen/valida.c")).unwrap();
    desk.write("gen/GEN", "1 2\n3 4\n5 6\n1 1\n").write("task.yaml", "infile: ''\noutfile: ''\n");
    desk.run("judge sol/soluzione.c").says(0, &["has no `time_limit`"]);
    assert_eq!(desk.score("sol/small.c"), "WA 75/100");
    for (parameters, score) in
        [("[[10, 2], [90, 2]]", "WA 10/100"), ("[[40, '000|003'], [60, '00']]", "WA 40/100")]
    {
        desk.write(
            "task.yaml",
            format!(
                "{STREAMS}n_input: 4\nscore_type: GroupMin\nscore_type_parameters: {parameters}\n"
            ),
        );
        assert_eq!(desk.score("sol/small.c"), score);
    }
}

#[test]
fn task_makers_list_dependencies_and_checks_are_read() {
    needs!("gcc");
    let desk = italian();
    let list = ": GEN default gen/generatore.c A B\n: SUBTASK 20 odd\n9 9\n: SUBTASK 30 tiny\n1 2\n: SUBTASK 50 both\n: STDEP odd\n: RUN default 2 2\n";
    desk.write("gen/cases.gen", list);
    assert_eq!(desk.score("sol/small.c"), "WA 30/100");
    let source = desk.read("sol/small.c");
    desk.write(
        "sol/small.c",
        format!("{source}\n// @check-accepted: tiny\n// @check-wrong-answer: o* both\n"),
    );
    desk.run("verify").says(0, &[]);
    desk.write("sol/small.c", format!("{source}\n// @check-wrong-answer: *\n"));
    desk.run("verify").says(1, &["it passes subtask tiny"]);
}

#[test]
fn solutions_are_built_and_compared_as_cms_does() {
    needs!("gcc");
    let desk = Desk::new();
    desk.write("task.yaml", "timeout: 1\nmemlimit: 64\n");
    desk.write("input/input0.txt", b"\r\n\0").write("output/output0.txt", "13 10\n0\n");
    let printing = |format: &str| {
        format!(
            "\n#ifdef EVAL\nfreopen(\"input.txt\", \"r\", stdin); freopen(\"output.txt\", \"w\", stdout);\n#endif\n\
             int a = getchar(), b = getchar(); printf(\"{format}\", a, b);"
        )
    };
    desk.c("spaced.c", &printing(r" %d   %d \n0\n\n")).expect("spaced.c", "AC", "");
    desk.c("joined.c", &printing(r"%d %d 0\n")).expect("joined.c", "PE", "");
    desk.c("printed.c", r#"puts("13 10\n0");"#).expect("printed.c", "WA", "output.txt");
}

#[test]
fn a_checker_for_cms_gives_a_share_and_its_failure_is_no_verdict() {
    needs!("gcc");
    let desk = italian();
    let check = r#"long right = number_in(argv[2]), got = number_in(argv[3]); if (got == 13) return 1;
        puts(got == right ? "1.0" : got == right % 10 ? "0.5" : "0.0"); fputs("translate:wrong", stderr);"#;
    desk.c_with("cor/correttore.c", NUMBER_IN, check);
    assert_eq!(desk.score("sol/small.c"), "WA 65/100");
    desk.write("testo/sample.txt", "9 9\n");
    let source = desk.read("sol/small.c");
    for (check, code, said) in
        [("partial-score: 1 3", 0, "2 of 2"), ("wrong-answer: 3", 1, "earns a part")]
    {
        desk.write("sol/small.c", format!("{source}\n// @check-{check}\n"))
            .run("verify")
            .says(code, &[said]);
    }
    desk.c("42.c", "puts(\"42\");").expect("42.c", "WA", "not correct");
    desk.expect("42.c --checker cor/correttore.c", "WA", "not correct");
    desk.c("13.c", "puts(\"13\");")
        .run("judge 13.c")
        .says(2, &["must print a score and exit with 0"]);

    desk.write("p/1.in", "1 2\n").write("p/1.ans", "42\n");
    desk.expect("-p p 42.c --checker cor/correttore.c --convention cms", "AC", "");
    desk.run("check --as cms p/1.in p/1.ans p/1.in").says(0, &["0\n"]);
}

#[test]
fn a_grader_calls_the_solution_by_the_tasks_name() {
    needs!("gcc", "python3");
    let desk = italian();
    desk.write("task.yaml", format!("name: sums\n{STREAMS}"))
        .write("sol/sums.h", "long add(long, long);\n");
    desk.c_with("sol/grader.c", "#include \"sums.h\"", &ADD.replace("a + b", "add(a, b)"));
    desk.write(
        "sol/soluzione.c",
        "#include \"sums.h\"\nlong add(long a, long b) { return a + b; }\n",
    );
    desk.write("mine.py", "def add(a, b):\n    return a + b\n");
    assert_eq!(desk.score("sol/soluzione.c"), "AC 100/100");
    desk.run("judge mine.py").says(2, &["no grader for Python"]);
    desk.write("sol/grader.py", "import sums\nprint(sums.add(*map(int, input().split())))\n");
    assert_eq!(desk.score("mine.py"), "AC 100/100");
}

#[test]
fn a_grader_in_a_plain_folder_goes_with_a_solution_that_has_no_main() {
    needs!("gcc");
    let desk = Desk::with_sum();
    desk.c_with("grader.c", "long add(long, long);", &ADD.replace("a + b", "add(a, b)"));
    desk.write("add.c", "long add(long a, long b) { return a + b; }\n").expect("add.c", "AC", "");
    desk.c("whole.c", ADD).expect("whole.c", "AC", "");
}

/// It closes its pipe after the question, and the solution reads up to that end.
const MANAGER: &str = r#"FILE *to = fopen(argv[2], "w"), *from = fopen(argv[1], "r"); long a, b, said = -1;
    signal(SIGPIPE, SIG_IGN); scanf("%ld %ld", &a, &b); fprintf(to, "%ld %ld", a, b); fclose(to);
    fscanf(from, "%ld", &said); puts(said == a + b ? "1" : "0");"#;

#[test]
fn a_manager_talks_to_the_standard_streams_or_to_a_stubs_pipes() {
    needs!("gcc");
    let desk = italian();
    desk.c("check/manager.c", MANAGER);
    desk.run("verify").says(0, &["the interactor manager.c"]);
    assert_eq!(desk.score("sol/small.c"), "WA 30/100");
    desk.c("gone.c", "").expect("gone.c", "WA", "");
    desk.c("crash.c", "raise(SIGSEGV);").expect("crash.c", "RTE", "");
    desk.c("mute.c", "pause();").expect("mute.c --time-limit 0.2", "TLE", "");

    let stub = r#"FILE *in = fopen(argv[1], "r"), *out = fopen(argv[2], "w"); long a, b;
        fscanf(in, "%ld %ld", &a, &b); fprintf(out, "%ld\n", add(a, b));"#;
    desk.c_with("sol/stub.c", "long add(long, long);", stub);
    desk.write(
        "sol/soluzione.c",
        "#include <stdio.h>\nlong add(long a, long b) { puts(\"7\"); fflush(0); return a + b; }\n",
    );
    assert_eq!(desk.score("sol/soluzione.c"), "AC 100/100");
}

fn tps() -> Desk {
    let desk = Desk::new();
    desk.write("problem.json", r#"{"name": "sum", "type": "Batch", "time_limit": 1, "memory_limit": 64, "has_grader": false, "has_checker": false}"#);
    desk.write("subtasks.json", r#"{"subtask_sensitive_validators": ["v.c {subtask}"], "subtasks": {
        "samples": {"index": 0, "score": 0}, "small": {"index": 1, "score": 30}, "full": {"index": 2, "score": 70}}}"#);
    desk.write(
        "solutions.json",
        r#"{"a.c": {"verdict": "model_solution"},
        "small.c": {"verdict": "correct", "except": {"full": "incorrect"}}}"#,
    );
    desk.write("gen/data", DATA).write("gen/manual/one.in", "1\n").write("gen/input.header", "1 ");
    desk.c("gen/gen.c", "puts(argv[1]);").c("solution/a.c", ADD).c("solution/small.c", SMALL_ONLY);
    desk.c(
        "validator/v.c",
        r#"int a, b; return scanf("%d %d", &a, &b) != 2 || (strcmp(argv[1], "full") && b > 8);"#,
    );
    desk
}

const DATA: &str = "@subtask samples\nmanual one.in\n# Few\n@testset few\ngen 2\ngen 3\n@subtask small\n@include few\n@subtask full\n@include small\ngen 50\n";

#[test]
fn a_tps_task_is_made_as_tps_makes_it_and_holds_solutions_to_each_subtask() {
    needs!("gcc");
    let desk = tps();
    assert_eq!(desk.score("solution/small.c"), "WA 30/100");
    desk.run("verify").says(0, &["all inputs valid, 2 of 2 submissions"]);
    desk.write("tests/gen_summary", "").run("golden").says(0, &[]).lacks("stray");
    assert_eq!([desk.read("tests/few-02.in"), desk.read("tests/2-01.out")], ["1 3\n", "51\n"]);
    assert_eq!(
        desk.read("tests/mapping"),
        "samples 0-01\nsmall few-01\nsmall few-02\nfull 2-01\nfull few-01\nfull few-02\n"
    );

    std::fs::remove_dir_all(desk.path("gen")).unwrap();
    assert_eq!(desk.score("solution/small.c"), "WA 30/100");
    desk.write("tests/2-01.in", "1 5\n").write("tests/2-01.out", "6\n");
    desk.run("verify").says(1, &["small.c: it passes subtask full"]);
    desk.write("tests/few-01.in", "1 20\n").run("verify").says(1, &["invalid input few-01"]);
}

#[test]
fn a_list_that_a_script_prints_and_a_validator_of_whorl_toml_count() {
    needs!("gcc", "python3");
    let desk = tps();
    std::fs::remove_file(desk.path("gen/data")).unwrap();
    desk.write("gen/data.py", format!("print({DATA:?})\n"));
    assert_eq!(desk.score("solution/small.c"), "WA 30/100");
    desk.c("own.c", r#"int b; scanf("%*d %d", &b); return b == 50;"#)
        .write("whorl.toml", "validator = \"own.c\"");
    desk.run("verify").says(1, &["invalid input 2-01"]);
}

#[test]
fn kinds_of_task_that_are_not_supported_are_refused_by_name() {
    for (more, name) in [
        ("output_only: True", "OutputOnly"),
        ("num_processes: 2", "Communication with several processes"),
        ("score_type: GroupMul", "GroupMul"),
    ] {
        let desk = italian();
        desk.write("task.yaml", format!("{STREAMS}{more}\n"))
            .run("verify")
            .says(2, &[name, "does not support"]);
    }
    let desk = tps();
    desk.write("problem.json", desk.read("problem.json").replace("Batch", "TwoSteps"));
    desk.run("judge solution/a.c").says(2, &["TwoSteps", "does not support"]);
}
