//! Reading an input against its spec, without backtracking.

mod graph;
mod tokens;

use std::collections::HashSet;

use graph::GraphCheck;
pub(crate) use tokens::Layout;
use tokens::{Tokens, parse_number, preview};

use crate::case::{Record, Value};
use crate::expression::{Expr, Scope, Var};
use crate::model::{Array, Block, Content, Grid, Item, Kind, Order, Repeat};
use crate::writer::decimal;
use crate::{InputError, Spec};

/// Records that take no input could otherwise be repeated without end.
const MAX_EMPTY_RECORDS: usize = 1_000_000;

type Read<T> = Result<T, InputError>;

impl Spec {
    /// Checks every constraint and the exact layout: single blanks, a newline after every line,
    /// and numbers in their usual spelling.
    pub fn validate(&self, input: &[u8]) -> Result<(), InputError> {
        self.read(input, Layout::Strict, false).map(drop)
    }

    /// The same values in the layout that [`Spec::validate`] wants, from an input in any layout.
    pub fn tidy(&self, input: &[u8]) -> Result<Vec<u8>, InputError> {
        let mut writer = crate::writer::Writer::default();
        self.read(input, Layout::Any, true)?.write(self, &self.block, &mut writer);
        Ok(writer.bytes)
    }

    /// Without `keep`, repeated records are dropped as soon as they are checked.
    pub(crate) fn read(&self, input: &[u8], layout: Layout, keep: bool) -> Read<Record> {
        let tokens = Tokens::new(input, layout);
        let mut reader = Reader { spec: self, tokens, scope: self.scope(), keep, empty_records: 0 };
        let values = reader.items(&self.block, Vec::new())?;
        reader.tokens.finish()?;
        Ok(Record { body: 0, values })
    }
}

struct Reader<'a> {
    spec: &'a Spec,
    tokens: Tokens<'a>,
    scope: Scope,
    keep: bool,
    empty_records: usize,
}

impl Reader<'_> {
    /// Reads the items of a block that `values` has nothing for yet.
    fn items(&mut self, block: &Block, mut values: Vec<Value>) -> Read<Vec<Value>> {
        values.reserve_exact(block.len() - values.len());
        for item in &block[values.len()..] {
            values.push(self.item(item)?);
        }
        Ok(values)
    }

    fn item(&mut self, item: &Item) -> Read<Value> {
        let rule = &item.rule;
        match &item.kind {
            Kind::EndOfLine => self.tokens.end_line().map(|()| Value::Nothing),
            Kind::Literal(literal) => {
                self.one_of([literal.as_str()].into_iter()).map(|_| Value::Nothing)
            }
            Kind::Require(condition) if condition.holds(&self.scope) => Ok(Value::Nothing),
            Kind::Require(_) => Err(self.tokens.error(format!("`{rule}` does not hold"))),
            Kind::Word(words) => {
                Ok(Value::Number(self.one_of(words.iter().map(String::as_str))? as i128))
            }
            Kind::Number(var, bounds) => {
                let range = (self.evaluate(&bounds.low, rule)?, self.evaluate(&bounds.high, rule)?);
                let number = self.number(*var, None, range, rule)?;
                self.scope.set(*var, number);
                Ok(Value::Number(number))
            }
            Kind::Array(array) => self.array(array, rule).map(Value::Numbers),
            Kind::Text(var, alphabet, bounds) => {
                let lengths =
                    (self.evaluate(&bounds.low, rule)?, self.evaluate(&bounds.high, rule)?);
                let name = &self.spec.variables[*var].name;
                let text = self.text(alphabet, lengths, || name.clone(), rule)?;
                self.scope.set(*var, text.len() as i128);
                Ok(Value::Text(text))
            }
            Kind::Grid(grid) => self.grid(grid, rule).map(Value::Rows),
            Kind::Repeat(repeat) => self.repeat(repeat, rule).map(Value::Records),
        }
    }

    fn evaluate(&self, expression: &Expr, rule: &str) -> Read<i128> {
        expression
            .evaluate(&self.scope)
            .ok_or_else(|| self.tokens.error(format!("`{rule}` overflows or divides by zero")))
    }

    fn count(&self, expression: &Expr, rule: &str) -> Read<usize> {
        let count = self.evaluate(expression, rule)?;
        count
            .try_into()
            .map_err(|_| self.tokens.error(format!("`{rule}` cannot have a size of {count}")))
    }

    fn one_of<'w>(&mut self, words: impl Iterator<Item = &'w str> + Clone) -> Read<usize> {
        let wanted = || format!("`{}`", words.clone().collect::<Vec<_>>().join("` or `"));
        let token = self.tokens.token(wanted)?;
        let index = words.clone().position(|word| word.as_bytes() == token);
        index.ok_or_else(|| {
            self.tokens.error(format!("expected {}, found {}", wanted(), preview(token)))
        })
    }

    fn number(
        &mut self,
        var: Var,
        index: Option<usize>,
        (low, high): (i128, i128),
        rule: &str,
    ) -> Read<i128> {
        let variable = &self.spec.variables[var];
        let name = || {
            variable.name.clone()
                + &index.map(|index| format!("[{}]", index + 1)).unwrap_or_default()
        };
        let token = self.tokens.token(name)?;
        let problem = match parse_number(token, variable.decimals) {
            Ok(number) if (low..=high).contains(&number) => return Ok(number),
            Ok(_) => format!(
                "is outside {}..{}",
                decimal(low, variable.decimals),
                decimal(high, variable.decimals)
            ),
            Err(problem) => problem.to_owned(),
        };
        Err(self.tokens.error(format!("{} = {} {problem} ({rule})", name(), preview(token))))
    }

    fn array(&mut self, array: &Array, rule: &str) -> Read<Vec<i128>> {
        let (low, high) =
            (self.evaluate(&array.bounds.low, rule)?, self.evaluate(&array.bounds.high, rule)?);
        let (mut numbers, mut seen) = (Vec::<i128>::new(), HashSet::new());
        for index in 0..self.count(&array.length, rule)? {
            let high = if array.content == Content::Parents { low + index as i128 } else { high };
            let number = self.number(array.var, Some(index), (low, high), rule)?;
            let problem = match (array.order, numbers.last()) {
                (Order::Rising, Some(&last)) if number < last => "is less than the value before it",
                (Order::Falling, Some(&last)) if number > last => {
                    "is greater than the value before it"
                }
                _ if matches!(array.content, Content::Distinct | Content::Permutation)
                    && !seen.insert(number) =>
                {
                    "repeats an earlier value"
                }
                _ => {
                    numbers.push(number);
                    continue;
                }
            };
            return Err(self.tokens.error(format!(
                "{}[{}] {problem} ({rule})",
                self.spec.variables[array.var].name,
                index + 1
            )));
        }
        self.scope.set_array(array.var, &numbers);
        Ok(numbers)
    }

    fn text(
        &mut self,
        alphabet: &[u8],
        (low, high): (i128, i128),
        name: impl Fn() -> String,
        rule: &str,
    ) -> Read<Vec<u8>> {
        let text = self.tokens.text(low <= 0, alphabet.contains(&b' '), &name)?;
        if let Some(index) = text.iter().position(|character| !alphabet.contains(character)) {
            let reason =
                format!("{} may not hold {} ({rule})", name(), preview(&text[index..=index]));
            return Err(self.tokens.error_at(self.tokens.start + index, reason));
        }
        if !(low..=high).contains(&(text.len() as i128)) {
            let wanted = if low == high { low.to_string() } else { format!("{low}..{high}") };
            return Err(self.tokens.error(format!(
                "{} has length {}, not {wanted} ({rule})",
                name(),
                text.len()
            )));
        }
        Ok(text.to_vec())
    }

    fn grid(&mut self, grid: &Grid, rule: &str) -> Read<Vec<Vec<u8>>> {
        let (start, width) = (self.tokens.offset(), self.count(&grid.width, rule)? as i128);
        let alphabet = [&grid.alphabet[..], &grid.once].concat();
        let (mut rows, mut missing) = (Vec::new(), grid.once.clone());
        for number in 1..=self.count(&grid.height, rule)? {
            let before = self.tokens.offset();
            let row =
                self.text(&alphabet, (width, width), || format!("row {number} of the grid"), rule)?;
            for (index, cell) in row.iter().enumerate().filter(|(_, cell)| grid.once.contains(cell))
            {
                let Some(place) = missing.iter().position(|wanted| wanted == cell) else {
                    return Err(self.tokens.error_at(
                        self.tokens.start + index,
                        format!("this is a second {} ({rule})", preview(&[*cell])),
                    ));
                };
                missing.remove(place);
            }
            self.tokens.end_line()?;
            self.require_progress(before, rule)?;
            rows.push(row);
        }
        match missing.first() {
            Some(&cell) => Err(self
                .tokens
                .error_at(start, format!("the grid has no {} ({rule})", preview(&[cell])))),
            None => Ok(rows),
        }
    }

    fn repeat(&mut self, repeat: &Repeat, rule: &str) -> Read<Vec<Record>> {
        let start = self.tokens.offset();
        let mut check = repeat.graph.as_ref().map(GraphCheck::new);
        let mut totals = vec![0i128; repeat.sums.len()];
        let mut records = Vec::new();
        for _ in 0..self.count(&repeat.count, rule)? {
            let before = self.tokens.offset();
            let record = self.record(&repeat.bodies)?;
            self.require_progress(before, rule)?;
            if let Some(Err(problem)) = check.as_mut().map(|check| check.add(record.ends())) {
                return Err(self.tokens.error_at(before, format!("this edge {problem} ({rule})")));
            }
            for (sum, total) in repeat.sums.iter().zip(&mut totals) {
                *total = total.saturating_add(self.evaluate(&sum.term, &sum.rule)?);
                if *total > self.evaluate(&sum.limit, &sum.rule)? {
                    return Err(self.tokens.error_at(
                        before,
                        format!("with this case the sum reaches {total} ({})", sum.rule),
                    ));
                }
            }
            records.extend(self.keep.then_some(record));
        }
        if let Some((check, graph)) = check.zip(repeat.graph.as_ref()) {
            let nodes = self.evaluate(&graph.nodes, rule)?;
            check.finish(nodes).map_err(|problem| {
                self.tokens.error_at(start, format!("the graph {problem} ({rule})"))
            })?;
        }
        Ok(records)
    }

    fn record(&mut self, bodies: &[Block]) -> Read<Record> {
        if let [only] = bodies {
            return Ok(Record { body: 0, values: self.items(only, Vec::new())? });
        }
        let body = self.one_of(bodies.iter().map(|body| match &body[0].kind {
            Kind::Literal(literal) => literal.as_str(),
            _ => "",
        }))?;
        Ok(Record { body, values: self.items(&bodies[body], vec![Value::Nothing])? })
    }

    fn require_progress(&mut self, before: usize, rule: &str) -> Read<()> {
        self.empty_records += usize::from(self.tokens.offset() == before);
        if self.empty_records > MAX_EMPTY_RECORDS {
            return Err(self
                .tokens
                .error(format!("`{rule}` repeats nothing more than {MAX_EMPTY_RECORDS} times")));
        }
        Ok(())
    }
}
