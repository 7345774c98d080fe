//! A problem's own solutions, for work that starts from them.

use whorl_judge::Test;
use whorl_package::{Error, files};
use whorl_runner::{Bundle, Source};

use crate::models::groups_in_package;
use crate::workbench::Workbench;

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
