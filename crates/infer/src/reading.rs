//! One way to read the examples, from its layout to its spec.

use whorl_spec::Spec;
use whorl_spec::model::{Array, Block, Kind, Variable};

use crate::describe::{Told, describe};
use crate::draft::Draft;
use crate::extent::Extent;
use crate::freeform::Document;
use crate::layout::{Layout, Tracker};
use crate::stated::Report;

#[derive(Debug, Clone)]
pub(crate) struct Reading {
    pub(crate) layout: Layout,
    pub(crate) draft: Draft,
    /// The same as far as the evidence goes.
    pub(crate) supported: Draft,
    pub(crate) report: Report,
    /// The answers that an example contradicts.
    pub(crate) narrowing: Vec<String>,
    pub(crate) text: String,
    pub(crate) spec: Spec,
    /// The same, but the n of `1..n` follows the scale as a size does.
    pub(crate) compact: Spec,
}

impl Reading {
    /// `None` unless the spec that comes out takes all the inputs.
    pub(crate) fn of(layout: &Layout, inputs: &[&[u8]], is_exact: bool) -> Option<Self> {
        let draft = described(layout, inputs, is_exact, &Told::default())?;
        let reading = if is_exact {
            Self::from_draft(layout.clone(), draft)
        } else {
            Self::rounded(layout, draft)
        }?;
        reading.takes_all(inputs).then_some(reading)
    }

    /// With the bounds that a statement would likely give, where none is known.
    pub(crate) fn rounded(layout: &Layout, mut draft: Draft) -> Option<Self> {
        let supported = draft.supported();
        draft.extents = draft.extents.iter().map(Extent::rounded).collect();
        Some(Self { supported, ..Self::from_draft(layout.clone(), draft)? })
    }

    pub(crate) fn takes_all(&self, inputs: &[&[u8]]) -> bool {
        inputs.iter().all(|input| self.spec.takes(input.trim_ascii_start()))
    }

    pub(crate) fn from_draft(layout: Layout, draft: Draft) -> Option<Self> {
        let text = draft.text();
        let spec: Spec = text.parse().ok()?;
        Some(Self {
            compact: compact(&spec),
            spec,
            layout,
            supported: draft.clone(),
            draft,
            text,
            report: Report::default(),
            narrowing: Vec::new(),
        })
    }
}

pub(crate) fn described(
    layout: &Layout,
    inputs: &[&[u8]],
    is_exact: bool,
    told: &Told,
) -> Option<Draft> {
    let documents =
        Vec::from_iter(inputs.iter().map(|input| Document::new(input, layout.keeps_empty_lines)));
    let mut tracker = Tracker::default();
    if !documents.iter().all(|document| layout.reads(document, &mut tracker)) {
        return None;
    }
    describe(layout, &documents, is_exact, told)
}

/// With a large n, the values of `1..n` seldom meet, and programs are often slow.
pub(crate) fn compact(spec: &Spec) -> Spec {
    fn mark(block: &Block, variables: &mut [Variable]) {
        for item in block {
            match &item.kind {
                Kind::Repeat(repeat) => repeat.bodies.iter().for_each(|body| mark(body, variables)),
                Kind::Number(_, bounds) | Kind::Array(Array { bounds, .. }) => {
                    bounds
                        .high
                        .uses()
                        .into_iter()
                        .for_each(|(var, _)| variables[var].is_size = true);
                }
                _ => {}
            }
        }
    }

    let mut compact = spec.clone();
    mark(&spec.block, &mut compact.variables);
    compact
}
