//! The files of a problem that a generator opens. It runs in a folder of its own, and gets copies.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use regex::Regex;
use whorl_judge::Data;
use whorl_package::{Error, Problem, files};
use whorl_runner::{Source, is_header};

/// Each by the path that names it.
type NamedFiles = Vec<(String, Arc<[u8]>)>;

/// A folder with more is only named by chance.
const MAX_FOLDER_FILES: usize = 200;
const MAX_FOLDER_BYTES: u64 = 16 << 20;
const NOT_FOR_GENERATORS: [&str; 2] = ["submissions", "found"];
/// The start of a text in quotes, as far as it could be a path.
static QUOTED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"["'](?:\./)?([\w.-]+(?:/[\w.-]+)*)["'/]"#).expect("the pattern is valid")
});

/// Those that its code names in quotes.
pub(crate) fn in_code(
    problem: &Problem,
    generator: &Source,
    code: &[PathBuf],
) -> Result<NamedFiles, Error> {
    let texts = Vec::from_iter(code.iter().flat_map(|path| files::read_text(path)));
    let quoted = texts.iter().flat_map(|text| QUOTED.captures_iter(text));
    let names = quoted.filter_map(|found| Some(found.get(1)?.as_str()));
    load(problem, generator, names.filter(|name| !is_header(name.as_ref())))
}

/// Those that its arguments name, also after a `=`.
pub(crate) fn in_arguments(
    problem: &Problem,
    generator: &Source,
    arguments: &[String],
) -> Result<NamedFiles, Error> {
    let values = arguments.iter().filter_map(|argument| Some(argument.split_once('=')?.1));
    load(problem, generator, arguments.iter().map(String::as_str).chain(values))
}

/// A name counts from the problem's folder, or else from the generator's.
fn load<'n>(
    problem: &Problem,
    generator: &Source,
    names: impl Iterator<Item = &'n str>,
) -> Result<NamedFiles, Error> {
    let tops = [problem.root.clone(), generator.path.with_file_name("")];
    let mut named = Vec::new();
    for name in BTreeSet::from_iter(names).into_iter().filter(|name| *name != ".") {
        let mut places = tops.iter().filter_map(|top| Some((top, files::inside(top, name).ok()?)));
        let Some((top, place)) = places.find(|(_, place)| place.exists()) else { continue };
        if place.is_file() {
            named.push((name.to_owned(), content(&place)?));
        } else if !holds_tests(problem, &place) && !NOT_FOR_GENERATORS.contains(&name) {
            for path in small_folder(&place) {
                named.push((files::relative(top, &path), content(&path)?));
            }
        }
    }
    Ok(named)
}

/// What a generator makes must not depend on what it has made.
fn holds_tests(problem: &Problem, folder: &Path) -> bool {
    let mut made = problem.recipes.iter().flat_map(|recipe| [&recipe.input, &recipe.answer]);
    folder == problem.tests_folder() || made.any(|path| path.starts_with(folder))
}

fn small_folder(folder: &Path) -> Vec<PathBuf> {
    let walk = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter();
    let entries = walk.filter_entry(|entry| !files::is_clutter(&files::name_of(entry.path())));
    let paths = entries.flatten().map(walkdir::DirEntry::into_path).filter(|path| path.is_file());
    let paths = Vec::from_iter(paths.take(MAX_FOLDER_FILES + 1));
    let bytes: u64 = paths.iter().map(|path| Data::File(path.clone()).size()).sum();
    if paths.len() > MAX_FOLDER_FILES || bytes > MAX_FOLDER_BYTES { Vec::new() } else { paths }
}

/// Text gets plain line ends, so that every clone makes the same tests.
fn content(path: &Path) -> Result<Arc<[u8]>, Error> {
    Ok(Data::File(path.to_owned()).load()?.into())
}
