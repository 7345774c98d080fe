//! Which files of a problem are golden data, and which are left over.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use whorl_judge::Test;
use whorl_package::description::{CONFIG_FILE, Format, Origin, Recipe};
use whorl_package::read::{self, GROUP_FILES, Unanswered};
use whorl_package::{Error, Problem, files};

use crate::manifest::Manifest;
use crate::models::test_name;

const COMPANION_EXTENSIONS: [&str; 9] =
    ["yaml", "desc", "hint", "png", "jpg", "jpeg", "svg", "interaction", "out"];

/// The listed tests; with no list, every input that is there counts as written by hand.
pub(super) fn recipes(problem: &Problem, warnings: &mut Vec<String>) -> Result<Vec<Recipe>, Error> {
    let mut recipes = problem.recipes.clone();
    if recipes.is_empty() {
        // A plain folder's warnings are of answers and problems that play no part here.
        let mut of_plain_folder = Vec::new();
        let warnings =
            if matches!(problem.format, Format::Plain) { &mut of_plain_folder } else { warnings };
        let present = read::tests(problem, Unanswered::Kept, warnings)?.tests;
        let mut inputs = HashSet::new();
        let listed = present.iter().filter_map(|test| written(test, test.name.clone()));
        recipes.extend(listed.filter(|recipe| inputs.insert(recipe.input.clone())));
    } else if matches!(problem.format, Format::Icpc(_)) {
        read::tests(problem, Unanswered::Kept, warnings)?;
    }

    // Saved cases are judged like any test, so their answers must follow the reference too.
    let found = problem.root.join("found");
    if found.is_dir() && !problem.is_builtin() {
        let saved = read::tests_in(&found, Unanswered::Kept, &mut Vec::new())?;
        let answered = saved.iter().filter(|test| test.answer.is_some());
        recipes.extend(answered.filter_map(|test| written(test, format!("found/{}", test.name))));
    }

    if recipes.is_empty() {
        return Err(problem.lacks("tests", "list them as [[tests]] in whorl.toml"));
    }
    Ok(recipes)
}

/// With a mistyped pattern, a group's tests would be made without its `require`.
pub(super) fn check_groups(problem: &Problem, recipes: &[Recipe]) -> Result<(), Error> {
    let mut narrowing = problem.groups.iter().filter(|group| group.require.is_some()).peekable();
    if narrowing.peek().is_none() {
        return Ok(());
    }
    let mut names =
        Vec::from_iter(recipes.iter().filter_map(|recipe| test_name(problem, &recipe.input)));
    let present = read::tests(problem, Unanswered::Kept, &mut Vec::new())?.tests;
    names.extend(present.into_iter().map(|test| test.name));
    narrowing
        .try_for_each(|group| group.check_patterns(names.iter().map(String::as_str)))
        .map_err(Error::at(&problem.root.join(CONFIG_FILE)))
}

fn written(test: &Test, name: String) -> Option<Recipe> {
    let input = test.input.path()?.to_owned();
    let answer = match &test.answer {
        Some(answer) => answer.path()?.to_owned(),
        None => answer_beside(&input),
    };
    Some(Recipe { name, input, answer, origin: Origin::Written })
}

pub(super) fn unlisted_files(
    problem: &Problem,
    recipes: &[Recipe],
    made: &Manifest,
    known: &Manifest,
) -> Vec<PathBuf> {
    let of_recipes = recipes.iter().flat_map(|recipe| [&recipe.input, &recipe.answer]);
    let listed: HashSet<_> = of_recipes.chain(made.0.keys()).collect();
    let is_companion = |path: &Path| {
        let extension = path.extension().unwrap_or_default();
        let beside_test = listed.contains(&path.with_extension("in")) || extension == "interaction";
        GROUP_FILES.iter().any(|name| path.ends_with(name))
            || (beside_test
                && COMPANION_EXTENSIONS
                    .iter()
                    .chain(&read::BESIDE_FILES)
                    .any(|known| extension == *known))
    };
    let is_searched = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        !(files::is_clutter(&name)
            || entry.file_type().is_dir()
                && (files::has_extension_among(entry.path(), &read::BESIDE_FOLDERS)
                    || name.contains("valid_")))
    };

    let mut paths: Vec<_> = known.0.keys().filter(|path| path.is_file()).cloned().collect();
    if !problem.recipes.is_empty() {
        let walk =
            walkdir::WalkDir::new(problem.tests_folder()).into_iter().filter_entry(is_searched);
        let present = walk.flatten().map(walkdir::DirEntry::into_path);
        paths.extend(present.filter(|path| !path.is_dir() && !is_companion(path)));
    }

    paths.retain(|path| !listed.contains(path) && !problem.listing.foreign_notes.contains(path));
    paths.sort();
    paths.dedup();
    paths
}

/// `1.in` and `input1.txt` both get `1.ans`, which pairs up with either.
fn answer_beside(input: &Path) -> PathBuf {
    let name = files::name_of(input);
    match read::classify(&name).or_else(|| read::classify(&format!("in/{name}"))) {
        Some((_, test)) => input.with_file_name(format!("{test}.ans")),
        None => input.with_extension("ans"),
    }
}
