//! `judge`: one submission in detail, or a class in a table.

use std::path::Path;

use anyhow::bail;
use whorl_classroom::{Class, Intake, Work};
use whorl_runner::{Cancel, Source};
use whorl_workflow::Workbench;

use super::marking::Marking;
use crate::arguments::Judge;
use crate::report::{PAGE_WIDTH, require_own_files, require_writable};
use crate::setup::{Purpose, Setup, check_sandbox, require_sandbox_for_class, solution_at};
use crate::terminal::{self, say};
use crate::{Status, ignored_flags};

/// What is kept of each stream on each test: to show on request, and to know that there was any.
const VERBOSE_BYTES: usize = 16 << 20;
const BRIEF_BYTES: usize = 64 << 10;

pub(crate) fn judge(arguments: &Judge, cancel: &Cancel) -> anyhow::Result<Status> {
    check_sandbox(&arguments.running)?;
    require_writable(&arguments.grading, &arguments.sources)?;
    let solution = sole_solution(arguments);
    let setups =
        arguments.problems.iter().map(|place| set_up(arguments, place, solution.as_ref(), cancel));
    let setups = setups.collect::<anyhow::Result<Vec<_>>>()?;
    require_own_files(
        &arguments.grading,
        &arguments.sources,
        &arguments.problems,
        &setups[0].runner,
    )?;
    require_distinct(&setups)?;
    let benches = Vec::from_iter(setups.iter().map(|setup| bench_of(setup, arguments)));
    let class = find_class(arguments, &setups[0], &benches)?;
    let programs =
        class.students.iter().flat_map(|student| &student.work).filter_map(Work::program);
    ignored_flags::of_building(
        &arguments.running,
        &setups[0],
        programs.map(|handin| &handin.entry.source),
    );

    let all_have_programs =
        class.students.iter().all(|student| student.work[0].program().is_some());
    let are_files = !class.has_folders && setups.len() == 1 && all_have_programs;
    let are_apart = are_files
        && class.students.len() > 1
        && setups[0].problem.has_tests_for_each(&arguments.sources)?;
    let is_single = are_files && class.students.len() == 1;
    let in_detail = is_single || (are_apart && !arguments.grading.gives_marks());
    if !in_detail || arguments.grading.gives_marks() {
        require_sandbox_for_class(&arguments.running)?;
    }
    let mut marking = Marking::new(arguments, &class, in_detail)?;
    if is_single {
        marking.judge_problem(&benches[0], 0)?;
    } else if in_detail {
        judge_apart(&mut marking, &class, arguments, cancel)?;
    } else {
        if are_apart {
            terminal::warn("for marks, all get the same tests, whatever their names");
        }
        if arguments.verbose && !arguments.json {
            terminal::warn("--verbose has no effect on a table of submissions, only with --json");
        }
        // A fault in the last problem should not wait until the others are judged.
        benches.iter().try_for_each(|bench| Marking::prepare(bench).map(drop))?;
        for (index, bench) in benches.iter().enumerate() {
            marking.judge_problem(bench, index)?;
        }
    }
    marking.finish()
}

pub(super) fn sole_solution(arguments: &Judge) -> Option<Source> {
    let ([path], [_]) = (&arguments.sources[..], &arguments.problems[..]) else { return None };
    let is_zip = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"));
    (!path.is_dir() && !is_zip).then(|| solution_at(path, arguments.language.as_ref()))
}

pub(super) fn set_up(
    arguments: &Judge,
    place: &Path,
    solution: Option<&Source>,
    cancel: &Cancel,
) -> anyhow::Result<Setup> {
    let mut purpose = Purpose { solution, cancel: Some(cancel.clone()), ..Purpose::default() };
    purpose.overrides.stream_bytes = match solution {
        _ if arguments.verbose => VERBOSE_BYTES,
        Some(_) => BRIEF_BYTES,
        None => 0,
    };
    // A class's diffs are only ever shown on pages, and are stored for a later run that makes one.
    purpose.overrides.width = solution.is_none().then_some(PAGE_WIDTH);
    Setup::for_purpose(place, &arguments.running, purpose)
}

fn bench_of<'s>(setup: &'s Setup, arguments: &Judge) -> Workbench<'s> {
    let mut bench = setup.bench();
    bench.patterns.clone_from(&arguments.tests);
    bench.classes.clone_from(&arguments.sources);
    bench
}

/// For solutions to different problems of one folder.
fn judge_apart(
    marking: &mut Marking,
    class: &Class,
    arguments: &Judge,
    cancel: &Cancel,
) -> anyhow::Result<()> {
    let programs = class.students.iter().enumerate();
    let programs =
        programs.filter_map(|(index, student)| Some((index, &student.work[0].program()?.entry)));
    for (index, entry) in programs {
        if index > 0 && !arguments.json {
            say!();
        }
        let setup = set_up(arguments, &arguments.problems[0], Some(&entry.source), cancel)?;
        let Err(error) = marking.judge_student(&bench_of(&setup, arguments), index) else {
            continue;
        };
        if cancel.is_set() {
            return Err(error);
        }
        marking.note_fault(index, entry, &error.to_string());
        terminal::error(&error.context(entry.name.clone()));
    }
    Ok(())
}

/// Files are matched to problems by these names, and columns are headed by them.
fn require_distinct(setups: &[Setup]) -> anyhow::Result<()> {
    let names = Vec::from_iter(setups.iter().map(|setup| setup.problem.name.to_lowercase()));
    match (0..names.len()).find(|&index| names[..index].contains(&names[index])) {
        Some(index) => bail!(
            "two problems are called {}; give each its own `name` in whorl.toml",
            names[index]
        ),
        None => Ok(()),
    }
}

fn find_class(arguments: &Judge, first: &Setup, benches: &[Workbench]) -> anyhow::Result<Class> {
    let grading = &arguments.grading;
    let intake = Intake {
        roster: grading.roster.clone(),
        encoding: grading.encoding.clone(),
        entry: grading.entry.clone(),
        ignore: grading.ignore.clone(),
        gives_marks: grading.gives_marks(),
    };
    let mut class = Class::find(&arguments.sources, benches, &intake)?;
    class.warnings.iter().for_each(terminal::warn);
    let mut all_work = class.students.iter().flat_map(|student| &student.work);
    let has_program = all_work.any(|work| work.program().is_some());
    if class.students.is_empty() || !(has_program || grading.gives_marks()) {
        for student in &class.students {
            if let Some(reason) = student.work[0].lack() {
                terminal::warn(format!("{}: {reason}", student.path));
            }
        }
        class
            .passed_over
            .iter()
            .for_each(|(path, reason)| terminal::warn(format!("{path}: {reason}")));
        bail!("no submission was found; `whorl doctor` lists the known extensions");
    }

    if class.has_folders && arguments.language.is_some() {
        bail!(
            "--language is for single files; for a folder, give that language the extension in the configuration"
        );
    }

    for work in class.students.iter_mut().flat_map(|student| &mut student.work) {
        if let (Work::Program(handin), false) = (work, class.has_folders) {
            handin.entry.source.language.clone_from(&arguments.language);
            // A slip in a name should not wait until the problem is prepared.
            first.runner.identify(&handin.entry.source)?;
        }
    }
    Ok(class)
}
