//! The tests in `data/`, and the folders that group them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use whorl_judge::{Data, ScoreFiles, Suite, Test, TestOptions};

use super::folder::{Folder, Part};
use super::settings::{Context, LEGACY_SCORING_KEYS, MODERN_SCORING_KEYS, Settings};
use super::{is_allowed_name, legacy_scoring, modern_scoring};
use crate::description::IcpcPackage;
use crate::read::Unanswered;
use crate::{Error, Problem, files};

pub(super) const MAX_DEPTH: usize = 16;
/// Each also under the name that drafts of the format gave it.
pub(super) const VALIDATOR_FOLDERS: [(&str, Expected); 7] = [
    ("invalid_input", Expected::InvalidInput),
    ("invalid_inputs", Expected::InvalidInput),
    ("bad", Expected::InvalidInput),
    ("invalid_output", Expected::InvalidOutput),
    ("invalid_outputs", Expected::InvalidOutput),
    ("valid_output", Expected::ValidOutput),
    ("valid_outputs", Expected::ValidOutput),
];
/// Folders that only BAPCtools knows. They test no submissions, and nor do the validators' own.
const NOT_TESTS: [&str; 3] = ["testing_tool_test", "invalid_answer", "invalid_answers"];
pub const GROUP_FILES: [&str; 2] = ["testdata.yaml", "test_group.yaml"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Expected {
    InvalidInput,
    InvalidOutput,
    ValidOutput,
}

pub(crate) fn suite(
    problem: &Problem,
    package: &IcpcPackage,
    unanswered: Unanswered,
    warnings: &mut Vec<String>,
) -> Result<Suite, Error> {
    let top = problem.root.join("data");
    let context = Context { problem, package, warnings, planned: &[] };
    let mut reader = Reader { context, top: &top, unanswered, tests: Vec::new() };
    let folder = reader.folder(&top, &Settings::default())?;
    let mut suite = Suite { tests: reader.tests, ..Suite::default() };
    if !package.is_scored {
        suite.tests.iter_mut().for_each(|test| test.options.score_files = ScoreFiles::Ignored);
        let key = folder.first_use_of("accept_score max_score require_pass");
        if let Some(key) = key.or(folder.lenient_flag()) {
            warnings.push(format!(
                "{key} is not read, since problem.yaml does not say `type: scoring`"
            ));
        }
    } else if !package.is_modern || folder.first_use_of(LEGACY_SCORING_KEYS).is_some() {
        let root = suite.scoring.insert(legacy_scoring::group(&folder, package, &mut suite.tests)?);
        // The format ignores the score of any rejected group; problemtools, only that of the whole.
        root.policy.rejection_voids_score = true;
        if let Some(key) = folder.first_use_of(MODERN_SCORING_KEYS) {
            warnings
                .push(format!("{key} is not read, since the package scores by the legacy rules"));
        }
    } else {
        suite.scoring = Some(modern_scoring::root(&folder, &mut suite.tests, warnings)?);
    }
    Ok(suite)
}

/// What a test gets that is put at `input` within `data/`, apart from its points, once the `planned`
/// settings files have their texts.
pub fn icpc_options_at(
    problem: &Problem,
    package: &IcpcPackage,
    input: &Path,
    planned: &[(PathBuf, String)],
) -> Result<TestOptions, Error> {
    let top = problem.root.join("data");
    let mut context = Context { problem, package, warnings: &mut Vec::new(), planned };
    let folders: Vec<_> =
        input.ancestors().skip(1).take_while(|path| path.starts_with(&top)).collect();
    let mut settings = Settings::default();
    for folder in folders.into_iter().rev() {
        settings = settings.of_folder(folder, &mut context)?;
    }
    let mut options = settings.options_of(&input.with_extension(""), &mut context)?;
    options.score_files = ScoreFiles::Ignored;
    Ok(options)
}

struct Reader<'a> {
    context: Context<'a>,
    top: &'a Path,
    unanswered: Unanswered,
    tests: Vec<Test>,
}

impl Reader<'_> {
    fn folder(&mut self, path: &Path, outer: &Settings) -> Result<Folder, Error> {
        if outer.depth() > MAX_DEPTH {
            return Err(Error::at(path)(format!("groups are nested more than {MAX_DEPTH} deep")));
        }

        let settings = outer.of_folder(path, &mut self.context)?;
        let mut entries = files::entries(path)?;
        // Tests are ordered by their names, which do not include the extension.
        entries.sort_by_cached_key(|entry| {
            if entry.is_dir() { entry.clone() } else { entry.with_extension("") }.into_os_string()
        });

        // In any letter case, with the usual spelling winning.
        let mut by_name: HashMap<_, _> =
            entries.iter().map(|entry| (files::name_of(entry).to_lowercase(), entry)).collect();
        by_name.extend(entries.iter().map(|entry| (files::name_of(entry), entry)));

        let sibling = |entry: &Path, extension: &str| {
            let name = files::name_of(&entry.with_extension(extension));
            by_name.get(&name).or(by_name.get(&name.to_lowercase())).map(|path| path.to_path_buf())
        };
        let mut parts = Vec::new();
        for entry in &entries {
            let extension = entry.extension().unwrap_or_default().to_ascii_lowercase();
            let is_group = entry.is_dir() && extension != "files";
            let name = files::name_of(entry);
            let is_for_tools = NOT_TESTS.contains(&&*name)
                || VALIDATOR_FOLDERS.iter().any(|(known, _)| *known == name);
            if path == self.top && is_for_tools {
                continue;
            }
            if (is_group || extension == "in") && !is_allowed_name(entry, self.context.warnings) {
                continue;
            }

            if is_group {
                parts.push(Part::Folder(self.folder(entry, &settings)?));
            } else if extension == "in" {
                parts.extend(self.test(entry, sibling(entry, "ans"), &settings)?);
            } else if extension == "ans" && sibling(entry, "in").is_none() {
                let warning = format!("{} has no input, so it is not a test", entry.display());
                self.context.warnings.push(warning);
            } else if seems_meant(entry, sibling(entry, "in").is_some()) {
                self.context.warnings.push(format!(
                    "{} is not read; here tests end in .in, and settings are in NAME.yaml, test_group.yaml or testdata.yaml",
                    entry.display()
                ));
            }
        }
        Ok(Folder { name: files::relative(self.top, path), settings, parts })
    }

    fn test(
        &mut self,
        input: &Path,
        answer: Option<PathBuf>,
        settings: &Settings,
    ) -> Result<Option<Part>, Error> {
        let needs_answer =
            self.unanswered == Unanswered::Dropped && !self.context.problem.needs_no_answers();
        if answer.is_none() && needs_answer {
            let warning = format!("{} has no .ans file, so it is not a test", input.display());
            self.context.warnings.push(warning);
            return Ok(None);
        }

        let stem = input.with_extension("");
        let name = files::relative(self.top, &stem);
        let mut test = Test::new(name, Data::File(input.to_owned()), answer.map(Data::File));
        test.is_marked_as_sample = test.name.starts_with("sample/");
        test.options = settings.options_of(&stem, &mut self.context)?;
        self.tests.push(test);
        Ok(Some(Part::Test(self.tests.len() - 1)))
    }
}

/// Whether a file that is no input looks like one, or like settings that have no effect.
fn seems_meant(file: &Path, is_beside_input: bool) -> bool {
    let name = files::name_of(file);
    let lower = name.to_lowercase();
    let is_read = (is_beside_input && name.ends_with(".yaml")) || GROUP_FILES.contains(&&*name);
    let looks_like = |end: &&str| lower.trim_end_matches(".txt").ends_with(end);
    !is_read && [".in", ".yaml", ".yml", ".toml"].iter().any(looks_like)
}
