//! A beginner's slips around a right answer: prompts in the output, and a bad end after it.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use whorl_runner::{Ending, Execution};

use crate::crash::{self, Uncaught};

/// What alone stands between an output and its acceptance.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Slip {
    /// Prompts and labels surround the answer.
    Prompts,
    /// After the answer, the program gives another exit code than 0 or reads past the input.
    Exit,
}

/// An end that is no crash.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum MildEnd {
    ExitCode,
    EndOfInput,
}

impl Slip {
    /// What the program does, to follow "the answer is right, but".
    pub fn description(self) -> &'static str {
        match self {
            Self::Prompts => "prompts or labels surround it",
            Self::Exit => "the program then fails on its exit code or a last read",
        }
    }
}

impl fmt::Display for Slip {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Prompts => "prompts",
            Self::Exit => "exit",
        })
    }
}

impl FromStr for Slip {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let mut all = [Self::Prompts, Self::Exit].into_iter();
        all.find(|slip| name.eq_ignore_ascii_case(&slip.to_string()))
            .ok_or("what can be accepted is `prompts` and `exit`")
    }
}

impl MildEnd {
    pub(crate) fn of(execution: &Execution) -> Option<Self> {
        let (Ending::Exited(1..), None) = (execution.ending, execution.exhausted) else {
            return None;
        };
        let errors = String::from_utf8_lossy(&execution.errors);
        match crash::uncaught(&errors) {
            Some(Uncaught::Exception(exception)) => {
                // In Java, an empty list throws the same.
                let is_of_scanner = exception.contains("NoSuchElementException")
                    && errors.contains("java.util.Scanner");
                (is_of_scanner || exception.starts_with("EOFError")).then_some(Self::EndOfInput)
            }
            Some(Uncaught::Panic(_)) => None,
            None => (!crash::is_of_sanitizer(&errors)).then_some(Self::ExitCode),
        }
    }
}
