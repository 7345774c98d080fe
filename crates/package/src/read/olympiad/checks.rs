//! What a solution must get on each subtask, in the words of tps and of task-maker.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use whorl_judge::Verdict::{MemoryLimitExceeded, RunTimeError};

use super::subtasks::Subtask;
use crate::description::{AC, Expectation, REJECTED, RTE, Scope, TLE, WA, globs};
use crate::{Error, files};

static CHECK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"@check-([a-z-]+):(.*)").expect("the pattern is valid"));

/// `None` for a word that neither tool has.
pub(super) fn expectation(word: &str, subtask: &str) -> Option<Expectation> {
    let fails_by = |verdicts: &[_]| Expectation {
        required: verdicts.to_vec(),
        score: Some((0.0, 0.0)),
        ..Expectation::default()
    };
    let expectation = match word {
        "correct" | "model_solution" | "accepted" => Expectation::some(&[], &[]),
        "partially_correct" | "partial-score" => {
            Expectation { partial: true, ..Expectation::default() }
        }
        "incorrect" | "wrong-answer" | "protocol_violation" | "security_violation" => fails_by(WA),
        "time_limit" | "time-limit-exceeded" | "wall-time-limit-exceeded" => fails_by(TLE),
        "memory_limit" | "memory-limit-exceeded" => fails_by(&[MemoryLimitExceeded, RunTimeError]),
        "runtime_error" | "runtime-error" => fails_by(RTE),
        "time_limit_and_runtime_error" => fails_by(&[TLE, RTE].concat()),
        "zero" => fails_by(REJECTED),
        "failed" => Expectation { score: None, ..fails_by(REJECTED) },
        _ => return None,
    };
    Some(Expectation { scope: Some(Scope::Subtask(subtask.to_owned())), ..expectation })
}

/// From comments such as `@check-accepted: small *-path`.
pub(super) fn in_source(path: &Path, subtasks: &[Subtask]) -> Result<Vec<Expectation>, Error> {
    let mut expectations = Vec::new();
    for check in CHECK.captures_iter(&files::read_text(path).unwrap_or_default()) {
        let word = &check[1];
        let names = check[2].trim().trim_end_matches("*/").split_whitespace();
        let patterns = globs(&Vec::from_iter(names.map(str::to_owned))).map_err(Error::at(path))?;
        for subtask in subtasks.iter().filter(|subtask| patterns.is_match(&subtask.name)) {
            let unknown = || Error::at(path)(format!("`@check-{word}` is no check of task-maker"));
            expectations.push(expectation(word, &subtask.name).ok_or_else(unknown)?);
        }
    }
    Ok(expectations)
}

/// One that must pass every subtask is simply right, and one of which nothing is said is only run.
pub(super) fn simplified(mut of_subtasks: Vec<Expectation>, subtasks: usize) -> Vec<Expectation> {
    let passed = of_subtasks.iter().filter(|expectation| expectation.permitted == AC).count();
    if passed == of_subtasks.len() && passed >= subtasks.max(1) {
        return vec![Expectation::some(&[], &[])];
    }
    if of_subtasks.is_empty() {
        of_subtasks.push(Expectation::default());
    }
    of_subtasks
}
