//! Every student's result on every problem, in brief.

use std::collections::HashSet;

use whorl_classroom::{Class, Handin, Student};
use whorl_judge::{Judge, Judgement, Outcome, Suite};
use whorl_package::Problem;
use whorl_workflow::Workbench;

use super::Row;
use super::score::Score;

pub(crate) struct Gradebook<'a> {
    pub class: &'a Class,
    pub columns: Vec<Column>,
    /// By student, and then by problem.
    rows: Vec<Vec<Row>>,
}

pub(crate) struct Column {
    /// As it is, so not printable.
    pub name: String,
    pub heading: String,
    /// Whether it has no scores of its own, and each test that is passed earns a point.
    pub counts_tests: bool,
    /// The indices of the tests that earn one then, which saved cases do not.
    earning: Vec<usize>,
    /// That of a program that earns nothing, if there are scores.
    pub least: Option<Score>,
}

/// One program's whole results, which last only until the next is judged.
pub(crate) struct Marked<'a> {
    pub problem: usize,
    pub student: usize,
    pub handin: &'a Handin,
    pub row: &'a Row,
    /// `None` after a fault of the jury or the machine.
    pub outcome: Option<&'a Outcome>,
    pub suite: &'a Suite,
    pub judge: &'a Judge<'a>,
    pub description: &'a Problem,
}

impl Column {
    pub(crate) fn new(bench: &Workbench, may_count_tests: bool) -> anyhow::Result<Self> {
        let name = &bench.problem().name;
        let suite = bench.suite()?;
        let scored_names: HashSet<_> = bench.own_tests()?.iter().map(|test| &test.name).collect();
        let mut column = Self {
            name: name.to_owned(),
            heading: super::heading(name, suite, bench.judge()?),
            counts_tests: may_count_tests && suite.scoring.is_none(),
            earning: (0..suite.tests.len())
                .filter(|&index| scored_names.contains(&suite.tests[index].name))
                .collect(),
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

impl<'a> Gradebook<'a> {
    pub(crate) fn new(class: &'a Class) -> Self {
        let empty = |count: usize| Vec::from_iter((0..count).map(|_| Row::default()));
        let rows = class.students.iter().map(|student| empty(student.work.len())).collect();
        Self { class, columns: Vec::new(), rows }
    }

    pub(crate) fn set(&mut self, problem: usize, student: usize, row: Row) {
        self.rows[student][problem] = row;
    }

    pub(crate) fn row(&self, problem: usize, student: usize) -> &Row {
        &self.rows[student][problem]
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = &Row> {
        self.rows.iter().flatten()
    }

    pub(super) fn lines(&self) -> impl Iterator<Item = (&'a Student, &[Row])> {
        self.class.students.iter().zip(self.rows.iter().map(Vec::as_slice))
    }

    pub(super) fn has_several_problems(&self) -> bool {
        self.columns.len() > 1
    }

    /// A problem with nothing to judge adds 0. There is no total where one is not judged for a
    /// fault that is not the student's, or where lower scores are better on only some.
    pub(super) fn total(&self, rows: &[Row]) -> Option<Score> {
        if let [only] = rows {
            return only.score;
        }
        let mut total = Score { earned: Some(0.0), best: Some(0.0), lower_is_better: false };
        for (row, column) in rows.iter().zip(&self.columns) {
            let score = row.score.or(column.least)?;
            if row.is_fault || row.is_unsettled || score.lower_is_better {
                return None;
            }
            total.earned = total.earned.zip(score.earned).map(|(sum, more)| sum + more);
            total.best = total.best.zip(score.best).map(|(sum, more)| sum + more);
        }
        Some(total)
    }

    /// A text about one problem, with its name if there are several.
    pub(super) fn about(&self, problem: usize, text: &str) -> String {
        match self.columns.get(problem) {
            Some(column) if self.has_several_problems() => format!("{}: {text}", column.name),
            _ => text.to_owned(),
        }
    }

    /// What the teacher should look at before trusting a student's marks. It is not printable.
    pub(super) fn remarks(&self, student: &Student, rows: &[Row]) -> Vec<String> {
        let of_rows = rows.iter().enumerate().flat_map(|(problem, row)| {
            row.remarks().into_iter().map(move |remark| self.about(problem, &remark))
        });
        student.notes.iter().cloned().chain(of_rows).collect()
    }
}
