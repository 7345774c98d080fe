//! From a spec's text to its model: statements and names.

mod arithmetic;
mod cursor;
mod domains;
mod fields;
mod forms;
mod narrowing;
mod structures;

use std::str::FromStr;

use cursor::{Cursor, Parsed};

use crate::expression::{Expr, Var};
use crate::model::{Block, Bounds, Item, Kind, Variable};
use crate::{Spec, SpecError, guards};

const MAX_BYTES: usize = 16 << 10;
const MAX_NESTING: usize = 16;
const KEYWORDS: [&str; 5] = ["repeat", "grid", "tree", "graph", "require"];

/// What a name stands for in an expression.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    Number,
    /// A number that `let` may change.
    State,
    Text,
    Array,
    Opaque,
}

struct Parser<'a> {
    cursor: Cursor<'a>,
    variables: Vec<Variable>,
    /// Those that are in scope.
    names: Vec<(&'a str, Var, Shape)>,
    depth: usize,
    /// In the expression that is being read.
    operands: usize,
    /// The innermost braces that are open.
    braces: Option<Braces>,
    /// The first variable that they declare, their index included.
    first_in_braces: Var,
    patterns: usize,
    state: Vec<Var>,
    is_extended: bool,
    warnings: Vec<String>,
    /// Whether `a[n] as i: …` declares three names, as in the first spec format.
    reads_as_as_name: bool,
    has_met_as: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Braces {
    Plain,
    /// Here `|` starts the next alternative.
    Alternatives,
}

/// How many of something there are.
enum Length {
    Stated(Expr),
    Unstated(Bounds),
}

impl FromStr for Spec {
    type Err = SpecError;

    fn from_str(text: &str) -> Result<Self, SpecError> {
        let mut spec = Parser::spec_of(text)?;
        guards::derive(&mut spec.block, &mut spec.variables);
        Ok(spec)
    }
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, reads_as_as_name: bool) -> Self {
        Self {
            cursor: Cursor::new(text),
            variables: Vec::new(),
            names: Vec::new(),
            depth: 0,
            operands: 0,
            braces: None,
            first_in_braces: 0,
            patterns: 0,
            state: Vec::new(),
            is_extended: false,
            warnings: Vec::new(),
            reads_as_as_name,
            has_met_as: false,
        }
    }

    /// Without its guards.
    fn spec_of(text: &'a str) -> Parsed<Spec> {
        let (spec, has_met_as) = Parser::parse(text, true);
        let is_of_first_format = spec.as_ref().is_ok_and(|spec| !spec.is_extended);
        if is_of_first_format || !has_met_as { spec } else { Parser::parse(text, false).0 }
    }

    fn parse(text: &'a str, reads_as_as_name: bool) -> (Parsed<Spec>, bool) {
        let mut parser = Parser::new(text, reads_as_as_name);
        let block = parser.whole(text);
        let Parser { variables, state, is_extended, warnings, has_met_as, .. } = parser;
        let text = text.to_owned();
        let conditions = Vec::new();
        let spec = block.map(|block| Spec {
            block,
            variables,
            state,
            is_extended,
            warnings,
            text,
            conditions,
        });
        (spec, has_met_as)
    }

    fn require_fitting(&mut self, text: &str) -> Parsed<()> {
        if text.len() > MAX_BYTES {
            return self.cursor.error(format!("a spec has at most {} KiB", MAX_BYTES >> 10));
        }
        if let Some((offset, _)) =
            text.match_indices('\r').find(|(at, _)| !text[at + 1..].starts_with('\n'))
        {
            return Err(SpecError::new(
                text,
                offset,
                "a line ends in a lone carriage return; save it with LF or CRLF".to_owned(),
            ));
        }
        Ok(())
    }

    fn whole(&mut self, text: &str) -> Parsed<Block> {
        self.require_fitting(text)?;
        let block = self.block()?;
        if self.cursor.rest().starts_with('|') {
            return self.cursor.error(
                "alternatives stand first in braces, as in `repeat q { | 1, x: 1..9 ; | 2 }`",
            );
        }
        if !self.cursor.rest().is_empty() {
            return self.cursor.error("this `}` closes nothing");
        }
        if block.is_empty() {
            return self
                .cursor
                .error("the spec is empty; describe the first line, as in `n: 1..100`");
        }
        Ok(block)
    }

    /// Statements up to a `}`, a `|` or the end.
    fn block(&mut self) -> Parsed<Block> {
        let mut block = Block::new();
        loop {
            self.cursor.skip_line_ends();
            if self.cursor.at_line_end() {
                return Ok(block);
            }

            let start = self.cursor.mark();
            let mut ahead = start;
            // `grid: …` and `tree[n]: …` only use a keyword as a name.
            let word = ahead.name().map(str::to_lowercase);
            let keyword = if ahead.rest().starts_with([':', '[']) { None } else { word };
            match keyword.as_deref() {
                Some("blank") if ahead.at_line_end() => {
                    self.cursor = ahead;
                    self.is_extended = true;
                    block.push(end_of_line());
                }
                Some(keyword)
                    if KEYWORDS.contains(&keyword)
                        || (keyword == "let" && !self.at_declaration()) =>
                {
                    self.cursor = ahead;
                    let first_new = block.len();
                    let kind = match keyword {
                        "repeat" => self.repeat(&mut block)?,
                        "grid" => self.grid()?,
                        "require" => Kind::Require(self.condition()?),
                        "let" => self.assignment()?,
                        _ => self.graph(keyword == "tree")?,
                    };
                    let rule = self.cursor.since(start);
                    let rule = rule.split('{').next().unwrap_or_default().trim();
                    block.push(Item { kind, rule: String::new() });
                    block[first_new..].iter_mut().for_each(|item| item.rule = rule.to_owned());
                }
                _ => self.fields(&mut block)?,
            }
            self.end_statement()?;
        }
    }

    /// What follows `let`.
    fn assignment(&mut self) -> Parsed<Kind> {
        const EXAMPLE: &str = "let size = size + 1";
        self.is_extended = true;
        let mut place = self.cursor.mark();
        let Some(name) = self.cursor.name() else {
            return place.error(format!("expected a name, as in `{EXAMPLE}`"));
        };

        self.cursor.expect("=", EXAMPLE)?;
        let value = self.value()?;
        let var = match self.names.iter().find(|(known, ..)| *known == name) {
            Some(&(_, var, Shape::State)) => var,
            Some(_) => {
                return place.error(format!(
                    "`{name}` cannot change; copy it first, as in `let size = {name}`"
                ));
            }
            None => {
                let var = self.declare(name, Shape::State, value.decimals, place)?;
                self.state.push(var);
                var
            }
        };

        let decimals = self.variables[var].decimals;
        if value.decimals > decimals {
            return place.error(format!("`{name}` has fewer decimals than this; start it with as many, as in `let {name} = 0.00`"));
        }
        Ok(Kind::Let(var, value.at(decimals)))
    }

    /// A count, or the range of one that the input does not state.
    fn length(&mut self) -> Parsed<Length> {
        let mut start = self.cursor.mark();
        if self.cursor.rest().starts_with(['{', ']']) {
            return start.error("give a count, or the range of one that is not stated, as in `repeat 1..100` or `a[1..100]`");
        }
        let low = self.count()?;
        if !self.cursor.eat("..") {
            return Ok(Length::Stated(low));
        }
        domains::not_empty(Bounds { low, high: self.count()? }, start).map(Length::Unstated)
    }

    /// The count of the item that is added to `block` next.
    fn count_of(&mut self, length: Length, block: &mut Block, rule: &str) -> Expr {
        match length {
            Length::Stated(count) => count,
            Length::Unstated(bounds) => {
                self.is_extended = true;
                let tally = self.hidden_variable();
                block.push(Item { kind: Kind::Tally(tally, bounds), rule: rule.to_owned() });
                Expr::value_of(tally)
            }
        }
    }

    /// The name after `as`.
    fn loop_index(&mut self, name: Option<&'a str>, mut place: Cursor) -> Parsed<Var> {
        self.is_extended = true;
        match name {
            Some(name) => self.declare(name, Shape::Number, 0, place),
            None => place.error("name the index, as in `repeat n as i`"),
        }
    }

    fn end_statement(&mut self) -> Parsed<()> {
        if self.cursor.rest().starts_with(['+', '*', '?']) {
            return self
                .cursor
                .error("a regular expression stands between slashes, as in `s: /[a-z]+/`");
        }
        if !self.cursor.at_line_end() {
            return self.cursor.error("expected a comma or the end of the line; a range is written `1..n`, a product `2*n`");
        }
        self.cursor.skip_line_ends();
        Ok(())
    }

    fn declare(
        &mut self,
        name: &'a str,
        shape: Shape,
        decimals: u32,
        mut place: Cursor,
    ) -> Parsed<Var> {
        if self.names.iter().any(|(known, ..)| *known == name) {
            return place.error(format!("`{name}` is already a name here; choose another"));
        }
        self.names.push((name, self.variables.len(), shape));
        self.variables.push(Variable { name: name.to_owned(), decimals, ..Variable::default() });
        Ok(self.variables.len() - 1)
    }

    fn hidden_variable(&mut self) -> Var {
        self.variables.push(Variable::default());
        self.variables.len() - 1
    }

    /// For a name that stands for many rows or words, of which the scope holds only the last.
    fn hide_latest_name(&mut self) {
        if let Some((.., shape)) = self.names.last_mut() {
            *shape = Shape::Opaque;
        }
    }

    fn lookup(&self, name: &str, mut place: Cursor) -> Parsed<(Var, Shape)> {
        if let Some(&(_, var, shape)) = self.names.iter().find(|(known, ..)| *known == name) {
            return Ok((var, shape));
        }
        let known = self.names.iter().map(|(known, ..)| *known).chain(["perm", "parents"]);
        let reason = match closest(name, known) {
            Some(meant) => format!("`{name}` is not known here; did you mean `{meant}`?"),
            None => {
                format!("`{name}` is not known here; declare it earlier, as in `{name}: 1..100`")
            }
        };
        place.error(reason).map_err(|mut error| {
            error.unknown_name = Some(name.to_owned());
            error
        })
    }
}

fn closest<'w>(word: &str, known: impl IntoIterator<Item = &'w str>) -> Option<&'w str> {
    let likeness = |known: &str| strsim::jaro_winkler(&word.to_lowercase(), &known.to_lowercase());
    known
        .into_iter()
        .filter(|known| likeness(known) > 0.85)
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}

fn end_of_line() -> Item {
    Item { kind: Kind::EndOfLine, rule: String::new() }
}
