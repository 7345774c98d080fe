//! `whorl.toml`, and the user's own configuration.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use whorl_judge::Convention;
use whorl_runner::{Languages, Trust};
use whorl_spec::Spec;

use super::recipes::TestConfig;
use super::values::{mebibytes, named_file, named_tool, seconds};
use crate::description::{
    CONFIG_FILE, Format, Grader, GraderRole, GroupConfig, NamePatterns, Teaching, globs,
};
use crate::{Error, Overrides, Problem, files};

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct Config {
    name: Option<String>,
    url: Option<String>,
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    output_limit: Option<f64>,
    mode: Option<String>,
    tolerance: Option<f64>,
    ignore_case: Option<bool>,
    checker: Option<String>,
    interactor: Option<String>,
    validator: Option<String>,
    convention: Option<String>,
    checker_time_limit: Option<f64>,
    spec: Option<String>,
    reference: Option<String>,
    generator: Option<String>,
    input_file: Option<String>,
    output_file: Option<String>,
    optional_files: bool,
    minimize: bool,
    graders: Texts,
    starter: Texts,
    accept: Texts,
    entry: Texts,
    ignore: Texts,
    visible: Texts,
    groups: Vec<GroupConfig>,
    tests: Vec<TestConfig>,
    languages: toml::Table,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a text in quotes, or a list of them")]
enum Texts {
    One(String),
    Many(Vec<String>),
}

impl Default for Texts {
    fn default() -> Self {
        Self::Many(Vec::new())
    }
}

impl Texts {
    fn all(&self) -> &[String] {
        match self {
            Self::One(text) => std::slice::from_ref(text),
            Self::Many(texts) => texts,
        }
    }
}

pub(super) fn read(problem: &mut Problem, path: &Path, text: &str) -> Result<(), Error> {
    let config: Config = parse(path, text)?;
    problem.stated.has_stated_rules = true;
    if matches!(problem.format, Format::Icpc(_) | Format::Listed(_)) {
        problem.passed_over.unverified.extend(unknown_elsewhere(&config));
    }

    let convention = match config.convention.map(|name| name.to_lowercase()).as_deref() {
        None => None,
        Some("testlib") => Some(Convention::Testlib),
        Some("icpc") => Some(Convention::Icpc),
        Some("cms") => Some(Convention::Cms),
        Some(other) => {
            let reason =
                format!("`convention` is \"testlib\", \"icpc\" or \"cms\", not \"{other}\"");
            return Err(Error::at(path)(reason));
        }
    };
    let time = |key, limit: Option<f64>| limit.map(|limit| seconds(path, key, limit)).transpose();
    let size = |key, limit: Option<f64>| limit.map(|limit| mebibytes(path, key, limit)).transpose();
    let overrides = Overrides {
        time_limit: time("time_limit", config.time_limit)?,
        memory_limit: size("memory_limit", config.memory_limit)?,
        output_limit: size("output_limit", config.output_limit)?,
        mode: config.mode.map(|mode| mode.parse()).transpose().map_err(Error::at(path))?,
        tolerance: config.tolerance,
        ignore_case: config.ignore_case,
        input_file: files::stream_name(path, config.input_file)?,
        output_file: files::stream_name(path, config.output_file)?,
        files_are_optional: config.optional_files,
        minimizes: config.minimize,
        checker: config.checker.map(|name| named_file(problem, path, &name)).transpose()?,
        interactor: config.interactor.map(|name| named_file(problem, path, &name)).transpose()?,
        spec: config.spec.map(|spec| spec_from(&problem.root, &spec, path)).transpose()?,
        convention,
        forgiven: (config.accept.all().iter().map(|name| name.parse()))
            .collect::<Result<_, _>>()
            .map_err(Error::at(path))?,
        ..Overrides::default()
    };

    problem.apply_settings(overrides).map_err(Error::at(path))?;
    if let Some(limit) = config.checker_time_limit {
        problem.rules.checker_time = seconds(path, "checker_time_limit", limit)?;
    }

    if let Some(name) = config.validator {
        let validator = problem.tool(named_file(problem, path, &name)?);
        problem.stated.validator = Some(validator.path.clone());
        problem.jury.validators.push((validator, convention.unwrap_or_default()));
    }

    if let Some(name) = config.reference {
        problem.jury.reference = Some(named_tool(problem, path, &name, Trust::Confined)?);
    }

    if let Some(name) = config.generator {
        problem.jury.generator = Some(named_tool(problem, path, &name, Trust::Trusted)?);
    }

    if !config.graders.all().is_empty() && !matches!(problem.jury.grader_role, GraderRole::Library)
    {
        problem.jury.graders.clear();
        problem.jury.grader_role = GraderRole::Library;
    }
    for name in config.graders.all() {
        let grader = Grader::by_extension(named_file(problem, path, name)?);
        let unknown = || format!("the grader `{name}` is not in C, C++, Java, Python or Rust");
        problem.jury.graders.push(grader.ok_or_else(|| Error::at(path)(unknown()))?);
    }

    if !config.tests.is_empty() {
        if let Some(file) = std::mem::take(&mut problem.listing).foreign_file {
            let warning = format!("{file} is not run, since {CONFIG_FILE} lists the tests");
            problem.listing.warnings.push(warning);
        }
        problem.recipes = TestConfig::recipes(&config.tests, problem, path)?;
    }

    globs(config.entry.all().iter().chain(config.ignore.all())).map_err(Error::at(path))?;
    problem.teaching = Teaching {
        entry: config.entry.all().to_vec(),
        ignore: config.ignore.all().to_vec(),
        has_harness: !config.graders.all().is_empty(),
        starter: (config.starter.all().iter().map(|name| named_file(problem, path, name)))
            .collect::<Result<_, _>>()?,
        visible: NamePatterns::new(config.visible.all()).map_err(Error::at(path))?,
    };
    problem.groups = config.groups;
    GroupConfig::prepare(&mut problem.groups, problem.spec.as_ref()).map_err(Error::at(path))?;
    problem.warnings.extend(GroupConfig::circle_in(&problem.groups));
    problem.languages = with_absolute_libraries(config.languages, path);
    languages_with(&problem.languages, path)?;
    problem.url = config.url;
    problem.name = config.name.unwrap_or(std::mem::take(&mut problem.name));
    Ok(())
}

pub(super) fn lists_tests(path: &Path, text: &str) -> Result<bool, Error> {
    Ok(!parse::<Config>(path, text)?.tests.is_empty())
}

/// A warning if the file changes the verdicts of a package that could be uploaded as it is.
fn unknown_elsewhere(config: &Config) -> Option<String> {
    let keys = [
        ("time_limit", config.time_limit.is_some()),
        ("memory_limit", config.memory_limit.is_some()),
        ("output_limit", config.output_limit.is_some()),
        ("mode", config.mode.is_some()),
        ("tolerance", config.tolerance.is_some()),
        ("ignore_case", config.ignore_case.is_some()),
        ("accept", !config.accept.all().is_empty()),
        ("graders", !config.graders.all().is_empty()),
        ("checker", config.checker.is_some()),
        ("interactor", config.interactor.is_some()),
        ("input_file", config.input_file.is_some()),
        ("output_file", config.output_file.is_some()),
        ("optional_files", config.optional_files),
        ("[[groups]]", !config.groups.is_empty()),
    ];

    let set = Vec::from_iter(keys.iter().filter(|(_, is_set)| *is_set).map(|(key, _)| *key));
    (!set.is_empty()).then(|| {
        format!(
            "no other judge reads whorl.toml, which sets {}; upload what `whorl export` writes, and not this folder",
            set.join(", ")
        )
    })
}

/// Reads a spec from a file, or from the argument itself if that has a colon and names no file.
pub fn read_spec(argument: &str) -> Result<Spec, Error> {
    spec_from(Path::new(""), argument, Path::new("--spec"))
}

fn spec_from(folder: &Path, argument: &str, origin: &Path) -> Result<Spec, Error> {
    let path = folder.join(argument);
    if argument.contains([':', '{']) && !path.exists() {
        let in_spec = |error| Error::at(origin)(format!("in the spec, {error}"));
        return argument.parse().map_err(in_spec);
    }
    files::read_text(&path)?.parse().map_err(Error::at(&path))
}

#[derive(Default)]
pub struct Preferences {
    pub languages: Languages,
    /// The source that a received problem starts from.
    pub template: Option<PathBuf>,
}

impl Preferences {
    /// The defaults, if the file does not exist.
    pub fn read(path: &Path) -> Result<Self, Error> {
        #[derive(Deserialize, Default)]
        #[serde(default, deny_unknown_fields)]
        struct UserConfig {
            languages: toml::Table,
            template: Option<String>,
        }
        if !path.exists() {
            return Ok(Self::default());
        }
        let config: UserConfig = parse(path, &files::read_text(path)?)?;
        Ok(Self {
            languages: languages_with(&with_absolute_libraries(config.languages, path), path)?,
            template: config.template.map(|name| named_in(path, &name)),
        })
    }
}

fn languages_with(changes: &toml::Table, file: &Path) -> Result<Languages, Error> {
    let mut languages = Languages::default();
    let extended = languages.extend(changes).map_err(|error| with_suggestion(error.to_string()));
    extended.map_err(Error::at(file))?;
    Ok(languages)
}

fn with_absolute_libraries(mut languages: toml::Table, file: &Path) -> toml::Table {
    let lists =
        languages.iter_mut().filter_map(|(_, row)| row.get_mut("libraries")?.as_array_mut());
    for library in lists.flatten() {
        if let toml::Value::String(name) = library {
            *name = named_in(file, name).display().to_string();
        }
    }
    languages
}

/// The absolute path of what a file names, from its own folder or after `~/` from the home folder.
fn named_in(file: &Path, name: &str) -> PathBuf {
    let in_home = name.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    let path = in_home.unwrap_or_else(|| file.with_file_name(name));
    dunce::canonicalize(&path).or_else(|_| std::path::absolute(&path)).unwrap_or(path)
}

/// Its errors name the line, and the key that may be meant.
pub fn parse<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T, Error> {
    toml::from_str(text).map_err(|error| {
        let line = error.span().map(|span| {
            format!("line {}: ", text.as_bytes()[..span.start].split(|&byte| byte == b'\n').count())
        });
        Error::at(path)(line.unwrap_or_default() + &with_suggestion(error.message().to_owned()))
    })
}

/// Turns serde's "unknown field `x`, expected one of `a`, `b`" into a suggestion.
fn with_suggestion(message: String) -> String {
    let Some((before, after)) = message.split_once("unknown field ") else { return message };
    let mut names = after.split('`').skip(1).step_by(2);
    let unknown = names.next().unwrap_or_default();
    let known: Vec<_> = names.collect();
    let likeness = |name: &str| strsim::jaro_winkler(&unknown.to_lowercase(), name);
    let likest = known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    match likest.filter(|name| likeness(name) > 0.8) {
        Some(meant) => format!("{before}unknown key `{unknown}`; did you mean `{meant}`?"),
        None => format!("{before}unknown key `{unknown}`; the keys here are {}", known.join(", ")),
    }
}
