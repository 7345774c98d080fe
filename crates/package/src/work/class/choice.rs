//! Which of a student's sources the program starts at, and which belong to it.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use regex::bytes::Regex;
use whorl_runner::is_header;

use super::assignment::{Assignment, Claim};
use super::kinds::{is_named_as_test, words};
use super::listing::Item;
use crate::Error;

static READING: LazyLock<Regex> = LazyLock::new(|| {
    let signs = r"\b(?:input|raw_input|open|getchar|gets|fgets|getline|read|readln|readLine|Scan\w*)\s*\(|(?i:stdin)|scanf|\bcin\b|fileinput|System\.`?in\b|readFileSync|fstream";
    Regex::new(&format!("(?-u){signs}")).expect("the pattern is valid")
});
static TESTING: LazyLock<Regex> = LazyLock::new(|| {
    let frameworks = "unittest|pytest|junit|gtest|catch2|doctest\\.h|testng";
    Regex::new(&format!(r"(?m-u)^\s*(?:import|from|#\s*include)\b.*\b(?:{frameworks})\b"))
        .expect("the pattern is valid")
});
const FINAL_WORDS: [&str; 4] = ["final", "solution", "sol", "submit"];
const DRAFT_WORDS: [&str; 7] = ["old", "backup", "bak", "copy", "draft", "gen", "brute"];

/// A source or a header, in the folder where the program is put together.
pub(super) struct Staged<'i> {
    pub item: &'i Item,
    pub place: PathBuf,
    /// Otherwise it is only there in case the program uses it.
    pub is_own: bool,
    reads_input: bool,
    looks_like_test: bool,
    names_used: HashSet<String>,
}

pub(super) struct Choice {
    pub entry: usize,
    pub parts: BTreeSet<usize>,
    /// Other programs.
    pub rivals: Vec<usize>,
    pub tests: Vec<usize>,
    /// What doubt there is.
    pub doubt: Option<String>,
    pub reads_input: bool,
}

impl<'i> Staged<'i> {
    pub(super) fn read(
        item: &'i Item,
        place: PathBuf,
        is_own: bool,
        assignment: &Assignment,
    ) -> Result<Self, Error> {
        let text = whorl_checker::normalise(fs::read(&place).map_err(Error::at(&place))?);
        let reads_input = READING.is_match(&text);
        let is_named_so = is_named_as_test(item.name()) && !assignment.is_called(item.stem());
        Ok(Self {
            item,
            is_own,
            reads_input,
            looks_like_test: is_named_so || (TESTING.is_match(&text) && !reads_input),
            names_used: assignment.languages().names_used_in(&place, &text),
            place,
        })
    }

    /// That by which other files use it.
    fn module(&self) -> &str {
        match self.item.stem() {
            "__init__" | "mod" | "index" => self.item.folders().next_back().unwrap_or_default(),
            stem => stem,
        }
    }

    pub(super) fn is_main(&self) -> bool {
        ["main", "__main__"].contains(&&*self.item.stem().to_lowercase())
    }
}

pub(super) struct Chooser<'c> {
    pub files: &'c [Staged<'c>],
    pub assignment: &'c Assignment<'c>,
}

impl Chooser<'_> {
    /// `None` if no source is the problem's own.
    pub(super) fn choose(&self) -> Result<Option<Choice>, Error> {
        let own = self.those(|file| file.is_own && !is_header(&file.place));
        let all_starts = self.starts_among(&self.those(|_| true))?;
        let without_tests = own.iter().copied().filter(|&index| !self.files[index].looks_like_test);
        let plain = self.with_used(without_tests.collect(), &all_starts);
        let mut starts = self.starts_among(&plain)?;
        starts.retain(|index| own.contains(index));
        let reads = |index: &usize| self.reads_input(*index, &plain, &all_starts);
        let named = self.those(|file| file.is_own && self.assignment.is_entry(file.item));
        let mut tests = &own - &plain;
        // Beginners call their only program test.py.
        let candidates = if !named.is_disjoint(&own) {
            &named & &own
        } else if starts.is_empty() || !starts.iter().any(reads) {
            let stand_ins = tests.iter().filter(|index| starts.is_empty() || reads(index));
            starts.iter().chain(stand_ins).copied().collect()
        } else {
            starts.clone()
        };
        let candidates = if candidates.is_empty() { own.clone() } else { candidates };
        let Some(&entry) = candidates.iter().max_by(|left, right| {
            let [left_path, right_path] = [left, right].map(|index| &self.files[**index].item.path);
            (reads(left), self.merit(**left))
                .cmp(&(reads(right), self.merit(**right)))
                .then_with(|| natord::compare(left_path, right_path))
        }) else {
            return Ok(None);
        };

        let helpers = &(&plain & &own) - &starts;
        let copies = self.copies_of(entry, &starts);
        let needed = self.with_used(BTreeSet::from([entry]), &all_starts);
        let headers = self.those(|file| is_header(&file.place));
        let parts = &(&(&needed | &headers) | &self.with_used(helpers, &all_starts)) - &copies;
        tests.retain(|index| !parts.contains(index));
        let others = Vec::from_iter(candidates.iter().filter(|index| !parts.contains(index)));
        let doubt = if self.assignment.names_entry() && named.is_empty() {
            Some("no file has the name of the entry".to_owned())
        } else if others.iter().any(|index| !tests.contains(index)) {
            let names = Vec::from_iter(others.iter().map(|index| &self.files[**index].item.path));
            Some(format!("there is also {}", crate::work::choice::listed(&names)))
        } else if self.files[entry].looks_like_test && named.is_empty() && own.len() > 1 {
            Some("it looks like a unit test".to_owned())
        } else {
            None
        };
        Ok(Some(Choice {
            entry,
            rivals: Vec::from_iter(&(&own - &parts) - &tests),
            tests: Vec::from_iter(tests),
            parts,
            doubt,
            reads_input: reads(&entry),
        }))
    }

    /// The sources of a choice that its start does not lead to by their names.
    pub(super) fn unnamed_parts(&self, choice: &Choice) -> Result<Vec<usize>, Error> {
        let starts = self.starts_among(&self.those(|_| true))?;
        let named = self.with_used(BTreeSet::from([choice.entry]), &starts);
        let headers = self.those(|file| is_header(&file.place));
        Ok(Vec::from_iter(&(&choice.parts - &named) - &headers))
    }

    fn those(&self, holds: impl Fn(&Staged) -> bool) -> BTreeSet<usize> {
        (0..self.files.len()).filter(|&index| holds(&self.files[index])).collect()
    }

    fn starts_among(&self, among: &BTreeSet<usize>) -> Result<BTreeSet<usize>, Error> {
        let places = among.iter().map(|&index| self.files[index].place.clone());
        let starts = self.assignment.languages().entry_points_among(places)?;
        Ok(self.those(|file| starts.contains(&file.place)))
    }

    /// The files, those that they name, and so on. In C any word may be such a name, so there
    /// another program is never a part.
    fn with_used(&self, mut found: BTreeSet<usize>, starts: &BTreeSet<usize>) -> BTreeSet<usize> {
        let mut pending = Vec::from_iter(found.iter().copied());
        while let Some(user) = pending.pop() {
            let user = &self.files[user];
            for (index, file) in self.files.iter().enumerate() {
                // A class says its own name.
                let is_namesake = file.item.name() == user.item.name();
                let is_used = user.names_used.contains(file.module())
                    && !is_namesake
                    && !(starts.contains(&index) && self.is_in_c(file));
                if is_used && found.insert(index) {
                    pending.push(index);
                }
            }
        }
        found
    }

    fn is_in_c(&self, file: &Staged) -> bool {
        self.assignment.languages().of_file(&file.place).is_ok_and(|own| own.is_of_c_family())
    }

    /// In C a helper needs no mention to be linked.
    fn reads_input(&self, start: usize, plain: &BTreeSet<usize>, starts: &BTreeSet<usize>) -> bool {
        let mut parts = self.with_used(BTreeSet::from([start]), starts);
        if self.is_in_c(&self.files[start]) {
            parts
                .extend((plain - starts).into_iter().filter(|&own| self.is_in_c(&self.files[own])));
        }
        parts.iter().any(|&index| self.files[index].reads_input)
    }

    /// How much its name speaks for a file.
    fn merit(&self, index: usize) -> impl Ord {
        let file = &self.files[index];
        let words = words(&file.item.path);
        let has = |some: &[&str]| words.iter().any(|word| some.contains(&&**word));
        let claim = self.assignment.claim_on(file.item).map(|(claim, _)| claim);
        (
            !file.looks_like_test,
            !has(&DRAFT_WORDS),
            file.is_main(),
            self.assignment.is_called(file.item.stem()),
            claim.filter(|claim| *claim >= Claim::InFileName),
            has(&FINAL_WORDS),
            std::cmp::Reverse(file.item.folders().count()),
        )
    }

    /// Folders that hold the whole project again, whose helpers would be defined twice.
    fn copies_of(&self, entry: usize, starts: &BTreeSet<usize>) -> BTreeSet<usize> {
        let chosen = self.files[entry].item;
        let twins = starts.iter().map(|&index| self.files[index].item);
        let folder_of = |twin: &Item| {
            let mut folders = twin.path.match_indices('/').map(|(slash, _)| &twin.path[..=slash]);
            folders.find(|folder| !chosen.path.starts_with(folder)).map(str::to_owned)
        };
        let twins = Vec::from_iter(twins.filter(|twin| twin.name() == chosen.name()));
        let folders = Vec::from_iter(twins.into_iter().filter_map(folder_of));
        self.those(|file| folders.iter().any(|folder| file.item.path.starts_with(folder)))
    }
}
