//! Comparing generated files with the stored ones, and replacing those.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use sha2::{Digest, Sha256};
use whorl_checker::{
    Comparison, Diff, Mode, Outcome, View, compare, compare_with_answer, normalise,
};
use whorl_judge::{Case, Data, Test, Verdict};
use whorl_package::description::{Format, Origin, Recipe};
use whorl_package::read::Yaml;
use whorl_package::{Error, files};

use super::restoring::Ignored;
use super::{backup, inventory};
use crate::manifest::Manifest;
use crate::pending::Pending;
use crate::producer::Files;
use crate::workbench::Workbench;

pub struct Change {
    /// From the problem's folder.
    pub path: String,
    pub kind: ChangeKind,
    /// A copy of the replaced file, if that was someone's own work.
    pub backup: Option<PathBuf>,
}

pub enum ChangeKind {
    New,
    /// The diff has the stored file as expected, and the generated one as actual.
    Changed(Diff),
    /// It is not stored, and the lock records another content.
    Unlocked,
    /// It was generated, and is no longer listed.
    Obsolete,
    /// It is not listed, and was not generated as it is. It is never deleted.
    Stray,
    /// What is generated does not have the hash that `hash.json` publishes, or only one of them exists.
    Unpublished,
}

pub(super) struct ChangeSet<'r, 'a> {
    bench: &'r Workbench<'a>,
    /// As the last run left it.
    known: Manifest,
    ignored: Ignored,
    writes: bool,
    entered: Mutex<Entered>,
}

#[derive(Default)]
struct Entered {
    differences: Vec<(PathBuf, ChangeKind)>,
    manifest: Manifest,
    matching_hashes: usize,
    /// Absent if nothing is to be written.
    pending: Option<Pending>,
}

impl<'r, 'a> ChangeSet<'r, 'a> {
    pub(super) fn open(bench: &'r Workbench<'a>, write: bool) -> Result<Self, Error> {
        let pending = write.then(Pending::new).transpose()?;
        let entered = Mutex::new(Entered { pending, ..Entered::default() });
        let root = &bench.problem().root;
        let known = Manifest::read(root)?;
        let change_set =
            Self { bench, known, ignored: Ignored::around(root), writes: write, entered };
        for (path, text) in &bench.problem().listing.group_files {
            change_set.enter(path, text.as_bytes(), false)?;
        }
        Ok(change_set)
    }

    /// Returns whether the file has a published hash.
    pub(super) fn enter(
        &self,
        path: &Path,
        generated: &[u8],
        is_input: bool,
    ) -> Result<bool, Error> {
        self.enter_over(stored(path)?, path, generated, is_input)
    }

    /// `stored` is absent for a file that is not there, or only holds the place.
    fn enter_over(
        &self,
        stored: Option<Vec<u8>>,
        path: &Path,
        generated: &[u8],
        is_input: bool,
    ) -> Result<bool, Error> {
        let problem = self.bench.problem();
        let listing = &problem.listing;
        let is_published = listing.hashes.as_ref().map(|hashes| {
            let published = hashes.get(&files::name_of(path));
            published.is_some_and(|hash| {
                hash.eq_ignore_ascii_case(&format!("{:x}", Sha256::digest(generated)))
            })
        });
        let difference = match &stored {
            Some(stored) => self.diff(path, stored, generated).map(ChangeKind::Changed),
            None if path.exists() || !self.known.0.contains_key(path) => Some(ChangeKind::New),
            None if !self.known.vouches_for(path, generated) => Some(ChangeKind::Unlocked),
            None if !self.writes && self.ignored.holds(&problem.root, path) => None,
            None => Some(ChangeKind::New),
        };

        let mut entered = self.entered.lock().unwrap_or_else(PoisonError::into_inner);
        entered.manifest.0.insert(path.to_owned(), blake3::hash(generated));
        match is_published {
            Some(true) => entered.matching_hashes += 1,
            Some(false) => entered.differences.push((path.to_owned(), ChangeKind::Unpublished)),
            None => {}
        }

        match (&mut entered.pending, difference) {
            (_, None) => {}
            // Such a repository keeps the hashes in place of the files.
            (None, Some(ChangeKind::New)) if is_published.is_some() => {}
            (pending, Some(difference)) => {
                let is_own_work = stored.is_some()
                    && !self.known.0.contains_key(path)
                    && listing.foreign_file.is_none();
                if is_own_work && is_input && pending.is_some() {
                    return Err(Error::at(path)(
                        "this input was not generated, and a generated test would replace it; rename one of them",
                    ));
                }
                if let Some(pending) = pending {
                    pending.add(path, generated)?;
                }
                entered.differences.push((path.to_owned(), difference));
            }
        }
        Ok(is_published == Some(true))
    }

    /// An answer that a person has typed is a check on the reference, and is never replaced. Returns
    /// whether there is one that the reference agrees with.
    pub(super) fn keeps_typed_answer(&self, recipe: &Recipe, made: &Files) -> Result<bool, Error> {
        if self.bench.problem().rules.comparison.mode() == Mode::Pattern {
            let output = made.get("ans").map_or(&[][..], Vec::as_slice);
            return self.enter_written(recipe, &recipe.answer, output).map(|()| true);
        }
        let problem = self.bench.problem();
        let is_saved_case = recipe.name.starts_with("found/") && !recipe.name.contains("added-");
        let may_be_typed = matches!(recipe.origin, Origin::Written | Origin::Text(_))
            && !is_saved_case
            && !problem.needs_no_answers()
            && problem.listing.foreign_file.is_none();
        let typed = if may_be_typed { stored(&recipe.answer)? } else { None };
        let (Some(typed), Some(input), Some(output)) = (typed, made.get("in"), made.get("ans"))
        else {
            return Ok(false);
        };
        if typed.trim_ascii().is_empty() || self.known.vouches_for(&recipe.answer, &typed) {
            return Ok(false);
        }

        let rulebook = self.bench.rulebook();
        let options = rulebook.options_of_test(&recipe.input)?;
        let case = Case::new(input, Some(&typed)).with_options(&options);
        let verdict = rulebook.untimed_judge()?.session().assess(output, &case);
        if normalise(typed.clone()) == *output || verdict.is_some_and(Verdict::is_accepted) {
            return Ok(true);
        }
        if !self.writes {
            return Ok(false);
        }
        let diff = compare(&typed, output, &Comparison::default()).diff(&View::default());
        let reason = format!(
            "the reference disagrees with the typed answer{}; mend one of them, or delete {} to take the reference's",
            diff.map_or(String::new(), |diff| format!(" at {}", diff.summary)),
            files::relative(&problem.root, &recipe.answer)
        );
        Err(Error::Test { test: recipe.name.clone(), reason })
    }

    /// For a file that the reference writes, and for patterns. What a person has typed is only checked.
    pub(super) fn enter_written(
        &self,
        recipe: &Recipe,
        path: &Path,
        made: &[u8],
    ) -> Result<(), Error> {
        let problem = self.bench.problem();
        let comparison = problem.rules.comparison;
        let typed = stored(path)?.unwrap_or_default();
        let is_open = typed.is_empty() || self.known.vouches_for(path, &typed);
        if is_open && comparison.mode() != Mode::Pattern {
            let holds_place = typed.is_empty() && !made.is_empty();
            let stored = (path.is_file() && !holds_place).then_some(typed);
            return self.enter_over(stored, path, made, false).map(drop);
        }

        comparison.require_readable(&typed).map_err(Error::at(path))?;
        let report = compare_with_answer(&typed, made, &comparison);
        let Some(diff) =
            report.diff(&View::default()).filter(|_| report.outcome() != Outcome::Same)
        else {
            return Ok(());
        };
        let advice = if comparison.mode() == Mode::Pattern {
            "patterns are always typed, so mend one of them"
        } else {
            "mend one of them, or empty that file to take the reference's"
        };
        let name = files::relative(&problem.root, path);
        let reason = format!("the reference disagrees with {name} at {}; {advice}", diff.summary);
        Err(Error::Test { test: recipe.name.clone(), reason })
    }

    pub(super) fn matching_hashes(&self) -> Option<usize> {
        self.bench.problem().listing.hashes.as_ref()?;
        Some(self.entered.lock().unwrap_or_else(PoisonError::into_inner).matching_hashes)
    }

    fn diff(&self, path: &Path, stored: &[u8], generated: &[u8]) -> Option<Diff> {
        if stored == generated || are_same_settings(path, stored, generated) {
            return None;
        }
        if normalise(stored.to_vec()) == generated {
            // Polygon's own files come that way.
            if !matches!(self.bench.problem().format, Format::Listed(_)) {
                self.bench.builder().warn(["stored tests have CRLF line ends or a byte order mark, as in a clone made with git's core.autocrlf. \
                    That is no change to Whorl, but may be to other judges; `* -text` in .gitattributes keeps git from it".to_owned()]);
            }
            return None;
        }
        let view = View { width: self.bench.problem().presentation.width, ..View::default() };
        compare(stored, generated, &Comparison::new(Mode::Exact)).diff(&view)
    }

    /// Adds the files that no recipe made, and writes if that was asked for.
    pub(super) fn close(self, recipes: &[Recipe]) -> Result<Vec<Change>, Error> {
        let Self { bench, known, entered, .. } = self;
        let root = &bench.problem().root;
        let Entered { mut differences, manifest, pending, .. } =
            entered.into_inner().unwrap_or_else(PoisonError::into_inner);
        let made = HashSet::<_>::from_iter(manifest.0.keys().map(|path| files::name_of(path)));
        let published = bench.problem().listing.hashes.iter().flat_map(BTreeMap::keys);
        let unmade = published.filter(|name| !made.contains(*name));
        differences.extend(unmade.map(|name| (name.into(), ChangeKind::Unpublished)));
        for path in inventory::unlisted_files(bench.problem(), recipes, &manifest, &known) {
            let is_ours = known.0.contains_key(&path)
                && stored(&path)?.is_some_and(|bytes| known.vouches_for(&path, &bytes));
            differences
                .push((path, if is_ours { ChangeKind::Obsolete } else { ChangeKind::Stray }));
        }

        let is_of_typed_sample = |path: &Path| {
            recipes.iter().any(|recipe| {
                let test = Test::new(&recipe.name, Data::File(recipe.input.clone()), None);
                recipe.answer == path
                    && matches!(recipe.origin, Origin::Written)
                    && test.is_sample()
            })
        };

        let mut changes = Vec::new();
        let mut obsolete = Vec::new();
        for (path, kind) in differences {
            let mut backup = None;
            match kind {
                ChangeKind::Obsolete => obsolete.push(path.clone()),
                // Read again, since someone may have edited the file while the tests were made.
                ChangeKind::New | ChangeKind::Changed(_) | ChangeKind::Unlocked
                    if pending.is_some() =>
                {
                    // A released lock also records a sample's typed answer, if it once agreed.
                    let may_be_typed = |bytes: &Vec<u8>| {
                        (!bytes.is_empty() && !known.vouches_for(&path, bytes))
                            || is_of_typed_sample(&path)
                    };
                    let own_work = stored(&path)?.filter(may_be_typed);
                    backup =
                        own_work.map(|bytes| backup::keep(bench, &path, &bytes)).transpose()?;
                }
                _ => {}
            }
            changes.push(Change { path: files::relative(root, &path), kind, backup });
        }

        if let Some(mut pending) = pending {
            if manifest != known {
                manifest.stage(root, &mut pending)?;
            }
            pending.commit(root)?;
            for path in &obsolete {
                std::fs::remove_file(path).map_err(Error::at(path))?;
            }
        }
        changes.sort_by(|left, right| natord::compare(&left.path, &right.path));
        Ok(changes)
    }
}

/// BAPCtools lays a settings file out in its own way.
fn are_same_settings(path: &Path, stored: &[u8], generated: &[u8]) -> bool {
    let parse = |bytes| Some(Yaml::parse(path, str::from_utf8(bytes).ok()?, &[]).ok()?.to_json());
    files::has_extension(path, "yaml")
        && parse(stored).is_some_and(|old| Some(old) == parse(generated))
}

fn stored(path: &Path) -> Result<Option<Vec<u8>>, Error> {
    Ok(path.is_file().then(|| Data::File(path.to_owned()).load_raw()).transpose()?)
}
