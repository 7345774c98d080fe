//! The words, numbers and signs of a sentence.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::rewrite::pattern;
use std::collections::HashSet;

/// Short words that are never a variable.
const WORDS: &str = "an and any are as at be but by can day do for has he her him his how if in is it its let may no nor not of on \
    one or our per she so ten th the to two up use was way we who you all The An If In It No On For All Let You We So As Its One Two";

/// A variable, as `a_{i+1}` has the base `a` and the index `i+1`.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub(crate) struct Name {
    pub base: String,
    pub index: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Kind {
    Number(String),
    Word(Name),
    Quoted(String),
    Sign(char),
}

#[derive(Debug, Clone)]
pub(super) struct Token {
    pub kind: Kind,
    pub span: Range<usize>,
}

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(\d+(?:\.\d+)?(?:[eE]\d+)?)|([A-Za-z]+(?:'[a-z]+)?\d?'?)(?:_(?:\{((?:[^{}]|\{[^{}]*\})*)\}|([A-Za-z0-9]{1,2})))?|"([^"]{1,40})"|[^\s]"#,
    )
});

pub(super) fn tokens(text: &str) -> Vec<Token> {
    let token = |found: regex::Captures| {
        let part = |group| found.get(group).map(|part| part.as_str().to_owned());
        let kind = if let Some(number) = part(1) {
            Kind::Number(number)
        } else if let Some(base) = part(2) {
            let index = part(3).or(part(4)).unwrap_or_default().replace(' ', "");
            Kind::Word(Name { base: base.replace('\'', "_"), index })
        } else if let Some(quoted) = part(5) {
            Kind::Quoted(quoted)
        } else {
            Kind::Sign(found[0].chars().next().unwrap_or(' '))
        };
        Token { kind, span: found.get_match().range() }
    };
    TOKEN.captures_iter(text).map(token).collect()
}

impl Name {
    pub(crate) fn plain(base: &str) -> Self {
        Self { base: base.to_owned(), index: String::new() }
    }

    pub(super) fn looks_like_variable(&self) -> bool {
        !self.index.is_empty() || (self.base.len() <= 3 && !self.is_english())
    }

    pub(super) fn is_english(&self) -> bool {
        self.index.is_empty() && WORDS.split(' ').any(|word| word == self.base)
    }

    /// As a spec can write it. The digits of an index stay, as in `x1`, and its letters go.
    pub(crate) fn with_digits(&self) -> String {
        let is_offset = self.index.contains(['+', '-']);
        let digits = self.index.chars().filter(|digit| digit.is_ascii_digit() && !is_offset);
        self.base.chars().chain(digits).collect()
    }
}

impl Token {
    pub(super) fn is_sign(&self, sign: char) -> bool {
        self.kind == Kind::Sign(sign)
    }

    pub(super) fn name(&self) -> Option<&Name> {
        if let Kind::Word(name) = &self.kind { Some(name) } else { None }
    }

    pub(super) fn is_one_of(&self, words: &[&str]) -> bool {
        self.name().is_some_and(|name| {
            name.index.is_empty() && words.iter().any(|word| name.base.eq_ignore_ascii_case(word))
        })
    }
}

/// `v_p` and `x_a` are single values, and become `vp` and `xa`, unless a `v_1` or a `v_i` makes a list of them.
pub(super) fn with_tags_joined(text: &str) -> String {
    static TAGGED: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"\b([A-Za-z])_(?:\{([A-Za-z]{1,3})\}|([A-Za-z])\b)"));
    static NUMBERED: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b([A-Za-z])_\{?[01ij]"));
    static RANGED: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"\( ?[01] ?≤ ?([a-z]) ?[≤<] ?[A-Za-z]"));
    let lists = HashSet::<&str>::from_iter(
        NUMBERED.captures_iter(text).filter_map(|found| Some(found.get(1)?.as_str())),
    );
    let ranged = HashSet::<&str>::from_iter(
        RANGED.captures_iter(text).filter_map(|found| Some(found.get(1)?.as_str())),
    );
    let joined = |found: &regex::Captures| {
        let tag = found.get(2).or(found.get(3)).map_or("", |tag| tag.as_str());
        let is_index =
            lists.contains(&found[1]) && (!"abcefst".contains(tag) || ranged.contains(tag));
        let is_tag = !tag.starts_with(['i', 'j']) && !is_index;
        let name = Name::plain(&format!("{}{tag}", &found[1]));
        if is_tag && !name.is_english() { name.base } else { found[0].to_owned() }
    };
    TAGGED.replace_all(text, joined).into_owned()
}
