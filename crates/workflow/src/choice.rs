//! Narrowing a suite to one solution's tests, or to those that the user names.

use std::collections::BTreeSet;

use whorl_judge::{Suite, Test};
use whorl_package::description::NamePatterns;
use whorl_package::read::{Share, lone_letter};
use whorl_package::{Error, Problem};

use crate::found;

const LISTED_NAMES: usize = 8;

/// Leaves at least one test. Returns what to tell the user of other solutions' tests.
pub(crate) fn narrow(
    suite: &mut Suite,
    problem: &Problem,
    share: &Share,
    patterns: &[String],
) -> Result<Option<String>, Error> {
    let owners = suite.tests.iter().map(|test| other_owner(test, share));
    let owners = owners.collect::<Result<Vec<_>, _>>()?;
    let mut is_kept = Vec::from_iter(owners.iter().map(Option::is_none));
    let mut left_out = None;
    if !patterns.is_empty() {
        is_kept = chosen(&suite.tests, &is_kept, patterns, problem)?;
        suite.scoring = None;
    } else if is_kept.contains(&false) {
        let names =
            Vec::from_iter(BTreeSet::from_iter(owners.iter().flatten().map(String::as_str)));
        let others = format!("the tests of {} are left out; --test chooses any", listed(&names));
        if !is_kept.contains(&true) {
            return Err(problem.lacks("tests for this solution", others));
        }
        left_out = Some(others);
    }

    let mut is_kept = is_kept.into_iter();
    let others = suite.tests.extract_if(.., |_| is_kept.next() == Some(false));
    suite.other_answers = others.filter_map(|test| test.answer).collect();
    if left_out.is_none()
        && patterns.is_empty()
        && problem.solution.is_some()
        && problem.may_be_shared()
    {
        return Ok(doubt_of_mixture(suite));
    }
    Ok(left_out)
}

/// For a round whose sources are not all written yet, or are named in a way of their own.
fn doubt_of_mixture(suite: &Suite) -> Option<String> {
    let mut lettered = suite.tests.iter().filter_map(|test| Some((lone_letter(&test.name)?, test)));
    let (letter, first) = lettered.next()?;
    let (_, other) = lettered.find(|(other, _)| *other != letter)?;
    Some(format!(
        "if {} and {} are tests of different problems, --test chooses among them",
        first.name, other.name
    ))
}

fn other_owner(test: &Test, share: &Share) -> Result<Option<String>, Error> {
    let (Some(_), Some(input)) = (share.source(), test.input.path()) else { return Ok(None) };
    let saved_for = found::owners(input)?;
    if saved_for.iter().any(|source| share.takes_from(source)) {
        return Ok(None);
    }
    Ok(saved_for.into_iter().next().or_else(|| share.other_owner(&test.name).map(str::to_owned)))
}

/// A pattern takes whole names before parts of names, and the solution's own tests before others.
fn chosen(
    tests: &[Test],
    is_own: &[bool],
    patterns: &[String],
    problem: &Problem,
) -> Result<Vec<bool>, Error> {
    let mut is_chosen = vec![false; tests.len()];
    for pattern in patterns {
        let mut matching = matches(tests, pattern)?;
        if matching.is_empty() {
            matching = matches(tests, &format!("*{pattern}*"))?;
        }
        if matching.is_empty() {
            let names = Vec::from_iter(tests.iter().map(|test| &*test.name));
            let advice = format!("`{pattern}` matches none of {}", listed(&names));
            return Err(problem.lacks("such test", advice));
        }
        if matching.iter().any(|&index| is_own[index]) {
            matching.retain(|&index| is_own[index]);
        }
        for index in matching {
            is_chosen[index] = true;
        }
    }
    Ok(is_chosen)
}

fn matches(tests: &[Test], pattern: &str) -> Result<Vec<usize>, Error> {
    let patterns =
        NamePatterns::new(&[pattern.to_owned()]).map_err(Error::at("--test".as_ref()))?;
    let fits = |name: &str| !patterns.matching_name_or_folder(name).is_empty();
    let is_match = |test: &Test| {
        fits(&test.name) || test.input.path().is_some_and(|file| file.ends_with(pattern))
    };
    Ok((0..tests.len()).filter(|&index| is_match(&tests[index])).collect())
}

pub fn listed(names: &[impl AsRef<str>]) -> String {
    let shown = Vec::from_iter(names.iter().take(LISTED_NAMES).map(AsRef::as_ref)).join(", ");
    match names.len().saturating_sub(LISTED_NAMES) {
        0 => shown,
        rest => format!("{shown} and {rest} more"),
    }
}
