//! The inputs that a guess starts from.

use std::sync::Arc;

/// An input that is known to be valid.
#[derive(Debug, Clone)]
pub struct Example {
    pub(crate) name: String,
    pub(crate) input: Arc<[u8]>,
}

impl Example {
    /// The largest input that a guess reads.
    pub const MAX_BYTES: usize = 32 << 20;

    pub fn new(name: impl Into<String>, input: &[u8]) -> Self {
        let newline: &[u8] = if input.ends_with(b"\n") { b"" } else { b"\n" };
        Self { name: name.into(), input: [input, newline].concat().into() }
    }

    /// The same without blanks at the ends of lines, and without empty lines at its own ends.
    pub fn trimmed(&self) -> Self {
        let lines: Vec<_> = self
            .input
            .trim_ascii()
            .split(|&byte| byte == b'\n')
            .map(<[u8]>::trim_ascii_end)
            .collect();
        Self::new(self.name.clone(), &lines.join(&b'\n'))
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its bytes, with a newline at the end.
    pub fn input(&self) -> &[u8] {
        &self.input
    }
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum NotUnderstood {
    #[error("there is no input to learn from, or only empty ones")]
    NoExample,
    #[error("{example} has more than the {} MiB that a guess reads", Example::MAX_BYTES >> 20)]
    TooLarge { example: String },
    #[error(
        "{example} is not understood from line {line} on: no earlier number says how many lines follow ({lines_left}) \
         or how long they are, in a way that holds for every input"
    )]
    Unexplained { example: String, line: usize, lines_left: usize },
    #[error("a line of {example} ends in a lone carriage return; save it with LF or CRLF")]
    LoneReturn { example: String },
    #[error("{example} does not have the layout of the smaller inputs")]
    Unlike { example: String },
    #[error("the inputs have a layout that no spec was found for")]
    TooIntricate,
}
