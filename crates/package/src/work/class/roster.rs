//! The list of those who should hand something in, and finding each student on it.

use std::collections::HashSet;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use whorl_runner::FileBytes;

use super::identity::{Origin, Pile};
use super::kinds::{spelling, words};
use crate::Error;

const MAX_BYTES: u64 = 8 << 20;
const MAX_PEOPLE: usize = 10_000;
/// The headings of each kind of column, as words without gaps, the best first.
const NAMES: &str = "fullname name student studentname sortablename 姓名";
const FIRST_NAMES: &str = "firstname givenname first";
const LAST_NAMES: &str = "lastname surname familyname last";
const IDS: &str = "studentid studentnumber idnumber id sisuserid userid identifier 学号";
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
        words.last().is_some_and(|word| ["late", "yes", "true", "1", "x"].contains(&&**word))
    };
    let has_column = headings.iter().any(|own| LATENESS.split(' ').any(|kind| kind == own));
    person.is_late = has_column.then(|| cells(LATENESS).iter().any(says_late));
    Some(person)
}

fn without_headings(row: &[String]) -> Option<Person> {
    let is_id = |cell: &String| cell.contains(char::is_numeric) && !cell.contains([' ', '@']);
    let cells = row.iter().filter(|cell| !cell.is_empty()).cloned();
    let (ids, rest): (Vec<_>, Vec<_>) = cells.partition(is_id);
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
        let logins_alone = logins.iter().filter_map(|login| login.split('@').next());
        let spellings = orders.chain(logins_alone.map(|login| words(login).concat())).collect();
        let name =
            [&name].into_iter().chain(logins).chain(&ids).find(|own| !own.is_empty())?.clone();
        (!NOBODY.contains(&&*own.concat())).then(|| Self {
            name,
            id: ids.first().or(participant.as_ref()).cloned(),
            is_late: None,
            spellings,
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

/// The index of the only person that the surest sign points to.
pub(super) fn find(people: &[Person], pile: &Pile) -> Option<usize> {
    let (own, whole) = (words(&pile.name), words(&pile.name).concat());
    let has_name = |person: &Person| person.spellings.contains(&whole);
    let is_plain = matches!(pile.origin, Origin::File | Origin::Folder);
    let is_long = |id: &&String| id.len() >= 3;
    let signs: [&dyn Fn(&Person) -> bool; 5] = [
        &|person| person.has_id_of(pile),
        &|person| has_name(person) && pile.id.as_ref().is_some_and(|id| person.ids.contains(id)),
        &has_name,
        // As in `20250017_ann` and `hw1-ann`.
        &|person| {
            let mut ids = person.ids.iter().filter(is_long);
            is_plain && ids.any(|id| spelling(&own, &words(id).concat()).is_some())
        },
        &|person| {
            let ends =
                |at: (usize, &str)| person.spellings.contains(&words(&pile.name[at.0..]).concat());
            is_plain && pile.name.match_indices(['-', '_']).any(ends)
        },
    ];
    signs.iter().find_map(|sign| {
        let found = Vec::from_iter((0..people.len()).filter(|&index| sign(&people[index])));
        if let [only] = found[..] { Some(only) } else { None }
    })
}
