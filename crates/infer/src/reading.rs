//! One way to read the examples, from its layout to its spec.

use whorl_spec::Spec;
use whorl_spec::model::{Array, Block, Kind, Variable};

use crate::describe;
use crate::draft::Draft;
use crate::extent::Extent;
use crate::freeform::Document;
use crate::layout::{Layout, Tracker};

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
        Some(Self { compact: compact(&spec), spec, layout, draft, text })
    }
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
