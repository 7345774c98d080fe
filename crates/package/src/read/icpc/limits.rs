//! The `limits` of `problem.yaml`, and DOMjudge's files for the time limit.

use std::path::Path;
use std::time::Duration;

use crate::description::{Derivation, IcpcPackage, Margins};
use crate::read::values::{mebibytes, seconds};
use crate::read::yaml::Yaml;
use crate::{Error, Problem, files};
use whorl_judge::Passes;

const KEYS: &str = "time_limit time_resolution time_multiplier time_multipliers time_safety_margin
    memory output code compilation_time compilation_memory
    validation_time validation_memory validation_output validation_passes";
const MULTIPLIER_KEYS: &str = "ac_to_time_limit time_limit_to_tle";
const MAX_PASSES: u32 = 10_000;
const INI: &str = "domjudge-problem.ini";

pub(super) fn read(
    problem: &mut Problem,
    package: &mut IcpcPackage,
    yaml: &Yaml,
) -> Result<(), Error> {
    let limits = yaml.get("limits").unwrap_or_default();
    if limits.words().is_ok_and(|words| !words.is_empty()) {
        return Err(limits.error("must hold keys with values"));
    }
    let multipliers = limits.get("time_multipliers").unwrap_or_default();
    problem.warnings.extend(limits.unknown_keys(KEYS));
    problem.warnings.extend(multipliers.unknown_keys(MULTIPLIER_KEYS));
    let time = |key: &str| {
        limits.number_at(key)?.map(|value| seconds(yaml.file(), key, value)).transpose()
    };
    let size = |key: &str| {
        limits.number_at(key)?.map(|value| mebibytes(yaml.file(), key, value)).transpose()
    };

    let rules = &mut problem.rules;
    rules.limits.memory_mib = size("memory")?.unwrap_or(2048);
    rules.limits.output_bytes = size("output")?.unwrap_or(8) << 20;
    rules.checker_time = time("validation_time")?.unwrap_or(Duration::from_secs(60));
    // The format promises these two at the least.
    rules.checker_memory_mib =
        rules.checker_memory_mib.max(size("validation_memory")?.unwrap_or(0));
    package.compile_memory_mib = size("compilation_memory")?.map(|stated| stated.max(2048));
    package.compile_time = time("compilation_time")?;
    package.max_code_bytes = limits.number_at("code")?.map(|kib| (kib * 1024.0) as u64);

    let multiplier =
        multipliers.number_at("ac_to_time_limit")?.or(limits.number_at("time_multiplier")?);
    let usual_multiplier = if package.is_modern { 2.0 } else { 5.0 };
    let safety =
        multipliers.number_at("time_limit_to_tle")?.or(limits.number_at("time_safety_margin")?);
    let usual_safety = if package.is_modern { 1.5 } else { 2.0 };
    problem.margins = Margins {
        above_accepted: multiplier.unwrap_or(usual_multiplier).clamp(1.0, 1000.0),
        below_too_slow: safety.unwrap_or(usual_safety).clamp(1.0, 1000.0),
    };
    problem.derivation = Some(Derivation {
        multiplier: problem.margins.above_accepted,
        resolution: time("time_resolution")?.unwrap_or(Duration::from_secs(1)),
    });
    if let Some(limit) = time("time_limit")?.or(domjudge_time_limit(&problem.root)?) {
        problem.set_time_limit(limit);
    }
    let ini = problem.root.join(INI);
    for key in ["special_run", "special_compare"] {
        if ini_value(&ini, key)?.is_some_and(|value| !value.is_empty()) {
            problem.passed_over.unread_settings.push(format!(
                "{}: `{key}` names a program in a DOMjudge installation, and is not read",
                ini.display()
            ));
        }
    }
    Ok(())
}

pub(super) fn passes(yaml: &Yaml) -> Result<Passes, Error> {
    let stated = yaml.get("limits").and_then(|limits| limits.get("validation_passes"));
    let Some(stated) = stated else { return Ok(Passes::OnRequest(2)) };
    match stated.text().and_then(|text| text.parse().ok()) {
        Some(most @ 2..=MAX_PASSES) => Ok(Passes::OnRequest(most)),
        _ => Err(stated.error(&format!("must be a whole number from 2 to {MAX_PASSES}"))),
    }
}

/// In DOMjudge's own order: its ini file, then `.timelimit`.
fn domjudge_time_limit(root: &Path) -> Result<Option<Duration>, Error> {
    let ini = root.join(INI);
    let lone = root.join(".timelimit");
    let (path, value) = match ini_value(&ini, "timelimit")? {
        Some(value) => (ini, value),
        None if lone.is_file() => {
            let value = unquoted(&files::read_text(&lone)?);
            (lone, value)
        }
        None => return Ok(None),
    };
    let Ok(limit) = value.parse() else {
        let reason = format!("the time limit `{value}` is not a number of seconds, such as 1.5");
        return Err(Error::at(&path)(reason));
    };
    seconds(&path, "timelimit", limit).map(Some)
}

fn ini_value(path: &Path, wanted: &str) -> Result<Option<String>, Error> {
    let text = files::read_text_if_any(path)?;
    let mut settings = text.lines().filter_map(|line| line.split_once('='));
    let setting = settings.find(|(key, _)| key.trim().eq_ignore_ascii_case(wanted));
    Ok(setting.map(|(_, value)| unquoted(value)))
}

fn unquoted(value: &str) -> String {
    value.trim().trim_matches(['\'', '"']).to_owned()
}
