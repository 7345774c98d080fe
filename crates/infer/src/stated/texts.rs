//! The characters, words and lengths of strings, and numbers that a statement lists.

use super::terms::Speller;
use super::{Applied, Editor, Refusal};
use crate::describe::escaped;
use crate::draft::Field;
use crate::draft::{Domain, Length, Node};
use crate::extent::Side;
use crate::layout::can_be_quoted;
use crate::statement::Choices;
use crate::statement::{Claim, Fact, Statement, Term};

impl Editor<'_> {
    /// One sentence may name `#` and the next `.`, so all that are about a field count together.
    pub(super) fn choose(&mut self, place: usize, statement: &Statement) -> Applied {
        let field = self.place(place).field;
        if matches!(
            field.domain,
            Domain::Listed(_)
                | Domain::Text { seen: None, .. }
                | Domain::Form { is_stated: true, .. }
        ) {
            return Ok(());
        }

        let is_about_it =
            |fact: &Fact| fact.subjects.contains(&field.base) || fact.subjects.is_empty();
        let circles: [&dyn Fn(&Fact) -> bool; 3] =
            [&|fact| fact.is_binding && is_about_it(fact), &|fact| fact.is_binding, &|fact| {
                fact.is_binding || is_about_it(fact)
            }];
        let is_number = matches!(field.domain, Domain::Numbers(_));
        for (circle, is_heard) in circles.iter().enumerate().take(if is_number { 1 } else { 3 }) {
            let heard =
                Vec::from_iter(statement.facts.iter().filter(|fact| is_heard(fact)).filter_map(
                    |fact| match &fact.claim {
                        Claim::Choices(choices) => Some(choices),
                        _ => None,
                    },
                ));
            let outcome = if is_number {
                let ranges =
                    Vec::from_iter(heard.iter().flat_map(|choices| choices.ranges.clone()));
                self.set_numbers(place, &ranges, &listed(&heard, &field))
            } else {
                // Words that stand with none of the examples' may be those of the output.
                let is_seen = |choices: &&Choices| {
                    choices.words.iter().any(|word| field.tokens.contains(word))
                };
                let beside_seen = Vec::from_iter(heard.iter().copied().filter(is_seen));
                let needed = covering(&heard, &field);
                let ranges = Vec::from_iter(
                    needed.iter().flat_map(|choices| choices.classes(&field.characters)),
                );
                let signs = listed(if circle == 0 { &heard } else { &needed }, &field);
                self.set_words(place, &alike(listed(&beside_seen, &field), &field))
                    .or_else(|_| self.set_alphabet(place, &ranges, &signs))
            };
            if outcome.is_ok() {
                return outcome;
            }
        }
        Err(Refusal::Inexpressible)
    }

    /// For the strings that no sentence was seen to be about. Where the statement quotes every word of
    /// the examples, there may be no others.
    pub(super) fn choose_for_the_rest(&mut self, statement: &Statement) {
        for (index, place) in self.draft.places().iter().enumerate() {
            let tokens = &place.field.tokens;
            let is_quoted =
                |word: &String| word.len() > 1 && statement.mentions(&[&format!("\"{word}\"")]);
            if !place.field.is_vague() {
                continue;
            }
            "the words of the statement".clone_into(&mut self.source);
            if self.choose(index, statement).is_err() && tokens.iter().all(is_quoted) {
                // It stays vague if this fails too.
                let _ = self.set_words(index, &Vec::from_iter(tokens.iter().map(String::as_str)));
            }
        }
    }

    fn set_numbers(&mut self, place: usize, ranges: &[(u8, u8)], words: &[&str]) -> Applied {
        let extent = self.draft.extent_of(place).map(|extent| &self.draft.extents[extent]);
        if extent.is_none_or(|extent| extent.is_stated(Side::High) || extent.is_size) {
            return Err(Refusal::Irrelevant);
        }
        let mut numbers = Vec::from_iter(words.iter().filter_map(|word| word.parse::<i64>().ok()));
        if ranges.contains(&(b'0', b'1')) {
            numbers.extend([0, 1]);
        }
        numbers.sort_unstable();
        numbers.dedup();
        self.change(place, |field| {
            let is_choice = numbers.len() > 1;
            field.domain = Domain::Listed(numbers);
            is_choice.then_some(())
        })
    }

    fn set_words(&mut self, place: usize, words: &[&str]) -> Applied {
        let are_words = words.len() > 1 && words.iter().any(|word| word.len() > 1);
        let text = Vec::from_iter(words.iter().map(|word| format!("\"{word}\""))).join(" | ");
        self.change(place, |field| {
            let is_counted =
                matches!(field.domain, Domain::Text { length: Length::Stated(_, Some(_)), .. });
            field.domain = Domain::Form { text, is_stated: true };
            (are_words && !is_counted).then_some(())
        })
    }

    pub(super) fn set_alphabet(
        &mut self,
        place: usize,
        ranges: &[(u8, u8)],
        words: &[&str],
    ) -> Applied {
        let mut ranges = ranges.to_vec();
        ranges.sort_unstable();
        ranges.dedup();
        // The digits of a binary number are no decimal ones.
        if ranges.contains(&(b'0', b'1')) {
            ranges.retain(|range| *range != (b'0', b'9'));
        }

        let is_extra = |character: &u8| {
            !ranges.iter().any(|(first, last)| (first..=last).contains(&character))
        };
        let singles = words.iter().filter(|word| word.len() == 1).map(|word| word.as_bytes()[0]);
        let mut signs = Vec::from_iter(singles.filter(is_extra));
        // The first is the one that shrinking prefers.
        signs.sort_by_key(|&sign| sign != b'.');

        let classes = String::from_iter(
            ranges
                .iter()
                .rev()
                .map(|&(first, last)| format!("{}-{}", char::from(first), char::from(last))),
        );
        self.change(place, |field| {
            let Domain::Text { alphabet, seen, .. } = &mut field.domain else { return None };
            *alphabet = format!("[{classes}{}]", escaped(&signs));
            *seen = None;
            Some(())
        })
    }

    /// A field of numbers has none anyway, but a string of digits could.
    pub(super) fn forbid_leading_zeros(&mut self, statement: &Statement) {
        let forbids = |text: &str| {
            text.contains("leading zero")
                && ["no ", "without", "n't", "not "].iter().any(|word| text.contains(word))
        };
        if !statement
            .sentences
            .iter()
            .any(|sentence| forbids(&sentence.text) && !sentence.text.contains("rint"))
        {
            return;
        }
        "no leading zeros".clone_into(&mut self.source);
        for (index, place) in self.draft.places().iter().enumerate() {
            if let Domain::Text { alphabet, .. } = &place.field.domain
                && alphabet.starts_with("[0")
                && !place.is_list()
            {
                // An example with one shows that the words are about something else.
                let _ = self.edge(index, "0", false, true);
            }
        }
    }

    /// Whether it is a string whose length nothing has bounded.
    pub(super) fn is_open_text(&self, place: usize) -> bool {
        let field = self.place(place).field;
        let is_open = |extent: usize| !self.draft.extents[extent].is_stated(Side::High);
        matches!(field.domain, Domain::Text { .. }) && field.extent().is_some_and(is_open)
    }

    pub(super) fn set_length(&mut self, place: usize, length: &Term) -> Applied {
        let text = Speller::new(&self.draft.places(), place, false).spell(length);
        self.set_length_text(place, text.ok_or(Refusal::Inexpressible)?)
    }

    pub(super) fn set_length_text(&mut self, place: usize, text: String) -> Applied {
        let places = self.draft.places();
        let counter = (0..place)
            .rfind(|&earlier| places[earlier].field.name == text)
            .and_then(|earlier| self.draft.extent_of(earlier));
        self.change(place, |field| {
            let Domain::Text { length, .. } = &mut field.domain else { return None };
            *length = Length::Stated(text, counter);
            field.is_length_stated = true;
            Some(())
        })
    }

    pub(super) fn edge(
        &mut self,
        place: usize,
        character: &str,
        is_last: bool,
        is_denied: bool,
    ) -> Applied {
        let of_field = self.place(place);
        if !of_field.is_text() {
            return Err(Refusal::Inexpressible);
        }
        let name = &of_field.field.name;
        let index = if is_last { format!("len({name})") } else { "1".to_owned() };
        let sign = if is_denied { "!=" } else { "==" };
        self.require(place, format!("{name}[{index}] {sign} \"{character}\""))
    }

    pub(super) fn occurs(&mut self, place: usize, character: &str, is_once: bool) -> Applied {
        let of_field = self.place(place);
        let name = &of_field.field.name;
        if !of_field.is_text() {
            return Err(Refusal::Irrelevant);
        }
        if let Some(Node::Grid { once, .. }) = self.draft.node_mut(&of_field.path) {
            return if is_once && once.contains(&character.as_bytes()[0]) {
                Ok(())
            } else {
                Err(Refusal::Inexpressible)
            };
        }
        self.require(
            place,
            format!("count({name}, \"{character}\") {} 1", if is_once { "==" } else { ">=" }),
        )
    }
}

/// A number in a sentence is a character only of a string that has digits.
fn listed<'c>(heard: &[&'c Choices], field: &Field) -> Vec<&'c str> {
    let numbers = heard.iter().flat_map(|choices| &choices.numbers).filter(|_| field.has_digits());
    let words = heard.iter().flat_map(|choices| &choices.words).chain(numbers);
    let mut words =
        Vec::from_iter(words.map(String::as_str).filter(|word| can_be_quoted(word.as_bytes())));
    words.sort_unstable();
    words.dedup();
    words
}

/// The narrowest lists that have all the characters of a string's examples.
fn covering<'c>(heard: &[&'c Choices], field: &Field) -> Vec<&'c Choices> {
    let characters = |choices: &Choices| {
        let signs = listed(&[choices], field)
            .into_iter()
            .filter(|word| word.len() == 1)
            .map(|word| word.as_bytes()[0]);
        let classes =
            choices.classes(&field.characters).into_iter().flat_map(|(first, last)| first..=last);
        Vec::from_iter(signs.chain(classes))
    };
    let mut by_size = Vec::from_iter(heard.iter().map(|&choices| (characters(choices), choices)));
    by_size.sort_by_key(|(characters, _)| characters.len());

    let mut missing = field.characters.clone();
    let mut needed = Vec::new();
    for (characters, choices) in by_size {
        if missing.iter().any(|character| characters.contains(character)) {
            missing.retain(|character| !characters.contains(character));
            needed.push(choices);
        }
    }
    needed
}

/// In `"01" means "plus-minus"`, a word with letters is no token of a field that has none.
fn alike<'w>(mut words: Vec<&'w str>, field: &Field) -> Vec<&'w str> {
    let has_letters = field.characters.iter().any(u8::is_ascii_alphabetic);
    words.retain(|word| has_letters || !word.contains(char::is_alphabetic));
    words
}
