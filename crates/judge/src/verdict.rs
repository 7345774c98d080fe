//! The verdicts.

use std::fmt;

use serde::{Deserialize, Serialize};
use whorl_checker::Outcome;

/// What a submission gets. A fault of the jury is an [`crate::Error`], never a verdict.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    PresentationError,
    TimeLimitExceeded,
    MemoryLimitExceeded,
    OutputLimitExceeded,
    RunTimeError,
    CompileError,
}

impl Verdict {
    /// Whether the program ended well, and what it printed was rejected.
    pub fn is_about_output(self) -> bool {
        matches!(self, Self::WrongAnswer | Self::PresentationError)
    }

    /// `AC`, `WA`, `PE`, `TLE`, `MLE`, `OLE`, `RTE` or `CE`.
    pub fn code(self) -> &'static str {
        match self {
            Self::Accepted => "AC",
            Self::WrongAnswer => "WA",
            Self::PresentationError => "PE",
            Self::TimeLimitExceeded => "TLE",
            Self::MemoryLimitExceeded => "MLE",
            Self::OutputLimitExceeded => "OLE",
            Self::RunTimeError => "RTE",
            Self::CompileError => "CE",
        }
    }

    pub fn is_accepted(self) -> bool {
        self == Self::Accepted
    }

    /// Whether the program only ran out of time or memory.
    pub fn is_overload(self) -> bool {
        matches!(self, Self::TimeLimitExceeded | Self::MemoryLimitExceeded)
    }
}

impl From<Outcome> for Verdict {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Same => Self::Accepted,
            Outcome::OtherLayout => Self::PresentationError,
            Outcome::Different => Self::WrongAnswer,
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.code())
    }
}
