//! The time for one case of a stress test. Whorl's includes its start; the peers' leaves theirs out.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, ensure};
use serde_json::Value;

use super::lab::{Lab, Timed, is_installed, seconds};

const PROGRAMS: [&str; 3] = ["generator", "solution", "brute"];
/// What the generators make.
const SPEC: &str = "n: 1..10; a[n]: -100..100";

pub(super) fn compare(lab: &Lab) -> anyhow::Result<()> {
    let compiled = |suffix: &str| PROGRAMS.map(|name| format!("./{name}{suffix}"));
    let shell_cpp = || shell_loop(lab, 300, &compiled(""), None);
    let with_spec = |solution| whorl(lab, &[solution, "--brute=brute.cpp", "--spec", SPEC]);
    let with_generator = |extension: &str| {
        let [generator, solution, brute] = PROGRAMS.map(|name| format!("{name}.{extension}"));
        whorl(lab, &[&solution, "--brute", &brute, "--gen", &generator])
    };
    let against_loop = |work: &str, ours: Timed, shell: Timed| {
        lab.race(&format!("a stress case, {work}"), ours, &[("shell loop", Some(shell))])
    };
    against_loop("C++, `--spec`", &|| with_spec("solution.cpp"), &shell_cpp)?;
    let short = ["solution.cpp", "--brute=brute.cpp", "--spec", SPEC, "--cases=10000"];
    against_loop("the same, in a run of 10,000", &|| whorl(lab, &short), &shell_cpp)?;

    seconds(lab.command("g++", &["-O2", "-o", "large-array", "large-array.cpp"]), 0)?;
    let with_array = ["./generator", "./large-array", "./brute"].map(str::to_owned);
    against_loop("C++ with 20 MB of global arrays", &|| with_spec("large-array.cpp"), &|| {
        shell_loop(lab, 300, &with_array, None)
    })?;

    let oj: Timed = &|| oj(lab);
    let quicktest: Timed = &|| quicktest(lab);
    let bapctools: Timed = &|| bapctools(lab);
    let peers = [
        ("shell loop", Some(&shell_cpp as Timed)),
        ("`oj generate-input --hack -j 2`", is_installed("oj").then_some(oj)),
        ("quicktest", is_installed("qt").then_some(quicktest)),
        ("BAPCtools `fuzz -j 2`", is_installed("bt").then_some(bapctools)),
    ];
    lab.race("a stress case, C++, `--gen`", &|| with_generator("cpp"), &peers)?;

    let python = lab.python()?;
    against_loop("all in Python", &|| with_generator("py"), &|| {
        shell_loop(lab, 12, &compiled(".py"), Some(&python))
    })?;

    for name in PROGRAMS {
        let source = format!("{name}.rs");
        let program = format!("{name}-rust");
        seconds(lab.command("rustc", &["-O", "--edition=2021", "-o", &program, &source]), 0)?;
    }
    against_loop("all in Rust", &|| with_generator("rs"), &|| {
        shell_loop(lab, 300, &compiled("-rust"), None)
    })?;

    seconds(lab.command("javac", &["generator.java", "solution.java", "brute.java"]), 0)?;
    against_loop("all in Java", &|| with_generator("java"), &|| {
        shell_loop(lab, 10, &PROGRAMS.map(str::to_owned), Some("java"))
    })
}

/// A whole run, by default of 10 s, divided by the cases that it reports.
fn whorl(lab: &Lab, arguments: &[&str]) -> anyhow::Result<f64> {
    let started = Instant::now();
    let output = lab.whorl(&[&["stress", "--seed=1", "--json"], arguments].concat()).output()?;
    let elapsed = started.elapsed().as_secs_f64();
    ensure!(output.status.success(), "stress {arguments:?} ended with {}", output.status);
    let report: Value = serde_json::from_slice(&output.stdout)?;
    Ok(elapsed / report["cases"].as_f64().context("the report has no count of cases")?)
}

fn shell_loop(
    lab: &Lab,
    cases: u32,
    programs: &[String; 3],
    interpreter: Option<&str>,
) -> anyhow::Result<f64> {
    let mut command = lab.command("bash", &["stress-loop.sh", &cases.to_string()]);
    command.args(programs).args(interpreter);
    Ok(seconds(command, 0)? / f64::from(cases))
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
    lab.scale("stress 100,000 cases", &arguments("100000"), &arguments("1000000"))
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
