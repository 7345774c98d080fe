//! What the names of sources and tests say of the problem that they belong to.

use std::path::Path;

use crate::files;

pub(super) const SEPARATORS: [char; 4] = ['_', '-', '.', ' '];

/// A file's name without its extension, in lower case.
pub(super) fn stem_of(source: &Path) -> String {
    files::stem_of(source).to_lowercase()
}

/// The starts of a name that a separator or a number follows, the longest first.
pub(super) fn starts_of(name: &str) -> impl Iterator<Item = &str> {
    let is_digit = |character: char| character.is_ascii_digit();
    name.char_indices().rev().filter_map(move |(at, next)| {
        let start = &name[..at];
        let starts_number = is_digit(next) && !start.ends_with(is_digit);
        (starts_number || SEPARATORS.contains(&next)).then_some(start)
    })
}

/// A stem, and then those that it is a variant of, as `a_brute` is of `a`.
pub(super) fn lineage(stem: &str) -> impl Iterator<Item = &str> {
    [stem].into_iter().chain(stem.rmatch_indices(SEPARATORS).map(|(at, _)| &stem[..at]))
}

/// The `a` of `a`, `1850a`, `a_two_sum` and `abc300_a`, or the `c2` of the like.
pub(super) fn problem_label(stem: &str) -> Option<&str> {
    let mut words = stem.split(SEPARATORS);
    let ends = [words.next(), words.next_back()].into_iter().flatten();
    ends.map(|word| word.trim_start_matches(|character: char| character.is_ascii_digit()))
        .find(|word| matches!(word.as_bytes(), [b'a'..=b'z'] | [b'a'..=b'z', b'1'..=b'9']))
}

/// The letter that stands alone in a test's name, as in `B1`, `b/sample-1` and `testB1`.
pub fn lone_letter(test: &str) -> Option<char> {
    test.split(|character: char| !character.is_alphabetic()).find_map(|word| {
        let mut letters = word.chars();
        let last = letters.next_back()?;
        let starts_word = last.is_ascii_uppercase() && letters.all(char::is_lowercase);
        (word.len() == 1 || starts_word).then_some(last.to_ascii_uppercase())
    })
}
