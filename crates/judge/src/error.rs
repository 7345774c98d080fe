//! Why no verdict could be given.

use std::fmt;
use std::path::PathBuf;

/// A failure that is not the submission's.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Runner(#[from] whorl_runner::Error),
    #[error(transparent)]
    Jury(#[from] Fault),
    #[error("{}: {cause}", path.display())]
    Data { path: PathBuf, cause: std::io::Error },
    #[error("{group} scores {score}, but the problem allows only {low} to {high}")]
    Score { group: String, score: f64, low: f64, high: f64 },
    #[error("on test {test}, {cause}")]
    OnTest { test: String, cause: Box<Error> },
}

impl Error {
    /// Whether the work was cancelled and did not fail.
    pub fn is_cancelled(&self) -> bool {
        matches!(self, Self::Runner(whorl_runner::Error::Cancelled))
    }

    /// Whether a program of the jury has failed, on a test or elsewhere.
    pub fn is_jurys(&self) -> bool {
        match self {
            Self::OnTest { cause, .. } => cause.is_jurys(),
            other => matches!(other, Self::Jury(_)),
        }
    }

    /// The same error, saying which test it happened on.
    pub fn on_test(self, test: &str) -> Self {
        if self.is_cancelled() {
            self
        } else {
            Self::OnTest { test: test.to_owned(), cause: Box::new(self) }
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub struct Fault {
    /// Such as `the checker check.cpp`.
    pub program: String,
    pub reason: String,
    /// The end of its standard error, safe to print.
    pub errors: Vec<String>,
    /// Whether it only ran out of time or memory, or as a reference out of stack, as a brute force does on a large input.
    pub overloaded: bool,
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} failed: {}", self.program, self.reason)?;
        self.errors.iter().try_for_each(|line| write!(out, "\n  {line}"))
    }
}
