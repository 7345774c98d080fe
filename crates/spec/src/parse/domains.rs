//! Parsing what stands after a field's colon.

use super::arithmetic::Scaled;
use super::cursor::{Cursor, Parsed};
use super::{Braces, Parser};
use crate::expression::{Expr, Scope};
use crate::model::Series;
use crate::model::{Bounds, Content, Order};
use crate::pattern::{Alphabet, Pattern};
use crate::sieve::Sieve;

const MAX_PATTERNS: usize = 32;

#[derive(Clone)]
pub(super) enum Domain {
    Numbers(Bounds),
    /// A permutation or a parent array, numbered from this.
    Labels(Content, i128),
    Words(Vec<String>),
    Text(Alphabet, Bounds),
    Pattern(Box<Pattern>),
}

/// The words after a domain.
#[derive(Clone)]
pub(super) struct Traits {
    pub series: Series,
    pub decimals: u32,
    pub sieve: Sieve,
    pub allows_negative_zero: bool,
    pub is_balanced: bool,
}

impl Parser<'_> {
    /// `shares_line` says that the domain stands for several tokens.
    pub(super) fn domain(&mut self, shares_line: bool) -> Parsed<(Domain, Traits)> {
        let mut start = self.cursor.mark();
        let mut traits = Traits {
            series: Series::ANY,
            decimals: 0,
            sieve: Sieve::default(),
            allows_negative_zero: false,
            is_balanced: false,
        };
        if self.cursor.rest().starts_with('/') {
            let source = self.cursor.slashed()?;
            while self.series_word(&mut traits.series) {}
            let ends_line = !shares_line && self.cursor.at_line_end();
            return Ok((self.pattern(source, ends_line, start)?, traits));
        }

        let domain = if self.cursor.rest().starts_with('[') {
            self.text()?
        } else if let Some(word) = self.cursor.quoted()? {
            self.words(word)?
        } else if self.cursor.keyword("perm") {
            let first = self.first_label()?.unwrap_or(1);
            while self.cursor.keyword("except") {
                traits.sieve.except.push(self.count()?);
            }
            return Ok((Domain::Labels(Content::Permutation, first), traits));
        } else if self.cursor.keyword("parents") {
            return Ok((
                Domain::Labels(Content::Parents, self.first_label()?.unwrap_or(1)),
                traits,
            ));
        } else {
            return Ok((self.numbers(&mut traits)?, traits));
        };

        traits.is_balanced = self.cursor.keyword("balanced");
        if traits.is_balanced
            && !matches!(&domain, Domain::Text(alphabet, _) if crate::brackets::is_of_pairs(alphabet))
        {
            return start
                .error("a balanced string has only pairs of brackets, as in `[()]{n} balanced`");
        }
        while self.series_word(&mut traits.series) {}
        match domain {
            Domain::Text(alphabet, _) if alphabet.contains(&b' ') && !self.cursor.at_line_end() => start
                .error("a string that may hold blanks comes last on its line; a range is written `1..n`"),
            // Only a string is compared by its text.
            Domain::Words(words) if traits.series != Series::ANY => {
                let escaped: Vec<_> = words.iter().map(|word| regex_syntax::escape(word)).collect();
                Ok((self.pattern(&escaped.join("|"), false, start)?, traits))
            }
            domain => Ok((domain, traits)),
        }
    }

    fn series_word(&mut self, series: &mut Series) -> bool {
        if self.cursor.keyword("distinct") {
            series.distinct = true;
        } else if self.cursor.keyword("descending") {
            series.order = Order::Falling;
        } else if !self.cursor.keyword("sorted") {
            return false;
        } else if series.order == Order::Any {
            series.order = Order::Rising;
        }
        true
    }

    fn pattern(&mut self, source: &str, ends_line: bool, mut start: Cursor) -> Parsed<Domain> {
        self.is_extended = true;
        if let Some((alphabet, least, most)) = Pattern::as_plain_string(source) {
            let bounds =
                Bounds { low: Expr::Constant(least.into()), high: Expr::Constant(most.into()) };
            return Ok(Domain::Text(alphabet, bounds));
        }
        self.patterns += 1;
        if self.patterns > MAX_PATTERNS {
            return start.error(format!("a spec has at most {MAX_PATTERNS} regular expressions"));
        }
        Pattern::new(source, ends_line)
            .map(|pattern| Domain::Pattern(pattern.into()))
            .or_else(|reason| start.error(reason))
    }

    fn words(&mut self, first: String) -> Parsed<Domain> {
        let mut words = vec![first];
        while let mut ahead = self.cursor
            && ahead.eat("|")
            && let Some(word) = ahead.quoted()?
        {
            words.extend((!words.contains(&word)).then_some(word));
            self.cursor = ahead;
        }
        Ok(Domain::Words(words))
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
        let start = self.cursor.mark();
        let alphabet = self.cursor.alphabet()?;
        let mut bounds = Bounds { low: Expr::Constant(1), high: Expr::Constant(1) };
        if self.cursor.eat("{") {
            bounds.low = self.count()?;
            bounds.high = if self.cursor.eat("..") { self.count()? } else { bounds.low.clone() };
            self.cursor.expect("}", "[a-z]{1..n}")?;
        }
        Ok(Domain::Text(alphabet, not_empty(bounds, start)?))
    }

    fn numbers(&mut self, traits: &mut Traits) -> Parsed<Domain> {
        let mut start = self.cursor.mark();
        let low = self.value()?;
        let mut listed = Vec::new();
        let mut excepted = Vec::new();
        let high = if self.cursor.eat("..") { self.value()? } else { low.clone() };
        while self.braces != Some(Braces::Alternatives) && self.at_listed_number() {
            self.cursor.eat("|");
            listed.push(self.value()?);
        }

        traits.decimals =
            listed.iter().chain([&low, &high]).map(|value| value.decimals).max().unwrap_or(0);
        loop {
            if self.series_word(&mut traits.series) {
                continue;
            }

            let (mut place, Some(word)) = (self.cursor.mark(), self.cursor.name()) else { break };
            match &*word.to_lowercase() {
                "prime" => traits.sieve.prime = true,
                "except" => excepted.push(self.value()?),
                "or" if self.cursor.eat("-0") => traits.allows_negative_zero = true,
                "decimals" => match self.cursor.number()? {
                    Some((wanted @ 0..=18, 0)) if wanted as u32 >= traits.decimals => {
                        traits.decimals = wanted as u32
                    }
                    _ => {
                        return place.error(
                            "write `decimals 3`: at most 18, and no fewer than the bounds have",
                        );
                    }
                },
                _ => {
                    return place.error(
                        "expected a comma before the next name, or `sorted`, `descending`, `distinct`, `prime`, \
                         `except x`, `decimals 3` or `or -0`",
                    );
                }
            }
        }

        let decimals = traits.decimals;
        if (traits.sieve.prime && decimals > 0)
            || excepted.iter().any(|value| value.decimals > decimals)
        {
            return start.error(
                "a prime is an integer, and an excepted value has no more decimals than its range",
            );
        }

        traits.sieve.except = excepted.into_iter().map(|value| value.at(decimals)).collect();
        let bounds = Bounds { low: low.at(decimals), high: high.at(decimals) };
        if listed.is_empty() {
            return not_empty(bounds, start).map(Domain::Numbers);
        }

        let others = listed.into_iter().map(|value: Scaled| value.at(decimals));
        let constants =
            others.chain([bounds.low.clone()]).map(|value| value.evaluate(&Scope::new(0)));
        let Some(mut only) =
            constants.collect::<Option<Vec<_>>>().filter(|_| bounds.low == bounds.high)
        else {
            return start
                .error("only constants can be listed, as in `-1 | 1`; or write `-1..n except 0`");
        };

        only.sort_unstable();
        only.dedup();
        let [low, high] = [only[0], only[only.len() - 1]].map(Expr::Constant);
        traits.sieve.only = only;
        Ok(Domain::Numbers(Bounds { low, high }))
    }

    fn at_listed_number(&self) -> bool {
        let mut ahead = self.cursor;
        ahead.eat("|")
            && ahead.rest().starts_with(|next: char| next == '-' || next.is_ascii_digit())
    }
}

pub(super) fn not_empty(bounds: Bounds, mut place: Cursor) -> Parsed<Bounds> {
    let is_constant = bounds.low.uses().is_empty() && bounds.high.uses().is_empty();
    if is_constant && bounds.evaluate(&Scope::new(0)).is_none() {
        return place.error("this range is empty; write the low bound first, as in `1..100`");
    }
    Ok(bounds)
}
