//! Regenerating a problem's test data, or checking that it is current.

mod manifest;
mod pending;
mod producer;
mod recipe;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use manifest::Manifest;
use pending::Pending;
pub(crate) use producer::Producer;
pub(crate) use recipe::{Origin, Recipe, TestConfig};
use whorl_checker::{Comparison, Diff, Mode, View, compare};
use whorl_judge::{Data, TestOptions, in_parallel};

use crate::plain::Pair;
use crate::problem::Format;
use crate::{Error, Validators, Workbench, files, icpc, plain};

/// Files that may lie beside a test, and in a group's folder.
const COMPANION_EXTENSIONS: [&str; 9] =
    ["yaml", "desc", "hint", "png", "jpg", "jpeg", "svg", "interaction", "out"];
const GROUP_FILES: [&str; 2] = ["testdata.yaml", "test_group.yaml"];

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

    /// The listed tests; with no list, every input that is there counts as written by hand.
    fn recipes(&self) -> Result<Vec<Recipe>, Error> {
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
        let recipes: Vec<_> = if problem.recipes.is_empty() {
            let written = |(Pair { name, input, answer }, options)| {
                let answer = answer.unwrap_or_else(|| answer_beside(&input));
                Recipe { name, input, answer, origin: Origin::Written, options }
            };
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
        if recipes.is_empty() {
            Err(problem.lacks("tests", "list them as [[tests]] in whorl.toml"))
        } else {
            Ok(recipes)
        }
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
        }
        ledger.changes.push(Change { path: files::relative(&self.problem.root, path), kind });
        Ok(())
    }

    fn unlisted_files(&self, recipes: &[Recipe], known: &Manifest) -> Vec<PathBuf> {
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
