//! Judging submissions one after another, in flat memory, without redoing what is known.

use whorl_judge::{Coverage, Outcome, Program, Shard, Suite, in_parallel};
use whorl_package::Error;
use whorl_runner::{Executable, Key, Runner, Source};

use crate::workbench::Workbench;

/// Compiling ahead keeps the cores busy; doing it in rounds keeps few programs open.
const COMPILED_AHEAD_PER_JOB: usize = 4;
/// So many entries show whether a precompiled header will pay.
const SAMPLED_PER_JOB: usize = 32;

#[derive(Debug, Clone)]
pub struct Entry {
    /// What reports call it.
    pub name: String,
    /// Its path as the user knows it, which may lead into a zip file.
    pub path: String,
    pub source: Source,
}

#[derive(Debug, Clone, Copy)]
pub struct Batch {
    pub coverage: Coverage,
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

#[derive(Debug, Clone, Copy)]
pub enum Step {
    /// Compiling from this entry on.
    Compiling(usize),
    /// One more test of this entry is done.
    Tested(usize),
}

#[derive(Debug)]
pub struct Judged {
    /// An error is never the submission's fault, and does not stop the batch.
    pub outcome: Result<Outcome, Error>,
    /// Whether it comes from an earlier run.
    pub reused: bool,
    /// What the compiler said of a program that it built, if its flags ask for warnings.
    pub compiler_warnings: Option<String>,
}

enum Prepared {
    Known(Outcome),
    Built(Program),
    /// The compiler's messages, and the key of the source where that is certain.
    NotCompiled(String, Option<Key>),
}

struct Run<'r, 'a> {
    bench: &'r Workbench<'a>,
    suite: &'r Suite,
    batch: Batch,
    /// All that an outcome depends on besides its submission. Absent if none is stored.
    circumstances: Option<Key>,
}

/// A `suite` that is sealed already is not read for its hash again.
pub(crate) fn judge_all<E: From<Error>>(
    bench: &Workbench,
    suite: &Suite,
    entries: &[Entry],
    batch: Batch,
    progress: &(dyn Fn(Step) + Sync),
    mut done: impl FnMut(usize, Judged) -> Result<(), E>,
) -> Result<(), E> {
    let rules = bench.judge()?.rules();
    let mut run = Run { bench, suite, batch, circumstances: None };
    let sealed;
    if batch.remember {
        sealed = run.suite.sealed().map_err(Error::from)?;
        // With one job, no run is cut short.
        let may_cut_short = batch.coverage == Coverage::All && bench.jobs() > 1;
        let settings = (rules.key(), batch.coverage, may_cut_short, batch.shard);
        let guards = Vec::from_iter(Runner::guards().iter().map(|guard| guard.available));
        let confinement = (bench.builder().runner.settings().sandbox, guards);
        let tests = sealed.key().map_err(Error::from)?;
        run.circumstances =
            Some(Key::of_this_build("results").with(&(tests, settings, confinement)));
        run.suite = &sealed;
    }

    precompile_header(bench, entries);
    let round = bench.jobs() * COMPILED_AHEAD_PER_JOB;
    for start in (0..entries.len()).step_by(round) {
        progress(Step::Compiling(start));
        let count = round.min(entries.len() - start);
        let prepared =
            in_parallel(bench.jobs(), count, |index| run.prepare(&entries[start + index].source));
        for (index, prepared) in (start..).zip(prepared) {
            let reused = matches!(prepared, Ok(Prepared::Known(_)));
            let compiler_warnings = match &prepared {
                Ok(Prepared::Built(program)) => program.executable().and_then(Executable::warnings),
                _ => None,
            };
            let tested = || progress(Step::Tested(index));
            match prepared.and_then(|prepared| run.conclude(prepared, &tested)) {
                Err(error) if error.is_cancelled() => return Err(error.into()),
                outcome => done(index, Judged { outcome, reused, compiler_warnings })?,
            }
        }
    }
    Ok(())
}

/// Where this fails, each build goes without the header or reports the cause.
fn precompile_header(bench: &Workbench, entries: &[Entry]) {
    let builder = bench.builder();
    let sample = entries.iter().take(SAMPLED_PER_JOB * bench.jobs());
    let sources = Vec::from_iter(sample.filter_map(|entry| builder.equipped(&entry.source).ok()));
    if let Some(&index) = builder.runner.sharing_a_header(&sources, bench.jobs()).first() {
        let _ = builder.runner.precompile_header(&sources[index]);
    }
}

impl Run<'_, '_> {
    /// `None` if outcomes are not stored, or the source has no key since it cannot be built.
    fn key_of(&self, source: &Source) -> Option<Key> {
        self.circumstances?;
        let builder = self.bench.builder();
        builder.runner.key_of(&builder.equipped(source).ok()?).ok()
    }

    fn prepare(&self, source: &Source) -> Result<Prepared, Error> {
        let key = self.key_of(source);
        if self.batch.reuse
            && let Some(outcome) = key.and_then(|key| self.stored(key))
        {
            return Ok(Prepared::Known(outcome));
        }
        let error = match self.bench.build("submission", source) {
            Ok(program) => return Ok(Prepared::Built(program)),
            Err(error) => error,
        };
        let Some(messages) = error.compiler_messages() else { return Err(error) };
        let is_unchanged = self.key_of(source) == key;
        Ok(Prepared::NotCompiled(messages.to_owned(), if is_unchanged { key } else { None }))
    }

    fn conclude(&self, prepared: Prepared, progress: &(dyn Fn() + Sync)) -> Result<Outcome, Error> {
        let (outcome, key) = match prepared {
            Prepared::Known(outcome) => return Ok(outcome),
            Prepared::NotCompiled(messages, key) => (Outcome::NotCompiled(messages), key),
            Prepared::Built(program) => {
                let Batch { coverage, shard, .. } = self.batch;
                let results = self
                    .bench
                    .judge()?
                    .run_suite(&program, self.suite, coverage, shard, progress)?;
                (Outcome::Judged(results), Some(program.key()))
            }
        };

        if let (Some(circumstances), Some(key)) = (self.circumstances, key)
            && self.jury_is_unchanged()?
            && let Ok(note) = postcard::to_stdvec(&outcome)
        {
            self.bench.builder().runner.cache().set_note(circumstances.with(&key), &note)?;
        }
        Ok(outcome)
    }

    /// A change is no error, since the file may be the checker's own log.
    fn jury_is_unchanged(&self) -> Result<bool, Error> {
        let rules = self.bench.judge()?.rules();
        for program in rules.checkers.iter().chain(&rules.interactor) {
            if let Some(Err(changed)) = program.executable().map(Executable::require_same_data) {
                self.bench.builder().warn([format!(
                    "no marks are stored, since a file that {} may read has changed: {changed}",
                    program.name()
                )]);
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn stored(&self, submission: Key) -> Option<Outcome> {
        let note =
            self.bench.builder().runner.cache().note(self.circumstances?.with(&submission))?;
        postcard::from_bytes(&note).ok()
    }
}
