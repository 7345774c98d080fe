//! Reading an input against its spec. Only an uncounted list looks ahead, by one line.

mod fields;
mod graph;
mod lengths;
mod records;
mod tokens;

pub use graph::GraphCheck;
use lengths::{Length, Stop};
pub(crate) use tokens::preview;
pub use tokens::{Layout, NEGATIVE_ZERO, parse_number};
use tokens::{Misfit, Tokens};

use crate::case::{Record, Value};
use crate::expression::{Expr, Scope, Var};
use crate::model::{Block, Bounds, Item, Kind};
use crate::series::Earlier;
use crate::{InputError, Spec};

/// Records that take no input could otherwise be repeated without end.
const MAX_EMPTY_RECORDS: usize = 1_000_000;

type Read<T> = Result<T, Misfit>;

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

    /// Whether [`Spec::tidy`] would take an input.
    pub fn takes(&self, input: &[u8]) -> bool {
        self.read(input, Layout::Any, false).is_ok()
    }

    /// By variable, whether a value lay at the low end of its range, and whether one at the high end.
    pub(crate) fn ends_reached(&self, input: &[u8]) -> Option<Vec<[bool; 2]>> {
        let layout = if self.validate(input).is_ok() { Layout::Strict } else { Layout::Any };
        let mut reader = Reader::new(self, input, layout, false);
        reader.ends_reached = vec![[false; 2]; self.variables.len()];
        reader.items(&self.block, Vec::new()).ok().map(|_| reader.ends_reached)
    }

    /// Without `keep`, repeated records are dropped as soon as they are checked.
    pub fn read(&self, input: &[u8], mut layout: Layout, keep: bool) -> Result<Record, InputError> {
        // Blanks around an empty string mean something, and other layouts would pass over them.
        if layout == Layout::Any
            && let Ok(record) = self.read(input, Layout::Strict, keep)
        {
            return Ok(record);
        }

        if layout == Layout::Any && self.has_tally() {
            layout = Layout::Lines;
        }

        let mut reader = Reader::new(self, input, layout, keep);
        let values = reader.items(&self.block, Vec::new());
        match values.and_then(|values| reader.tokens.finish().map(|()| values)) {
            Ok(values) => Ok(Record { body: 0, values }),
            Err(misfit) => Err(reader.tokens.locate(match reader.stop {
                Some(stop) => stop.explain(misfit),
                None => misfit,
            })),
        }
    }
}

struct Reader<'a> {
    spec: &'a Spec,
    tokens: Tokens<'a>,
    scope: Scope,
    /// By variable, for those that form a series across records.
    earlier: Vec<Option<Earlier>>,
    stop: Option<Stop<'a>>,
    keep: bool,
    empty_records: usize,
    /// Empty unless someone asks.
    ends_reached: Vec<[bool; 2]>,
}

impl<'a> Reader<'a> {
    fn new(spec: &'a Spec, input: &'a [u8], layout: Layout, keep: bool) -> Self {
        Self {
            spec,
            tokens: Tokens::new(input, layout),
            scope: spec.scope(),
            earlier: vec![None; spec.variables.len()],
            stop: None,
            keep,
            empty_records: 0,
            ends_reached: Vec::new(),
        }
    }

    fn note_ends(&mut self, var: Var, value: i128, (low, high): (i128, i128)) {
        if let Some([at_low, at_high]) = self.ends_reached.get_mut(var) {
            *at_low |= value == low;
            *at_high |= value == high;
        }
    }

    /// Reads the items of a block that `values` has nothing for yet.
    fn items(&mut self, block: &Block, mut values: Vec<Value>) -> Read<Vec<Value>> {
        values.reserve_exact(block.len() - values.len());
        let mut tally = None;
        for item in &block[values.len()..] {
            let (value, count) = self.item(item, tally)?;
            if let (Some(_), Some(last)) = (tally, values.last_mut()) {
                *last = Value::Number(count as i128);
            }
            tally = if let Kind::Tally(_, bounds) = &item.kind { Some(bounds) } else { None };
            self.continue_series(item, &value)?;
            values.push(value);
        }
        Ok(values)
    }

    /// With the number of its elements or records, which `tally` may bound in place of a count.
    fn item(&mut self, item: &Item, tally: Option<&Bounds>) -> Read<(Value, usize)> {
        let rule = &item.rule;
        let value = match &item.kind {
            Kind::EndOfLine => self.tokens.end_line().map(|()| Value::Nothing)?,
            Kind::Literal(literal) => {
                self.one_of([literal.as_str()].into_iter()).map(|_| Value::Nothing)?
            }
            Kind::Require(condition) if self.evaluate(condition, rule)? != 0 => Value::Nothing,
            Kind::Require(_) => return Err(self.tokens.error(format!("`{rule}` does not hold"))),
            Kind::Let(var, value) => {
                self.scope.set(*var, self.evaluate(value, rule)?);
                Value::Nothing
            }
            Kind::Tally(..) => Value::Nothing,
            Kind::Word(words) => {
                Value::Number(self.one_of(words.iter().map(String::as_str))? as i128)
            }
            Kind::Number(var, bounds) => {
                let number = self.number(*var, None, self.range(bounds, rule)?, rule)?;
                self.scope.set(*var, number);
                Value::Number(number)
            }
            Kind::Text(var, alphabet, bounds) => {
                let name = &self.spec.variables[*var].name;
                let range = self.range(bounds, rule)?;
                let text = self.text(alphabet, range, || name.clone(), rule)?;
                if self.spec.variables[*var].is_balanced && !crate::is_balanced(&text) {
                    return Err(self.tokens.error(format!("{name} is not balanced ({rule})")));
                }
                self.note_ends(*var, text.len() as i128, range);
                self.spec.set_text(&mut self.scope, *var, &text);
                Value::Text(text)
            }
            Kind::Pattern(var, pattern) => {
                let text = self.matching(*var, pattern, rule)?;
                self.spec.set_text(&mut self.scope, *var, &text);
                Value::Text(text)
            }
            Kind::Grid(grid) => Value::Rows(self.grid(grid, rule)?),
            Kind::Array(array) => {
                let numbers = self.array(array, self.length(&array.length, tally, rule)?, rule)?;
                let count = numbers.len();
                return Ok((Value::Numbers(numbers), count));
            }
            Kind::Repeat(repeat) => {
                let (count, records) =
                    self.repeat(repeat, self.length(&repeat.count, tally, rule)?, rule)?;
                return Ok((Value::Records(records), count));
            }
        };
        Ok((value, 1))
    }

    fn continue_series(&mut self, item: &Item, value: &Value) -> Read<()> {
        let Some(var) = item.kind.declared() else { return Ok(()) };
        let Some(earlier) = &mut self.earlier[var] else { return Ok(()) };
        if let Some(problem) = earlier.objection(value) {
            let name = &self.spec.variables[var].name;
            return Err(self.tokens.error(format!("{name} {problem} ({})", item.rule)));
        }
        earlier.add(value.clone());
        Ok(())
    }

    fn evaluate(&self, expression: &Expr, rule: &str) -> Read<i128> {
        expression.evaluate(&self.scope).ok_or_else(|| {
            self.tokens
                .error(format!("`{rule}` overflows, divides by zero or has an index out of range"))
        })
    }

    fn range(&self, bounds: &Bounds, rule: &str) -> Read<(i128, i128)> {
        Ok((self.evaluate(&bounds.low, rule)?, self.evaluate(&bounds.high, rule)?))
    }

    fn length(&self, count: &Expr, tally: Option<&Bounds>, rule: &str) -> Read<Length> {
        match tally {
            Some(bounds) => {
                self.range(bounds, rule).map(|(least, most)| Length::Unstated(least, most))
            }
            None => self.count(count, rule).map(Length::Stated),
        }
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
