//! Java's rules about names, so that a source may have any file name and any class name.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::sources::Sources;

/// Comments and literals, which are skipped; braces; and a public type with its name.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let skipped = r#"(?-u://[^\n]*|/\*(?s:.)*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')"#;
    let public_type = r"public\s+(?:[a-z-]+\s+)*?(?:class|interface|enum|record)\s+([\w$]+)";
    Regex::new(&format!("{skipped}|[{{}}]|{public_type}")).expect("the pattern is valid")
});

/// A public top-level class must be in a file of its own name.
pub(super) fn name_files_after_classes(sources: &mut Sources) {
    for unit in sources.units.clone() {
        if let Some(class) = public_class(&sources.files[&unit]) {
            sources.rename(&unit, &unit.with_file_name(format!("{class}.java")));
        }
    }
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

/// The compiled class that has `main`; of several, the one named like the entry file, or `Main`.
pub(super) fn main_class(classes: &Path, entry: &Path) -> Option<String> {
    // In a class file, each name and each type stands after its length.
    let has_main = |class: &[u8]| {
        let holds = |part: &[u8]| class.windows(part.len()).any(|window| window == part);
        holds(b"\x00\x04main") && holds(b"\x00\x16([Ljava/lang/String;)V")
    };
    let files = walkdir::WalkDir::new(classes).sort_by_file_name().into_iter().flatten();
    let class = files
        .map(walkdir::DirEntry::into_path)
        .filter(|path| fs::read(path).is_ok_and(|class| has_main(&class)))
        .min_by_key(|path| {
            (path.file_stem() != entry.file_stem(), !path.ends_with("Main.class"))
        })?;
    Some(class.strip_prefix(classes).ok()?.with_extension("").to_string_lossy().replace('/', "."))
}
