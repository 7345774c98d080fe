//! Whose a header or a module is, in a class where all files lie side by side.

use std::sync::LazyLock;

use regex::Regex;

use crate::identity::{Origin, Pile};
use crate::kinds::{extension, pattern, spells, words};
use crate::listing::Item;
use crate::roster::Person;

const MAX_EXAMINED_BYTES: u64 = 1 << 20;

/// What a browser or a file manager adds to a name that is taken.
static COPY_NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r" ?\(\d+\)(\.\w+)$"));

/// The headers at the top of a class, as one student's program meets them.
pub(crate) struct Headers<'h> {
    pub allowed: Vec<&'h Item>,
    /// Those of a name that several students have used.
    contested: Vec<&'h Item>,
}

impl<'h> Headers<'h> {
    /// A header that is named after a student is that student's alone. `names` are the words in
    /// the name of each pile.
    pub(crate) fn of(
        pile: &Pile,
        all: &'h [Item],
        names: &[Vec<String>],
        roster: &[Person],
    ) -> Self {
        let name = words(&pile.name);
        let is_allowed = |header: &&Item| {
            let owners = owners_of(header, names, roster);
            owners.is_empty() || owners.contains(&&name)
        };
        let has_copy = |header: &&Item| {
            let is_copy = |other: &Item| COPY_NUMBER.replace(&other.path, "$1") == header.path;
            all.iter().any(|other| other.path != header.path && is_copy(other))
        };
        let (contested, allowed) = all.iter().filter(is_allowed).partition(has_copy);
        Self { allowed, contested }
    }

    /// Why a program cannot be put together, if it includes a header that may be another's.
    pub(crate) fn doubt(&self, source: &Item) -> Option<String> {
        let is_included =
            |header: &&&Item| text_of(source).contains(&format!("\"{}\"", header.path));
        let name = &self.contested.iter().find(is_included)?.path;
        Some(format!("several students handed in a {name}; put this one's files into a folder"))
    }
}

/// The piles whose whole name the header has, or else a word of theirs that is a name on the roster.
fn owners_of<'n>(
    header: &Item,
    names: &'n [Vec<String>],
    roster: &[Person],
) -> Vec<&'n Vec<String>> {
    let mut parts = words(header.stem());
    let spelled = names.iter().filter(|name| !name.is_empty() && spells(&parts, &name.concat()));
    if let Some(longest) = spelled.max_by_key(|name| name.len()) {
        return vec![longest];
    }

    let is_persons = |part: &String| {
        roster.iter().any(|person| words(&person.name).contains(part) || person.ids.contains(part))
    };
    parts.retain(|part| names.iter().any(|name| name.contains(part)) && is_persons(part));
    let has_all = |name: &&Vec<String>| parts.iter().all(|part| name.contains(part));
    names.iter().filter(|name| !parts.is_empty() && has_all(name)).collect()
}

/// Makes `di_util.py` a part of `di.py`, which it is named after and imported by.
pub(crate) fn join_modules(piles: &mut Vec<Pile>) {
    let is_script = |pile: &Pile| pile.origin == Origin::File && extension(&pile.member) == "py";
    let mut index = 0;
    while index < piles.len() {
        let module = &piles[index];
        let is_its_program = |pile: &Pile| {
            module.name.strip_prefix(&pile.name).is_some_and(|rest| rest.starts_with('_'))
                && pile.items.first().is_some_and(|item| imports(item, &module.name))
        };
        match piles.iter().position(|pile| is_script(module) && is_its_program(pile)) {
            Some(program) => {
                let items = std::mem::take(&mut piles[index].items);
                piles[program].items.extend(items);
                piles[program].origin = Origin::Folder;
                piles.remove(index);
            }
            None => index += 1,
        }
    }
}

fn imports(script: &Item, module: &str) -> bool {
    text_of(script).lines().any(|line| {
        let mut words = line.split(|next: char| !next.is_alphanumeric() && next != '_');
        matches!(words.find(|word| !word.is_empty()), Some("import" | "from"))
            && words.any(|word| word == module)
    })
}

/// As much as can be read. Whoever builds the program hears why that is not all.
fn text_of(source: &Item) -> String {
    let mut bytes = Vec::new();
    let mut room = MAX_EXAMINED_BYTES;
    let _ = source.copy_into(&mut bytes, &mut room);
    String::from_utf8_lossy(&bytes).into_owned()
}
