//! Polygon's points and groups, as groups for the judge.

use std::collections::HashMap;

use whorl_judge::{Aggregate, Group, Member, Policy, Test};

use super::xml::{GroupXml, Testset};

/// `None` if nothing has points.
pub(super) fn root(testset: &Testset, tests: &mut [Test]) -> Result<Option<Group>, String> {
    let described = &testset.tests.items;
    let groups = &testset.groups.items;
    let of_tests = described.iter().filter_map(|test| test.points);
    let stated: Vec<_> = of_tests.chain(groups.iter().filter_map(|group| group.points)).collect();
    if stated.iter().any(|points| !(0.0..1e15).contains(points)) {
        return Err("points must be numbers from 0 up".to_owned());
    }
    if !stated.iter().any(|&points| points > 0.0) {
        return Ok(None);
    }

    let mut tests_of: HashMap<_, _> =
        groups.iter().map(|group| (&group.name, Vec::new())).collect();
    let mut members = Vec::new();
    for (index, test) in tests.iter_mut().enumerate() {
        let described = described.get(index);
        test.options.points = Some(described.and_then(|test| test.points).unwrap_or(0.0));
        match described.and_then(|test| tests_of.get_mut(test.group.as_ref()?)) {
            Some(indices) => indices.push(index),
            None => members.push(Member::Test(index)),
        }
    }

    for group in groups {
        let indices = &tests_of[&group.name];
        let policy = policy(group, indices, tests)?;
        if let Some(unknown) = policy.requires.iter().find(|name| !tests_of.contains_key(name)) {
            return Err(format!(
                "group `{}` depends on `{unknown}`, which is no group",
                group.name
            ));
        }
        let indices = indices.iter().copied().map(Member::Test).collect();
        members.push(Member::Group(Group::new(&group.name, indices, policy)));
    }
    Ok(Some(Group::new("", members, Policy::default())))
}

fn policy(group: &GroupXml, indices: &[usize], tests: &mut [Test]) -> Result<Policy, String> {
    let requires = group.dependencies.items.iter().map(|required| required.group.clone());
    let mut policy = Policy { requires: requires.collect(), ..Policy::default() };
    match &*group.points_policy {
        "" | "each-test" => return Ok(policy),
        "complete-group" => {}
        other => {
            return Err(format!(
                "`{other}` is no points policy; those are each-test and complete-group"
            ));
        }
    }

    // The group earns its worth times the least share that the checker gives any of its tests.
    let sum: f64 = indices.iter().filter_map(|&index| tests[index].options.points).sum();
    let worth = if sum > 0.0 { sum } else { group.points.unwrap_or(0.0) };
    for &index in indices {
        let options = &mut tests[index].options;
        options.full_marks = options.full_marks.or(options.points.filter(|&points| points > 0.0));
        options.points = Some(worth);
    }

    policy.aggregate = Aggregate::Min;
    policy.stop_at_rejection = true;
    Ok(policy)
}
