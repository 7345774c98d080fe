//! Java's rules about names, so that a source may have any file name and any class name.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use cafebabe::{MethodAccessFlags, ParseOptions, parse_class_with_options};
use regex::bytes::Regex;

use super::sources::Sources;
use crate::Languages;

/// The class file version of Java 25, from which on `main` needs neither `static` nor arguments.
const FIRST_WITH_INSTANCE_MAIN: u16 = 69;

/// Comments and literals, which are skipped; braces; and a public type with its name.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let skipped = r#"(?-u://[^\n]*|/\*(?s:.)*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')"#;
    let public_type = r"public\s+(?:[a-z-]+\s+)*?(?:class|interface|enum|record)\s+([\w$]+)";
    Regex::new(&format!("{skipped}|[{{}}]|{public_type}")).expect("the pattern is valid")
});

/// A public top-level class must be in a file of its own name, and a file with no class at all
/// gives its name to one.
pub(super) fn name_files_after_classes(sources: &mut Sources) {
    for unit in sources.units.clone() {
        let stem = unit.file_stem().unwrap_or_default().to_string_lossy();
        let is_identifier = !stem.starts_with(|first: char| first.is_numeric())
            && stem.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
        let class = match public_class(&sources.files[&unit]) {
            Some(class) => class,
            None if unit == sources.entry && !is_identifier => "Main".to_owned(),
            None => continue,
        };
        sources.rename(&unit, &unit.with_file_name(format!("{class}.java")));
    }
}

/// Those of `others` whose classes the `units` name. A helper may have a `main` to try itself out.
pub(super) fn used_among(
    mut others: Vec<PathBuf>,
    units: &[PathBuf],
    files: &BTreeMap<PathBuf, Vec<u8>>,
    languages: &Languages,
) -> Vec<PathBuf> {
    let mut used = units.to_vec();
    let mut next = 0;
    while !others.is_empty()
        && let Some(user) = used.get(next)
    {
        let names = languages.names_used_in(user, &files[user]);
        let is_used = |other: &mut PathBuf| {
            let is_new = used.iter().all(|taken| taken.file_name() != other.file_name());
            is_new && names.contains(&*other.file_stem().unwrap_or_default().to_string_lossy())
        };
        let found = Vec::from_iter(others.extract_if(.., is_used));
        used.extend(found);
        next += 1;
    }
    used.split_off(units.len())
}

fn public_class(text: &[u8]) -> Option<String> {
    let mut depth = 0;
    for token in TOKEN.captures_iter(text) {
        match (&token[0], token.get(1)) {
            (b"{", _) => depth += 1,
            (b"}", _) => depth -= 1,
            (_, Some(name)) if depth == 0 => {
                return Some(String::from_utf8_lossy(name.as_bytes()).into_owned());
            }
            _ => {}
        }
    }
    None
}

/// The kinds of `main` method, in the order in which they are chosen.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Main {
    Classic,
    SinceJava25,
}

/// The compiled class that has `main`; of several, the one called `preferred`, or `Main`.
pub(super) fn main_class(classes: &Path, preferred: &str) -> Option<String> {
    let files = walkdir::WalkDir::new(classes).sort_by_file_name().into_iter().flatten();
    let starts = files.filter_map(|file| start_of(&fs::read(file.path()).ok()?));
    let (_, class) = starts.min_by_key(|(main, class)| {
        let is_called = |name: &str| class == name || class.rsplit('.').next() == Some(name);
        (*main != Main::Classic, !is_called(preferred), !is_called("Main"))
    })?;
    Some(class)
}

/// A class file's best `main`, and the name of its class.
fn start_of(bytes: &[u8]) -> Option<(Main, String)> {
    let mut options = ParseOptions::default();
    options.parse_bytecode(false);
    let class = parse_class_with_options(bytes, &options).ok()?;
    let kinds = class.methods.iter().filter(|method| method.name == "main").filter_map(|method| {
        let flags = method.access_flags;
        let is_public_static =
            flags.contains(MethodAccessFlags::PUBLIC | MethodAccessFlags::STATIC);
        let may_start = class.major_version >= FIRST_WITH_INSTANCE_MAIN
            && !flags.contains(MethodAccessFlags::PRIVATE);
        match &*method.descriptor.to_string() {
            "([Ljava/lang/String;)V" if is_public_static => Some(Main::Classic),
            "([Ljava/lang/String;)V" | "()V" if may_start => Some(Main::SinceJava25),
            _ => None,
        }
    });
    Some((kinds.min()?, class.this_class.replace('/', ".")))
}
