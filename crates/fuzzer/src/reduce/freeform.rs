//! Shrinking an input by deleting lines, tokens and characters, and by lowering numbers.

use std::ops::Range;

use whorl_infer::freeform::{Document, Edit, Stretch, run_of};

use super::records::Records;
use crate::reduce::{Attempts, bisect, chunks_before, patience_for};

/// Lists that are cut in step have at most this many lines between them.
const MAX_PARALLEL_LINES: usize = 5000;

/// The smallest failing input that is found, which may be `input` itself.
///
/// With `is_checked`, the test passes over invalid inputs. Without, a number that matches how many of
/// something there are always changes with them, and never alone.
pub(crate) fn reduce(input: &[u8], is_checked: bool, attempts: &mut Attempts) -> Vec<u8> {
    attempts.allow_for(input);
    let mut reducer = Reducer { best: input.to_vec(), is_checked, attempts };
    loop {
        let before = reducer.best.clone();
        reducer.delete_records();
        reducer.delete_lines();
        reducer.delete_tokens();
        reducer.delete_characters();
        if reducer.best == before {
            reducer.lower_numbers();
        }
        if reducer.best == before {
            return reducer.best;
        }
    }
}

struct Reducer<'a, 't> {
    best: Vec<u8>,
    is_checked: bool,
    attempts: &'a mut Attempts<'t>,
}

impl Reducer<'_, '_> {
    fn document(&self) -> Document<'_> {
        Document::new(&self.best, true)
    }

    /// The first choice with one of whose `ways` the edited input fails. That is the new best.
    fn first_of<C: Clone>(
        &mut self,
        choices: impl IntoIterator<Item = C>,
        ways: impl Fn(&Document, C) -> Vec<Vec<Edit>>,
    ) -> Option<C> {
        if self.attempts.is_spent() {
            return None;
        }

        let best = &self.best;
        let document = &Document::new(&self.best, true);
        let candidates = choices.into_iter().flat_map(|choice| {
            let edited = ways(document, choice.clone()).into_iter().map(move |edits| {
                let input = document.edited(edits);
                let is_smaller =
                    (input.len(), &input) < (best.len(), best) && !input.trim_ascii().is_empty();
                is_smaller.then(|| ((choice.clone(), input.clone()), input))
            });
            // A choice that has no way costs something too.
            edited.chain([None])
        });
        let (choice, input) =
            self.attempts.first_failing(candidates, best.len() / 2, usize::MAX)?;
        self.best = input;
        Some(choice)
    }

    /// As [`Self::offer_chunks`], where each way to delete a chunk is a group of stretches.
    fn in_chunks(
        &mut self,
        length: impl Fn(&Document) -> usize,
        stretches: impl Fn(&Document, Range<usize>) -> Vec<Vec<Stretch>>,
    ) {
        let is_checked = self.is_checked;
        self.offer_chunks(length, |document, range| {
            stretches(document, range)
                .iter()
                .flat_map(|group| removals(document, group, is_checked))
                .collect()
        });
    }

    /// Offers halves of `length` things, then quarters and so on, last ones first.
    fn offer_chunks(
        &mut self,
        length: impl Fn(&Document) -> usize,
        ways: impl Fn(&Document, Range<usize>) -> Vec<Vec<Edit>>,
    ) {
        let mut chunk = length(&self.document()).div_ceil(2);
        while chunk > 0 && !self.attempts.is_spent() {
            let mut end = length(&self.document());
            while let Some(range) = self.first_of(chunks_before(end, chunk, self.best.len()), &ways)
            {
                end = range.start.min(length(&self.document()));
            }
            // Records of two or three lines go only as a whole.
            chunk = if chunk <= 4 { chunk - 1 } else { (chunk / 12 * 6).max(4) };
        }
    }

    fn delete_records(&mut self) {
        let count =
            |document: &Document| Records::find(document).map_or(0, |records| records.len());
        self.offer_chunks(count, |document, range| {
            Vec::from_iter(Records::find(document).map(|records| records.removal(range, document)))
        });
    }

    fn delete_lines(&mut self) {
        self.in_chunks(|document| document.lines(), |_, lines| vec![vec![Stretch::Lines(lines)]]);
    }

    /// The widest first, as many as there is patience for.
    fn widest(
        &self,
        count: impl Fn(&Document) -> usize,
        width: impl Fn(&Document, usize) -> usize,
    ) -> Vec<usize> {
        let document = self.document();
        let mut places: Vec<_> =
            (0..count(&document)).filter(|&place| width(&document, place) > 1).collect();
        places.sort_by_key(|&place| std::cmp::Reverse(width(&document, place)));
        places.truncate(patience_for(self.best.len()));
        places
    }

    fn delete_tokens(&mut self) {
        for line in
            self.widest(|document| document.lines(), |document, line| document.line(line).len())
        {
            let is_checked = self.is_checked;
            self.in_chunks(
                |document| document.line(line).len(),
                |document, range| {
                    let of = |line| {
                        Stretch::Tokens(
                            document.line(line).start + range.start
                                ..document.line(line).start + range.end,
                        )
                    };
                    let groups = in_step(document, line, of);
                    // Unchecked, a field may go only if something counts it.
                    groups
                        .into_iter()
                        .filter(|group| {
                            is_checked
                                || is_counted(document, &group[0])
                                || document.line(line).len() > 8
                        })
                        .collect()
                },
            );
        }
    }

    fn delete_characters(&mut self) {
        let is_string = |document: &Document, token| document.integer(token).is_none();
        for token in self.widest(
            |document| document.tokens(),
            |document, token| {
                if is_string(document, token) { document.token(token).len() } else { 0 }
            },
        ) {
            self.in_chunks(
                |document| if token < document.tokens() { document.token(token).len() } else { 0 },
                |document, range| {
                    let length = document.token(token).len();
                    if range.len() == length {
                        return Vec::new();
                    }
                    let line = document.line_of(token);
                    let in_line = |other| document.line(other).start + token - document.line(line).start;
                    let mut groups = in_step(document, line, |other| Stretch::Characters(in_line(other), range.clone()));
                    groups.retain(|group| group.iter().all(|stretch| matches!(stretch, Stretch::Characters(other, _) if document.token(*other).len() == length)));
                    // A string of two or three like parts keeps its form if each loses the same.
                    for parts in (2..=3).filter(|parts| length.is_multiple_of(*parts) && range.end <= length / parts) {
                        let shifts = (0..parts).map(|part| part * length / parts);
                        groups.push(shifts.map(|shift| Stretch::Characters(token, range.start + shift..range.end + shift)).collect());
                    }
                    groups
                },
            );
        }
    }

    fn lower_numbers(&mut self) {
        let count = self.document().tokens().min(2 * patience_for(self.best.len()));
        for token in 0..count {
            let document = self.document();
            let Some(value) = document.integer(token).filter(|&value| value != i64::MIN) else {
                continue;
            };
            if !self.is_checked && may_count(&document, token) {
                continue;
            }
            let mut first_size = |sizes: &[i128]| {
                self.first_of(sizes.iter().copied(), |document, size| {
                    vec![vec![document.set_integer(token, size as i64 * value.signum())]]
                })
            };
            // Unchecked, 0 is too often out of range.
            if first_size(&Vec::from_iter(1..i128::from(value.abs().min(3)))).is_none() {
                bisect(2, value.abs().into(), first_size);
            }
        }
    }
}

/// The same stretch of all the lines that are as wide as `line`, and of that one alone.
fn in_step(document: &Document, line: usize, of: impl Fn(usize) -> Stretch) -> Vec<Vec<Stretch>> {
    let run = run_of(document, line);
    let is_parallel = (2..=MAX_PARALLEL_LINES).contains(&run.len());
    is_parallel.then(|| run.map(&of).collect()).into_iter().chain([vec![of(line)]]).collect()
}

fn is_counted(document: &Document, stretch: &Stretch) -> bool {
    stretch.counters(document).iter().any(|counter| counter.is_exact)
}

/// Whether a number is small enough to count something, and stands where counts do.
fn may_count(document: &Document, token: usize) -> bool {
    let line = document.line_of(token);
    let is_header = line == 0
        || run_of(document, line).len() == 1
            && (document.line(line).len() <= 3 || token == document.line(line).start);
    is_header && document.integer(token).is_some_and(|value| value <= document.text.len() as i64)
}

/// The ways to remove a group of stretches: with each number that may count them, and with none.
fn removals(document: &Document, group: &[Stretch], is_checked: bool) -> Vec<Vec<Edit>> {
    let removed: Vec<_> = group.iter().map(|stretch| stretch.removal(document)).collect();
    let mut counters = group[0].counters(document);
    let must_recount = !is_checked && is_counted(document, &group[0]);
    counters.retain(|counter| counter.is_exact || !must_recount);
    let recounts =
        counters.into_iter().filter_map(|counter| group[0].recount(counter, -1, document));
    let mut ways: Vec<_> = recounts.map(|recount| [&removed[..], &[recount]].concat()).collect();
    ways.extend((!must_recount).then_some(removed));
    ways
}
