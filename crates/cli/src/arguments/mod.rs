//! The command line. Doc comments here are the text of `--help`.

mod problems;
mod shared;
mod solutions;

use clap::{Parser, Subcommand};
pub(crate) use problems::{
    Add, Audit, Check, Constraints, Draw, Export, Gen, Golden, Infer, Kind, Listen, New,
    PackageFormat, Picture, Solve, Validate, Verify,
};
pub(crate) use shared::{Comparing, ConventionName, Running};
pub(crate) use solutions::{Bundle, Grading, Judge, Precompile, Run, Shrink, Stress, Testing};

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
        after_help = "Examples:\n  whorl judge --watch\n  whorl judge sol.cpp --checker vis.py --minimize\n  whorl judge -p coil sol.cpp\n  whorl judge -p homework class.zip --all --csv marks.csv --html report.html\n  whorl judge -p sum -p maze class.zip --roster students.csv --feedback pages"
    )]
    Judge(Judge),
    /// Compile a solution and run it once, on typed, piped or file input
    #[command(
        after_help = "Examples:\n  whorl run sol.cpp -DLOCAL\n  whorl run sol.py 1.in\n  whorl run sol.cpp --interactor jury.py 1.in"
    )]
    Run(Run),
    /// Make a test from typed or piped text
    #[command(
        after_help = "Examples:\n  whorl add\n  echo 1 2 | whorl add --brute brute.py\n  whorl add big.txt --answer big-answer.txt --for A.cpp"
    )]
    Add(Add),
    /// Receive problems from the Competitive Companion browser extension
    #[command(after_help = "Example:\n  whorl listen --out round --template ~/template.cpp")]
    Listen(Listen),
    /// Search random inputs for one that a solution fails on, and shrink it
    #[command(
        after_help = "With no spec and no generator, inputs are guessed from the problem's tests and checked by its validators.\n\nExamples:\n  whorl stress sol.cpp --brute brute.py\n  whorl stress sol.cpp --brute brute.py --spec \"n: 1..2e5; a[n]: 1..1e9\"\n  whorl stress sol.cpp --brute brute.py --gen gen.py\n  whorl stress -p gstar sol.cpp"
    )]
    Stress(Stress),
    /// Reduce an input that a solution fails on
    #[command(
        after_help = "Examples:\n  whorl shrink sol.cpp big.in --brute other.cpp\n  whorl shrink -p package.zip sol.cpp secret/17"
    )]
    Shrink(Shrink),
    /// Print a solution as one file, with its local headers, modules or crates inside
    #[command(after_help = "Example:\n  whorl bundle sol.cpp > submit.cpp")]
    Bundle(Bundle),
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
    /// Find the wrong programs that a problem's tests let pass, and add tests that catch them
    #[command(
        after_help = "Examples:\n  whorl audit -p my-problem\n  whorl audit -p my-problem --fix --time 300"
    )]
    Audit(Audit),
    /// Write a problem as a package for DOMjudge, Kattis or Hydro
    #[command(
        after_help = "Examples:\n  whorl export -p my-problem --format icpc --out myproblem.zip\n  whorl export -p polygon.zip --format hydro --out hydro.zip"
    )]
    Export(Export),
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
    Completions { shell: clap_complete::Shell },
    #[command(hide = true)]
    Precompile(Precompile),
}
