//! One submission's results in brief, as every report has them.

use std::collections::BTreeSet;

use whorl_checker::{excerpt, printable};
use whorl_classroom::{Handin, Student};
use whorl_judge::{Cause, Outcome, Slip, Suite, Verdict};
use whorl_package::Error;
use whorl_runner::Usage;
use whorl_workflow::Entry;

use super::Column;
use super::score::Score;
use crate::terminal::counted;

#[derive(Default)]
pub(crate) struct Row {
    /// As it is, so not printable.
    pub name: String,
    /// As it is, so not printable.
    pub path: String,
    /// `None` if it could not be judged.
    pub verdict: Option<Verdict>,
    pub passed: usize,
    pub run: usize,
    pub tests: usize,
    pub score: Option<Score>,
    /// Whether the format takes its points away, since it is rejected.
    pub score_is_void: bool,
    /// `None` if no test was run.
    pub peak: Option<Usage>,
    pub failed_test: Option<String>,
    pub reason: Option<String>,
    /// That of the first failure.
    pub cause: Option<Cause>,
    pub reused: bool,
    /// Whether it has no verdict through a fault of the jury or the machine.
    pub is_fault: bool,
    /// Whether it has no verdict since work that may be the student's is not settled.
    pub is_unsettled: bool,
    /// A source that is not in UTF-8. As it is, so not printable.
    pub in_unknown_encoding: Option<String>,
    /// The one that was run. As it is, so not printable.
    pub file: Option<String>,
    /// Why that may be the wrong one. As it is, so not printable.
    pub guess: Option<String>,
    /// Those on any test.
    pub slips: BTreeSet<Slip>,
    /// The tests that fail only for those.
    pub lost_to_slips: usize,
}

impl Row {
    pub(crate) fn new(
        handin: &Handin,
        outcome: &Result<Outcome, Error>,
        reused: bool,
        suite: &Suite,
        column: &Column,
    ) -> Self {
        let row = Self {
            name: handin.entry.name.clone(),
            path: handin.entry.path.clone(),
            tests: suite.tests.len(),
            verdict: outcome.as_ref().ok().map(Outcome::verdict),
            reused,
            file: Some(handin.file.clone()),
            guess: handin.guess.clone(),
            in_unknown_encoding: handin.in_unknown_encoding.clone(),
            ..Self::default()
        };
        match outcome {
            Err(error) => Self { reason: Some(briefly(&error.to_string())), is_fault: true, ..row },
            Ok(Outcome::NotCompiled(messages)) => Self {
                reason: excerpt(first_error(messages).trim(), 1, 200).into_iter().next(),
                score: column.least,
                ..row
            },
            Ok(Outcome::Judged(results)) => Self {
                passed: results.passed(),
                run: results.judged().count(),
                score: (results.grade.as_ref().map(Score::of))
                    .or_else(|| column.score_by_tests(&results.judgements)),
                slips: results
                    .judged()
                    .flat_map(|(_, judgement)| judgement.slips.iter().copied())
                    .collect(),
                lost_to_slips: results
                    .judged()
                    .filter(|(_, judgement)| {
                        !judgement.slips.is_empty() && !judgement.verdict.is_accepted()
                    })
                    .count(),
                score_is_void: results.grade.as_ref().is_some_and(|grade| grade.is_void),
                peak: results.judged().next().map(|_| results.peak()),
                failed_test: results
                    .first_rejected
                    .map(|index| printable(&suite.tests[index].name)),
                reason: results
                    .first_rejection()
                    .and_then(|(_, judgement)| judgement.reason.clone()),
                cause: results.first_rejection().and_then(|(_, judgement)| judgement.cause.clone()),
                ..row
            },
        }
    }

    pub(crate) fn of_fault(entry: &Entry, reason: &str) -> Self {
        let name = entry.name.clone();
        let path = entry.path.clone();
        Self { name, path, reason: Some(briefly(reason)), is_fault: true, ..Self::default() }
    }

    pub(crate) fn of_nothing(student: &Student, reason: &str, suite: &Suite) -> Self {
        let name = student.submission.clone();
        let path = student.path.clone();
        Self {
            name,
            path,
            tests: suite.tests.len(),
            reason: Some(briefly(reason)),
            ..Self::default()
        }
    }

    pub(crate) fn is_accepted(&self) -> bool {
        self.verdict.is_some_and(Verdict::is_accepted)
    }

    pub(super) fn verdict_code(&self) -> &'static str {
        self.verdict.map_or("none", Verdict::code)
    }

    /// What the teacher may want to overrule. It is not printable.
    pub(super) fn remarks(&self) -> Vec<String> {
        let guess = self.guess.iter().zip(&self.file);
        let mut remarks =
            Vec::from_iter(guess.map(|(doubt, file)| format!("{file} is a guess: {doubt}")));
        if let Some(file) = self.in_unknown_encoding.as_ref().filter(|_| !self.is_accepted()) {
            remarks.push(format!(
                "{file} is not in UTF-8, which may be why it fails; name its encoding, as in --encoding windows-1252 or --encoding gbk"
            ));
        }

        if self.lost_to_slips > 0 {
            let slips = Vec::from_iter(self.slips.iter().map(Slip::to_string)).join(",");
            let tests = counted(self.lost_to_slips, "more test");
            remarks.push(format!("--accept {slips} would pass {tests}"));
        }

        if let Some(Cause::MissingModule(module)) = &self.cause {
            remarks.push(format!("it imports {module}, which is neither handed in nor installed"));
        }
        remarks
    }

    pub(super) fn score_text(&self) -> Option<String> {
        self.score.map(|score| score.to_string())
    }
}

fn briefly(reason: &str) -> String {
    excerpt(reason, 3, 300).join(" ")
}

/// GNU's linker does not call its findings errors, and the driver then says only that it failed.
fn first_error(messages: &str) -> &str {
    let of_linker = ["undefined reference to", "multiple definition of"];
    let error_in = |line| match of_linker.iter().find_map(|sign| str::find(line, sign)) {
        Some(start) => Some(&line[start..]),
        None => line.to_lowercase().contains("error").then_some(line),
    };
    messages.lines().find_map(error_in).unwrap_or(messages)
}
