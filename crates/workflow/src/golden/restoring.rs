//! Golden data that is kept out of git: making it again in a fresh clone, as the lock records it.

use std::path::Path;

use ignore::gitignore::Gitignore;
use whorl_package::description::{LOCK_FILE, Origin, Recipe};
use whorl_package::{Error, files};

use super::for_each;
use super::making::{Maker, path_of};
use crate::builder::Builder;
use crate::manifest::Manifest;
use crate::pending::Pending;
use crate::producer::Producer;
use crate::rulebook::Rulebook;

/// Writes the missing files of the listed tests that the lock records. Nothing is replaced, and
/// nothing is written unless all have their recorded hashes.
pub(crate) fn restore_missing(builder: &Builder) -> Result<(), Error> {
    let problem = builder.problem;
    let can_be_made = |recipe: &&Recipe| {
        let is_whole = recipe.input.is_file() && recipe.answer.is_file();
        !is_whole && (recipe.input.is_file() || !matches!(recipe.origin, Origin::Written))
    };
    let mut recipes = Vec::from_iter(problem.recipes.iter().filter(can_be_made).cloned());
    if recipes.is_empty() || problem.is_builtin() || problem.unpacked.is_some() {
        return Ok(());
    }
    let known = Manifest::read(&problem.root)?;
    let is_wanted = |path: &Path| known.0.contains_key(path) && !path.exists();
    recipes.retain(|recipe| is_wanted(&recipe.input) || is_wanted(&recipe.answer));
    if recipes.is_empty() {
        return Ok(());
    }

    // The problem's own rulebook would remember that there were no tests.
    let rulebook = &Rulebook::new(Builder::new(problem, builder.runner, builder.jobs));
    let maker = Maker { rulebook, producer: Producer::new(rulebook, &recipes)?, reuse: true };
    let pending = std::sync::Mutex::new(Pending::new()?);
    let add = |path: &Path, bytes: &[u8]| {
        if !is_wanted(path) {
            return Ok(());
        }
        if !known.vouches_for(path, bytes) {
            return Err(Error::at(path)(format!(
                "it is missing, and comes out otherwise than {LOCK_FILE} records; if that is meant, `whorl golden` makes it anew"
            )));
        }
        pending.lock().unwrap_or_else(std::sync::PoisonError::into_inner).add(path, bytes)
    };
    for (path, text) in &problem.listing.group_files {
        add(path, text.as_bytes())?;
    }
    for_each(builder.jobs, &recipes, |_, recipe| {
        let (files, _) = maker.make(recipe)?;
        files.iter().try_for_each(|(extension, bytes)| add(&path_of(recipe, extension), bytes))
    })?;

    pending
        .into_inner()
        .unwrap_or_else(std::sync::PoisonError::into_inner)
        .commit(&problem.root)?;
    builder.warn([format!("missing test data is made again, as {LOCK_FILE} records it")]);
    Ok(())
}

/// The `.gitignore` files of a problem's folder and of those above it in its repository.
pub(super) struct Ignored {
    /// The nearest first, each with the path from its folder to the problem's.
    lists: Vec<(Gitignore, std::path::PathBuf)>,
}

impl Ignored {
    pub(super) fn around(root: &Path) -> Self {
        let real = dunce::canonicalize(root).unwrap_or_default();
        let mut lists = Vec::new();
        for folder in real.ancestors() {
            let within = real.strip_prefix(folder).unwrap_or(&real).to_owned();
            lists.push((Gitignore::new(folder.join(".gitignore")).0, within));
            if folder.join(".git").exists() {
                break;
            }
        }
        Self { lists }
    }

    pub(super) fn holds(&self, root: &Path, path: &Path) -> bool {
        let name = files::relative(root, path);
        let mut matches = (self.lists.iter())
            .map(|(list, within)| list.matched_path_or_any_parents(within.join(&name), false));
        matches.find(|matched| !matched.is_none()).is_some_and(|matched| matched.is_ignore())
    }
}
