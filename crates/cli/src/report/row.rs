//! One submission's results in brief, as every report has them.

use whorl_checker::{excerpt, printable};
use whorl_judge::{Outcome, Suite, Verdict};
use whorl_package::{Entry, Error};
use whorl_runner::Usage;

use super::score::Score;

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
    pub reused: bool,
}

impl Row {
    pub(crate) fn new(
        entry: &Entry,
        outcome: &Result<Outcome, Error>,
        reused: bool,
        suite: &Suite,
    ) -> Self {
        let verdict = outcome.as_ref().ok().map(Outcome::verdict);
        let row = Self {
            name: entry.name.clone(),
            path: entry.path.clone(),
            tests: suite.tests.len(),
            verdict,
            reused,
            ..Self::default()
        };
        match outcome {
            Err(error) => Self { tests: row.tests, ..Self::not_judged(entry, &error.to_string()) },
            Ok(Outcome::NotCompiled(messages)) => Self {
                reason: excerpt(first_error(messages).trim(), 1, 200).into_iter().next(),
                score: Score::nothing(suite),
                ..row
            },
            Ok(Outcome::Judged(results)) => Self {
                passed: results.passed(),
                run: results.judged().count(),
                score: results.grade.as_ref().map(Score::of),
                score_is_void: results.grade.as_ref().is_some_and(|grade| grade.is_void),
                peak: results.judged().next().map(|_| results.peak()),
                failed_test: results
                    .first_rejected
                    .map(|index| printable(&suite.tests[index].name)),
                reason: results
                    .first_rejected
                    .and_then(|index| results.judgements[index].as_ref()?.reason.clone()),
                ..row
            },
        }
    }

    pub(crate) fn not_judged(entry: &Entry, reason: &str) -> Self {
        let reason = Some(excerpt(reason, 3, 300).join(" "));
        Self { name: entry.name.clone(), path: entry.path.clone(), reason, ..Self::default() }
    }

    pub(super) fn score_text(&self) -> Option<String> {
        self.score.map(|score| score.to_string())
    }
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
