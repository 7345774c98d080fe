//! What a problem still lacks for a contest.

use whorl_judge::{Data, Test};
use whorl_package::Error;
use whorl_package::description::JurySubmission;
use whorl_package::read::{self, Unanswered};

use crate::workbench::Workbench;

impl Workbench<'_> {
    /// Short names, such as `statement`.
    pub fn missing_parts(&self) -> Result<Vec<&'static str>, Error> {
        let problem = self.problem();
        let is_wrong =
            |filed: &JurySubmission| !filed.must_pass() && !filed.expectations.is_empty();
        // Before its tests are made, a problem has only their names.
        let listed = problem
            .recipes
            .iter()
            .map(|recipe| Test::new(&recipe.name, Data::File(recipe.input.clone()), None));
        let stored = read::tests(problem, Unanswered::Kept, &mut Vec::new())?;
        let parts = [
            ("statement", !problem.statement_files()?.is_empty()),
            ("sample", listed.chain(stored.tests).any(|test| test.is_sample())),
            ("validator", problem.spec.is_some() || !problem.jury.validators.is_empty()),
            ("right solution", problem.has_reference()),
            ("wrong solution", problem.submissions.iter().any(is_wrong)),
        ];
        Ok(parts.into_iter().filter(|(_, is_there)| !is_there).map(|(name, _)| name).collect())
    }
}
