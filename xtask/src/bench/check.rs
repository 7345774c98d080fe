//! Comparing large files.

use std::fmt::Write;
use std::fs::File;
use std::path::PathBuf;

use super::lab::{Lab, Timed, seconds};

const MEGABYTE: usize = 1_000_000;

/// Writes two files of about `bytes` each, from a function that gives one line of both.
fn write_pair(
    lab: &Lab,
    name: &str,
    bytes: usize,
    line: impl Fn(u64, &mut String, &mut String) -> std::fmt::Result,
) -> anyhow::Result<[String; 2]> {
    let mut expected = String::new();
    let mut actual = String::new();
    for index in 1u64.. {
        line(index.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 34, &mut expected, &mut actual)?;
        if expected.len() >= bytes {
            break;
        }
    }
    let names = ["ans", "out"].map(|extension| format!("{name}.{extension}"));
    lab.write(&names[0], expected)?;
    lab.write(&names[1], actual)?;
    Ok(names)
}

fn with_blanks(lab: &Lab, bytes: usize) -> anyhow::Result<[String; 2]> {
    write_pair(lab, &format!("blanks-{bytes}"), bytes, |number, expected, actual| {
        writeln!(expected, "{number}").and(writeln!(actual, "{number} "))
    })
}

pub(super) fn compare(lab: &Lab) -> anyhow::Result<()> {
    let bytes = 100 * MEGABYTE;
    let whorl = |[expected, actual]: &[String; 2], flags: &[&str], status| {
        seconds(lab.whorl(&[&["check", expected, actual], flags].concat()), status)
    };
    let same = write_pair(lab, "same", bytes, |number, expected, actual| {
        writeln!(expected, "{number}").and(writeln!(actual, "{number}"))
    })?;
    let accept_same = || whorl(&same, &[], 0);
    let cmp_same = || seconds(lab.command("cmp", &[&same[0], &same[1]]), 0);
    lab.race("check 100 MB, identical", &accept_same, &[("`cmp`", Some(&cmp_same))])?;

    let validator = default_validator();
    let against_validator = |work: &str, files: &[String; 2], ours: &[&str], theirs: &[&str]| {
        let rival: Timed = &|| {
            let mut command = lab.command(
                validator.clone().unwrap_or_default(),
                &[&["/dev/null", &files[0], "."], theirs].concat(),
            );
            command.stdin(File::open(lab.path(&files[1]))?);
            seconds(command, 42)
        };
        lab.race(
            work,
            &|| whorl(files, ours, 0),
            &[("problemtools' default validator", validator.is_some().then_some(rival))],
        )
    };
    let work = "check 100 MB of integers, a blank added to each line";
    let blanks = with_blanks(lab, bytes)?;
    lab.race(work, &|| whorl(&blanks, &[], 0), &[("`cmp` on identical files", Some(&cmp_same))])?;
    against_validator(work, &blanks, &[], &[])?;
    let floats = write_pair(lab, "floats", bytes, |number, expected, actual| {
        let value = number as f64 / 1e6;
        writeln!(expected, "{value:.9}").and(writeln!(actual, "{:.9}", value + 1e-7))
    })?;
    against_validator(
        "check 100 MB of floats, each within the tolerance",
        &floats,
        &["--tolerance=1e-6"],
        &["float_tolerance", "1e-6"],
    )?;

    let different = write_pair(lab, "different", bytes, |number, expected, actual| {
        writeln!(expected, "{number} {number}").and(writeln!(actual, "{0} {0}", number + 1))
    })?;
    lab.race(
        "show the diff of two wholly different 100 MB files",
        &|| whorl(&different, &[], 1),
        &[("accepting identical ones", Some(&accept_same))],
    )
}

pub(super) fn scale(lab: &Lab) -> anyhow::Result<()> {
    let small = with_blanks(lab, 10 * MEGABYTE)?;
    let large = with_blanks(lab, 100 * MEGABYTE)?;
    lab.scale(
        "check two files of 10 and 11 MB",
        &["check", &small[0], &small[1]],
        &["check", &large[0], &large[1]],
    )
}

/// It lies inside the Python package, which the interpreter beside `verifyproblem` can find.
fn default_validator() -> Option<PathBuf> {
    let python =
        dunce::canonicalize(which::which("verifyproblem").ok()?).ok()?.with_file_name("python3");
    let script = "import problemtools; print(problemtools.__path__[0], end='')";
    let package = String::from_utf8(
        std::process::Command::new(python).args(["-c", script]).output().ok()?.stdout,
    )
    .ok()?;
    Some(PathBuf::from(package).join("support/default_validator")).filter(|path| path.is_file())
}
