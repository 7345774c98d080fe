//! The files that a trusted program may use besides its build, so that a change to one is a change
//! of the program. They are those that its text names, and its [`crate::Source::data_files`].

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::entry::imported_names;
use super::sources::files_under;
use crate::{FileBytes, Key, Language};

const MAX_FILES: usize = 500;
const MAX_FILE_BYTES: u64 = 64 << 20;
const NOT_STORED: [&str; 3] = ["/dev", "/proc", "/sys"];
static QUOTED_PATH: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"["'}]([\w./ -]{1,200})["']"#).expect("the pattern is valid"));

#[derive(Default)]
pub(super) struct Companions {
    /// The program's start, and the modules that it imports.
    pub code: Vec<PathBuf>,
    pub data: Vec<PathBuf>,
}

impl Companions {
    pub(super) fn of(entry: &Path, language: &Language) -> Self {
        let mut found = Self { code: vec![entry.to_owned()], data: Vec::new() };
        let mut folders = vec![entry.with_file_name("")];
        let mut next = 0;
        while let Some(file) = found.code.get(next).cloned() {
            next += 1;
            let Ok(text) = FileBytes::open(&file, MAX_FILE_BYTES) else { continue };
            for path in named_paths(&text, language, &file, &mut folders) {
                let list =
                    if language.has_extension_of(&path) || path.extension() == entry.extension() {
                        &mut found.code
                    } else {
                        &mut found.data
                    };
                if list.len() < MAX_FILES && !list.contains(&path) {
                    list.push(path);
                }
            }
        }
        found
    }

    pub(super) fn with_data(mut self, files: &[PathBuf]) -> Self {
        self.data.extend_from_slice(files);
        self
    }

    pub(super) fn add_to(&self, key: Key) -> Key {
        self.code.iter().skip(1).chain(&self.data).fold(key, |key, path| {
            match FileBytes::open(path, MAX_FILE_BYTES) {
                Ok(bytes) => key.with(&path.file_name()).with_bytes(&bytes),
                Err(_) => key.with(&crate::stamp::Stamp::at(path)),
            }
        })
    }
}

/// The files that a text names. A folder that it names is added to those that are searched.
fn named_paths(
    text: &[u8],
    language: &Language,
    file: &Path,
    folders: &mut Vec<PathBuf>,
) -> Vec<PathBuf> {
    let quoted: Vec<_> = (QUOTED_PATH.captures_iter(text).take(10 * MAX_FILES))
        .map(|found| String::from_utf8_lossy(&found[1]).into_owned())
        .collect();
    let named_folders = quoted.iter().map(|name| file.with_file_name(name.trim_start_matches('/')));
    for folder in named_folders.chain([file.with_file_name("")]) {
        if folder.is_dir() && !folders.contains(&folder) && folders.len() < 20 {
            folders.push(folder);
        }
    }

    // Python 2 has its modules in `.py` files too.
    let own = file.extension().and_then(|extension| extension.to_str());
    let extensions = Vec::from_iter(language.extensions.iter().map(String::as_str).chain(own));
    let mut paths = Vec::new();
    for folder in folders.iter() {
        for name in &quoted {
            // `dirname(__file__) + "/words.txt"` looks absolute, too.
            paths.extend([folder.join(name), folder.join(name.trim_start_matches('/'))]);
        }

        // As in `import_module("rule")`.
        for name in quoted.iter().filter(|name| !name.contains(['/', '.'])) {
            paths.extend(
                extensions.iter().map(|extension| folder.join(name).with_extension(extension)),
            );
        }

        for name in imported_names(text, language) {
            let module = folder.join(name);
            paths.extend(extensions.iter().map(|extension| module.with_extension(extension)));
            if module.is_dir() {
                let members = files_under(&module).unwrap_or_default().into_iter();
                paths.extend(members.filter(|member| language.has_extension_of(member)));
            }
        }
    }
    paths.retain(|path| path.is_file() && !NOT_STORED.iter().any(|top| path.starts_with(top)));
    paths.into_iter().filter_map(|path| dunce::canonicalize(&path).ok()).collect()
}
