//! How far some inputs went, field by field.

use whorl_spec::Spec;
use whorl_spec::case::Value;
use whorl_spec::model::Kind;
use whorl_spec::read::Layout;
use whorl_spec::writer::decimal;

/// The least and the greatest value that one field had.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Span {
    pub name: String,
    /// Whether the values are a string's lengths.
    pub is_length: bool,
    /// As an input would have it.
    pub least: String,
    pub most: String,
}

/// The sizes and magnitudes of a set of inputs.
#[derive(Debug, Clone, Default)]
pub struct Reach {
    bytes: usize,
    /// By variable: whether it is a length, its least value and its greatest.
    values: Vec<Option<(bool, i128, i128)>>,
}

impl Reach {
    /// Of an input that the spec does not take, only the size is known.
    pub fn of(spec: Option<&Spec>, input: &[u8]) -> Self {
        let mut reach = Self { bytes: input.len(), values: Vec::new() };
        let Some(spec) = spec else { return reach };
        let Ok(mut case) = spec.read(input, Layout::Any, true) else { return reach };
        reach.values.resize(spec.variables.len(), None);
        case.visit(&spec.block, &mut |kind, value| match (kind.declared(), &*value) {
            (Some(var), Value::Text(text)) => {
                reach.widen(var, (true, text.len() as i128, text.len() as i128))
            }
            (Some(var), value) if !matches!(kind, Kind::Tally(..)) => {
                value.numbers().iter().for_each(|&number| reach.widen(var, (false, number, number)))
            }
            _ => {}
        });
        reach
    }

    /// Adds the inputs of another, which has the same spec.
    pub(crate) fn merge(&mut self, other: &Self) {
        self.bytes = self.bytes.max(other.bytes);
        self.values.resize(self.values.len().max(other.values.len()), None);
        for (var, span) in other.values.iter().enumerate() {
            span.iter().for_each(|&span| self.widen(var, span));
        }
    }

    fn widen(&mut self, var: usize, (is_length, least, most): (bool, i128, i128)) {
        let span = self.values[var].get_or_insert((is_length, least, most));
        *span = (is_length, span.1.min(least), span.2.max(most));
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub(super) fn most(&self, var: usize) -> Option<i128> {
        self.values.get(var).copied().flatten().map(|(_, _, most)| most)
    }

    /// In the spec's order.
    pub(crate) fn spans(&self, spec: &Spec) -> Vec<Span> {
        let span = |(variable, values): (&whorl_spec::model::Variable, &Option<_>)| {
            let (is_length, least, most) = (*values)?;
            let [least, most] = [least, most].map(|value| decimal(value, variable.decimals));
            Some(Span { name: variable.name.clone(), is_length, least, most })
        };
        spec.variables.iter().zip(&self.values).filter_map(span).collect()
    }
}
