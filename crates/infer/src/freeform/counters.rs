//! Removing or repeating part of an input, together with the number that may count it.

use std::ops::Range;

use crate::freeform::{Edit, Sheet};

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
    pub fn counters(&self, sheet: &Sheet) -> Vec<Counter> {
        let (line, before, totals) = match self {
            Self::Lines(lines) => {
                let run = run_of(sheet, lines.start);
                (
                    run.start,
                    sheet.line(lines.start).start,
                    vec![run.len(), sheet.lines() - run.start],
                )
            }
            Self::Tokens(tokens) => {
                let line = sheet.line_of(tokens.start);
                let width = sheet.line(line).len();
                (line, tokens.start, vec![width, width - 1, width.saturating_sub(2)])
            }
            Self::Characters(token, _) => {
                (sheet.line_of(*token), *token, vec![sheet.token(*token).len()])
            }
        };
        let mut lines: Vec<_> =
            (line.saturating_sub(NEARBY_LINES)..=line).rev().chain([0]).collect();
        lines.dedup();
        let mut counters = Vec::new();
        for header in lines {
            let tokens = sheet.line(header);
            let is_short = tokens.len() <= MAX_HEADER_TOKENS;
            for token in tokens
                .take(if is_short { MAX_HEADER_TOKENS } else { 2 })
                .filter(|&token| token < before)
            {
                let Some(value) =
                    sheet.integer(token).and_then(|value| usize::try_from(value).ok())
                else {
                    continue;
                };
                let below = matches!(self, Self::Lines(_)).then(|| sheet.lines() - header - 1);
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

    /// The edit that takes it out.
    pub fn removal(&self, sheet: &Sheet) -> Edit {
        let span = match self {
            Self::Tokens(tokens) if tokens.end < sheet.line(sheet.line_of(tokens.start)).end => {
                sheet.span(tokens.start).start..sheet.span(tokens.end).start
            }
            Self::Tokens(tokens)
                if tokens.start > sheet.line(sheet.line_of(tokens.start)).start =>
            {
                sheet.span(tokens.start - 1).end..sheet.span(tokens.end - 1).end
            }
            _ => self.span(sheet),
        };
        (span, Vec::new())
    }

    /// The edit that puts a copy of it before the thing at the start of `place`.
    pub(crate) fn copy_before(&self, place: &Self, sheet: &Sheet) -> Edit {
        let mut copy = sheet.text[self.span(sheet)].to_vec();
        copy.extend(matches!(self, Self::Tokens(_)).then_some(b' '));
        let start = place.span(sheet).start;
        (start..start, copy)
    }

    fn span(&self, sheet: &Sheet) -> Range<usize> {
        match self {
            Self::Lines(lines) => sheet.span_of_lines(lines.clone()),
            Self::Tokens(tokens) => sheet.span(tokens.start).start..sheet.span(tokens.end - 1).end,
            Self::Characters(token, range) => {
                sheet.span(*token).start + range.start..sheet.span(*token).start + range.end
            }
        }
    }

    /// The edit that has a counter follow, as the stretch goes (`sign` −1) or comes again (+1).
    pub fn recount(&self, counter: Counter, sign: i64, sheet: &Sheet) -> Option<Edit> {
        let change =
            self.len().is_multiple_of(counter.share).then(|| self.len() / counter.share)?;
        let value = sheet.integer(counter.token)?.checked_add(sign * change as i64)?;
        (value >= 0).then(|| sheet.set_integer(counter.token, value))
    }
}

/// The neighbouring lines that are as wide as this one.
pub fn run_of(sheet: &Sheet, line: usize) -> Range<usize> {
    let is_alike = |other: &usize| sheet.line(*other).len() == sheet.line(line).len();
    line - (0..line).rev().take_while(is_alike).count()
        ..line + (line..sheet.lines()).take_while(is_alike).count()
}
