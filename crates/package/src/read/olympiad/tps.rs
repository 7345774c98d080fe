//! A task of tps, the IOI's Task Preparation System.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use whorl_judge::{Convention, Suite};
use whorl_runner::Trust;

use super::subtasks::{Calls, Plan, Subtask};
use super::{add_graders, add_validator, checks, find_program, program, tps_data};
use crate::description::{Format, JurySubmission, Tool};
use crate::read::values::{mebibytes, named_file, seconds};
use crate::{Error, Problem, files};

pub(in crate::read) const FILE: &str = "problem.json";
const SUBTASKS: &str = "subtasks.json";
const SOLUTIONS: &str = "solutions.json";
const DATA: &str = "gen/data";
/// The IOI's own version of tps runs this to get the list.
const DATA_PRINTER: &str = "gen/data.py";
const MAPPING: &str = "tests/mapping";

#[derive(Deserialize)]
struct Settings {
    name: Option<String>,
    title: Option<String>,
    #[serde(rename = "type")]
    kind: String,
    time_limit: f64,
    memory_limit: f64,
    has_grader: Option<bool>,
    has_checker: Option<bool>,
    has_manager: Option<bool>,
    grader_name: Option<String>,
    num_processes: Option<u32>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Subtasks {
    global_validators: Vec<String>,
    subtask_sensitive_validators: Vec<String>,
    subtasks: BTreeMap<String, Stated>,
}

#[derive(Deserialize)]
struct Stated {
    index: i64,
    score: f64,
    #[serde(default)]
    validators: Vec<String>,
}

#[derive(Deserialize)]
struct Solution {
    verdict: Option<String>,
    #[serde(default)]
    except: BTreeMap<String, String>,
}

pub(in crate::read) fn is_own(root: &Path) -> bool {
    root.join(SUBTASKS).is_file()
}

pub(in crate::read) fn read(problem: &mut Problem, path: &Path) -> Result<(), Error> {
    let settings: Settings = parse(path)?;
    let is_communication = settings.kind == "Communication";
    let feature = match &*settings.kind {
        "Communication" if settings.num_processes.is_some_and(|count| count != 1) => {
            Some("the task type Communication with several processes")
        }
        "Batch" | "Communication" => None,
        "OutputOnly" => Some("the task type OutputOnly"),
        "TwoSteps" => Some("the task type TwoSteps"),
        "BatchAndOutput" => Some("the task type BatchAndOutput"),
        _ => Some("a task type other than Batch and Communication"),
    };
    feature.map_or(Ok(()), |feature| Err(Error::unsupported(path, feature)))?;

    super::start(problem);
    problem.title = settings.title;
    problem.set_time_limit(seconds(path, "time_limit", settings.time_limit)?);
    problem.set_memory_limit(mebibytes(path, "memory_limit", settings.memory_limit)?);
    let root = problem.root.clone();
    let tool = |problem: &Problem, stem: &str| {
        let missing =
            || Error::at(path)(format!("the task needs {stem}.cpp, which does not exist"));
        Ok::<_, Error>(program(
            problem,
            find_program(&root, &[stem])?.ok_or_else(missing)?,
            Trust::Trusted,
        ))
    };
    if settings.has_checker.unwrap_or(!is_communication) {
        problem.jury.checkers = vec![tool(problem, "checker/checker")?];
    }
    if settings.has_manager.unwrap_or(is_communication) {
        problem.jury.interactor = Some(tool(problem, "grader/manager")?);
    }
    if settings.has_grader.unwrap_or(true) {
        let folders = files::entries(&root.join("grader"))?;
        let paths = folders.iter().map(|folder| files::entries(folder));
        let paths = paths.collect::<Result<Vec<_>, _>>()?.concat();
        let stem = settings.grader_name.as_deref().unwrap_or("grader");
        add_graders(problem, &paths, stem, &settings.name.unwrap_or(problem.name.clone()));
        if problem.jury.graders.is_empty() {
            let reason = format!("the task needs grader/cpp/{stem}.cpp, which does not exist");
            return Err(Error::at(path)(reason));
        }
    }

    let plan = read_subtasks(problem)?;
    problem.rules.solution_opens_pipes = problem.jury.interactor.is_some()
        && problem.jury.graders.iter().any(|stub| files::mentions_any(&stub.path, &["argv[2]"]));
    read_solutions(problem, &plan.subtasks)?;
    read_tests(problem)
}

fn read_tests(problem: &mut Problem) -> Result<(), Error> {
    let root = problem.root.clone();
    problem.format = Format::Listed(Suite::default());
    problem.listing.foreign_file = Some(DATA);
    problem.listing.foreign_notes = vec![root.join("tests/gen_summary")];
    problem.listing.header = files::read_text_if_any(&root.join("gen/input.header"))?;
    problem.listing.footer = files::read_text_if_any(&root.join("gen/input.footer"))?;
    if root.join(DATA_PRINTER).is_file() {
        problem.listing.foreign_file = Some(DATA_PRINTER);
        problem.listing.printer = Some(program(problem, root.join(DATA_PRINTER), Trust::Trusted));
        return Ok(());
    }
    if root.join(DATA).is_file() {
        return problem.take_list(&files::read_text(&root.join(DATA))?);
    }

    let mapping = root.join(MAPPING);
    if !mapping.is_file() {
        return Err(problem.lacks("list of tests", format!("write it as {DATA}")));
    }
    let mut plan = read_subtasks(problem)?;
    tps_data::read_mapping(&mut plan, &mapping)?;
    problem.listing.foreign_notes.push(mapping.clone());
    plan.apply(problem, &mapping)
}

impl Problem {
    /// Takes the text of `gen/data`, or what [`crate::description::Listing::printer`] has printed.
    pub fn take_list(&mut self, text: &str) -> Result<(), Error> {
        let file = self.root.join(self.listing.foreign_file.unwrap_or(DATA));
        let mut plan = read_subtasks(self)?;
        let mapping = tps_data::read(&mut plan, self, &file, text)?;
        self.listing.group_files = vec![(self.root.join(MAPPING), mapping)];
        plan.apply(self, &file)
    }
}

/// Still without their tests.
fn read_subtasks(problem: &mut Problem) -> Result<Plan, Error> {
    let file = problem.root.join(SUBTASKS);
    let all: Subtasks = parse(&file)?;
    let mut stated = Vec::from_iter(all.subtasks);
    stated.sort_by_key(|(_, subtask)| subtask.index);

    let mut plan =
        Plan { calls: calls(problem, &file, &all.global_validators)?, ..Plan::default() };
    for (name, Stated { score, validators, .. }) in stated {
        let sensitive = all.subtask_sensitive_validators.iter();
        let mut commands =
            Vec::from_iter(sensitive.map(|command| command.replace("{subtask}", &name)));
        commands.extend(validators);
        let calls = calls(problem, &file, &commands)?;
        plan.subtasks.push(Subtask { name, points: score, calls, ..Subtask::default() });
    }
    Ok(plan)
}

fn calls(problem: &mut Problem, file: &Path, commands: &[String]) -> Result<Calls, Error> {
    let mut calls = Calls::new();
    for command in commands {
        let words = files::split_words(file, command)?;
        let Some((name, arguments)) = words.split_first() else { continue };
        let path = files::inside(&problem.root.join("validator"), name)?;
        if !path.is_file() {
            let warning =
                format!("the validator `{command}` is not run, since it is no file in validator/");
            problem.passed_over.unverified.push(warning);
            continue;
        }
        calls.push((add_validator(problem, &path, Convention::Testlib), arguments.to_vec()));
    }
    Ok(calls)
}

fn read_solutions(problem: &mut Problem, subtasks: &[Subtask]) -> Result<(), Error> {
    let file = problem.root.join(SOLUTIONS);
    let solutions: BTreeMap<String, Solution> =
        if file.is_file() { parse(&file)? } else { BTreeMap::new() };
    for (name, Solution { verdict, except }) in solutions {
        let name = format!("solution/{name}");
        let source = program(problem, named_file(problem, &file, &name)?, Trust::Confined);
        if verdict.as_deref() == Some("model_solution") {
            problem.jury.reference = Some(Tool::Source(source.clone().into()));
        }

        let mut expectations = Vec::new();
        for subtask in subtasks {
            let Some(word) = except.get(&subtask.name).or(verdict.as_ref()) else { continue };
            let unknown = || Error::at(&file)(format!("`{word}` is no verdict of tps"));
            expectations.push(checks::expectation(word, &subtask.name).ok_or_else(unknown)?);
        }
        let expectations = checks::simplified(expectations, subtasks.len());
        problem.submissions.push(JurySubmission { name, source, expectations });
    }
    Ok(())
}

fn parse<T: DeserializeOwned>(path: &Path) -> Result<T, Error> {
    serde_json::from_str(&files::read_text(path)?).map_err(Error::at(path))
}
