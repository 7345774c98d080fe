//! Flags that several commands have.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use whorl_checker::Mode;
use whorl_judge::{Convention, Slip};

/// One argument, split as a shell would split it.
type Words = Vec<String>;

#[derive(Args, Clone)]
pub(crate) struct ProblemChoice {
    /// A built-in problem's name, a folder or a zip file
    #[arg(short = 'p', long = "problem", value_name = "P", default_value = ".")]
    pub place: PathBuf,
}

#[derive(Args, Clone, Default)]
pub(crate) struct Comparing {
    /// How outputs are compared [default: the problem's, or lines]
    #[arg(long, ignore_case = true, value_parser = PossibleValuesParser::new(["lines", "grid", "tokens", "exact", "pattern"]).try_map(|name| name.parse::<Mode>()))]
    pub mode: Option<Mode>,
    /// Accept an absolute or relative error up to E in decimals
    #[arg(long, value_name = "E", allow_negative_numbers = true)]
    pub tolerance: Option<f64>,
    /// Accept the letters A to Z in either case
    #[arg(long)]
    pub ignore_case: bool,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Running")]
pub(crate) struct Running {
    /// CPU time for each test [default: the problem's, or 2]
    #[arg(long, value_name = "SECONDS", value_parser = time_limit)]
    pub time_limit: Option<Duration>,
    /// Multiply the time limit for a language, such as python=3
    #[arg(long, value_name = "ID=FACTOR", value_parser = time_factor)]
    pub time_factor: Vec<(String, f64)>,
    /// Resident memory [default: the problem's, or 256]
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u64).range(1..=1 << 20))]
    pub memory_limit: Option<u64>,
    /// Size of the output [default: the problem's, or 64]
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u64).range(1..=1 << 20))]
    pub output_limit: Option<u64>,
    /// A file in which the solution finds the input
    #[arg(long, value_name = "NAME")]
    pub input_file: Option<String>,
    /// A file to which the solution writes its output
    #[arg(long, value_name = "NAME")]
    pub output_file: Option<String>,
    /// Let the solution use the standard streams in place of those files
    #[arg(long)]
    pub optional_files: bool,
    #[command(flatten)]
    pub comparing: Comparing,
    /// Accept a right answer among prompts, or with a bad exit code or a last input() after it
    #[arg(long, value_name = "SLIPS", value_delimiter = ',', ignore_case = true, value_parser = PossibleValuesParser::new(["prompts", "exit"]).try_map(|name| name.parse::<Slip>()))]
    pub accept: Vec<Slip>,
    /// A program that decides whether an output is right, or scores it
    #[arg(long, value_name = "SOURCE")]
    pub checker: Option<PathBuf>,
    /// Take a lower score for the better one
    #[arg(long)]
    pub minimize: bool,
    /// A program that the solution talks to
    #[arg(long, value_name = "SOURCE")]
    pub interactor: Option<PathBuf>,
    /// How the checker and the interactor are called [default: testlib]
    #[arg(long, value_enum, ignore_case = true)]
    pub convention: Option<ConventionName>,
    /// Define a macro in C and C++ solutions, as in -DLOCAL
    #[arg(short = 'D', long = "define", value_name = "MACRO")]
    pub defines: Vec<String>,
    /// More options for the solution's compiler, such as '-O0 -I../lib'; without a single solution, for C and C++
    #[arg(long, value_name = "OPTIONS", allow_hyphen_values = true, value_parser = words)]
    pub flags: Vec<Words>,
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
    Cms,
}

impl From<ConventionName> for Convention {
    fn from(name: ConventionName) -> Self {
        match name {
            ConventionName::Testlib => Self::Testlib,
            ConventionName::Icpc => Self::Icpc,
            ConventionName::Cms => Self::Cms,
        }
    }
}

pub(super) fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("expected a number of seconds above 0, such as 1.5")
}

fn time_limit(text: &str) -> Result<Duration, &'static str> {
    Some(seconds(text)?)
        .filter(|time| time.as_secs() <= 3600)
        .ok_or("the limit is in seconds, and at most 3600")
}

fn time_factor(text: &str) -> Result<(String, f64), &'static str> {
    let pair =
        text.split_once('=').and_then(|(id, factor)| Some((id.to_owned(), factor.parse().ok()?)));
    pair.ok_or("expected a language and a factor, such as python=3")
}

fn words(text: &str) -> Result<Words, &'static str> {
    whorl_runner::words::split(text).ok_or("a quote is not closed")
}
