//! Running each fuzz target for a bounded time.

use std::fs;

use anyhow::ensure;

use crate::{cargo, entries, stem, workspace};

/// Returns 1 if a target found a failure.
pub(crate) fn run(seconds: u32, mut targets: Vec<String>) -> anyhow::Result<u8> {
    let is_installed = cargo().args(["fuzz", "--version"]).output()?.status.success();
    ensure!(
        is_installed,
        "cargo-fuzz is missing; install it with `cargo install cargo-fuzz --locked`"
    );

    let folder = workspace().join("fuzz");
    let known: Vec<_> =
        entries(&folder.join("fuzz_targets"))?.iter().map(|path| stem(path)).collect();
    ensure!(
        targets.iter().all(|target| known.contains(target)),
        "the targets are {}",
        known.join(", ")
    );

    if targets.is_empty() {
        targets = known;
    }

    let mut failed = Vec::new();
    for target in &targets {
        let corpus = folder.join("corpus").join(target);
        fs::create_dir_all(&corpus)?;
        let seeds = Some(folder.join("seeds").join(target)).filter(|seeds| seeds.is_dir());
        // Sanitizers need a nightly compiler, and the fuzzed code has no `unsafe` for them to watch.
        let status = cargo()
            .args(["fuzz", "run", "--sanitizer=none", "--debug-assertions", "-O", target])
            .arg(corpus)
            .args(seeds)
            .args([
                "--",
                &format!("-max_total_time={seconds}"),
                "-timeout=30",
                "-max_len=2048",
                "-verbosity=0",
                "-print_final_stats=1",
            ])
            .status()?;
        println!("{target}: {}", if status.success() { "no failure" } else { "FAILED" });
        failed.extend((!status.success()).then_some(target));
    }
    Ok(u8::from(!failed.is_empty()))
}
