//! One of the two outputs, seen from one of its lines.

use bstr::ByteSlice;

use crate::text::{count_newlines, line_start};

/// An output and a line of it, which may lie past its end.
#[derive(Clone, Copy)]
pub(super) struct Side<'a> {
    pub text: &'a [u8],
    /// From 1.
    pub line: usize,
    /// The last line up to `line` that has a start in the text, and that start.
    last_real_line: usize,
    last_real_start: usize,
}

impl<'a> Side<'a> {
    /// At the line that holds `offset`.
    pub(super) fn at(text: &'a [u8], offset: usize) -> Self {
        let start = line_start(text, offset);
        let line = count_newlines(&text[..start]) + 1;
        Self { text, line, last_real_line: line, last_real_start: start }
    }

    pub(super) fn advance(&mut self) {
        if self.line == self.last_real_line
            && let Some(length) = self.rest().find_byte(b'\n')
        {
            self.last_real_line += 1;
            self.last_real_start += length + 1;
        }
        self.line += 1;
    }

    pub(super) fn start(self) -> usize {
        self.text.len() - self.rest().len()
    }

    /// The line with its end. Empty past the end of the text.
    pub(super) fn current(self) -> &'a [u8] {
        self.rest().lines_with_terminator().next().unwrap_or_default()
    }

    /// The text from the start of the line.
    pub(super) fn rest(self) -> &'a [u8] {
        self.text_from(self.line)
    }

    /// The text from the start of this line or an earlier one.
    pub(super) fn text_from(self, line: usize) -> &'a [u8] {
        if line > self.last_real_line {
            return &[];
        }
        let mut start = self.last_real_start;
        for _ in line..self.last_real_line {
            start = line_start(self.text, start - 1);
        }
        &self.text[start..]
    }
}
