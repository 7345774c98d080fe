//! A folder of `data/`, before its scoring is read.

use super::settings::Settings;

/// Flags of the default grader that change a verdict, and not only a score.
const LENIENT_FLAGS: [&str; 3] = ["ignore_sample", "always_accept", "accept_if_any_accepted"];

pub(super) struct Folder {
    pub name: String,
    pub settings: Settings,
    pub parts: Vec<Part>,
}

pub(super) enum Part {
    Test(usize),
    Folder(Folder),
}

impl Folder {
    pub(super) fn has_own_file(&self) -> bool {
        self.settings.of_this_folder().file().is_file()
    }

    pub(super) fn subfolders(&self) -> impl Iterator<Item = &Self> {
        self.parts
            .iter()
            .filter_map(|part| if let Part::Folder(inner) = part { Some(inner) } else { None })
    }

    /// The first of the keys that this folder or one within it sets, as "FILE: `KEY`".
    pub(super) fn first_use_of(&self, keys: &str) -> Option<String> {
        let settings = self.settings.of_this_folder();
        match keys.split_whitespace().find(|key| settings.get(key).is_some()) {
            Some(key) => Some(format!("{}: `{key}`", settings.file().display())),
            None => self.subfolders().find_map(|inner| inner.first_use_of(keys)),
        }
    }

    pub(super) fn lenient_flag(&self) -> Option<String> {
        let settings = self.settings.of_this_folder();
        let flags = settings.words_at("grader_flags").unwrap_or_default();
        match flags.iter().find(|flag| LENIENT_FLAGS.contains(&flag.as_str())) {
            Some(flag) => Some(format!("{}: `{flag}`", settings.file().display())),
            None => self.subfolders().find_map(Self::lenient_flag),
        }
    }
}
