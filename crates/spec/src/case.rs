//! An input as a tree of values that mirrors its spec.

use crate::expression::Expr;
use crate::model::{Array, Block, Graph, Kind, Spec};
use crate::writer::Writer;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    /// For the items that hold nothing.
    Nothing,
    Number(i128),
    Numbers(Vec<i128>),
    Text(Vec<u8>),
    Rows(Vec<Vec<u8>>),
    Records(Vec<Record>),
}

/// An item's kind says which of these its value is. Each view is empty for any other.
impl Value {
    pub fn numbers(&self) -> &[i128] {
        match self {
            Self::Number(number) => std::slice::from_ref(number),
            Self::Numbers(numbers) => numbers,
            _ => &[],
        }
    }

    pub fn text(&self) -> &[u8] {
        if let Self::Text(text) = self { text } else { &[] }
    }

    fn rows(&self) -> &[Vec<u8>] {
        if let Self::Rows(rows) = self { rows } else { &[] }
    }

    pub fn records(&self) -> &[Record] {
        if let Self::Records(records) = self { records } else { &[] }
    }
}

/// One pass through a block.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Record {
    /// Which of a repeat's bodies it follows.
    pub body: usize,
    /// One for each item.
    pub values: Vec<Value>,
}

impl Record {
    /// One with no values yet, which a search fills in.
    pub fn blank(body: usize, block: &Block) -> Self {
        let blank = |kind: &Kind| match kind {
            Kind::EndOfLine | Kind::Literal(_) | Kind::Require(_) | Kind::Let(..) => Value::Nothing,
            Kind::Number(..) | Kind::Tally(..) | Kind::Word(_) => Value::Number(0),
            Kind::Array(_) => Value::Numbers(Vec::new()),
            Kind::Text(..) | Kind::Pattern(..) => Value::Text(Vec::new()),
            Kind::Grid(_) => Value::Rows(Vec::new()),
            Kind::Repeat(_) => Value::Records(Vec::new()),
        };
        Self { body, values: block.iter().map(|item| blank(&item.kind)).collect() }
    }

    /// About how many values it holds.
    pub fn weight(&self) -> usize {
        let weight = |value: &Value| match value {
            Value::Rows(rows) => rows.iter().map(Vec::len).sum(),
            Value::Records(records) => records.iter().map(Self::weight).sum(),
            other => other.numbers().len() + other.text().len(),
        };
        self.values.iter().map(weight).sum::<usize>().max(1)
    }

    /// The two ends of an edge.
    pub fn ends(&self, graph: &Graph) -> (i128, i128) {
        match self.values[graph.ends_at..] {
            [Value::Number(from), Value::Number(to), ..] => (from, to),
            _ => (0, 0),
        }
    }

    pub fn set_ends(&mut self, graph: &Graph, (from, to): (i128, i128)) {
        self.values[graph.ends_at] = Value::Number(from);
        self.values[graph.ends_at + 1] = Value::Number(to);
    }

    /// Sets the number that `stated` is, if that is one of this record's own.
    pub fn restate(&mut self, block: &Block, stated: &Expr, number: i128) {
        for (item, value) in block.iter().zip(&mut self.values) {
            if let Kind::Number(var, _) | Kind::Tally(var, _) = item.kind
                && *stated == Expr::value_of(var)
            {
                *value = Value::Number(number);
            }
        }
    }

    pub fn write(&self, spec: &Spec, block: &Block, out: &mut Writer) {
        for (item, value) in block.iter().zip(&self.values) {
            match &item.kind {
                Kind::Require(_) | Kind::Let(..) | Kind::Tally(..) => {}
                Kind::EndOfLine => out.end_line(),
                Kind::Literal(literal) => out.token(literal.as_bytes()),
                Kind::Number(var, _) | Kind::Array(Array { var, .. }) => {
                    let decimals = spec.variables[*var].decimals;
                    value.numbers().iter().for_each(|&number| out.number(number, decimals));
                }
                Kind::Word(words) => {
                    value
                        .numbers()
                        .iter()
                        .for_each(|&index| out.token(words[index as usize].as_bytes()));
                }
                Kind::Text(..) | Kind::Pattern(..) => out.token(value.text()),
                Kind::Grid(_) => {
                    for row in value.rows() {
                        out.token(row);
                        out.end_line();
                    }
                }
                Kind::Repeat(repeat) => {
                    for record in value.records() {
                        record.write(spec, &repeat.bodies[record.body], out);
                    }
                }
            }
        }
    }

    /// Calls `visit` on every value but the lists of records, in the input's order.
    pub fn visit<'a>(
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
