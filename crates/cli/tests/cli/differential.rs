//! One solution gets one verdict on one input, whichever command runs it and however it is built.

use crate::desk::{Desk, MODERN, NUMBER_IN, column, needs, text};

const SPEC: &str = "--spec 'n: 1..9'";
const INPUTS: [u32; 3] = [1, 2, 9];

/// Each is to print n. All but the first two go wrong from 5 on: name, folder, verdict and code.
const SUBMISSIONS: [(&str, &str, &str, &str); 7] = [
    ("exact", "accepted", "AC", ""),
    ("lenient", "accepted", "AC", "LENIENT"),
    ("wrong", "wrong_answer", "WA", "if (n >= 5) n = 0;"),
    ("crashes", "run_time_error", "RTE", "assert(n < 5);"),
    (
        "cuts_pointer",
        "run_time_error",
        "RTE",
        "volatile int cut = (long)malloc(8); if (n >= 5) n += *(int *)(long)cut;",
    ),
    ("hoards", "run_time_error", "MLE", "if (n >= 5) *(volatile char *)malloc(1L << 60) = 1;"),
    ("hangs", "time_limit_exceeded", "TLE", "for (volatile int i = 0; n >= 5; i = 0);"),
];

/// `lenient` is a change to the output that only this problem's own settings accept.
fn write_submissions(desk: &Desk, lenient: &str) {
    for (name, folder, _, code) in SUBMISSIONS {
        let code = code.replace("LENIENT", lenient);
        let body = format!(r#"long n; scanf("%ld", &n); {code} printf("%ld\n", n);"#);
        desk.c(&format!("p/submissions/{folder}/{name}.c"), &body);
    }
}

fn icpc(yaml: &str) -> Desk {
    let desk = Desk::new();
    desk.write("p/problem.yaml", yaml).write("p/.timelimit", "0.3");
    for n in INPUTS {
        desk.write(&format!("p/data/secret/{n}.in"), format!("{n}\n"));
        desk.write(&format!("p/data/secret/{n}.ans"), format!("{n}\n"));
    }
    desk
}

/// `failing` is the file of the input 9.
fn assert_all_commands_agree(desk: &Desk, failing: &str) {
    for shortcuts in ["", "--no-shortcuts"] {
        let verified = desk.run(&format!("verify p --json {shortcuts}")).says(0, &[]).json();
        let verified = &verified["problems"][0]["submissions"];
        // Each timeout costs the whole limit, and no shortcut lets a program that hangs go through.
        let is_worth_it =
            |submission: &(&str, &str, &str, &str)| shortcuts.is_empty() || submission.2 != "TLE";
        for (name, folder, wanted, _) in SUBMISSIONS.into_iter().filter(is_worth_it) {
            let source = format!("p/submissions/{folder}/{name}.c");
            let row =
                column(verified, "path").iter().position(|path| path.ends_with(&source)).unwrap();
            let searched = |command: &str| {
                let flags = format!("-p p {SPEC} --out saved/{name} --json {shortcuts}");
                let failure = &desk.run(&format!("{command} {flags}")).json()["failure"];
                if failure.is_null() {
                    return "AC".to_owned();
                }
                assert_eq!(
                    desk.read(&text(&failure["input_path"])),
                    "5\n",
                    "{command} {shortcuts}"
                );
                text(&failure["verdict"])
            };
            let verdicts = [
                text(&verified[row]["verdict"]),
                desk.verdict(&format!("-p p {source} {shortcuts}")).0,
                searched(&format!("stress {source} --seed 1 --cases 40")),
                searched(&format!("shrink {source} p/{failing} --time 60")),
            ];
            assert_eq!(verdicts, [wanted; 4], "{name} {shortcuts}");
        }
    }
    // A saved case is a test like the others.
    desk.copy_in(&desk.path("saved/wrong"), "p/found");
    let ran = desk.run("judge -p p p/submissions/accepted/lenient.c");
    ran.says(0, &["found/001", "4 of 4 tests passed"]);
}

#[test]
fn on_a_plain_folder() {
    needs!("gcc");
    let desk = Desk::new();
    desk.write("p/whorl.toml", "time_limit = 0.3\ntolerance = 1e-3\n");
    for n in INPUTS {
        desk.write(&format!("p/{n}.in"), format!("{n}\r\n"))
            .write(&format!("p/{n}.ans"), format!("{n}\r\n"));
    }
    write_submissions(&desk, r#"return !printf("%ld.0001\n", n);"#);
    assert_all_commands_agree(&desk, "9.in");
}

#[test]
fn on_a_2025_09_package_with_arguments_for_the_default_validator() {
    needs!("gcc");
    let desk = icpc(MODERN);
    desk.write(
        "p/data/secret/test_group.yaml",
        "output_validator_args: [float_tolerance, 1e-3]\nargs: [x]\n",
    );
    write_submissions(&desk, r#"return argc != 2 || !printf("%ld.0001\n", n);"#);
    assert_all_commands_agree(&desk, "data/secret/9.in");
}

#[test]
fn on_a_legacy_package_with_flags_for_its_own_validator() {
    needs!("gcc");
    let desk = icpc("validation: custom\nvalidator_flags: 100\n");
    let check = r#"long got; scanf("%ld", &got); return (argc > 4 ? got % atoi(argv[4]) : got) == number_in(argv[1]) ? 42 : 43;"#;
    desk.c_with("p/output_validators/v.c", NUMBER_IN, check);
    write_submissions(&desk, "n += 100;");
    assert_all_commands_agree(&desk, "data/secret/9.in");
}

#[test]
fn on_a_polygon_package_whose_checker_reads_the_group() {
    needs!("gcc");
    let desk = Desk::new();
    let solution = |(name, folder, ..): (&str, &str, &str, &str)| {
        let tag = match (name, folder) {
            ("exact", _) => "main",
            (_, "accepted") => "accepted",
            _ => "rejected",
        };
        format!(
            r#"<solution tag="{tag}"><source path="submissions/{folder}/{name}.c"/></solution>"#
        )
    };
    let xml = format!(
        r#"<problem><judging><testset name="tests"><time-limit>300</time-limit><memory-limit>268435456</memory-limit>
        <input-path-pattern>tests/%d</input-path-pattern><answer-path-pattern>tests/%d.a</answer-path-pattern>
        <tests>{}</tests></testset></judging>
        <assets><checker><source path="check.c"/></checker><solutions>{}</solutions></assets></problem>"#,
        r#"<test group="100" points="7"/>"#.repeat(3),
        SUBMISSIONS.map(solution).concat()
    );
    desk.write("p/problem.xml", xml);
    for (number, n) in (1..).zip(INPUTS) {
        desk.write(&format!("p/tests/{number}"), format!("{n}\r\n"));
    }
    let check = r#"assert(!strcmp(argv[6], "--group")); if (number_in(argv[2]) % atoi(argv[7]) != number_in(argv[1])) return 1; fputs("points 7", stderr); return 7;"#;
    desk.c_with("p/check.c", NUMBER_IN, check);
    write_submissions(&desk, "n += 100;");
    assert_all_commands_agree(&desk, "tests/3");
}
