//! The list of those who should hand something in, and finding each student on it.

use std::collections::HashSet;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use whorl_runner::FileBytes;

use super::identity::{Origin, Pile};
use super::kinds::{spells, words};
use crate::Error;

const MAX_BYTES: u64 = 8 << 20;
const MAX_PEOPLE: usize = 10_000;
/// The headings of each kind of column, as words without gaps, the best first.
const NAMES: &str = "fullname name student studentname sortablename 姓名";
const FIRST_NAMES: &str = "firstname givenname first vorname prenom";
const LAST_NAMES: &str = "lastname surname familyname last nachname nom apellido apellidos";
const IDS: &str =
    "studentid studentnumber idnumber id sisuserid userid identifier matrikelnummer 学号";
const LOGINS: &str = "githubusername github username login sisloginid email emailaddress";
const LATENESS: &str = "late status";
/// Rows of a Canvas gradebook that are nobody.
const NOBODY: [&str; 3] = ["pointspossible", "studenttest", "manualposting"];

pub(super) struct Person {
    pub name: String,
    pub id: Option<String>,
    pub is_late: Option<bool>,
    /// The name in each order of its words, and the logins, all without gaps.
    spellings: HashSet<String>,
    /// In lower case, without the domain of an address.
    logins: Vec<String>,
    ids: Vec<String>,
    /// That in the names of Moodle's folders.
    participant: Option<String>,
}

/// A CSV file with headings, or a list with a name, an id or both on each line.
pub(super) fn read(path: &Path, encoding: Option<&'static Encoding>) -> Result<Vec<Person>, Error> {
    let bytes = FileBytes::open(path, MAX_BYTES).map_err(Error::at(path))?;
    let encoding = encoding.filter(|_| str::from_utf8(&bytes).is_err());
    let (text, _, has_errors) = encoding.unwrap_or(UTF_8).decode(&bytes);
    if has_errors || text.contains('\0') {
        return Err(Error::at(path)(
            "it is no text in UTF-8; save it as CSV UTF-8, or give --encoding, such as windows-1252 or gbk",
        ));
    }
    let text = text.strip_prefix("sep=").map_or(&*text, |rest| rest.get(1..).unwrap_or_default());
    let delimiter = [b',', b';', b'\t']
        .into_iter()
        .rev()
        .max_by_key(|own| text.lines().filter(|line| line.as_bytes().contains(own)).count());
    let mut reader = csv::ReaderBuilder::new();
    reader.has_headers(false).flexible(true).trim(csv::Trim::All);
    let reader = reader.delimiter(delimiter.unwrap_or(b',')).from_reader(text.as_bytes());
    let cells = |record: csv::StringRecord| {
        Vec::from_iter(record.iter().map(|cell| cell.trim_start_matches('\'').to_owned()))
    };
    let rows: Result<Vec<_>, _> =
        reader.into_records().take(MAX_PEOPLE + 1).map(|record| record.map(cells)).collect();
    let rows = rows.map_err(Error::at(path))?;
    if rows.len() > MAX_PEOPLE {
        return Err(Error::at(path)(format!("the limit is {MAX_PEOPLE} rows")));
    }
    let headings = |row: &[String]| Vec::from_iter(row.iter().map(|cell| words(cell).concat()));
    let is_heading = |cell: &String| {
        [NAMES, LAST_NAMES, IDS, LOGINS].iter().any(|kind| kind.split(' ').any(|own| own == cell))
    };
    let people = match rows.iter().position(|row| headings(row).iter().any(is_heading)) {
        Some(top) => {
            let headings = headings(&rows[top]);
            Vec::from_iter(rows[top + 1..].iter().filter_map(|row| by_headings(row, &headings)))
        }
        None => Vec::from_iter(rows.iter().filter_map(|row| without_headings(row))),
    };
    if people.is_empty() {
        return Err(Error::at(path)("it names nobody"));
    }
    Ok(people)
}

fn by_headings(row: &[String], headings: &[String]) -> Option<Person> {
    let cells = |kind: &str| {
        let cell = |heading| row.get(headings.iter().position(|own| own == heading)?);
        Vec::from_iter(kind.split(' ').filter_map(cell).filter(|cell| !cell.is_empty()).cloned())
    };
    let parts = [FIRST_NAMES, LAST_NAMES].map(|kind| cells(kind).into_iter().next());
    let joined = Vec::from_iter(parts.into_iter().flatten()).join(" ");
    let name = cells(NAMES).into_iter().next().unwrap_or(joined);
    let mut person = Person::new(name, cells(IDS), &cells(LOGINS))?;
    let says_late = |cell: &String| {
        let words = words(cell);
        let has = |word: &str| words.iter().any(|own| own == word);
        (has("late") && !has("not")) || ["yes", "y", "true", "1", "x"].contains(&&*words.concat())
    };
    let has_column = headings.iter().any(|own| LATENESS.split(' ').any(|kind| kind == own));
    person.is_late = has_column.then(|| cells(LATENESS).iter().any(says_late));
    Some(person)
}

fn without_headings(row: &[String]) -> Option<Person> {
    let is_id = |cell: &String| cell.contains(char::is_numeric) && !cell.contains([' ', '@']);
    let mut cells = Vec::from_iter(row.iter().filter(|cell| !cell.is_empty()).cloned());
    if let [only] = &cells[..] {
        let halves = [only.split_once(' '), only.rsplit_once(' ').map(|(name, id)| (id, name))];
        let is_number = |word: &str| word.chars().filter(char::is_ascii_digit).count() >= 3;
        let split = halves.into_iter().flatten().find(|(id, _)| is_number(id));
        if let Some((id, name)) = split {
            cells = vec![id.to_owned(), name.trim().to_owned()];
        }
    }
    let (ids, rest): (Vec<_>, Vec<_>) = cells.into_iter().partition(is_id);
    let (logins, names): (Vec<_>, Vec<_>) = rest.into_iter().partition(|cell| cell.contains('@'));
    Person::new(names.join(", "), ids, &logins)
}

impl Person {
    fn new(name: String, mut ids: Vec<String>, logins: &[String]) -> Option<Self> {
        let participant =
            ids.iter().find_map(|id| id.strip_prefix("Participant ")).map(str::to_owned);
        ids.retain(|id| !id.starts_with("Participant "));
        let own = words(&name);
        let orders = (0..own.len()).map(|first| [&own[first..], &own[..first]].concat().concat());
        let alone = logins.iter().filter_map(|login| login.split('@').next());
        let alone = Vec::from_iter(alone.map(str::to_lowercase));
        let spellings = orders.chain(alone.iter().map(|login| words(login).concat())).collect();
        let name =
            [&name].into_iter().chain(logins).chain(&ids).find(|own| !own.is_empty())?.clone();
        (!NOBODY.contains(&&*own.concat())).then(|| Self {
            name,
            id: ids.first().or(participant.as_ref()).cloned(),
            is_late: None,
            spellings,
            logins: alone,
            ids,
            participant,
        })
    }

    /// A number in Moodle's names is no student's number.
    fn has_id_of(&self, pile: &Pile) -> bool {
        match (pile.origin, &pile.id) {
            (Origin::Moodle, id) => id.is_some() && self.participant == *id,
            (_, Some(id)) => self.ids.contains(id),
            (_, None) => self.ids.iter().any(|id| id.eq_ignore_ascii_case(&pile.name)),
        }
    }
}

/// The index of the student, and a note where that is in doubt. The error says why there is none.
pub(super) fn find(
    people: &[Person],
    pile: &Pile,
) -> Result<(usize, Option<String>), &'static str> {
    let (own, lower) = (words(&pile.name), pile.name.to_lowercase());
    let whole = own.concat();
    let those = |holds: &dyn Fn(&Person) -> bool| {
        Vec::from_iter((0..people.len()).filter(|&index| holds(&people[index])))
    };
    let by_name = those(&|person| person.spellings.contains(&whole));
    let by_id = those(&|person| person.has_id_of(pile));
    let is_plain = matches!(pile.origin, Origin::File | Origin::Folder);
    let taken = |index: usize, cause: &str| {
        (index, Some(format!("{} is taken for this student {cause}", pile.name)))
    };
    match (&by_id[..], &by_name[..]) {
        (&[id], names)
            if is_plain || names.contains(&id) || pile.id.as_ref() == Some(&pile.name) =>
        {
            return Ok((id, None));
        }
        // The roster's numbers may be of another kind than the platform's.
        (&[id], &[name]) => {
            return Ok(taken(
                name,
                &format!("by the name, though the id is {}'s", people[id].name),
            ));
        }
        (&[id], _) => return Ok(taken(id, "by the id alone")),
        _ => {}
    }
    // As in `hw1-ann` and `20250017_ann`.
    let endings = Vec::from_iter(
        lower.match_indices(['-', '_']).map(|(at, _)| &lower[at + 1..]).filter(|_| is_plain),
    );
    let spelled_endings = Vec::from_iter(endings.iter().map(|end| words(end).concat()));
    let has_id_within = |person: &Person| {
        let mut ids = person.ids.iter().map(|id| words(id).concat()).filter(|id| id.len() >= 3);
        is_plain && ids.any(|id| spells(&own, &id))
    };
    let signs = [
        (those(&|person| person.logins.contains(&lower)), None),
        (by_name, None),
        (those(&has_id_within), None),
        (
            those(&|person| person.logins.iter().any(|login| endings.first() == Some(&&**login))),
            None,
        ),
        (
            those(&|person| spelled_endings.iter().any(|end| person.spellings.contains(end))),
            Some("by the end of that name"),
        ),
    ];
    match signs.iter().find(|(found, _)| found.len() == 1) {
        Some((found, cause)) => Ok(cause.map_or((found[0], None), |cause| taken(found[0], cause))),
        None if signs.iter().any(|(found, _)| !found.is_empty()) => {
            Err("several on the roster have this name")
        }
        None => Err("not found on the roster"),
    }
}
