//! Records of several lines each, told by a number that matches how many lines look like their first.

use std::ops::Range;

use whorl_infer::freeform::{Document, Edit};

const MAX_HEADER_TOKENS: usize = 4;
const MAX_WIDTH: usize = 4;

pub(super) struct Records {
    counter: usize,
    /// The first line of each, and the end of the last.
    starts: Vec<usize>,
}

impl Records {
    /// They fill all but the first line, which counts them.
    pub(super) fn find(document: &Document) -> Option<Self> {
        let width = |line: usize| document.line(line).len();
        let is_word = |line: usize| {
            document.line(line).next().is_some_and(|token| document.integer(token).is_none())
        };
        let exactly = |line| width(line) == width(1);
        let at_least = (2..=width(1).min(MAX_WIDTH))
            .map(|least| Box::new(move |line| width(line) >= least) as Test);
        let tests = [Box::new(exactly) as Test, Box::new(|line| is_word(line) == is_word(1))];
        tests.into_iter().chain(at_least).find_map(|starts_record| {
            let mut starts: Vec<_> =
                (1..document.lines()).filter(|&line| starts_record(line)).collect();
            let states_them = |&token: &usize| document.integer(token) == Some(starts.len() as i64);
            let counter = document.line(0).take(MAX_HEADER_TOKENS).find(states_them)?;
            starts.push(document.lines());
            Some(Self { counter, starts })
        })
    }

    pub(super) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub(super) fn removal(&self, records: Range<usize>, document: &Document) -> Vec<Edit> {
        let recount = document.set_integer(self.counter, (self.len() - records.len()) as i64);
        vec![
            recount,
            (
                document.span_of_lines(self.starts[records.start]..self.starts[records.end]),
                Vec::new(),
            ),
        ]
    }
}

type Test<'a> = Box<dyn Fn(usize) -> bool + 'a>;
