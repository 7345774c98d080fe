//! From a spec's text to its model: statements and names.

mod arithmetic;
mod cursor;
mod fields;
mod structures;

use std::str::FromStr;

use cursor::{Cursor, Parsed};

use crate::expression::Var;
use crate::model::{Block, Item, Kind, Variable};
use crate::{Spec, SpecError, guards};

const MAX_BYTES: usize = 16 << 10;
const MAX_NESTING: usize = 16;
const KEYWORDS: [&str; 5] = ["repeat", "grid", "tree", "graph", "require"];

/// What a name stands for in an expression.
#[derive(Clone, Copy)]
enum Shape {
    Number,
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
}

impl FromStr for Spec {
    type Err = SpecError;

    fn from_str(text: &str) -> Result<Self, SpecError> {
        let mut parser = Parser {
            cursor: Cursor::new(text),
            variables: Vec::new(),
            names: Vec::new(),
            depth: 0,
            operands: 0,
        };
        if text.len() > MAX_BYTES {
            return parser.cursor.error(format!("a spec has at most {} KiB", MAX_BYTES >> 10));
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
        let block = parser.block()?;
        if parser.cursor.rest().starts_with('|') {
            return parser.cursor.error(
                "alternatives stand first in braces, as in `repeat q { | 1, x: 1..9 ; | 2 }`",
            );
        }
        if !parser.cursor.rest().is_empty() {
            return parser.cursor.error("this `}` closes nothing");
        }
        if block.is_empty() {
            return parser
                .cursor
                .error("the spec is empty; describe the first line, as in `n: 1..100`");
        }
        guards::derive(&block, &mut parser.variables);
        Ok(Self { block, variables: parser.variables })
    }
}

impl<'a> Parser<'a> {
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
            let keyword = ahead
                .name()
                .map(str::to_lowercase)
                .filter(|_| !ahead.rest().starts_with([':', '[']));
            match keyword.filter(|keyword| KEYWORDS.contains(&&**keyword)) {
                None => self.fields(&mut block)?,
                Some(keyword) => {
                    self.cursor = ahead;
                    let kind = match &*keyword {
                        "repeat" => self.repeat()?,
                        "grid" => self.grid()?,
                        "require" => Kind::Require(self.condition()?),
                        _ => self.graph(keyword == "tree")?,
                    };
                    let rule = self.cursor.since(start);
                    block.push(Item {
                        kind,
                        rule: rule.split('{').next().unwrap_or_default().trim().to_owned(),
                    });
                }
            }
            self.end_statement()?;
        }
    }

    fn end_statement(&mut self) -> Parsed<()> {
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
        place.error(match closest(name, known) {
            Some(meant) => format!("`{name}` is not known here; did you mean `{meant}`?"),
            None => {
                format!("`{name}` is not known here; declare it earlier, as in `{name}: 1..100`")
            }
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
