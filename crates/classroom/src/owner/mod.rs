//! Who on the roster has handed in each pile. Where the signs point to different people, Whorl does
//! not choose.

mod platform;
mod typed;

use std::collections::BTreeSet;

use unicode_normalization::UnicodeNormalization;
use whorl_workflow::listed;

use crate::assignment::Assignment;
use crate::identity::{Origin, Pile};
use crate::roster::Person;

/// Places on the roster.
pub(crate) type People = BTreeSet<usize>;

pub(crate) enum Owner {
    /// One student, or the members of a team.
    Known { people: People, note: Option<String> },
    /// It may be the work of any of these.
    Unsettled { candidates: People, cause: String },
    /// With the reason.
    NotListed(String),
}

/// One for each pile of a download.
pub(crate) fn owners(roster: &[Person], piles: &[Pile], problems: &[Assignment]) -> Vec<Owner> {
    let by_platform = platform::Matcher::new(roster, piles);
    let by_typed_name = typed::Matcher::new(roster, piles, problems);
    let owner = |pile: &Pile| match pile.origin {
        Origin::Moodle | Origin::Canvas => by_platform.owner(pile),
        Origin::Classroom | Origin::Folder | Origin::File => by_typed_name.owner(pile),
    };
    piles.iter().map(owner).collect()
}

impl Owner {
    fn known(people: People) -> Self {
        Self::Known { people, note: None }
    }

    fn not_listed() -> Self {
        Self::NotListed("not found on the roster".to_owned())
    }
}

fn those(roster: &[Person], holds: impl Fn(&Person) -> bool) -> People {
    (0..roster.len()).filter(|&index| holds(&roster[index])).collect()
}

/// Of namesakes but for their accents, as Hùng and Hưng are, the one whose accents a name has.
fn with_same_accents(roster: &[Person], people: People, name: &str) -> People {
    let accented = |name: &str| {
        let name = String::from_iter(name.to_lowercase().nfc());
        let words = name.split(|next: char| !next.is_alphabetic());
        BTreeSet::from_iter(words.filter(|word| !word.is_ascii()).map(str::to_owned))
    };
    let wanted = accented(name);
    let exact = &people & &those(roster, |person| accented(&person.name) == wanted);
    let are_namesakes = |first: &usize| {
        people.iter().all(|&other| !roster[other].spellings.is_disjoint(&roster[*first].spellings))
    };
    if !wanted.is_empty() && exact.first().is_some_and(are_namesakes) { exact } else { people }
}

fn names_of(roster: &[Person], people: &People) -> String {
    listed(&Vec::from_iter(people.iter().map(|&index| roster[index].full_name())))
}
