//! A cause of a failure, with the setting that would let it pass.

use std::fmt;

use serde::{Deserialize, Serialize};

/// `Display` gives both parts. A student, who cannot change the settings, is shown only the cause.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hint {
    /// What the program did.
    pub cause: Option<String>,
    /// What whoever runs Whorl could change.
    pub advice: Option<String>,
}

impl Hint {
    pub fn new(cause: impl Into<String>) -> Self {
        Self { cause: Some(cause.into()), advice: None }
    }

    pub fn of_advice(advice: impl Into<String>) -> Self {
        Self { cause: None, advice: Some(advice.into()) }
    }

    pub(crate) fn advising(self, advice: impl Into<String>) -> Self {
        Self { advice: Some(advice.into()), ..self }
    }
}

impl fmt::Display for Hint {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = Vec::from_iter(self.cause.iter().chain(&self.advice).map(String::as_str));
        out.write_str(&parts.join("; "))
    }
}
