//! Judging submissions one after another, in flat memory, without redoing what is known.

use whorl_judge::{Coverage, Outcome, Program, Shard, in_parallel};
use whorl_runner::{Key, Source};

use crate::{Error, Workbench};

/// Compiling ahead keeps the cores busy; doing it in rounds keeps few programs open.
const COMPILED_AHEAD_PER_JOB: usize = 4;

/// One submission to judge.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Entry {
    /// What reports call it.
    pub name: String,
    /// Its path as the user knows it, which may lead into a zip file.
    pub path: String,
    /// Its files.
    pub source: Source,
}

/// How a batch is judged.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Batch {
    /// Which tests are run.
    pub coverage: Coverage,
    /// Which part of them is run here.
    pub shard: Shard,
    /// Whether results are stored for a later run.
    pub remember: bool,
    /// Whether stored results are used where submission, tests and rules are unchanged.
    pub reuse: bool,
}

impl Default for Batch {
    fn default() -> Self {
        Self {
            coverage: Coverage::UntilRejection,
            shard: Shard::default(),
            remember: false,
            reuse: false,
        }
    }
}

/// What a batch is doing.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Step {
    /// Compiling from this entry on.
    Compiling(usize),
    /// One more test of this entry is done.
    Tested(usize),
}

/// The result for one [`Entry`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Judged {
    /// An error is never the submission's fault, and does not stop the batch.
    pub outcome: Result<Outcome, Error>,
    /// Whether it comes from an earlier run.
    pub reused: bool,
}

impl Workbench<'_> {
    /// Judges the entries in order, and hands each result to `done` with its index.
    pub fn judge_all<E: From<Error>>(
        &self,
        entries: &[Entry],
        batch: Batch,
        progress: &(dyn Fn(Step) + Sync),
        mut done: impl FnMut(usize, Judged) -> Result<(), E>,
    ) -> Result<(), E> {
        let suite = self.suite()?;
        let mut rules = self.judge()?.rules().clone();
        (rules.width, rules.case_finder) = (0, None);
        let circumstances = batch.remember.then(|| suite.key()).transpose().map_err(Error::from)?;
        let circumstances = circumstances
            .map(|tests| Key::new("results").with(&(tests, rules, batch.coverage, batch.shard)));
        let round = self.jobs * COMPILED_AHEAD_PER_JOB;
        for start in (0..entries.len()).step_by(round) {
            progress(Step::Compiling(start));
            let built = in_parallel(self.jobs, round.min(entries.len() - start), |index| {
                self.build("submission", &entries[start + index].source)
            });
            for (index, program) in (start..).zip(built) {
                let judged = match program {
                    Ok(program) => self.judge_one(&program, batch, circumstances, &|| {
                        progress(Step::Tested(index))
                    }),
                    Err(error) => {
                        let not_compiled = error
                            .compiler_messages()
                            .map(|messages| Outcome::NotCompiled(messages.to_owned()));
                        Judged { outcome: not_compiled.ok_or(error), reused: false }
                    }
                };
                match judged.outcome {
                    Err(error) if error.is_cancelled() => return Err(error.into()),
                    _ => done(index, judged)?,
                }
            }
        }
        Ok(())
    }

    fn judge_one(
        &self,
        program: &Program,
        batch: Batch,
        circumstances: Option<Key>,
        progress: &(dyn Fn() + Sync),
    ) -> Judged {
        let (cache, key) = (self.runner.cache(), circumstances.map(|key| key.with(program)));
        if let Some(outcome) =
            key.filter(|_| batch.reuse).and_then(|key| postcard::from_bytes(&cache.note(key)?).ok())
        {
            return Judged { outcome: Ok(outcome), reused: true };
        }
        let judge = || {
            let outcome = Outcome::Judged(self.judge()?.run_suite(
                program,
                self.suite()?,
                batch.coverage,
                batch.shard,
                progress,
            )?);
            if let Some((key, bytes)) =
                key.and_then(|key| Some((key, postcard::to_stdvec(&outcome).ok()?)))
            {
                cache.set_note(key, &bytes)?;
            }
            Ok(outcome)
        };
        Judged { outcome: judge(), reused: false }
    }
}
