//! Showing a guess as a guess.

use serde::Serialize;
use whorl_checker::printable;
use whorl_infer::Guess;

use super::evidence::{print_block, print_note};
use crate::terminal::{counted, say};

#[derive(Serialize)]
pub(crate) struct Guessed {
    /// `None` where no layout was found, and inputs are changed by lines and tokens.
    pub spec: Option<String>,
    pub not_understood: Option<String>,
    pub rival: Option<String>,
    pub examples: usize,
    pub has_validators: bool,
}

impl Guessed {
    pub(crate) fn of(guess: &Guess, has_validators: bool) -> Self {
        Self {
            spec: guess.text().ok().map(str::to_owned),
            not_understood: guess.text().err().map(|cause| cause.to_string()),
            rival: guess.rival(),
            examples: guess.examples().len(),
            has_validators,
        }
    }

    pub(crate) fn origin(&self) -> String {
        let validators = if self.has_validators { " and what the validators accept" } else { "" };
        format!("Guessed from {}{validators}", counted(self.examples, "input"))
    }

    pub(crate) fn print(&self) -> anyhow::Result<()> {
        if let Some(spec) = &self.spec {
            print_spec(&self.origin(), spec)?;
        }
        if let Some(rival) = &self.rival {
            print_spec("The inputs fit this as well, which is not tried", rival)?;
        }
        if let Some(cause) = &self.not_understood {
            print_note(&format!(
                "the tests are changed by lines and tokens, since {}",
                printable(cause)
            ))?;
        }
        say!();
        Ok(())
    }
}

pub(super) fn print_spec(label: &str, spec: &str) -> anyhow::Result<()> {
    print_block(label, &spec.lines().map(printable).collect::<Vec<_>>())
}
