//! A score beside the best one.

use std::fmt;

use serde_json::{Value, json};
use whorl_checker::printable;
use whorl_judge::{Grade, Outcome, Suite};

use crate::terminal::points;

pub(super) const VOID: &str = "in the legacy ICPC format a rejected submission earns no points, unless `grader_flags` has `accept_if_any_accepted`";

#[derive(Clone, Copy)]
pub(crate) struct Score {
    /// `None` for a submission without a score where 0 would be a good one.
    pub earned: Option<f64>,
    /// `None` where scores have no bound.
    pub best: Option<f64>,
    pub lower_is_better: bool,
}

impl Score {
    pub(crate) fn of(grade: &Grade) -> Self {
        let has_none = grade.is_void && grade.lower_is_better;
        Self {
            earned: (!has_none).then_some(grade.score),
            best: grade.maximum.is_finite().then_some(grade.maximum),
            lower_is_better: grade.lower_is_better,
        }
    }

    /// That of a submission which does not compile, if the problem has scores.
    pub(crate) fn nothing(suite: &Suite) -> Option<Self> {
        let lower_is_better = suite.scoring.as_ref()?.policy.lower_is_better;
        Some(Self {
            earned: (!lower_is_better).then_some(0.0),
            best: suite.best_score().filter(|best| best.is_finite()),
            lower_is_better,
        })
    }
}

impl fmt::Display for Score {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(earned) = self.earned.map(points) else { return out.write_str("none") };
        match self.best.map(points) {
            _ if self.lower_is_better => write!(out, "{earned} (lower is better)"),
            Some(best) => write!(out, "{earned}/{best}"),
            None => out.write_str(&earned),
        }
    }
}

/// The groups that hold tests, in their order, each with a group that it requires in vain.
pub(super) fn innermost_groups(whole: &Grade) -> Vec<(&Grade, Option<&str>)> {
    let mut pending = Vec::from_iter(whole.groups.iter().rev().map(|grade| (grade, None)));
    let mut found = Vec::new();
    while let Some((grade, blocked_above)) = pending.pop() {
        let blocked_by = grade.blocked_by.as_deref().or(blocked_above);
        if grade.groups.is_empty() {
            found.push((grade, blocked_by));
        }
        pending.extend(grade.groups.iter().rev().map(|inner| (inner, blocked_by)));
    }
    found
}

/// For a page: why a score is what it is.
pub(super) fn groups_json(outcome: Option<&Outcome>) -> Vec<Value> {
    let grade = outcome.and_then(Outcome::results).and_then(|results| results.grade.as_ref());
    let line = |(grade, blocked_by): (&Grade, Option<&str>)| {
        json!({
            "name": printable(&grade.name),
            "verdict": grade.verdict.code(),
            "score": Score::of(grade).to_string(),
            "note": blocked_by.map(|other| printable(format!("earns nothing, since it requires {other}"))),
        })
    };
    grade.into_iter().flat_map(innermost_groups).map(line).collect()
}
