//! Removing or repeating part of an input, together with the number that may count it.

use std::ops::Range;

use crate::freeform::{Document, Edit};

/// Counts stand on short lines, or first on their own.
const MAX_HEADER_TOKENS: usize = 8;
const NEARBY_LINES: usize = 3;
const MAX_COUNTERS: usize = 4;

/// Some neighbouring things of one sort.
#[derive(Clone)]
pub enum Stretch {
    Lines(Range<usize>),
    /// All on one line.
    Tokens(Range<usize>),
    /// Of a token.
    Characters(usize, Range<usize>),
}

/// A token that may count a stretch's things.
#[derive(Clone, Copy)]
pub struct Counter {
    token: usize,
    /// How many things go with each that it counts.
    share: usize,
    /// Whether it matches their number, and is not just near them.
    pub is_exact: bool,
}

impl Stretch {
    fn len(&self) -> usize {
        let (Self::Lines(range) | Self::Tokens(range) | Self::Characters(_, range)) = self;
        range.len()
    }

    /// The likeliest first.
    pub fn counters(&self, document: &Document) -> Vec<Counter> {
        let (line, before, totals) = match self {
            Self::Lines(lines) => {
                let run = run_of(document, lines.start);
                (
                    run.start,
                    document.line(lines.start).start,
                    vec![run.len(), document.lines() - run.start],
                )
            }
            Self::Tokens(tokens) => {
                let line = document.line_of(tokens.start);
                let width = document.line(line).len();
                (line, tokens.start, vec![width, width - 1, width.saturating_sub(2)])
            }
            Self::Characters(token, _) => {
                (document.line_of(*token), *token, vec![document.token(*token).len()])
            }
        };

        let mut lines: Vec<_> =
            (line.saturating_sub(NEARBY_LINES)..=line).rev().chain([0]).collect();
        lines.dedup();
        let mut counters = Vec::new();
        for header in lines {
            let tokens = document.line(header);
            let is_short = tokens.len() <= MAX_HEADER_TOKENS;
            for token in tokens
                .take(if is_short { MAX_HEADER_TOKENS } else { 2 })
                .filter(|&token| token < before)
            {
                let Some(value) =
                    document.integer(token).and_then(|value| usize::try_from(value).ok())
                else {
                    continue;
                };

                let below = matches!(self, Self::Lines(_)).then(|| document.lines() - header - 1);
                let matches = |share: &usize| {
                    let counted = value.saturating_mul(*share);
                    totals.iter().chain(&below).any(|&total| {
                        total > 0 && (total == counted || (*share == 1 && total + 1 == counted))
                    })
                };
                match (1..=3).find(matches) {
                    Some(share) => counters.push(Counter { token, share, is_exact: true }),
                    None if below.is_some_and(|below| value <= below) && is_short => {
                        // A few lines may be one record.
                        let shares = [1]
                            .into_iter()
                            .chain(Some(self.len()).filter(|lines| (2..=4).contains(lines)));
                        counters.extend(shares.map(|share| Counter {
                            token,
                            share,
                            is_exact: false,
                        }));
                    }
                    None => {}
                }
            }
        }

        counters.sort_by_key(|counter| (!counter.is_exact, counter.share));
        counters.truncate(MAX_COUNTERS);
        counters
    }

    pub fn removal(&self, document: &Document) -> Edit {
        let span = match self {
            Self::Tokens(tokens)
                if tokens.end < document.line(document.line_of(tokens.start)).end =>
            {
                document.span(tokens.start).start..document.span(tokens.end).start
            }
            Self::Tokens(tokens)
                if tokens.start > document.line(document.line_of(tokens.start)).start =>
            {
                document.span(tokens.start - 1).end..document.span(tokens.end - 1).end
            }
            _ => self.span(document),
        };
        (span, Vec::new())
    }

    /// The edit that puts a copy of it before the thing at the start of `place`.
    pub(crate) fn copy_before(&self, place: &Self, document: &Document) -> Edit {
        let mut copy = document.text[self.span(document)].to_vec();
        copy.extend(matches!(self, Self::Tokens(_)).then_some(b' '));
        let start = place.span(document).start;
        (start..start, copy)
    }

    fn span(&self, document: &Document) -> Range<usize> {
        match self {
            Self::Lines(lines) => document.span_of_lines(lines.clone()),
            Self::Tokens(tokens) => {
                document.span(tokens.start).start..document.span(tokens.end - 1).end
            }
            Self::Characters(token, range) => {
                document.span(*token).start + range.start..document.span(*token).start + range.end
            }
        }
    }

    /// The edit that has a counter follow, as the stretch goes (`sign` −1) or comes again (+1).
    pub fn recount(&self, counter: Counter, sign: i64, document: &Document) -> Option<Edit> {
        let change =
            self.len().is_multiple_of(counter.share).then(|| self.len() / counter.share)?;
        let value = document.integer(counter.token)?.checked_add(sign * change as i64)?;
        (value >= 0).then(|| document.set_integer(counter.token, value))
    }
}

/// The neighbouring lines that are as wide as this one.
pub fn run_of(document: &Document, line: usize) -> Range<usize> {
    let is_alike = |other: &usize| document.line(*other).len() == document.line(line).len();
    line - (0..line).rev().take_while(is_alike).count()
        ..line + (line..document.lines()).take_while(is_alike).count()
}
