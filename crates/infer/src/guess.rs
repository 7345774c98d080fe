//! What example inputs tell of a problem's inputs.

use std::sync::Arc;

use whorl_spec::Spec;

use crate::layout::Layout;
use crate::reading::Reading;
use crate::{Example, NotUnderstood, search};

/// Only inputs up to this size are mutated.
pub(crate) const MAX_SEED_BYTES: usize = 4 << 10;
pub(crate) const MAX_SEEDS: usize = 200;
/// A layout that costs less than this more than the best is as likely.
const DOUBT_MARGIN: u32 = 4;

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
}

impl Guess {
    /// Empty examples are passed over.
    pub fn new(mut examples: Vec<Example>) -> Self {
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
                None => search::layouts(&examples),
            },
        };

        let inputs: Vec<_> = examples.iter().map(Example::input).collect();
        let reading = layouts.as_ref().map_err(Clone::clone).and_then(|layouts| {
            layouts
                .iter()
                .find_map(|layout| Reading::of(layout, &inputs, false))
                .ok_or(NotUnderstood::TooIntricate)
        });
        let tidied = |input: &[u8]| -> Arc<[u8]> {
            reading
                .as_ref()
                .ok()
                .and_then(|reading| reading.spec.tidy(input).ok())
                .map_or(input.into(), Arc::from)
        };
        let small = inputs.iter().filter(|input| input.len() <= MAX_SEED_BYTES);
        let seeds = small.take(MAX_SEEDS).map(|input| tidied(input)).collect();
        Self { layouts: layouts.unwrap_or_default(), examples, reading, seeds, learned: None }
    }

    /// A new guess from these examples too. What validators taught is not kept.
    pub fn with_examples(&self, more: impl IntoIterator<Item = Example>) -> Self {
        Self::new(self.examples.iter().cloned().chain(more).collect())
    }

    /// Whether there is a spec, and it takes this input in any spacing.
    pub fn takes(&self, input: &[u8]) -> bool {
        self.spec().is_ok_and(|spec| spec.takes(input.trim_ascii_start()))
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
        if self.learned.is_some() {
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

    /// The same layout with wider ranges, and without properties such as `sorted` and `connected`,
    /// which a few examples easily have by chance. `None` if that changes nothing.
    pub fn loosened(&self) -> Option<Self> {
        let reading = self.reading.as_ref().ok()?;
        let loose = Reading::from_draft(reading.layout.clone(), reading.draft.loosened())?;
        (loose.text != reading.text).then(|| Self { reading: Ok(loose), ..self.clone() })
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Learned {
    /// The share of small inputs that come from mutation, which is high if the spec's are seldom valid.
    pub mutated_percent: usize,
    /// The spec with its values kept apart, if large inputs are valid only so.
    pub spread: Option<Spec>,
}
