//! The solutions that are meant to pass some groups. A group's `require` may state only a part of its
//! rule, so an input that one of them fails on is not known to belong there.

use whorl_judge::{Case, Coverage, Grade, Outcome, Program, Shard};
use whorl_package::Error;

use crate::workbench::Workbench;

pub(super) struct PartialSolution {
    program: Program,
    pub passed_groups: Vec<String>,
}

impl PartialSolution {
    /// Those that now get the score that is expected of them. One that gets more is for a new test
    /// to catch.
    pub(super) fn all(bench: &Workbench) -> Result<Vec<Self>, Error> {
        let problem = bench.problem();
        let mut all = Vec::new();
        if problem.groups.is_empty() {
            return Ok(all);
        }
        let suite = bench.suite()?;
        for filed in problem.submissions.iter().filter(|filed| filed.is_partial()) {
            let program = match bench.build("submission", &filed.source) {
                Err(error) if error.is_unbuildable() => continue,
                built => built?,
            };

            let coverage = Coverage::UntilRejection;
            let results =
                bench.judge()?.run_suite(&program, suite, coverage, Shard::default(), &|| {})?;
            let groups = results.grade.iter().flat_map(|grade| &grade.groups);
            let passed =
                groups.filter(|group: &&Grade| group.verdict.is_accepted() && group.score > 0.0);
            let passed_groups = passed.map(|group| group.name.clone()).collect();
            let outcome = Outcome::Judged(results);
            let mut expectations = filed.expectations.iter();
            if expectations.all(|expectation| expectation.breach(&outcome, suite).is_none()) {
                all.push(Self { program, passed_groups });
            }
        }
        Ok(all)
    }

    pub(super) fn fails(&self, bench: &Workbench, case: &Case) -> Result<bool, Error> {
        Ok(!bench.judge()?.session().evaluate(&self.program, case)?.verdict.is_accepted())
    }
}
