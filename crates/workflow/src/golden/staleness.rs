//! Whether the stored inputs are still those that `whorl.toml` lists.

use whorl_package::description::{CONFIG_FILE, Format, Origin};
use whorl_package::{Error, files};

use super::making::Maker;
use crate::manifest::Manifest;
use crate::producer::Producer;
use crate::workbench::Workbench;

/// A warning if `golden` would change or delete an input.
pub(crate) fn stale_input(bench: &Workbench) -> Result<Option<String>, Error> {
    let problem = bench.problem();
    let rulebook = bench.rulebook();
    let is_listed = !problem.recipes.is_empty()
        && problem.listing.foreign_file.is_none()
        && matches!(problem.format, Format::Plain | Format::Icpc(_));
    if !is_listed {
        return Ok(None);
    }

    let mut recipes = problem.recipes.clone();
    recipes.retain(|recipe| !matches!(recipe.origin, Origin::Written) && recipe.input.is_file());
    let first_stale = || {
        let maker = Maker { rulebook, producer: Producer::new(rulebook, &recipes)?, reuse: true };
        let are_current =
            bench.builder().in_parallel(&recipes, |recipe| maker.has_stored_input(recipe));
        for (recipe, is_current) in recipes.iter().zip(are_current) {
            if !is_current? {
                return Ok(Some(recipe.input.clone()));
            }
        }

        let mut generated = Manifest::read(&problem.root)?.0;
        for recipe in &problem.recipes {
            generated.remove(&recipe.input);
        }
        let mut unlisted = generated.into_keys();
        Ok::<_, Error>(unlisted.find(|path| files::has_extension(path, "in") && path.is_file()))
    };

    Ok(match first_stale() {
        Ok(stale) => stale.map(|path| {
            let name = files::relative(&problem.root, &path);
            format!("{name} is not what {CONFIG_FILE} lists now; `whorl golden` brings the tests up to date")
        }),
        Err(Error::Judge(error)) if error.is_cancelled() => return Err(error.into()),
        Err(_) => Some(format!("the tests cannot be made again from {CONFIG_FILE}; `whorl golden --check` says why")),
    })
}
