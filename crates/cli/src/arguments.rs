//! The command line. Doc comments here are the text of `--help`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};
use whorl_checker::Mode;
use whorl_judge::{Convention, Shard};

/// Judge contest submissions, stress-test solutions and regenerate golden test data
#[derive(Parser)]
#[command(name = "whorl", version, max_term_width = 100)]
#[command(
    after_help = "Exit status: 0 all is well, 1 something was rejected, 2 wrong usage or a fault of the jury."
)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Compile submissions, run them on a problem's tests and give verdicts
    #[command(
        after_help = "Examples:\n  whorl judge -p coil sol.cpp\n  whorl judge -p homework class.zip --all --csv marks.csv --html report.html"
    )]
    Judge(Judge),
    /// Search random inputs for one that a solution fails on, and shrink it
    #[command(
        after_help = "With no spec and no generator, inputs are guessed from the problem's tests and checked by its validators.\n\nExamples:\n  whorl stress sol.cpp --brute brute.py\n  whorl stress sol.cpp --brute brute.py --spec 'n: 1..2e5; a[n]: 1..1e9'\n  whorl stress sol.cpp --brute brute.py --gen gen.py\n  whorl stress -p gstar sol.cpp"
    )]
    Stress(Stress),
    /// Reduce an input that a solution fails on
    #[command(
        after_help = "Examples:\n  whorl shrink sol.cpp big.in --brute other.cpp\n  whorl shrink -p package.zip sol.cpp secret/17"
    )]
    Shrink(Shrink),
    /// Guess a spec from inputs, and print it for editing
    #[command(
        after_help = "Examples:\n  whorl infer 1.in 2.in > in.spec\n  whorl infer -p package.zip"
    )]
    Infer(Infer),
    /// Compare an output with the expected one, and show the difference
    #[command(
        after_help = "Examples:\n  whorl check 1.ans out.txt --tolerance 1e-6\n  ./sol < 1.in | whorl check 1.ans -"
    )]
    #[command(
        override_usage = "whorl check [OPTIONS] EXPECTED ACTUAL\n       whorl check --as icpc INPUT ANSWER FEEDBACK_DIR [FLAGS]... < OUTPUT\n       whorl check --as testlib INPUT OUTPUT ANSWER [REPORT]"
    )]
    Check(Check),
    /// Print a random valid input
    #[command(after_help = "Example:\n  whorl gen --spec in.spec --seed 7 --max > big.in")]
    Gen(Gen),
    /// Check input files against a problem's constraints
    #[command(after_help = "Example:\n  whorl validate --spec in.spec tests/*.in")]
    Validate(Validate),
    /// Print the reference answer for an input
    #[command(after_help = "Example:\n  echo 4 | whorl solve -p snake")]
    Solve(Solve),
    /// Check that a problem's inputs are valid and its submissions get their folders' verdicts
    #[command(after_help = "Example:\n  whorl verify my-problem other-problem.zip")]
    Verify(Verify),
    /// Regenerate a problem's test data
    #[command(after_help = "Example:\n  whorl golden -p my-problem --check")]
    Golden(Golden),
    /// Lay out a working problem to start from
    #[command(after_help = "Example:\n  whorl new my-problem")]
    New(New),
    /// List the built-in problems
    #[command(after_help = "Example:\n  whorl problems")]
    Problems,
    /// Draw a built-in problem's picture at any size
    #[command(
        after_help = "Examples:\n  whorl draw coil 9\n  whorl draw gstar 10 --window 19680 19680 20 60"
    )]
    Draw(Draw),
    /// List the compilers that were found and the guards that are in force
    #[command(after_help = "Example:\n  whorl doctor")]
    Doctor,
    /// Print a script that completes commands in a shell
    #[command(
        after_help = "Example:\n  whorl completions bash > ~/.local/share/bash-completion/completions/whorl"
    )]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub(crate) struct ProblemChoice {
    /// A built-in problem's name, a folder or a zip file
    #[arg(short = 'p', long = "problem", value_name = "P", default_value = ".")]
    pub place: PathBuf,
}

#[derive(Args, Default)]
pub(crate) struct Comparing {
    /// How outputs are compared [default: the problem's, or lines]
    #[arg(long, ignore_case = true, value_parser = PossibleValuesParser::new(["lines", "grid", "tokens", "exact"]).try_map(|name| name.parse::<Mode>()))]
    pub mode: Option<Mode>,
    /// Accept an absolute or relative error up to E in decimals
    #[arg(long, value_name = "E", allow_negative_numbers = true)]
    pub tolerance: Option<f64>,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Running")]
pub(crate) struct Running {
    /// CPU time for each test [default: the problem's, or 2]
    #[arg(long, value_name = "SECONDS", value_parser = time_limit)]
    pub time_limit: Option<Duration>,
    /// Resident memory [default: the problem's, or 256]
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u64).range(1..=1 << 20))]
    pub memory_limit: Option<u64>,
    /// Size of the output [default: the problem's, or 64]
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u64).range(1..=1 << 20))]
    pub output_limit: Option<u64>,
    #[command(flatten)]
    pub comparing: Comparing,
    /// A program that decides whether an output is right
    #[arg(long, value_name = "SOURCE")]
    pub checker: Option<PathBuf>,
    /// A program that the solution talks to
    #[arg(long, value_name = "SOURCE")]
    pub interactor: Option<PathBuf>,
    /// How the checker and the interactor are called [default: testlib]
    #[arg(long, value_enum, ignore_case = true)]
    pub convention: Option<ConventionName>,
    /// Build C and C++ with AddressSanitizer, UBSan and the library's assertions
    #[arg(long)]
    pub sanitize: bool,
    /// Do not confine solutions
    #[arg(long)]
    pub no_sandbox: bool,
    /// Refuse to run if the kernel lacks a guard
    #[arg(long, conflicts_with = "no_sandbox")]
    pub require_sandbox: bool,
    /// Do without static linking, precompiled headers, fork servers and reused processes
    #[arg(long)]
    pub no_shortcuts: bool,
    /// How many programs run at the same time [default: all cores]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024).map(usize::from).try_map(NonZeroUsize::try_from))]
    pub jobs: Option<NonZeroUsize>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum ConventionName {
    Testlib,
    Icpc,
}

impl From<ConventionName> for Convention {
    fn from(name: ConventionName) -> Self {
        match name {
            ConventionName::Testlib => Self::Testlib,
            ConventionName::Icpc => Self::Icpc,
        }
    }
}

#[derive(Args)]
pub(crate) struct Judge {
    #[command(flatten)]
    pub problem: ProblemChoice,
    /// Source files, or folders and zip files with one file or subfolder for each submission
    #[arg(required = true, value_name = "SOURCE|FOLDER")]
    pub sources: Vec<PathBuf>,
    /// Run every test, also after one has failed
    #[arg(long)]
    pub all: bool,
    /// Write a row for each submission to this file
    #[arg(long, value_name = "FILE")]
    pub csv: Option<PathBuf>,
    /// Write a page with every verdict and diff to this file
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Print the results as JSON
    #[arg(long)]
    pub json: bool,
    /// Judge a class's unchanged submissions again too
    #[arg(long)]
    pub fresh: bool,
    /// Run only part I of N of the tests
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    /// The language of the source files, such as pypy, in place of their extensions'
    #[arg(long, value_name = "ID")]
    pub language: Option<String>,
    #[command(flatten)]
    pub running: Running,
}

/// What `stress` and `shrink` have in common.
#[derive(Args)]
pub(crate) struct Testing {
    #[command(flatten)]
    pub problem: ProblemChoice,
    /// The solution under test
    pub source: PathBuf,
    /// A solution that is right, however slow [default: the problem's reference]
    #[arg(long, value_name = "SOURCE")]
    pub brute: Option<PathBuf>,
    /// The input's constraints: a file, or the text itself [default: the problem's, or a guess]
    #[arg(long, value_name = "FILE|TEXT")]
    pub spec: Option<String>,
    /// Where a failing case is saved [default: found/ in the problem's folder]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// The solution's language, such as pypy, in place of its extension's
    #[arg(long, value_name = "ID")]
    pub language: Option<String>,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub(crate) struct Stress {
    #[command(flatten)]
    pub testing: Testing,
    /// Your own generator, which gets a seed as its first argument
    #[arg(long = "gen", value_name = "SOURCE")]
    pub generator: Option<PathBuf>,
    /// Look for the valid input that takes longest, and not for wrong answers
    #[arg(long)]
    pub slowest: bool,
    /// Stop after this many cases
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub cases: Option<u64>,
    /// Stop searching after this long [default: 10, unless --cases is given]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub time: Option<Duration>,
    /// The same seed gives the same cases [default: a new one; 1 with --shard]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Run only part I of N of the cases
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    #[command(flatten)]
    pub running: Running,
}

#[derive(Args)]
pub(crate) struct Shrink {
    #[command(flatten)]
    pub testing: Testing,
    /// The input that it fails on: a file, or the name of one of the problem's tests
    pub input: PathBuf,
    /// Stop with the best so far after this long [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub time: Option<Duration>,
    #[command(flatten)]
    pub running: Running,
}

#[derive(Args)]
pub(crate) struct Infer {
    #[command(flatten)]
    pub problem: ProblemChoice,
    /// Input files; - is the standard input [default: the problem's tests, and what its validators accept]
    #[arg(value_name = "INPUT", conflicts_with = "place")]
    pub inputs: Vec<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub(crate) struct Check {
    /// The expected output and then the actual one; - is the standard input
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub comparing: Comparing,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
    /// Stand in as another judge's checker, with its arguments and exit codes
    #[arg(long = "as", value_enum, value_name = "CONVENTION", conflicts_with = "json")]
    pub stand_in: Option<ConventionName>,
}

#[derive(Args)]
pub(crate) struct Gen {
    #[command(flatten)]
    pub problem: ProblemChoice,
    /// The input's constraints: a file, or the text itself [default: the problem's]
    #[arg(long, value_name = "FILE|TEXT")]
    pub spec: Option<String>,
    /// The same seed gives the same input [default: a new one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Make the input as large as it may be
    #[arg(long)]
    pub max: bool,
}

#[derive(Args)]
pub(crate) struct Validate {
    #[command(flatten)]
    pub problem: ProblemChoice,
    /// The input's constraints: a file, or the text itself [default: the problem's]
    #[arg(long, value_name = "FILE|TEXT")]
    pub spec: Option<String>,
    /// Input files; - is the standard input
    #[arg(required = true, value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
}

#[derive(Args)]
pub(crate) struct Solve {
    #[command(flatten)]
    pub problem: ProblemChoice,
    /// The input file; - is the standard input
    #[arg(default_value = "-")]
    pub input: PathBuf,
    #[command(flatten)]
    pub running: Running,
}

#[derive(Args)]
pub(crate) struct Verify {
    /// Folders or zip files
    #[arg(value_name = "PROBLEM", default_value = ".")]
    pub problems: Vec<PathBuf>,
    /// Run every test, also after a TLE and after a scored group has failed
    #[arg(long)]
    pub all: bool,
    /// Run unchanged submissions and validators again too, and derive a time limit anew
    #[arg(long)]
    pub fresh: bool,
    /// Print the results as JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub running: Running,
}

#[derive(Args)]
pub(crate) struct Golden {
    #[command(flatten)]
    pub problem: ProblemChoice,
    /// Write nothing, and exit with 1 if a file is changed, missing or stray
    #[arg(long)]
    pub check: bool,
    #[command(flatten)]
    pub running: Running,
}

#[derive(Args)]
pub(crate) struct New {
    /// A new or empty folder
    pub folder: PathBuf,
}

#[derive(Args)]
pub(crate) struct Draw {
    /// The problem
    #[arg(value_enum, ignore_case = true)]
    pub picture: Picture,
    /// The board's side, or GStar's level
    #[arg(value_name = "N|K")]
    pub size: u64,
    /// Draw only H rows and W columns from row X and column Y, counted from 0
    #[arg(long, num_args = 4, value_names = ["X", "Y", "H", "W"], action = clap::ArgAction::Set)]
    pub window: Option<Vec<u64>>,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Picture {
    Coil,
    Snake,
    Gstar,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("expected a number of seconds above 0, such as 1.5")
}

fn time_limit(text: &str) -> Result<Duration, &'static str> {
    Some(seconds(text)?)
        .filter(|time| time.as_secs() <= 3600)
        .ok_or("the limit is in seconds, and at most 3600")
}
