//! Any format's scoring as one list of subtasks, which every format can state.

use std::collections::HashSet;

use whorl_judge::{Aggregate, Group, Member, Suite};
use whorl_package::Error;

/// The subtask of the tests that count only for the verdict.
pub(crate) const UNSCORED: &str = "unscored";

pub(crate) struct Subtask {
    pub name: String,
    /// Each test's index and its points: its share if `is_sum`, and else those of the subtask.
    pub tests: Vec<(usize, f64)>,
    pub points: f64,
    pub is_sum: bool,
    /// The places of all those that must be passed, also through others.
    pub requires: Vec<usize>,
}

impl Subtask {
    /// One whose tests must all pass.
    pub(crate) fn new(name: &str, tests: impl IntoIterator<Item = usize>, points: f64) -> Self {
        let tests = tests.into_iter().map(|index| (index, points)).collect();
        Self { name: name.to_owned(), tests, points, is_sum: false, requires: Vec::new() }
    }

    pub(crate) fn tests_without_points(&self) -> Vec<(usize, f64)> {
        self.tests.iter().map(|&(index, _)| (index, 0.0)).collect()
    }
}

/// `None` where a submission only passes or fails. The first `own_tests` are no saved cases.
pub(crate) fn of(
    suite: &Suite,
    own_tests: usize,
    losses: &mut Vec<String>,
) -> Result<Option<Vec<Subtask>>, Error> {
    let Some(root) = &suite.scoring else { return Ok(None) };
    let mut flattener = Flattener { suite, subtasks: Vec::new(), requirements: Vec::new() };
    flattener.add(root, &[], &[]).ok_or_else(|| {
        Error::NotExportable("its scores have no bound, or are not a sum of subtasks that each take the least or the sum of their tests".to_owned())
    })?;

    let Flattener { mut subtasks, requirements, .. } = flattener;
    for (place, (_, required)) in requirements.iter().enumerate() {
        let is_required = |other: &usize| {
            *other != place && requirements[*other].0.iter().any(|name| required.contains(name))
        };
        subtasks[place].requires = (0..subtasks.len()).filter(is_required).collect();
        let is_ignored = |name: &&String| root.find(name).is_some_and(|group| group.policy.ignored);
        if let Some(name) = required.iter().find(is_ignored) {
            losses.push(format!("that group {} requires {name}", subtasks[place].name));
        }
    }

    for through in 0..subtasks.len() {
        let further = subtasks[through].requires.clone();
        for (place, Subtask { requires, .. }) in subtasks.iter_mut().enumerate() {
            if requires.contains(&through) {
                requires.extend(further.iter().filter(|other| **other != place));
                requires.sort_unstable();
                requires.dedup();
            }
        }
    }

    let grouped = HashSet::<_>::from_iter(root.tests(false));
    let others = Vec::from_iter((0..suite.tests.len()).filter(|index| !grouped.contains(index)));
    if others.last().is_some_and(|index| *index >= own_tests) {
        losses.push("points for the saved cases, which are in no group; `whorl audit --fix` puts them into groups".to_owned());
    }

    if !others.is_empty() {
        subtasks.push(Subtask::new(UNSCORED, others, 0.0));
    }
    Ok(Some(subtasks))
}

struct Flattener<'s> {
    suite: &'s Suite,
    subtasks: Vec<Subtask>,
    /// For each: the names of the groups that it lies in, and of those that they require.
    requirements: Vec<(Vec<String>, Vec<String>)>,
}

impl Flattener<'_> {
    /// `None` if the group is not of that form.
    fn add(&mut self, group: &Group, within: &[String], required: &[String]) -> Option<()> {
        let policy = &group.policy;
        let best = group.best_score(&self.suite.tests);
        if policy.ignored {
            return Some(());
        }

        let within = [within, std::slice::from_ref(&group.name)].concat();
        let required = [required, &policy.requires].concat();
        let mut members = Vec::new();
        let mut inner = Vec::new();
        for member in &group.members {
            match member {
                Member::Test(index) => members.push(*index),
                Member::Group(group) => inner.push(group),
            }
        }

        let is_sum = match policy.aggregate {
            _ if !best.is_finite() || policy.lower_is_better => return None,
            _ if best == 0.0 => false,
            // A sum that ends at the first rejection has no like in other formats.
            Aggregate::Sum | Aggregate::Average
                if policy.stop_at_rejection && group.members.len() > 1 =>
            {
                return None;
            }
            Aggregate::Sum => true,
            Aggregate::Average if inner.is_empty() => true,
            Aggregate::Min | Aggregate::AllOrNothing => false,
            _ => return None,
        };

        if !is_sum {
            members = group.tests(true);
            inner.clear();
        }

        let scored = inner.iter().filter(|group| !group.policy.ignored);
        let of_inner: f64 = scored.map(|group| group.best_score(&self.suite.tests)).sum();
        if !members.is_empty() {
            let name = group.name.strip_prefix("secret/").unwrap_or(&group.name);
            let name = if name.is_empty() { "tests" } else { name };
            self.add_tests(name, &members, best - of_inner, is_sum);
            self.requirements.push((within.clone(), required.clone()));
        }
        inner.into_iter().try_for_each(|inner| self.add(inner, &within, &required))
    }

    fn add_tests(&mut self, name: &str, tests: &[usize], points: f64, is_sum: bool) {
        let weight = |index: usize| self.suite.tests[index].options.points.unwrap_or(0.0);
        let total: f64 = tests.iter().map(|&index| weight(index)).sum();
        let mut subtask = Subtask::new(name, tests.iter().copied(), points);
        if is_sum && total > 0.0 {
            subtask.is_sum = true;
            for (index, share) in &mut subtask.tests {
                *share = weight(*index) * points / total;
            }
        }
        self.subtasks.push(subtask);
    }
}
