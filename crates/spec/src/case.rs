//! An input as a tree of values that mirrors its spec.

use crate::model::{Block, Kind, Spec};
use crate::writer::Writer;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Value {
    /// For the items that hold nothing.
    Nothing,
    Number(i128),
    Numbers(Vec<i128>),
    Text(Vec<u8>),
    Rows(Vec<Vec<u8>>),
    Records(Vec<Record>),
}

/// One pass through a block.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Record {
    /// Which of a repeat's bodies it follows.
    pub body: usize,
    /// One for each item.
    pub values: Vec<Value>,
}

impl Record {
    /// The two ends of an edge.
    pub(crate) fn ends(&self) -> (i128, i128) {
        match self.values[..] {
            [Value::Number(from), Value::Number(to), ..] => (from, to),
            _ => (0, 0),
        }
    }

    pub(crate) fn set_ends(&mut self, (from, to): (i128, i128)) {
        self.values[..2].clone_from_slice(&[Value::Number(from), Value::Number(to)]);
    }

    pub(crate) fn write(&self, spec: &Spec, block: &Block, out: &mut Writer) {
        for (item, value) in block.iter().zip(&self.values) {
            match (&item.kind, value) {
                (Kind::EndOfLine, _) => out.end_line(),
                (Kind::Literal(literal), _) => out.token(literal.as_bytes()),
                (Kind::Number(var, _), Value::Number(number)) => {
                    out.number(*number, spec.variables[*var].decimals)
                }
                (Kind::Word(words), Value::Number(index)) => {
                    out.token(words[*index as usize].as_bytes())
                }
                (Kind::Array(array), Value::Numbers(numbers)) => {
                    numbers
                        .iter()
                        .for_each(|&number| out.number(number, spec.variables[array.var].decimals));
                }
                (_, Value::Text(text)) => out.token(text),
                (_, Value::Rows(rows)) => rows.iter().for_each(|row| {
                    out.token(row);
                    out.end_line();
                }),
                (Kind::Repeat(repeat), Value::Records(records)) => {
                    records
                        .iter()
                        .for_each(|record| record.write(spec, &repeat.bodies[record.body], out));
                }
                _ => {}
            }
        }
    }

    /// Calls `visit` on every value but the lists of records, in the input's order.
    pub(crate) fn visit<'a>(
        &'a mut self,
        block: &'a Block,
        visit: &mut impl FnMut(&'a Kind, &'a mut Value),
    ) {
        for (item, value) in block.iter().zip(&mut self.values) {
            match (&item.kind, value) {
                (Kind::Repeat(repeat), Value::Records(records)) => {
                    records
                        .iter_mut()
                        .for_each(|record| record.visit(&repeat.bodies[record.body], visit));
                }
                (kind, value) => visit(kind, value),
            }
        }
    }
}
