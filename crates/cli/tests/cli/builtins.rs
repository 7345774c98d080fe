//! The three built-in problems, and their packages in `testdata/`.

use std::io::Read;
use std::process::Stdio;

use crate::desk::{Desk, Ran, column, needs, repository, text};

const PROBLEMS: [&str; 3] = ["coil", "snake", "gstar"];

#[test]
fn every_submission_gets_its_folders_verdict() {
    needs!("gcc", "g++", "rustc", "python3", "javac");
    let desk = Desk::new();
    for name in PROBLEMS {
        let ran: Ran = desk
            .command("verify --json")
            .arg(repository().join("testdata").join(name))
            .output()
            .unwrap()
            .into();
        let problem = &ran.says(0, &[]).json()["problems"][0];
        assert_eq!(problem["not_run"].as_array().unwrap().len(), 0);
        assert!(column(&problem["submissions"], "path").len() >= 7);
        for submission in problem["submissions"].as_array().unwrap() {
            let path = text(&submission["path"]);
            let initials: String =
                path.rsplit('/').nth(1).unwrap().split('_').map(|word| &word[..1]).collect();
            assert_eq!(
                text(&submission["verdict"]),
                if initials == "a" { "AC".to_owned() } else { initials.to_uppercase() },
                "{path}"
            );
        }
    }
}

#[test]
fn stress_finds_and_shrinks_every_wrong_submission() {
    needs!("gcc", "g++", "rustc", "python3");
    let desk = Desk::new();
    for (submission, verdict, smallest) in [
        ("coil/wrong_answer/centre_too_long.cpp", "WA", "1\n2\n"),
        ("coil/wrong_answer/board_not_cleared.c", "WA", "2\n2\n3\n"),
        ("coil/wrong_answer/multiples_of_four.py", "WA", "1\n4\n"),
        ("coil/time_limit_exceeded/misses_the_end.py", "TLE", "1\n2\n"),
        ("coil/run_time_error/past_the_edge.rs", "RTE", "1\n2\n"),
        ("snake/wrong_answer/empty_centre.c", "WA", "1\n"),
        ("snake/wrong_answer/top_left.cpp", "WA", "2\n"),
        ("snake/time_limit_exceeded/waits_for_centre.py", "TLE", "1\n"),
        ("snake/run_time_error/single_cell.py", "RTE", "1\n"),
        ("gstar/wrong_answer/swapped.cpp", "WA", "1\n1 0 1\n"),
        ("gstar/wrong_answer/cut_at_border.py", "WA", "1\n1 0 0\n"),
        ("gstar/wrong_answer/closed_pockets.cpp", "WA", "1\n4 "),
        ("gstar/run_time_error/fixed_canvas.rs", "RTE", "1\n8 0 0\n"),
        // Where a slow program passes the limit depends on the machine.
        ("gstar/time_limit_exceeded/every_edge.cpp", "TLE", ""),
    ] {
        let (problem, file) = submission.split_once('/').unwrap();
        let mut command = desk
            .command(&format!("stress -p {problem} --seed 1 --cases 2000 --time-limit 1 --json"));
        let ran: Ran = command
            .arg(repository().join(format!("testdata/{problem}/submissions/{file}")))
            .output()
            .unwrap()
            .into();
        let failure = &ran.says(1, &[]).json()["failure"];
        let input = desk.read(&text(&failure["input_path"]));
        assert!(
            failure["verdict"] == verdict && input.starts_with(smallest),
            "{submission}: {failure} on {input:?}"
        );
        desk.run(&format!("validate -p {problem} {}", text(&failure["input_path"])))
            .says(0, &["valid"]);
    }
}

#[test]
fn the_built_in_tests_are_those_of_the_packages() {
    needs!("gcc", "python3");
    let desk = Desk::new();
    desk.c("empty.c", "");
    for name in PROBLEMS {
        let package = repository().join("testdata").join(name);
        let embedded = repository().join(format!("crates/package/src/builtin/{name}.toml"));
        assert_eq!(
            std::fs::read(package.join("whorl.toml")).unwrap(),
            std::fs::read(embedded).unwrap()
        );
        Ran::from(desk.command("golden --check -p").arg(&package).output().unwrap())
            .says(0, &["up to date"]);
        let from_package: Ran =
            desk.command("judge empty.c --all --json -p").arg(&package).output().unwrap().into();
        let names = |ran: Ran| {
            let mut names = column(&ran.json()["submissions"][0]["tests"], "name");
            names.sort();
            names
        };
        assert_eq!(
            names(desk.run(&format!("judge empty.c --all --json -p {name}"))),
            names(from_package)
        );
    }
}

#[test]
fn a_failure_names_the_case_and_stops_at_the_first_test() {
    needs!("python3");
    let desk = Desk::new();
    std::fs::copy(
        repository().join("testdata/coil/submissions/wrong_answer/multiples_of_four.py"),
        desk.path("four.py"),
    )
    .unwrap();
    desk.run("judge -p coil four.py").says(
        1,
        &[
            "WA on sample/1: line 9, column 2 (case 4: n = 4): expected a blank, got `#`",
            "#··#      │ ##·#",
            "0 of 40 tests passed, 39 not run",
        ],
    );
}

#[test]
fn draw_solve_and_gen_print_plain_data() {
    let desk = Desk::new();
    assert_eq!(desk.run("draw coil 3").out, "###\n  #\n###\n");
    assert_eq!(desk.run("draw snake 2000 --window 0 1998 2 9").out, "7996 1\n7997 2\n");
    assert_eq!(desk.run("draw gstar 30 --window 0 137260754729764 1 3").out, "+-+\n");
    desk.run("problems").says(0, &PROBLEMS);
    desk.write("windows.in", b"\xFF\xFE2\0\r\0\n\0");
    assert_eq!(desk.run("solve -p SNAKE windows.in").out, "4 1\n3 2\n");
    for name in PROBLEMS {
        let input = desk.run(&format!("gen -p {name} --seed 5 --max")).out;
        assert_eq!(input, desk.run(&format!("gen -p {name} --seed 5 --max")).out);
        desk.write("made.in", input)
            .run(&format!("validate -p {name} made.in"))
            .says(0, &["made.in: valid"]);
    }
}

#[test]
fn bad_input_gets_a_message_with_the_cause_and_the_place() {
    let desk = Desk::new();
    desk.write("big.in", "1\n37\n").write("cut.in", "2\n5\n").write("a.xyz", "");
    for (line, code, message) in [
        ("solve -p coil big.in", 1, "line 2, column 1: n = `37` is outside 1..36"),
        ("validate -p coil cut.in", 1, "line 3, column 1: expected n, found the end of the input"),
        ("validate -p coil absent.in", 2, "absent.in: No such file"),
        ("judge -p coil absent.cpp", 2, "absent.cpp: No such file"),
        ("judge -p coil a.xyz", 2, "a.xyz: no language is known"),
        ("judge -p spiral a.xyz", 2, "`spiral` is neither a built-in problem"),
        ("draw gstar 10", 2, "--window"),
        ("draw coil 0", 2, "n must be in 1.."),
        ("gen", 2, "--spec"),
        ("gen --spec 'n: 1..m'", 2, "line 1, column 7: `m` is not known"),
        ("judge -p coil a.xyz --time-limit nan", 2, "seconds"),
    ] {
        desk.run(line).says(code, &[message]);
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let desk = Desk::new();
    let mut child = desk
        .command("draw snake 2000")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let ran = Ran::from(child.wait_with_output().unwrap());
    assert_eq!((ran.code, &*ran.err), (0, ""));
}
