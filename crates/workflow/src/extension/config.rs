//! Adding to `whorl.toml`, whose comments and layout stay as they are.

use std::path::{Path, PathBuf};

use toml_edit::{DocumentMut, Item, Table, TableLike, Value, value};
use whorl_judge::Data;
use whorl_package::description::CONFIG_FILE;
use whorl_package::{Error, files};

use crate::pending::Pending;

const BOM: &str = "\u{feff}";

/// How a `[[tests]]` entry gives its input.
#[derive(PartialEq, Eq)]
pub(super) enum Listed<'t> {
    Written,
    Text(&'t str),
    Largest(u64),
}

pub(super) struct ConfigFile {
    path: PathBuf,
    document: DocumentMut,
    is_changed: bool,
}

impl ConfigFile {
    pub(super) fn open(root: &Path) -> Result<Self, Error> {
        let found = files::find(root, CONFIG_FILE);
        let text = found.as_deref().map(files::read_text).transpose()?.unwrap_or_default();
        let path = found.unwrap_or(root.join(CONFIG_FILE));
        Ok(Self { document: text.parse().map_err(Error::at(&path))?, path, is_changed: false })
    }

    pub(super) fn add_test(&mut self, name: &str, listed: &Listed, purpose: &str) {
        let mut entry = Table::new();
        entry["name"] = value(name);
        match listed {
            Listed::Written => {}
            Listed::Text(text) => entry["input"] = value(*text),
            Listed::Largest(seed) => {
                entry["seed"] = value(*seed as i64);
                entry["max"] = value(true);
            }
        }

        entry.decor_mut().set_prefix(format!("\n# It {}.\n", whorl_checker::printable(purpose)));
        match &mut self.document["tests"] {
            Item::ArrayOfTables(tests) => tests.push(entry),
            Item::Value(Value::Array(tests)) => tests.push(entry.into_inline_table()),
            _ => return,
        }
        self.is_changed = true;
    }

    pub(super) fn add_to_group(&mut self, group: &str, test: &str) {
        let groups: Vec<&mut dyn TableLike> = match &mut self.document["groups"] {
            Item::ArrayOfTables(groups) => groups.iter_mut().map(|table| table as _).collect(),
            Item::Value(Value::Array(groups)) => groups
                .iter_mut()
                .filter_map(|value| Some(value.as_inline_table_mut()? as _))
                .collect(),
            _ => Vec::new(),
        };
        let named = groups
            .into_iter()
            .find(|table| table.get("name").and_then(Item::as_str) == Some(group));
        if let Some(patterns) = named.and_then(|table| table.get_mut("tests")?.as_array_mut()) {
            patterns.push(test);
            self.is_changed = true;
        }
    }

    pub(super) fn stage(&self, pending: &mut Pending) -> Result<(), Error> {
        if !self.is_changed {
            return Ok(());
        }
        // It was read without its CRLFs and its byte order mark.
        let mut text = self.document.to_string();
        let before = Data::File(self.path.clone()).load_raw()?;
        if before.contains(&b'\r') {
            text = text.replace('\n', "\r\n");
        }
        let mark = if before.starts_with(BOM.as_bytes()) { BOM } else { "" };
        // A link is followed.
        let path = dunce::canonicalize(&self.path).map_err(Error::at(&self.path))?;
        pending.add(&path, (mark.to_owned() + &text).as_bytes())
    }
}
