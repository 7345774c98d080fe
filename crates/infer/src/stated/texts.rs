//! The characters, words and lengths of strings, and numbers that a statement lists.

use super::terms::Speller;
use super::{Applied, Editor, Refusal};
use crate::describe::escaped;
use crate::draft::{Domain, Length, Node};
use crate::extent::Side;
use crate::layout::can_be_quoted;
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
            let mut all_ranges = Vec::new();
            let mut all_words = Vec::new();
            for fact in statement.facts.iter().filter(|fact| is_heard(fact)) {
                if let Claim::Choices { ranges, words } = &fact.claim {
                    all_ranges.extend(ranges);
                    all_words.extend(
                        words
                            .iter()
                            .filter(|word| can_be_quoted(word.as_bytes()))
                            .map(String::as_str),
                    );
                }
            }
            all_words.sort_unstable();
            all_words.dedup();

            let outcome = if is_number {
                self.set_numbers(place, &all_ranges, &all_words)
            } else if circle == 2 {
                // The story's words may be those of the output.
                self.set_alphabet(place, &all_ranges, &all_words)
            } else {
                self.set_words(place, &all_words)
                    .or_else(|_| self.set_alphabet(place, &all_ranges, &all_words))
            };
            if outcome.is_ok() {
                return outcome;
            }
        }
        Err(Refusal::Inexpressible)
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
                let _ = self.require(index, format!("{}[1] != \"0\"", place.field.name));
            }
        }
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
