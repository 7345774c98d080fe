//! The time for one case of a stress test. Whorl's includes its start; the peers' leaves theirs out.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, ensure};

use super::lab::{Lab, Timed, is_installed, seconds};

/// What `generator.cpp` and `generator.py` make.
const SPEC: &str = "n: 1..10; a[n]: -100..100";

pub(super) fn compare(lab: &Lab) -> anyhow::Result<()> {
    let whorl = |extension: &str, source: [&str; 2], cases: u32| {
        let (solution, brute) = (format!("solution.{extension}"), format!("brute.{extension}"));
        let arguments = [
            "stress",
            &solution,
            "--brute",
            &brute,
            source[0],
            source[1],
            "--seed=1",
            "--cases",
            &cases.to_string(),
        ];
        Ok(seconds(lab.whorl(&arguments), 0)? / f64::from(cases))
    };
    let shell = |cases: u32, programs: &[&str]| {
        Ok(seconds(
            lab.command("bash", &[&["stress-loop.sh", &cases.to_string()], programs].concat()),
            0,
        )? / f64::from(cases))
    };
    let shell_cpp = || shell(300, &["generator", "solution", "brute"]);
    lab.race(
        "a stress case, C++, `--spec`",
        &|| whorl("cpp", ["--spec", SPEC], 10_000),
        &[("shell loop", Some(&shell_cpp))],
    )?;

    let (oj, quicktest, bapctools): (Timed, Timed, Timed) =
        (&|| oj(lab), &|| quicktest(lab), &|| bapctools(lab));
    let peers = [
        ("shell loop", Some(&shell_cpp as Timed)),
        ("`oj generate-input --hack -j 2`", is_installed("oj").then_some(oj)),
        ("quicktest", is_installed("qt").then_some(quicktest)),
        ("BAPCtools `fuzz -j 2`", is_installed("bt").then_some(bapctools)),
    ];
    lab.race(
        "a stress case, C++, `--gen`",
        &|| whorl("cpp", ["--gen", "generator.cpp"], 6000),
        &peers,
    )?;

    // Not a version manager's shim, which would slow the loop alone.
    let python = lab
        .command("python3", &["-c", "import sys; print(sys.executable, end='')"])
        .output()?
        .stdout;
    let python = String::from_utf8(python)?;
    let shell_python = || shell(30, &["generator.py", "solution.py", "brute.py", &python]);
    lab.race(
        "a stress case, all in Python",
        &|| whorl("py", ["--gen", "generator.py"], 1500),
        &[("shell loop", Some(&shell_python))],
    )
}

pub(super) fn scale(lab: &Lab) -> anyhow::Result<()> {
    let arguments = |cases| {
        [
            "stress",
            "solution.cpp",
            "--brute=brute.cpp",
            "--spec",
            SPEC,
            "--seed=1",
            "--cases",
            cases,
        ]
    };
    lab.scale("stress 5,000 cases", &arguments("5000"), &arguments("50000"))
}

fn oj(lab: &Lab) -> anyhow::Result<f64> {
    let arguments = [
        "generate-input",
        "--hack-expected=./brute",
        "--hack-actual=./solution",
        "-j",
        "2",
        "-d",
        "hacks",
        "./generator",
    ];
    seconds_between_lines(lab.command("oj", &arguments), "generate input...", 400)
}

fn quicktest(lab: &Lab) -> anyhow::Result<f64> {
    let mut command = lab.command(
        "qt",
        &[
            "cmp",
            "-t",
            "solution.cpp",
            "-c",
            "brute.cpp",
            "-g",
            "generator.cpp",
            "--test-cases=1000",
        ],
    );
    command.env("HOME", lab.path(""));
    seconds_between_lines(command, "[OK]", 400)
}

fn bapctools(lab: &Lab) -> anyhow::Result<f64> {
    lab.write("bapc/problem.yaml", "problem_format_version: 2025-09\nname:\n  en: Bench\nuuid: 8ee7605a-95db-4ba2-a7d5-6f1d1c0e6b11\nlimits:\n  time_limit: 1\n")?;
    lab.write("bapc/generators/generators.yaml", "solution: /submissions/accepted/brute.cpp\ndata:\n  secret:\n    data:\n      - random: generator.cpp {seed}\n")?;
    lab.write("bapc/input_validators/any.c", "int main(void) { return 42; }\n")?;
    for (file, folder) in [
        ("generator.cpp", "generators"),
        ("brute.cpp", "submissions/accepted"),
        ("solution.cpp", "submissions/accepted"),
    ] {
        lab.write(&format!("bapc/{folder}/{file}"), fs::read(lab.path(file))?)?;
    }
    let mut command = lab.command("bt", &["fuzz", "-j", "2", "-B", "-v", "--time=60"]);
    command.current_dir(lab.path("bapc")).env("TMPDIR", lab.path(""));
    seconds_between_lines(command, "Fuzz: accepted/solution.cpp", 40)
}

/// Times a tool by the line that it prints for each case, and then ends it.
fn seconds_between_lines(mut command: Command, sign: &str, cases: usize) -> anyhow::Result<f64> {
    let (reader, writer) = std::io::pipe()?;
    let mut child = command
        .stdout(writer.try_clone()?)
        .stderr(writer)
        .spawn()
        .with_context(|| format!("cannot run {command:?}"))?;
    command.stdout(Stdio::null()).stderr(Stdio::null());
    let lines = BufReader::new(reader).lines().map_while(Result::ok).take(1000 * cases);
    let words: Vec<_> = sign.split(' ').collect();
    let times: Vec<_> = lines
        .filter(|line| words.iter().all(|word| line.contains(word)))
        .map(|_| Instant::now())
        .take(cases + 1)
        .collect();
    child.kill()?;
    child.wait()?;
    ensure!(times.len() > cases, "{command:?} reported only {} cases", times.len());
    Ok((times[cases] - times[0]).as_secs_f64() / cases as f64)
}
