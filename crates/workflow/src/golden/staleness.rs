//! Whether the stored inputs are still those that are listed.

use std::collections::HashSet;

use whorl_judge::Data;
use whorl_package::description::{CONFIG_FILE, Format, Origin, Recipe};
use whorl_package::{Error, files};

use super::making::Maker;
use crate::manifest::Manifest;
use crate::producer::Producer;
use crate::rulebook::Rulebook;
use crate::workbench::Workbench;

/// A warning if `golden` would change or delete an input.
pub(crate) fn stale_input(bench: &Workbench) -> Result<Option<String>, Error> {
    let problem = bench.problem();
    let rulebook = bench.rulebook();
    let is_listed = !problem.recipes.is_empty()
        && (problem.is_for_cms
            || problem.listing.foreign_file.is_none()
                && matches!(problem.format, Format::Plain | Format::Icpc(_)));
    if !is_listed {
        return Ok(None);
    }

    let mut recipes = problem.recipes.clone();
    recipes.retain(|recipe| !matches!(recipe.origin, Origin::Written) && recipe.input.is_file());
    let first_stale = || {
        if let Some(recipe) = stale_among(rulebook, &recipes)?.first() {
            return Ok(Some(recipe.input.clone()));
        }

        let mut generated = Manifest::read(&problem.root)?.0;
        for recipe in &problem.recipes {
            generated.remove(&recipe.input);
        }
        let mut unlisted = generated.into_keys();
        Ok::<_, Error>(unlisted.find(|path| files::has_extension(path, "in") && path.is_file()))
    };

    let list = problem.listing.foreign_file.unwrap_or(CONFIG_FILE);
    Ok(match first_stale() {
        Ok(stale) => stale.map(|path| {
            let name = files::relative(&problem.root, &path);
            format!(
                "{name} is not what {list} lists now; `whorl golden` brings the tests up to date"
            )
        }),
        Err(Error::Judge(error)) if error.is_cancelled() => return Err(error.into()),
        Err(_) => Some(format!(
            "the tests cannot be made again from {list}; `whorl golden --check` says why"
        )),
    })
}

/// The names of an olympiad task's tests that `golden` has made from an earlier list. Such tests are
/// known by their places, so one line more in the list would put them into other subtasks.
pub(crate) fn outdated_tests(rulebook: &Rulebook) -> Result<HashSet<String>, Error> {
    let problem = rulebook.builder.problem;
    if !problem.is_for_cms {
        return Ok(HashSet::new());
    }
    let known = Manifest::read(&problem.root)?;
    let is_generated = |recipe: &&Recipe| {
        let stored = || Data::File(recipe.input.clone()).load_raw();
        known.0.contains_key(&recipe.input)
            && stored().is_ok_and(|bytes| known.vouches_for(&recipe.input, &bytes))
    };
    let generated = Vec::from_iter(problem.recipes.iter().filter(is_generated).cloned());
    let stale = match stale_among(rulebook, &generated) {
        Err(error) if error.is_missing_language() => Vec::new(),
        stale => stale?,
    };
    rulebook.builder.warn(stale.first().map(|first| {
        format!("stored tests such as {} are out of date, and new ones stand in; `whorl golden` stores those", first.name)
    }));
    Ok(stale.into_iter().map(|recipe| recipe.name.clone()).collect())
}

fn stale_among<'r>(rulebook: &Rulebook, recipes: &'r [Recipe]) -> Result<Vec<&'r Recipe>, Error> {
    if recipes.is_empty() {
        return Ok(Vec::new());
    }
    let maker = Maker { rulebook, producer: Producer::new(rulebook, recipes)?, reuse: true };
    let stale = rulebook
        .builder
        .in_parallel(recipes, |recipe| Ok((!maker.has_stored_input(recipe)?).then_some(recipe)));
    stale.into_iter().filter_map(Result::transpose).collect()
}
