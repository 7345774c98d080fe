//! From a save to the verdict, under `judge --watch`.

use std::cell::{Cell, RefCell};
use std::io::{BufRead, BufReader, Lines};
use std::process::{Child, ChildStdout, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};

use super::judge::write_tests;
use super::lab::{Lab, seconds};

const BODY: &str = r#"int main() {
    long n, sum = 0, value;
    if (scanf("%ld", &n) == 1) while (n-- && scanf("%ld", &value) == 1) sum += value;
    printf("%ld\n", sum);
}"#;
/// What Whorl may add to a compilation, in seconds.
const ALLOWANCE: f64 = 0.1;
/// So that a save does not cancel the end of the run before it.
const PAUSE: Duration = Duration::from_millis(200);

struct Watching {
    child: Child,
    report: Lines<BufReader<ChildStdout>>,
}

impl Watching {
    fn start(lab: &Lab, source: &str) -> anyhow::Result<Self> {
        lab.write("watched.cpp", source)?;
        let mut command = lab.whorl(&["judge", "-p", &write_tests(lab, 3)?, "watched.cpp", "-w"]);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let report = BufReader::new(child.stdout.take().context("it has no output")?).lines();
        let mut watching = Self { child, report };
        watching.await_verdict()?;
        Ok(watching)
    }

    fn await_verdict(&mut self) -> anyhow::Result<()> {
        let mut lines = self.report.by_ref().map_while(Result::ok);
        let verdict = lines.find(|line| line.contains(" watched.cpp: ")).context("it has ended")?;
        ensure!(verdict.starts_with("AC watched.cpp: 3 of 3"), "{verdict}");
        Ok(())
    }

    fn time_save(&mut self, lab: &Lab, source: &str) -> anyhow::Result<f64> {
        std::thread::sleep(PAUSE);
        let started = Instant::now();
        lab.write("watched.cpp", source)?;
        self.await_verdict()?;
        Ok(started.elapsed().as_secs_f64())
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

pub(super) fn compare(lab: &Lab) -> anyhow::Result<()> {
    let edits = Cell::new(0);
    let edited = |header: &str| {
        format!("#include <{header}>\n{BODY}\nint edit = {};\n", edits.replace(edits.get() + 1))
    };
    let first = edited("cstdio");
    let watching = RefCell::new(Watching::start(lab, &first)?);
    let save = |source: &str| watching.borrow_mut().time_save(lab, source);
    lab.race(
        "`--watch`: from a save to the verdict on 3 samples, with the build cached",
        &|| save(&first),
        &[("the allowance", Some(&|| Ok(ALLOWANCE)))],
    )?;

    for header in ["cstdio", "iostream", "bits/stdc++.h"] {
        // The second run that includes a header is the one that precompiles it.
        save(&edited(header))?;
        let compile = || {
            let time = seconds(lab.command("g++", &["-O2", "-o", "watched", "watched.cpp"]), 0)?;
            Ok(time + ALLOWANCE)
        };
        lab.race(
            &format!("the same after an edit, with `{header}`"),
            &|| save(&edited(header)),
            &[("`g++ -O2` and the allowance", Some(&compile))],
        )?;
    }
    Ok(())
}
