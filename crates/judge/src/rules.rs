//! What a program is judged by.

use std::sync::LazyLock;
use std::time::Duration;

use whorl_checker::Comparison;
use whorl_runner::{Key, Limits, Listener};

use crate::{Data, Error, Program, Slip};

/// How a checker, an interactor or an input validator is called, and what its exit code means.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Convention {
    /// `check INPUT OUTPUT ANSWER`; 0 accepts.
    #[default]
    Testlib,
    /// `check INPUT ANSWER FEEDBACK/ < OUTPUT`; 42 accepts and 43 rejects.
    Icpc,
    /// `check INPUT ANSWER OUTPUT` prints a share from 0 to 1. An interactor is a manager, which talks
    /// through named pipes, and a validator gets the input's file.
    Cms,
}

/// How a checker or an interactor gives a score that has no bound, in place of an answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scorer {
    /// By testlib's `points`.
    Points,
    /// `vis INPUT OUTPUT` prints `Score = N`, as in AtCoder's heuristic contests.
    Printing,
}

/// How often a solution is run on one test. Its limits hold for each run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Passes {
    #[default]
    One,
    /// Again whenever an ICPC validator writes `nextpass.in`, up to this many times in all.
    OnRequest(u32),
    /// Twice: the file that the testlib interactor writes in the first run is the input of the second.
    Twice {
        /// Whether the interactor takes part in the second run too.
        talks_again: bool,
    },
}

/// What one run leaves to the next.
#[derive(Debug, Clone, Default)]
pub(crate) struct Handover {
    pub input: Vec<u8>,
    /// The validator's other feedback files.
    pub feedback: Vec<(String, Vec<u8>)>,
}

/// What holds for all tests of a problem.
#[derive(Debug, Clone)]
pub struct Rules {
    pub limits: Limits,
    /// Used when there is no checker and no interactor.
    pub comparison: Comparison,
    /// All of them must accept.
    pub checkers: Vec<Program>,
    /// Makes the problem interactive. Checkers then get the file that it writes.
    pub interactor: Option<Program>,
    /// Whether the solution talks to it through named pipes that it gets as arguments, as old stubs
    /// for CMS do.
    pub solution_opens_pipes: bool,
    /// That of the checkers and the interactor.
    pub convention: Convention,
    pub scorer: Option<Scorer>,
    /// How often a solution is run on each test.
    pub passes: Passes,
    /// The time that a checker or an input validator has.
    pub checker_time: Duration,
    /// The memory that each of them has, in MiB.
    pub checker_memory_mib: u64,
    /// A file that holds the input, besides the standard input.
    pub input_file: Option<String>,
    /// A file that takes the place of the standard output.
    pub output_file: Option<String>,
    /// Whether a solution that does not write it may print instead.
    pub files_are_optional: bool,
    /// The slips with which a right answer is accepted.
    pub forgiven: Vec<Slip>,
}

impl Rules {
    /// Whether the jury's programs can judge a solution on an input that has no answer.
    pub fn needs_no_answers(&self) -> bool {
        self.interactor.is_some() || self.passes != Passes::One
    }

    /// A hash of all that can change a verdict.
    pub fn key(&self) -> Key {
        let Self {
            limits,
            comparison,
            checkers,
            interactor,
            solution_opens_pipes,
            convention,
            scorer,
            passes,
            checker_time,
            checker_memory_mib,
            input_file,
            output_file,
            files_are_optional,
            forgiven,
        } = self;

        Key::new("rules")
            .with(&(limits, comparison, input_file, output_file, files_are_optional, forgiven))
            .with(&(
                checkers,
                interactor,
                solution_opens_pipes,
                convention,
                scorer,
                passes,
                checker_time,
                checker_memory_mib,
            ))
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            limits: Limits::default(),
            comparison: Comparison::default(),
            checkers: Vec::new(),
            interactor: None,
            solution_opens_pipes: false,
            convention: Convention::default(),
            scorer: None,
            passes: Passes::One,
            checker_time: Duration::from_secs(10),
            checker_memory_mib: 2048,
            input_file: None,
            output_file: None,
            files_are_optional: false,
            forgiven: Vec::new(),
        }
    }
}

/// What a package sets for single tests.
#[derive(Debug, Clone, Default)]
pub struct TestOptions {
    pub arguments: Vec<String>,
    /// For the checkers and the interactor.
    pub checker_arguments: Vec<String>,
    /// For the checkers alone: testlib's interactors refuse `--testset` and `--group`.
    pub checker_only_arguments: Vec<String>,
    /// The index of the one checker that is asked, where not all are.
    pub only_checker: Option<usize>,
    /// For the input validators, by name; the name `""` stands for all of them.
    pub validator_arguments: Vec<(String, Vec<String>)>,
    /// Where a package lists them, all runs of the input validators: each a name with arguments.
    pub validator_calls: Option<Vec<(String, Vec<String>)>>,
    /// The subtasks that it is in. A validator that [takes a group](crate::Validator::taking_group)
    /// is asked once for each.
    pub groups: Vec<String>,
    /// In place of [`Rules::comparison`].
    pub comparison: Option<Comparison>,
    /// In place of the problem's time limit.
    pub time_limit: Option<Duration>,
    /// In place of its memory limit, in MiB.
    pub memory_mib: Option<u64>,
    /// Put into the folder of the solution, and of the input validators.
    pub files: Vec<(String, Data)>,
    /// The files that the solution must leave there, each with its right content.
    pub written: Vec<(String, Data)>,
    /// The one that is right, where the test states it.
    pub exit_code: Option<u8>,
    /// As [`whorl_runner::Run::is_of_calls`].
    pub is_of_calls: bool,
    /// What the test scores when it is accepted, where the problem has scores.
    pub points: Option<f64>,
    /// What it scores otherwise.
    pub points_if_rejected: f64,
    /// What a checker gives a wholly right output, where that is not [`Self::points`].
    pub full_marks: Option<f64>,
    /// Whether a testlib program's message decides, as on Hydro, and not its exit code.
    pub is_judged_by_message: bool,
    /// What an ICPC checker may say of the score.
    pub score_files: ScoreFiles,
}

/// What `score.txt` and `score_multiplier.txt` may hold. Anything else is a fault of the jury.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum ScoreFiles {
    /// At most the test's points. After a rejection they are not read.
    #[default]
    UpToPoints,
    /// The same, and they must not come with a rejection.
    UpToPointsIfAccepted,
    /// `score.txt` comes with every acceptance and no rejection, and has no upper bound.
    Unbounded,
    /// `score.txt` may hold any number.
    AnyNumber,
    /// They must not be written.
    Forbidden,
    /// They are not read.
    Ignored,
}

/// One input to evaluate a program on.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub input: &'a [u8],
    /// Without an answer, only crashes, limits and an interactor can reject.
    pub answer: Option<&'a [u8]>,
    /// Without an answer, the checkers are asked all the same, and get the output in its place.
    pub checks_without_answer: bool,
    /// The answer is that of the problem's own solution, so a warm session asks no checker about its like.
    pub is_answer_trusted: bool,
    /// Then the standard output counts where [`Rules::output_file`] is not written, and
    /// [`TestOptions::written`] is not compared.
    pub is_for_reference: bool,
    /// The test's own settings.
    pub options: Option<&'a TestOptions>,
    /// In place of the problem's time limit, and of the test's.
    pub time_limit: Option<Duration>,
    /// Asked now and then whether to cancel the run.
    pub unwanted: &'a (dyn Fn() -> bool + Sync),
    /// Hears the conversation with an interactor.
    pub listener: Listener<'a>,
    /// Beside other runs too, it gets no time beyond the limit.
    pub is_stopped_at_limit: bool,
    /// Nothing is gained by running it beside others first.
    pub(crate) runs_alone: bool,
    /// Whether a text is a line of some test's answer, and so no prompt.
    pub(crate) is_answer: IsAnswer<'a>,
    /// From the pass before this one.
    pub(crate) handover: Option<&'a Handover>,
}

impl<'a> Case<'a> {
    pub fn new(input: &'a [u8], answer: Option<&'a [u8]>) -> Self {
        Self {
            input,
            answer,
            checks_without_answer: false,
            is_answer_trusted: false,
            is_for_reference: false,
            options: None,
            time_limit: None,
            unwanted: &|| false,
            listener: &|_, _| {},
            is_stopped_at_limit: false,
            runs_alone: false,
            is_answer: &|_| false,
            handover: None,
        }
    }

    pub fn with_options(self, options: &'a TestOptions) -> Self {
        Self { options: Some(options), ..self }
    }

    pub(crate) fn options(&self) -> &'a TestOptions {
        static NONE: LazyLock<TestOptions> = LazyLock::new(TestOptions::default);
        self.options.unwrap_or(&NONE)
    }
}

impl TestOptions {
    /// Whether it asks for more than an output, so that it holds for its own input only.
    pub fn has_effects(&self) -> bool {
        !self.written.is_empty() || self.exit_code.is_some()
    }

    /// Whether the solution is started otherwise than with an input alone.
    pub fn changes_start(&self) -> bool {
        !self.arguments.is_empty() || !self.files.is_empty() || self.is_of_calls
    }

    /// Whether more is checked than what a program prints for its input.
    pub fn is_exercise(&self) -> bool {
        self.has_effects() || self.is_of_calls
    }

    /// Whether a new input could not be run or checked in the same way.
    pub fn has_own_terms(&self) -> bool {
        self.changes_start() || self.has_effects()
    }

    pub(crate) fn load_files(&self) -> Result<Vec<(&str, Vec<u8>)>, Error> {
        self.files.iter().map(|(name, data)| Ok((name.as_str(), data.load_raw()?))).collect()
    }
}

/// Whether a text is a line of some test's answer.
pub(crate) type IsAnswer<'a> = &'a (dyn Fn(&str) -> bool + Sync);
