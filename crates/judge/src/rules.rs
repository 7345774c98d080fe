//! What a program is judged by.

use std::time::Duration;

use whorl_checker::{Comparison, Focus};
use whorl_runner::Limits;

use crate::{Data, Program};

/// How a checker, an interactor or an input validator is called, and what its exit code means.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Convention {
    /// `check INPUT OUTPUT ANSWER`; 0 accepts.
    #[default]
    Testlib,
    /// `check INPUT ANSWER FEEDBACK/ < OUTPUT`; 42 accepts and 43 rejects.
    Icpc,
}

/// Finds the case of an input to which a line of its answer belongs.
type CaseFinder = fn(&[u8], usize) -> Option<Focus>;

/// What holds for all tests of a problem.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Rules {
    /// A solution's limits.
    pub limits: Limits,
    /// Used when there is no checker and no interactor.
    pub comparison: Comparison,
    /// All of them must accept.
    pub checkers: Vec<Program>,
    /// Makes the problem interactive. Checkers then get the file that it writes.
    pub interactor: Option<Program>,
    /// That of the checkers and the interactor.
    pub convention: Convention,
    /// The time that a checker or an input validator has.
    pub checker_time: Duration,
    /// A file that holds the input, besides the standard input.
    pub input_file: Option<String>,
    /// A file that takes the place of the standard output.
    pub output_file: Option<String>,
    /// Lets a diff name the case within a test.
    pub case_finder: Option<CaseFinder>,
    /// The width of diffs.
    pub width: usize,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            limits: Limits::default(),
            comparison: Comparison::default(),
            checkers: Vec::new(),
            interactor: None,
            convention: Convention::default(),
            checker_time: Duration::from_secs(10),
            input_file: None,
            output_file: None,
            case_finder: None,
            width: 100,
        }
    }
}

/// What a package sets for single tests.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct TestOptions {
    /// For the solution.
    pub arguments: Vec<String>,
    /// For the checkers and the interactor.
    pub checker_arguments: Vec<String>,
    /// For the input validators, by name; the name `""` stands for all of them.
    pub validator_arguments: Vec<(String, Vec<String>)>,
    /// In place of [`Rules::comparison`].
    pub comparison: Option<Comparison>,
    /// Put into the solution's folder.
    pub files: Vec<(String, Data)>,
    /// What the test scores when it is accepted, where the problem has scores.
    pub points: Option<f64>,
    /// What it scores otherwise.
    pub points_if_rejected: f64,
}

/// One input to evaluate a program on.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Case<'a> {
    /// The input.
    pub input: &'a [u8],
    /// Without an answer, only crashes, limits and an interactor can reject.
    pub answer: Option<&'a [u8]>,
    /// The test's own settings.
    pub options: Option<&'a TestOptions>,
    /// In place of the problem's time limit.
    pub time_limit: Option<Duration>,
    /// Asked now and then whether to cancel the run.
    pub unwanted: &'a (dyn Fn() -> bool + Sync),
}

impl<'a> Case<'a> {
    /// A case with no settings of its own.
    pub fn new(input: &'a [u8], answer: Option<&'a [u8]>) -> Self {
        Self { input, answer, options: None, time_limit: None, unwanted: &|| false }
    }

    pub(crate) fn checker_arguments(&self) -> &'a [String] {
        self.options.map_or(&[], |options| &options.checker_arguments)
    }
}
