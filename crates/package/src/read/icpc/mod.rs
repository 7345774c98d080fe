//! ICPC packages: `problem.yaml` and the programs beside it. The legacy and 2025-09 formats are
//! read together, since real packages mix them.

mod data;
mod folder;
mod generators;
mod legacy_scoring;
mod limits;
mod modern_scoring;
mod settings;
mod submissions;
mod validator_tests;

use std::path::{Path, PathBuf};

pub(super) use data::suite;
pub use data::{Expected, GROUP_FILES, icpc_options_at};
pub use validator_tests::{ValidatorTest, validator_tests};
use whorl_judge::Convention;
use whorl_runner::{Source, is_header};

use super::misnamed::near_misses;
use super::plain::possible_checkers;
use super::submissions::asks_for_python2;
use crate::description::{Format, IcpcPackage};
use crate::read::yaml::Yaml;
use crate::{Error, Problem, files};

const KEYS: &str = "problem_format_version type name uuid version credits author source source_url
    license rights_owner embargo_until keywords limits languages allow_file_writing constants
    validation validator_flags grading scoring";
const KINDS: [&str; 7] =
    ["pass-fail", "scoring", "interactive", "multi-pass", "default", "custom", "score"];
/// Parts of a package that only BAPCtools knows.
const NOT_VERIFIED: [&str; 3] =
    ["answer_validators", "data/invalid_answer", "data/testing_tool_test"];

pub(super) fn is_package(root: &Path) -> bool {
    let has = |name: &str| root.join(name).exists();
    let has_other_sign = ["domjudge-problem.ini", ".timelimit", "data/secret"].into_iter().any(has);
    root.join("problem.yaml").is_file() || (has_other_sign && root.join("data").is_dir())
}

pub(super) fn read(problem: &mut Problem) -> Result<(), Error> {
    let root = problem.root.clone();
    let yaml = Yaml::read(&root.join("problem.yaml"), &[])?;
    problem.warnings.extend(yaml.unknown_keys(KEYS));
    let version = yaml.text_at("problem_format_version").unwrap_or_default();
    let is_modern = !(version.is_empty() || version.starts_with("legacy"));
    let is_final = version.starts_with("2025-09");
    if is_modern && !is_final && !version.starts_with("2023-07") {
        return Err(Error::at(yaml.file())(format!(
            "format version `{version}` is not known; legacy and 2025-09 are"
        )));
    }

    let kinds = kinds(&yaml)?;
    let is = |kind: &str| kinds.iter().any(|word| word == kind);
    let has_own_validator = is("custom")
        || is("interactive")
        || is("multi-pass")
        || root.join("output_validator").is_dir()
        || (is_modern && root.join("output_validators").is_dir());
    let mut package = IcpcPackage {
        constants: constants(&yaml)?,
        is_modern,
        is_scored: is("scoring"),
        validator_scores: has_own_validator && (is("score") || is_modern),
        lower_is_better: lower_is_better(&yaml)?,
        validator_flags: yaml.words_at("validator_flags")?,
        languages: yaml.words_at("languages")?,
        ..IcpcPackage::default()
    };
    package.languages.retain(|language| language != "all");

    limits::read(problem, &mut package, &yaml)?;
    if is("multi-pass") {
        problem.rules.passes = limits::passes(&yaml)?;
    }
    problem.rules.limits.errors_are_output = is_final;
    problem.rules.limits.read_only = match yaml.get("allow_file_writing") {
        Some(allowed) => !allowed.truth()?,
        None => is_final,
    };

    problem.rules.convention = Convention::Icpc;
    if !has_own_validator {
        problem.rules.comparison = settings::comparison(&package, &package.validator_flags)
            .map_err(Error::at(yaml.file()))?;
    }
    problem.format = Format::Icpc(package);

    if has_own_validator {
        read_output_validators(problem, is("interactive"))?;
    } else if !files::entries(&root.join("output_validators"))?.is_empty() {
        problem.warnings.push(
            "output_validators/ is not used, since problem.yaml does not say `validation: custom`"
                .to_owned(),
        );
    }

    for folder in ["input_validators", "input_format_validators"] {
        for mut validator in programs_in(problem, folder)? {
            validator.has_files_at_hand = true;
            problem.jury.validators.push((validator, Convention::Icpc));
        }
    }
    submissions::read(problem, is_modern)?;

    if root.join("static_validator").exists() {
        problem.passed_over.unread_settings.push(format!(
            "{} is not run, and may reject a submission or give it points",
            root.join("static_validator").display()
        ));
    }
    let folders =
        ["output_validator", "output_validators", "input_validators", "include", "submissions"];
    problem.warnings.extend(near_misses(&root, &folders));
    problem.warnings.extend(near_misses(&root.join("submissions"), &["submissions.yaml"]));
    for name in GROUP_FILES.into_iter().filter(|name| root.join(name).exists()) {
        let path = root.join(name);
        problem.warnings.push(format!("{} is not read; its place is within data/", path.display()));
    }

    problem.passed_over.possible_checkers = possible_checkers(&root)?;
    for name in NOT_VERIFIED.iter().filter(|name| root.join(name).is_dir()) {
        problem.passed_over.unverified.push(format!("{name}/ is not checked"));
    }
    generators::read(problem);
    Ok(())
}

/// The words of `type` and `validation`.
fn kinds(yaml: &Yaml) -> Result<Vec<String>, Error> {
    let text = [yaml.words_at("type")?, yaml.words_at("validation")?].concat().join(" ");
    let checked = |word: &str| match word {
        "submit-answer" => Err(Error::unsupported(yaml.file(), "the submit-answer type")),
        _ if KINDS.contains(&word) => Ok(word.to_owned()),
        _ => Err(Error::at(yaml.file())(format!(
            "`{word}` is not a known type or kind of validation"
        ))),
    };
    text.to_lowercase().split_whitespace().map(checked).collect()
}

fn constants(yaml: &Yaml) -> Result<Vec<(String, String)>, Error> {
    let mut constants = Vec::new();
    for (name, constant) in yaml.get("constants").unwrap_or_default().entries() {
        let value = constant.text().or(constant.text_at("value"));
        let value =
            value.ok_or_else(|| constant.error("must be a number, a string, or have a `value`"))?;
        for (variant, form) in constant.entries() {
            constants.extend(form.text().map(|text| (format!("{name}.{variant}"), text)));
        }
        constants.extend([(format!("{name}.value"), value.clone()), (name, value)]);
    }
    Ok(constants)
}

/// Drafts of the format called the key `scoring`.
fn lower_is_better(yaml: &Yaml) -> Result<bool, Error> {
    let objective = ["grading", "scoring"].iter().find_map(|key| yaml.get(key)?.get("objective"));
    objective.map_or(Ok(false), |objective| Ok(objective.one_of(&["max", "min"])? == 1))
}

/// Whether the format allows a name. It has a judge act as if other files were not there.
fn is_allowed_name(path: &Path, warnings: &mut Vec<String>) -> bool {
    let name = files::name_of(path);
    // The format's own table of languages lists this extension.
    let mut letters = name.strip_suffix(".c++").unwrap_or(&name).chars();
    let is_allowed = !name.starts_with('-')
        && letters.all(|letter| letter.is_ascii_alphanumeric() || "_.-".contains(letter));
    if !is_allowed {
        warnings.push(format!(
            "{} is ignored: the format allows only letters, digits and _.- in a name, and no - at its start",
            path.display()
        ));
    }
    is_allowed
}

fn tool(problem: &Problem, path: PathBuf) -> Source {
    let mut source = problem.tool(path);
    source.language = asks_for_python2(&source.path).then(|| "python2".to_owned());
    source
}

fn programs_in(problem: &mut Problem, folder: &str) -> Result<Vec<Source>, Error> {
    let mut paths = files::entries(&problem.root.join(folder))?;
    paths.retain(|path| !is_header(path) && is_allowed_name(path, &mut problem.warnings));
    Ok(paths.into_iter().map(|path| tool(problem, path)).collect())
}

fn read_output_validators(problem: &mut Problem, is_interactive: bool) -> Result<(), Error> {
    let single = problem.root.join("output_validator");
    let mut programs = match &files::entries(&single)?[..] {
        [] => programs_in(problem, "output_validators")?,
        [only] if only.is_dir() => vec![tool(problem, only.clone())],
        _ => vec![tool(problem, single)],
    };
    if programs.is_empty() || ((is_interactive || problem.needs_no_answers()) && programs.len() > 1)
    {
        return Err(Error::at(&problem.root)(format!(
            "problem.yaml calls for an output validator, and the package has {}",
            programs.len()
        )));
    }

    if is_interactive {
        problem.jury.interactor = programs.pop();
    }
    problem.jury.checkers = programs;
    Ok(())
}
