//! A failure on an input that nothing vouches for. It is a bug only if the statement allows the input.

use std::fmt;

use whorl_spec::InputError;

use crate::Failure;

/// `Display` asks it.
#[derive(Debug, Clone)]
pub struct Question {
    pub failure: Failure,
    pub doubt: Doubt,
}

#[derive(Debug, Clone)]
pub enum Doubt {
    /// Only a looser guess allows it. This is the part of the first guess that it breaks.
    BeyondGuess(InputError),
    /// A guess has shrunk a generator's input to it, and may have broken a promise on the way.
    ShrunkByGuess,
}

impl fmt::Display for Question {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verdict = self.failure.judgement.verdict.code();
        match &self.doubt {
            Doubt::BeyondGuess(broken) => {
                write!(
                    out,
                    "Beyond the guess, where {}, the solution would get {verdict}.",
                    broken.reason
                )
            }
            Doubt::ShrunkByGuess => {
                write!(
                    out,
                    "It also gets {verdict} on a smaller input, which the generator did not make."
                )
            }
        }?;
        out.write_str(" Does the statement allow this input?")
    }
}
