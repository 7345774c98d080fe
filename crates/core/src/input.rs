//! Reading the bounded integers of a contest input, in any layout.

use std::ops::RangeInclusive;

/// An input that a built-in problem does not allow.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {reason}")]
pub struct InputError {
    /// The line, from 1.
    pub line: usize,
    /// The column, from 1.
    pub column: usize,
    pub reason: String,
}

pub(crate) struct Numbers<'a> {
    input: &'a [u8],
    offset: usize,
}

impl<'a> Numbers<'a> {
    pub(crate) fn new(input: &'a [u8]) -> Self {
        Self { input, offset: 0 }
    }

    pub(crate) fn read(
        &mut self,
        name: &str,
        range: RangeInclusive<u64>,
    ) -> Result<u64, InputError> {
        let token = self.peek();
        let wanted = || format!("{name} must be an integer in {}..{}", range.start(), range.end());
        match String::from_utf8_lossy(token).parse() {
            Ok(value) if range.contains(&value) => {
                self.offset += token.len();
                Ok(value)
            }
            _ if token.is_empty() => Err(self.error(format!("the input ends, but {}", wanted()))),
            _ => Err(self.error(format!("{}, but is `{}`", wanted(), preview(token)))),
        }
    }

    pub(crate) fn finish(mut self) -> Result<(), InputError> {
        match self.peek() {
            [] => Ok(()),
            token => Err(self.error(format!("`{}` follows the last case", preview(token)))),
        }
    }

    fn peek(&mut self) -> &'a [u8] {
        let rest = self.input[self.offset..].trim_ascii_start();
        self.offset = self.input.len() - rest.len();
        rest.split(u8::is_ascii_whitespace).next().unwrap_or_default()
    }

    fn error(&self, reason: String) -> InputError {
        let mut lines = self.input[..self.offset].rsplit(|&byte| byte == b'\n');
        let column = lines.next().map_or(0, <[u8]>::len) + 1;
        InputError { line: lines.count() + 1, column, reason }
    }
}

fn preview(token: &[u8]) -> String {
    let shown = &token[..token.len().min(24)];
    format!("{}{}", shown.escape_ascii(), if shown.len() < token.len() { "…" } else { "" })
}
