//! A problem's own solutions, for work that starts from them.

use whorl_judge::{Test, Verdict};
use whorl_package::description::{JurySubmission, TLE};
use whorl_package::{Error, files};
use whorl_runner::{Bundle, Source};

use crate::models::groups_in_package;
use crate::workbench::Workbench;

/// A submission that the tests must reject.
#[derive(Debug, Clone)]
pub struct WrongSubmission {
    /// Such as `wrong_answer/greedy.cpp`.
    pub name: String,
    pub source: Source,
    /// Whether it is meant to be too slow.
    pub is_slow: bool,
    /// The highest score that it may get, if it states one.
    pub most_points: Option<f64>,
}

impl Workbench<'_> {
    /// The solutions that must pass, by name: the reference that the problem names, then the accepted ones.
    pub fn right_solutions(&self) -> Vec<(String, Source)> {
        let problem = self.problem();
        let accepted = problem.submissions.iter().filter(|filed| filed.must_pass());
        let mut all =
            Vec::from_iter(accepted.map(|filed| (filed.name.clone(), filed.source.clone())));
        if let Some(reference) = problem.jury.reference_source() {
            let filed =
                all.iter().position(|(_, source)| files::is_same(&source.path, &reference.path));
            let unfiled = || (files::relative(&problem.root, &reference.path), reference.clone());
            let first = filed.map_or_else(unfiled, |index| all.remove(index));
            all.insert(0, first);
        }
        all
    }

    pub fn wrong_submissions(&self) -> Vec<WrongSubmission> {
        let wrong = |filed: &JurySubmission| {
            let mut required = filed
                .of_all_tests()
                .filter(|expectation| expectation.partial || !expectation.required.is_empty())
                .map(|expectation| &expectation.required);
            let required = required.find(|verdicts| {
                !verdicts.contains(&Verdict::Accepted) && !verdicts.contains(&Verdict::CompileError)
            })?;
            Some(WrongSubmission {
                name: filed.name.clone(),
                source: filed.source.clone(),
                is_slow: required == TLE,
                most_points: filed.score().map(|(_, most)| most),
            })
        };
        self.problem().submissions.iter().filter_map(wrong).collect()
    }

    /// A program's files as its compiler gets them here.
    pub fn bundle(&self, source: &Source) -> Result<Bundle, Error> {
        Ok(self.builder().runner.bundle(&self.builder().equipped(source)?)?)
    }

    /// Whether a test is in the group that [`whorl_package::Overrides::group`] has chosen, or none is chosen.
    pub fn is_in_chosen_group(&self, test: &Test) -> bool {
        let chosen = self.problem().chosen_group.as_ref();
        chosen.is_none_or(|group| groups_in_package(test).any(|name| name == group))
    }
}
