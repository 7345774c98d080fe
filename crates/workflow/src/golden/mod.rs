//! Regenerating a problem's test data, or checking that it is current.

mod backup;
mod change_set;
mod inventory;
mod making;
mod restoring;
mod staleness;

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};

use change_set::ChangeSet;
use making::{Fresh, Maker, path_of};
use whorl_judge::in_parallel;
use whorl_package::Error;
use whorl_package::description::{Origin, Recipe};

use crate::producer::{Files, Producer};
use crate::workbench::Workbench;

pub use change_set::{Change, ChangeKind};
pub(crate) use restoring::restore_missing;
pub(crate) use staleness::{outdated_tests, stale_input};

#[derive(Clone, Copy)]
pub struct Regenerating {
    pub write: bool,
    /// Whether a program is spared a run that it has made before, and whose result is still stored.
    pub reuse: bool,
}

pub struct Regeneration {
    pub tests: usize,
    /// How the stored files differed from the generated ones, by path.
    pub changes: Vec<Change>,
    /// How many tests are stored as an earlier run of their programs made them, and were not made again.
    pub reused: usize,
    /// How many files have the hashes that `hash.json` publishes, if there is one.
    pub matching_hashes: Option<usize>,
}

impl Workbench<'_> {
    /// Makes and validates every input, answers it with the reference, checks the answer, and does
    /// it all again to see that nothing is left to chance. With [`Regenerating::write`], the files are then replaced.
    pub fn golden(
        &self,
        Regenerating { write, reuse }: Regenerating,
        progress: &(dyn Fn(&str) + Sync),
    ) -> Result<Regeneration, Error> {
        let problem = self.problem();
        let rulebook = self.rulebook();
        if let Some(fault) = &problem.listing.fault {
            return Err(problem.lacks("list of tests that can be followed", fault));
        }

        let mut warnings = problem.listing.warnings.clone();
        let recipes = inventory::recipes(problem, &mut warnings)?;
        inventory::check_groups(problem, &recipes)?;
        if write && problem.unpacked.is_some() {
            return Err(problem.lacks("folder to write to", "unpack the zip file, or use --check"));
        }

        let maker = Maker { rulebook, producer: Producer::new(rulebook, &recipes)?, reuse };
        if rulebook.validators()?.is_empty() {
            let warning = "the inputs were not validated: there is no spec and no input validator";
            warnings.push(warning.to_owned());
        }

        self.builder().warn(warnings);
        let has_files = !problem.is_builtin();
        let change_set = has_files.then(|| ChangeSet::open(self, write)).transpose()?;
        let made = for_each(self.builder().jobs, &recipes, |_, recipe| {
            progress(&recipe.name);
            let (files, fresh) = maker.make(recipe)?;
            let mut is_published = problem.listing.hashes.is_some();
            if let Some(change_set) = &change_set {
                is_published &= enter_files(change_set, recipe, &files)?;
                for (path, bytes) in maker.written(recipe, &files)? {
                    change_set.enter_written(recipe, &path, &bytes)?;
                }
            }
            // A file that has its published hash has been made before, by someone else.
            Ok(Made { needs_second_run: !fresh.is_empty() && !is_published, fresh })
        });
        let made = made.map_err(|error| match error {
            Error::InvalidInputs(first) => {
                let all = maker.invalid_among(&recipes);
                Error::InvalidInputs(if all.is_empty() { first } else { all })
            }
            other => other,
        })?;

        if made.iter().any(|test| test.needs_second_run) {
            wait_for_next_second();
        }
        for_each(self.builder().jobs, &recipes, |index, recipe| {
            let Made { fresh, needs_second_run } = &made[index];
            if *needs_second_run {
                progress(&recipe.name);
                maker.repeat(recipe, fresh)?;
            }
            maker.remember(fresh)
        })?;

        let reused =
            made.iter().filter(|test| test.fresh.is_empty() && test.fresh.has_spared_a_run).count();
        let matching_hashes = change_set.as_ref().and_then(ChangeSet::matching_hashes);
        let changes = match change_set {
            Some(change_set) => change_set.close(&recipes)?,
            None => Vec::new(),
        };
        Ok(Regeneration { tests: recipes.len(), changes, reused, matching_hashes })
    }
}

struct Made {
    fresh: Fresh,
    /// To see that its programs give the same again.
    needs_second_run: bool,
}

/// Leaves out those that a person has typed. Returns whether all have their published hashes.
fn enter_files(change_set: &ChangeSet, recipe: &Recipe, files: &Files) -> Result<bool, Error> {
    let mut are_published = true;
    for (&extension, bytes) in files {
        let is_typed = match extension {
            "in" => matches!(recipe.origin, Origin::Written),
            "ans" => change_set.keeps_typed_answer(recipe, files)?,
            _ => false,
        };
        if !is_typed {
            are_published &=
                change_set.enter(&path_of(recipe, extension), bytes, extension == "in")?;
        }
    }
    Ok(are_published)
}

/// Stops starting work after a failure, and returns the earliest one.
fn for_each<T: Send>(
    jobs: usize,
    recipes: &[Recipe],
    work: impl Fn(usize, &Recipe) -> Result<T, Error> + Sync,
) -> Result<Vec<T>, Error> {
    let failed = AtomicBool::new(false);
    let outcomes = in_parallel(jobs, recipes.len(), |index| {
        if failed.load(Ordering::Relaxed) {
            return None;
        }
        let outcome = work(index, &recipes[index]);
        failed.fetch_or(outcome.is_err(), Ordering::Relaxed);
        Some(outcome)
    });
    outcomes.into_iter().flatten().collect()
}

/// `srand(time(0))` repeats itself within one second. The kernel's coarse clock lags a little.
fn wait_for_next_second() {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    std::thread::sleep(Duration::from_millis(1020 - u64::from(now.subsec_millis())));
}
