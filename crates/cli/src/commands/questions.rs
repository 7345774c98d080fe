//! The user's answers to the questions of a stress test.

use std::path::Path;

use whorl_fuzzer::{Failure, Question};
use whorl_infer::Guess;
use whorl_workflow::{Model, Workbench};

use crate::{Status, report, terminal};

/// Lets one key answer a question. `None` if the answer rules the input out.
pub(super) fn settle(
    question: &Question,
    guess: &Guess,
    model: &Model,
    bench: &Workbench,
    folder: &Path,
) -> anyhow::Result<Option<Status>> {
    let (allowing, forbidding) = question.answers().unzip();
    match terminal::ask("Does the statement allow it?") {
        Some(true) => {
            remember(bench, guess, &allowing.unwrap_or_default());
            let failure = Failure { rests_on_guess: false, ..question.failure.clone() };
            report::print_saved(&bench.rulebook().save_failure(&failure, model, folder)?)?;
            Ok(Some(Status::Rejected))
        }
        Some(false) if remember(bench, guess, forbidding.as_slice()) => Ok(None),
        Some(false) => {
            terminal::note("to search on without such inputs, say what must hold with --require");
            Ok(Some(Status::Fine))
        }
        None => Ok(Some(Status::Fine)),
    }
}

/// Whether any of the conditions is new, and is kept.
pub(super) fn remember(bench: &Workbench, guess: &Guess, conditions: &[String]) -> bool {
    let kept = bench.rulebook().remember(guess, conditions);
    match &kept {
        Ok(None) => {}
        Ok(Some(path)) => {
            terminal::note(&format!("your answer is kept in {} for later runs", path.display()))
        }
        Err(error) => terminal::warn(format!("your answer could not be kept: {error}")),
    }
    matches!(kept, Ok(Some(_)))
}
