//! Patterns for the names of tests and files, which may lie in folders.

use globset::{GlobBuilder, GlobSet};

/// Folders whose names say only that they hold tests.
const CONTAINERS: [&str; 8] =
    ["test", "tests", "testdata", "testcases", "test_cases", "cases", "data", "secret"];

/// A pattern with a `/` is for paths, and may leave out their first folders. Any other is for names.
#[derive(Clone, Default)]
pub struct NamePatterns {
    set: GlobSet,
    is_for_paths: Vec<bool>,
}

impl NamePatterns {
    pub fn new(patterns: &[String]) -> Result<Self, globset::Error> {
        let is_for_paths = patterns.iter().map(|pattern| pattern.contains('/')).collect();
        Ok(Self { set: globs(patterns)?, is_for_paths })
    }

    pub fn is_empty(&self) -> bool {
        self.set.is_empty()
    }

    pub fn match_name(&self, path: &str) -> bool {
        !self.matching(path, |_| false).is_empty()
    }

    /// The indices of those that match. `easy*` also takes the tests of a folder `easy`, but `test*`
    /// not all of `tests`.
    pub fn matching_name_or_folder(&self, test: &str) -> Vec<usize> {
        self.matching(test, |folder| {
            !CONTAINERS.iter().any(|name| name.eq_ignore_ascii_case(folder))
        })
    }

    fn matching(&self, path: &str, counts_as_name: impl Fn(&str) -> bool) -> Vec<usize> {
        let mut indices = Vec::new();
        for tail in tails(path) {
            let is_name = tail.split_once('/').is_none_or(|(folder, _)| counts_as_name(folder));
            let matches = self.set.matches(tail).into_iter();
            indices.extend(matches.filter(|&index| is_name || self.is_for_paths[index]));
        }
        indices
    }
}

/// They take any letter case.
pub fn globs<'p>(
    patterns: impl IntoIterator<Item = &'p String>,
) -> Result<GlobSet, globset::Error> {
    let glob = |pattern: &String| {
        GlobBuilder::new(pattern.trim_end_matches('/')).case_insensitive(true).build()
    };
    GlobSet::new(patterns.into_iter().map(glob).collect::<Result<Vec<_>, _>>()?)
}

/// A path with and without each folder that it lies in.
pub fn tails(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(slash, _)| &path[slash + 1..]).chain([path])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_for_names_does_not_take_the_folder_of_all_tests() {
        for (pattern, path, by_name, by_folder) in [
            ("test*", "tests/test1", true, true),
            ("test*", "tests/hidden1", false, false),
            ("s*", "secret/big", false, false),
            ("tests/*", "tests/hidden1", true, true),
            ("easy*", "tests/easy/1", false, true),
            ("easy/*", "tests/Easy/1", true, true),
            ("*", "tests/hidden1", true, true),
        ] {
            let patterns = NamePatterns::new(&[pattern.to_owned()]).unwrap();
            assert_eq!(patterns.match_name(path), by_name, "{pattern} {path}");
            assert_eq!(patterns.matching_name_or_folder(path).is_empty(), !by_folder, "{path}");
        }
    }
}
