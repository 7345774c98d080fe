//! The `[[groups]]` of `whorl.toml`.

use std::collections::HashSet;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use whorl_judge::{Aggregate, Group, Member, Policy, ScoreFiles, Suite, TestOptions};
use whorl_spec::Spec;

use super::{NamePatterns, Problem};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GroupConfig {
    pub name: String,
    /// Patterns for test names.
    tests: Vec<String>,
    points: f64,
    /// Each test earns its share, where otherwise all must pass.
    #[serde(default)]
    partial: bool,
    #[serde(default)]
    requires: Vec<String>,
    /// Conditions on the spec's names, which its inputs meet.
    #[serde(default, deserialize_with = "conditions")]
    pub require: Option<String>,
    #[serde(skip)]
    pub spec: Option<Spec>,
    #[serde(skip)]
    patterns: NamePatterns,
}

fn conditions<'d, D: Deserializer<'d>>(value: D) -> Result<Option<String>, D::Error> {
    String::deserialize(value).map(Some).map_err(|_| {
        D::Error::custom(
            "`require` is a text such as \"n <= 100\"; the groups to be passed are `requires`",
        )
    })
}

impl GroupConfig {
    /// Checks the groups of a file, and works out what they keep besides its keys.
    pub fn prepare(all: &mut [Self], spec: Option<&Spec>) -> Result<(), String> {
        all.iter().try_for_each(|group| group.check(all))?;
        for group in all {
            group.patterns = NamePatterns::new(&group.tests).map_err(|error| error.to_string())?;
            group.spec = group.narrow(spec)?;
        }
        Ok(())
    }

    pub fn narrow(&self, spec: Option<&Spec>) -> Result<Option<Spec>, String> {
        let (name, Some(conditions)) = (&self.name, &self.require) else { return Ok(None) };
        let spec = spec.ok_or_else(|| {
            format!("the `require` of group `{name}` needs a `spec`, whose names it uses")
        })?;
        let narrowed = spec.requiring(conditions);
        narrowed.map(Some).map_err(|error| format!("in the `require` of group `{name}`, {error}"))
    }

    /// A warning, since groups in a circle earn their points only together.
    pub(crate) fn circle_in(all: &[Self]) -> Option<String> {
        let requires_itself = |group: &&Self| {
            let mut pending = Vec::from_iter(&group.requires);
            let mut seen = HashSet::new();
            while let Some(name) = pending.pop() {
                if seen.insert(name) {
                    let named = all.iter().filter(|config| config.name == *name);
                    pending.extend(named.flat_map(|config| &config.requires));
                }
            }
            seen.contains(&group.name)
        };
        let names = Vec::from_iter(all.iter().filter(requires_itself).map(|group| &*group.name));
        (!names.is_empty())
            .then(|| format!("`requires` goes in a circle through {}", names.join(", ")))
    }

    /// Says which pattern matches none of the tests, of which there is at least one.
    pub fn check_patterns<'n>(
        &self,
        names: impl Iterator<Item = &'n str> + Clone,
    ) -> Result<(), String> {
        let used = HashSet::<_>::from_iter(
            names.clone().flat_map(|name| self.patterns.matching_name_or_folder(name)),
        );
        match (0..self.tests.len()).find(|pattern| !used.contains(pattern)) {
            Some(pattern) => Err(format!(
                "in group `{}`, `{}` matches no test's name, such as `{}`",
                self.name,
                self.tests[pattern],
                names.into_iter().next().unwrap_or_default()
            )),
            None => Ok(()),
        }
    }

    pub fn holds(&self, test: &str) -> bool {
        !self.patterns.matching_name_or_folder(test).is_empty()
    }

    fn check(&self, all: &[Self]) -> Result<(), String> {
        let count = |name: &str| all.iter().filter(|group| group.name == name).count();
        if !(self.points.is_finite() && self.points >= 0.0) {
            return Err(format!("group `{}` needs `points` of 0 or more", self.name));
        }
        if count(&self.name) > 1 {
            return Err(format!("two groups are called `{}`", self.name));
        }
        if let Some(other) = self.require.as_ref().filter(|text| count(text.trim()) > 0) {
            return Err(format!(
                "group `{}` has a group's name as its condition; to depend on it, write `requires = [{other:?}]`",
                self.name
            ));
        }

        if let Some(missing) = self.requires.iter().find(|name| count(name) == 0) {
            return Err(format!("group `{}` requires `{missing}`, which is no group", self.name));
        }
        Ok(())
    }

    fn members(&self, suite: &Suite) -> Result<Vec<Member>, String> {
        self.check_patterns(suite.tests.iter().map(|test| &*test.name))?;
        let held = (0..suite.tests.len()).filter(|&index| self.holds(&suite.tests[index].name));
        Ok(held.map(Member::Test).collect())
    }
}

impl Problem {
    /// The names of the `[[groups]]` that a test of this name is in.
    pub fn groups_of(&self, test: &str) -> Vec<String> {
        let holding = self.groups.iter().filter(|group| group.holds(test));
        holding.map(|group| group.name.clone()).collect()
    }

    /// The spec with what all these groups require.
    pub fn spec_within(&self, groups: &[String]) -> Result<Option<Spec>, String> {
        let mut spec = self.spec.clone();
        for group in self.groups.iter().filter(|group| groups.contains(&group.name)) {
            spec = group.narrow(spec.as_ref())?.or(spec);
        }
        Ok(spec)
    }
}

/// Under `[[groups]]`, a test is worth 1 before its group is scaled to its points.
pub fn count_as_one(options: &mut TestOptions) {
    // A package's checker still gives the marks that it gave.
    options.full_marks = options.full_marks.or(options.points);
    options.points = Some(1.0);
    options.points_if_rejected = 0.0;
    options.score_files = ScoreFiles::UpToPoints;
}

/// The suite has at least one test. Returns a warning if some are in no group.
pub fn score_by(groups: &[GroupConfig], suite: &mut Suite) -> Result<Option<String>, String> {
    let mut members = Vec::new();
    for group in groups {
        let policy = Policy {
            aggregate: if group.partial { Aggregate::Average } else { Aggregate::Min },
            stop_at_rejection: !group.partial,
            worth: Some(group.points),
            requires: group.requires.clone(),
            ..Policy::default()
        };
        let scored = Group::new(&group.name, group.members(suite)?, policy);
        for index in scored.tests(false) {
            suite.tests[index].options.groups.push(group.name.clone());
        }
        members.push(Member::Group(scored));
    }

    suite.tests.iter_mut().for_each(|test| count_as_one(&mut test.options));
    let root = suite.scoring.insert(Group::new("", members, Policy::default()));
    let grouped: HashSet<_> = root.tests(false).into_iter().collect();
    // Samples seldom earn points.
    let is_left_out = |index: &usize| !grouped.contains(index) && !suite.tests[*index].is_sample();
    let mut others = (0..suite.tests.len()).filter(is_left_out);
    let Some(first) = others.next() else { return Ok(None) };
    let tests = match others.count() {
        0 => format!("test {} is", suite.tests[first].name),
        more => format!("test {} and {more} more are", suite.tests[first].name),
    };
    Ok(Some(format!(
        "{tests} in no [[groups]]: a failure there changes the verdict, but not the score"
    )))
}
