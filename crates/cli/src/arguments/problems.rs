//! The arguments of the commands that work on a problem and its data.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum};

use super::shared::{Comparing, ConventionName, ProblemChoice, Running, seconds};

#[derive(Args)]
pub(crate) struct Add {
    #[command(flatten)]
    pub problem: ProblemChoice,
    /// The input file; - is the standard input
    #[arg(default_value = "-")]
    pub input: PathBuf,
    /// The expected output; - is the standard input [default: the reference's, or typed, or none]
    #[arg(long, value_name = "FILE")]
    pub answer: Option<PathBuf>,
    /// A solution that gives the answer [default: the problem's reference]
    #[arg(long, value_name = "SOURCE", conflicts_with = "answer")]
    pub brute: Option<PathBuf>,
    /// The solution whose test it is, in a folder of several problems
    #[arg(long = "for", value_name = "SOURCE")]
    pub solution: Option<PathBuf>,
    #[command(flatten)]
    pub running: Running,
}

#[derive(Args)]
pub(crate) struct Listen {
    /// The port, on this machine only [default: a free one of those that the extension tries]
    #[arg(long, value_name = "N")]
    pub port: Option<u16>,
    /// Where each problem gets a folder
    #[arg(long, value_name = "DIR", default_value = ".")]
    pub out: PathBuf,
    /// A source to copy into each folder [default: `template` in the configuration]
    #[arg(long, value_name = "FILE")]
    pub template: Option<PathBuf>,
}

#[derive(Args)]
pub(crate) struct Infer {
    #[command(flatten)]
    pub problem: ProblemChoice,
    /// Input files; - is the standard input [default: the problem's tests, and what its validators accept]
    #[arg(value_name = "INPUT", conflicts_with = "place")]
    pub inputs: Vec<PathBuf>,
    /// The statement or its constraints; - is the standard input [default: statement.* in the problem]
    #[arg(long, value_name = "FILE")]
    pub statement: Option<PathBuf>,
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
pub(crate) struct Constraints {
    #[command(flatten)]
    pub problem: ProblemChoice,
    /// The input's constraints: a file, or the text itself [default: the problem's]
    #[arg(long, value_name = "FILE|TEXT")]
    pub spec: Option<String>,
    /// Keep to what this group of tests requires
    #[arg(long, value_name = "NAME")]
    pub group: Option<String>,
}

#[derive(Args)]
pub(crate) struct Gen {
    #[command(flatten)]
    pub constraints: Constraints,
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
    pub constraints: Constraints,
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
    /// Folders, zip files, or folders of problems [default: .]
    #[arg(value_name = "PROBLEM")]
    pub problems: Vec<PathBuf>,
    /// The same as PROBLEM
    #[arg(short = 'p', long = "problem", value_name = "P")]
    pub flagged: Vec<PathBuf>,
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
    /// The same as -p. It may be a folder of problems
    #[arg(value_name = "PROBLEM", conflicts_with = "place")]
    pub folder: Option<PathBuf>,
    /// Write nothing, and exit with 1 if a file is changed, missing or stray
    #[arg(long)]
    pub check: bool,
    /// Run the generators and the reference also for the tests that are unchanged
    #[arg(long)]
    pub fresh: bool,
    #[command(flatten)]
    pub running: Running,
}

#[derive(Args)]
pub(crate) struct Audit {
    #[command(flatten)]
    pub problem: ProblemChoice,
    /// The right solution to make mutants of [default: the problem's first in C, C++ or Python]
    pub source: Option<PathBuf>,
    /// Add tests that close the holes and reach the bounds, and make tests of the saved cases
    #[arg(long)]
    pub fix: bool,
    /// Audit only this group's tests, with inputs that keep to what it requires
    #[arg(long, value_name = "NAME")]
    pub group: Option<String>,
    /// Start nothing more after about this long [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub time: Option<Duration>,
    /// Another seed tries the mutants in another order, and on other inputs
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub running: Running,
}

#[derive(Args)]
pub(crate) struct Export {
    #[command(flatten)]
    pub problem: ProblemChoice,
    /// The same as -p. It may be a folder of problems
    #[arg(value_name = "PROBLEM", conflicts_with = "place")]
    pub folder: Option<PathBuf>,
    /// The kind of package
    #[arg(long, value_enum, ignore_case = true)]
    pub format: PackageFormat,
    /// A zip file, which is replaced, or a new folder; for several problems, a folder for their zip files
    #[arg(long, value_name = "F")]
    pub out: PathBuf,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub running: Running,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum PackageFormat {
    /// The ICPC's legacy format, for DOMjudge and Kattis
    #[value(alias = "legacy", alias = "icpc-legacy")]
    Icpc,
    /// The ICPC's 2025-09 format
    #[value(name = "icpc-2025-09", alias = "2025-09")]
    Icpc2025,
    /// For Hydro's "Import From Hydro"
    Hydro,
}

#[derive(Args)]
pub(crate) struct New {
    /// A new or empty folder
    pub folder: PathBuf,
    /// How its solutions are judged
    #[arg(long, value_enum, ignore_case = true, default_value = "plain")]
    pub kind: Kind,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Kind {
    /// The output is compared with the answer
    Plain,
    /// A program decides whether the output is right
    Checker,
    /// The solution talks to a program
    Interactive,
    /// The solution is a C++ function, which a program calls
    Grader,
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
