//! Regenerating a problem's test data, or checking that it is current.

mod backup;
mod inventory;
mod ledger;
mod manifest;
mod pending;

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};

use ledger::Ledger;
pub use ledger::{Change, ChangeKind};
use whorl_judge::in_parallel;

use super::producer::Producer;
use super::validators::Validators;
use super::workbench::Workbench;
use crate::Error;
use crate::description::{Format, Origin, Recipe};

/// What [`Workbench::golden`] found.
#[derive(Debug)]
#[non_exhaustive]
pub struct Regeneration {
    /// The number of tests.
    pub tests: usize,
    /// How the stored files differed from the generated ones, by path.
    pub changes: Vec<Change>,
}

pub(super) fn regenerate(
    bench: &Workbench,
    write: bool,
    progress: &(dyn Fn(&str) + Sync),
) -> Result<Regeneration, Error> {
    let problem = bench.problem();
    let mut warnings = problem.of_recipes.clone();
    let recipes = inventory::recipes(problem, &mut warnings)?;
    if write && problem.unpacked.is_some() {
        return Err(problem.lacks("folder to write to", "unpack the zip file, or use --check"));
    }
    let producer = Producer::new(bench.rulebook(), &recipes)?;
    let validators = bench.rulebook().validators()?;
    if validators.is_empty() {
        warnings.push(
            "the inputs were not validated: there is no spec and no input validator".to_owned(),
        );
    }
    bench.builder().warn(warnings);
    let has_files = !matches!(problem.format, Format::Builtin);
    let ledger = has_files.then(|| Ledger::open(bench, write)).transpose()?;
    let hashes = for_each(bench.jobs(), &recipes, |_, recipe| {
        progress(&recipe.name);
        let (input, answer) = produce(&producer, validators, recipe)?;
        if let Some(ledger) = &ledger {
            if !matches!(recipe.origin, Origin::Written) {
                ledger.enter(recipe, &recipe.input, &input)?;
            }
            ledger.enter(recipe, &recipe.answer, &answer)?;
        }
        Ok([blake3::hash(&input), blake3::hash(&answer)])
    })?;
    if producer.runs_programs() {
        wait_for_next_second();
        for_each(bench.jobs(), &recipes, |index, recipe| {
            progress(&recipe.name);
            require_repeatable(&producer, recipe, hashes[index])
        })?;
    }
    let changes = ledger.map(|ledger| ledger.close(&recipes)).transpose()?.unwrap_or_default();
    Ok(Regeneration { tests: recipes.len(), changes })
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

fn produce(
    producer: &Producer,
    validators: &Validators,
    recipe: &Recipe,
) -> Result<(Vec<u8>, Vec<u8>), Error> {
    let input = producer.input(recipe)?;
    let objection = validators.objection(&input, &producer.options(recipe)?);
    if let Some(objection) = objection.map_err(|error| error.on_test(&recipe.name))? {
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
