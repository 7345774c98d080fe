//! A verdict with its reasons.

use std::mem::take;

use serde::{Deserialize, Serialize};
use whorl_runner::{Ending, Execution, Usage};

use crate::rules::Handover;
use crate::slip::MildEnd;
use crate::{Evidence, Kept, Slip, Streams, Verdict, crash};

/// The result of one program on one input. Its strings are safe to print.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Judgement {
    pub verdict: Verdict,
    pub usage: Usage,
    /// Whether it was stopped at a limit, and so would have used more.
    pub was_stopped: bool,
    /// Why it was rejected, in one sentence; or a note on its acceptance.
    pub reason: Option<String>,
    /// What a decision may rest on, since none reads `reason`.
    pub cause: Option<Cause>,
    /// The score that a checker gave.
    pub award: Option<Award>,
    /// What alone keeps its output from being right. They are here also where they are forgiven.
    pub slips: Vec<Slip>,
    /// What to look at after a rejection.
    pub evidence: Option<Box<Evidence>>,
    /// All that the program wrote. It is not serialised.
    #[serde(skip)]
    pub output: Vec<u8>,
    /// After [`crate::Judge::run_suite`], as much of its streams as [`crate::Presentation::stream_bytes`]
    /// allows. They are not serialised.
    #[serde(skip)]
    pub streams: Option<Box<Streams>>,
    #[serde(skip)]
    pub(crate) side_effects: SideEffects,
    /// Present if the solution is to be run again.
    #[serde(skip)]
    pub(crate) handover: Option<Box<Handover>>,
}

/// Why a program crashed, where that is known.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cause {
    StackOverflow,
    /// Python did not find the module of this name.
    MissingModule(String),
}

/// What a run left besides its output.
#[derive(Debug, Clone, Default)]
pub(crate) struct SideEffects {
    pub errors: Kept,
    pub conversation: Option<Kept>,
    /// Known only if it printed nothing.
    pub new_files: Vec<String>,
    pub mild_end: Option<MildEnd>,
    /// Its output then is only what it printed.
    pub lacks_output_file: bool,
    /// Those of [`crate::TestOptions::written`].
    pub written: Vec<Option<Vec<u8>>>,
    /// Whether one of those or the exit code is not what the test states, which is no slip.
    pub are_wrong: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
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
            was_stopped: false,
            handover: None,
            reason,
            cause: None,
            award: None,
            slips: Vec::new(),
            evidence: None,
            output: Vec::new(),
            streams: None,
            side_effects: SideEffects::default(),
        }
    }

    pub(crate) fn accepted() -> Self {
        Self::new(Verdict::Accepted, None)
    }

    /// Takes over all that a solution's run shows, but for its output.
    pub(crate) fn record(&mut self, execution: &mut Execution) {
        if !execution.errors.is_empty() {
            self.evidence().errors = crash::telling_lines(&execution.errors);
        }
        self.usage = execution.usage;
        self.was_stopped = matches!(execution.ending, Ending::Stopped(_));
        self.side_effects = SideEffects {
            errors: Kept {
                bytes: take(&mut execution.first_errors),
                is_cut: execution.has_more_errors,
            },
            new_files: take(&mut execution.new_files),
            mild_end: MildEnd::of(execution),
            ..SideEffects::default()
        };
    }

    /// What a checker has given an accepted output.
    pub fn points(&self) -> Option<f64> {
        match self.award {
            Some(Award::Points(points)) if self.verdict.is_accepted() => Some(points),
            _ => None,
        }
    }

    /// From 0 to 1, where checkers give shares of a test's points.
    pub fn share(&self) -> f64 {
        match self.award {
            Some(Award::Share(share)) => share,
            _ => f64::from(u8::from(self.verdict.is_accepted())),
        }
    }

    /// The start of what the program wrote to its standard error, so not safe to print.
    pub fn errors(&self) -> &Kept {
        &self.side_effects.errors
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
