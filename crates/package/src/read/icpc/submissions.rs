//! The submissions' folders, and the rules that `submissions.yaml` adds to them.

use std::path::Path;

use globset::{GlobBuilder, GlobMatcher};
use whorl_judge::Verdict;

use super::yaml::Yaml;
use crate::Error;
use crate::expectation::{self, AC, Expectation, Filed, RTE, TLE, WA};

const OWN_KEYS: [&str; 9] = [
    "permitted",
    "required",
    "score",
    "message",
    "language",
    "entrypoint",
    "use_for_time_limit",
    "authors",
    "model_solution",
];

pub(super) fn read(root: &Path, modern: bool) -> Result<Vec<Filed>, Error> {
    let rules = Yaml::read(&root.join("submissions/submissions.yaml"))?.entries();
    let mut submissions = expectation::by_folder(root, modern)?;
    for filed in &mut submissions {
        let mut for_time_limit = None;
        // A folder's own entry changes its defaults, so it goes before the rules that are added.
        let folder = filed.name.split('/').next().unwrap_or_default().to_owned();
        let (own, others): (Vec<_>, Vec<_>) =
            rules.iter().partition(|(pattern, _)| *pattern == folder);
        for (pattern, rule) in own.into_iter().chain(others) {
            let matcher = glob(pattern, rule)?;
            if Path::new(&filed.name).ancestors().any(|part| matcher.is_match(part)) {
                apply(filed, rule, *pattern == folder)?;
                for_time_limit = rule
                    .get("use_for_time_limit")
                    .and_then(|value| value.text())
                    .or(for_time_limit);
            }
        }
        let never_slow = filed
            .expectations
            .iter()
            .any(|expectation| expectation.scope.is_none() && !expectation.permits_timeout());
        filed.sets_time_limit = match for_time_limit.as_deref() {
            Some("false" | "upper") => false,
            Some("lower") => true,
            _ if modern => never_slow,
            _ => filed.must_pass(),
        };
    }
    Ok(submissions)
}

fn apply(filed: &mut Filed, rule: &Yaml, is_folder_entry: bool) -> Result<(), Error> {
    let defaults = filed.expectations.pop_if(|_| is_folder_entry);
    let expectation = read_expectation(rule, defaults.unwrap_or_default())?;
    if !expectation.permitted.is_empty()
        || !expectation.required.is_empty()
        || expectation.score.is_some()
        || expectation.partial
    {
        filed.expectations.push(expectation);
    }
    for (pattern, inner) in rule.entries().iter().filter(|(key, _)| !OWN_KEYS.contains(&&**key)) {
        if !inner.is_mapping() {
            return Err(
                inner.error("is neither a known key nor a pattern for tests with rules under it")
            );
        }
        filed.expectations.push(read_expectation(
            inner,
            Expectation { scope: Some(glob(pattern, inner)?), ..Expectation::default() },
        )?);
    }
    if let Some(language) = rule.get("language").and_then(|language| language.text()) {
        filed.source.language =
            Some(if language.starts_with("python3") { "python".to_owned() } else { language });
    }
    if let Some(entry) = rule.get("entrypoint").and_then(|entry| entry.text()) {
        // For Java and Kotlin it names a class, which is found from the compiled files.
        filed.source.entry = filed.source.path.join(&entry).is_file().then(|| entry.into());
    }
    Ok(())
}

fn read_expectation(rule: &Yaml, mut expectation: Expectation) -> Result<Expectation, Error> {
    expectation.permitted =
        rule.get("permitted").map_or(Ok(expectation.permitted), |list| verdicts(&list))?;
    expectation.required =
        rule.get("required").map_or(Ok(expectation.required), |list| verdicts(&list))?;
    if let Some(score) = rule.get("score") {
        let numbers: Result<Vec<f64>, _> = score.words()?.iter().map(|word| word.parse()).collect();
        expectation.score = match numbers.as_deref() {
            Ok(&[exact]) => Some((exact, exact)),
            Ok(&[low, high]) => Some((low, high)),
            _ => return Err(score.error("must be a number, or a list of two")),
        };
    }
    Ok(expectation)
}

fn verdicts(list: &Yaml) -> Result<Vec<Verdict>, Error> {
    let named = |code: &String| match &*code.to_uppercase() {
        "AC" => Ok(AC),
        "WA" => Ok(WA),
        "TLE" => Ok(TLE),
        "RTE" => Ok(RTE),
        _ => Err(list.error("may hold only AC, WA, TLE and RTE")),
    };
    Ok(list.words()?.iter().map(named).collect::<Result<Vec<_>, _>>()?.concat())
}

fn glob(pattern: &str, place: &Yaml) -> Result<GlobMatcher, Error> {
    let glob = GlobBuilder::new(pattern.trim_end_matches('/')).literal_separator(true).build();
    Ok(glob.map_err(Error::at(place.file()))?.compile_matcher())
}
