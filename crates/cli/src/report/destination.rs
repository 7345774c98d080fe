//! Checking where reports will go, now and not after an hour of judging.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use whorl_runner::Runner;

use crate::arguments::Grading;

pub(crate) fn require_writable(grading: &Grading, sources: &[PathBuf]) -> anyhow::Result<()> {
    for path in grading.report_files() {
        let folder = path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
        let probe = if path.exists() {
            fs::File::options().append(true).open(path)
        } else {
            tempfile::tempfile_in(folder)
        };
        probe.with_context(|| format!("cannot write {}", path.display()))?;
    }
    let Some(folder) = &grading.feedback else { return Ok(()) };
    let existing =
        Path::new(".").join(folder).ancestors().find_map(|part| part.canonicalize().ok());
    let existing = existing.unwrap_or_default();
    if let Some(class) =
        sources.iter().find(|own| own.canonicalize().is_ok_and(|own| existing.starts_with(own)))
    {
        bail!(
            "{} would lie in {}, and be taken for a student; name a folder beside it",
            folder.display(),
            class.display()
        );
    }
    tempfile::tempfile_in(existing)
        .map(drop)
        .with_context(|| format!("cannot write into {}", folder.display()))
}

/// `--csv *.c`, with the report's name forgotten, must not cost a source file.
pub(crate) fn require_own_files(
    grading: &Grading,
    sources: &[PathBuf],
    runner: &Runner,
) -> anyhow::Result<()> {
    if grading.csv.is_some() && grading.csv == grading.html {
        bail!("--csv and --html name the same file");
    }
    let is_input = |path: &&PathBuf| {
        let real = path.canonicalize().ok();
        let is_same =
            |own: &PathBuf| own == *path || (real.is_some() && own.canonicalize().ok() == real);
        sources.iter().chain(&grading.roster).any(is_same)
            || (path.is_file() && runner.settings().languages.of_file(path).is_ok())
    };
    match grading.report_files().find(is_input) {
        Some(path) => bail!(
            "a report would replace {}; give it a name such as marks.csv or report.html",
            path.display()
        ),
        None => Ok(()),
    }
}
