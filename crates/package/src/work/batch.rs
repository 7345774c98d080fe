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

enum Prepared {
    Known(Outcome),
    /// With the key to store its outcome under.
    New(Result<Program, Error>, Option<Key>),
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
            let prepared = in_parallel(self.jobs, round.min(entries.len() - start), |index| {
                self.prepare(&entries[start + index].source, circumstances, batch.reuse)
            });
            for (index, prepared) in (start..).zip(prepared) {
                let reused = matches!(prepared, Ok(Prepared::Known(_)));
                match prepared.and_then(|prepared| {
                    self.conclude(prepared, batch, &|| progress(Step::Tested(index)))
                }) {
                    Err(error) if error.is_cancelled() => return Err(error.into()),
                    outcome => done(index, Judged { outcome, reused })?,
                }
            }
        }
        Ok(())
    }

    fn prepare(
        &self,
        source: &Source,
        circumstances: Option<Key>,
        reuse: bool,
    ) -> Result<Prepared, Error> {
        let key = match circumstances {
            Some(circumstances) => {
                Some(circumstances.with(&self.runner.key_of(&self.equipped(source)?)?))
            }
            None => None,
        };
        let stored = key.filter(|_| reuse).and_then(|key| self.runner.cache().note(key));
        Ok(match stored.and_then(|note| postcard::from_bytes(&note).ok()) {
            Some(outcome) => Prepared::Known(outcome),
            None => Prepared::New(self.build("submission", source), key),
        })
    }

    fn conclude(
        &self,
        prepared: Prepared,
        batch: Batch,
        progress: &(dyn Fn() + Sync),
    ) -> Result<Outcome, Error> {
        let (outcome, key) = match prepared {
            Prepared::Known(outcome) => return Ok(outcome),
            Prepared::New(Ok(program), key) => {
                let results = self.judge()?.run_suite(
                    &program,
                    self.suite()?,
                    batch.coverage,
                    batch.shard,
                    progress,
                )?;
                (Outcome::Judged(results), key)
            }
            Prepared::New(Err(error), key) => match error.compiler_messages() {
                Some(messages) => (Outcome::NotCompiled(messages.to_owned()), key),
                None => return Err(error),
            },
        };
        if let Some((key, note)) =
            key.and_then(|key| Some((key, postcard::to_stdvec(&outcome).ok()?)))
        {
            self.runner.cache().set_note(key, &note)?;
        }
        Ok(outcome)
    }
}
