//! Describing tokens that are no numbers: keywords, strings, and tokens of several parts.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::{Cell, Describer, Role, series, series_traits};
use crate::draft::Node;
use crate::draft::{Domain, Field, Length, Traits};
use crate::layout::can_be_quoted;

const MAX_KEYWORDS: usize = 6;
const MAX_KEYWORD_BYTES: usize = 20;
const MAX_LOOKED_UP: usize = 20;
const MAX_RUNS: usize = 8;
const MAX_RUN_BYTES: usize = 100;
pub(crate) const CLASSES: [RangeInclusive<u8>; 3] = [b'a'..=b'z', b'A'..=b'Z', b'0'..=b'9'];

impl Describer<'_> {
    pub(super) fn word(&mut self, cells: &[Cell], role: Role) -> Field {
        let tokens: Vec<_> = cells.iter().map(|&cell| self.token(cell)).collect();
        let name = self.name(if role == Role::List { "wv" } else { "stuv" });
        let mut traits = if self.is_stated() {
            Traits::default()
        } else {
            series_traits(&series(cells, &tokens, role))
        };
        let is_spelled = self.item().is_some_and(|item| item.is_spelled);
        let form = |text| Domain::Form { text, is_stated: false };

        let domain = if !tokens.iter().copied().flatten().all(u8::is_ascii_graphic) {
            form(r"/\S+/".to_owned())
        } else if !self.is_stated()
            && self.may_be_keywords(&tokens)
            && let Some(keywords) = keywords(&tokens)
        {
            traits = Traits::default();
            form(keywords)
        } else if !is_spelled && let Some(pattern) = pattern(&tokens) {
            form(pattern)
        } else {
            traits.is_balanced = !self.is_stated()
                && tokens.iter().all(|token| whorl_spec::is_balanced(token))
                && tokens.iter().any(|token| token.len() > 2);
            let length = self.string_length(cells);
            if role == Role::Header && !self.is_stated() && !traits.is_balanced {
                self.chances.extend(even_split(&name, &tokens));
            }
            if role != Role::List && matches!(length, Length::Unstated(_)) {
                let lengths = tokens.iter().map(|token| token.len() as i64).collect();
                self.remember(format!("len({name})"), lengths, role, None, false);
            }
            self.watch_string(cells);
            self.text(&tokens, &[], length)
        };
        Field { traits, ..field_of_words(name, domain, &tokens) }
    }

    /// A program would have to spell out one of them.
    pub(super) fn may_be_keywords(&self, tokens: &[&[u8]]) -> bool {
        let is_quoted = |token: &&[u8]| {
            self.told.programs.iter().any(|program| program.quotes(&String::from_utf8_lossy(token)))
        };
        self.told.programs.is_empty() || tokens.iter().take(MAX_LOOKED_UP).any(is_quoted)
    }

    pub(super) fn text(&self, tokens: &[&[u8]], without: &[u8], length: Length) -> Domain {
        let seen = Some(self.alphabet(tokens, without, false));
        Domain::Text { alphabet: self.alphabet(tokens, without, true), seen, length }
    }

    pub(super) fn watch_string(&mut self, cells: &[Cell]) {
        let of_one_document = cells.chunk_by(|left, right| left.document == right.document);
        self.draft.strings.push(of_one_document.map(|cells| cells[0].spot()).collect());
    }

    /// The index in `known` of what every token's length is.
    pub(super) fn stated_length(&self, cells: &[Cell]) -> Option<usize> {
        let is_length = |&index: &usize| {
            cells.iter().all(|&cell| self.known[index].at(cell) == self.token(cell).len() as i64)
        };
        let is_telling = cells.iter().any(|&cell| self.token(cell).len() > 1);
        let lengths = (0..self.known.len()).filter(|index| is_telling && is_length(index));
        lengths.min_by_key(|&index| self.avoided.contains(&self.known[index].term))
    }

    pub(super) fn string_length(&mut self, cells: &[Cell]) -> Length {
        if let Some(index) = self.stated_length(cells) {
            let known = &self.known[index];
            known.extent.into_iter().for_each(|extent| self.draft.extents[extent].mark_as_size());
            return Length::Stated(known.term.clone(), known.extent);
        }

        let lengths: Vec<_> = cells.iter().map(|&cell| self.token(cell).len() as i64).collect();
        if lengths.iter().all(|&length| length == lengths[0]) && lengths.len() >= 3 {
            return Length::Stated(lengths[0].to_string(), None);
        }

        let extent = self.add_size(&lengths);
        let is_even = lengths.iter().all(|&length| length == lengths[0]);
        self.draft.extents[extent].may_be_fixed = is_even && (lengths.len() > 1 || lengths[0] == 1);
        let is_longer = |known: &&super::Known| {
            let is_string =
                known.extent.is_none() && cells.len() >= if known.is_of_row { 5 } else { 2 };
            is_string && cells.iter().zip(&lengths).all(|(&cell, &length)| length <= known.at(cell))
        };
        self.draft.extents[extent].ceiling =
            self.known.iter().find(is_longer).map(|known| known.term.clone());
        Length::Unstated(extent)
    }

    /// A set such as `[a-z.#]`. A few letters that come up often are taken to be all there are.
    fn alphabet(&self, tokens: &[&[u8]], without: &[u8], is_generous: bool) -> String {
        let mut counts = [0usize; 256];
        tokens.iter().copied().flatten().for_each(|&character| counts[usize::from(character)] += 1);
        without.iter().for_each(|&character| counts[usize::from(character)] = 0);
        let is_seen = |character: &u8| counts[usize::from(*character)] > 0;
        let mut set = String::new();
        let mut signs: Vec<_> = (b'!'..=b'~').filter(is_seen).collect();
        let has_signs = signs.iter().any(|sign| !sign.is_ascii_alphanumeric());
        for class in CLASSES {
            let seen: Vec<_> = class.clone().filter(is_seen).collect();
            let total: usize = seen.iter().map(|&character| counts[usize::from(character)]).sum();
            let is_whole = if self.is_exact {
                is_seen(class.start()) && is_seen(class.end())
            } else if !is_generous {
                seen.len() >= 7
            } else {
                let is_thin = total < 2 * seen.len() && !has_signs;
                seen.len() >= 5 || seen.starts_with(b"abc") || is_thin
            };
            if is_whole {
                set += &format!("{}-{}", char::from(*class.start()), char::from(*class.end()));
                signs.retain(|sign| !class.contains(sign));
            }
        }

        // The first is the one that shrinking prefers.
        signs.sort_by_key(|&sign| sign != b'.');
        format!("[{set}{}]", escaped(&signs))
    }
}

pub(super) fn field_of_words(name: String, domain: Domain, tokens: &[&[u8]]) -> Field {
    let words = few_words(tokens).unwrap_or_default().into_iter();
    let mut is_seen = [false; 256];
    tokens.iter().copied().flatten().for_each(|&character| is_seen[usize::from(character)] = true);
    Field {
        tokens: words.map(|word| String::from_utf8_lossy(word).into_owned()).collect(),
        characters: (0..=u8::MAX).filter(|&character| is_seen[usize::from(character)]).collect(),
        ..Field::new(name, domain)
    }
}

pub(crate) fn escaped(characters: &[u8]) -> String {
    let escape = |&character: &u8| {
        let backslash = if b"\\]-".contains(&character) { "\\" } else { "" };
        format!("{backslash}{}", char::from(character))
    };
    characters.iter().map(escape).collect()
}

/// The different tokens, if they are as few and as short as keywords.
fn few_words<'t>(tokens: &[&'t [u8]]) -> Option<BTreeSet<&'t [u8]>> {
    let mut words = BTreeSet::new();
    for &token in tokens {
        words.insert(token);
        if words.len() > MAX_KEYWORDS || token.len() > MAX_KEYWORD_BYTES || !can_be_quoted(token) {
            return None;
        }
    }
    Some(words)
}

/// `"add" | "del"`, if a few words come up again and again.
fn keywords(tokens: &[&[u8]]) -> Option<String> {
    let words = few_words(tokens)?;
    let are_words = words.iter().all(|word| word.iter().any(u8::is_ascii_alphabetic))
        && words.iter().any(|word| word.iter().collect::<BTreeSet<_>>().len() > 2);
    let quoted: Vec<_> =
        words.iter().map(|word| format!("\"{}\"", String::from_utf8_lossy(word))).collect();
    (are_words && tokens.len() > 2 * words.len()).then(|| quoted.join(" | "))
}

/// A regular expression, if all tokens have the same runs of letters, digits and signs, as `12:30` has.
fn pattern(tokens: &[&[u8]]) -> Option<String> {
    let class = |character: u8| {
        CLASSES
            .into_iter()
            .find(|class| class.contains(&character))
            .unwrap_or(character..=character)
    };
    let runs = |token: &[u8]| -> Vec<_> {
        let runs = token.chunk_by(|&left, &right| class(left) == class(right)).take(MAX_RUNS + 1);
        runs.map(|run| (class(run[0]), run.len(), run.len())).collect()
    };

    let mut common = runs(tokens.first()?);
    let has_class = common.iter().any(|(class, ..)| class.len() > 1);
    if !(2..=MAX_RUNS).contains(&common.len()) || !has_class || tokens.len() < 2 {
        return None;
    }

    for token in tokens {
        let token_runs = runs(token);
        (token_runs.len() == common.len()).then_some(())?;
        for ((class, least, most), (own_class, length, _)) in common.iter_mut().zip(token_runs) {
            (*class == own_class && length <= MAX_RUN_BYTES).then_some(())?;
            *least = length.min(*least);
            *most = length.max(*most);
        }
    }

    let part = |(class, least, most): (RangeInclusive<u8>, usize, usize)| {
        let [first, last] = [class.start(), class.end()].map(|&end| char::from(end));
        let atom = match first {
            '/' => r"\/".to_owned(),
            _ if first == last => regex_syntax::escape(&first.to_string()),
            _ => format!("[{first}-{last}]"),
        };
        match (least, most) {
            (1, 1) => atom,
            _ if least == most => format!("{atom}{{{most}}}"),
            _ => format!("{atom}{{{least},{most}}}"),
        }
    };
    Some(format!("/{}/", common.into_iter().map(part).collect::<String>()))
}

/// That each string has as many of one character as of another, and no third.
fn even_split(name: &str, tokens: &[&[u8]]) -> Option<Node> {
    let characters = BTreeSet::from_iter(tokens.iter().copied().flatten().copied());
    let first =
        *characters.first().filter(|first| characters.len() == 2 && can_be_quoted(&[**first]))?;
    let is_half = |token: &&[u8]| {
        2 * token.iter().filter(|&&character| character == first).count() == token.len()
    };
    let condition = format!("count({name}, \"{}\") == len({name})/2", char::from(first));
    (tokens.len() > 1 && tokens.iter().all(is_half))
        .then_some(Node::Chance { condition, is_slight: true })
}
