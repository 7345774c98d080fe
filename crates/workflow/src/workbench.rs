//! A problem together with a runner: its rulebook, its tests and its judge.

use std::path::PathBuf;
use std::sync::OnceLock;

use whorl_judge::{Judge, Program, Suite, Test};
use whorl_package::{Error, Problem};
use whorl_runner::{Runner, Source};

use crate::builder::{Builder, once};
use crate::rulebook::Rulebook;
use crate::suite::{self, LoadedSuite};
use crate::time_limit;

/// Builds a problem's programs and finds its tests, each when it is first needed.
pub struct Workbench<'a> {
    rulebook: Rulebook<'a>,
    suite: OnceLock<LoadedSuite>,
    judge: OnceLock<Judge<'a>>,
    pub backup_folder: Option<PathBuf>,
    times_anew: bool,
    patterns: Vec<String>,
    classes: Vec<PathBuf>,
}

impl<'a> Workbench<'a> {
    /// `jobs` is how many programs may run at the same time.
    pub fn new(problem: &'a Problem, runner: &'a Runner, jobs: usize) -> Self {
        let rulebook = Rulebook::new(Builder::new(problem, runner, jobs.max(1)));
        Self {
            rulebook,
            suite: OnceLock::new(),
            judge: OnceLock::new(),
            backup_folder: None,
            times_anew: false,
            patterns: Vec::new(),
            classes: Vec::new(),
        }
    }

    /// Has [`Self::golden`] keep the files that it replaces in this folder, where they are someone's
    /// own work. Otherwise, or if that fails, they go to `.whorl-replaced` in the problem's folder.
    pub fn backing_up_to(self, folder: PathBuf) -> Self {
        Self { backup_folder: Some(folder), ..self }
    }

    /// Has a time limit that is not stated derived from new runs, and not from those of an earlier one.
    pub fn timing_anew(self) -> Self {
        Self { times_anew: true, ..self }
    }

    /// Has the suite hold only the tests whose names match one of these, if there are any. It then
    /// has no scores.
    pub fn choosing(self, patterns: Vec<String>) -> Self {
        Self { patterns, ..self }
    }

    /// Has a plain folder's suite leave out what lies in these folders of submissions, where
    /// students have their own `input.txt` and `output.txt`.
    pub fn apart_from(self, classes: Vec<PathBuf>) -> Self {
        Self { classes, ..self }
    }

    pub fn builder(&self) -> &Builder<'a> {
        &self.rulebook.builder
    }

    pub fn problem(&self) -> &'a Problem {
        self.builder().problem
    }

    pub fn rulebook(&self) -> &Rulebook<'a> {
        &self.rulebook
    }

    pub fn jobs(&self) -> usize {
        self.builder().jobs
    }

    /// What the user should know, and has not been told by an earlier call.
    pub fn take_warnings(&self) -> Vec<String> {
        self.builder().take_warnings()
    }

    /// The tests, with those that stress tests have saved after them. There is at least one.
    pub fn suite(&self) -> Result<&Suite, Error> {
        Ok(&self.loaded_suite()?.suite)
    }

    /// The problem's tests, whichever were chosen, without the saved cases.
    pub fn own_tests(&self) -> Result<&[Test], Error> {
        Ok(&self.loaded_suite()?.own_tests)
    }

    /// Says which tests the suite lacks since they are other solutions', or that some may be.
    pub fn left_out(&self) -> Result<Option<&str>, Error> {
        Ok(self.loaded_suite()?.left_out.as_deref())
    }

    fn loaded_suite(&self) -> Result<&LoadedSuite, Error> {
        once(&self.suite, || suite::load(&self.rulebook, &self.patterns, &self.classes))
    }

    /// The judge. Where a package states no time limit, its submissions are timed to derive one.
    pub fn judge(&self) -> Result<&Judge<'a>, Error> {
        once(&self.judge, || {
            self.problem().require_known_rules()?;
            let Some(derivation) = self.problem().derivation else { return self.untimed_judge() };
            let tests = &self.loaded_suite()?.own_tests;
            time_limit::derived_judge(self.builder(), tests, derivation, self.times_anew)
        })
    }

    /// A judge for work that does not need the real time limit, such as answering an input.
    pub fn untimed_judge(&self) -> Result<Judge<'a>, Error> {
        self.builder().untimed_judge()
    }

    /// A judge without the jury's programs, for runs whose outputs are not judged.
    pub fn judge_of_runs(&self) -> Judge<'a> {
        self.builder().judge_of_runs()
    }

    /// Builds a program, which messages call by its `role`. A solution gets all that the package
    /// says of it, such as included code.
    pub fn build(&self, role: &str, source: &Source) -> Result<Program, Error> {
        self.builder().build(role, source)
    }
}
