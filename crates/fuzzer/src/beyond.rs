//! Looking past a guess. Samples are small and tidy, so a guess from them hides overflows and ties;
//! but what is found out there may not be a valid input, and so is no verdict.

use whorl_infer::Guess;

use crate::search::Searched;
use crate::{Budget, Doubt, Error, Inputs, Progress, Question, Summary, Tester};

/// The looser guess gets one part in this many of the time, or as a share of the cases on top.
const PARTS: u32 = 4;

impl Tester<'_> {
    pub(crate) fn search_within_and_beyond(
        &self,
        guess: &Guess,
        seed: u64,
        budget: Budget,
        progress: &(dyn Fn(Progress) + Sync),
    ) -> Result<Summary, Error> {
        let (Ok(spec), Some(loose)) = (guess.spec(), guess.loosened()) else {
            return self
                .search(Inputs::Guess(guess), seed, budget, progress)
                .map(Searched::with_survey);
        };

        let within = Budget { time: budget.time.map(|time| time - time / PARTS), ..budget };
        let mut summary = self.search(Inputs::Guess(guess), seed, within, progress)?.with_survey();
        if summary.failure.is_some() || summary.interrupted {
            return Ok(summary);
        }

        let beyond = Budget {
            time: budget.time.map(|time| time / PARTS),
            cases: budget.cases.map(|cases| cases.div_ceil(PARTS.into())),
            ..budget
        };
        let wider = self.search(Inputs::Guess(&loose), seed, beyond, progress)?.summary;
        summary.interrupted = wider.interrupted;
        if let Some(failure) = wider.failure {
            match spec.tidy(&failure.input) {
                Err(broken) => {
                    summary.beyond_guess =
                        Some(Question { failure, doubt: Doubt::BeyondGuess(broken) })
                }
                Ok(_) => {
                    (summary.failure, summary.shrunk_by) = (Some(failure), wider.shrunk_by);
                    // No number of cases of the first search leads to it.
                    summary.depends_on_timing = true;
                }
            }
        }
        Ok(summary)
    }
}
