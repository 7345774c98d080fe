//! The one layout of an input: single blanks between tokens, and a newline after every line.

use std::io::Write;

#[derive(Default)]
pub struct Writer {
    pub bytes: Vec<u8>,
    pub tokens: usize,
    in_line: bool,
}

#[derive(Clone, Copy)]
pub struct Checkpoint(usize, usize, bool);

impl Writer {
    pub fn token(&mut self, token: &[u8]) {
        if self.in_line {
            self.bytes.push(b' ');
        }
        self.bytes.extend_from_slice(token);
        self.tokens += 1;
        self.in_line = true;
    }

    pub fn number(&mut self, value: i128, decimals: u32) {
        self.token(b"");
        let _ = match i64::try_from(value) {
            Ok(small) if decimals == 0 => write!(self.bytes, "{small}"),
            _ => self.bytes.write_all(decimal(value, decimals).as_bytes()),
        };
    }

    pub(crate) fn end_line(&mut self) {
        self.bytes.push(b'\n');
        self.in_line = false;
    }

    pub(crate) fn checkpoint(&self) -> Checkpoint {
        Checkpoint(self.bytes.len(), self.tokens, self.in_line)
    }

    /// Returns how many bytes were taken back.
    pub fn restore(&mut self, Checkpoint(length, tokens, in_line): Checkpoint) -> usize {
        (self.tokens, self.in_line) = (tokens, in_line);
        self.bytes.drain(length..).len()
    }
}

/// `value` × 10^-`decimals`, with all its decimals.
pub fn decimal(value: i128, decimals: u32) -> String {
    let mut text = format!("{:01$}", value.unsigned_abs(), decimals as usize + 1);
    if decimals > 0 {
        text.insert(text.len() - decimals as usize, '.');
    }
    if value < 0 { format!("-{text}") } else { text }
}
