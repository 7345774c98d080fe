//! The planted-bug suite. Each program in `xtask/bugs` has its bug where `BUG` is 1, and its spec
//! starts with the fewest tokens that can show it.

use std::fs;
use std::time::Instant;

use anyhow::{Context, ensure};
use serde_json::Value;

use super::lab::{Lab, duration, median};
use crate::{entries, stem, workspace};

pub(super) const SEEDS: usize = 10;

/// One planted bug, whose two programs are in the lab as `planted.cpp` and `right.cpp`.
pub(super) struct Bug {
    pub name: String,
    pub spec: String,
    pub fewest_tokens: usize,
}

/// A Python program sets `BUG` itself.
pub(super) fn with_bug(source: &str, has_bug: bool) -> String {
    if source.starts_with("#include") {
        // After the include, so that the precompiled header is used.
        source.replacen('\n', &format!("\n#define BUG {}\n", u8::from(has_bug)), 1)
    } else {
        source.replace("BUG = True", if has_bug { "BUG = True" } else { "BUG = False" })
    }
}

/// Puts each bug's programs into the lab in turn.
pub(super) fn for_each(
    lab: &Lab,
    mut measure: impl FnMut(Bug) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let mut specs = entries(&workspace().join("xtask/bugs"))?;
    specs.retain(|path| path.extension().is_some_and(|extension| extension == "spec"));
    for path in specs {
        let spec = fs::read_to_string(&path)?;
        let source = fs::read_to_string(path.with_extension("cpp"))?;
        let fewest_tokens = spec
            .lines()
            .next()
            .and_then(|line| line.strip_prefix("# Fewest tokens: ")?.parse().ok())
            .context("a spec starts with its fewest tokens")?;
        lab.write("planted.cpp", with_bug(&source, true))?;
        lab.write("right.cpp", with_bug(&source, false))?;
        measure(Bug { name: stem(&path).to_string(), spec, fewest_tokens })?;
    }
    Ok(())
}

pub(super) fn run(lab: &Lab) -> anyhow::Result<()> {
    println!(
        "\n| planted bug | found | median case | slowest run | fewest tokens | reached |\n|---|--:|--:|--:|--:|--:|"
    );
    let mut runs = 0;
    let mut all_found = 0;
    let mut all_smallest = 0;
    for_each(lab, |Bug { name, spec, fewest_tokens: fewest }| {
        let stress = |solution: &str, flag: &str| {
            lab.whorl(&[
                "stress",
                solution,
                "--brute=right.cpp",
                "--spec",
                &spec,
                "--out=found",
                "--json",
                flag,
            ])
        };
        // Compiles both, and shows that the program without its bug passes, unless it is a brute force and too slow.
        let again: Value =
            serde_json::from_slice(&stress("right.cpp", "--cases=40").output()?.stdout)?;
        ensure!(
            matches!(again["failure"]["verdict"].as_str(), None | Some("TLE")),
            "{name} fails without its bug: {again}"
        );
        stress("planted.cpp", "--cases=1").output()?;

        let mut cases = Vec::new();
        let mut slowest = 0f64;
        let mut smallest = 0;
        for seed in 1..=SEEDS {
            let started = Instant::now();
            let report: Value = serde_json::from_slice(
                &stress("planted.cpp", &format!("--seed={seed}")).output()?.stdout,
            )?;
            slowest = slowest.max(started.elapsed().as_secs_f64());
            if let Some(input) = report["failure"]["input_path"].as_str() {
                let tokens = count_tokens(&fs::read_to_string(lab.path(input))?);
                ensure!(
                    tokens >= fewest,
                    "{name} fails on {tokens} tokens, fewer than its spec says"
                );
                smallest += usize::from(tokens == fewest);
                cases.extend(report["cases"].as_f64());
            }
        }
        let found = cases.len();
        let typical = if found > 0 { median(cases).to_string() } else { String::new() };
        println!(
            "| {name} | {found}/{SEEDS} | {typical} | {} | {fewest} | {smallest}/{SEEDS} |",
            duration(slowest)
        );
        (runs, all_found, all_smallest) =
            (runs + SEEDS, all_found + found, all_smallest + smallest);
        Ok(())
    })?;
    println!("| all | {all_found}/{runs} | | | | {all_smallest}/{runs} |");
    Ok(())
}

/// A number is one token, and so is each character of a string or a grid.
pub(super) fn count_tokens(input: &str) -> usize {
    input
        .split_whitespace()
        .map(|word| if word.ends_with(|last: char| last.is_ascii_digit()) { 1 } else { word.len() })
        .sum()
}
