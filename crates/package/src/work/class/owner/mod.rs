//! Who on the roster has handed in each pile. Where the signs point to different people, Whorl does
//! not choose.

mod platform;
mod typed;

use std::collections::BTreeSet;

use super::assignment::Assignment;
use super::identity::{Origin, Pile};
use super::roster::Person;
use crate::work::choice::listed;

/// Places on the roster.
pub(super) type People = BTreeSet<usize>;

pub(super) enum Owner {
    /// One student, or the members of a team.
    Known { people: People, note: Option<String> },
    /// It may be the work of any of these.
    Unsettled { candidates: People, cause: String },
    /// With the reason.
    NotListed(String),
}

/// One for each pile of a download.
pub(super) fn owners(roster: &[Person], piles: &[Pile], problems: &[Assignment]) -> Vec<Owner> {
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

fn names_of(roster: &[Person], people: &People) -> String {
    listed(&Vec::from_iter(people.iter().map(|&index| roster[index].full_name())))
}
