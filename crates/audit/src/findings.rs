//! What an audit has found.

use std::fmt;

use whorl_judge::Verdict;
use whorl_spec::Limit;
use whorl_workflow::{JuryFlaw, NewTest};

use crate::Mutation;

const SHOWN_BYTES: usize = 20;

#[derive(Default)]
pub struct Findings {
    pub tests: usize,
    /// The name of the solution that was mutated, if there is one that can be.
    pub subject: Option<String>,
    pub caught: usize,
    pub not_compiled: usize,
    pub not_tried: usize,
    /// The programs on whose outputs the jury's own fail, each with how.
    pub jury_faults: Vec<String>,
    /// What spoilt outputs have shown of the checker or the interactor.
    pub jury_flaws: Vec<JuryFlaw>,
    pub holes: Vec<Hole>,
    /// What passes every test, and every input that the search made. A mutant may well be right.
    pub not_told_apart: Vec<Suspect>,
    /// The submissions that fail some test, and still score more than they state.
    pub overscored: Vec<Overscored>,
    pub witnesses: Vec<Witness>,
    pub missed_limits: Vec<MissedLimit>,
    /// The size of a valid input, if that is far more than any test has.
    pub largest_valid_bytes: Option<usize>,
    /// The text of the spec that the inputs came from, where that is a guess.
    pub guessed_spec: Option<String>,
    /// The names of tests that have one input, a set for each.
    pub equal_tests: Vec<Vec<String>>,
    /// The tests that close the holes and reach the bounds, and the saved cases.
    pub proposals: Vec<NewTest>,
    /// The right solutions that fail on a test or a proposal.
    pub disputes: Vec<Dispute>,
    pub warnings: Vec<String>,
    pub interrupted: bool,
    pub(crate) proposed_answers: Vec<Vec<u8>>,
}

impl Findings {
    /// Whether nothing is left to mend, once `added` of the proposals have become tests.
    pub fn is_fine(&self, added: Option<usize>) -> bool {
        let is_mended = added == Some(self.proposals.len()) && !self.rests_on_guess();
        (self.holes.is_empty() || is_mended)
            && self.disputes.is_empty()
            && JuryFlaw::count_faults(&self.jury_flaws) == 0
            && self.overscored.is_empty()
            && self.not_told_apart.iter().all(Suspect::is_mutant)
    }

    pub fn rests_on_guess(&self) -> bool {
        self.witnesses.iter().any(|witness| witness.rests_on_guess)
    }
}

#[derive(Clone)]
pub struct Mutant {
    pub mutation: Mutation,
    /// The line that the change starts on, as it was.
    pub line_before: String,
    pub line_after: String,
}

/// A program that passes every test, or every test of a group.
#[derive(Clone)]
pub enum Suspect {
    Mutant(Mutant),
    /// The submission of this name, which is filed as wrong.
    Submission(String),
    Cheap(Cheap),
}

/// A program that solves nothing.
#[derive(Clone)]
pub struct Cheap {
    /// What it always prints. Otherwise it prints its input.
    pub constant: Option<Vec<u8>>,
    /// The one whose tests it passes, unless it passes all.
    pub group: Option<String>,
}

impl Cheap {
    /// Such as `every test of group small`.
    pub fn prize(&self) -> String {
        let group = self.group.as_ref().filter(|name| !name.is_empty());
        group.map_or("every test".to_owned(), |name| format!("every test of group {name}"))
    }
}

impl fmt::Display for Cheap {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(constant) = &self.constant else { return out.write_str("printing the input") };
        let text = String::from_utf8_lossy(constant);
        match text.trim() {
            "" => out.write_str("printing nothing"),
            line if line.len() <= SHOWN_BYTES && !line.contains('\n') => {
                write!(out, "always printing `{line}`")
            }
            _ => out.write_str("always printing one answer"),
        }
    }
}

impl Suspect {
    pub fn is_mutant(&self) -> bool {
        matches!(self, Self::Mutant(_))
    }
}

/// A wrong program that passes every test.
#[derive(Clone)]
pub struct Hole {
    pub suspect: Suspect,
    /// The index in [`Findings::witnesses`] of an input that it fails on.
    pub witness: usize,
    pub verdict: Verdict,
    /// Why, safe to print.
    pub reason: String,
}

/// A submission that passes a group which it should not.
pub struct Overscored {
    pub name: String,
    pub score: f64,
    pub most: f64,
    pub groups: Vec<String>,
}

/// A solution that is filed as right, and fails on a valid input. It or the answer is wrong.
pub struct Dispute {
    pub name: String,
    /// The test's name, unless it is a proposal.
    pub test: Option<String>,
    pub input: Vec<u8>,
    pub verdict: Verdict,
    /// Why, safe to print.
    pub reason: String,
}

impl Dispute {
    /// Such as `test big-1`, or `a new test`.
    pub fn place(&self) -> String {
        self.test.as_ref().map_or("a new test".to_owned(), |name| format!("test {name}"))
    }
}

/// An input that the reference passes.
#[derive(Clone)]
pub struct Witness {
    pub input: Vec<u8>,
    /// Whether nothing but a guess says that it is valid. It is then never proposed as a test.
    pub rests_on_guess: bool,
    pub(crate) answer: Vec<u8>,
    /// Then a timeout on it shows nothing of a mutant.
    pub(crate) is_too_much_for_subject: bool,
}

impl Witness {
    pub(crate) fn new(input: Vec<u8>, answer: Vec<u8>, rests_on_guess: bool) -> Self {
        Self { input, rests_on_guess, answer, is_too_much_for_subject: false }
    }
}

pub struct MissedLimit {
    pub limit: Limit,
    pub is_reachable: bool,
}
