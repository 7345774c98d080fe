//! `check`, for people and as another judge's checker.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, bail};
use serde_json::json;
use whorl_checker::{Comparison, Diff, View, compare_with_answer};
use whorl_judge::{Verdict, in_parallel};

use crate::arguments::{Check, Comparing, ConventionName};
use crate::setup::read_file;
use crate::terminal::{self, print_json, say};
use crate::{Status, report};

const TESTLIB_FAIL: u8 = 3;

pub(crate) fn check(arguments: &Check) -> anyhow::Result<Status> {
    match (arguments.stand_in, &arguments.files[..]) {
        (None, [expected, actual]) => for_people(expected, actual, arguments),
        (None, _) => bail!("give two files: the expected output and then the actual one"),
        (Some(ConventionName::Icpc), [_, answer, feedback, flags @ ..]) => {
            let flags: Vec<_> = flags.iter().map(|flag| flag.to_string_lossy()).collect();
            let (verdict, diff, _) =
                decide(answer, "-".as_ref(), Comparison::icpc(&flags)?, &arguments.comparing)?;
            if let Some(diff) = diff {
                let path = feedback.join("judgemessage.txt");
                std::fs::write(&path, diff.to_string())
                    .with_context(|| path.display().to_string())?;
            }
            Ok(Status::Foreign(if verdict.is_accepted() { 42 } else { 43 }))
        }
        (Some(ConventionName::Icpc), _) => {
            bail!("an ICPC validator takes INPUT ANSWER FEEDBACK_DIR")
        }
        (Some(ConventionName::Testlib), [_, output, answer, report @ ..]) if report.len() <= 1 => {
            let (verdict, diff, _) =
                decide(answer, output, Comparison::default(), &arguments.comparing)?;
            let (code, start) = match verdict {
                Verdict::Accepted => (0, "ok"),
                Verdict::PresentationError => (2, "wrong output format"),
                _ => (1, "wrong answer"),
            };
            let finding = diff.map_or("the outputs agree\n".to_owned(), |diff| diff.to_string());
            let message = format!("{start} {finding}");
            if let [path] = report {
                std::fs::write(path, &message).with_context(|| path.display().to_string())?;
            }
            let _ = std::io::stderr().write_all(message.as_bytes());
            Ok(Status::Foreign(code))
        }
        (Some(ConventionName::Cms), [_, answer, output]) => {
            let (verdict, diff, _) =
                decide(answer, output, Comparison::cms(), &arguments.comparing)?;
            say!("{}", u8::from(verdict.is_accepted()));
            terminal::tell(&diff.map_or("translate:success".to_owned(), |diff| diff.summary));
            Ok(Status::Fine)
        }
        (Some(ConventionName::Cms), _) => bail!("a checker for CMS takes INPUT ANSWER OUTPUT"),
        (Some(ConventionName::Testlib), _) => {
            bail!("a testlib checker takes INPUT OUTPUT ANSWER [REPORT]")
        }
    }
}

/// To testlib's callers, our status for a fault would mean a presentation error. The arguments are
/// read again here, since the fault may be that they could not be parsed.
pub(crate) fn for_caller(status: Status) -> Status {
    let arguments: Vec<_> = std::env::args_os().collect();
    let is_testlib =
        arguments.windows(2).any(|pair| pair == ["--as", "testlib"] || pair[1] == "--as=testlib");
    if status == Status::Fault && is_testlib { Status::Foreign(TESTLIB_FAIL) } else { status }
}

fn for_people(expected: &Path, actual: &Path, arguments: &Check) -> anyhow::Result<Status> {
    if expected == "-" && actual == "-" {
        bail!("only one of the two files can be the standard input");
    }

    let (verdict, diff, note) =
        decide(expected, actual, Comparison::default(), &arguments.comparing)?;
    if arguments.json {
        let diff = diff.as_ref();
        print_json(&json!({
            "verdict": verdict.code(),
            "line": diff.map(|diff| diff.line),
            "column": diff.map(|diff| diff.column),
            "reason": diff.map(|diff| &diff.summary).or(note.as_ref()),
            "hints": Vec::from_iter(diff.iter().flat_map(|diff| &diff.hints).map(ToString::to_string)),
        }))?;
    } else if let Some(diff) = diff {
        say!("{} at {}", terminal::verdict(verdict), diff.summary);
        report::print_diff(&diff)?;
    } else {
        say!("{}", terminal::verdict(verdict));
        if let Some(note) = &note {
            report::print_note(note)?;
        }
    }
    Ok(Status::fine_if(verdict.is_accepted()))
}

fn decide(
    expected: &Path,
    actual: &Path,
    mut comparison: Comparison,
    flags: &Comparing,
) -> anyhow::Result<(Verdict, Option<Diff>, Option<String>)> {
    if let Some(mode) = flags.mode {
        comparison = comparison.with_mode(mode);
    }
    if let Some(error) = flags.tolerance {
        comparison = comparison.with_tolerance(error)?;
    }
    if flags.ignore_case {
        comparison = comparison.ignoring_case(true)?;
    }
    if let Some(caution) = comparison.caution() {
        terminal::warn(caution);
    }

    // Reading takes longer than comparing, so both files are read at once.
    let files = in_parallel(2, 2, |index| read_file([expected, actual][index]));
    let files = files.into_iter().collect::<anyhow::Result<Vec<_>>>()?;
    comparison.require_readable(&files[0]).with_context(|| expected.display().to_string())?;
    let report = compare_with_answer(&files[0], &files[1], &comparison);
    let view = View { width: terminal::width(), ..View::default() };
    Ok((report.outcome().into(), report.diff(&view), report.note()))
}
