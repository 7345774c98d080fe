//! The tests in `data/`, with the settings of their groups.

use std::path::{Path, PathBuf};

use whorl_checker::Comparison;
use whorl_judge::{Data, Suite, Test, TestOptions};

use super::yaml::Yaml;
use super::{Package, scoring};
use crate::plain::Pair;
use crate::{Error, Problem, files};

const MAX_DEPTH: usize = 16;
/// These test the validators, not the submissions.
const NOT_TESTS: [&str; 6] =
    ["invalid_input", "invalid_inputs", "invalid_output", "invalid_answer", "valid_output", "bad"];

/// A group's settings file and those of the groups around it, the nearest last.
#[derive(Clone, Default)]
pub(super) struct Settings(Vec<Yaml>);

impl Settings {
    fn with(&self, file: &Path) -> Result<Self, Error> {
        Ok(Self([&self.0[..], &[Yaml::read(file)?]].concat()))
    }

    pub(super) fn own(&self) -> Yaml {
        self.0.last().cloned().unwrap_or_default()
    }

    /// The nearest file that sets one of the keys.
    pub(super) fn setting(&self, keys: &[&str]) -> Yaml {
        self.0
            .iter()
            .rfind(|yaml| keys.iter().any(|key| yaml.get(key).is_some()))
            .cloned()
            .unwrap_or_default()
    }

    fn value(&self, keys: &[&str]) -> Option<Yaml> {
        let yaml = self.setting(keys);
        keys.iter().find_map(|key| yaml.get(key))
    }
}

struct Reader<'a> {
    problem: &'a Problem,
    package: &'a Package,
    top: PathBuf,
    tests: Vec<Test>,
    warnings: &'a mut Vec<String>,
    has_legacy_files: bool,
}

pub(crate) fn suite(
    problem: &Problem,
    package: &Package,
    warnings: &mut Vec<String>,
) -> Result<Suite, Error> {
    read(problem, package, warnings, false)
}

/// Every input, whether or not it has an answer yet, and the settings of each.
pub(crate) fn inputs(
    problem: &Problem,
    package: &Package,
) -> Result<Vec<(Pair, TestOptions)>, Error> {
    let path = |data| if let Data::File(path) = data { Some(path) } else { None };
    let pair = |test: Test| {
        Some((
            Pair { name: test.name, input: path(test.input)?, answer: test.answer.and_then(path) },
            test.options,
        ))
    };
    Ok(read(problem, package, &mut Vec::new(), true)?.tests.into_iter().filter_map(pair).collect())
}

fn read(
    problem: &Problem,
    package: &Package,
    warnings: &mut Vec<String>,
    keep_lone: bool,
) -> Result<Suite, Error> {
    let top = problem.root.join("data");
    let mut reader = Reader {
        problem,
        package,
        top: top.clone(),
        tests: Vec::new(),
        warnings,
        has_legacy_files: false,
    };
    let folder = reader.folder(&top, &Settings::default(), keep_lone)?;
    let mut suite = Suite::default();
    suite.tests = reader.tests;
    if package.scored {
        let is_legacy = !package.modern || reader.has_legacy_files;
        suite.scoring = Some(scoring::group(&folder, &mut suite.tests, is_legacy)?);
    }
    Ok(suite)
}

/// A folder of `data/`, before its scoring is read.
pub(super) struct Folder {
    pub name: String,
    pub settings: Settings,
    pub has_own_file: bool,
    pub parts: Vec<Part>,
}

pub(super) enum Part {
    Test(usize),
    Folder(Folder),
}

impl Reader<'_> {
    fn folder(&mut self, path: &Path, outer: &Settings, keep_lone: bool) -> Result<Folder, Error> {
        if outer.0.len() > MAX_DEPTH {
            return Err(Error::at(path)(format!("groups are nested more than {MAX_DEPTH} deep")));
        }
        let (legacy, modern) = (path.join("testdata.yaml"), path.join("test_group.yaml"));
        let file = if modern.is_file() { &modern } else { &legacy };
        let settings = outer.with(file)?;
        let legacy_keys = ["on_reject", "grader_flags", "accept_score", "reject_score", "range"];
        self.has_legacy_files |= legacy_keys.iter().any(|key| settings.own().get(key).is_some());
        if settings
            .own()
            .get("grading")
            .and_then(|grading| grading.text())
            .is_some_and(|grading| grading == "custom")
        {
            return Err(Error::Unsupported { path: file.clone(), feature: "a custom grader" });
        }
        let mut entries = files::entries(path)?;
        // Tests are ordered by their names, which do not include the extension.
        entries.sort_by_key(|entry| {
            if entry.is_dir() { entry.clone() } else { entry.with_extension("") }.into_os_string()
        });
        let mut parts = Vec::new();
        for entry in entries {
            let (name, stem) = (files::name_of(&entry), entry.with_extension(""));
            let extension = entry.extension().unwrap_or_default().to_ascii_lowercase();
            let sibling =
                |extension| files::find(path, &format!("{}.{extension}", files::name_of(&stem)));
            if name.starts_with('-') || (path == self.top && NOT_TESTS.contains(&&*name)) {
            } else if entry.is_dir() && extension != "files" {
                parts.push(Part::Folder(self.folder(&entry, &settings, keep_lone)?));
            } else if extension == "ans" && sibling("in").is_none() {
                self.warnings
                    .push(format!("{} has no input, so it is not a test", entry.display()));
            } else if extension == "in" {
                let answer = sibling("ans");
                if answer.is_none() && !keep_lone && self.problem.interactor.is_none() {
                    self.warnings
                        .push(format!("{} has no .ans file, so it is not a test", entry.display()));
                    continue;
                }
                let mut test = Test::new(
                    files::relative(&self.top, &stem),
                    Data::File(entry),
                    answer.map(Data::File),
                );
                test.options =
                    self.options(&stem, &settings.with(&files::with_suffix(&stem, "yaml"))?)?;
                parts.push(Part::Test(self.tests.len()));
                self.tests.push(test);
            }
        }
        Ok(Folder {
            name: files::relative(&self.top, path),
            has_own_file: file.is_file(),
            settings,
            parts,
        })
    }

    fn options(&self, stem: &Path, settings: &Settings) -> Result<TestOptions, Error> {
        let words = |value: &Yaml| -> Result<Vec<String>, Error> {
            let fill = |word: String| {
                self.package.constants.iter().fold(word, |word, (name, value)| {
                    word.replace(&format!("{{{{{name}}}}}"), value)
                })
            };
            Ok(value.words()?.into_iter().map(fill).collect())
        };
        let mut options = TestOptions::default();
        options.arguments =
            settings.value(&["args"]).iter().map(words).next().transpose()?.unwrap_or_default();
        options.checker_arguments.clone_from(&self.package.validator_flags);
        if let Some(flags) = settings.value(&["output_validator_args", "output_validator_flags"]) {
            options.checker_arguments.extend(words(&flags.get("flags").unwrap_or(flags.clone()))?);
            if self.problem.checkers.is_empty() && self.problem.interactor.is_none() {
                let comparison = Comparison::icpc(&options.checker_arguments)
                    .map_err(Error::at(flags.file()))?;
                options.comparison = Some(self.problem.overridden(comparison)?);
            }
        }
        if let Some(flags) = settings.value(&["input_validator_args", "input_validator_flags"]) {
            let by_name = match (flags.get("name").and_then(|name| name.text()), flags.get("flags"))
            {
                (name, Some(own)) => vec![(name.unwrap_or_default(), own)],
                _ if flags.is_mapping() => flags.entries(),
                _ => vec![(String::new(), flags)],
            };
            options.validator_arguments = by_name
                .into_iter()
                .map(|(name, flags)| Ok((name, words(&flags)?)))
                .collect::<Result<_, Error>>()?;
        }
        let extras = files::with_suffix(stem, "files");
        let extra_files = walkdir::WalkDir::new(&extras)
            .sort_by_file_name()
            .into_iter()
            .flatten()
            .filter(|file| file.path().is_file());
        options.files = extra_files
            .map(|file| (files::relative(&extras, file.path()), Data::File(file.into_path())))
            .collect();
        Ok(options)
    }
}
