//! The manual's examples, run as they are written.

use std::path::Path;

use crate::desk::{Desk, Ran, needs, repository};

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
    let bin = Path::new(env!("CARGO_BIN_EXE_whorl")).with_file_name("");
    let search_path = format!("{}:{}", bin.display(), std::env::var("PATH").unwrap());
    std::os::unix::fs::symlink(repository().join("testdata"), desk.path("testdata")).unwrap();
    let mut commands = 0;
    for (info, body) in blocks(page) {
        if let Some((_, name)) = info.split_once("file=") {
            desk.write(name, &body);
        }
        for step in format!("\n{body}").split("\n$ ").skip(1).filter(|_| info == "console") {
            let (command, wanted) = step.split_once('\n').unwrap_or((step, ""));
            let ran = Ran::from(
                desk.program("bash")
                    .args(["-c", command])
                    .env("PATH", &search_path)
                    .env("WHORL_CACHE", desk.path(".cache"))
                    .output()
                    .unwrap(),
            );
            let squeeze = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
            let mut rest = squeeze(&(ran.err.clone() + &ran.out));
            assert!(ran.code < 2, "{command}: {rest}");
            for part in wanted.split(['…', '\n']).map(squeeze) {
                rest = rest
                    .split_once(&part)
                    .unwrap_or_else(|| {
                        panic!(
                            "{page}: `{command}` does not print {part:?}:\n{}{}",
                            ran.err, ran.out
                        )
                    })
                    .1
                    .to_owned();
            }
            commands += 1;
        }
    }
    assert!(commands > 0);
}

#[test]
fn the_readme_shows_what_is_printed() {
    needs!("g++", "python3");
    follow("README.md");
}

#[test]
fn a_contestant_finds_the_bug() {
    needs!("g++", "python3");
    follow("docs/contestant.md");
}

#[test]
fn a_spec_is_guessed() {
    follow("docs/guessing.md");
}

#[test]
fn a_search_steers_reports_and_finds_a_slow_input() {
    needs!("python3");
    follow("docs/stress.md");
}

#[test]
fn a_teacher_grades_a_class() {
    needs!("gcc", "python3");
    follow("docs/teacher.md");
}

#[test]
fn a_setter_builds_a_problem() {
    needs!("g++", "python3");
    follow("docs/setter.md");
}

#[test]
fn every_spec_in_the_reference_generates_valid_inputs() {
    let desk = Desk::new();
    let specs: Vec<_> =
        blocks("docs/spec.md").into_iter().filter(|(info, _)| info == "text spec").collect();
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
    for command in "judge stress shrink infer check gen validate solve verify golden new problems draw doctor completions".split(' ') {
        desk.run(&format!("{command} --help")).says(0, &["Example", &format!("whorl {command}")]);
        assert!(script.contains(command));
    }
}
