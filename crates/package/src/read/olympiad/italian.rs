//! A task in CMS's Italian layout, which task-maker uses too.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use regex::Regex;
use whorl_runner::Trust;

use super::gen_files::Lister;
use super::subtasks::{Plan, Subtask};
use super::{add_graders, checks, find_program, is_source, program};
use crate::description::{Expectation, JurySubmission, Tool};
use crate::read::values::{mebibytes, seconds};
use crate::read::yaml::Yaml;
use crate::{Error, Problem, files};

pub(in crate::read) const FILE: &str = "task.yaml";
/// task-maker writes the other from this one, and has other defaults for it.
pub(in crate::read) const ORIGINAL: &str = "task.yaml.orig";
const SIGNS: [&str; 7] =
    ["time_limit", "timeout", "memory_limit", "memlimit", "n_input", "score_type", "max_score"];
const TOTAL_POINTS: f64 = 100.0;
/// CMS then sets none.
const SECONDS_WITHOUT_LIMIT: f64 = 60.0;
const MIB_WITHOUT_LIMIT: f64 = 4096.0;

pub(in crate::read) fn is_own(path: &Path) -> bool {
    files::mentions_any(path, &SIGNS) || path.with_file_name("gen/GEN").is_file()
}

pub(in crate::read) fn read(problem: &mut Problem, path: &Path) -> Result<(), Error> {
    let yaml = Yaml::read(path, &[])?;
    let is_original = files::name_of(path) == ORIGINAL;
    require_supported(&problem.root, &yaml)?;
    super::start(problem);

    let either = |key: &str, old_key: &str| yaml.get(key).or_else(|| yaml.get(old_key));
    let mut limit = |key: &str, old_key: &str, generous: f64| match either(key, old_key) {
        Some(value) => value.number(),
        None => {
            problem
                .warnings
                .push(format!("{} has no `{key}`, so {generous} is taken", path.display()));
            Ok(generous)
        }
    };
    let time = limit("time_limit", "timeout", SECONDS_WITHOUT_LIMIT)?;
    let memory = limit("memory_limit", "memlimit", MIB_WITHOUT_LIMIT)?;
    problem.set_time_limit(seconds(path, "time_limit", time)?);
    problem.set_memory_limit(mebibytes(path, "memory_limit", memory)?);
    problem.title = either("title", "nome").and_then(|title| title.text());

    let root = problem.root.clone();
    let tool = |problem: &Problem, stems: &[&str]| {
        Ok::<_, Error>(
            find_program(&root, stems)?.map(|path| program(problem, path, Trust::Trusted)),
        )
    };
    let solutions = files::entries(&root.join("sol"))?;
    let name = either("name", "nome_breve").and_then(|name| name.text());
    let name = name.unwrap_or(problem.name.clone());
    problem.jury.interactor = tool(problem, &["check/manager", "cor/manager"])?;
    if problem.jury.interactor.is_some() {
        add_graders(problem, &solutions, "stub", &name);
        let usually_opens = !problem.jury.graders.is_empty() && !is_original;
        let stated = yaml.get("user_io").map(|way| way.one_of(&["fifo_io", "std_io"]));
        problem.rules.solution_opens_pipes =
            stated.transpose()?.map_or(usually_opens, |way| way == 0);
    } else {
        add_graders(problem, &solutions, "grader", &name);
        problem.jury.checkers.extend(tool(problem, &["check/checker", "cor/correttore"])?);
        let stream = |key: &str, usual: &str| {
            let is_usual = !yaml.has_key(key) && !is_original;
            files::stream_name(
                path,
                if is_usual { Some(usual.to_owned()) } else { yaml.text_at(key) },
            )
        };
        problem.rules.input_file = stream("infile", "input.txt")?;
        problem.rules.output_file = stream("outfile", "output.txt")?;
    }

    let (mut plan, list) = read_list(problem, path)?;
    set_scoring(&mut plan, &yaml)?;
    add_solutions(problem, &solutions, &plan.subtasks)?;
    plan.apply(problem, &list)
}

fn require_supported(root: &Path, yaml: &Yaml) -> Result<(), Error> {
    let is_output_only = yaml.get("output_only").map_or(Ok(false), |value| value.truth())?;
    let mixed = ["output_only_testcases", "output_optional_testcases"];
    let feature = if is_output_only {
        "the task type OutputOnly"
    } else if mixed.iter().any(|key| yaml.text_at(key).is_some_and(|tests| !tests.is_empty())) {
        "the task type BatchAndOutput"
    } else if yaml.number_at("num_processes")?.is_some_and(|count| count != 1.0) {
        "the task type Communication with several processes"
    } else if find_program(root, &["check/controller", "cor/controller"])?.is_some() {
        "the task type Interactive, with a controller"
    } else if root.join("managers").is_dir() {
        "the format of Terry, in which contestants hand in outputs"
    } else if root.join("gen/gen.toml").is_file() {
        "a list of tests in gen/gen.toml"
    } else {
        return Ok(());
    };
    Err(Error::unsupported(yaml.file(), feature))
}

/// With the file that it comes from.
fn read_list(problem: &mut Problem, settings: &Path) -> Result<(Plan, PathBuf), Error> {
    let [cases, plain] = ["gen/cases.gen", "gen/GEN"];
    let Some(name) = [cases, plain].into_iter().find(|name| problem.root.join(name).is_file())
    else {
        problem.listing.foreign_file = Some(FILE);
        return Ok((Lister::new(problem, settings).stored()?, settings.to_owned()));
    };
    let list = problem.root.join(name);
    problem.listing.foreign_file = Some(name);
    let lister = Lister::new(problem, &list);
    Ok((if name == cases { lister.read_cases()? } else { lister.read_gen()? }, list))
}

/// `task.yaml` may state other subtasks than the list has.
fn set_scoring(plan: &mut Plan, yaml: &Yaml) -> Result<(), Error> {
    let kind = yaml.text_at("score_type").unwrap_or_default().to_lowercase();
    let feature = match &*kind {
        "" | "sum" | "min" | "groupmin" => None,
        "groupmul" => Some("the score type GroupMul"),
        "groupthreshold" => Some("the score type GroupThreshold"),
        _ => Some("a score type other than Sum and GroupMin"),
    };
    feature.map_or(Ok(()), |feature| Err(Error::unsupported(yaml.file(), feature)))?;

    plan.adds_tests_up = kind == "sum" || (plan.subtasks.is_empty() && kind.is_empty());
    let mut total = yaml.number_at("total_value")?.unwrap_or(TOTAL_POINTS);
    if let Some(stated) = yaml.get("score_type_parameters").filter(|_| !kind.is_empty()) {
        let listed = std::mem::take(&mut plan.subtasks);
        match stated.items() {
            Some(items) => plan.subtasks = stated_subtasks(&items, plan)?,
            None => total = stated.number()? * plan.recipes.len() as f64,
        }
        for (stated, listed) in plan.subtasks.iter_mut().zip(listed) {
            if listed.tests.is_subset(&stated.tests) {
                stated.name = listed.name;
                stated.calls = listed.calls;
            }
        }
    }

    if plan.subtasks.is_empty() && !plan.recipes.is_empty() {
        let tests = (0..plan.recipes.len()).collect();
        plan.subtasks.push(Subtask {
            name: "all".to_owned(),
            points: total,
            tests,
            calls: Vec::new(),
        });
    }
    Ok(())
}

/// Each is its points, and then a count of tests or a pattern for the start of their names.
fn stated_subtasks(items: &[Yaml], plan: &Plan) -> Result<Vec<Subtask>, Error> {
    let mut subtasks = Vec::new();
    let mut unused = 0..plan.recipes.len();
    for (number, item) in (1..).zip(items) {
        let pair = item.items().unwrap_or_default();
        let [points, members, ..] = &pair[..] else {
            return Err(item.error("must list pairs such as [30, 5]"));
        };
        let tests: BTreeSet<_> = if let Some(count) = members.to_json().as_u64() {
            unused.by_ref().take(count as usize).collect()
        } else {
            let pattern = Regex::new(&format!("^(?:{})", members.text().unwrap_or_default()));
            let pattern = pattern.map_err(|_| item.error("has a pattern that cannot be read"))?;
            (0..plan.recipes.len())
                .filter(|&test| pattern.is_match(&plan.recipes[test].name))
                .collect()
        };
        subtasks.push(Subtask {
            name: number.to_string(),
            points: points.number()?,
            tests,
            calls: Vec::new(),
        });
    }
    Ok(subtasks)
}

fn add_solutions(
    problem: &mut Problem,
    paths: &[PathBuf],
    subtasks: &[Subtask],
) -> Result<(), Error> {
    let official = find_program(&problem.root, &["sol/solution", "sol/soluzione"])?;
    for path in paths.iter().filter(|path| is_source(path) || Some(*path) == official.as_ref()) {
        let stem = files::stem_of(path);
        if ["grader", "stub"].contains(&&*stem) || stem.starts_with("template") {
            continue;
        }
        let source = program(problem, path.clone(), Trust::Confined);
        let mut expectations =
            checks::simplified(checks::in_source(path, subtasks)?, subtasks.len());
        if Some(path) == official.as_ref() {
            problem.jury.reference = Some(Tool::Source(source.clone().into()));
            expectations = vec![Expectation::some(&[], &[])];
        }
        let name = files::relative(&problem.root, path);
        problem.submissions.push(JurySubmission { name, source, expectations });
    }
    Ok(())
}
