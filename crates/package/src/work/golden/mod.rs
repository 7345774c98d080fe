//! Regenerating a problem's test data, or checking that it is current.

mod inventory;
mod manifest;
mod pending;
mod producer;
mod recipe;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use manifest::Manifest;
use pending::Pending;
pub(crate) use producer::Producer;
pub(crate) use recipe::{Origin, Recipe, TestConfig};
use whorl_checker::{Comparison, Diff, Mode, View, compare};
use whorl_judge::{Data, in_parallel};
use whorl_runner::Key;

use crate::problem::Format;
use crate::{Error, Validators, Workbench, files};

/// What [`Workbench::golden`] found.
#[derive(Debug)]
#[non_exhaustive]
pub struct Regeneration {
    /// The number of tests.
    pub tests: usize,
    /// How the stored files differed from the generated ones, by path.
    pub changes: Vec<Change>,
}

/// One file that is not as it should be.
#[derive(Debug)]
#[non_exhaustive]
pub struct Change {
    /// From the problem's folder.
    pub path: String,
    /// How it differs.
    pub kind: ChangeKind,
    /// A copy of the replaced file, if that was someone's own work.
    pub backup: Option<PathBuf>,
}

/// How a stored file differs.
#[derive(Debug)]
#[non_exhaustive]
pub enum ChangeKind {
    /// It is missing.
    New,
    /// The diff has the stored file as expected, and the generated one as actual.
    Changed(Diff),
    /// It was generated, and is no longer listed.
    Obsolete,
    /// It is not listed, and was not generated as it is. It is never deleted.
    Stray,
}

/// What the tests have yielded so far.
struct Ledger {
    changes: Vec<Change>,
    manifest: Manifest,
    pending: Option<Pending>,
}

impl Workbench<'_> {
    /// Makes and validates every input, answers it with the reference, and does it all again to
    /// see that nothing is left to chance. With `write`, the files are then replaced.
    pub fn golden(
        &self,
        write: bool,
        progress: &(dyn Fn(&str) + Sync),
    ) -> Result<Regeneration, Error> {
        let (problem, recipes) = (self.problem, self.recipes()?);
        if write && problem.unpacked.is_some() {
            return Err(problem.lacks("folder to write to", "unpack the zip file, or use --check"));
        }
        let is_stored = !matches!(problem.format, Format::Builtin);
        let (producer, validators) = (Producer::new(self, &recipes)?, self.validators()?);
        if validators.is_empty() {
            self.warn([
                "the inputs were not validated: there is no spec and no input validator".to_owned()
            ]);
        }
        let known = if is_stored { Manifest::read(&problem.root)? } else { Manifest::default() };
        let ledger = Mutex::new(Ledger {
            changes: Vec::new(),
            manifest: Manifest::default(),
            pending: write.then(Pending::new).transpose()?,
        });
        let hashes = self.for_each(&recipes, |_, recipe| {
            progress(&recipe.name);
            let (input, answer) = produce(&producer, &validators, recipe)?;
            if is_stored {
                let generated_input =
                    (!matches!(recipe.origin, Origin::Written)).then_some((&recipe.input, &input));
                generated_input.into_iter().chain([(&recipe.answer, &answer)]).try_for_each(
                    |(path, bytes)| self.enter(&ledger, &known, recipe, path, bytes),
                )?;
            }
            Ok([blake3::hash(&input), blake3::hash(&answer)])
        })?;
        if producer.runs_programs() {
            wait_for_next_second();
            self.for_each(&recipes, |index, recipe| {
                progress(&recipe.name);
                require_repeatable(&producer, recipe, hashes[index])
            })?;
        }

        let Ledger { mut changes, manifest, pending } =
            ledger.into_inner().unwrap_or_else(PoisonError::into_inner);
        let mut obsolete = Vec::new();
        for path in if is_stored { self.unlisted_files(&recipes, &known) } else { Vec::new() } {
            let is_ours = known.0.get(&path).is_some_and(|hash| {
                std::fs::read(&path).is_ok_and(|bytes| blake3::hash(&bytes) == *hash)
            });
            changes.push(Change {
                backup: None,
                path: files::relative(&problem.root, &path),
                kind: if is_ours { ChangeKind::Obsolete } else { ChangeKind::Stray },
            });
            obsolete.extend(is_ours.then_some(path));
        }
        if let Some(mut pending) = pending {
            if manifest != known {
                pending.add(
                    &problem.root.join(manifest::FILE),
                    manifest.to_text(&problem.root).as_bytes(),
                )?;
            }
            pending.commit(&problem.root)?;
            obsolete
                .iter()
                .try_for_each(|path| std::fs::remove_file(path).map_err(Error::at(path)))?;
        }
        changes.sort_by(|left, right| natord::compare(&left.path, &right.path));
        Ok(Regeneration { tests: recipes.len(), changes })
    }

    /// Stops starting work after a failure, and returns the earliest one.
    fn for_each<T: Send>(
        &self,
        recipes: &[Recipe],
        work: impl Fn(usize, &Recipe) -> Result<T, Error> + Sync,
    ) -> Result<Vec<T>, Error> {
        let failed = AtomicBool::new(false);
        let outcomes = in_parallel(self.jobs, recipes.len(), |index| {
            let outcome =
                (!failed.load(Ordering::Relaxed)).then(|| work(index, &recipes[index]))?;
            failed.fetch_or(outcome.is_err(), Ordering::Relaxed);
            Some(outcome)
        });
        outcomes.into_iter().flatten().collect()
    }

    fn enter(
        &self,
        ledger: &Mutex<Ledger>,
        known: &Manifest,
        recipe: &Recipe,
        path: &Path,
        bytes: &[u8],
    ) -> Result<(), Error> {
        let stored = path.is_file().then(|| Data::File(path.to_owned()).load_raw()).transpose()?;
        let mut view = View::default();
        view.width = self.problem.rules.width;
        let kind = match &stored {
            None => Some(ChangeKind::New),
            // Polygon's files come with Windows line ends, which are no change.
            Some(stored)
                if matches!(self.problem.format, Format::Polygon(_))
                    && whorl_checker::normalise(stored.clone()) == bytes =>
            {
                None
            }
            Some(stored) => compare(stored, bytes, &Comparison::new(Mode::Exact))
                .diff(&view)
                .map(ChangeKind::Changed),
        };
        let mut ledger = ledger.lock().unwrap_or_else(PoisonError::into_inner);
        ledger.manifest.0.insert(path.to_owned(), blake3::hash(bytes));
        let Some(kind) = kind else { return Ok(()) };
        let mut backup = None;
        if let Some(pending) = &mut ledger.pending {
            let is_foreign = path == recipe.input
                && stored.is_some()
                && !known.0.contains_key(path)
                && !matches!(self.problem.format, Format::Polygon(_));
            if is_foreign {
                return Err(Error::at(path)(
                    "this input was not generated, and a generated test would replace it; rename one of them",
                ));
            }
            pending.add(path, bytes)?;
            let own_work = stored.filter(|stored| known.0.get(path) != Some(&blake3::hash(stored)));
            backup = own_work.map(|stored| self.back_up(path, &stored)).transpose()?;
        }
        ledger.changes.push(Change {
            path: files::relative(&self.problem.root, path),
            kind,
            backup,
        });
        Ok(())
    }

    /// Into the cache, so that the problem's folder holds nothing but what is listed.
    fn back_up(&self, path: &Path, bytes: &[u8]) -> Result<PathBuf, Error> {
        let name = files::name_of(path);
        let save =
            |folder: &Path| std::fs::write(folder.join(&name), bytes).map_err(Error::at(folder));
        let entry =
            self.runner.cache().entry(Key::new("replaced").with(&name).with_bytes(bytes), save)?;
        Ok(entry.path().join(name))
    }
}

fn produce(
    producer: &Producer,
    validators: &Validators,
    recipe: &Recipe,
) -> Result<(Vec<u8>, Vec<u8>), Error> {
    let input = producer.input(recipe)?;
    if let Some(objection) = validators.objection(&input, &recipe.options)? {
        return Err(Error::Test {
            test: recipe.name.clone(),
            reason: format!("the input is not valid: {objection}"),
        });
    }
    let answer = producer.answer(recipe, &input)?;
    Ok((input, answer))
}

fn require_repeatable(
    producer: &Producer,
    recipe: &Recipe,
    [input_hash, answer_hash]: [blake3::Hash; 2],
) -> Result<(), Error> {
    let unsteady = |culprit: &str, advice: &str| {
        Err(Error::Test {
            test: recipe.name.clone(),
            reason: format!(
                "the {culprit} is not deterministic: two runs gave different output; {advice}"
            ),
        })
    };
    let input = producer.input(recipe)?;
    if blake3::hash(&input) != input_hash {
        return unsteady("generator", "seed it from its arguments");
    }
    if blake3::hash(&producer.answer(recipe, &input)?) != answer_hash {
        return unsteady("reference", "give it a fixed seed");
    }
    Ok(())
}

/// `srand(time(0))` repeats itself within one second. The kernel's coarse clock lags a little.
fn wait_for_next_second() {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    std::thread::sleep(Duration::from_millis(1020 - u64::from(now.subsec_millis())));
}
