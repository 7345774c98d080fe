//! Verifying an ICPC package: from a cold cache, and after one submission is edited.

use std::cell::Cell;
use std::fs::{self, File};

use anyhow::ensure;
use serde_json::json;

use super::lab::{Lab, Timed, is_installed, seconds};

const TESTS: u64 = 30;
/// Each submission, the program in `xtask/work` that it is made of, and what is replaced in that.
const SUBMISSIONS: [(&str, &str, [&str; 2]); 8] = [
    ("accepted/kadane.cpp", "solution.cpp", ["", ""]),
    ("accepted/prefixes.cpp", "large-array.cpp", ["", ""]),
    ("accepted/kadane.py", "solution.py", ["", ""]),
    ("wrong_answer/empty.cpp", "solution.cpp", ["best = LLONG_MIN", "best = 0"]),
    (
        "wrong_answer/narrow.cpp",
        "large-array.cpp",
        ["sums[i - 1] + value", "int(sums[i - 1] + value)"],
    ),
    ("wrong_answer/prefix.py", "solution.py", ["max(here + value, value)", "here + value"]),
    ("wrong_answer/single.py", "solution.py", ["max(here + value, value)", "value"]),
    ("time_limit_exceeded/cubic.cpp", "brute.cpp", ["", ""]),
];

pub(super) fn compare(lab: &Lab) -> anyhow::Result<()> {
    write_package(lab)?;
    let verify = || {
        let mut command = lab.whorl(&["verify", "subarray"]);
        command.env("WHORL_CACHE", lab.path("verify-cache"));
        seconds(command, 0)
    };
    let from_cold = || {
        let _ = fs::remove_dir_all(lab.path("verify-cache"));
        verify()
    };
    let problemtools: Timed = &|| {
        // Only the parts that `verify` does too.
        let mut command =
            lab.command("verifyproblem", &["subarray", "-j", "2", "-p", "data", "submissions"]);
        command.env("XDG_CONFIG_HOME", lab.path("config"));
        seconds(command, 0)
    };
    let rivals = [("`verifyproblem -j 2`", is_installed("verifyproblem").then_some(problemtools))];
    lab.race("`verify` from a cold cache", &from_cold, &rivals)?;

    let edited = "subarray/submissions/accepted/kadane.cpp";
    let edits = Cell::new(0);
    let source = fs::read_to_string(lab.path(edited))?;
    let after_edit = || {
        lab.write(edited, format!("{source}int edit = {};\n", edits.replace(edits.get() + 1)))?;
        verify()
    };
    lab.race("`verify` after one C++ submission is edited", &after_edit, &rivals)
}

fn write_package(lab: &Lab) -> anyhow::Result<()> {
    // Both tools get the same interpreter; problemtools would look for PyPy.
    let python = lab.python()?;
    let commands = json!({"compile": format!("{python} -m py_compile {{files}}"), "run": format!("{python} {{mainfile}}")});
    lab.write("config/problemtools/languages.yaml", json!({"python3": commands}).to_string())?;

    lab.write("subarray/problem.yaml", "name: Best subarray\n")?;
    lab.write("subarray/problem_statement/problem.en.tex", "\\problemname{Best subarray}\n")?;
    lab.write("subarray/input_validators/validator.py", fs::read(lab.path("validator.py"))?)?;
    for (name, original, [old, new]) in SUBMISSIONS {
        let source = fs::read_to_string(lab.path(original))?.replacen(old, new, 1);
        lab.write(&format!("subarray/submissions/{name}"), source)?;
    }
    (0..TESTS).try_for_each(|number| write_test(lab, number))
}

/// From 1 to 100,000 values.
fn write_test(lab: &Lab, number: u64) -> anyhow::Result<()> {
    let n = 100_000f64.powf(number as f64 / (TESTS - 1) as f64) as u64;
    let value = |place: u64| {
        let mixed = (place + number * n).wrapping_pow(2).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        ((mixed >> 33) as i64 % 2_000_000_001 - 1_000_000_000).to_string()
    };
    let name =
        format!("subarray/data/{}/{number:02}", if number == 0 { "sample" } else { "secret" });
    lab.write(
        &format!("{name}.in"),
        format!("{n}\n{}\n", Vec::from_iter((0..n).map(value)).join(" ")),
    )?;

    let mut solve = lab.command("./solution", &[]);
    let solved = solve.stdin(File::open(lab.path(format!("{name}.in")))?).output()?;
    ensure!(solved.status.success(), "the solution fails on {name}");
    lab.write(&format!("{name}.ans"), solved.stdout)
}
