//! What a teacher says of a problem: how programs are found, and which tests students may see.

use globset::{GlobBuilder, GlobSet};
use whorl_judge::Test;

use super::{Problem, tails};

#[derive(Debug, Default)]
pub(crate) struct Teaching {
    /// Patterns for the file at which a student's program starts.
    pub entry: Vec<String>,
    /// Patterns for a student's files and folders that are left out.
    pub ignore: Vec<String>,
    /// For the names of tests that are shown besides the samples.
    pub visible: GlobSet,
}

/// They take any letter case.
pub(crate) fn globs<'p>(
    patterns: impl IntoIterator<Item = &'p String>,
) -> Result<GlobSet, globset::Error> {
    let glob = |pattern: &String| {
        GlobBuilder::new(pattern.trim_end_matches('/')).case_insensitive(true).build()
    };
    GlobSet::new(patterns.into_iter().map(glob).collect::<Result<Vec<_>, _>>()?)
}

impl Problem {
    /// Whether students may see a test: it is a sample, or `visible` in `whorl.toml` names it.
    pub fn shows(&self, test: &Test) -> bool {
        let name = test.name.to_lowercase();
        let is_kept_back = ["hidden", "secret", "private"].iter().any(|word| name.contains(word));
        let is_sample = test.is_marked_as_sample || (test.is_sample() && !is_kept_back);
        is_sample || tails(&test.name).any(|tail| self.teaching.visible.is_match(tail))
    }
}
