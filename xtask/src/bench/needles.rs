//! Planted bugs that uniform inputs miss, and planted slow solutions. Each is a program in C++ or
//! Python, beside its spec.

use std::fs;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::Context;
use serde_json::Value;

use super::bugs::{SEEDS, with_bug};
use super::lab::{Lab, duration, median, seconds};
use crate::{entries, stem, workspace};

/// A needle counts as found if at most this many seeds miss it.
const ALLOWED_MISSES: usize = 1;

struct Planted {
    name: String,
    extension: String,
    source: String,
    spec: String,
}

fn planted(folder: &str) -> anyhow::Result<Vec<Planted>> {
    let read = |path: PathBuf| {
        Ok(Planted {
            name: stem(&path).to_string(),
            extension: path
                .extension()
                .context("a program has an extension")?
                .display()
                .to_string(),
            source: fs::read_to_string(&path)?,
            spec: fs::read_to_string(path.with_extension("spec"))?,
        })
    };

    let paths = entries(&workspace().join("xtask").join(folder))?.into_iter();
    paths
        .filter(|path| path.extension().is_some_and(|extension| extension != "spec"))
        .map(read)
        .collect()
}

/// The JSON report, and the seconds that it took.
fn stress(lab: &Lab, solution: &str, spec: &str, flags: &[&str]) -> anyhow::Result<(Value, f64)> {
    let arguments =
        [&["stress", solution, "--spec", spec, "--out=found", "--json"], flags].concat();
    let started = Instant::now();
    let report = serde_json::from_slice(&lab.whorl(&arguments).output()?.stdout)?;
    Ok((report, started.elapsed().as_secs_f64()))
}

pub(super) fn find_needles(lab: &Lab) -> anyhow::Result<()> {
    println!("\n| needle | language | found | median case | median run |\n|---|---|--:|--:|--:|");
    let needles = planted("needles")?;
    let mut reliable = 0;
    for Planted { name, extension, source, spec } in &needles {
        let wrong = format!("planted.{extension}");
        let right = format!("right.{extension}");
        lab.write(&wrong, with_bug(source, true))?;
        lab.write(&right, with_bug(source, false))?;
        let brute = format!("--brute={right}");
        // The program without its bug passes.
        seconds(lab.whorl(&["stress", &right, &brute, "--spec", spec, "--cases=100"]), 0)?;
        let mut cases = Vec::new();
        let mut times = Vec::new();
        for seed in 1..=SEEDS {
            let (report, time) = stress(lab, &wrong, spec, &[&brute, &format!("--seed={seed}")])?;
            cases.extend(report["failure"]["case"].as_f64());
            times.push(time);
        }
        let found = cases.len();
        let typical = if found > 0 { median(cases).to_string() } else { String::new() };
        println!(
            "| {name} | {} | {found}/{SEEDS} | {typical} | {} |",
            language(extension),
            duration(median(times))
        );
        reliable += usize::from(found + ALLOWED_MISSES >= SEEDS);
    }

    println!(
        "| on {} seeds or more | | {reliable}/{} | | |",
        SEEDS - ALLOWED_MISSES,
        needles.len()
    );
    Ok(())
}

pub(super) fn find_slow_inputs(lab: &Lab) -> anyhow::Result<()> {
    println!("\n| slow solution | language | verdict | run | the input |\n|---|---|---|--:|---|");
    let solutions = planted("slow")?;
    let mut timeouts = 0;
    for Planted { name, extension, source, spec } in &solutions {
        let file = format!("slow.{extension}");
        lab.write(&file, source)?;
        let (report, time) = stress(lab, &file, spec, &["--slowest", "--time=30", "--seed=1"])?;
        let verdict = report["failure"]["verdict"].as_str().unwrap_or("passes");
        let shape =
            report["slowest"]["shape"].as_array().into_iter().flatten().filter_map(Value::as_str);
        println!(
            "| {name} | {} | {verdict} | {} | {} |",
            language(extension),
            duration(time),
            Vec::from_iter(shape).join(", ")
        );
        timeouts += usize::from(verdict == "TLE");
    }
    println!("| all | | {timeouts}/{} TLE | | |", solutions.len());
    Ok(())
}

fn language(extension: &str) -> &str {
    if extension == "py" { "Python" } else { "C++" }
}
