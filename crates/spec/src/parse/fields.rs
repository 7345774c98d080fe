//! Parsing the comma-separated fields of one input line.

use super::cursor::{Cursor, Parsed};
use super::domains::{Domain, Traits};
use super::{Length, Parser, Shape, end_of_line};
use crate::expression::{Expr, Var};
use crate::model::Series;
use crate::model::{Array, Block, Bounds, Content, Item, Kind, Order, Repeat};

const EXAMPLES: &str = "`n: 1..100`, `a[n]: 1..1e9` or `s: [a-z]{1..n}`";

/// One of the names before a colon.
struct Name<'a> {
    text: &'a str,
    lengths: Vec<Length>,
    place: Cursor<'a>,
}

/// What the names of one declaration share.
struct Declared {
    domain: Domain,
    traits: Traits,
    index: Option<Var>,
    rule: String,
}

impl<'a> Parser<'a> {
    /// Adds fields up to the end of the line, and that end.
    pub(super) fn fields(&mut self, block: &mut Block) -> Parsed<()> {
        let line_start = self.cursor.mark();
        loop {
            let mut start = self.cursor.mark();
            if self.field(block)? {
                let is_alone = start.offset == line_start.offset && self.cursor.at_line_end();
                return if is_alone {
                    Ok(())
                } else {
                    start.error("a matrix stands alone on its line")
                };
            }
            if !self.cursor.eat(",") {
                block.push(end_of_line());
                return Ok(());
            }
        }
    }

    /// Adds a declaration or a fixed token. Returns whether it was a matrix, which brings its own
    /// line ends.
    pub(super) fn field(&mut self, block: &mut Block) -> Parsed<bool> {
        if self.at_declaration() {
            return self.declaration(block);
        }
        let start = self.cursor.mark();
        let literal = self.literal(false)?;
        block.push(Item { rule: self.cursor.since(start), kind: Kind::Literal(literal) });
        Ok(false)
    }

    /// Whether names and then a colon come next.
    pub(super) fn at_declaration(&mut self) -> bool {
        let mut ahead = self.cursor;
        let mut named = false;
        while ahead.name().is_some() {
            named = true;
            while ahead.eat("[") {
                let mut depth = 1;
                while depth > 0 {
                    ahead.take_while(|character| !"[]\n".contains(character));
                    if ahead.eat("[") {
                        depth += 1;
                    } else if ahead.eat("]") {
                        depth -= 1;
                    } else {
                        return false;
                    }
                }
            }
        }
        named && ahead.eat(":")
    }

    /// A fixed token. Only an alternative may start with a bare word; elsewhere that is a slip.
    pub(super) fn literal(&mut self, starts_alternative: bool) -> Parsed<String> {
        let mut start = self.cursor.mark();
        if let Some(word) = self.cursor.quoted()? {
            return Ok(word);
        }

        let word = self
            .cursor
            .take_while(|character| character.is_ascii_graphic() && !",;}|".contains(character));
        let is_whole = self.cursor.at_line_end() || self.cursor.rest().starts_with(',');
        if is_whole && !word.is_empty() && (starts_alternative || word.parse::<i128>().is_ok()) {
            Ok(word.to_owned())
        } else if starts_alternative {
            start
                .error("an alternative starts with a fixed token and a comma, as in `| 1, x: 1..9`")
        } else {
            let is_known = self.names.iter().any(|(known, ..)| *known == word);
            let advice = if self.cursor.rest().starts_with('=') || word.contains('=') {
                "; to work out a number that is not in the input, write `let s = s + x`".to_owned()
            } else if word.parse::<i128>().is_ok() {
                "; fixed tokens have commas between them, as in `0, 0`".to_owned()
            } else if is_known {
                "; several exceptions are written `except u except v`".to_owned()
            } else {
                let keyword = super::closest(word, super::KEYWORDS);
                keyword.map(|keyword| format!("; did you mean `{keyword}`?")).unwrap_or_default()
            };
            start.error(format!("expected a name with its range, such as {EXAMPLES}{advice}"))
        }
    }

    fn declaration(&mut self, block: &mut Block) -> Parsed<bool> {
        let mut start = self.cursor.mark();
        let mut names = Vec::new();
        while let (place, Some(text)) = (self.cursor.mark(), self.cursor.name()) {
            let mut lengths = Vec::new();
            while self.cursor.eat("[") {
                lengths.push(self.length()?);
                self.cursor.expect("]", "a[n]")?;
            }
            names.push(Name { text, lengths, place });
        }
        self.cursor.expect(":", "n: 1..100")?;
        let outer_names = self.names.len();
        let index = self.take_index(&mut names)?;
        let shares_line = names.len() > 1 || !names[0].lengths.is_empty();
        let (domain, traits) = self.domain(shares_line).map_err(|mut error| {
            if index.is_some() && error.unknown_name.as_deref() == Some(names[0].text) {
                error.reason = "an array's range cannot use its own elements; add `sorted` or `distinct`, or use `let` in a `repeat`".to_owned();
            }
            error
        })?;
        self.names.truncate(outer_names);
        let declared = Declared { domain, traits, index, rule: self.cursor.since(start) };

        let is_matrix = names.iter().any(|name| name.lengths.len() > 1);
        if is_matrix && (names.len() > 1 || names[0].lengths.len() > 2) {
            return start.error("a matrix has one name and two sizes, as in `a[h][w]: 0..9`");
        }
        if shares_line
            && matches!(&declared.domain, Domain::Text(alphabet, _) if alphabet.contains(&b' '))
        {
            return start.error("strings that share a line cannot hold blanks");
        }
        self.warn_of_misread_series(&names, &declared);
        for mut name in names {
            let columns = name.lengths.pop();
            let Some(rows) = name.lengths.pop() else {
                self.add_named(&name, columns, &declared, block)?;
                continue;
            };
            let count = self.count_of(rows, block, &declared.rule);
            let mut row = Block::new();
            self.add_named(&name, columns, &declared, &mut row)?;
            if let Some(&(_, var, _)) = self.names.last() {
                self.variables[var].is_row = true;
            }
            self.hide_latest_name();
            row.push(end_of_line());
            block.push(Item {
                kind: Kind::Repeat(Repeat::new(count, vec![row])),
                rule: declared.rule.clone(),
            });
        }
        Ok(is_matrix)
    }

    /// Takes `as i` off the names of `a[n] as i`, and declares the index.
    fn take_index(&mut self, names: &mut Vec<Name<'a>>) -> Parsed<Option<Var>> {
        let [array, keyword, index] = &names[..] else { return Ok(None) };
        let has_index = keyword.text.eq_ignore_ascii_case("as")
            && [array, keyword, index].map(|name| name.lengths.len()) == [1, 0, 0];
        if !has_index {
            return Ok(None);
        }

        self.has_met_as = true;
        if self.reads_as_as_name {
            self.warnings.push(format!(
                "`{}` and `{}` are read as two more fields, since the range does not use `{1}` as an index",
                keyword.text, index.text
            ));
            return Ok(None);
        }

        let var = self.loop_index(Some(index.text), index.place)?;
        names.truncate(1);
        Ok(Some(var))
    }

    fn warn_of_misread_series(&mut self, names: &[Name], declared: &Declared) {
        let rule = &declared.rule;
        if declared.traits.series == Series::ANY {
            return;
        }

        if let [_, Length::Stated(Expr::Constant(1))] = names[0].lengths[..] {
            self.warnings.push(format!(
                "`{rule}` holds within each row, and a row has one value; \
                 to have it hold across the lines, write `repeat n {{ x: 1..9 sorted distinct }}`"
            ));
        } else if names.len() > 1 && names.iter().all(|name| name.lengths.is_empty()) {
            self.warnings.push(format!(
                "`{rule}` holds for each name on its own, across the repetitions; \
                 within a line write `x: 1..9, y: 1..9 except x`, and for whole lines `repeat n distinct`"
            ));
        }
    }

    /// Adds one name's field, which is an array if it has a length.
    fn add_named(
        &mut self,
        name: &Name<'a>,
        length: Option<Length>,
        declared: &Declared,
        block: &mut Block,
    ) -> Parsed<()> {
        let rule = &declared.rule;
        let series = declared.traits.series;
        let mut place = name.place;
        if let (Domain::Labels(..), None | Some(Length::Unstated(_))) = (&declared.domain, &length)
        {
            return place.error(format!(
                "this describes an array; write `{}[n]` with its length",
                name.text
            ));
        }

        if let (Domain::Text(_, lengths), true) = (&declared.domain, series.order != Order::Any) {
            let varies = |&(var, _): &(Var, _)| match length {
                Some(_) => declared.index == Some(var),
                None => {
                    self.braces.is_some()
                        && (var >= self.first_in_braces || self.state.contains(&var))
                }
            };
            if [&lengths.low, &lengths.high]
                .into_iter()
                .flat_map(Expr::uses)
                .any(|used| varies(&used))
            {
                return place.error("sorted strings all have the same range of lengths; take it from outside the repetition");
            }
        }

        let Some(length) = length.map(|length| self.count_of(length, block, rule)) else {
            if series != Series::ANY && self.braces.is_none() {
                return place.error(format!(
                    "`sorted` and `distinct` compare the values of an array, as in `{0}[n]`, or of repetitions, as in \
                     `repeat n {{ {0}: … }}`; for two fields write `y: 1..9 except x`",
                    name.text
                ));
            }
            block.push(Item { kind: self.single(name, declared)?, rule: rule.clone() });
            return Ok(());
        };
        let (bounds, content) = match declared.domain.clone() {
            Domain::Numbers(bounds) if series.distinct => (bounds, Content::Distinct),
            Domain::Numbers(bounds) => (bounds, Content::Any),
            Domain::Labels(content, first) => (
                Bounds { low: Expr::Constant(first), high: length.clone().plus(first - 1) },
                content,
            ),
            Domain::Words(_) | Domain::Text(..) | Domain::Pattern(_) => {
                let word = Item { kind: self.single(name, declared)?, rule: rule.clone() };
                self.hide_latest_name();
                let words = Repeat {
                    index: declared.index,
                    is_inline: true,
                    ..Repeat::new(length, vec![vec![word]])
                };
                block.push(Item { kind: Kind::Repeat(words), rule: rule.clone() });
                return Ok(());
            }
        };

        let var = self.declare_field(name, Shape::Array, &declared.traits)?;
        let array =
            Array { var, length, index: declared.index, bounds, order: series.order, content };
        block.push(Item { kind: Kind::Array(array), rule: rule.clone() });
        Ok(())
    }

    /// A field of one token.
    fn single(&mut self, name: &Name<'a>, declared: &Declared) -> Parsed<Kind> {
        let traits = &declared.traits;
        let kind = match declared.domain.clone() {
            Domain::Numbers(bounds) => {
                Kind::Number(self.declare_field(name, Shape::Number, traits)?, bounds)
            }
            Domain::Text(alphabet, bounds) => {
                Kind::Text(self.declare_field(name, Shape::Text, traits)?, alphabet, bounds)
            }
            Domain::Pattern(pattern) => {
                Kind::Pattern(self.declare_field(name, Shape::Text, traits)?, pattern)
            }
            Domain::Words(words) => {
                self.declare_field(name, Shape::Opaque, traits).map(|_| Kind::Word(words))?
            }
            Domain::Labels(..) => return self.cursor.error("this describes an array"),
        };

        if let Some(var) = kind.declared()
            && traits.series != Series::ANY
        {
            self.is_extended = true;
            self.variables[var].series = Some(traits.series);
        }
        Ok(kind)
    }

    fn declare_field(&mut self, name: &Name<'a>, shape: Shape, traits: &Traits) -> Parsed<Var> {
        let var = self.declare(name.text, shape, traits.decimals, name.place)?;
        self.is_extended |=
            !traits.sieve.is_empty() || traits.allows_negative_zero || traits.is_balanced;
        self.variables[var].is_balanced = traits.is_balanced;
        self.variables[var].sieve = traits.sieve.clone();
        self.variables[var].allows_negative_zero = traits.allows_negative_zero;
        Ok(var)
    }
}
