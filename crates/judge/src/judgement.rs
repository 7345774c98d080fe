//! A verdict with its reasons.

use serde::{Deserialize, Serialize};
use whorl_runner::Usage;

use crate::{Evidence, Verdict};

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

    pub(crate) fn accepted() -> Self {
        Self::new(Verdict::Accepted, None)
    }

    /// A rejection that earns some points leaves its group's score open.
    pub(crate) fn settles_group(&self) -> bool {
        let earns_some = matches!(self.award, Some(Award::Points(amount) | Award::Share(amount)) if amount > 0.0);
        !self.verdict.is_accepted() && !earns_some
    }

    pub(crate) fn evidence(&mut self) -> &mut Evidence {
        self.evidence.get_or_insert_default()
    }
}
