//! ICPC packages: `problem.yaml` and the programs beside it. The legacy and 2025-09 formats are
//! read together, since real packages mix them.

mod data;
mod scoring;
mod submissions;
mod yaml;

use std::path::{Path, PathBuf};
use std::time::Duration;

pub(crate) use data::{inputs, suite};
use whorl_checker::Comparison;
use whorl_judge::Convention;
use whorl_runner::Source;
use yaml::Yaml;

use crate::problem::{Format, mebibytes, seconds};
use crate::time_limit::Derivation;
use crate::{Error, Problem, expectation, files};

/// What is needed later, to read the tests and to prepare submissions.
#[derive(Debug, Default)]
pub(crate) struct Package {
    pub constants: Vec<(String, String)>,
    modern: bool,
    scored: bool,
    /// Legacy flags for every test.
    validator_flags: Vec<String>,
    /// Empty allows all.
    languages: Vec<String>,
}

pub(crate) fn is_package(root: &Path) -> bool {
    ["problem.yaml", "domjudge-problem.ini", ".timelimit", "data/secret"]
        .iter()
        .any(|sign| root.join(sign).exists())
        && root.join("data").is_dir()
        || root.join("problem.yaml").is_file()
}

pub(crate) fn read(problem: &mut Problem) -> Result<(), Error> {
    let root = problem.root.clone();
    let yaml = Yaml::read(&root.join("problem.yaml"))?;
    let version =
        yaml.get("problem_format_version").and_then(|version| version.text()).unwrap_or_default();
    let modern = !(version.is_empty() || version.starts_with("legacy"));
    if modern && !version.starts_with("2023-07") && !version.starts_with("2025-09") {
        return Err(Error::at(yaml.file())(format!(
            "format version `{version}` is not known; legacy and 2025-09 are"
        )));
    }
    let kinds =
        [yaml.words_at("type")?, yaml.words_at("validation")?].concat().join(" ").to_lowercase();
    let is = |kind: &str| kinds.split(' ').any(|word| word == kind);
    for (kind, feature) in
        [("multi-pass", "multi-pass judging"), ("submit-answer", "the submit-answer type")]
    {
        if is(kind) {
            return Err(Error::Unsupported { path: yaml.file().to_owned(), feature });
        }
    }
    let known = ["", "pass-fail", "scoring", "interactive", "default", "custom", "score"];
    if let Some(unknown) = kinds.split(' ').find(|word| !known.contains(word)) {
        return Err(Error::at(yaml.file())(format!(
            "`{unknown}` is not a known type or kind of validation"
        )));
    }
    let constant =
        |(name, value): (String, Yaml)| Some((name, value.get("value").unwrap_or(value).text()?));
    let mut languages = yaml.words_at("languages")?;
    languages.retain(|language| language != "all");
    let package = Package {
        constants: yaml
            .get("constants")
            .iter()
            .flat_map(Yaml::entries)
            .filter_map(constant)
            .collect(),
        scored: is("scoring"),
        validator_flags: yaml.words_at("validator_flags")?,
        modern,
        languages,
    };
    let custom = is("custom")
        || is("interactive")
        || root.join("output_validator").is_dir()
        || (modern && root.join("output_validators").is_dir());
    if !custom {
        problem.rules.comparison =
            Comparison::icpc(&package.validator_flags).map_err(Error::at(yaml.file()))?;
    }
    problem.format = Format::Icpc(package);
    problem.rules.convention = Convention::Icpc;
    if custom {
        read_output_validators(problem, is("interactive"))?;
    } else if !files::entries(&root.join("output_validators"))?.is_empty() {
        problem.warnings.push(
            "output_validators/ is not used, since problem.yaml does not say `validation: custom`"
                .to_owned(),
        );
    }
    for path in [
        files::entries(&root.join("input_validators"))?,
        files::entries(&root.join("input_format_validators"))?,
    ]
    .concat()
    {
        if !is_header(&path) {
            problem.validators.push((tool(problem, path), Convention::Icpc));
        }
    }
    read_limits(problem, &yaml, modern)?;
    problem.submissions = submissions::read(&root, modern)?;
    Ok(())
}

fn is_header(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "h" || extension == "hpp")
}

fn tool(problem: &Problem, path: PathBuf) -> Source {
    let mut source = problem.tool(path);
    source.language = expectation::asks_for_python2(&source.path).then(|| "python2".to_owned());
    source
}

fn read_output_validators(problem: &mut Problem, interactive: bool) -> Result<(), Error> {
    let single = problem.root.join("output_validator");
    let mut paths = match &files::entries(&single)?[..] {
        [] => files::entries(&problem.root.join("output_validators"))?,
        [only] => vec![if only.is_dir() { only.clone() } else { single }],
        _ => vec![single],
    };
    paths.retain(|path| !is_header(path));
    let mut programs: Vec<_> = paths.into_iter().map(|path| tool(problem, path)).collect();
    if programs.is_empty() || (interactive && programs.len() > 1) {
        return Err(Error::at(&problem.root)(format!(
            "problem.yaml calls for an output validator, and the package has {}",
            programs.len()
        )));
    }
    problem.interactor = programs.pop_if(|_| interactive);
    problem.checkers = programs;
    Ok(())
}

fn read_limits(problem: &mut Problem, yaml: &Yaml, modern: bool) -> Result<(), Error> {
    let (file, limits) = (yaml.file(), yaml.get("limits").unwrap_or_default());
    let number =
        |key: &str, usual: f64| limits.number_at(key).map(|number| number.unwrap_or(usual));
    problem.rules.limits.memory_mib = mebibytes(file, "memory", number("memory", 2048.0)?)?;
    problem.rules.limits.output_bytes = mebibytes(file, "output", number("output", 8.0)?)? << 20;
    problem.rules.checker_time =
        seconds(file, "validation_time", number("validation_time", 60.0)?)?;
    let multiplier =
        limits.get("time_multipliers").unwrap_or_default().number_at("ac_to_time_limit")?;
    problem.derivation = Some(Derivation {
        multiplier: multiplier
            .unwrap_or(number("time_multiplier", if modern { 2.0 } else { 5.0 })?)
            .clamp(1.0, 1000.0),
        resolution: seconds(file, "time_resolution", number("time_resolution", 1.0)?)?,
    });
    let stated = limits
        .number_at("time_limit")?
        .map(|limit| seconds(file, "time_limit", limit))
        .transpose()?;
    stated
        .or(domjudge_time_limit(&problem.root)?)
        .into_iter()
        .for_each(|limit| problem.set_time_limit(limit));
    Ok(())
}

/// In DOMjudge's own order: its ini file, then `.timelimit`.
fn domjudge_time_limit(root: &Path) -> Result<Option<Duration>, Error> {
    for path in ["domjudge-problem.ini", ".timelimit"]
        .map(|name| root.join(name))
        .iter()
        .filter(|path| path.is_file())
    {
        let text = files::read_text(path)?;
        let in_ini = text
            .lines()
            .filter_map(|line| line.split_once('='))
            .find(|(key, _)| key.trim().eq_ignore_ascii_case("timelimit"));
        if let Some(value) =
            if path.ends_with(".timelimit") { Some(&*text) } else { in_ini.map(|(_, value)| value) }
        {
            let value = value.trim().trim_matches(['\'', '"']);
            let limit = value.parse().map_err(|_| {
                Error::at(path)(format!(
                    "the time limit `{value}` is not a number of seconds, such as 1.5"
                ))
            })?;
            return seconds(path, "timelimit", limit).map(Some);
        }
    }
    Ok(None)
}

impl Package {
    /// Gives a submission the package's included code and constants.
    pub(crate) fn equip(
        &self,
        root: &Path,
        source: &mut Source,
        language: &str,
    ) -> Result<(), Error> {
        let code = if language == "python" || language == "pypy" { "python3" } else { language };
        if !self.languages.is_empty() && !self.languages.iter().any(|allowed| allowed == code) {
            return Err(Error::at(&source.path)(format!(
                "the problem allows only these languages: {}",
                self.languages.join(", ")
            )));
        }
        source.overlay = [code, "default"]
            .map(|name| root.join("include").join(name))
            .into_iter()
            .find(|folder| folder.is_dir());
        source.constants.clone_from(&self.constants);
        Ok(())
    }
}
