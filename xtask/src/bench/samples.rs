//! The planted bugs again, with no spec: only three small samples on which the bug does not show.

use std::fs;

use anyhow::ensure;
use serde_json::Value;

use super::bugs::{Bug, count_tokens, for_each};
use super::lab::Lab;

const SAMPLES: usize = 3;
const MAX_SAMPLE_BYTES: usize = 120;
const SEEDS_FOR_SAMPLES: usize = 500;

pub(super) fn run(lab: &Lab) -> anyhow::Result<()> {
    println!("\n| planted bug | from three samples | tokens | fewest |\n|---|---|--:|--:|");
    let mut bugs = 0;
    let mut found = 0;
    let mut smallest = 0;
    for_each(lab, |bug| {
        write_samples(lab, &bug)?;
        let stress =
            ["stress", "-p", &bug.name, "planted.cpp", "--brute=right.cpp", "--seed=1", "--json"];
        let report: Value = serde_json::from_slice(&lab.whorl(&stress).output()?.stdout)?;
        let (outcome, input) = match (
            report["failure"]["input_path"].as_str(),
            report["beyond_guess"]["input"].as_str(),
        ) {
            (Some(path), _) => ("found", fs::read_to_string(lab.path(path))?),
            (None, Some(input)) => ("shown beyond the guess", input.to_owned()),
            (None, None) => ("missed", String::new()),
        };
        lab.write("shrunk.txt", &input)?;
        let is_valid =
            lab.whorl(&["validate", "--spec", &bug.spec, "shrunk.txt"]).output()?.status.success();
        let tokens = count_tokens(&input);
        let is_found = is_valid && outcome == "found";
        let remark = if is_valid || input.is_empty() { "" } else { ", but not valid" };
        println!("| {} | {outcome}{remark} | {tokens} | {} |", bug.name, bug.fewest_tokens);
        bugs += 1;
        found += usize::from(is_found);
        smallest += usize::from(is_found && tokens == bug.fewest_tokens);
        Ok(())
    })?;
    println!("| all | {found} of {bugs} found and valid | {smallest} at the fewest | |");
    Ok(())
}

/// Those of the first seeds that are small, differ, and pass, as a statement's samples would.
fn write_samples(lab: &Lab, bug: &Bug) -> anyhow::Result<()> {
    let mut samples = Vec::new();
    for seed in 1..=SEEDS_FOR_SAMPLES {
        let input =
            lab.whorl(&["gen", "--spec", &bug.spec, &format!("--seed={seed}")]).output()?.stdout;
        if input.len() > MAX_SAMPLE_BYTES || samples.contains(&input) {
            continue;
        }

        lab.write("sample.txt", &input)?;
        let trial = [
            "shrink",
            "planted.cpp",
            "sample.txt",
            "--brute=right.cpp",
            "--spec",
            &bug.spec,
            "--time=0.01",
        ];
        if lab.whorl(&trial).output()?.status.success() {
            lab.write(&format!("{}/{seed}.in", bug.name), &input)?;
            samples.push(input);
        }

        if samples.len() == SAMPLES {
            break;
        }
    }
    ensure!(samples.len() == SAMPLES, "{} has too few small inputs that pass", bug.name);
    Ok(())
}
