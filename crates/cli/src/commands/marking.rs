//! Judging the students of a class on each problem, and handing the results to the reports.

use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Context;
use whorl_classroom::{Class, CounterexampleSearch, Work};
use whorl_fuzzer::Failure;
use whorl_judge::{Coverage, Outcome, Suite};
use whorl_package::Problem;
use whorl_runner::Source;
use whorl_workflow::{Batch, Entry, Judged, Step, Workbench};

use crate::arguments::Judge;
use crate::progress::Progress;
use crate::report::{
    self, Column, FeedbackPages, Gradebook, HtmlReport, JsonReport, Marked, Row, Submission,
};
use crate::setup::{was_interrupted, working};
use crate::{Status, command_line, terminal};

const TRACEABLE_BYTES: u64 = 500;

pub(super) struct Marking<'a> {
    arguments: &'a Judge,
    class: &'a Class,
    /// Otherwise there is one table for all.
    in_detail: bool,
    book: Gradebook<'a>,
    json: Option<JsonReport>,
    html: Option<HtmlReport>,
    feedback: Option<FeedbackPages>,
}

impl<'a> Marking<'a> {
    pub(super) fn new(
        arguments: &'a Judge,
        class: &'a Class,
        in_detail: bool,
    ) -> anyhow::Result<Self> {
        let grading = &arguments.grading;
        if grading.feedback.is_some() && arguments.running.no_sandbox {
            terminal::warn(
                "without the sandbox, a program can read a hidden test and print it on a visible one",
            );
        }

        Ok(Self {
            arguments,
            class,
            in_detail,
            book: Gradebook::new(class),
            json: arguments.json.then(|| JsonReport::new(arguments.verbose)).transpose()?,
            html: grading.html.as_ref().map(|_| HtmlReport::new()).transpose()?,
            feedback: grading.feedback.as_ref().map(|_| FeedbackPages::new()).transpose()?,
        })
    }

    pub(super) fn prepare<'b>(
        bench: &'b Workbench,
    ) -> anyhow::Result<(&'b Suite, &'b whorl_judge::Judge<'b>)> {
        working(bench, "preparing the problem", |_| Ok((bench.suite()?, bench.judge()?)))
    }

    pub(super) fn judge_problem(
        &mut self,
        bench: &Workbench,
        problem: usize,
    ) -> anyhow::Result<()> {
        self.judge(bench, problem, &Vec::from_iter(0..self.class.students.len()))
    }

    pub(super) fn judge_student(
        &mut self,
        bench: &Workbench,
        student: usize,
    ) -> anyhow::Result<()> {
        self.judge(bench, 0, &[student])
    }

    pub(super) fn note_fault(&mut self, student: usize, entry: &Entry, reason: &str) {
        let row = Row::of_fault(entry, reason);
        self.json
            .iter_mut()
            .for_each(|json| json.add_not_judged(&row, &self.class.students[student], None));
        self.book.set(0, student, row);
    }

    fn judge(
        &mut self,
        bench: &Workbench,
        problem: usize,
        students: &[usize],
    ) -> anyhow::Result<()> {
        let (suite, judge) = Self::prepare(bench)?;
        bench.left_out()?.into_iter().for_each(terminal::note);
        let class = self.class;
        let batch = self.batch(suite);
        let gives_marks = !self.in_detail || self.arguments.grading.gives_marks();
        let counts_tests = gives_marks && batch.coverage == Coverage::All && batch.shard.is_whole();
        let column = Column::new(bench, counts_tests)?;
        self.html.iter_mut().for_each(|html| html.begin_problem(&column, suite));

        let searcher = if self.feedback.is_some() { prepare_search(bench, suite) } else { None };
        self.feedback.iter().for_each(|_| terminal::note(&visible_tests(bench.problem(), suite)));
        let mut handers = Vec::new();
        let mut entries = Vec::new();
        for &student in students {
            match &class.students[student].work[problem] {
                Work::Program(handin) => {
                    handers.push((student, &**handin));
                    entries.push(handin.entry.clone());
                }
                work => {
                    let reason = work.lack().unwrap_or_default();
                    let mut row = Row::of_nothing(&class.students[student], reason, suite);
                    row.is_unsettled = matches!(work, Work::Unsettled(_));
                    let student_itself = &class.students[student];
                    self.json.iter_mut().for_each(|json| {
                        json.add_not_judged(&row, student_itself, Some(&column.name))
                    });
                    self.book.set(problem, student, row);
                }
            }
        }

        let mut detailed = None;
        let mut done = 0;
        let outcome = working(bench, "compiling", |progress| {
            let tested = AtomicUsize::new(0);
            let show = |step| show_step(progress, step, &entries, suite, &tested);
            bench.judge_all(suite, &entries, batch, &show, |index, judged: Judged| {
                tested.store(0, Ordering::Relaxed);
                let (student, handin) = handers[index];
                let outcome = if self.in_detail { Ok(judged.outcome?) } else { judged.outcome };
                let row = Row::new(handin, &outcome, judged.reused, suite, &column);
                let marked = Marked {
                    problem,
                    student,
                    handin,
                    row: &row,
                    outcome: outcome.as_ref().ok(),
                    suite,
                    judge,
                    description: bench.problem(),
                };
                self.record(&marked, &column, searcher.as_ref())?;
                self.book.set(problem, student, row);
                done += 1;
                if self.in_detail && !self.arguments.json {
                    detailed =
                        outcome.ok().map(|outcome| (student, outcome, judged.compiler_warnings));
                }
                anyhow::Ok(())
            })
        });

        if outcome.is_err() && !self.in_detail && was_interrupted() {
            let all = entries.len();
            terminal::note(&format!(
                "{done} of {all} submissions are judged; the same command goes on from there"
            ));
        }

        outcome?;
        if let Some((student, outcome, compiler_warnings)) = &detailed {
            report::tell_warnings(compiler_warnings.as_deref());
            let is_sole = self.arguments.sources.len() == 1;
            Submission {
                row: self.book.row(problem, *student),
                notes: &class.students[*student].notes,
                passed_over: if is_sole { &class.passed_over } else { &[] },
                outcome,
                suite,
                judge,
                shrinking_command: shrinking_command(outcome, suite, bench.problem())
                    .filter(|_| is_sole),
                is_verbose: self.arguments.verbose,
            }
            .print(&column.heading)?;
        }

        self.book.columns.truncate(problem);
        self.book.columns.push(column);
        Ok(())
    }

    fn record(
        &mut self,
        marked: &Marked,
        column: &Column,
        searcher: Option<&CounterexampleSearch>,
    ) -> anyhow::Result<()> {
        if let Some(json) = &mut self.json {
            json.add(marked, &self.class.students[marked.student], &column.name)?;
        }

        if let Some(html) = &mut self.html {
            html.add(marked)?;
        }

        if let Some(feedback) = &mut self.feedback {
            let found = match searcher {
                Some(search) if marked.row.failed_test.is_some() => {
                    counterexample(search, &marked.handin.entry.source)?
                }
                _ => None,
            };
            feedback.add(marked, found.as_ref())?;
        }
        Ok(())
    }

    fn batch(&self, suite: &Suite) -> Batch {
        let arguments = self.arguments;
        let mut batch = Batch {
            coverage: Coverage::All,
            shard: Default::default(),
            remember: false,
            reuse: false,
        };
        // A total needs every problem's score, and a student every verdict.
        let needs_all = arguments.problems.len() > 1 || arguments.grading.feedback.is_some();
        batch.coverage =
            if arguments.all || needs_all { Coverage::All } else { Coverage::UntilRejection };
        batch.shard = arguments.shard.unwrap_or_default();
        if batch.shard.index(0) >= suite.tests.len() as u64 {
            terminal::warn("this shard has no tests, so it only compiles");
        }
        batch.remember = !self.in_detail;
        // Stored results have no streams.
        batch.reuse = !self.in_detail && !arguments.grading.fresh && !arguments.verbose;
        batch
    }

    pub(super) fn finish(self) -> anyhow::Result<Status> {
        let book = &self.book;
        let grading = &self.arguments.grading;
        if let Some(path) = &grading.csv {
            report::write_csv(path, book).with_context(|| path.display().to_string())?;
        }

        if let Some((html, path)) = self.html.zip(grading.html.as_ref()) {
            html.write(path, book).with_context(|| path.display().to_string())?;
        }

        if let Some((pages, folder)) = self.feedback.zip(grading.feedback.as_ref()) {
            terminal::note(
                &pages.write(folder, book).with_context(|| folder.display().to_string())?,
            );
        }

        match self.json {
            Some(json) => json.print(book)?,
            None if !self.in_detail => report::print_class(book)?,
            None => {}
        }

        let status_of = |row: &Row| {
            if row.is_fault { Status::Fault } else { Status::fine_if(row.is_accepted()) }
        };
        let of_owners = Status::fine_if(!self.class.is_unsettled());
        Ok(book.rows().map(status_of).fold(of_owners, Status::max))
    }
}

/// Says why, if there will be no small failing inputs.
fn prepare_search<'b, 'a>(
    bench: &'b Workbench<'a>,
    suite: &Suite,
) -> Option<CounterexampleSearch<'b, 'a>> {
    let search = working(bench, "preparing the search for failing inputs", |_| {
        CounterexampleSearch::new(bench, suite)
    });
    if let Err(error) = &search {
        let name = &bench.problem().name;
        terminal::note(&format!("feedback on {name} has no small failing inputs: {error}"));
    }
    search.ok()
}

/// A fault of the jury costs only this input, and gets a warning.
fn counterexample(
    search: &CounterexampleSearch,
    source: &Source,
) -> anyhow::Result<Option<Failure>> {
    match search.search(source) {
        Err(error) if !was_interrupted() => {
            terminal::warn(format!("a search for a small failing input was given up: {error}"));
            Ok(None)
        }
        found => Ok(found?),
    }
}

/// So that the teacher sees one that should have stayed hidden.
fn visible_tests(problem: &Problem, suite: &Suite) -> String {
    let names = Vec::from_iter(
        suite.tests.iter().filter(|test| problem.shows(test)).map(|test| &*test.name),
    );
    let shown = if names.is_empty() { "no test".to_owned() } else { names.join(", ") };
    format!("feedback on {} shows {shown}", problem.name)
}

/// For a failure on a test that is too large to trace.
fn shrinking_command(outcome: &Outcome, suite: &Suite, problem: &Problem) -> Option<String> {
    let Outcome::Judged(results) = outcome else { return None };
    let (index, judgement) = results.first_rejection()?;
    let test = &suite.tests[index];
    if test.input.size() <= TRACEABLE_BYTES {
        return None;
    }

    // A file that is unpacked or generated has no path that lasts.
    let file = test
        .input
        .path()
        .filter(|path| path.is_relative())
        .map(|path| path.strip_prefix(".").unwrap_or(path));
    let input = file.map_or(test.name.clone(), |file| file.display().to_string());
    Some(command_line::shrinking(
        &input,
        judgement.verdict.is_about_output() && !problem.gives_answers(),
    ))
}

fn show_step(
    progress: &Progress,
    step: Step,
    entries: &[Entry],
    suite: &Suite,
    tested: &AtomicUsize,
) {
    let name = |index: usize| match entries.len() {
        1 => entries[index].name.clone(),
        all => format!("[{}/{all}] {}", index + 1, entries[index].name),
    };
    match step {
        Step::Compiling(index) => progress.set(|| format!("compiling {}", name(index))),
        Step::Tested(index) => progress.set(|| {
            format!(
                "{}: test {} of {}",
                name(index),
                tested.fetch_add(1, Ordering::Relaxed) + 1,
                suite.tests.len()
            )
        }),
    }
}
