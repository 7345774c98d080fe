//! Showing a guess as a guess.

use serde::Serialize;
use whorl_checker::{excerpt, printable};
use whorl_infer::{Guess, SpecAlone, Unread};

use super::evidence::{print_block, print_note};
use crate::terminal::{counted, say};

const SHOWN_UNREAD: usize = 12;
const SENTENCE_WIDTH: usize = 400;

#[derive(Default, Serialize)]
pub(crate) struct Guessed {
    /// `None` where no layout was found, and inputs are changed by lines and tokens.
    pub spec: Option<String>,
    /// The same, with where each line comes from.
    #[serde(skip)]
    pub annotated: Option<String>,
    pub not_understood: Option<String>,
    pub rival: Option<String>,
    pub examples: usize,
    pub has_validators: bool,
    pub has_statement: bool,
    pub unread: Vec<String>,
    /// What the statement leaves in doubt, in whole sentences.
    pub notes: Vec<String>,
}

impl Guessed {
    pub(crate) fn of(guess: &Guess, has_validators: bool) -> Self {
        let mut guessed = Self {
            spec: guess.text().ok().map(str::to_owned),
            annotated: guess.annotated().ok(),
            not_understood: guess.text().err().map(|cause| cause.to_string()),
            rival: guess.rival(),
            examples: guess.examples().len(),
            has_validators,
            has_statement: guess.has_statement(),
            ..Self::with_unread(guess.unread())
        };
        guessed.notes.extend(guess.notes());
        guessed
    }

    pub(crate) fn without_examples(alone: SpecAlone) -> Self {
        let mut guessed = Self {
            spec: Some(alone.text.clone()),
            annotated: Some(alone.text),
            has_statement: true,
            ..Self::with_unread(&alone.unread)
        };
        if !alone.is_sure {
            guessed.notes.push("Without a sample, the layout is only a guess.".to_owned());
        }
        guessed
    }

    fn with_unread(unread: &[Unread]) -> Self {
        let note = |Unread { sentence, contradiction, .. }: &Unread| {
            let sentence = excerpt(sentence, 1, SENTENCE_WIDTH).concat();
            match contradiction {
                Some(place) => {
                    format!("A sample contradicts what was read of \"{sentence}\": {place}")
                }
                None => format!("Not understood: \"{sentence}\""),
            }
        };
        let mut notes = Vec::from_iter(unread.iter().take(SHOWN_UNREAD).map(note));
        if unread.len() > SHOWN_UNREAD {
            notes.push(format!("Not understood: {} more.", unread.len() - SHOWN_UNREAD));
        }
        Self {
            unread: unread.iter().map(|unread| unread.sentence.clone()).collect(),
            notes,
            ..Self::default()
        }
    }

    pub(crate) fn origin(&self) -> String {
        let inputs = counted(self.examples, "input");
        match (self.has_statement, self.has_validators) {
            (true, _) if self.examples == 0 => "Read from the statement".to_owned(),
            (true, _) => format!("Read from the statement and {inputs}"),
            (false, true) => format!("Guessed from {inputs} and what the validators accept"),
            (false, false) => format!("Guessed from {inputs}"),
        }
    }

    pub(crate) fn print(&self) -> anyhow::Result<()> {
        if let Some(spec) = &self.annotated {
            print_spec(&self.origin(), spec)?;
        }
        if let Some(rival) = &self.rival {
            print_spec("The inputs fit this as well, which is not tried", rival)?;
        }
        for note in &self.notes {
            say!("{}", printable(note));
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
