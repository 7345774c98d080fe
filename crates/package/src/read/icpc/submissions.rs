//! The submissions' folders, and the rules that `submissions.yaml` adds to them.

use std::path::Path;

use globset::{GlobBuilder, GlobMatcher};
use whorl_judge::Verdict;

use super::is_allowed_name;
use crate::description::{AC, Expectation, JurySubmission, RTE, Scope, TLE, WA};
use crate::read::submissions::by_folder;
use crate::read::yaml::Yaml;
use crate::{Error, Problem};

const KEYS: &str = "permitted required score message language entrypoint use_for_time_limit authors model_solution";

pub(super) fn read(problem: &mut Problem, is_modern: bool) -> Result<(), Error> {
    let file = problem.root.join("submissions/submissions.yaml");
    let mut submissions = by_folder(problem, is_modern)?;
    let unverified = &mut problem.passed_over.unverified;
    submissions.retain(|filed| is_allowed_name(&filed.source.path, unverified));
    for filed in &mut submissions {
        let sets_time_limit = is_modern || filed.must_pass();
        for expectation in
            filed.expectations.iter_mut().filter(|expectation| expectation.score.is_none())
        {
            expectation.sets_time_limit =
                sets_time_limit && !expectation.permits(Verdict::TimeLimitExceeded);
            expectation.first_verdict_suffices = !is_modern;
        }
    }

    let mut rules = Yaml::read(&file, &[])?.entries();
    // A folder's own entry changes its defaults, so it goes before the rules that are added.
    rules.sort_by_key(|(pattern, _)| pattern.contains(['/', '*', '{']));
    let mut untimed = Vec::new();
    for (pattern, rule) in &rules {
        let matcher = glob(pattern, rule)?;
        let mut matches_any = false;
        for (index, filed) in submissions.iter_mut().enumerate() {
            if Path::new(&filed.name).ancestors().any(|part| matcher.is_match(part)) {
                matches_any = true;
                let is_folder_entry = filed.name.split('/').next() == Some(pattern);
                apply(filed, rule, is_folder_entry, unverified)?;
                if timing(rule)? == Some(Timing::Never) {
                    untimed.push(index);
                }
            }
        }
        if !matches_any {
            unverified.push(format!("submissions.yaml: `{pattern}` matches no submission"));
        }
    }

    // The format wants this said under every matching pattern; those who write it once mean it.
    for index in untimed {
        for expectation in &mut submissions[index].expectations {
            expectation.sets_time_limit = false;
        }
    }
    problem.submissions = submissions;
    Ok(())
}

fn apply(
    filed: &mut JurySubmission,
    rule: &Yaml,
    is_folder_entry: bool,
    unverified: &mut Vec<String>,
) -> Result<(), Error> {
    let defaults =
        filed.expectations.pop_if(|expectation| is_folder_entry && expectation.score.is_none());
    let mut rules = vec![(rule.clone(), defaults.unwrap_or_default())];
    for (pattern, inner) in rule.entries() {
        if KEYS.split(' ').any(|key| key == pattern) {
            continue;
        }
        if !inner.is_mapping() {
            let reason = "is neither a known key nor a pattern for tests with rules under it";
            return Err(inner.error(reason));
        }
        unverified.extend(inner.unknown_keys(KEYS));
        let scope = Some(Scope::Tests(glob(&pattern, &inner)?));
        rules.push((inner, Expectation { scope, ..Expectation::default() }));
    }

    for (rule, start) in rules {
        let expectation = read_expectation(&rule, start)?;
        let asks_something = !expectation.permitted.is_empty()
            || !expectation.required.is_empty()
            || expectation.is_about_points();
        if asks_something {
            filed.expectations.push(expectation);
        }
        if rule.get("message").is_some() {
            unverified.push(format!(
                "the `message` that submissions.yaml asks of {} is not checked",
                filed.name
            ));
        }
    }

    if let Some(language) = rule.text_at("language") {
        filed.source.language =
            Some(if language.starts_with("python3") { "python".to_owned() } else { language });
    }

    if let Some(entry) = rule.text_at("entrypoint") {
        set_entry(filed, &entry, unverified);
    }
    Ok(())
}

/// It names a file, or in Java and Kotlin a class.
fn set_entry(filed: &mut JurySubmission, entry: &str, unverified: &mut Vec<String>) {
    let source = &mut filed.source;
    let stem = entry.replace('.', "/");
    let files =
        [entry.to_owned(), format!("{stem}.java"), format!("{}.kt", stem.trim_end_matches("Kt"))];
    source.entry = files.iter().find(|file| source.path.join(file).is_file()).map(Into::into);
    source.entry_class = Some(entry.to_owned());
    if source.entry.is_none() && source.path.is_dir() {
        unverified.push(format!(
            "the `entrypoint` of {} is not used, since no file there is called `{entry}`",
            filed.name
        ));
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Timing {
    Never,
    ByRules,
    LowerBound,
    UpperBound,
}

fn timing(rule: &Yaml) -> Result<Option<Timing>, Error> {
    use Timing::{ByRules, LowerBound, Never, UpperBound};
    let Some(choice) = rule.get("use_for_time_limit") else { return Ok(None) };
    Ok(Some(match choice.truth() {
        Ok(true) => ByRules,
        Ok(false) => Never,
        Err(_) => [LowerBound, UpperBound][choice.one_of(&["lower", "upper"])?],
    }))
}

fn read_expectation(rule: &Yaml, mut expectation: Expectation) -> Result<Expectation, Error> {
    if let Some(list) = rule.get("permitted") {
        expectation.permitted = verdicts(&list)?;
        expectation.sets_time_limit = !expectation.permits(Verdict::TimeLimitExceeded);
    }

    if let Some(list) = rule.get("required") {
        expectation.required = verdicts(&list)?;
    }

    match timing(rule)? {
        Some(Timing::Never) => expectation.sets_time_limit = false,
        Some(Timing::LowerBound) => {
            if expectation.permitted.is_empty() {
                expectation.permitted = [AC, WA, RTE].concat();
            }
            expectation.sets_time_limit = true;
        }
        Some(Timing::UpperBound) if expectation.required.is_empty() => {
            expectation.required = TLE.to_vec()
        }
        _ => {}
    }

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
