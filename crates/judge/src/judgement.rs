//! A verdict with its reasons.

use serde::{Deserialize, Serialize};
use whorl_checker::Diff;
use whorl_runner::{Transcript, Usage};

use crate::Verdict;

/// The result of one program on one input. Its strings are safe to print.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Judgement {
    /// The verdict.
    pub verdict: Verdict,
    /// What the program used.
    pub usage: Usage,
    /// Why it was rejected, in one sentence; or a note on its acceptance.
    pub reason: Option<String>,
    /// The score that a checker gave.
    pub award: Option<Award>,
    /// What to look at after a rejection.
    pub evidence: Option<Box<Evidence>>,
    /// All that the program wrote. It is not serialised.
    #[serde(skip)]
    pub output: Vec<u8>,
}

/// A score from a checker.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Award {
    /// In place of the test's points.
    Points(f64),
    /// A share of the test's points.
    Share(f64),
}

/// What shows why a program was rejected. Each part is about a screen at most.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Evidence {
    /// The start of the input.
    pub input: Vec<String>,
    /// The mismatch, where outputs were compared.
    pub diff: Option<Diff>,
    /// The start of the output, where a checker rejected it.
    pub output: Vec<String>,
    /// The telling part of the standard error.
    pub errors: Vec<String>,
    /// The end of the conversation with an interactor.
    pub transcript: Option<Transcript>,
}

impl Judgement {
    pub(crate) fn new(verdict: Verdict, reason: Option<String>) -> Self {
        Self {
            verdict,
            usage: Usage::default(),
            reason,
            award: None,
            evidence: None,
            output: Vec::new(),
        }
    }

    /// A rejection that earns some points leaves its group's score open.
    pub(crate) fn settles_group(&self) -> bool {
        !self.verdict.is_accepted()
            && !matches!(self.award, Some(Award::Points(points)) if points > 0.0)
    }

    pub(crate) fn evidence(&mut self) -> &mut Evidence {
        self.evidence.get_or_insert_default()
    }
}
