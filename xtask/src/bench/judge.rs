//! Judging many small tests, an edited source, and a class.

use std::cell::Cell;
use std::fs;

use super::lab::{Lab, Timed, is_installed, seconds};

fn write_tests(lab: &Lab, count: usize) -> anyhow::Result<String> {
    let folder = format!("tests-{count}");
    for number in 1..=count {
        lab.write(&format!("{folder}/{number}.in"), format!("3\n{number} -1 2\n"))?;
        lab.write(&format!("{folder}/{number}.out"), format!("{}\n", number + 1))?;
    }
    Ok(folder)
}

pub(super) fn compare(lab: &Lab) -> anyhow::Result<()> {
    let tests = write_tests(lab, 200)?;
    let oj: Timed =
        &|| seconds(lab.command("oj", &["test", "-c", "./solution", "-d", &tests, "-j", "2"]), 0);
    let rivals = [
        (
            "shell loop with `cmp`",
            Some(&(|| seconds(lab.command("bash", &["judge-loop.sh", &tests]), 0)) as Timed),
        ),
        ("`oj test -j 2`", is_installed("oj").then_some(oj)),
    ];
    lab.race(
        "judge 200 small tests",
        &|| seconds(lab.whorl(&["judge", "-p", &tests, "solution.cpp"]), 0),
        &rivals,
    )?;

    let (samples, source, edits) =
        (write_tests(lab, 3)?, fs::read_to_string(lab.path("solution.cpp"))?, Cell::new(0));
    let edit_and_judge = || {
        lab.write(
            "edited.cpp",
            format!("{source}int edit = {};\n", edits.replace(edits.get() + 1)),
        )?;
        seconds(lab.whorl(&["judge", "-p", &samples, "edited.cpp"]), 0)
    };
    // The second source that includes the header is the one that precompiles it.
    edit_and_judge()?;
    let compile = || seconds(lab.command("g++", &["-O2", "-o", "edited", "edited.cpp"]), 0);
    lab.race(
        "edit a `bits/stdc++.h` solution, judge 3 samples",
        &edit_and_judge,
        &[("`g++ -O2` alone", Some(&compile))],
    )
}

pub(super) fn scale(lab: &Lab) -> anyhow::Result<()> {
    let (few, many) = (write_tests(lab, 200)?, write_tests(lab, 2000)?);
    lab.scale(
        "judge 200 tests",
        &["judge", "-p", &few, "solution.cpp"],
        &["judge", "-p", &many, "solution.cpp"],
    )?;
    let source = fs::read_to_string(lab.path("solution.cpp"))?;
    for (folder, students) in [("class-10", 10), ("class-100", 100)] {
        (0..students)
            .try_for_each(|student| lab.write(&format!("{folder}/{student}.cpp"), &source))?;
    }
    let grade = |class| {
        ["judge", "-p", &few, class, "--all", "--fresh", "--csv=marks.csv", "--html=report.html"]
    };
    lab.scale(
        "grade 10 submissions × 200 tests, with both reports",
        &grade("class-10"),
        &grade("class-100"),
    )
}
