//! The manual's examples, run as they are written.

use std::path::Path;

use crate::desk::{Desk, Ran, needs, repository};
use crate::listen::{listen, task};

/// Each fenced block of a page: what follows its opening fence, and its text.
fn blocks(page: &str) -> Vec<(String, String)> {
    let text = std::fs::read_to_string(repository().join(page)).unwrap();
    text.split("\n```")
        .skip(1)
        .step_by(2)
        .map(|block| block.split_once('\n').unwrap())
        .map(|(info, body)| (info.to_owned(), format!("{body}\n")))
        .collect()
}

/// A block marked `file=NAME` is saved. In a `console` block each `$` line is run, and each line
/// after it must be in its output; `…` stands for anything.
fn follow(page: &str) {
    let desk = Desk::new();
    std::os::unix::fs::symlink(repository().join("testdata"), desk.path("testdata")).unwrap();
    let (mut commands, mut folder) = (0, ".".to_owned());
    for (info, body) in blocks(page) {
        if let Some((_, name)) = info.split_once("file=") {
            desk.write(&format!("{folder}/{name}"), &body);
        }
        for step in format!("\n{body}").split("\n$ ").skip(1).filter(|_| info == "console") {
            let (command, wanted) = step.split_once('\n').unwrap_or((step, ""));
            if let Some(name) = command.strip_prefix("cd ") {
                folder = if name == ".." { String::new() } else { name.to_owned() };
            } else if command == "whorl listen" {
                receive_coins(&desk, wanted.trim());
            } else {
                run_step(&desk, &folder, command, wanted);
                commands += 1;
            }
        }
    }
    assert!(commands > 0);
}

/// Plays the browser's part.
fn receive_coins(desk: &Desk, wanted: &str) {
    let (mut whorl, client) = listen(desk, "");
    client.send(&task("A. Coins", &[("2 17\n5 10\n", "4\n"), ("3 14\n2 4 8\n", "3\n")]));
    whorl.until(wanted);
}

fn run_step(desk: &Desk, folder: &str, command: &str, wanted: &str) {
    let bin = Path::new(env!("CARGO_BIN_EXE_whorl")).with_file_name("");
    let mut shell = desk.program("bash");
    shell
        .args(["-c", command])
        .current_dir(desk.path(folder))
        .env("PATH", format!("{}:{}", bin.display(), std::env::var("PATH").unwrap()))
        .env("WHORL_CACHE", desk.path(".cache"));
    let ran = Ran::from(shell.output().unwrap());
    let printed = ran.err + &ran.out;
    assert!(ran.code < 2, "{command}: {printed}");
    let squeeze = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut rest = &*squeeze(&printed);
    for part in wanted.split(['…', '\n']).map(squeeze) {
        let Some((_, after)) = rest.split_once(&part) else {
            panic!("`{command}` does not print {part:?}:\n{printed}")
        };
        rest = after;
    }
}

#[test]
fn the_readme_shows_what_is_printed() {
    needs!("g++", "python3");
    follow("README.md");
}

#[test]
fn a_contestant_finds_the_bug() {
    needs!("g++", "python3");
    follow("docs/guide/contestant.md");
}

#[test]
fn a_spec_is_guessed() {
    follow("docs/reference/guessing.md");
}

#[test]
fn a_search_steers_reports_and_finds_a_slow_input() {
    needs!("python3");
    follow("docs/reference/stress.md");
}

#[test]
fn a_heuristic_is_scored() {
    needs!("python3");
    follow("docs/reference/scored.md");
}

#[test]
fn exercises_have_patterns_and_calls() {
    needs!("python3");
    follow("docs/reference/exercises.md");
}

#[test]
fn a_teacher_grades_a_class() {
    needs!("gcc", "python3");
    follow("docs/guide/teacher.md");
}

#[test]
fn a_setter_builds_a_problem() {
    needs!("g++", "python3");
    follow("docs/guide/setter.md");
}

#[test]
fn every_spec_in_the_reference_generates_valid_inputs() {
    let desk = Desk::new();
    let specs: Vec<_> = blocks("docs/reference/spec.md")
        .into_iter()
        .filter(|(info, _)| info == "text spec")
        .collect();
    assert!(specs.len() >= 10);
    for (_, spec) in specs {
        desk.write("in.spec", &spec);
        for flags in ["--seed 1", "--seed 2", "--seed 3 --max"] {
            desk.write(
                "made.in",
                &desk.run(&format!("gen --spec in.spec {flags}")).says(0, &[]).out,
            );
            desk.run("validate --spec in.spec made.in").says(0, &["valid"]);
        }
    }
}

#[test]
fn every_command_has_an_example_and_completions() {
    let desk = Desk::new();
    let script = desk.run("completions bash").out;
    for command in "judge run add listen stress shrink bundle infer check gen validate solve verify audit export golden new problems draw doctor completions".split(' ') {
        desk.run(&format!("{command} --help")).says(0, &["Example", &format!("whorl {command}")]);
        assert!(script.contains(command));
    }
}
