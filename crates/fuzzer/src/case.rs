//! One case of a stress test: make its input, validate it, answer it, and run the solution.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use whorl_judge::Session;
use whorl_spec::{GenerateError, Guess, Scale};

use crate::inputs::{first_cases, from_generator, generator_seed};
use crate::schedule::{Plan, plan, runs_fresh};
use crate::search::Search;
use crate::{Error, Failure, Inputs, Reference};

pub(crate) enum Outcome {
    Passed {
        scale: Scale,
        compared: bool,
    },
    Skipped(Option<Error>),
    Invalid(Vec<u8>),
    /// A program of the jury failed on a guessed input.
    Doubted(Error),
    Failed(Box<Failure>),
}

/// An input, and what is known of it.
struct Made {
    input: Vec<u8>,
    /// [`Scale::Modest`] where its size is not of the search's choosing.
    scale: Scale,
    is_guessed: bool,
    /// How long the reference may take on it.
    patience: Duration,
}

/// The error says that the case is skipped, and perhaps why.
type Making = Result<Made, Option<Error>>;

impl Search<'_> {
    pub(crate) fn try_case(&self, session: &mut Session, index: u64) -> Result<Outcome, Error> {
        let made = match self.make(session, index)? {
            Ok(made) => made,
            Err(cause) => return Ok(Outcome::Skipped(cause)),
        };
        match self.run_on(session, index, &made) {
            Err(error @ Error::Jury { .. }) if made.is_guessed => Ok(Outcome::Doubted(error)),
            outcome => outcome,
        }
    }

    fn make(&self, session: &mut Session, index: u64) -> Result<Making, Error> {
        match self.inputs {
            Inputs::Generator(generator) => {
                let seed = generator_seed(self.seed, index);
                let input = from_generator(session, generator, seed, self.tester.spec)?;
                self.state().variety.add(&input);
                Ok(Ok(self.as_given(input)))
            }
            Inputs::Guess(guess) => Ok(self.draw_from(guess, index)),
            Inputs::Aimed(generate) => Ok(self
                .planned(index)
                .map(|(seed, made)| Made { input: generate(seed, made.scale), ..made })),
            Inputs::Spec(spec) => {
                let Ok((seed, made)) = self.planned(index) else { return Ok(Err(None)) };
                match spec.draw_within_limit(seed, made.scale) {
                    // A spec that has been met before is only hard to meet at this scale.
                    Err(cause @ GenerateError::Unsatisfiable { .. }) if index >= 8 => {
                        Ok(Err(Some(cause.into())))
                    }
                    input => Ok(Ok(Made { input: input?, ..made })),
                }
            }
        }
    }

    fn as_given(&self, input: Vec<u8>) -> Made {
        Made {
            input,
            scale: Scale::Modest,
            is_guessed: false,
            patience: self.tester.full_patience(),
        }
    }

    /// A case's seed, and all but its input. It is skipped where the reference is too slow.
    fn planned(&self, index: u64) -> Result<(u64, Made), Option<Error>> {
        let Plan { seed, scale } = plan(self.seed, index, !self.tester.checks_answers());
        let patience =
            self.state().pace.patience(scale, self.tester.full_patience()).ok_or(None)?;
        Ok((seed, Made { input: Vec::new(), scale, is_guessed: false, patience }))
    }

    fn draw_from(&self, guess: &Guess, index: u64) -> Making {
        let examples = first_cases(guess);
        let Some(index) = index.checked_sub(examples.len() as u64) else {
            let example = examples[index as usize].input();
            // A guess takes empty lines before a sample for a slip of copying.
            let empty_lines = example.iter().take_while(|&&byte| byte == b'\n').count();
            let start = if self.tester.has_validators() { 0 } else { empty_lines };
            return Ok(self.as_given(example[start..].to_vec()));
        };
        let (seed, mut made) = self.planned(index)?;
        let drawn = guess.draw(seed, made.scale).ok_or(Some(Error::NothingDrawn))?;
        // Only a validator can tell that the problem has inputs that large.
        let is_made_up_limit = made.scale == Scale::Largest && !self.tester.has_validators();
        if drawn.is_mutation || is_made_up_limit {
            made.scale = Scale::Modest;
            made.patience = self.state().pace.usual_patience(self.tester.full_patience());
        }
        Ok(Made { input: drawn.input, is_guessed: true, ..made })
    }

    fn run_on(&self, session: &mut Session, index: u64, made: &Made) -> Result<Outcome, Error> {
        let (tester, scale) = (self.tester, made.scale);
        // Only a fresh process can tell a validator's own fault from a rejection.
        let is_valid = if made.is_guessed {
            tester.admits(session, &made.input)?
        } else {
            tester.objection(session, &tester.case(&made.input, None))?.is_none()
        };
        if !is_valid {
            return Ok(Outcome::Invalid(made.input.clone()));
        }
        let unwanted = || self.first_bad.load(Relaxed) < index;
        let mut case = tester.case(&made.input, None);
        case.unwanted = &unwanted;

        let is_largest = scale == Scale::Largest;
        // There is no backing off from these: a reference that does not finish one is hanging.
        let is_tiny = matches!(scale, Scale::Within { size: ..=2, magnitude: ..=4 });
        let answer = match tester.reference {
            Reference::Brute(_) if is_largest => Ok((None, Duration::ZERO)),
            _ if is_tiny && !made.is_guessed => {
                tester.answer(session, &case, tester.full_patience())
            }
            _ => tester.answer(session, &case, made.patience),
        };
        let (answer, cpu) = match answer {
            Err(error) if error.is_overload() && is_largest => (None, Duration::ZERO),
            Err(error) if error.is_overload() && !is_tiny => {
                self.state().pace.record(scale, None);
                return Ok(Outcome::Skipped(Some(error)));
            }
            answer => answer?,
        };
        self.state().pace.record(scale, Some(cpu));
        case.answer = answer.as_deref();

        let failure = if runs_fresh(self.seed, index) {
            tester.evaluate(&mut tester.judge.session(), &case)?
        } else {
            tester.evaluate(session, &case)?
        };
        let compared = answer.is_some() || tester.judge.rules().interactor.is_some();
        Ok(match failure.map(|failure| tester.confirm(failure)).transpose()?.flatten() {
            Some(failure) => {
                let rests_on_guess = made.is_guessed && !tester.has_validators();
                Outcome::Failed(Box::new(Failure { rests_on_guess, ..failure }))
            }
            None => Outcome::Passed { scale, compared },
        })
    }
}
