//! Finding the comparisons in a sentence, such as `1 ≤ l, r < min(n, 10^{5})`.

use std::ops::Range;

use super::tokens::{Kind, Name, Token};

const MAX_DEPTH: usize = 12;
const MAX_TERMS: usize = 24;

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Term {
    Number(String),
    Name(Name),
    /// An absolute value, or a length.
    Bars(Box<Term>),
    Sum(Box<Term>),
    Negative(Box<Term>),
    Call(String, Vec<Term>),
    Binary(char, Box<Term>, Box<Term>),
    Tuple(Vec<Term>),
    Dots,
}

/// Each level holds the terms between two signs. Its signs are `<`, `≤`, `=` and `≠`.
#[derive(Debug, Clone)]
pub(crate) struct Chain {
    pub levels: Vec<Vec<Term>>,
    pub signs: Vec<char>,
}

impl Term {
    pub(crate) fn names(&self) -> Vec<&Name> {
        match self {
            Self::Name(name) => vec![name],
            Self::Bars(inner) | Self::Sum(inner) | Self::Negative(inner) => inner.names(),
            Self::Call(_, parts) | Self::Tuple(parts) => {
                parts.iter().flat_map(Self::names).collect()
            }
            Self::Binary(_, left, right) => [left.names(), right.names()].concat(),
            Self::Number(_) | Self::Dots => Vec::new(),
        }
    }

    /// If it is a constant.
    pub(crate) fn value(&self) -> Option<f64> {
        match self {
            Self::Number(digits) => digits.parse().ok(),
            Self::Negative(inner) => Some(-inner.value()?),
            Self::Binary('+', left, right) => Some(left.value()? + right.value()?),
            Self::Binary('-', left, right) => Some(left.value()? - right.value()?),
            Self::Binary('*', left, right) => Some(left.value()? * right.value()?),
            Self::Binary('^', left, right) => Some(left.value()?.powf(right.value()?)),
            _ => None,
        }
    }

    fn apply(self, operator: char, right: Self) -> Self {
        Self::Binary(operator, Box::new(self), Box::new(right))
    }
}

impl Chain {
    pub(crate) fn names(&self) -> Vec<&Name> {
        self.levels.iter().flatten().flat_map(Term::names).collect()
    }
}

/// With the bytes that each takes.
pub(super) fn chains(tokens: &[Token]) -> Vec<(Chain, Range<usize>)> {
    let mut found = Vec::new();
    let mut start = 0;
    while start < tokens.len() {
        let mut parser = Parser { tokens, next: start, depth: 0 };
        let Some(chain) = parser.chain() else {
            start += 1;
            continue;
        };
        found.push((chain, tokens[start].span.start..tokens[parser.next - 1].span.end));
        start = parser.next;
    }
    found
}

/// The term that starts at a byte of the sentence, and the byte after it.
pub(super) fn term_at(tokens: &[Token], byte: usize) -> Option<(Term, usize)> {
    let next = tokens.iter().position(|token| token.span.start >= byte)?;
    let mut parser = Parser { tokens, next, depth: 0 };
    let term = parser.sum()?;
    let is_formula = term.names().iter().all(|name| name.looks_like_variable());
    is_formula.then(|| (term, tokens[parser.next - 1].span.end))
}

struct Parser<'t> {
    tokens: &'t [Token],
    next: usize,
    depth: usize,
}

impl Parser<'_> {
    fn chain(&mut self) -> Option<Chain> {
        let mut chain = Chain { levels: vec![self.level(true)?], signs: Vec::new() };
        while chain.signs.len() < MAX_TERMS {
            // In `1 ≤ k ≤ n, a ≠ b`, the comma ends the chain.
            let link = self.attempt(|parser| {
                let sign = parser.sign_among("<≤>≥=≠")?;
                Some((sign, parser.level(chain.signs.is_empty() && "<≤>≥".contains(sign))?))
            });
            let Some((sign, level)) = link else { break };
            chain.signs.push(sign);
            chain.levels.push(level);
        }

        let falls = chain.signs.iter().any(|sign| ">≥".contains(*sign));
        if chain.signs.is_empty() || (falls && chain.signs.iter().any(|sign| "<≤".contains(*sign)))
        {
            return None;
        }
        if falls {
            chain.levels.reverse();
            chain.signs.reverse();
            for sign in &mut chain.signs {
                *sign = match *sign {
                    '>' => '<',
                    '≥' => '≤',
                    other => other,
                };
            }
        }
        Some(chain)
    }

    fn level(&mut self, may_be_list: bool) -> Option<Vec<Term>> {
        let first = self.sum()?;
        let is_member = |term: &Term| {
            *term == Term::Dots || term.names().first().is_some_and(|name| !name.is_english())
        };
        if !may_be_list || !is_member(&first) {
            return Some(vec![first]);
        }

        let alone = self.next;
        let mut terms = vec![first];
        while terms.len() < MAX_TERMS
            && let Some(term) = self.attempt(|parser| {
                parser.sign_among(",")?;
                parser.sum().filter(is_member)
            })
        {
            terms.push(term);
        }
        // A list that no sign follows is prose, unless it is all variables and a bracket ends it.
        let is_compared =
            self.peek().is_some_and(|token| "<≤>≥)".chars().any(|sign| token.is_sign(sign)));
        if !is_compared {
            self.next = alone;
            terms.truncate(1);
        }
        Some(terms)
    }

    fn sum(&mut self) -> Option<Term> {
        if self.depth == MAX_DEPTH {
            return None;
        }
        self.depth += 1;
        let sum = self.operations("+-", Self::product);
        self.depth -= 1;
        sum
    }

    fn product(&mut self) -> Option<Term> {
        self.operations("*/%", Self::power)
    }

    fn operations(&mut self, signs: &str, operand: fn(&mut Self) -> Option<Term>) -> Option<Term> {
        let mut left = operand(self)?;
        for _ in 0..MAX_TERMS {
            let step = self.attempt(|parser| {
                // `2n` and `n(n-1)` are products.
                let is_joined = signs.contains('*') && parser.is_joined_operand();
                let sign = if is_joined { '*' } else { parser.sign_among(signs)? };
                let right = operand(parser)?;
                let is_prose = matches!(&right, Term::Name(name) if !name.looks_like_variable());
                (!is_prose).then_some((sign, right))
            });
            let Some((sign, right)) = step else { break };
            left = left.apply(sign, right);
        }
        Some(left)
    }

    fn is_joined_operand(&self) -> bool {
        self.peek().is_some_and(|token| {
            let touches = self.tokens[self.next - 1].span.end == token.span.start;
            touches && (token.name().is_some() || token.is_sign('('))
        })
    }

    fn power(&mut self) -> Option<Term> {
        let is_negative = self.sign_among("-").is_some();
        let mut term = self.operand()?;
        let exponent = self.attempt(|parser| {
            parser.sign_among("^")?;
            parser.operand()
        });
        if let Some(exponent) = exponent {
            term = term.apply('^', exponent);
        }
        Some(if is_negative { Term::Negative(Box::new(term)) } else { term })
    }

    fn operand(&mut self) -> Option<Term> {
        let kind = self.peek()?.kind.clone();
        self.next += 1;
        match kind {
            Kind::Number(digits) => Some(Term::Number(digits)),
            Kind::Word(name)
                if ["min", "max", "abs", "len", "length"].contains(&&*name.base)
                    && self.sign_among("(").is_some() =>
            {
                let mut parts = self.list(")")?;
                Some(if name.base.starts_with('m') {
                    Term::Call(name.base, parts)
                } else {
                    Term::Bars(Box::new(parts.pop()?))
                })
            }
            Kind::Word(name) => Some(Term::Name(name)),
            Kind::Sign('(' | '{') => {
                let mut parts = self.list(")}")?;
                if parts.len() == 1 { parts.pop() } else { Some(Term::Tuple(parts)) }
            }
            Kind::Sign('|') => Some(Term::Bars(Box::new(self.list("|")?.pop()?))),
            Kind::Sign('∑') => Some(Term::Sum(Box::new(self.sum()?))),
            Kind::Sign('…') => Some(Term::Dots),
            Kind::Sign(_) | Kind::Quoted(_) => None,
        }
    }

    fn list(&mut self, ends: &str) -> Option<Vec<Term>> {
        let mut parts = vec![self.sum()?];
        while parts.len() < MAX_TERMS && self.sign_among(",").is_some() {
            parts.push(self.sum()?);
        }
        self.sign_among(ends)?;
        Some(parts)
    }

    fn peek(&self) -> Option<&Token> {
        self.tokens.get(self.next)
    }

    fn sign_among(&mut self, signs: &str) -> Option<char> {
        let sign =
            signs.chars().find(|&sign| self.peek().is_some_and(|token| token.is_sign(sign)))?;
        self.next += 1;
        Some(sign)
    }

    /// Takes nothing unless `parse` succeeds.
    fn attempt<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.next;
        let parsed = parse(self);
        if parsed.is_none() {
            self.next = start;
        }
        parsed
    }
}
