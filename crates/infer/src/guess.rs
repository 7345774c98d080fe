//! What example inputs tell of a problem's inputs.

use std::sync::Arc;

use whorl_spec::Spec;

use crate::draft::Draft;
use crate::extent::Extent;
use crate::freeform::Document;
use crate::layout::{Layout, Tracker};
use crate::{describe, draw, learn, search};

/// A line with more tokens than this is a list.
pub(crate) const MAX_FIELDS: usize = 8;
/// Only inputs up to this size are mutated.
pub(crate) const MAX_SEED_BYTES: usize = 4 << 10;
pub(crate) const MAX_SEEDS: usize = 200;
/// A layout that costs less than this more than the best is as likely.
const DOUBT_MARGIN: u32 = 4;

/// An input that is known to be valid.
#[derive(Debug, Clone)]
pub struct Example {
    pub(crate) name: String,
    pub(crate) input: Arc<[u8]>,
}

impl Example {
    /// The largest input that a guess reads.
    pub const MAX_BYTES: usize = 32 << 20;

    /// Messages call it by `name`.
    pub fn new(name: impl Into<String>, input: &[u8]) -> Self {
        let newline: &[u8] = if input.ends_with(b"\n") { b"" } else { b"\n" };
        Self { name: name.into(), input: [input, newline].concat().into() }
    }

    /// The same without blanks at the ends of lines, and without empty lines at its own ends.
    pub fn trimmed(&self) -> Self {
        let lines: Vec<_> = self
            .input
            .trim_ascii()
            .split(|&byte| byte == b'\n')
            .map(<[u8]>::trim_ascii_end)
            .collect();
        Self::new(self.name.clone(), &lines.join(&b'\n'))
    }

    /// What messages call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its bytes, with a newline at the end.
    pub fn input(&self) -> &[u8] {
        &self.input
    }
}

/// Why no spec could be guessed.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum NotUnderstood {
    #[error("there is no input to learn from, or only empty ones")]
    NoExample,
    #[error("{example} has more than the {} MiB that a guess reads", Example::MAX_BYTES >> 20)]
    TooLarge { example: String },
    #[error(
        "{example} is not understood from line {line} on: no earlier number says how many lines follow ({lines_left}) \
         or how long they are, in a way that holds for every input"
    )]
    Unexplained { example: String, line: usize, lines_left: usize },
    #[error("a line of {example} ends in a lone carriage return; save it with LF or CRLF")]
    LoneReturn { example: String },
    #[error("{example} does not have the layout of the smaller inputs")]
    Unlike { example: String },
    #[error("the inputs have a layout that no spec was found for")]
    TooIntricate,
}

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
    pub(crate) learned: Option<learn::Learned>,
}

#[derive(Debug, Clone)]
pub(crate) struct Reading {
    pub(crate) layout: Layout,
    pub(crate) draft: Draft,
    pub(crate) text: String,
    pub(crate) spec: Spec,
    /// The same, but the n of `1..n` follows the scale as a size does.
    pub(crate) compact: Spec,
}

impl Reading {
    /// `None` unless the spec that comes out takes all the inputs.
    pub(crate) fn of(layout: &Layout, inputs: &[&[u8]], is_exact: bool) -> Option<Self> {
        let documents: Vec<_> =
            inputs.iter().map(|input| Document::new(input, layout.keeps_empty_lines)).collect();
        let mut tracker = Tracker::default();
        documents.iter().all(|document| layout.reads(document, &mut tracker)).then_some(())?;
        let mut draft = describe::describe(layout, &documents, is_exact)?;
        if !is_exact {
            draft.extents = draft.extents.iter().map(Extent::rounded).collect();
        }
        let reading = Self::from_draft(layout.clone(), draft)?;
        inputs.iter().all(|input| reading.spec.takes(input.trim_ascii_start())).then_some(reading)
    }

    pub(crate) fn from_draft(layout: Layout, draft: Draft) -> Option<Self> {
        let text = draft.text();
        let spec: Spec = text.parse().ok()?;
        Some(Self { compact: draw::compact(&spec), spec, layout, draft, text })
    }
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

    /// The spec's text.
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
