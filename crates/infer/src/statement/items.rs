//! The things in the input and their order, from a format block or else from the order of the prose.

use std::collections::HashSet;

use super::Parsed;
use super::formula::Term;
use super::sections::Section;
use super::tokens::{Kind, Name, Token, tokens};
use crate::item::{Item, Sort, Template};

const MAX_ITEMS: usize = 60;
const LINES: [&str; 4] = ["line", "lines", "row", "rows"];
const NUMBERS: [&str; 6] = ["integer", "integers", "number", "numbers", "values", "elements"];
const TEXTS: [&str; 14] = [
    "string",
    "strings",
    "word",
    "words",
    "character",
    "characters",
    "letter",
    "letters",
    "symbol",
    "symbols",
    "digits",
    "name",
    "names",
    "chars",
];
const OTHER_PLURALS: [&str; 5] = ["pairs", "blocks", "descriptions", "cases", "queries"];
/// In a format block, these stand for lines that are described below it.
const PLACEHOLDERS: [&str; 6] = ["case", "test", "testcase", "query", "operation", "event"];

#[derive(Default)]
pub(super) struct Outline {
    pub items: Vec<Item>,
    pub templates: Vec<Template>,
    /// By sentence, the line that each of its tokens speaks of.
    pub lines: Vec<Vec<usize>>,
    /// By sentence, the tokens that name an item and do not count something.
    pub mentions: Vec<Vec<usize>>,
}

struct Reader {
    outline: Outline,
    /// The words that stand in comparisons, and so are variables whatever they look like.
    compared: HashSet<String>,
    /// The bases that have many values, as `a` in `a_1, …, a_n`.
    repeated: HashSet<String>,
    line: usize,
    counts: Vec<String>,
    sort: Option<Sort>,
}

pub(super) fn outline(sentences: &[Parsed]) -> Outline {
    let of_input =
        Vec::from_iter(sentences.iter().filter(|parsed| parsed.sentence.section == Section::Input));
    let has_block = of_input
        .iter()
        .any(|parsed| is_format_line(&parsed.tokens) && !starts_with_literal(&parsed.tokens));
    let declares = |parsed: &Parsed| match parsed.sentence.section {
        Section::Input => !has_block || is_format_line(&parsed.tokens),
        Section::Constraints => of_input.is_empty(),
        Section::Story => false,
    };

    let chains = sentences
        .iter()
        .filter(|parsed| parsed.sentence.section != Section::Story)
        .flat_map(|parsed| &parsed.chains);
    let names = chains.flat_map(|(chain, _)| chain.names());
    let mut reader = Reader {
        outline: Outline::default(),
        compared: names.filter(|name| !name.is_english()).map(|name| name.base.clone()).collect(),
        repeated: repeated_bases(sentences.iter().filter(|parsed| declares(parsed))),
        line: 0,
        counts: Vec::new(),
        sort: None,
    };

    for (index, parsed) in sentences.iter().enumerate() {
        reader.find_templates(&parsed.tokens, index);
        let lines = if !declares(parsed) {
            vec![usize::MAX; parsed.tokens.len()]
        } else if has_block {
            reader.read_format_line(parsed, index)
        } else {
            reader.read_prose(parsed, index)
        };
        reader.outline.lines.push(lines);
    }
    if of_input.is_empty() {
        reader.outline.items.iter_mut().for_each(|item| item.line = None);
    }

    reader.outline.mentions =
        sentences.iter().map(|parsed| reader.mentions(&parsed.tokens)).collect();
    reader.outline
}

/// Nothing but variables, dots and a kind of query.
pub(super) fn is_format_line(tokens: &[Token]) -> bool {
    let is_part = |token: &Token| match &token.kind {
        Kind::Word(name) => name.looks_like_variable() || is_placeholder(name),
        Kind::Sign(sign) => "…:/.,".contains(*sign),
        Kind::Number(_) | Kind::Quoted(_) => true,
    };
    tokens.iter().all(is_part) && tokens.iter().any(|token| token.name().is_some())
}

fn starts_with_literal(tokens: &[Token]) -> bool {
    matches!(tokens.first().map(|token| &token.kind), Some(Kind::Number(_) | Kind::Quoted(_)))
}

fn is_placeholder(name: &Name) -> bool {
    PLACEHOLDERS.iter().any(|word| name.base.eq_ignore_ascii_case(word))
}

fn repeated_bases<'p>(declaring: impl Iterator<Item = &'p Parsed>) -> HashSet<String> {
    let mut repeated = HashSet::new();
    let mut numbered = HashSet::new();
    for parsed in declaring {
        for (place, token) in parsed.tokens.iter().enumerate() {
            let Some(name) = token.name().filter(|name| !name.index.is_empty()) else { continue };
            let is_compared =
                parsed.chains.iter().any(|(_, span)| span.contains(&token.span.start));
            let follows_dots = parsed.tokens[place.saturating_sub(2)..place]
                .iter()
                .any(|before| before.is_sign('…'));
            let has_digits = name.with_digits() != name.base;
            let has_letters = name.index.contains(char::is_alphabetic);

            // The `a_i` of `a_1, a_2 (1 ≤ a_i ≤ 9)` only speaks of both.
            let is_about_numbered =
                numbered.contains(&name.base) && (is_compared || name.index == "i");
            if follows_dots || (has_letters && !has_digits && !is_about_numbered) {
                repeated.insert(name.base.clone());
            } else if !has_letters {
                numbered.insert(name.base.clone());
            }
        }
    }
    repeated
}

impl Reader {
    fn read_format_line(&mut self, parsed: &Parsed, sentence: usize) -> Vec<usize> {
        self.line += 1;
        if !starts_with_literal(&parsed.tokens) {
            for name in
                parsed.tokens.iter().filter_map(Token::name).filter(|name| !is_placeholder(name))
            {
                self.declare(name, sentence);
            }
        }
        vec![self.line; parsed.tokens.len()]
    }

    fn read_prose(&mut self, parsed: &Parsed, sentence: usize) -> Vec<usize> {
        let words = &parsed.tokens;
        let mut lines = Vec::new();
        let mut has_noun = false;
        let mut speaks_of_line = words.iter().any(|token| token.is_one_of(&["input", "contains"]))
            && self.outline.items.is_empty();
        for (place, token) in words.iter().enumerate() {
            if token.is_one_of(&LINES[..2]) {
                let follows = |leads: &[&str]| {
                    words[place.saturating_sub(6)..place]
                        .iter()
                        .any(|before| before.is_one_of(leads))
                };
                // "The i-th line" may name what the sentence before has only counted.
                let is_named_late = follows(&["th"])
                    && !has_noun
                    && self
                        .outline
                        .items
                        .last()
                        .is_some_and(|last| last.name.is_empty() && !last.counts.is_empty());
                if !is_named_late {
                    self.close_line(has_noun && speaks_of_line, sentence);
                }
                has_noun = false;
                speaks_of_line = true;
                let is_one_of_many = follows(&["each", "every", "th", "these", "such"]);
                if token.is_one_of(&["line"]) && !is_one_of_many {
                    self.counts.clear();
                }
            } else if token.is_one_of(&NUMBERS) || token.is_one_of(&TEXTS) {
                has_noun = true;
                let is_counted = words.get(place + 1).is_some_and(|next| next.is_one_of(&["of"]))
                    && token.is_one_of(&["number"]);
                self.sort = Some(if token.is_one_of(&NUMBERS) { Sort::Number } else { Sort::Text });
                if is_counted
                    || words[place.saturating_sub(2)..place]
                        .iter()
                        .any(|before| before.is_one_of(&["of"]))
                {
                    self.sort = None;
                }
            } else if let Kind::Quoted(quoted) = &token.kind {
                let inner = tokens(quoted);
                if inner.len() > 1 && !starts_with_literal(&inner) && is_format_line(&inner) {
                    inner
                        .iter()
                        .filter_map(Token::name)
                        .for_each(|name| self.declare(name, sentence));
                }
            } else if let Some(name) = self.variable_at(words, place) {
                if counts_something(words, place) && self.is_declared(name) {
                    self.count_by(name, words, place);
                } else if !self.is_in_template(name, sentence) && !self.is_product(name) {
                    self.declare(name, sentence);
                }
            }
            lines.push(self.line);
        }
        if has_noun && speaks_of_line && !self.has_item_on_line() {
            self.add(Name::default(), sentence);
        }
        self.sort = None;
        lines
    }

    fn count_by(&mut self, name: &Name, words: &[Token], place: usize) {
        let counts_lines = words[place..].iter().take(6).any(|token| token.is_one_of(&["lines"]));
        if counts_lines {
            self.counts.clear();
        }
        self.counts.push(name.with_digits());
    }

    /// A line that names nothing still has an item, for the facts about it.
    fn close_line(&mut self, has_content: bool, sentence: usize) {
        if has_content && !self.has_item_on_line() {
            self.add(Name::default(), sentence);
        }
        if self.has_item_on_line() {
            self.line += 1;
        }
    }

    fn has_item_on_line(&self) -> bool {
        self.outline.items.last().is_some_and(|last| last.line == Some(self.line))
    }

    fn variable_at<'t>(&self, words: &'t [Token], place: usize) -> Option<&'t Name> {
        let name = words[place].name()?;
        let next = words.get(place + 1);
        let is_ordinal = next.is_some_and(|next| next.is_sign('-') || next.is_one_of(&["th"]))
            && words[place + 1..].iter().take(2).any(|token| token.is_one_of(&["th"]));
        if !name.index.is_empty() {
            return (name.index != "th").then_some(name);
        }

        let is_article = ["a", "A", "I"].contains(&&*name.base)
            && next.is_some_and(|next| {
                !matches!(next.kind, Kind::Sign(_))
                    && !next.is_one_of(&[
                        "and",
                        "or",
                        "is",
                        "are",
                        "b",
                        "lines",
                        "consisting",
                        "of",
                        "denoting",
                        "which",
                        "that",
                    ])
            });
        let is_index = ["i", "j"].contains(&&*name.base) && !self.is_listed(words, place);
        let is_variable =
            (name.base.len() <= 2 && !name.is_english()) || self.compared.contains(&name.base);
        let is_abbreviated = next.is_some_and(|next| next.is_sign('.'))
            && ["e", "g"].contains(&&*name.base)
            && !self.compared.contains(&name.base);
        (is_variable && !is_article && !is_ordinal && !is_index && !is_abbreviated).then_some(name)
    }

    /// As the i and the j of "two integers i and j" are.
    fn is_listed(&self, words: &[Token], place: usize) -> bool {
        match &words[..place] {
            [.., noun] if noun.is_one_of(&["integers", "numbers"]) => true,
            [.., before, link] if link.is_sign(',') || link.is_one_of(&["and"]) => {
                let is_compared =
                    words[..place - 1].iter().rev().take(2).any(|token| token.is_sign('≤'));
                before.name().is_some_and(|name| name.index.is_empty())
                    && !is_compared
                    && self.variable_at(words, place - 2).is_some()
            }
            _ => false,
        }
    }

    fn spec_name(&self, name: &Name) -> String {
        if self.repeated.contains(&name.base) { name.base.clone() } else { name.with_digits() }
    }

    fn is_declared(&self, name: &Name) -> bool {
        let spec_name = self.spec_name(name);
        let is_meant = |item: &Item| {
            item.name == spec_name || (item.base == name.base && spec_name == name.base)
        };
        self.outline.items.iter().any(is_meant)
    }

    /// As the `nm` of `nm ≤ 1000` is.
    fn is_product(&self, name: &Name) -> bool {
        let is_factor = |letter: char| self.is_declared(&Name::plain(&letter.to_string()));
        name.index.is_empty() && name.base.len() > 1 && name.base.chars().all(is_factor)
    }

    fn is_in_template(&self, name: &Name, sentence: usize) -> bool {
        let mut items = self.outline.templates.iter().flat_map(|template| &template.items);
        items.any(|item| item.base == name.base && item.sentence == Some(sentence))
    }

    fn declare(&mut self, name: &Name, sentence: usize) {
        if !self.is_declared(name) && self.outline.items.len() < MAX_ITEMS {
            // A name replaces the nameless item that its line has had so far.
            let line = Some(self.line);
            let nameless =
                self.outline.items.pop_if(|last| last.name.is_empty() && last.line == line);
            self.sort = self.sort.or(nameless.and_then(|item| item.sort));
            self.add(name.clone(), sentence);
        }

        let spec_name = self.spec_name(name);
        let counts = tokens(&name.index);
        let counts = counts
            .iter()
            .filter_map(Token::name)
            .flat_map(|count| count.base.chars())
            .filter(|count| !"ij".contains(*count));
        if let Some(item) = self.outline.items.iter_mut().find(|item| item.name == spec_name) {
            item.counts.extend(counts.map(String::from));
        }
    }

    fn add(&mut self, name: Name, sentence: usize) {
        let is_nameless = name.base.is_empty();
        self.outline.items.push(Item {
            name: self.spec_name(&name),
            is_repeated: is_nameless
                || self.repeated.contains(&name.base)
                || name.index.contains(char::is_alphabetic),
            first_index: name.index.parse().ok(),
            base: if is_nameless { format!("#{}", self.line) } else { name.base },
            line: Some(self.line),
            counts: self.counts.clone(),
            sort: self.sort,
            sentence: Some(sentence),
            ..Item::default()
        });
    }

    /// A literal and the variables after it, with only blanks between them.
    fn find_templates(&mut self, words: &[Token], sentence: usize) {
        for (place, token) in words.iter().enumerate() {
            let kind = match &token.kind {
                Kind::Quoted(quoted) if quoted.contains(' ') => {
                    let inner = tokens(quoted);
                    let first = quoted.split(' ').next().unwrap_or_default();
                    if starts_with_literal(&inner)
                        || !self.compared.contains(
                            inner.first().and_then(Token::name).map_or(first, |name| &name.base),
                        )
                    {
                        self.add_template(
                            first,
                            &inner[tokens(first).len().min(inner.len())..],
                            sentence,
                        );
                    }
                    continue;
                }
                Kind::Number(kind) | Kind::Quoted(kind) => kind,
                _ => continue,
            };
            let is_in_formula = place > 0
                && matches!(words[place - 1].kind, Kind::Sign(sign) if !":\"(".contains(sign));
            if !is_in_formula
                && words.get(place + 1).is_some_and(|next| next.span.start > token.span.end)
            {
                self.add_template(kind, &words[place + 1..], sentence);
            }
        }
    }

    fn add_template(&mut self, kind: &str, rest: &[Token], sentence: usize) {
        let item = |name: &Name| Item {
            name: name.with_digits(),
            base: name.base.clone(),
            sentence: Some(sentence),
            ..Item::default()
        };
        let is_variable = |name: &&Name| self.compared.contains(&name.base);
        let items = Vec::from_iter(
            rest.iter().map_while(|token| token.name().filter(is_variable)).map(item),
        );
        if !items.is_empty() && self.outline.templates.len() < MAX_ITEMS {
            self.outline.templates.push(Template { kind: kind.to_owned(), items });
        }
    }

    fn mentions(&self, words: &[Token]) -> Vec<usize> {
        let is_mention = |&place: &usize| {
            let follows_length = place > 0 && words[place - 1].is_one_of(&["length", "to", "size"]);
            self.variable_at(words, place).is_some()
                && !counts_something(words, place)
                && !follows_length
        };
        (0..words.len()).filter(is_mention).collect()
    }
}

/// As the n of "n - 1 space-separated integers" does.
pub(super) fn counts_something(words: &[Token], place: usize) -> bool {
    let is_noun = |token: &Token| {
        let is_plural = token.name().is_some_and(|name| name.base.ends_with('s'));
        is_plural
            && [&LINES[..], &NUMBERS, &TEXTS, &OTHER_PLURALS]
                .iter()
                .any(|nouns| token.is_one_of(nouns))
    };
    let goes_on = |token: &&Token| {
        let is_stop = token
            .is_one_of(&["and", "is", "are", "the", "of", "in", "contains", "follow", "denotes"]);
        !is_stop && !matches!(token.kind, Kind::Sign(sign) if !"+-*".contains(sign))
    };
    words[place + 1..].iter().take(7).take_while(goes_on).any(is_noun)
}

impl Item {
    /// Whether a term is this item itself.
    pub(super) fn is(&self, term: &Term) -> bool {
        let Term::Name(name) = term else { return false };
        let is_plain = self.is_repeated || name.with_digits() == name.base;
        name.with_digits() == self.name || (name.base == self.base && is_plain)
    }
}
