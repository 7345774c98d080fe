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
    /// Where [`Self::golden`] keeps the files that it replaces, if they are someone's own work.
    /// Otherwise, or if that fails, they go to `.whorl-replaced` in the problem's folder.
    pub backup_folder: Option<PathBuf>,
    /// Whether a time limit that is not stated comes from new runs, and not from earlier ones.
    pub times_anew: bool,
    /// With any, the suite has only the tests whose names match, and no scores.
    pub patterns: Vec<String>,
    /// Folders of submissions, whose `input.txt` and `output.txt` are no tests of a plain folder.
    pub classes: Vec<PathBuf>,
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

    pub fn builder(&self) -> &Builder<'a> {
        &self.rulebook.builder
    }

    pub fn problem(&self) -> &'a Problem {
        self.builder().problem
    }

    pub fn rulebook(&self) -> &Rulebook<'a> {
        &self.rulebook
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
            let Some(derivation) = self.problem().derivation else {
                return self.builder().untimed_judge();
            };
            let tests = &self.loaded_suite()?.own_tests;
            time_limit::derived_judge(self.builder(), tests, derivation, self.times_anew)
        })
    }

    /// Builds a program, which messages call by its `role`. A solution gets all that the package
    /// says of it, such as included code.
    pub fn build(&self, role: &str, source: &Source) -> Result<Program, Error> {
        self.builder().build(role, source)
    }
}
