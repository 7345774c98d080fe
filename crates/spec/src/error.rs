//! What can be wrong with a spec or an input.

/// A spec that cannot be read. `Display` shows the line with a caret under the place.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {reason}\n  {excerpt}\n  {:>1$}", "^", caret + 1)]
pub struct SpecError {
    /// The line, from 1.
    pub line: usize,
    /// The column, in characters from 1.
    pub column: usize,
    pub reason: String,
    /// The name that is not known, if that is what is wrong.
    pub(crate) unknown_name: Option<String>,
    excerpt: String,
    caret: usize,
}

impl SpecError {
    pub fn new(text: &str, offset: usize, reason: String) -> Self {
        const LEAD: usize = 50;
        let start = text[..offset].rfind('\n').map_or(0, |end| end + 1);
        let before = text[start..offset].chars().count();
        let skipped = before.saturating_sub(LEAD);
        let shown =
            text[start..].lines().next().unwrap_or_default().chars().skip(skipped).take(LEAD + 26);
        Self {
            line: text[..start].matches('\n').count() + 1,
            column: before + 1,
            reason,
            unknown_name: None,
            excerpt: shown
                .map(|character| if character.is_control() { ' ' } else { character })
                .collect(),
            caret: before - skipped,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {reason}")]
pub struct InputError {
    /// The line in the input, from 1.
    pub line: usize,
    /// The column, in bytes from 1.
    pub column: usize,
    pub reason: String,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum GenerateError {
    #[error("the spec cannot be met, or too rarely by chance: at `{rule}`, {reason}")]
    Unsatisfiable { rule: String, reason: String },
    #[error(
        "the input would pass the limit of {limit_mib} MiB at `{rule}`; lower a bound, or add the statement's `sum`"
    )]
    TooLarge { rule: String, limit_mib: usize },
    #[error(
        "what follows an uncounted list can be read as more of it, so an input went wrong at {cause}; \
         keep the two apart, as in `repeat 1..9 {{ n: 1..9 }}; 0`"
    )]
    Ambiguous { cause: InputError },
}
