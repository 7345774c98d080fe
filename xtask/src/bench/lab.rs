//! A scratch folder to run things in, and the measuring.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Instant, SystemTime};

use anyhow::{Context, ensure};
use serde_json::json;
use tempfile::TempDir;

use crate::{entries, workspace};

/// Does some work once, and returns the seconds that one unit of it took.
pub(super) type Timed<'a> = &'a dyn Fn() -> anyhow::Result<f64>;

pub(super) struct Lab {
    folder: TempDir,
    whorl: PathBuf,
    rounds: usize,
}

impl Lab {
    pub(super) fn new(whorl: PathBuf, rounds: usize) -> anyhow::Result<Self> {
        let lab = Self { folder: tempfile::tempdir()?, whorl, rounds };
        for file in entries(&workspace().join("xtask/work"))?.iter().filter(|path| path.is_file()) {
            fs::copy(file, lab.path(file.file_name().unwrap_or_default()))?;
        }

        // A fresh entry here keeps oj from asking the network for updates.
        let checked =
            json!({"time": SystemTime::UNIX_EPOCH.elapsed()?.as_secs(), "version": "0.0.1"});
        lab.write(
            "cache/online-judge-tools/pypi.json",
            json!({"online-judge-tools": checked, "online-judge-api-client": checked}).to_string(),
        )?;
        for name in ["solution", "brute", "generator"] {
            seconds(lab.command("g++", &["-O2", "-o", name, &format!("{name}.cpp")]), 0)?;
        }
        Ok(lab)
    }

    pub(super) fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(super) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> anyhow::Result<()> {
        fs::create_dir_all(self.path(name).with_file_name(""))?;
        Ok(fs::write(self.path(name), bytes)?)
    }

    /// Everything that the command keeps goes into the scratch folder.
    pub(super) fn command(&self, program: impl AsRef<OsStr>, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(&self.folder).stdin(Stdio::null());
        command
            .env("XDG_CACHE_HOME", self.path("cache"))
            .env("WHORL_CACHE", self.path("cache/whorl"))
            .env("WHORL_CONFIG", self.path("none"));
        command
    }

    pub(super) fn whorl(&self, arguments: &[&str]) -> Command {
        self.command(&self.whorl, arguments)
    }

    /// Not a version manager's shim, which would slow the rivals alone.
    pub(super) fn python(&self) -> anyhow::Result<String> {
        let mut ask = self.command("python3", &["-c", "import sys; print(sys.executable, end='')"]);
        Ok(String::from_utf8(ask.output()?.stdout)?)
    }

    /// Runs ours and each rival in turn, after one round to warm the caches, and prints the medians.
    pub(super) fn race(
        &self,
        work: &str,
        ours: Timed,
        rivals: &[(&str, Option<Timed>)],
    ) -> anyhow::Result<()> {
        let present: Vec<_> =
            rivals.iter().filter_map(|(name, rival)| Some((name, (*rival)?))).collect();
        let mut rounds = Vec::new();
        for _ in 0..=self.rounds {
            rounds.push(
                [ours]
                    .into_iter()
                    .chain(present.iter().map(|(_, rival)| *rival))
                    .map(|timed| timed())
                    .collect::<Result<Vec<_>, _>>()?,
            );
        }

        let middle = |measure: &dyn Fn(&[f64]) -> f64| {
            median(rounds[1..].iter().map(|round| measure(round)).collect())
        };
        for (index, (name, _)) in (1..).zip(&present) {
            let of_whorl = duration(middle(&|round| round[0]));
            let other = duration(middle(&|round| round[index]));
            println!(
                "| {work} | {of_whorl} | {name} | {other} | {:.2}× |",
                middle(&|round| round[index] / round[0])
            );
        }

        rivals
            .iter()
            .filter(|(_, rival)| rival.is_none())
            .for_each(|(name, _)| println!("| {work} | | {name} | not installed | |"));
        Ok(())
    }

    /// Prints how time and memory grow from one run of Whorl to one with ten times the work.
    pub(super) fn scale(&self, work: &str, small: &[&str], large: &[&str]) -> anyhow::Result<()> {
        let time = which::which("time").context("GNU time is needed to measure memory")?;
        let measure = |arguments: &[&str]| {
            let mut command = self.command(&time, &["-f", "%M", "-o", "memory"]);
            command.arg(&self.whorl).args(arguments);
            anyhow::Ok([
                seconds(command, 0)?,
                fs::read_to_string(self.path("memory"))?.trim().parse::<f64>()? / 1024.0,
            ])
        };
        let rounds = (0..=self.rounds.min(3))
            .map(|_| anyhow::Ok([measure(small)?, measure(large)?].concat()))
            .collect::<Result<Vec<_>, _>>()?;
        let [before, least, after, most] = [0, 1, 2, 3]
            .map(|column| median(rounds[1..].iter().map(|round| round[column]).collect()));
        println!(
            "| {work} | {} | {} | {:.1}× | {least:.0} MiB | {most:.0} MiB |",
            duration(before),
            duration(after),
            after / before
        );
        Ok(())
    }
}

/// The time that a command takes. It must exit with `status`, or it did not do the work.
pub(super) fn seconds(mut command: Command, status: i32) -> anyhow::Result<f64> {
    let started = Instant::now();
    let output = command.output().with_context(|| format!("cannot run {command:?}"))?;
    let elapsed = started.elapsed().as_secs_f64();
    ensure!(
        output.status.code() == Some(status),
        "{command:?} ended with {}\n{}",
        output.status,
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat())
    );
    Ok(elapsed)
}

pub(super) fn is_installed(program: &str) -> bool {
    which::which(program).is_ok()
}

pub(super) fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

pub(super) fn duration(seconds: f64) -> String {
    match seconds {
        ..0.001 => format!("{:.0} µs", seconds * 1e6),
        ..0.01 => format!("{:.2} ms", seconds * 1e3),
        ..1.0 => format!("{:.0} ms", seconds * 1e3),
        _ => format!("{seconds:.2} s"),
    }
}
