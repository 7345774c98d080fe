//! Hydro's `config.yaml`: the limits and the jury's programs.

mod subtasks;

use std::path::{Path, PathBuf};
use std::time::Duration;

use whorl_checker::{Comparison, Mode};
use whorl_judge::{Convention, Passes};
use whorl_runner::{Source, is_header};

use super::values::{list_tests, mebibytes, seconds};
use super::yaml::Yaml;
use crate::description::Grader;
use crate::{Error, Problem, files};

const KEYS: &str = "type time memory filename checker_type checker interactor validator multi_pass
    cases subtasks user_extra_files judge_extra_files detail score target subType";
const UNREAD_KEYS: [&str; 4] = ["langs", "time_limit_rate", "memory_limit_rate", "redirect"];
const USUAL_TIME: Duration = Duration::from_secs(1);
const LEAST_LIKELY_TIME: Duration = Duration::from_millis(20);
const USUAL_MEMORY_MIB: u64 = 256;
const KIB: f64 = 1.0 / 1024.0;
const TIME_UNITS: [(&str, f64); 4] = [("ms", 1.0), ("us", 0.001), ("s", 1000.0), ("m", 1.0)];
const SIZE_UNITS: [(&str, f64); 6] =
    [("kb", KIB), ("k", KIB), ("mb", 1.0), ("m", 1.0), ("gb", 1024.0), ("g", 1024.0)];

/// Whether a folder is a problem as Hydro exports one. It has a `problem.yaml`, as an ICPC package has.
pub(super) fn is_export(root: &Path) -> bool {
    let has = |name: &str| root.join(name).exists();
    has("problem.yaml") && has("testdata") && !has("data")
}

/// Many tools have a file of this name.
pub(super) fn is_own(yaml: &Yaml) -> bool {
    ["time", "memory", "subtasks", "cases", "checker_type", "interactor", "filename"]
        .iter()
        .any(|key| yaml.has_key(key))
}

pub(super) fn read(problem: &mut Problem, yaml: &Yaml) -> Result<(), Error> {
    let folder = yaml.file().with_file_name("");
    problem.warnings.extend(yaml.unknown_keys(&format!("{KEYS} {}", UNREAD_KEYS.join(" "))));
    for key in UNREAD_KEYS.iter().filter(|key| yaml.get(key).is_some()) {
        let unread = format!("{}: `{key}` is not read", yaml.file().display());
        if *key == "langs" {
            problem.warnings.push(unread);
        } else {
            problem.passed_over.unread_settings.push(unread);
        }
    }

    problem.jury.checkers.clear();
    match yaml.text_at("type").unwrap_or_default().to_lowercase().as_str() {
        "" | "default" => read_checker(problem, yaml, &folder)?,
        "interactive" => {
            let lacking = || Error::at(yaml.file())("an interactive problem needs an `interactor`");
            problem.jury.interactor =
                Some(program(problem, yaml, "interactor", &folder)?.ok_or_else(lacking)?);
        }
        _ => return unsupported(yaml, "a `type` other than default and interactive"),
    }

    if let Some(most) = yaml.number_at("multi_pass")?.filter(|most| *most > 1.0) {
        if problem.rules.convention != Convention::Icpc {
            return unsupported(yaml, "multi-pass judging by a testlib program");
        }
        problem.rules.passes = Passes::OnRequest(most.min(20.0) as u32);
    }

    if let Some(validator) = program(problem, yaml, "validator", &folder)? {
        problem.jury.validators.push((validator, Convention::Testlib));
    }

    if let Some(stem) = files::stream_name(yaml.file(), yaml.text_at("filename"))? {
        problem.rules.input_file = Some(format!("{stem}.in"));
        problem.rules.output_file = Some(format!("{stem}.out"));
    }

    for path in extra_files(yaml, "user_extra_files", &folder)? {
        if is_header(&path) {
            problem.jury.graders.push(Grader { path, languages: vec!["c", "cpp"] });
        } else {
            let unread = format!("{} is not given to the solutions", path.display());
            problem.passed_over.unread_settings.push(unread);
        }
    }

    extra_files(yaml, "judge_extra_files", &folder)?;
    let limits = Limits { time: USUAL_TIME, memory_mib: USUAL_MEMORY_MIB }.with(yaml)?;
    let suite = subtasks::suite(yaml, &folder, limits, &mut problem.warnings)?;
    let least = suite.tests.iter().filter_map(|test| test.options.time_limit).min();
    if let Some(least) = least.filter(|least| *least < LEAST_LIKELY_TIME) {
        problem.warnings.push(format!(
            "a test's time limit is {0} ms, since Hydro reads a bare number so; for seconds, write `time: {0}s`",
            least.as_millis()
        ));
    }
    list_tests(problem, suite, limits.time, limits.memory_mib);
    Ok(())
}

fn unsupported<T>(yaml: &Yaml, feature: &'static str) -> Result<T, Error> {
    Err(Error::unsupported(yaml.file(), feature))
}

fn read_checker(problem: &mut Problem, yaml: &Yaml, folder: &Path) -> Result<(), Error> {
    let kind = yaml.text_at("checker_type").unwrap_or_default().to_lowercase();
    problem.rules.convention = match kind.as_str() {
        "" | "default" => return Ok(()),
        "strict" => {
            problem.rules.comparison = Comparison::new(Mode::Exact);
            return Ok(());
        }
        "testlib" => Convention::Testlib,
        "kattis" => Convention::Icpc,
        _ => {
            let feature = "a `checker_type` other than default, strict, testlib and kattis";
            return unsupported(yaml, feature);
        }
    };

    // A name without an extension stands for one of testlib's own checkers, which Hydro has.
    if let Some(name) = file_named(yaml, "checker").filter(|name| !name.contains('.')) {
        let tokens = Comparison::new(Mode::Tokens);
        problem.rules.comparison = match &*name {
            "wcmp" | "ncmp" | "icmp" | "hcmp" => tokens,
            "yesno" | "nyesno" => tokens.ignoring_case(true)?,
            // These take an integer for a real number too, as the ICPC's validator does.
            "rcmp4" => Comparison::icpc(&["float_tolerance", "1e-4"])?,
            "rcmp6" => Comparison::icpc(&["float_tolerance", "1e-6"])?,
            "rcmp9" => Comparison::icpc(&["float_tolerance", "1e-9"])?,
            _ => {
                let reason = "names a checker of Hydro's; put its source here, and name that";
                return Err(yaml.error_at("checker", reason));
            }
        };
        return Ok(());
    }

    let lacking = || Error::at(yaml.file())("this `checker_type` needs a `checker`");
    problem.jury.checkers.push(program(problem, yaml, "checker", folder)?.ok_or_else(lacking)?);
    Ok(())
}

/// A program is named by its file, or by `file` and `lang`.
fn file_named(yaml: &Yaml, key: &str) -> Option<String> {
    yaml.text_at(key).or_else(|| yaml.get(key)?.text_at("file"))
}

fn program(
    problem: &Problem,
    yaml: &Yaml,
    key: &str,
    folder: &Path,
) -> Result<Option<Source>, Error> {
    let Some(name) = file_named(yaml, key) else { return Ok(None) };
    Ok(Some(problem.tool(existing_file(yaml, key, folder, &name)?)))
}

fn existing_file(yaml: &Yaml, key: &str, folder: &Path, name: &str) -> Result<PathBuf, Error> {
    let path = files::inside(folder, name)?;
    if !path.is_file() {
        return Err(yaml.error_at(key, &format!("names `{name}`, which does not exist")));
    }
    Ok(path)
}

fn extra_files(yaml: &Yaml, key: &str, folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let names = Vec::from_iter(yaml.items_at(key)?.iter().filter_map(Yaml::text));
    if names.iter().any(|name| name == "compile.sh" || name == "execute.sh") {
        return unsupported(yaml, "a compile.sh or an execute.sh");
    }
    names.iter().map(|name| files::inside(folder, name)).collect()
}

#[derive(Clone, Copy)]
struct Limits {
    time: Duration,
    memory_mib: u64,
}

impl Limits {
    /// With those that a subtask or a case states.
    fn with(mut self, yaml: &Yaml) -> Result<Self, Error> {
        if let Some(time) = amount(yaml, "time", &TIME_UNITS)? {
            self.time = seconds(yaml.file(), "time", time / 1000.0)?;
        }

        if let Some(memory) = amount(yaml, "memory", &SIZE_UNITS)? {
            self.memory_mib = mebibytes(yaml.file(), "memory", memory.ceil())?;
        }
        Ok(self)
    }
}

/// In milliseconds or MiB, which a whole number without a unit counts. As a time, `1.5` is seconds
/// if it is quoted and milliseconds if not, so it is refused.
fn amount(yaml: &Yaml, key: &str, units: &[(&str, f64)]) -> Result<Option<f64>, Error> {
    let Some(text) = yaml.text_at(key).map(|text| text.to_lowercase()) else { return Ok(None) };
    let with_unit = |(unit, factor): &(&str, f64)| {
        Some(text.strip_suffix(unit)?.trim().parse::<f64>().ok()? * factor)
    };
    let amount =
        units.iter().find_map(with_unit).or_else(|| text.parse::<u32>().ok().map(f64::from));
    let amount = amount.ok_or_else(|| {
        yaml.error_at(key, "must be a number with its unit, such as 1500ms or 256m")
    })?;
    Ok((amount != 0.0).then_some(amount))
}
