//! All the tests of a problem: those in its files, those that must be made, and saved cases.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use whorl_judge::{Data, Suite, Test, in_parallel};
use whorl_package::description::{CONFIG_FILE, Format, Origin, Recipe, score_by};
use whorl_package::read::{self, Unanswered};
use whorl_package::{Error, Problem, files};
use whorl_runner::{CacheEntry, Key};

use crate::producer::Producer;
use crate::rulebook::Rulebook;
use crate::{choice, found, golden, handed_in};

const SAVED_CASE_PATIENCE: Duration = Duration::from_secs(10);

pub(crate) struct LoadedSuite {
    /// Never empty.
    pub suite: Suite,
    /// The problem's tests, whichever were chosen, without the saved cases.
    pub own_tests: Vec<Test>,
    /// Says which tests are other solutions'.
    pub left_out: Option<String>,
    /// Keeps generated files from being evicted.
    _generated: Option<CacheEntry>,
}

/// With `patterns`, it has only the tests that those choose, and no scores.
pub(crate) fn load(
    rulebook: &Rulebook,
    patterns: &[String],
    classes: &[PathBuf],
) -> Result<LoadedSuite, Error> {
    let mut warnings = Vec::new();
    let loaded = load_with(rulebook, patterns, classes, &mut warnings);
    rulebook.builder.warn(warnings);
    loaded
}

fn load_with(
    rulebook: &Rulebook,
    patterns: &[String],
    classes: &[PathBuf],
    warnings: &mut Vec<String>,
) -> Result<LoadedSuite, Error> {
    let problem = rulebook.builder.problem;
    golden::restore_missing(&rulebook.builder)?;
    // A test that checks no output must not change anyone's marks.
    let keeps_inputs = problem.is_for_practice() || problem.jury.interactor.is_some();
    let unanswered = if keeps_inputs { Unanswered::KeptNearby } else { Unanswered::Dropped };
    let mut suite = read::tests_of_anyone(problem, unanswered, warnings)?;
    let languages = &rulebook.builder.runner.settings().languages;
    warnings.extend(handed_in::leave_out(&mut suite, problem, languages, classes));

    let mut generated = None;
    match problem.format {
        Format::Builtin => suite.tests = made_in_memory(rulebook)?,
        Format::Listed(_) => generated = fill_gaps(rulebook, &mut suite)?,
        Format::Plain | Format::Icpc(_) => match missing_listed_test(problem) {
            Some(missing) if patterns.is_empty() && !suite.tests.is_empty() => {
                return Err(problem.lacks("complete set of tests", missing));
            }
            missing => warnings.extend(missing),
        },
    }

    if !problem.groups.is_empty() && !suite.tests.is_empty() {
        let scored = score_by(&problem.groups, &mut suite);
        warnings.extend(scored.map_err(Error::at(&problem.root.join(CONFIG_FILE)))?);
    }

    let own_tests = suite.tests.clone();
    add_saved_cases(rulebook, &mut suite, !patterns.is_empty(), warnings)?;
    if suite.tests.is_empty() {
        let advice = if !problem.recipes.is_empty() {
            "`whorl golden` makes them".to_owned()
        } else if problem.root.join(whorl_package::read::dialogue_file(1)).exists() {
            "it is interactive, so play the judge in `whorl run`, or add an input and give --interactor".to_owned()
        } else if let Some(folder) = problem.solution.as_deref().and_then(Path::parent)
            && !problem.has_solution_at_home()
        {
            format!("try -p {}", files::without_dot(folder).display())
        } else {
            "add files such as 1.in and 1.ans, or choose a problem with -p".to_owned()
        };
        return Err(problem.lacks("tests", advice));
    }

    let left_out = choice::narrow(&mut suite, problem, rulebook.share()?, patterns)?;
    for test in &mut suite.tests {
        if problem.rules.scorer.is_some() {
            test.answer = None;
            test.checks_without_answer = true;
        } else if test.answer.is_none() {
            warnings.extend(make_up_for_answer(rulebook, test)?);
        }
    }

    for test in &suite.tests {
        require_readable_patterns(problem, test)?;
        if let Some(mark) = unconfirmed_guess(rulebook, test)? {
            warnings.push(format!(
                "{} comes from a guessed spec; delete the case if it is not valid, and {mark} if it is",
                test.name
            ));
        }
    }
    Ok(LoadedSuite { suite, own_tests, left_out, _generated: generated })
}

fn require_readable_patterns(problem: &Problem, test: &Test) -> Result<(), Error> {
    let comparison = test.options.comparison.unwrap_or(problem.rules.comparison);
    if comparison.mode() != whorl_checker::Mode::Pattern {
        return Ok(());
    }
    for answer in test.answer.iter().chain(test.options.written.iter().map(|(_, data)| data)) {
        let place = answer.path().unwrap_or(test.name.as_ref());
        comparison.require_readable(&answer.load_raw()?).map_err(Error::at(place))?;
    }
    Ok(())
}

fn add_saved_cases(
    rulebook: &Rulebook,
    suite: &mut Suite,
    are_chosen_by_name: bool,
    warnings: &mut Vec<String>,
) -> Result<(), Error> {
    // A contestant tries a mended solution on what broke it. Anywhere else, it would be a verdict.
    let problem = rulebook.builder.problem;
    let is_contestants = problem.may_be_shared() && problem.has_solution_at_home();
    let takes_guesses = are_chosen_by_name || is_contestants;

    let mut folders = problem.found_folders().to_vec();
    folders.dedup();
    for folder in folders.iter().filter(|folder| folder.is_dir()) {
        for mut test in read::tests_in(folder, Unanswered::Kept, warnings)? {
            test.name = format!("{}/{}", files::name_of(folder), test.name);
            test.options = rulebook.options_of_test(test.input.path().unwrap_or(folder))?;
            if !takes_guesses && let Some(mark) = unconfirmed_guess(rulebook, &test)? {
                warnings.push(format!(
                    "{} comes from a guessed spec, and does not count; if it is valid, delete {mark}",
                    test.name
                ));
                continue;
            }
            suite.tests.push(test);
            if suite.scoring.is_some() {
                warnings.push(format!(
                    "the cases in {} count for the verdict, but earn no points",
                    folder.display()
                ));
            }
        }
    }
    Ok(())
}

/// The name of the file that marks a case as a guess, unless a spec or a validator accepts it.
fn unconfirmed_guess(rulebook: &Rulebook, test: &Test) -> Result<Option<String>, Error> {
    let Some(mark) = found::guess_mark(test) else { return Ok(None) };
    let validators = rulebook.validators()?;
    let is_confirmed = !validators.is_empty()
        && validators.objection(&test.input.load()?, &test.options)?.is_none();
    Ok((!is_confirmed).then(|| files::name_of(&mark)))
}

/// For a test without an answer. Returns a warning if outputs on it stay unchecked.
fn make_up_for_answer(rulebook: &Rulebook, test: &mut Test) -> Result<Option<String>, Error> {
    let problem = rulebook.builder.problem;
    if problem.needs_no_answers() {
        return Ok(None);
    }

    let input = test.input.load()?;
    match rulebook.answer(&input, &test.options, None, SAVED_CASE_PATIENCE) {
        Ok(answer) => {
            test.answer = Some(Data::Bytes(answer.into()));
            return Ok(None);
        }
        // Often that is why the case has none: there is no reference, or it fails there too.
        Err(Error::Lacks { .. } | Error::Judge(whorl_judge::Error::Jury(_))) => {}
        Err(error) if error.is_unbuildable() => {}
        Err(error) => return Err(error),
    }

    test.checks_without_answer =
        problem.has_checker() && test.input.path().is_some_and(found::is_left_to_checker);
    let name = &test.name;
    let warning = format!("{name} has no answer, so only crashes and limits are checked on it");
    Ok((!test.checks_without_answer).then_some(warning))
}

fn missing_listed_test(problem: &Problem) -> Option<String> {
    let is_missing = |recipe: &&Recipe| {
        let is_only_shown = recipe.input.with_extension("in.download").exists();
        !recipe.input.is_file()
            && !is_only_shown
            && recipe.origin.script().is_none_or(|script| !script.tests_validators)
    };
    let missing = Vec::from_iter(problem.recipes.iter().filter(is_missing));
    if let Some(typed) = missing.iter().find(|recipe| matches!(recipe.origin, Origin::Written)) {
        return Some(format!(
            "{} is written by hand, and is not there",
            files::without_dot(&typed.input).display()
        ));
    }
    Some(format!(
        "{} of the tests that {} lists are not there, such as {}; `whorl golden` makes them",
        missing.len(),
        problem.listing.foreign_file.unwrap_or(CONFIG_FILE),
        missing.first()?.name
    ))
}

fn made_in_memory(rulebook: &Rulebook) -> Result<Vec<Test>, Error> {
    let recipes = &rulebook.builder.problem.recipes;
    let producer = Producer::new(rulebook, recipes)?;
    let test = |recipe: &Recipe| {
        let [input, answer] = producer.test(recipe)?;
        Ok(Test::new(&recipe.name, Data::Bytes(input.into()), Some(Data::Bytes(answer.into()))))
    };
    recipes.iter().map(test).collect()
}

/// Generates the files that a package with a list of tests leaves out. They go into the cache, since the
/// package may be a zip or read-only.
fn fill_gaps(rulebook: &Rulebook, suite: &mut Suite) -> Result<Option<CacheEntry>, Error> {
    let builder = &rulebook.builder;
    let mut missing = builder.problem.recipes.clone();
    let outdated = golden::outdated_tests(rulebook)?;
    let has_input = |recipe: &Recipe| recipe.input.is_file() && !outdated.contains(&recipe.name);
    missing.retain(|recipe| !has_input(recipe) || !recipe.answer.is_file());
    if missing.is_empty() {
        return Ok(None);
    }

    for recipe in missing.iter_mut().filter(|recipe| has_input(recipe)) {
        recipe.origin = Origin::Written;
    }

    let producer = Producer::new(rulebook, &missing)?;
    let key = missing
        .iter()
        .try_fold(Key::of_this_build("tests"), |key, recipe| producer.key(key, recipe))?;
    let file =
        |folder: &Path, index: usize, extension: &str| folder.join(format!("{index}.{extension}"));
    let entry = builder.runner.cache().entry(key, |folder| {
        let made = in_parallel(builder.jobs, missing.len(), |index| {
            let [input, answer] = producer.test(&missing[index])?;
            std::fs::write(file(folder, index, "in"), input).map_err(Error::at(folder))?;
            std::fs::write(file(folder, index, "ans"), answer).map_err(Error::at(folder))
        });
        made.into_iter().collect::<Result<(), Error>>()
    })?;

    let indices: HashMap<_, _> =
        missing.iter().enumerate().map(|(index, recipe)| (&recipe.name, index)).collect();
    for test in &mut suite.tests {
        if let Some(&index) = indices.get(&test.name) {
            test.input = Data::File(file(entry.path(), index, "in"));
            test.answer = Some(Data::File(file(entry.path(), index, "ans")));
        }
    }
    Ok(Some(entry))
}
