//! What a teacher says of a problem: how programs are found, and which tests students may see.

use whorl_judge::Test;

use super::{NamePatterns, Problem};

#[derive(Default)]
pub struct Teaching {
    /// Patterns for the file at which a student's program starts.
    pub entry: Vec<String>,
    /// Patterns for a student's files and folders that are left out.
    pub ignore: Vec<String>,
    /// For the names of tests that are shown besides the samples.
    pub visible: NamePatterns,
}

impl Problem {
    /// Whether students may see a test: it is a sample, or `visible` in `whorl.toml` names it.
    pub fn shows(&self, test: &Test) -> bool {
        test.is_sample() || self.teaching.visible.match_name(&test.name)
    }
}
