//! What example inputs tell of a problem's inputs.

use std::sync::Arc;

use whorl_spec::{Limit, Spec};

use crate::Statement;
use crate::extent::Side;
use crate::layout::Layout;
use crate::reading::Reading;
use crate::stated::is_upper_bound;
use crate::{BadAnswer, Evidence, Example, NotUnderstood, Unread, search};
use whorl_spec::Scale;

/// Only inputs up to this size are mutated.
pub(crate) const MAX_SEED_BYTES: usize = 4 << 10;
pub(crate) const MAX_SEEDS: usize = 200;
/// A layout that costs less than this more than the best is as likely.
const DOUBT_MARGIN: u32 = 4;
const SATISFYING_DRAWS: u64 = 64;

/// What can be told of a problem's inputs without a spec: enough to make new ones and to shrink one.
///
/// Time and memory are linear in the examples' size.
///
/// ```
/// use whorl_infer::{Example, Guess};
///
/// let guess = Guess::new(vec![Example::new("1.in", b"3\n1 3 2\n"), Example::new("2.in", b"4\n4 1 3 2\n")]);
/// assert_eq!(guess.text()?, "n: 1..100\np[n]: perm\n");
/// # Ok::<(), whorl_infer::NotUnderstood>(())
/// ```
#[derive(Debug, Clone)]
pub struct Guess {
    /// Smallest first.
    pub(crate) examples: Vec<Example>,
    /// The likeliest first.
    pub(crate) layouts: Vec<Layout>,
    pub(crate) reading: Result<Reading, NotUnderstood>,
    /// Small valid inputs, which are mutated.
    pub(crate) seeds: Vec<Arc<[u8]>>,
    /// Present once validators have been asked.
    pub(crate) learned: Option<Learned>,
    pub(crate) evidence: Arc<Evidence>,
    /// The likeliest first, and without the user's answers.
    pub(crate) readings: Vec<Reading>,
    /// The reference reads none of the readings' inputs as it reads an example.
    pub(crate) is_layout_in_doubt: bool,
}

impl Guess {
    /// Empty examples are passed over.
    pub fn new(examples: Vec<Example>) -> Self {
        Self::informed(examples, Arc::default())
    }

    pub fn informed(mut examples: Vec<Example>, evidence: Arc<Evidence>) -> Self {
        examples.retain(|example| !example.input.trim_ascii().is_empty());
        examples.sort_by_key(|example| example.input.len());
        let has_lone_return = |example: &&Example| {
            example.input.windows(2).any(|pair| pair[0] == b'\r' && pair[1] != b'\n')
        };
        let layouts = match examples.last() {
            None => Err(NotUnderstood::NoExample),
            Some(last) if last.input.len() > Example::MAX_BYTES => {
                Err(NotUnderstood::TooLarge { example: last.name.clone() })
            }
            Some(_) => match examples.iter().find(has_lone_return) {
                Some(example) => Err(NotUnderstood::LoneReturn { example: example.name.clone() }),
                None => search::layouts(&examples, evidence.statement.is_some()),
            },
        };

        let inputs: Vec<_> = examples.iter().map(Example::input).collect();
        let readings = evidence.readings(layouts.as_deref().unwrap_or_default(), &examples);
        let reading = layouts
            .as_ref()
            .map_err(Clone::clone)
            .and_then(|_| readings.first().cloned().ok_or(NotUnderstood::TooIntricate));

        let tidied = |input: &[u8]| -> Arc<[u8]> {
            reading
                .as_ref()
                .ok()
                .and_then(|reading| reading.spec.tidy(input).ok())
                .map_or(input.into(), Arc::from)
        };
        let small = inputs.iter().filter(|input| input.len() <= MAX_SEED_BYTES);
        let seeds = small.take(MAX_SEEDS).map(|input| tidied(input)).collect();
        Self {
            layouts: layouts.unwrap_or_default(),
            examples,
            reading,
            seeds,
            learned: None,
            evidence,
            readings,
            is_layout_in_doubt: false,
        }
    }

    /// A new guess from these examples too. What validators taught is not kept.
    pub fn with_examples(&self, more: impl IntoIterator<Item = Example>) -> Self {
        let wider = Self::informed(
            self.examples.iter().cloned().chain(more).collect(),
            self.evidence.clone(),
        );
        wider.answered().unwrap_or(wider)
    }

    /// The guess with one more of the user's conditions in it.
    pub fn with_answer(&self, answer: &str) -> Result<Self, BadAnswer> {
        let mut evidence = (*self.evidence).clone();
        evidence.answers.push(as_typed(answer));
        Self { evidence: evidence.into(), ..self.clone() }.answered()
    }

    fn answered(&self) -> Result<Self, BadAnswer> {
        let Some(reading) = self.readings.first() else { return Ok(self.clone()) };
        if self.learned.is_some() {
            return Ok(self.clone());
        }
        Ok(Self { reading: Ok(self.evidence.answered(reading, &self.examples)?), ..self.clone() })
    }

    pub fn statement(&self) -> Option<&Statement> {
        self.evidence.statement.as_ref()
    }

    pub fn has_statement(&self) -> bool {
        self.evidence.statement.is_some() && self.learned.is_none()
    }

    /// The statement's sentences that may bound the input, and that the spec does not hold to.
    pub fn unread(&self) -> &[Unread] {
        self.reading.as_ref().map_or(&[], |reading| &reading.report.unread)
    }

    /// What else a reader of the spec should know of the statement, as which of two readings was taken.
    pub fn notes(&self) -> Vec<String> {
        let mut notes =
            self.reading.as_ref().map_or(Vec::new(), |reading| reading.report.notes.clone());
        if self.has_foreign_statement() {
            notes.push(
                "None of the tests is among the statement's samples. Is it this problem's?"
                    .to_owned(),
            );
        }
        if self.has_statement() {
            let vague = self.vague_names().into_iter();
            notes.extend(
                vague.map(|name| {
                    format!("Not understood: which characters or words {name} may have.")
                }),
            );
        }
        notes
    }

    /// Whether a condition is no fact about the problem: an example contradicts it, or it only lowers
    /// a bound of the statement.
    pub fn only_narrows(&self, answer: &str) -> bool {
        let Some(unanswered) = self.readings.first() else { return true };
        let alone = Evidence { answers: vec![as_typed(answer)], ..(*self.evidence).clone() };
        let Ok(answered) = alone.answered(unanswered, &self.examples) else { return true };

        let open_points =
            |reading: &Reading| reading.report.unread.len() + reading.supported.assumptions().len();
        let is_below_stated = self.has_statement()
            && is_upper_bound(&as_typed(answer))
            && open_points(&answered) == open_points(unanswered);
        is_below_stated || !answered.narrowing.is_empty()
    }

    /// The spec's text, with where each line comes from if that is more than the examples.
    pub fn annotated(&self) -> Result<String, NotUnderstood> {
        let reading = self.reading.as_ref().map_err(Clone::clone)?;
        let has_words = self.has_statement() || !self.evidence.answers.is_empty();
        Ok(if has_words { reading.draft.annotated() } else { reading.text.clone() })
    }

    /// The ends of the spec's ranges that the statement gives beyond doubt.
    pub fn stated_limits(&self) -> Vec<Limit> {
        let Ok(Reading { draft, spec, .. }) = &self.reading else { return Vec::new() };
        let places = draft.places();
        let is_stated = |limit: &Limit| {
            let side = if limit.is_upper { Side::High } else { Side::Low };
            let namesakes = places.iter().filter(|place| place.field.name == limit.name);
            let extents = Vec::from_iter(namesakes.map(|place| place.field.extent()));
            let [Some(extent)] = extents[..] else { return false };
            draft.extents[extent].is_stated(side) && draft.extents[extent].unflattened.is_none()
        };
        spec.limits().into_iter().filter(is_stated).collect()
    }

    /// Whether there is a spec, and it takes this input in any spacing.
    pub fn takes(&self, input: &[u8]) -> bool {
        self.spec().is_ok_and(|spec| spec.takes(input.trim_ascii_start()))
    }

    /// Whether any new input can be made within the evidence, which some conditions rule out.
    pub fn is_satisfiable(&self) -> bool {
        let supported = self.supported(&[]);
        let Ok(spec) = supported.spec() else { return true };
        let scale = |seed: u64| Scale::Within { size: 1u64 << (seed % 8), magnitude: u64::MAX };
        (0..SATISFYING_DRAWS).any(|seed| spec.draw_briefly(seed, scale(seed)).is_some())
    }

    /// The inputs that it rests on, smallest first.
    pub fn examples(&self) -> &[Example] {
        &self.examples
    }

    pub fn spec(&self) -> Result<&Spec, NotUnderstood> {
        self.reading.as_ref().map(|reading| &reading.spec).map_err(Clone::clone)
    }

    pub fn text(&self) -> Result<&str, NotUnderstood> {
        self.reading.as_ref().map(|reading| reading.text.as_str()).map_err(Clone::clone)
    }

    /// The text of another spec that the examples fit just as well, as where n is 3 in every one
    /// and rows have 3 numbers.
    pub fn rival(&self) -> Option<String> {
        if self.learned.is_some() || self.has_statement() || self.readings.len() > 1 {
            return None;
        }
        let best = self.reading.as_ref().ok()?;
        let inputs: Vec<_> = self.examples.iter().map(Example::input).collect();
        let rivals = self.layouts.iter().filter(|layout| {
            layout.parts != best.layout.parts && layout.cost < best.layout.cost + DOUBT_MARGIN
        });
        rivals
            .filter_map(|layout| Reading::of(layout, &inputs, false))
            .map(|rival| rival.text)
            .find(|text| *text != best.text)
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Learned {
    /// The share of small inputs that come from mutation, which is high if the spec's are seldom valid.
    pub mutated_percent: usize,
    /// The spec with its values kept apart, if large inputs are valid only so.
    pub spread: Option<Spec>,
    pub was_cut_short: bool,
}

fn as_typed(condition: &str) -> String {
    condition
        .trim()
        .replace('≤', "<=")
        .replace('≥', ">=")
        .replace('≠', "!=")
        .replace(['×', '·', '⋅'], "*")
}
