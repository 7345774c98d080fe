//! Parsing the comma-separated fields of one input line.

use super::cursor::{Cursor, Parsed};
use super::{Parser, Shape, end_of_line};
use crate::expression::{Expr, Scope};
use crate::model::{Alphabet, Array, Block, Bounds, Content, Item, Kind, Order, Repeat};

const EXAMPLES: &str = "`n: 1..100`, `a[n]: 1..1e9` or `s: [a-z]{1..n}`";

/// What stands after a colon.
#[derive(Clone)]
enum Domain {
    Numbers {
        bounds: Bounds,
        decimals: u32,
        order: Order,
        content: Content,
    },
    /// A permutation or a parent array, numbered from this.
    Labels(Content, i128),
    Words(Vec<String>),
    Text(Alphabet, Bounds),
}

impl<'a> Parser<'a> {
    /// Adds fields up to the end of the line, and that end.
    pub(super) fn fields(&mut self, block: &mut Block) -> Parsed<()> {
        let line_start = self.cursor.mark();
        loop {
            let mut start = self.cursor.mark();
            if self.at_declaration() {
                if self.declaration(block)? {
                    let is_alone = start.offset == line_start.offset && self.cursor.at_line_end();
                    return if is_alone {
                        Ok(())
                    } else {
                        start.error("a matrix stands alone on its line")
                    };
                }
            } else {
                let literal = self.literal(false)?;
                block.push(Item { rule: self.cursor.since(start), kind: Kind::Literal(literal) });
            }
            if !self.cursor.eat(",") {
                block.push(end_of_line());
                return Ok(());
            }
        }
    }

    /// Whether names and then a colon come next.
    pub(super) fn at_declaration(&mut self) -> bool {
        let mut ahead = self.cursor;
        let mut named = false;
        while ahead.name().is_some() {
            named = true;
            while ahead.eat("[") {
                ahead.take_while(|character| !"]\n".contains(character));
                ahead.eat("]");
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
            let keyword = super::closest(word, super::KEYWORDS)
                .map(|keyword| format!("; did you mean `{keyword}`?"));
            start.error(format!(
                "expected a name with its range, such as {EXAMPLES}{}",
                keyword.unwrap_or_default()
            ))
        }
    }

    /// Returns whether it was a matrix, which brings its own line ends.
    fn declaration(&mut self, block: &mut Block) -> Parsed<bool> {
        let mut start = self.cursor.mark();
        let mut names = Vec::new();
        while let (place, Some(name)) = (self.cursor.mark(), self.cursor.name()) {
            let mut lengths = Vec::new();
            while self.cursor.eat("[") {
                lengths.push(self.count()?);
                self.cursor.expect("]", "a[n]")?;
            }
            names.push((name, lengths, place));
        }
        self.cursor.expect(":", "n: 1..100")?;
        let domain = self.domain()?;
        let rule = self.cursor.since(start);
        let is_matrix = names.iter().any(|(_, lengths, _)| lengths.len() > 1);
        if is_matrix && (names.len() > 1 || names[0].1.len() > 2) {
            return start.error("a matrix has one name and two sizes, as in `a[h][w]: 0..9`");
        }
        let shares_line =
            names.len() > 1 || names.iter().any(|(_, lengths, _)| !lengths.is_empty());
        if shares_line && matches!(&domain, Domain::Text(alphabet, _) if alphabet.contains(&b' ')) {
            return start.error("strings that share a line cannot hold blanks");
        }
        for (name, mut lengths, place) in names {
            let kind = self.field(name, lengths.pop(), domain.clone(), place, &rule)?;
            let item = Item { kind, rule: rule.clone() };
            block.push(match lengths.pop() {
                Some(rows) => {
                    self.hide_latest_name();
                    Item { kind: repeated(rows, vec![item, end_of_line()]), rule: rule.clone() }
                }
                None => item,
            });
        }
        Ok(is_matrix)
    }

    fn field(
        &mut self,
        name: &'a str,
        length: Option<Expr>,
        domain: Domain,
        mut place: Cursor,
        rule: &str,
    ) -> Parsed<Kind> {
        Ok(match (domain, length) {
            (
                Domain::Numbers { bounds, decimals, order: Order::Any, content: Content::Any },
                None,
            ) => Kind::Number(self.declare(name, Shape::Number, decimals, place)?, bounds),
            (Domain::Numbers { .. } | Domain::Labels(..), None) => {
                return place
                    .error(format!("this describes an array; write `{name}[n]` with its length"));
            }
            (Domain::Numbers { bounds, decimals, order, content }, Some(length)) => {
                Kind::Array(Array {
                    var: self.declare(name, Shape::Array, decimals, place)?,
                    length,
                    bounds,
                    order,
                    content,
                })
            }
            (Domain::Labels(content, first), Some(length)) => {
                let bounds =
                    Bounds { low: Expr::Constant(first), high: length.clone().plus(first - 1) };
                Kind::Array(Array {
                    var: self.declare(name, Shape::Array, 0, place)?,
                    length,
                    bounds,
                    order: Order::Any,
                    content,
                })
            }
            (Domain::Words(words), None) => {
                self.declare(name, Shape::Opaque, 0, place).map(|_| Kind::Word(words))?
            }
            (Domain::Text(alphabet, bounds), None) => {
                Kind::Text(self.declare(name, Shape::Text, 0, place)?, alphabet, bounds)
            }
            (words, Some(length)) => {
                let kind = self.field(name, None, words, place, rule)?;
                self.hide_latest_name();
                repeated(length, vec![Item { kind, rule: rule.to_owned() }])
            }
        })
    }

    fn domain(&mut self) -> Parsed<Domain> {
        if self.cursor.rest().starts_with('[') {
            return self.text();
        }
        if let Some(word) = self.cursor.quoted()? {
            let mut words = vec![word];
            while let mut ahead = self.cursor
                && ahead.eat("|")
                && let Some(word) = ahead.quoted()?
            {
                words.extend((!words.contains(&word)).then_some(word));
                self.cursor = ahead;
            }
            return Ok(Domain::Words(words));
        }
        for (keyword, content) in [("perm", Content::Permutation), ("parents", Content::Parents)] {
            if self.cursor.keyword(keyword) {
                return Ok(Domain::Labels(content, self.first_label()?.unwrap_or(1)));
            }
        }
        self.numbers()
    }

    pub(super) fn first_label(&mut self) -> Parsed<Option<i128>> {
        if !self.cursor.keyword("from") {
            return Ok(None);
        }
        let mut start = self.cursor.mark();
        match self.cursor.number()? {
            Some((first @ (0 | 1), 0)) => Ok(Some(first)),
            _ => start.error("write `from 0` or `from 1`"),
        }
    }

    fn text(&mut self) -> Parsed<Domain> {
        let mut start = self.cursor.mark();
        let alphabet = self.cursor.alphabet()?;
        let mut bounds = Bounds { low: Expr::Constant(1), high: Expr::Constant(1) };
        if self.cursor.eat("{") {
            bounds.low = self.count()?;
            bounds.high = if self.cursor.eat("..") { self.count()? } else { bounds.low.clone() };
            self.cursor.expect("}", "[a-z]{1..n}")?;
        }
        if alphabet.contains(&b' ') && !self.cursor.at_line_end() {
            return start.error(
                "a string that may hold blanks comes last on its line; a range is written `1..n`",
            );
        }
        Ok(Domain::Text(alphabet, not_empty(bounds, start)?))
    }

    fn numbers(&mut self) -> Parsed<Domain> {
        let start = self.cursor.mark();
        let low = self.value()?;
        let high = if self.cursor.eat("..") { self.value()? } else { low.clone() };
        let (mut decimals, mut order, mut content) =
            (low.decimals.max(high.decimals), Order::Any, Content::Any);
        while let (mut place, Some(word)) = (self.cursor.mark(), self.cursor.name()) {
            match &*word.to_lowercase() {
                "sorted" if order == Order::Any => order = Order::Rising,
                "sorted" => {}
                "descending" => order = Order::Falling,
                "distinct" => content = Content::Distinct,
                "decimals" => match self.cursor.number()? {
                    Some((wanted @ 0..=18, 0)) if wanted as u32 >= decimals => decimals = wanted as u32,
                    _ => return place.error("write `decimals 3`: at most 18, and no fewer than the bounds have"),
                },
                _ => return place.error("expected a comma before the next name, or `sorted`, `descending`, `distinct` or `decimals 3`"),
            }
        }
        let bounds = not_empty(Bounds { low: low.at(decimals), high: high.at(decimals) }, start)?;
        Ok(Domain::Numbers { bounds, decimals, order, content })
    }
}

fn not_empty(bounds: Bounds, mut place: Cursor) -> Parsed<Bounds> {
    let is_constant = bounds.low.uses().is_empty() && bounds.high.uses().is_empty();
    if is_constant && bounds.evaluate(&Scope::new(0)).is_none() {
        return place.error("this range is empty; write the low bound first, as in `1..100`");
    }
    Ok(bounds)
}

fn repeated(count: Expr, body: Block) -> Kind {
    Kind::Repeat(Repeat { count, bodies: vec![body], sums: Vec::new(), graph: None })
}
