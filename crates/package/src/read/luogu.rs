//! Luogu's `config.yml`, which gives each test its limits, its points and its subtask.

use std::collections::{BTreeMap, HashMap};

use whorl_judge::{Data, Group, Member, Policy, Suite};

use super::values::{list_tests, mebibytes, seconds};
use super::yaml::Yaml;
use super::{Unanswered, plain};
use crate::{Error, Problem, files};

const KEYS: &str = "timeLimit memoryLimit score subtaskId isPretest";
const TOTAL: f64 = 100.0;

pub(super) fn is_own(yaml: &Yaml) -> bool {
    yaml.entries().iter().any(|(_, test)| KEYS.split(' ').any(|key| test.has_key(key)))
}

pub(super) fn read(problem: &mut Problem, yaml: &Yaml) -> Result<(), Error> {
    let file = yaml.file();
    let usual = problem.rules.limits;
    let mut entries = HashMap::<_, _>::from_iter(yaml.entries());
    let tests = plain::tests(&file.with_file_name(""), Unanswered::Dropped, &mut problem.warnings)?;
    let mut suite = Suite { tests, ..Suite::default() };
    let mut subtasks = BTreeMap::<_, Vec<_>>::new();
    for (index, test) in suite.tests.iter_mut().enumerate() {
        let paths =
            [Some(&test.input), test.answer.as_ref()].into_iter().flatten().filter_map(Data::path);
        let matching =
            Vec::from_iter(paths.filter_map(|path| entries.remove(&files::name_of(path))));
        let settings = matching.into_iter().next().unwrap_or_default();
        problem.warnings.extend(settings.unknown_keys(KEYS));

        let time =
            settings.number_at("timeLimit")?.map(|time| seconds(file, "timeLimit", time / 1000.0));
        let memory = settings
            .number_at("memoryLimit")?
            .map(|size| mebibytes(file, "memoryLimit", size / 1024.0));
        test.options.time_limit = Some(time.unwrap_or(Ok(usual.cpu))?);
        test.options.memory_mib = Some(memory.unwrap_or(Ok(usual.memory_mib))?);
        test.options.points = settings.score()?;
        test.options.full_marks = Some(1.0);

        let subtask = settings.number_at("subtaskId")?.unwrap_or(0.0) as u64;
        subtasks.entry(subtask).or_default().push(Member::Test(index));
    }

    let mut warn =
        |warning: String| problem.warnings.push(format!("{}: {warning}", file.display()));
    if let Some(name) = entries.keys().min() {
        warn(format!("`{name}` is no test's file, and is not read"));
    }

    let unscored = Vec::from_iter(suite.tests.iter().filter(|test| test.options.points.is_none()));
    let lack = match unscored.first() {
        _ if subtasks.len() > 1 => {
            Some("only Luogu's site says how a subtask is scored".to_owned())
        }
        Some(test) if unscored.len() < suite.tests.len() => {
            Some(format!("test {} has no `score`", test.name))
        }
        _ => None,
    };
    if let Some(lack) = lack {
        warn(format!(
            "{lack}, so its points are not given; state them as [[groups]] in whorl.toml"
        ));
        suite.tests.iter_mut().for_each(|test| test.options.points = None);
    } else {
        let share = TOTAL / suite.tests.len() as f64;
        suite.tests.iter_mut().for_each(|test| _ = test.options.points.get_or_insert(share));
        let group = |(id, members): (u64, _)| {
            Member::Group(Group::new(id.to_string(), members, Policy::default()))
        };
        suite.scoring =
            Some(Group::new("", subtasks.into_iter().map(group).collect(), Policy::default()));
    }
    list_tests(problem, suite, usual.cpu, usual.memory_mib);
    Ok(())
}
