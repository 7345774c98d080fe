//! Running a command on each of several problems. One problem's fault does not stop the rest.

use std::path::{Path, PathBuf};

use anyhow::Context;
use serde_json::{Value, json};
use whorl_package::files;
use whorl_package::read::Contest;

use crate::Status;
use crate::report::{Standing, print_contest};
use crate::setup::was_interrupted;
use crate::terminal::{self, print_json, say};

/// What a command has done with one problem.
pub(crate) struct Done {
    pub status: Status,
    pub standing: Standing,
    pub document: Value,
}

/// The problems in a folder of them, or `None` if the place is no such folder.
pub(crate) fn problems_in(place: &Path) -> anyhow::Result<Option<Vec<PathBuf>>> {
    let Some(contest) = Contest::at(place)? else { return Ok(None) };
    for folder in &contest.bare {
        terminal::warn(format!(
            "{} is left out, since it has only tests; a whorl.toml makes it a problem",
            files::without_dot(folder).display()
        ));
    }
    Ok(Some(contest.problems))
}

pub(crate) struct Round<'r> {
    /// Such as `verify`.
    pub verb: &'r str,
    pub places: &'r [PathBuf],
    pub is_json: bool,
    pub ends_with_table: bool,
}

impl Round<'_> {
    pub(crate) fn run(
        &self,
        work: impl Fn(&Path) -> anyhow::Result<Done>,
    ) -> anyhow::Result<Status> {
        let mut rows = Vec::new();
        let mut documents = Vec::new();
        for place in self.places {
            if !rows.is_empty() && !self.is_json {
                say!();
            }
            let context = || format!("cannot {} {}", self.verb, place.display());
            let mut done = match work(place).with_context(context) {
                Err(error) if was_interrupted() => return Err(error),
                Err(error) => failed(&error),
                Ok(done) => done,
            };
            if done.document["path"].is_null() {
                done.document["path"] = place.to_string_lossy().into();
            }
            documents.push(done.document);
            rows.push((
                files::without_dot(place).display().to_string(),
                done.status,
                done.standing,
            ));
        }

        if self.is_json {
            print_json(&json!({"problems": documents}))?;
        } else if self.ends_with_table {
            print_contest(&rows)?;
        }
        Ok(rows.iter().map(|(_, status, _)| *status).max().unwrap_or(Status::Fine))
    }
}

fn failed(error: &anyhow::Error) -> Done {
    terminal::error(error);
    Done {
        status: Status::Fault,
        standing: Standing { result: "error", ..Standing::default() },
        document: json!({"ok": false, "error": format!("{error:#}"), "submissions": []}),
    }
}
