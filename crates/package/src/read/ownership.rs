//! Which source a test is named after, in a folder that holds a whole round.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use whorl_judge::Test;
use whorl_runner::Languages;

use super::pairing::SEPARATORS;
use super::{Unanswered, editors, plain};
use crate::{Error, Problem, files};

/// A source of such a name is a scratch file or a generator, and no problem of its own.
#[rustfmt::skip]
const COMMON_TEST_NAMES: [&str; 17] = [
    "test", "tests", "sample", "example", "case", "data", "gen", "rand", "random", "big", "large",
    "small", "max", "min", "edge", "stress", "added",
];

/// A solution's path by way of `root`, if it is a file below that.
pub(super) fn place_in(root: &Path, solution: &Path) -> Option<PathBuf> {
    let folder = solution.with_file_name(".").canonicalize().ok()?;
    let within = folder.strip_prefix(root.canonicalize().ok()?).ok()?;
    Some(root.join(within).join(solution.file_name()?)).filter(|path| path.is_file())
}

/// The sources of one folder. A stem is a file's name without its extension, in lower case.
#[derive(Default)]
struct Round {
    /// What the names of the tests in that folder start with.
    prefix: String,
    /// File names by their stems.
    sources: BTreeMap<String, String>,
    /// The stems that have tests.
    owners: BTreeSet<String>,
}

impl Round {
    fn read(problem: &Problem, folder: &Path, tests: &[Test]) -> Result<Self, Error> {
        let mut languages = Languages::default();
        languages.extend(&problem.languages)?;
        let mut extensions = Vec::from_iter(
            languages.iter().flat_map(|known| known.extensions()).map(AsRef::as_ref),
        );
        extensions.extend(problem.solution.as_ref().and_then(|path| path.extension()));
        let within = files::relative(&problem.root, folder);
        let prefix = if within.is_empty() { within } else { within + "/" };
        let mut round = Self { prefix, ..Self::default() };
        let in_cph =
            BTreeSet::from_iter(editors::cph_files(folder).into_iter().map(|(name, _)| name));
        for path in files::entries(folder)? {
            let (name, stem) = (files::name_of(&path), stem_of(&path));
            let extension = path.extension().unwrap_or_default();
            if !extensions.iter().any(|known| extension.eq_ignore_ascii_case(known)) {
                continue;
            }
            let has_editor_tests =
                in_cph.contains(&name) || editors::competitest_file(&path).is_some();
            if has_editor_tests && round.prefix.is_empty() {
                round.owners.insert(stem.clone());
            } else if COMMON_TEST_NAMES.contains(&&*stem) {
                continue;
            }
            round.sources.entry(stem).or_insert(name);
        }
        let named =
            Vec::from_iter(tests.iter().filter_map(|test| round.owner(&test.name).cloned()));
        round.owners.extend(named);
        Ok(round)
    }

    /// The stem that a test's name, or one of its folders, starts with.
    fn owner(&self, test: &str) -> Option<&String> {
        let name = test.strip_prefix(&self.prefix)?.to_lowercase();
        name.split('/').find_map(|part| {
            // `1.in` is the first test, and no test of `1.cpp`.
            let is_number = part.len() <= 2 && part.bytes().all(|byte| byte.is_ascii_digit());
            // `A2.in` is a test of `A.cpp` first, and only otherwise one of `A2.cpp`.
            let mut stems = starts_of(part).chain((!is_number).then_some(part));
            stems.find_map(|stem| Some(self.sources.get_key_value(stem)?.0))
        })
    }
}

fn stem_of(source: &Path) -> String {
    source.file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The starts of a name that a separator or a number follows, the longest first.
fn starts_of(name: &str) -> impl Iterator<Item = &str> {
    let is_digit = |character: char| character.is_ascii_digit();
    name.char_indices().rev().filter_map(move |(at, next)| {
        let start = &name[..at];
        let starts_number = is_digit(next) && !start.ends_with(is_digit);
        (starts_number || SEPARATORS.contains(&next)).then_some(start)
    })
}

/// Such as `a`, `c2` and `1850d`.
fn is_problem_label(stem: &str) -> bool {
    let label = stem.trim_start_matches(|character: char| character.is_ascii_digit());
    matches!(label.as_bytes(), [b'a'..=b'z'] | [b'a'..=b'z', b'1'..=b'9'])
}

/// One solution's part of a folder's tests. By default that is all of them.
#[derive(Default)]
pub(crate) struct Share {
    round: Arc<Round>,
    /// The stem whose tests it gets, if it does not get all.
    stem: Option<String>,
}

impl Share {
    /// That of the solution which the problem was opened for.
    pub(crate) fn of(problem: &Problem) -> Result<Self, Error> {
        let shares = Self::of_each(problem, problem.solution.as_slice())?;
        Ok(shares.into_iter().next().unwrap_or_default())
    }

    /// That of the only source at the top of the folder which has tests, or the names of several.
    pub(crate) fn of_sole_owner(problem: &Problem) -> Result<Result<Self, Vec<String>>, Error> {
        if !may_be_shared(problem) {
            return Ok(Ok(Self::default()));
        }
        let round = Round::read(problem, &problem.root, &all_tests(problem)?)?;
        if round.owners.len() > 1 {
            return Ok(Err(round.owners.iter().map(|stem| round.sources[stem].clone()).collect()));
        }
        Ok(Ok(Self { stem: round.owners.first().cloned(), round: round.into() }))
    }

    /// `solutions` are as [`place_in`] gives them.
    fn of_each(problem: &Problem, solutions: &[PathBuf]) -> Result<Vec<Self>, Error> {
        if solutions.is_empty() || !may_be_shared(problem) {
            return Ok(Vec::new());
        }
        let (tests, mut rounds) = (all_tests(problem)?, HashMap::<&Path, Arc<Round>>::new());
        let mut shares = Vec::new();
        for solution in solutions {
            let folder = solution.parent().unwrap_or(&problem.root);
            if !rounds.contains_key(folder) {
                rounds.insert(folder, Round::read(problem, folder, &tests)?.into());
            }
            let (round, own) = (Arc::clone(&rounds[folder]), stem_of(solution));
            // `A_brute.py` goes with `A.cpp`.
            let family = [&*own]
                .into_iter()
                .chain(starts_of(&own))
                .find(|stem| round.owners.contains(*stem));
            // Without tests of its own, any other name may be a second solution to the one problem.
            let is_new_problem =
                is_problem_label(&own) && round.owners.iter().any(|stem| is_problem_label(stem));
            let stem = family.or(is_new_problem.then_some(&own)).map(str::to_owned);
            shares.push(Self { round, stem });
        }
        Ok(shares)
    }

    /// The source whose tests it gets, if it does not get all.
    pub(crate) fn source(&self) -> Option<&str> {
        self.round.sources.get(self.stem.as_ref()?).map(String::as_str)
    }

    /// Whether what is saved for this source is its own.
    pub(crate) fn takes_from(&self, source: &str) -> bool {
        self.stem.as_ref().is_none_or(|stem| *stem == stem_of(source.as_ref()))
    }

    /// The other source that a test is named after, if the test is not this one's.
    pub(crate) fn other_owner(&self, test: &str) -> Option<&str> {
        let (own, owner) = (self.stem.as_ref()?, self.round.owner(test)?);
        (owner != own).then(|| &*self.round.sources[owner])
    }
}

/// A folder with a reference or filed submissions is one problem.
fn may_be_shared(problem: &Problem) -> bool {
    problem.has_loose_tests() && problem.reference.is_none() && problem.submissions.is_empty()
}

fn all_tests(problem: &Problem) -> Result<Vec<Test>, Error> {
    plain::tests(&problem.root, Unanswered::Kept, &mut Vec::new())
}

impl Problem {
    /// Whether [`Self::open_for`] gives any of these solutions other tests than the problem has now.
    pub fn has_tests_for_each(&self, solutions: &[PathBuf]) -> Result<bool, Error> {
        let solutions =
            Vec::from_iter(solutions.iter().filter_map(|path| place_in(&self.root, path)));
        let differs = |(share, solution): (&Share, &PathBuf)| {
            let Some(own) = &share.stem else { return false };
            let has_editor_tests = share.round.prefix.is_empty() && editors::has_tests(solution);
            has_editor_tests || share.round.owners.iter().any(|owner| owner != own)
        };
        Ok(Share::of_each(self, &solutions)?.iter().zip(&solutions).any(differs))
    }
}
