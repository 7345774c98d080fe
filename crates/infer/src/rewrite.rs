//! Tables of regular expressions.

use regex::Regex;

/// `\w`, `\d` and `\b` mean ASCII here, which also compiles many times as fast.
pub(crate) fn pattern(source: &str) -> Regex {
    let source = source.replace(r"\w", "[0-9A-Za-z_]").replace(r"\d", "[0-9]");
    let source = source.replace(r"\b", r"(?-u:\b)").replace(r"\B", r"(?-u:\B)");
    Regex::new(&source).expect("the pattern is valid")
}

/// Replacements that are made one after another.
pub(crate) struct Rewrites(Vec<(Regex, &'static str)>);

impl Rewrites {
    pub(crate) fn new(rules: &[(&str, &'static str)]) -> Self {
        Self(rules.iter().map(|&(source, replacement)| (pattern(source), replacement)).collect())
    }

    pub(crate) fn apply(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for (pattern, replacement) in &self.0 {
            text = pattern.replace_all(&text, *replacement).into_owned();
        }
        text
    }
}
