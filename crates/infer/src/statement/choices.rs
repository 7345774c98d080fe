//! The characters, words and numbers that a sentence lists.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::items::counts_something;
use super::tokens::{Kind, Name};
use super::{Claim, Parsed};
use crate::rewrite::pattern;

static CLASS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?i)(?<lower>lower[- ]?case|small\b.{0,30}letter)|(?<upper>upper[- ]?case|capital|(?:large|big)\b.{0,30}letter)|(?<letters>letters?\b)|(?<binary>binary|zeroe?s (?:and|or) ones|ones (?:and|or) zeroe?s|zero or one)|(?<digits>digits?\b)|(?<range>(?:between "\w" and|"\w" ?(?:to|through|-|…|, …,)) ?"\w"|"\w-\w")"#,
    )
});
static ALTERNATIVE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\bor\b|∈|=|\botherwise\b|\bif\b|\bonly\b|consists? of \d and \d"));

/// Signs that statements call by their names.
const NAMED_SIGNS: [(&str, &str); 7] = [
    ("dot", "."),
    ("underscore", "_"),
    ("slash", "/"),
    ("slashes", "/"),
    ("comma", ","),
    ("hyphen", "-"),
    ("asterisk", "*"),
];

pub(super) fn choices(parsed: &Parsed) -> Option<(Claim, Range<usize>)> {
    let text = &parsed.sentence.text;
    let mut spans = Vec::new();
    let mut words = Vec::new();
    let mut numbers = Vec::new();
    let lists_numbers = ALTERNATIVE.is_match(text);
    for (place, token) in parsed.tokens.iter().enumerate() {
        let is_in_bound = parsed
            .chains
            .iter()
            .any(|(chain, span)| span.contains(&token.span.start) && chain.signs != ['=']);
        let is_count =
            || counts_something(&parsed.tokens[..parsed.tokens.len().min(place + 2)], place);
        match &token.kind {
            Kind::Quoted(word) if !word.contains(' ') => words.push(word.clone()),
            Kind::Word(name) => {
                let Some(sign) = sign_called(&name.base) else { continue };
                words.push(sign.to_owned());
            }
            Kind::Number(digits)
                if lists_numbers && digits.len() <= 2 && !is_in_bound && !is_count() =>
            {
                let is_negative = place > 1
                    && parsed.tokens[place - 1].is_sign('-')
                    && !parsed.tokens[place - 2].name().is_some_and(Name::looks_like_variable);
                numbers.push(if is_negative { format!("-{digits}") } else { digits.clone() });
            }
            _ => continue,
        }
        spans.push(token.span.clone());
    }

    let classes = Vec::from_iter(CLASS.captures_iter(text));
    spans.extend(classes.iter().map(|class| class.get_match().range()));
    let has = |group| classes.iter().any(|class| class.name(group).is_some());
    let mut ranges =
        Vec::from_iter(classes.iter().filter_map(|class| ends(class.name("range")?.as_str())));

    // "The letters "a" and "b"" are not all letters.
    let lists = |is_of_class: fn(&u8) -> bool| {
        let is_member = |word: &&String| word.len() == 1 && is_of_class(&word.as_bytes()[0]);
        ranges.iter().any(|(first, _)| is_of_class(first))
            || words.iter().chain(&numbers).filter(is_member).count() > 1
    };
    let has_letters =
        has("letters") && !has("lower") && !has("upper") && !lists(u8::is_ascii_alphabetic);
    let whole = [
        (has("lower") && !lists(u8::is_ascii_alphabetic), (b'a', b'z')),
        (has("upper") && !lists(u8::is_ascii_alphabetic), (b'A', b'Z')),
        (has("digits") && !has("binary") && !lists(u8::is_ascii_digit), (b'0', b'9')),
        (has("binary"), (b'0', b'1')),
    ];
    ranges.extend(whole.into_iter().filter(|(is_named, _)| *is_named).map(|(_, range)| range));

    let span =
        spans.iter().map(|span| span.start).min()?..spans.iter().map(|span| span.end).max()?;
    Some((Claim::Choices(Choices { ranges, has_letters, words, numbers }), span))
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Choices {
    pub ranges: Vec<(u8, u8)>,
    /// It says "letters", and not of which case.
    pub has_letters: bool,
    /// Those in quotes.
    pub words: Vec<String>,
    /// They may also be lengths or counts that the sentence mentions.
    pub numbers: Vec<String>,
}

impl Choices {
    /// Letters have only the cases that are seen.
    pub(crate) fn classes(&self, seen: &[u8]) -> Vec<(u8, u8)> {
        let is_meant = |(first, last): &(u8, u8)| {
            self.has_letters && seen.iter().any(|letter| (first..=last).contains(&letter))
        };
        [(b'a', b'z'), (b'A', b'Z')]
            .into_iter()
            .filter(is_meant)
            .chain(self.ranges.iter().copied())
            .collect()
    }
}

fn sign_called(word: &str) -> Option<&'static str> {
    let is_called = |name: &str| word == name || word.strip_suffix('s') == Some(name);
    NAMED_SIGNS.iter().find(|(name, _)| is_called(name)).map(|(_, sign)| *sign)
}

/// Those of `"a" to "h"` or of `"a-h"`.
fn ends(range: &str) -> Option<(u8, u8)> {
    let first = *range.split_once('"')?.1.as_bytes().first()?;
    let last = *range.strip_suffix('"')?.as_bytes().last()?;
    (first < last).then_some((first, last))
}
