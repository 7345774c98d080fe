//! `whorl.toml`, and the flags that override it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use whorl_checker::{Comparison, Mode};
use whorl_core::Puzzle;
use whorl_judge::Convention;
use whorl_runner::{Languages, Source, Trust};
use whorl_spec::Spec;

use crate::golden::TestConfig;
use crate::groups::GroupConfig;
use crate::problem::{Tool, mebibytes, seconds};
use crate::{Error, Problem, files};

pub(crate) const FILE: &str = "whorl.toml";
const BUILTIN_PREFIX: &str = "builtin:";

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct Config {
    name: Option<String>,
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    output_limit: Option<f64>,
    mode: Option<String>,
    tolerance: Option<f64>,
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
    groups: Vec<GroupConfig>,
    tests: Vec<TestConfig>,
    languages: toml::Table,
}

/// Settings that take the place of a problem's own.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Overrides {
    /// CPU time for each test.
    pub time_limit: Option<Duration>,
    /// In MiB.
    pub memory_limit: Option<u64>,
    /// In MiB.
    pub output_limit: Option<u64>,
    /// How outputs are compared.
    pub mode: Option<Mode>,
    /// The error allowed in decimals.
    pub tolerance: Option<f64>,
    /// A checker's source.
    pub checker: Option<PathBuf>,
    /// An interactor's source.
    pub interactor: Option<PathBuf>,
    /// That of the checker and the interactor; testlib's if they are given here and this is not.
    pub convention: Option<Convention>,
    /// The input's spec.
    pub spec: Option<Spec>,
    /// The width of diffs.
    pub width: Option<usize>,
}

impl Problem {
    /// Changes the settings that `overrides` has.
    pub fn apply(&mut self, overrides: Overrides) -> Result<(), Error> {
        overrides.time_limit.into_iter().for_each(|limit| self.set_time_limit(limit));
        let limits = &mut self.rules.limits;
        limits.memory_mib = overrides.memory_limit.unwrap_or(limits.memory_mib);
        limits.output_bytes = overrides
            .output_limit
            .map_or(limits.output_bytes, |limit| limit.saturating_mul(1 << 20));
        if overrides.checker.is_some() || overrides.interactor.is_some() {
            let keeps_tool = overrides.interactor.is_none() && self.interactor.is_some();
            if !keeps_tool {
                self.rules.convention = Convention::default();
            }
            self.checkers = overrides.checker.map(|path| self.tool(path)).into_iter().collect();
            self.interactor =
                overrides.interactor.map(|path| self.tool(path)).or(self.interactor.take());
        }
        self.rules.convention = overrides.convention.unwrap_or(self.rules.convention);
        if (overrides.mode.is_some() || overrides.tolerance.is_some())
            && (!self.checkers.is_empty() || self.interactor.is_some())
        {
            self.warnings.push("the mode and the tolerance have no effect, since a checker or an interactor decides".to_owned());
        }
        self.mode = overrides.mode.or(self.mode);
        self.tolerance =
            overrides.tolerance.or(self.tolerance.filter(|_| overrides.mode != Some(Mode::Exact)));
        self.rules.comparison = self.overridden(self.rules.comparison)?;
        self.rules.width = overrides.width.unwrap_or(self.rules.width);
        self.spec = overrides.spec.or(self.spec.take());
        Ok(())
    }

    pub(crate) fn overridden(&self, comparison: Comparison) -> Result<Comparison, Error> {
        let comparison = self.mode.map_or(comparison, |mode| comparison.with_mode(mode));
        Ok(self
            .tolerance
            .map_or(Ok(comparison), |tolerance| comparison.with_tolerance(tolerance))?)
    }

    /// The program that a key of `file` names, as a path or as `builtin:NAME`.
    pub(crate) fn named_tool(&self, file: &Path, name: &str, trust: Trust) -> Result<Tool, Error> {
        if let Some(name) = name.strip_prefix(BUILTIN_PREFIX) {
            return Puzzle::from_name(name)
                .map(Tool::Builtin)
                .ok_or_else(|| Error::at(file)(format!("`{name}` is not a built-in problem")));
        }
        let path = self.named_file(file, name)?;
        Ok(Tool::Source(if trust == Trust::Trusted {
            self.tool(path)
        } else {
            Source::new(path, trust)
        }))
    }

    fn named_file(&self, file: &Path, name: &str) -> Result<PathBuf, Error> {
        Some(self.root.join(name))
            .filter(|path| path.exists())
            .ok_or_else(|| Error::at(file)(format!("it names `{name}`, which does not exist")))
    }
}

pub(crate) fn read(problem: &mut Problem, path: &Path, text: &str) -> Result<(), Error> {
    let config: Config = parse(path, text)?;
    let convention = match config.convention.map(|name| name.to_lowercase()).as_deref() {
        None => None,
        Some("testlib") => Some(Convention::Testlib),
        Some("icpc") => Some(Convention::Icpc),
        Some(other) => {
            return Err(Error::at(path)(format!(
                "`convention` is \"testlib\" or \"icpc\", not \"{other}\""
            )));
        }
    };
    let overrides = Overrides {
        time_limit: config
            .time_limit
            .map(|limit| seconds(path, "time_limit", limit))
            .transpose()?,
        memory_limit: config
            .memory_limit
            .map(|limit| mebibytes(path, "memory_limit", limit))
            .transpose()?,
        output_limit: config
            .output_limit
            .map(|limit| mebibytes(path, "output_limit", limit))
            .transpose()?,
        mode: config.mode.map(|mode| mode.parse()).transpose().map_err(Error::at(path))?,
        tolerance: config.tolerance,
        checker: config.checker.map(|name| problem.named_file(path, &name)).transpose()?,
        interactor: config.interactor.map(|name| problem.named_file(path, &name)).transpose()?,
        spec: config.spec.map(|spec| spec_from(&problem.root, &spec, path)).transpose()?,
        convention,
        width: None,
    };
    if overrides.checker.is_some() {
        problem.warnings.retain(|warning| !warning.contains("`checker`"));
    }
    problem.apply(overrides).map_err(Error::at(path))?;
    if let Some(limit) = config.checker_time_limit {
        problem.rules.checker_time = seconds(path, "checker_time_limit", limit)?;
    }
    if let Some(name) = config.validator {
        let validator = problem.tool(problem.named_file(path, &name)?);
        problem.validators.push((validator, convention.unwrap_or_default()));
    }
    if let Some(name) = config.reference {
        problem.reference = Some(problem.named_tool(path, &name, Trust::Confined)?);
    }
    problem.generator =
        config.generator.map(|name| problem.named_tool(path, &name, Trust::Trusted)).transpose()?;
    let rules = &mut problem.rules;
    rules.input_file = stream_name(path, config.input_file)?.or(rules.input_file.take());
    rules.output_file = stream_name(path, config.output_file)?.or(rules.output_file.take());
    if !config.tests.is_empty() {
        problem.recipes = TestConfig::recipes(&config.tests, problem, path)?;
    }
    config
        .groups
        .iter()
        .try_for_each(|group| group.check(&config.groups).map_err(Error::at(path)))?;
    Languages::default()
        .extend(&config.languages)
        .map_err(|error| Error::at(path)(with_suggestion(error.to_string())))?;
    (problem.groups, problem.languages) = (config.groups, config.languages);
    problem.name = config.name.unwrap_or(std::mem::take(&mut problem.name));
    Ok(())
}

/// The name of a file that a solution reads or writes in its scratch folder.
pub(crate) fn stream_name(file: &Path, name: Option<String>) -> Result<Option<String>, Error> {
    match name.as_deref().map(str::trim) {
        None | Some("") => Ok(None),
        Some(name) if name.contains(['/', '\0']) || name.starts_with('.') => {
            Err(Error::at(file)(format!("`{name}` must be a plain file name")))
        }
        Some(name) => Ok(Some(name.to_owned())),
    }
}

/// Reads a spec from a file, or from the argument itself if that has a colon and names no file.
pub fn read_spec(argument: &str) -> Result<Spec, Error> {
    spec_from(Path::new(""), argument, Path::new("--spec"))
}

fn spec_from(folder: &Path, argument: &str, origin: &Path) -> Result<Spec, Error> {
    let path = folder.join(argument);
    if argument.contains([':', '{']) && !path.exists() {
        return argument
            .parse()
            .map_err(|error| Error::at(origin)(format!("in the spec, {error}")));
    }
    files::read_text(&path)?.parse().map_err(Error::at(&path))
}

/// The built-in languages with the changes in a user's configuration file, if that exists.
pub fn read_languages(path: &Path) -> Result<Languages, Error> {
    #[derive(Deserialize, Default)]
    #[serde(default, deny_unknown_fields)]
    struct UserConfig {
        languages: toml::Table,
    }
    let mut languages = Languages::default();
    if path.exists() {
        let config: UserConfig = parse(path, &files::read_text(path)?)?;
        languages
            .extend(&config.languages)
            .map_err(|error| Error::at(path)(with_suggestion(error.to_string())))?;
    }
    Ok(languages)
}

fn parse<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T, Error> {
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
    match known
        .iter()
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
        .filter(|name| likeness(name) > 0.8)
    {
        Some(meant) => format!("{before}unknown key `{unknown}`; did you mean `{meant}`?"),
        None => format!("{before}unknown key `{unknown}`; the keys here are {}", known.join(", ")),
    }
}
