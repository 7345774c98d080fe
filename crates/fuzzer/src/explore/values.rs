//! An input as a row of values that can be set one by one: its numbers, and its strings' lengths
//! and characters.

use whorl_infer::freeform::Document;
use whorl_spec::Spec;
use whorl_spec::case::{Record, Value};
use whorl_spec::model::Kind;

/// A string is not made longer than this.
const MAX_LENGTH: usize = 4 << 10;

enum Slot<'a> {
    Number(&'a mut i128),
    Character(&'a mut u8),
}

fn slots<'a>(spec: &'a Spec, case: &'a mut Record) -> Vec<Slot<'a>> {
    let mut found = Vec::new();
    case.visit(&spec.block, &mut |kind, value| match (kind, value) {
        (Kind::Word(_), _) => {}
        (_, Value::Number(number)) => found.push(Slot::Number(number)),
        (_, Value::Numbers(numbers)) => found.extend(numbers.iter_mut().map(Slot::Number)),
        (_, Value::Text(text)) => found.extend(text.iter_mut().map(Slot::Character)),
        (_, Value::Rows(rows)) => found.extend(rows.iter_mut().flatten().map(Slot::Character)),
        (_, Value::Nothing | Value::Records(_)) => {}
    });
    found
}

fn strings<'a>(spec: &'a Spec, case: &'a mut Record) -> Vec<&'a mut Vec<u8>> {
    let mut found = Vec::new();
    case.visit(&spec.block, &mut |_, value| {
        if let Value::Text(text) = value {
            found.push(text);
        }
    });
    found
}

/// The lengths come last.
pub(super) fn of_case(spec: &Spec, case: &mut Record) -> Vec<i128> {
    let value = |slot| match slot {
        Slot::Number(number) => *number,
        Slot::Character(character) => i128::from(*character),
    };
    let mut values: Vec<_> = slots(spec, case).into_iter().map(value).collect();
    values.extend(strings(spec, case).into_iter().map(|text| text.len() as i128));
    values
}

pub(super) fn halve_numbers(spec: &Spec, case: &mut Record) {
    for slot in slots(spec, case) {
        if let Slot::Number(number) = slot {
            *number /= 2;
        }
    }
    strings(spec, case).into_iter().for_each(|text| text.truncate(text.len() / 2));
}

pub(super) fn set_in_case(spec: &Spec, case: &mut Record, place: usize, value: i128) -> Option<()> {
    let mut slots = slots(spec, case);
    let count = slots.len();
    match slots.get_mut(place) {
        Some(Slot::Number(number)) => **number = value,
        Some(Slot::Character(character)) => **character = value.try_into().ok()?,
        None => {
            let text = strings(spec, case).into_iter().nth(place - count)?;
            let length = usize::try_from(value).ok().filter(|&length| length <= MAX_LENGTH)?;
            text.resize(length, *text.last()?);
        }
    }
    Some(())
}

/// Each value's token, and its place there if it is a character.
fn places<'a>(document: &'a Document) -> impl Iterator<Item = (usize, Option<usize>)> + 'a {
    (0..document.tokens()).flat_map(|token| {
        let is_number = document.integer(token).is_some();
        let count = if is_number { 1 } else { document.token(token).len() };
        (0..count).map(move |character| (token, (!is_number).then_some(character)))
    })
}

pub(super) fn of_text(input: &[u8]) -> Vec<i128> {
    let document = Document::new(input, true);
    let value = |(token, character): (usize, Option<usize>)| match character {
        Some(character) => i128::from(document.token(token)[character]),
        None => document.integer(token).unwrap_or(0).into(),
    };
    places(&document).map(value).collect()
}

pub(super) fn set_in_text(input: &[u8], place: usize, value: i128) -> Option<Vec<u8>> {
    let document = Document::new(input, true);
    let edit = match places(&document).nth(place)? {
        (token, None) => document.set_integer(token, value.try_into().ok()?),
        (token, Some(character)) => {
            let at = document.span(token).start + character;
            (at..at + 1, vec![u8::try_from(value).ok().filter(u8::is_ascii_graphic)?])
        }
    };
    Some(document.edited(vec![edit]))
}
