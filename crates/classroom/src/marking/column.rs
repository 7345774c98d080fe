//! One problem of a gradebook, and what a program earns on it.

use std::collections::HashSet;

use whorl_judge::{Grade, Judgement, Suite};
use whorl_package::Error;
use whorl_workflow::Workbench;

pub struct Column {
    /// As it is, so not printable.
    pub name: String,
    pub heading: String,
    /// Whether it has no scores of its own, and each test that is passed earns a point.
    pub counts_tests: bool,
    /// The indices of the tests that earn one then, which saved cases do not.
    earning: Vec<usize>,
    /// That of a program that earns nothing, if there are scores.
    pub(super) least: Option<Score>,
}

#[derive(Clone, Copy)]
pub struct Score {
    /// `None` for a submission without a score where 0 would be a good one.
    pub earned: Option<f64>,
    /// `None` where scores have no bound.
    pub best: Option<f64>,
    pub lower_is_better: bool,
}

impl Column {
    pub(super) fn new(
        bench: &Workbench,
        heading: String,
        may_count_tests: bool,
    ) -> Result<Self, Error> {
        let suite = bench.suite()?;
        let own_names: HashSet<_> = bench.own_tests()?.iter().map(|test| &test.name).collect();
        let is_own = |index: &usize| own_names.contains(&suite.tests[*index].name);
        let mut column = Self {
            name: bench.problem().name.clone(),
            heading,
            counts_tests: may_count_tests && suite.scoring.is_none(),
            earning: (0..suite.tests.len()).filter(is_own).collect(),
            least: Score::nothing(suite),
        };
        column.least = column.score_by_tests(&[]).or(column.least);
        Ok(column)
    }

    pub(super) fn score_by_tests(&self, judgements: &[Option<Judgement>]) -> Option<Score> {
        let judged = self.earning.iter().filter_map(|&index| judgements.get(index)?.as_ref());
        let passed = judged.filter(|judgement| judgement.verdict.is_accepted()).count();
        self.counts_tests.then_some(Score {
            earned: Some(passed as f64),
            best: Some(self.earning.len() as f64),
            lower_is_better: false,
        })
    }
}

impl Score {
    pub fn of(grade: &Grade) -> Self {
        let has_none = grade.is_void && grade.lower_is_better;
        Self {
            earned: (!has_none).then_some(grade.score),
            best: grade.maximum.is_finite().then_some(grade.maximum),
            lower_is_better: grade.lower_is_better,
        }
    }

    /// That of a submission which does not compile, if the problem has scores.
    fn nothing(suite: &Suite) -> Option<Self> {
        let lower_is_better = suite.scoring.as_ref()?.policy.lower_is_better;
        Some(Self {
            earned: (!lower_is_better).then_some(0.0),
            best: suite.best_score().filter(|best| best.is_finite()),
            lower_is_better,
        })
    }
}
