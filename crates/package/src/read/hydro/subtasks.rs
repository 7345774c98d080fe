//! Hydro's subtasks and cases, whether its configuration lists them or their files' names tell.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use whorl_judge::{Aggregate, Data, Group, Member, Policy, ScoreFiles, Suite, Test};

use super::{Limits, existing_file};
use crate::read::yaml::Yaml;
use crate::read::{Unanswered, classify, plain};
use crate::{Error, files};

const TOTAL: f64 = 100.0;
const SUBTASK_KEYS: &str = "id type score time memory if cases";
const CASE_KEYS: &str = "id input output score time memory";

/// The inputs that Hydro finds by itself, from `SubtaskMatcher` in its `subtask.ts`.
static CASE_FILE: LazyLock<Regex> = LazyLock::new(|| {
    let forms =
        r"[\w.-]*\d\.(?:in|txt|in\.txt)|[^\d/]*\.in\d+|[^\d/]*\d+[-_]\d+\.in|\d+[-_][^/]*\.in";
    Regex::new(&format!("(?i)^(?:{forms})$")).expect("the pattern is valid")
});

struct Subtask {
    id: u64,
    settings: Yaml,
    aggregate: Aggregate,
    /// Each with its own settings.
    cases: Vec<(Test, Yaml)>,
}

pub(super) fn suite(
    yaml: &Yaml,
    folder: &Path,
    limits: Limits,
    warnings: &mut Vec<String>,
) -> Result<Suite, Error> {
    let mut subtasks = listed(yaml, folder, warnings)?;
    if subtasks.iter().all(|subtask| subtask.cases.is_empty()) {
        subtasks = by_file_names(subtasks, folder, warnings)?;
    }

    subtasks.sort_by_key(|subtask| subtask.id);
    let ids = HashSet::<_>::from_iter(subtasks.iter().map(|subtask| subtask.id.to_string()));
    let scores = shared_out(TOTAL, subtasks.iter().map(|subtask| &subtask.settings))?;
    let mut suite = Suite::default();
    let mut groups = Vec::new();
    let mut names = HashSet::new();
    for (Subtask { id, settings, aggregate, cases }, score) in subtasks.into_iter().zip(scores) {
        let policy = Policy {
            aggregate,
            stop_at_rejection: aggregate == Aggregate::Min,
            requires: settings.words_at("if")?,
            ..Policy::default()
        };
        if let Some(unknown) = policy.requires.iter().find(|id| !ids.contains(*id)) {
            let reason = format!("names {unknown}, which is no subtask's id");
            return Err(settings.error_at("if", &reason));
        }

        let shares = shared_out(score, cases.iter().map(|(_, config)| config))?;
        let mut members = Vec::new();
        for ((mut test, config), share) in cases.into_iter().zip(shares) {
            let limits = limits.with(&settings)?.with(&config)?;
            let options = &mut test.options;
            options.time_limit = Some(limits.time);
            options.memory_mib = Some(limits.memory_mib);
            options.points = Some(match (aggregate, stated_score(&config)?) {
                (Aggregate::Sum, _) => share,
                (Aggregate::Min, Some(stated)) => stated.min(score),
                (_, stated) => stated.unwrap_or(score),
            });
            options.full_marks = Some(1.0);
            options.is_judged_by_message = true;
            options.score_files = ScoreFiles::Ignored;
            if !names.insert(test.name.clone()) {
                test.name = format!("{}#{id}", test.name);
            }
            members.push(Member::Test(suite.tests.len()));
            suite.tests.push(test);
        }
        groups.push(Member::Group(Group::new(id.to_string(), members, policy)));
    }
    suite.scoring = Some(Group::new("", groups, Policy::default()));
    Ok(suite)
}

fn listed(yaml: &Yaml, folder: &Path, warnings: &mut Vec<String>) -> Result<Vec<Subtask>, Error> {
    let lone_cases = cases(yaml, folder, warnings)?;
    if !lone_cases.is_empty() {
        let settings = Yaml::default();
        return Ok(vec![Subtask { id: 1, settings, aggregate: Aggregate::Sum, cases: lone_cases }]);
    }

    let mut subtasks = Vec::new();
    for (place, settings) in (1..).zip(yaml.items_at("subtasks")?) {
        warnings.extend(settings.unknown_keys(SUBTASK_KEYS));
        let kind =
            settings.get("type").map_or(Ok(0), |kind| kind.one_of(&["min", "max", "sum"]))?;
        subtasks.push(Subtask {
            id: settings.number_at("id")?.map_or(place, |id| id as u64),
            aggregate: [Aggregate::Min, Aggregate::Max, Aggregate::Sum][kind],
            cases: cases(&settings, folder, warnings)?,
            settings,
        });
    }
    Ok(subtasks)
}

fn cases(
    yaml: &Yaml,
    folder: &Path,
    warnings: &mut Vec<String>,
) -> Result<Vec<(Test, Yaml)>, Error> {
    let mut cases = Vec::new();
    for case in yaml.items_at("cases")? {
        warnings.extend(case.unknown_keys(CASE_KEYS));
        let data = |key: &str| match case.text_at(key).filter(|name| name != "/dev/null") {
            None => Ok(Data::Bytes([].into())),
            Some(name) => existing_file(&case, key, folder, &name).map(Data::File),
        };
        let file =
            case.text_at("input").ok_or_else(|| case.error("needs an `input` in each item"))?;
        let name = classify(&file).map_or(file, |(_, name)| name);
        cases.push((Test::new(name, data("input")?, Some(data("output")?)), case));
    }
    Ok(cases)
}

/// `a2-3.in` is a case of subtask 2, all of which must pass. Any other earns its share of subtask 1.
fn by_file_names(
    listed: Vec<Subtask>,
    folder: &Path,
    warnings: &mut Vec<String>,
) -> Result<Vec<Subtask>, Error> {
    let with_id = listed.into_iter().filter(|subtask| subtask.settings.get("id").is_some());
    let mut subtasks = BTreeMap::from_iter(with_id.map(|subtask| (subtask.id, subtask)));
    for test in plain::tests(folder, Unanswered::Dropped, warnings)? {
        let file = test.input.path().map(|path| files::relative(folder, path)).unwrap_or_default();
        if !CASE_FILE.is_match(&file) {
            warnings.push(format!(
                "{file} is no test to Hydro, whose tests have a number in their names"
            ));
            continue;
        }
        let stated = subtask_in(&test.name);
        let aggregate = if stated.is_some() { Aggregate::Min } else { Aggregate::Sum };
        let id = stated.unwrap_or(1);
        let new = || Subtask { id, settings: Yaml::default(), aggregate, cases: Vec::new() };
        subtasks.entry(id).or_insert_with(new).cases.push((test, Yaml::default()));
    }
    Ok(subtasks.into_values().collect())
}

fn subtask_in(name: &str) -> Option<u64> {
    let (before, case) = name.rsplit_once(['-', '_'])?;
    case.parse::<u64>().ok()?;
    before[before.trim_end_matches(|last: char| last.is_ascii_digit()).len()..].parse().ok()
}

/// A score of 0 counts as none.
fn stated_score(yaml: &Yaml) -> Result<Option<f64>, Error> {
    Ok(yaml.score()?.filter(|score| *score > 0.0))
}

/// The parts' scores. What they leave of the total goes to the others in whole points, with one
/// more for the last ones.
fn shared_out<'y>(total: f64, parts: impl Iterator<Item = &'y Yaml>) -> Result<Vec<f64>, Error> {
    let stated = parts.map(stated_score).collect::<Result<Vec<_>, _>>()?;
    let rest = (total - stated.iter().flatten().sum::<f64>()).max(0.0);
    let count = stated.iter().filter(|score| score.is_none()).count() as f64;
    let mut place = -1.0;
    let mut next_share = || {
        place += 1.0;
        (rest / count).floor() + if place >= count - rest % count { 1.0 } else { 0.0 }
    };
    Ok(stated.into_iter().map(|score| score.unwrap_or_else(&mut next_share)).collect())
}
