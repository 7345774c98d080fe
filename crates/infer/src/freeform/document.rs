//! An input as lines of tokens, with nothing known of their meaning.

use std::ops::Range;

use whorl_spec::read::parse_number;

/// Offsets have 32 bits, which halves the memory that a large input takes.
pub const MAX_BYTES: usize = 1 << 30;

pub struct Document<'a> {
    pub text: &'a [u8],
    tokens: Vec<Range<u32>>,
    /// The first token and the first byte of each line, and of the end.
    starts: Vec<(u32, u32)>,
}

impl<'a> Document<'a> {
    /// Empty lines at either end are left out, and the others too unless `keeps_empty_lines`.
    pub fn new(text: &'a [u8], keeps_empty_lines: bool) -> Self {
        let text = &text[..text.len().min(MAX_BYTES)];
        let mut tokens = Vec::new();
        let mut starts = Vec::new();
        let mut offset = 0;
        let mut end = (0, 0);
        for line in text.split_inclusive(|&byte| byte == b'\n') {
            let start = (tokens.len() as u32, offset);
            let mut place = offset;
            for token in line.split(u8::is_ascii_whitespace) {
                let length = token.len() as u32;
                tokens.extend((length > 0).then_some(place..place + length));
                place += length + 1;
            }
            offset += line.len() as u32;
            let is_empty = start.0 == tokens.len() as u32;
            if !is_empty || (keeps_empty_lines && !starts.is_empty()) {
                starts.push(start);
            }
            if !is_empty {
                end = (starts.len(), offset);
            }
        }

        starts.truncate(end.0);
        starts.push((tokens.len() as u32, end.1));
        Self { text, tokens, starts }
    }

    pub fn lines(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn tokens(&self) -> usize {
        self.tokens.len()
    }

    /// The tokens of a line. Past the last line there are none.
    pub fn line(&self, line: usize) -> Range<usize> {
        let first = |line: usize| self.starts[line.min(self.lines())].0 as usize;
        first(line)..first(line + 1)
    }

    pub fn line_of(&self, token: usize) -> usize {
        self.starts.partition_point(|&(first, _)| first as usize <= token) - 1
    }

    /// The bytes of some lines, with their newlines.
    pub fn span_of_lines(&self, lines: Range<usize>) -> Range<usize> {
        self.starts[lines.start].1 as usize..self.starts[lines.end].1 as usize
    }

    /// As an editor would count it.
    pub(crate) fn line_number(&self, line: usize) -> usize {
        let before = &self.text[..self.span_of_lines(line..line).start];
        before.iter().filter(|&&byte| byte == b'\n').count() + 1
    }

    pub fn span(&self, token: usize) -> Range<usize> {
        self.tokens[token].start as usize..self.tokens[token].end as usize
    }

    pub fn token(&self, token: usize) -> &'a [u8] {
        &self.text[self.span(token)]
    }

    /// The token's value, if it is an integer in its usual spelling.
    pub fn integer(&self, token: usize) -> Option<i64> {
        parse_number(self.token(token), 0).ok()?.try_into().ok()
    }

    /// The text with some spans replaced. Of two that overlap, the first counts.
    pub fn edited(&self, mut edits: Vec<Edit>) -> Vec<u8> {
        edits.sort_by_key(|(span, _)| (span.start, span.end));
        let mut text = Vec::with_capacity(self.text.len());
        let mut done = 0;
        for (span, replacement) in edits {
            if span.start >= done {
                text.extend_from_slice(&self.text[done..span.start]);
                text.extend(replacement);
                done = span.end;
            }
        }
        text.extend_from_slice(&self.text[done..]);
        text
    }

    pub fn set_integer(&self, token: usize, value: i64) -> Edit {
        (self.span(token), value.to_string().into_bytes())
    }
}

/// A span of bytes, and what takes its place.
pub type Edit = (Range<usize>, Vec<u8>);
