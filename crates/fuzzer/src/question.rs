//! A failure on an input that nothing vouches for. It is a bug only if the statement allows the input.

use std::fmt;

use whorl_infer::Doubt as OfGuess;

use crate::Failure;

/// `Display` asks it.
#[derive(Debug, Clone)]
pub struct Question {
    pub failure: Failure,
    pub doubt: Doubt,
}

#[derive(Debug, Clone)]
pub enum Doubt {
    Guess(OfGuess),
    /// A guess has shrunk a generator's input to it, and may have broken a promise on the way.
    ShrunkByGuess,
}

impl Question {
    /// What the input does that may be forbidden.
    pub fn breach(&self) -> String {
        match &self.doubt {
            Doubt::Guess(OfGuess::Assumed(steps)) => {
                Vec::from_iter(steps.iter().map(|step| &*step.fact)).join(" and ")
            }
            Doubt::Guess(OfGuess::Unread(sentence)) => format!("it may not meet this: {sentence}"),
            Doubt::Guess(OfGuess::OtherSamples) => {
                "the statement may be another problem's".to_owned()
            }
            Doubt::Guess(OfGuess::Layout) => "its layout may be wrong".to_owned(),
            Doubt::Guess(OfGuess::ReferenceFails) => {
                "the reference fails on like inputs".to_owned()
            }
            Doubt::Guess(OfGuess::NoAnswer) => "the reference has no answer to it".to_owned(),
            Doubt::Guess(OfGuess::Form(name)) => format!("{name} may have no allowed form"),
            Doubt::ShrunkByGuess => "the generator did not make it".to_owned(),
        }
    }

    /// The conditions for `--require` that say that the input is allowed, and that it is not.
    pub fn answers(&self) -> Option<(Vec<String>, String)> {
        let Doubt::Guess(OfGuess::Assumed(steps)) = &self.doubt else { return None };
        Some((
            steps.iter().map(|step| step.allowing.clone()).collect(),
            steps.first()?.forbidding.clone(),
        ))
    }
}

impl fmt::Display for Question {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verdict = self.failure.judgement.verdict.code();
        match &self.doubt {
            Doubt::Guess(OfGuess::Assumed(_)) => {
                write!(out, "The solution gets {verdict} where {}.", self.breach())
            }
            Doubt::Guess(OfGuess::Unread(sentence)) => write!(
                out,
                "The solution gets {verdict} on an input that may break this sentence, which Whorl cannot read: \"{sentence}\""
            ),
            Doubt::Guess(OfGuess::OtherSamples) => write!(
                out,
                "The solution gets {verdict}, but the statement may be another problem's: none of the tests is among its samples."
            ),
            Doubt::Guess(OfGuess::Layout) => write!(
                out,
                "The solution gets {verdict}, but the reference waits for more on some inputs of the guessed layout."
            ),
            Doubt::Guess(OfGuess::ReferenceFails) => write!(
                out,
                "The solution gets {verdict}, but the reference fails on like inputs, so the statement may promise more."
            ),
            Doubt::Guess(OfGuess::NoAnswer) => write!(
                out,
                "The solution gets {verdict} on an input for which the reference prints no answer."
            ),
            Doubt::Guess(OfGuess::Form(name)) => write!(
                out,
                "The solution gets {verdict}, but Whorl cannot tell which forms of {name} are allowed."
            ),
            Doubt::ShrunkByGuess => write!(
                out,
                "It also gets {verdict} on a smaller input, which the generator did not make."
            ),
        }?;
        out.write_str(" Does the statement allow this input?")
    }
}
