//! The settings files of groups and tests, and the options that they give a test.

use std::path::{Path, PathBuf};

use whorl_checker::{Comparison, SettingError};
use whorl_judge::{Convention, Data, TestOptions};

use crate::description::IcpcPackage;
use crate::read::yaml::Yaml;
use crate::{Error, Problem, files};

pub(super) const LEGACY_SCORING_KEYS: &str =
    "on_reject grader_flags accept_score reject_score range";
pub(super) const MODERN_SCORING_KEYS: &str =
    "max_score score_aggregation require_pass static_validation_score scoring";
const OTHER_KEYS: &str = "grading args input_validator_flags output_validator_flags
    input_validator_args output_validator_args static_validator_args input_visualizer_args
    answer_validator_args output_visualizer_args full_feedback hint description";

/// A settings file and those of the groups around it, the nearest last.
#[derive(Clone, Default)]
pub(super) struct Settings(Vec<Yaml>);

pub(super) struct Context<'a> {
    pub problem: &'a Problem,
    pub package: &'a IcpcPackage,
    pub warnings: &'a mut Vec<String>,
    /// Settings files that are yet to be written, and their texts.
    pub planned: &'a [(PathBuf, String)],
}

impl Context<'_> {
    fn planned_text(&self, file: &Path) -> Option<&str> {
        self.planned.iter().find(|(path, _)| path == file).map(|(_, text)| text.as_str())
    }
}

impl Settings {
    pub(super) fn depth(&self) -> usize {
        self.0.len()
    }

    pub(super) fn of_folder(&self, folder: &Path, context: &mut Context) -> Result<Self, Error> {
        let legacy = folder.join("testdata.yaml");
        let modern = folder.join("test_group.yaml");
        if modern.is_file() && legacy.is_file() {
            context.warnings.push(format!(
                "{} is not read, since test_group.yaml lies beside it",
                legacy.display()
            ));
        }

        let has_modern = modern.is_file() || context.planned_text(&modern).is_some();
        let settings = self.with(if has_modern { &modern } else { &legacy }, context)?;
        if let Some(grading) = settings.of_this_folder().get("grading")
            && grading.text().is_some_and(|grading| grading == "custom")
        {
            return Err(Error::unsupported(grading.file(), "a custom grader"));
        }
        Ok(settings)
    }

    fn with(&self, file: &Path, context: &mut Context) -> Result<Self, Error> {
        let constants = &context.package.constants;
        let yaml = match context.planned_text(file) {
            Some(text) => Yaml::parse(file, text, constants)?,
            None => Yaml::read(file, constants)?,
        };
        let known = [LEGACY_SCORING_KEYS, MODERN_SCORING_KEYS, OTHER_KEYS].join(" ");
        context.warnings.extend(yaml.unknown_keys(&known));
        Ok(Self([&self.0[..], &[yaml]].concat()))
    }

    pub(super) fn of_this_folder(&self) -> Yaml {
        self.0.last().cloned().unwrap_or_default()
    }

    /// The value of one of the keys, from the nearest file that has one.
    pub(super) fn inherited(&self, keys: &[&str]) -> Option<Yaml> {
        self.0.iter().rev().find_map(|yaml| keys.iter().find_map(|key| yaml.get(key)))
    }

    /// Those of the test in this group whose files are `stem` with their extensions.
    pub(super) fn options_of(
        &self,
        stem: &Path,
        context: &mut Context,
    ) -> Result<TestOptions, Error> {
        let settings = self.with(&files::with_suffix(stem, "yaml"), context)?;
        let mut options = TestOptions::default();
        if let Some(arguments) = settings.inherited(&["args"]) {
            options.arguments = arguments.words()?;
        }

        let for_checker = settings.inherited(&["output_validator_args", "output_validator_flags"]);
        read_checker_options(&mut options, for_checker, context)?;
        if let Some(flags) = settings.inherited(&["input_validator_args", "input_validator_flags"])
        {
            options.validator_arguments = validator_arguments(&flags, context)?;
        }

        let extras = files::with_suffix(stem, "files");
        let walk = walkdir::WalkDir::new(&extras).follow_links(true).sort_by_file_name();
        for file in walk.into_iter().flatten().filter(|file| file.file_type().is_file()) {
            let name = files::relative(&extras, file.path());
            options.files.push((name, Data::File(file.into_path())));
        }
        Ok(options)
    }
}

pub(super) fn comparison(
    package: &IcpcPackage,
    flags: &[String],
) -> Result<Comparison, SettingError> {
    if package.is_modern { Comparison::icpc(flags) } else { Comparison::icpc_legacy(flags) }
}

fn is_called(program: &Path, name: &str) -> bool {
    program.file_name().is_some_and(|file_name| file_name == name)
        || program.file_stem().is_some_and(|stem| stem == name)
}

fn read_checker_options(
    options: &mut TestOptions,
    setting: Option<Yaml>,
    context: &mut Context,
) -> Result<(), Error> {
    let Context { problem, package, .. } = *context;
    let mut flags = package.validator_flags.clone();
    if let Some(setting) = &setting {
        let index_of = |name: &str| {
            problem.jury.checkers.iter().position(|checker| is_called(&checker.path, name))
        };
        if setting.is_mapping() {
            context.warnings.extend(setting.unknown_keys("name flags"));
            flags.extend(setting.words_at("flags")?);
            if let Some(name) = setting.text_at("name")
                && !problem.jury.checkers.is_empty()
                && !problem.stated.has_other_checker
            {
                let unknown =
                    || setting.error(&format!("names `{name}`, which is no output validator"));
                options.only_checker = Some(index_of(&name).ok_or_else(unknown)?);
            }
        } else if !package.is_modern
            && let Some(index) = setting.text().and_then(|name| index_of(&name))
        {
            // The legacy text reads one string as a validator's name, and problemtools as flags.
            options.only_checker = Some(index);
        } else {
            flags.extend(setting.words()?);
        }

        if !problem.has_checker() {
            let comparison = comparison(package, &flags).map_err(Error::at(setting.file()))?;
            let comparison = problem.overridden(comparison)?;
            context.warnings.extend(comparison.caution());
            options.comparison = Some(comparison);
        }
    }

    // A testlib checker of the user's would take a flag for the name of its report.
    if problem.rules.convention == Convention::Icpc {
        options.checker_arguments = flags;
    }
    Ok(())
}

fn validator_arguments(
    flags: &Yaml,
    context: &mut Context,
) -> Result<Vec<(String, Vec<String>)>, Error> {
    let by_name = match (flags.text_at("name"), flags.get("flags")) {
        (name, Some(arguments)) => vec![(name.unwrap_or_default(), arguments)],
        (Some(_), None) => Vec::new(),
        _ if flags.is_mapping() => flags.entries(),
        _ => vec![(String::new(), flags.clone())],
    };

    let mut arguments = Vec::new();
    for (name, listed) in by_name {
        let mut validators = context.problem.jury.validators.iter();
        if !name.is_empty() && !validators.any(|(validator, _)| is_called(&validator.path, &name)) {
            context.warnings.push(format!(
                "{}: `{name}` is no input validator, so its arguments are not used",
                flags.file().display()
            ));
        }
        arguments.push((name, listed.words()?));
    }
    Ok(arguments)
}
