//! Going beyond what the evidence supports, and asking about an input from there.

use whorl_spec::case::Value;
use whorl_spec::read::Layout;
use whorl_spec::writer::decimal;

use crate::Guess;
use crate::Unread;
use crate::claims::{Assumption, Subject};
use crate::draft::Draft;
use crate::draft::Field;
use crate::extent::{Side, short};
use crate::reading::Reading;
use crate::statement::Exposure;

/// An input below this size, with an answer of small numbers, breaks no bound on a total.
const SMALL_BYTES: usize = 2000;
const SMALL_DIGITS: usize = 9;

/// Why an input may be forbidden, and how the user can settle that.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Doubt {
    /// It goes beyond the examples.
    Assumed(Vec<Step>),
    /// The statement has a sentence that was not understood.
    Unread(String),
    /// None of the examples is among the statement's samples.
    OtherSamples,
    /// The reference does not read such inputs as the guess lays them out.
    Layout,
    /// The reference fails on other inputs of the guess, which shows that the statement promises more.
    ReferenceFails,
    /// The reference prints nothing, or a number that is none.
    NoAnswer,
    /// Nothing says which tokens this field allows.
    Form(String),
}

/// An input that a solution fails on.
#[derive(Debug, Clone, Copy)]
pub struct Failing<'a> {
    pub input: &'a [u8],
    pub answer: Option<&'a [u8]>,
    /// On some other input that the evidence supports.
    pub has_reference_failed: bool,
}

/// One assumption that an input breaks.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Step {
    /// Such as `n = 1`.
    pub fact: String,
    /// The conditions for `--require` that say that this is allowed, and that it is not.
    pub allowing: String,
    pub forbidding: String,
}

impl Guess {
    /// The guess of just those inputs that the evidence supports, and of those that `dropped` lets in.
    pub fn supported(&self, dropped: &[Assumption]) -> Self {
        let Ok(reading) = &self.reading else { return self.clone() };
        if self.learned.is_some() {
            return self.clone();
        }
        let mut draft = reading.supported.clone();
        dropped.iter().for_each(|assumption| draft.drop_assumption(assumption));
        match Reading::from_draft(reading.layout.clone(), draft) {
            Some(narrow) => Self {
                reading: Ok(Reading { supported: reading.supported.clone(), ..narrow }),
                ..self.clone()
            },
            None => self.clone(),
        }
    }

    /// Those that the user has not settled.
    pub fn assumptions(&self) -> Vec<Assumption> {
        let mut assumptions =
            self.reading.as_ref().map_or(Vec::new(), |reading| reading.supported.assumptions());
        assumptions.retain(|assumption| {
            !self.evidence.answers.iter().any(|answer| assumption.is_called(answer))
        });
        assumptions
    }

    /// The fewest of some assumptions that must be dropped to let an input in.
    pub fn broken_by(&self, input: &[u8], mut assumptions: Vec<Assumption>) -> Vec<Assumption> {
        for place in (0..assumptions.len()).rev() {
            let assumption = assumptions.remove(place);
            if !self.supported(&assumptions).takes(input) {
                assumptions.insert(place, assumption);
            }
        }
        assumptions
    }

    /// `None` if the input is allowed for all that is known. It breaks just the assumptions `broken`.
    pub fn doubt(&self, failing: Failing, broken: &[Assumption]) -> Option<Doubt> {
        let Failing { input, answer, has_reference_failed } = failing;
        let is_example = |example: &crate::Example| {
            example
                .input()
                .split(u8::is_ascii_whitespace)
                .filter(|token| !token.is_empty())
                .eq(input.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty()))
        };
        if self.examples.iter().any(is_example) {
            return None;
        }
        if self.has_foreign_statement() {
            return Some(Doubt::OtherSamples);
        }
        if self.is_layout_in_doubt {
            return Some(Doubt::Layout);
        }

        let is_small = input.len() < SMALL_BYTES
            && answer
                .unwrap_or_default()
                .split(|byte| !byte.is_ascii_digit())
                .all(|digits| digits.len() <= SMALL_DIGITS);
        let is_silent = answer.is_none_or(|answer| answer.trim_ascii().is_empty());
        let may_break = |unread: &&Unread| match unread.exposure {
            Exposure::Any => true,
            Exposure::Large => !is_small,
            Exposure::Silent => is_silent,
        };
        if let Some(unread) = self.unread().iter().find(may_break) {
            return Some(Doubt::Unread(unread.sentence.clone()));
        }
        let reading = self.reading.as_ref().ok()?;
        if let Some(name) = self.vague_names().into_iter().next() {
            return Some(Doubt::Form(name));
        }

        let wider = self.supported(broken);
        let steps = Vec::from_iter(
            broken.iter().map(|assumption| assumption.step(&reading.supported, &wider, input)),
        );
        let is_no_number = |token: &[u8]| {
            ["nan", "-nan", "inf", "-inf"].iter().any(|word| token == word.as_bytes())
        };
        if !steps.is_empty() {
            Some(Doubt::Assumed(steps))
        } else if answer.is_some_and(|answer| {
            answer.trim_ascii().is_empty()
                || answer.split(u8::is_ascii_whitespace).any(is_no_number)
        }) {
            Some(Doubt::NoAnswer)
        } else {
            let is_told = self.has_statement() || !self.evidence.answers.is_empty();
            (has_reference_failed && !is_told).then_some(Doubt::ReferenceFails)
        }
    }

    /// Whether the statement may be that of another problem.
    pub(crate) fn has_foreign_statement(&self) -> bool {
        let inputs = || self.examples.iter().map(crate::Example::input);
        self.has_statement()
            && self.evidence.statement.iter().any(|statement| statement.has_other_samples(inputs()))
    }

    /// The fields whose allowed tokens neither the statement nor the user has told.
    pub(crate) fn vague_names(&self) -> Vec<String> {
        let Ok(reading) = &self.reading else { return Vec::new() };
        let is_vague = if self.has_statement() { Field::is_vague } else { Field::has_hidden_form };
        let is_answered = |name: &String| {
            let mut words = self
                .evidence
                .answers
                .iter()
                .flat_map(|answer| answer.split(|sign: char| !sign.is_alphanumeric()));
            words.any(|word| word == name)
        };
        let fields = reading.draft.places().into_iter().map(|place| place.field);
        fields.filter(is_vague).map(|field| field.name).filter(|name| !is_answered(name)).collect()
    }

    /// The least or the greatest value that a field has in an input, or a string's length.
    fn extreme(&self, input: &[u8], name: &str, side: Side) -> Option<i128> {
        let spec = self.spec().ok()?;
        let mut values = Vec::new();
        spec.read(input, Layout::Any, true).ok()?.visit(&spec.block, &mut |kind, value| {
            if kind.declared().is_some_and(|var| spec.variables[var].name == name) {
                values.extend(value.numbers());
                if let Value::Text(text) = value {
                    values.push(text.len() as i128);
                }
            }
        });
        if side == Side::Low { values.into_iter().min() } else { values.into_iter().max() }
    }
}

impl Assumption {
    pub(crate) fn is_called(&self, condition: &str) -> bool {
        let Subject::Property { condition: own, .. } = &self.subject else { return false };
        own.replace(' ', "") == condition.replace(' ', "")
    }

    fn step(&self, supported: &Draft, wider: &Guess, input: &[u8]) -> Step {
        let (place, extent, side) = match &self.subject {
            &Subject::End { place, extent, side, .. } => (place, extent, side),
            &Subject::Power { place, extent } => (place, extent, Side::High),
            Subject::Property { condition, .. } => {
                let fact = format!("`{condition}` does not hold");
                return Step {
                    fact,
                    allowing: format!("not {condition}"),
                    forbidding: condition.clone(),
                };
            }
        };

        let place = supported.places().swap_remove(place);
        let extent = &supported.extents[extent];
        let number = |value: i128| match i64::try_from(value) {
            Ok(value) if extent.decimals == 0 => short(value),
            _ => decimal(value, extent.decimals),
        };
        let value = number(wider.extreme(input, &place.field.name, side).unwrap_or_default());
        let term = place.term(side);
        let (sign, bound) = match side {
            Side::Low => (">=", number(extent.least.into())),
            Side::High => (
                "<=",
                extent
                    .ceiling
                    .clone()
                    .filter(|_| extent.is_stated(side))
                    .unwrap_or_else(|| number(extent.most.into())),
            ),
        };
        let allowed = extent.unflattened.as_ref().filter(|_| side == Side::High).unwrap_or(&value);
        Step {
            fact: format!("{term} = {value}"),
            allowing: format!("{term} {sign} {allowed}"),
            forbidding: format!("{term} {sign} {bound}"),
        }
    }
}
