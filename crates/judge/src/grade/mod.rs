//! The score of a group, from the judgements of its tests.

use serde::{Deserialize, Serialize};

use crate::{
    Aggregate, Award, Error, Group, Judgement, Member, Policy, ScoreFiles, Test, Verdict,
    VerdictRule,
};

/// How far a score may lie outside its range, for the rounding of shares.
const SLACK: f64 = 1e-6;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Grade {
    pub name: String,
    /// The verdict by the group's rule, which may accept a partial solution.
    pub verdict: Verdict,
    pub score: f64,
    /// The best score. It is infinite where scores have no bound.
    pub maximum: f64,
    /// The grades of the groups within it that count.
    pub groups: Vec<Grade>,
    /// Whether `maximum` is the least score, and not the greatest.
    pub lower_is_better: bool,
    /// Whether the score is 0 only because the group is rejected.
    pub is_void: bool,
    /// A group that this one requires, and that was not passed.
    pub blocked_by: Option<String>,
}

impl Grade {
    /// Whether no submission could score better.
    pub fn is_best(&self) -> bool {
        if self.lower_is_better { self.score <= self.maximum } else { self.score >= self.maximum }
    }

    /// The innermost groups that give points, and all that they have.
    pub fn full_subtasks(&self) -> Vec<&Self> {
        if self.groups.is_empty() {
            return Vec::from_iter((self.is_best() && self.score > 0.0).then_some(self));
        }
        self.groups.iter().flat_map(Self::full_subtasks).collect()
    }

    fn rounded(self) -> Self {
        let groups = self.groups.into_iter().map(Self::rounded).collect();
        Self { score: rounded(self.score), maximum: rounded(self.maximum), groups, ..self }
    }
}

impl Group {
    /// Its best score. `tests` are those of its suite.
    pub fn best_score(&self, tests: &[Test]) -> f64 {
        rounded(self.best_exact(tests))
    }

    fn best_exact(&self, tests: &[Test]) -> f64 {
        let best = self.best_unscaled(tests);
        best * self.policy.scale(best)
    }

    fn best_unscaled(&self, tests: &[Test]) -> f64 {
        let (low, high) = self.policy.range.unwrap_or((f64::NEG_INFINITY, f64::INFINITY));
        if self.policy.lower_is_better {
            return low;
        }

        let of_member = |member: &Member| match member {
            Member::Group(group) if group.policy.ignored => None,
            Member::Group(group) => Some(group.best_exact(tests)),
            Member::Test(index) => match tests[*index].options.score_files {
                ScoreFiles::Unbounded | ScoreFiles::AnyNumber => Some(f64::INFINITY),
                _ => Some(tests[*index].options.points.unwrap_or(0.0)),
            },
        };
        self.policy.maximum.unwrap_or_else(|| {
            let best: Vec<_> = self.members.iter().filter_map(of_member).collect();
            self.policy.aggregate.of(&best).min(high)
        })
    }
}

/// One submission's judgements, with `None` for a test that was not run.
pub(crate) struct Grader<'a> {
    pub root: &'a Group,
    pub tests: &'a [Test],
    pub judgements: &'a [Option<Judgement>],
}

/// What one member adds to its group.
struct Contribution {
    verdict: Verdict,
    score: f64,
    /// Whether no later member counts, in a group that stops at a rejection.
    settles: bool,
}

impl Grader<'_> {
    pub(crate) fn grade(&self) -> Result<Grade, Error> {
        self.exact_grade(self.root).map(Grade::rounded)
    }

    fn exact_grade(&self, group: &Group) -> Result<Grade, Error> {
        let policy = &group.policy;
        let mut counted = Vec::new();
        let mut groups = Vec::new();
        let mut has_stopped = false;
        for member in &group.members {
            let contribution = match member {
                Member::Test(index) => self.of_test(*index),
                Member::Group(inner) if inner.policy.ignored => None,
                Member::Group(inner) => {
                    let mut grade = self.exact_grade(inner)?;
                    let verdict = grade.verdict;
                    let score = grade.score;
                    if has_stopped {
                        grade.score = 0.0;
                    }
                    groups.push(grade);
                    Some(Contribution { verdict, score, settles: !verdict.is_accepted() })
                }
            };
            if !has_stopped && let Some(contribution) = contribution {
                has_stopped = policy.stop_at_rejection && contribution.settles;
                counted.push(contribution);
            }
        }

        let verdicts: Vec<_> = counted.iter().map(|member| member.verdict).collect();
        let scores: Vec<_> = counted.iter().map(|member| member.score).collect();
        let verdict = policy.combine(&verdicts);
        let best = group.best_unscaled(self.tests);
        let requirements = self.root.requirements(group);
        let blocked_by = requirements.iter().find(|required| !self.passes_all(required));
        let earned = match policy.aggregate {
            _ if blocked_by.is_some() => 0.0,
            Aggregate::AllOrNothing if self.passes_all(group) => best,
            Aggregate::AllOrNothing => 0.0,
            aggregate => aggregate.of(&scores),
        };

        if verdict.is_accepted() && !counted.is_empty() && blocked_by.is_none() {
            require_in_range(group, rounded(earned))?;
        }

        let is_void = policy.rejection_voids_score && !verdict.is_accepted();
        Ok(Grade {
            name: group.name.clone(),
            verdict,
            score: if is_void { 0.0 } else { earned * policy.scale(best) },
            maximum: best * policy.scale(best),
            groups,
            blocked_by: blocked_by.map(|required| required.name.clone()),
            lower_is_better: policy.lower_is_better,
            is_void: is_void && (earned != 0.0 || policy.lower_is_better),
        })
    }

    fn of_test(&self, index: usize) -> Option<Contribution> {
        let judgement = self.judgements[index].as_ref()?;
        let options = &self.tests[index].options;
        let points = options.points.unwrap_or(0.0);
        let score = match judgement.award {
            Some(Award::Points(given)) => given,
            Some(Award::Share(share)) => points * share,
            None if judgement.verdict.is_accepted() => points,
            None => options.points_if_rejected,
        };
        Some(Contribution { verdict: judgement.verdict, score, settles: judgement.settles_group() })
    }

    fn passes_all(&self, group: &Group) -> bool {
        group.tests(false).into_iter().all(|index| {
            self.judgements[index].as_ref().is_some_and(|judgement| judgement.verdict.is_accepted())
        })
    }
}

fn require_in_range(group: &Group, score: f64) -> Result<(), Error> {
    match group.policy.range {
        Some((low, high)) if !(low - SLACK..=high + SLACK).contains(&score) => {
            let group = match &*group.name {
                "" => "the submission".to_owned(),
                name => format!("the group {}", whorl_checker::printable(name)),
            };
            Err(Error::Score { group, score, low, high })
        }
        _ => Ok(()),
    }
}

/// Shares such as 100 / 3 must add up to the whole again.
fn rounded(score: f64) -> f64 {
    if score.abs() < 1e6 { (score * 1e9).round() / 1e9 } else { score }
}

impl Aggregate {
    fn of(self, scores: &[f64]) -> f64 {
        let all = scores.iter().copied();
        match self {
            _ if scores.is_empty() => 0.0,
            Self::Sum | Self::AllOrNothing => all.sum(),
            Self::Average => all.sum::<f64>() / scores.len() as f64,
            Self::Min => all.fold(f64::INFINITY, f64::min),
            Self::Max => all.fold(f64::NEG_INFINITY, f64::max),
        }
    }
}

impl Policy {
    /// The factor that turns the best score into the group's worth.
    fn scale(&self, best: f64) -> f64 {
        match self.worth {
            Some(worth) if best > 0.0 && best.is_finite() => worth / best,
            _ => 1.0,
        }
    }

    fn combine(&self, verdicts: &[Verdict]) -> Verdict {
        use Verdict::*;
        let worst_first = [
            RunTimeError,
            MemoryLimitExceeded,
            TimeLimitExceeded,
            OutputLimitExceeded,
            WrongAnswer,
            PresentationError,
        ];
        let rejection = match self.verdict {
            _ if self.accept_if_any && verdicts.contains(&Accepted) => None,
            VerdictRule::AlwaysAccept => None,
            VerdictRule::FirstError => {
                verdicts.iter().copied().find(|verdict| !verdict.is_accepted())
            }
            VerdictRule::WorstError => {
                worst_first.into_iter().find(|verdict| verdicts.contains(verdict))
            }
        };
        rejection.unwrap_or(Accepted)
    }
}

#[cfg(test)]
mod tests;
