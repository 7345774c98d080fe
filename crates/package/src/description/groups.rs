//! The `[[groups]]` of `whorl.toml`.

use std::collections::HashSet;

use globset::{GlobBuilder, GlobSet};
use serde::Deserialize;
use whorl_judge::{Aggregate, Group, Member, Policy, ScoreFiles, Suite, TestOptions};

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct GroupConfig {
    name: String,
    /// Patterns for test names.
    tests: Vec<String>,
    points: f64,
    /// Each test earns its share, where otherwise all must pass.
    #[serde(default)]
    partial: bool,
    #[serde(default)]
    requires: Vec<String>,
}

/// A test's name with and without each folder that it lies in, since a pattern may leave those out.
pub(crate) fn tails(name: &str) -> impl Iterator<Item = &str> {
    name.match_indices('/').map(|(slash, _)| &name[slash + 1..]).chain([name])
}

impl GroupConfig {
    pub(crate) fn check(&self, all: &[Self]) -> Result<(), String> {
        let count = |name: &str| all.iter().filter(|group| group.name == name).count();
        if !(self.points.is_finite() && self.points >= 0.0) {
            return Err(format!("group `{}` needs `points` of 0 or more", self.name));
        }
        if count(&self.name) > 1 {
            return Err(format!("two groups are called `{}`", self.name));
        }
        match self.requires.iter().find(|name| count(name) == 0) {
            Some(missing) => {
                Err(format!("group `{}` requires `{missing}`, which is no group", self.name))
            }
            None => Ok(()),
        }
    }

    fn members(&self, suite: &Suite) -> Result<Vec<Member>, String> {
        let globs = self
            .tests
            .iter()
            .map(|pattern| GlobBuilder::new(pattern).case_insensitive(true).build());
        let globs = globs
            .collect::<Result<Vec<_>, _>>()
            .and_then(GlobSet::new)
            .map_err(|error| error.to_string())?;
        let mut unused = vec![true; self.tests.len()];
        let mut members = Vec::new();
        for (index, test) in suite.tests.iter().enumerate() {
            let matches: Vec<_> = tails(&test.name).flat_map(|name| globs.matches(name)).collect();
            matches.iter().for_each(|&pattern| unused[pattern] = false);
            members.extend((!matches.is_empty()).then_some(Member::Test(index)));
        }
        match unused.iter().position(|&unused| unused) {
            Some(pattern) => Err(format!(
                "in group `{}`, `{}` matches no test's name, such as `{}`",
                self.name, self.tests[pattern], suite.tests[0].name
            )),
            None => Ok(members),
        }
    }
}

/// Under `[[groups]]`, a test is worth 1 before its group is scaled to its points.
pub(crate) fn count_as_one(options: &mut TestOptions) {
    // A package's checker still gives the marks that it gave.
    options.full_marks = options.full_marks.or(options.points);
    options.points = Some(1.0);
    options.points_if_rejected = 0.0;
    options.score_files = ScoreFiles::UpToPoints;
}

/// The suite has at least one test. Returns a warning if some are in no group.
pub(crate) fn score_by(
    groups: &[GroupConfig],
    suite: &mut Suite,
) -> Result<Option<String>, String> {
    let mut members = Vec::new();
    for group in groups {
        let mut policy = Policy::default();
        policy.aggregate = if group.partial { Aggregate::Average } else { Aggregate::Min };
        policy.stop_at_rejection = !group.partial;
        policy.worth = Some(group.points);
        policy.requires.clone_from(&group.requires);
        members.push(Member::Group(Group::new(&group.name, group.members(suite)?, policy)));
    }
    suite.tests.iter_mut().for_each(|test| count_as_one(&mut test.options));
    let root = suite.scoring.insert(Group::new("", members, Policy::default()));
    let grouped: HashSet<_> = root.tests(false).into_iter().collect();
    let mut others = (0..suite.tests.len()).filter(|index| !grouped.contains(index));
    Ok(others.next().map(|first| {
        let tests = match others.count() {
            0 => format!("test {} is", suite.tests[first].name),
            more => format!("test {} and {more} more are", suite.tests[first].name),
        };
        format!("{tests} in no [[groups]]: a failure there changes the verdict, but not the score")
    }))
}
