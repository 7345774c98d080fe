//! Which files of a problem are golden data, and which are left over.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use whorl_judge::TestOptions;

use super::manifest::Manifest;
use super::{Origin, Recipe, recipe};
use crate::plain::Pair;
use crate::problem::Format;
use crate::{Error, Workbench, files, icpc, plain};

/// Files that may lie beside a test, and in a group's folder.
const COMPANION_EXTENSIONS: [&str; 9] =
    ["yaml", "desc", "hint", "png", "jpg", "jpeg", "svg", "interaction", "out"];
const GROUP_FILES: [&str; 2] = ["testdata.yaml", "test_group.yaml"];

impl Workbench<'_> {
    /// The listed tests; with no list, every input that is there counts as written by hand.
    pub(super) fn recipes(&self) -> Result<Vec<Recipe>, Error> {
        let problem = self.problem;
        let present = match &problem.format {
            Format::Icpc(package) => icpc::inputs(problem, package)?,
            Format::Plain if problem.recipes.is_empty() => {
                plain::pairs(&problem.root, &mut Vec::new())?
                    .into_iter()
                    .map(|pair| (pair, TestOptions::default()))
                    .collect()
            }
            _ => Vec::new(),
        };
        let written = |(Pair { name, input, answer }, options)| {
            let answer = answer.unwrap_or_else(|| answer_beside(&input));
            Recipe { name, input, answer, origin: Origin::Written, options }
        };
        let mut recipes: Vec<_> = if problem.recipes.is_empty() {
            present.into_iter().map(written).collect()
        } else {
            let options: HashMap<_, _> =
                present.into_iter().map(|(pair, options)| (pair.input, options)).collect();
            problem
                .recipes
                .iter()
                .map(|recipe| Recipe {
                    options: options.get(&recipe.input).unwrap_or(&recipe.options).clone(),
                    ..recipe.clone()
                })
                .collect()
        };
        // Saved cases are judged like any test, so their answers must follow the reference too.
        let found = problem.root.join("found");
        if found.is_dir() && !matches!(problem.format, Format::Builtin) {
            let answered = plain::pairs(&found, &mut Vec::new())?
                .into_iter()
                .filter(|pair| pair.answer.is_some());
            recipes.extend(answered.map(|pair| {
                written((
                    Pair { name: format!("found/{}", pair.name), ..pair },
                    TestOptions::default(),
                ))
            }));
        }
        if recipes.is_empty() {
            Err(problem.lacks("tests", "list them as [[tests]] in whorl.toml"))
        } else {
            Ok(recipes)
        }
    }

    pub(super) fn unlisted_files(&self, recipes: &[Recipe], known: &Manifest) -> Vec<PathBuf> {
        let listed: HashSet<_> =
            recipes.iter().flat_map(|recipe| [&recipe.input, &recipe.answer]).collect();
        let is_companion = |path: &Path| {
            let extension = path.extension().unwrap_or_default();
            let beside_test =
                listed.contains(&path.with_extension("in")) || extension == "interaction";
            GROUP_FILES.iter().any(|name| path.ends_with(name))
                || (beside_test && COMPANION_EXTENSIONS.iter().any(|known| extension == *known))
        };
        let is_searched = |entry: &walkdir::DirEntry| {
            let name = entry.file_name().to_string_lossy();
            !(files::is_clutter(&name)
                || entry.file_type().is_dir()
                    && (name.ends_with(".files") || name.contains("valid_")))
        };
        let mut paths: Vec<_> = known.0.keys().filter(|path| path.is_file()).cloned().collect();
        if !self.problem.recipes.is_empty() {
            let walk = walkdir::WalkDir::new(recipe::tests_folder(self.problem))
                .into_iter()
                .filter_entry(is_searched);
            paths.extend(
                walk.flatten()
                    .map(walkdir::DirEntry::into_path)
                    .filter(|path| !path.is_dir() && !is_companion(path)),
            );
        }
        paths.retain(|path| !listed.contains(path));
        paths.sort();
        paths.dedup();
        paths
    }
}

/// `1.in` and `input1.txt` both get `1.ans`, which pairs up with either.
fn answer_beside(input: &Path) -> PathBuf {
    let name = files::name_of(input);
    match crate::pairing::classify(&name)
        .or_else(|| crate::pairing::classify(&format!("in/{name}")))
    {
        Some((_, test)) => input.with_file_name(format!("{test}.ans")),
        None => input.with_extension("ans"),
    }
}
