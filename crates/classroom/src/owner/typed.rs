//! The owner of a pile whose name a person has typed, and so may have mistyped. Every sign in the
//! name must point to the same student.

use std::collections::HashSet;
use std::ops::Range;

use super::{Owner, People, names_of, those, with_same_accents};
use crate::assignment::Assignment;
use crate::identity::{Origin, Pile};
use crate::kinds::{spelled_at, spelling, spells, words};
use crate::roster::Person;

/// A shorter id or name turns up in a file's name by chance.
const MIN_SIGN_BYTES: usize = 3;
const MIN_ID_DIGITS: usize = 4;
/// What students put beside their names.
const USUAL_WORDS: &str = "final solution sol main code submission homework assignment lab task \
    exercise project late copy new fixed";

pub(super) struct Matcher<'a> {
    roster: &'a [Person],
    problems: &'a [Assignment<'a>],
    /// The words of each name in the download.
    names: Vec<Vec<String>>,
    /// For each person, their ids and their logins as words without gaps.
    ids: Vec<Vec<String>>,
    logins: Vec<Vec<String>>,
}

impl<'a> Matcher<'a> {
    pub(super) fn new(
        roster: &'a [Person],
        piles: &[Pile],
        problems: &'a [Assignment<'a>],
    ) -> Self {
        let spelled = |texts: &[String]| texts.iter().map(|text| spelling(text)).collect();
        Self {
            roster,
            problems,
            names: piles.iter().map(|pile| words(&pile.name)).collect(),
            ids: roster.iter().map(|person| spelled(&person.ids)).collect(),
            logins: roster.iter().map(|person| spelled(&person.logins)).collect(),
        }
    }

    pub(super) fn owner(&self, pile: &Pile) -> Owner {
        let login = pile.name.to_lowercase();
        let by_login = those(self.roster, |person| person.logins.contains(&login));
        if pile.origin == Origin::Classroom && by_login.len() == 1 {
            return Owner::known(by_login);
        }

        let parts = words(&pile.name);
        let by_id = self.by_id(&pile.name, &parts);
        let (by_name, name_is_all) = self.by_name(&pile.name, &parts);
        tracing::debug!(name = ?pile.name, ?by_id, ?by_login, ?by_name, "rows of the roster that fit");
        let signs = [("id", &by_id), ("login", &by_login), ("name", &by_name)];
        let signs = Vec::from_iter(signs.into_iter().filter(|(_, people)| !people.is_empty()));
        let Some(agreed) = signs.iter().map(|&(_, people)| people.clone()).reduce(|a, b| &a & &b)
        else {
            return self.as_section(pile).unwrap_or_else(Owner::not_listed);
        };
        if agreed.len() != 1 {
            return self.disputed(&signs);
        }
        if pile.origin == Origin::File
            && self.problems.iter().any(|problem| problem.is_called(&pile.name))
        {
            return unsettled(agreed, "its name is also that of the problem");
        }

        if by_login.is_empty() && by_name.is_empty() {
            let by_word = self.by_one_word(&parts);
            if !by_word.is_empty() && by_word.is_disjoint(&agreed) {
                return self.disputed(&[("id", &by_id), ("name", &by_word)]);
            }
        }
        if by_login.is_empty() && by_id.is_empty() {
            let name = names_of(self.roster, &agreed);
            if self.has_other_id(&parts, &agreed) {
                return unsettled(agreed, &format!("it has the name of {name}, but another id"));
            }
            if !name_is_all {
                return unsettled(agreed, &format!("only a part of its name is that of {name}"));
            }
        }
        Owner::known(agreed)
    }

    /// A folder such as `Section A`, whose files or folders are named after several students.
    fn as_section(&self, pile: &Pile) -> Option<Owner> {
        let names = pile.items.iter().flat_map(|item| item.folders().chain([item.stem()]));
        let names = HashSet::<_>::from_iter(names.map(spelling));
        let candidates = those(self.roster, |person| !person.spellings.is_disjoint(&names));
        let cause = format!(
            "it holds work named after {}; name each folder of students on the command line",
            names_of(self.roster, &candidates)
        );
        (candidates.len() > 1).then_some(Owner::Unsettled { candidates, cause })
    }

    fn disputed(&self, signs: &[(&str, &People)]) -> Owner {
        let sentence = |&(sign, people): &(&str, &People)| {
            format!("the {sign} of {}", names_of(self.roster, people))
        };
        let cause = format!("it has {}", Vec::from_iter(signs.iter().map(sentence)).join(", and "));
        unsettled(signs.iter().flat_map(|&(_, people)| people).copied().collect(), &cause)
    }

    fn by_id(&self, name: &str, parts: &[String]) -> People {
        let exact =
            those(self.roster, |person| person.ids.iter().any(|id| id.eq_ignore_ascii_case(name)));
        if !exact.is_empty() {
            return exact;
        }
        let is_within =
            |id: &String| id.len() >= MIN_SIGN_BYTES && spells(parts, id) && self.tells_apart(id);
        (0..self.roster.len()).filter(|&index| self.ids[index].iter().any(is_within)).collect()
    }

    /// Those whose name or login is the longest that is spelled, and whether the other words are
    /// only such as go with any name.
    fn by_name(&self, typed: &str, parts: &[String]) -> (People, bool) {
        let mut found = Vec::new();
        for (index, person) in self.roster.iter().enumerate() {
            for name in person.spellings.iter().chain(&self.logins[index]) {
                if let Some(range) = spelled_at(parts, name)
                    && (range.len() == parts.len() || self.tells_apart(name))
                {
                    found.push((index, range));
                }
            }
        }
        // The 2 of `alee (2)` may count downloads, and need not be that of the login `alee2`.
        let counts_copies = |at: usize| {
            parts[at].starts_with(char::is_numeric)
                && !typed.to_lowercase().contains(&format!("{}{}", parts[at - 1], parts[at]))
        };
        let is_within_another = |range: &Range<usize>| {
            found.iter().any(|(_, other)| {
                let is_wider = other.start < range.start
                    || (range.end < other.end && !counts_copies(range.end));
                is_wider && other.start <= range.start && range.end <= other.end
            })
        };
        let longest = Vec::from_iter(found.iter().filter(|(_, range)| !is_within_another(range)));

        let is_named = |at: &usize| longest.iter().any(|(_, range)| range.contains(at));
        let name_is_all = (0..parts.len()).all(|at| is_named(&at) || self.is_filler(parts, at));
        let people = longest.iter().map(|&&(index, _)| index).collect();
        (with_same_accents(self.roster, people, typed), name_is_all)
    }

    /// Those whose first name or surname is there.
    fn by_one_word(&self, parts: &[String]) -> People {
        let is_telling = |at: &usize| parts[*at].len() >= 2 && !self.is_filler(parts, *at);
        let telling = Vec::from_iter((0..parts.len()).filter(is_telling).map(|at| &parts[at]));
        if telling.is_empty() {
            return People::new();
        }
        those(self.roster, |person| words(&person.name).iter().any(|word| telling.contains(&word)))
    }

    fn has_other_id(&self, parts: &[String], people: &People) -> bool {
        let digits = |text: &str| text.chars().filter(char::is_ascii_digit).count();
        let is_like_theirs = |word: &&String| {
            let mut ids = people.iter().flat_map(|&index| &self.ids[index]);
            digits(word) >= MIN_ID_DIGITS && ids.any(|id| digits(id).abs_diff(digits(word)) <= 1)
        };
        parts.iter().filter(is_like_theirs).any(|word| self.tells_apart(word))
    }

    /// As `hw` and `1` are in `hw1-ann`.
    fn is_filler(&self, parts: &[String], at: usize) -> bool {
        let is_small_number = |word: &String| word.len() <= 2 && word.parse::<u8>().is_ok();
        let word = &parts[at];
        word.starts_with(char::is_numeric)
            || (word.len() <= 2 && parts.get(at + 1).is_some_and(is_small_number))
            || USUAL_WORDS.split_whitespace().any(|usual| usual == word)
            || !self.tells_apart(word)
    }

    /// It does not if it is a problem's name, or in most names of the download.
    fn tells_apart(&self, sign: &str) -> bool {
        let holders = self.names.iter().filter(|name| spells(name, sign)).count();
        let is_common = holders >= 3 && 2 * holders > self.names.len();
        !is_common && !self.problems.iter().any(|problem| problem.is_called(sign))
    }
}

fn unsettled(candidates: People, cause: &str) -> Owner {
    let cause = format!("{cause}; rename it after its student, or correct the roster");
    Owner::Unsettled { candidates, cause }
}
