//! Scores by groups of tests. Every format's scoring is expressed as the ICPC default grader's.

use serde::{Deserialize, Serialize};

use crate::{Award, Judgement, Test, Verdict};

/// Tests and further groups that are scored together.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Group {
    /// Its name.
    pub name: String,
    /// What it holds, in order.
    pub members: Vec<Member>,
    /// How it is graded.
    pub policy: Policy,
}

/// A part of a [`Group`].
#[derive(Debug, Clone)]
pub enum Member {
    /// The test with this index in the suite.
    Test(usize),
    /// A group.
    Group(Group),
}

/// How a group's grade follows from those of its members.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Policy {
    /// How scores are combined.
    pub aggregate: Aggregate,
    /// How verdicts are combined.
    pub verdict: VerdictRule,
    /// One accepted member makes the group accepted.
    pub accept_if_any: bool,
    /// Members after a rejected one do not count, and need not be run.
    pub stop_at_rejection: bool,
    /// The group does not count towards its parent's grade.
    pub ignored: bool,
    /// Groups that must be accepted in every test for this one to score.
    pub requires: Vec<String>,
    /// The best score, where the tests' points do not add up to it.
    pub maximum: Option<f64>,
    /// The score is scaled so that the best one is this.
    pub worth: Option<f64>,
}

/// A way to combine scores.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it")]
pub enum Aggregate {
    #[default]
    Sum,
    Average,
    Min,
    Max,
}

/// A way to combine verdicts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum VerdictRule {
    /// The worst rejection: RTE, MLE, TLE, OLE, WA, PE.
    #[default]
    WorstError,
    /// The first rejection.
    FirstError,
    /// Always accepted.
    AlwaysAccept,
}

/// A group's result.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Grade {
    /// The group's name.
    pub name: String,
    /// The verdict by the group's rule, which may accept a partial solution.
    pub verdict: Verdict,
    /// The score.
    pub score: f64,
    /// The best score.
    pub maximum: f64,
    /// The grades of the groups within it that count.
    pub groups: Vec<Grade>,
}

impl Group {
    /// A group with these members.
    pub fn new(name: impl Into<String>, members: Vec<Member>, policy: Policy) -> Self {
        Self { name: name.into(), members, policy }
    }

    /// The indices of all its tests, or only of those that count towards its grade.
    pub fn tests(&self, only_counted: bool) -> Vec<usize> {
        let of_member = |member: &Member| match member {
            Member::Test(index) => vec![*index],
            Member::Group(group) if only_counted && group.policy.ignored => Vec::new(),
            Member::Group(group) => group.tests(only_counted),
        };
        self.members.iter().flat_map(of_member).collect()
    }

    fn subgroups(&self) -> impl Iterator<Item = &Self> {
        self.members
            .iter()
            .filter_map(|member| if let Member::Group(group) = member { Some(group) } else { None })
    }

    fn find(&self, name: &str) -> Option<&Self> {
        if self.name == name {
            Some(self)
        } else {
            self.subgroups().find_map(|group| group.find(name))
        }
    }

    /// The groups that stop at a rejection, each as its own tests in order.
    pub(crate) fn runs_that_stop(&self) -> Vec<Vec<usize>> {
        let own = self.members.iter().filter_map(|member| {
            if let Member::Test(index) = member { Some(*index) } else { None }
        });
        let own = self.policy.stop_at_rejection.then(|| own.collect());
        own.into_iter().chain(self.subgroups().flat_map(Self::runs_that_stop)).collect()
    }

    pub(crate) fn grade(
        &self,
        root: &Self,
        tests: &[Test],
        judgements: &[Option<Judgement>],
    ) -> Grade {
        let (mut counted, mut best, mut groups, mut stopped) =
            (Vec::new(), Vec::new(), Vec::new(), false);
        for member in &self.members {
            let (result, maximum) = match member {
                Member::Test(index) => {
                    let options = &tests[*index].options;
                    let points = options.points.unwrap_or(0.0);
                    let score = |judgement: &Judgement| match judgement.award {
                        Some(Award::Points(given)) => given,
                        Some(Award::Share(share)) => points * share,
                        None if judgement.verdict.is_accepted() => points,
                        None => options.points_if_rejected,
                    };
                    (
                        judgements[*index]
                            .as_ref()
                            .map(|judgement| (judgement.verdict, score(judgement))),
                        points,
                    )
                }
                Member::Group(group) if group.policy.ignored => continue,
                Member::Group(group) => {
                    let mut grade = group.grade(root, tests, judgements);
                    let result = (Some((grade.verdict, grade.score)), grade.maximum);
                    grade.score = if stopped { 0.0 } else { grade.score };
                    groups.push(grade);
                    result
                }
            };
            best.push(maximum);
            counted.extend(result.filter(|_| !stopped));
            stopped |= self.policy.stop_at_rejection
                && match member {
                    Member::Test(index) => {
                        judgements[*index].as_ref().is_some_and(Judgement::settles_group)
                    }
                    Member::Group(_) => result.is_some_and(|(verdict, _)| !verdict.is_accepted()),
                };
        }
        let passed = |index: usize| {
            judgements[index].as_ref().is_some_and(|judgement| judgement.verdict.is_accepted())
        };
        let unlocked =
            root.requirements(self).iter().all(|group| group.tests(false).into_iter().all(passed));
        let (verdicts, scores): (Vec<_>, Vec<_>) = counted.into_iter().unzip();
        let score = if unlocked { self.policy.aggregate.of(&scores) } else { 0.0 };
        let maximum = self.policy.maximum.unwrap_or_else(|| self.policy.aggregate.of(&best));
        let scale =
            self.policy.worth.filter(|_| maximum > 0.0).map_or(1.0, |worth| worth / maximum);
        // Shares such as 100 / 3 must add up to the whole again.
        let scaled = |points: f64| (points * scale * 1e9).round() / 1e9;
        Grade {
            name: self.name.clone(),
            verdict: self.policy.combine(&verdicts),
            score: scaled(score),
            maximum: scaled(maximum),
            groups,
        }
    }

    /// The groups that `group` requires, and those that they do.
    fn requirements<'a>(&'a self, group: &'a Self) -> Vec<&'a Self> {
        let mut found = vec![group];
        let mut next = 0;
        while let Some(current) = found.get(next).copied() {
            for required in current.policy.requires.iter().filter_map(|name| self.find(name)) {
                if found.iter().all(|known| known.name != required.name) {
                    found.push(required);
                }
            }
            next += 1;
        }
        found.split_off(1)
    }
}

impl Aggregate {
    fn of(self, scores: &[f64]) -> f64 {
        let combined = scores.iter().copied().reduce(|left, right| match self {
            Self::Sum | Self::Average => left + right,
            Self::Min => left.min(right),
            Self::Max => left.max(right),
        });
        combined.map_or(0.0, |total| {
            if self == Self::Average { total / scores.len() as f64 } else { total }
        })
    }
}

impl Policy {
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
