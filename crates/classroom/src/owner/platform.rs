//! The owner of a pile that Moodle or Canvas has named. The number that the platform wrote decides,
//! once the download shows that the roster has numbers of the same kind.

use super::{Owner, People, names_of, those, with_same_accents};
use crate::identity::{Origin, Pile};
use crate::kinds::spelling;
use crate::roster::Person;

pub(super) struct Matcher<'a> {
    roster: &'a [Person],
    /// Whether the roster's numbers are those of this download.
    shares_numbers: bool,
    /// Whether each name follows that of a team, as in `Team A-Ann Lee`.
    has_team_prefixes: bool,
    is_single: bool,
}

impl<'a> Matcher<'a> {
    pub(super) fn new(roster: &'a [Person], piles: &[Pile]) -> Self {
        let piles = Vec::from_iter(piles.iter().filter(|pile| pile.origin.is_platform()));
        let is_single = piles.len() == 1;
        let mut matcher =
            Self { roster, shares_numbers: false, has_team_prefixes: false, is_single };

        // One `Mary-Ann Lee` is no Ann Lee, but a whole download of such names is of teams.
        matcher.has_team_prefixes = !is_single
            && piles.iter().all(|pile| pile.name.contains('-') && matcher.by_name(pile).is_empty());

        let mut agreeing = 0;
        let mut contradicting = 0;
        for pile in piles {
            let by_number = matcher.by_number(pile);
            let by_name = matcher.by_name(pile);
            if !by_number.is_disjoint(&by_name) {
                agreeing += 1;
            } else if !by_number.is_empty() && !by_name.is_empty() {
                contradicting += 1;
            }
        }
        matcher.shares_numbers = agreeing > 0 && agreeing >= contradicting;
        matcher
    }

    pub(super) fn owner(&self, pile: &Pile) -> Owner {
        let by_number = self.by_number(pile);
        let by_name = self.by_name(pile);
        tracing::debug!(name = ?pile.name, ?by_number, ?by_name, self.shares_numbers, "rows of the roster that fit");
        let by_both = &by_number & &by_name;
        if by_both.len() == 1 {
            return Owner::known(by_both);
        }

        // The number after a team's name is the team's, whoever else has it.
        let team = Some(spelling(&pile.name));
        let members = those(self.roster, |person| person.team == team);
        if !members.is_empty() {
            let note = Some(format!("the work of {}", pile.name));
            return Owner::Known { people: members, note };
        }

        if by_number.is_empty() {
            return self.by_name_alone(pile, by_name);
        }
        // Canvas's numbers are the same in all of a school, while Moodle also numbers its teams.
        let is_undisputed = pile.origin == Origin::Canvas && by_name.is_empty();
        if by_number.len() == 1 && (self.shares_numbers || is_undisputed) {
            let has_name = pile.id.as_ref() != Some(&pile.name);
            let note = has_name.then(|| format!("the download calls this student {}", pile.name));
            return Owner::Known { people: by_number, note };
        }
        let mut cause = format!("its number is that of {}", names_of(self.roster, &by_number));
        cause += &match names_of(self.roster, &by_name) {
            _ if by_name.is_empty() => ", but its name is not".to_owned(),
            names => format!(", and its name that of {names}"),
        };
        unsettled(pile, &by_number | &by_name, &cause)
    }

    fn by_name_alone(&self, pile: &Pile, by_name: People) -> Owner {
        let has_number = |person: &Person| !numbers(person, pile.origin).is_empty();
        let unnumbered = &by_name - &those(self.roster, has_number);
        let names = names_of(self.roster, &by_name);
        if by_name.is_empty() {
            return Owner::not_listed();
        }
        if self.shares_numbers && unnumbered.is_empty() {
            let reason = format!("not on the roster, where {names} has another number");
            return Owner::NotListed(reason);
        }

        let candidates = if self.shares_numbers { unnumbered.clone() } else { by_name };
        if candidates.len() > 1 {
            return unsettled(pile, candidates, &format!("its name is that of {names}"));
        }
        // Other piles would show whether the worksheet is only that of another assignment.
        if self.is_single && pile.origin == Origin::Moodle && unnumbered.is_empty() {
            return unsettled(pile, candidates, &format!("{names} has another number"));
        }
        Owner::known(candidates)
    }

    fn by_number(&self, pile: &Pile) -> People {
        let Some(number) = &pile.id else { return People::new() };
        those(self.roster, |person| numbers(person, pile.origin).contains(number))
    }

    fn by_name(&self, pile: &Pile) -> People {
        let name = spelling(&pile.name);
        // Blind marking leaves `Participant_11`, and `Participant 11` in the worksheet.
        let with_number = format!("{name}{}", pile.id.as_deref().unwrap_or_default());
        let after_team = |(dash, _)| (spelling(&pile.name[..dash]), spelling(&pile.name[dash..]));
        let halves = Vec::from_iter(pile.name.match_indices('-').map(after_team));

        let people = those(self.roster, |person| {
            let is_in_team = |(team, member): &(String, String)| {
                let is_team = self.has_team_prefixes
                    || person.team.as_ref() == Some(team)
                    || (person.participant.is_some() && person.participant == pile.id);
                is_team && person.spellings.contains(member)
            };
            person.spellings.contains(&name)
                || person.spellings.contains(&with_number)
                || person.logins.iter().any(|login| login.eq_ignore_ascii_case(&pile.name))
                || halves.iter().any(is_in_team)
        });
        with_same_accents(self.roster, people, &pile.name)
    }
}

/// Those that the platform may have written for this person. Moodle's are no student numbers.
fn numbers(person: &Person, origin: Origin) -> &[String] {
    if origin == Origin::Moodle { person.participant.as_slice() } else { &person.ids }
}

fn unsettled(pile: &Pile, candidates: People, cause: &str) -> Owner {
    let roster = match pile.origin {
        Origin::Moodle => "this assignment's grading worksheet",
        _ => "Canvas's gradebook",
    };
    Owner::Unsettled { candidates, cause: format!("{cause}; give {roster} as the roster") }
}
