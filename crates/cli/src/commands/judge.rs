//! `judge`: one submission in detail, or a class in a table.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, bail};
use whorl_judge::{Coverage, Outcome, Suite};
use whorl_package::{Batch, Class, Entry, Judged, Problem, Step};

use crate::arguments::Judge;
use crate::progress::Progress;
use crate::report::{self, HtmlReport, JsonReport, Row};
use crate::setup::{Setup, check_sandbox, was_interrupted, working};
use crate::{Status, command_line, ignored_flags, terminal};

const TRACEABLE_BYTES: u64 = 500;

pub(crate) fn judge(arguments: &Judge) -> anyhow::Result<Status> {
    check_sandbox(&arguments.running)?;
    arguments.csv.iter().chain(&arguments.html).try_for_each(|path| require_writable(path))?;
    let setup = Setup::new(&arguments.problem.place, &arguments.running, None)?;
    require_own_files(arguments, &setup)?;
    let class = find_class(arguments, &setup)?;
    let is_class = class.has_folders || class.entries.len() > 1;
    let sources = class.entries.iter().map(|entry| &entry.source);
    ignored_flags::of_sanitizing(&arguments.running, &setup, sources);
    let bench = setup.bench();
    let (suite, judge) =
        working(&bench, "preparing the problem", |_| anyhow::Ok((bench.suite()?, bench.judge()?)))?;
    let heading = report::heading(setup.problem.name(), suite, judge.rules());

    let mut batch = Batch::default();
    batch.coverage = if arguments.all { Coverage::All } else { Coverage::UntilRejection };
    batch.shard = arguments.shard.unwrap_or_default();
    if batch.shard.index(0) >= suite.tests.len() as u64 {
        terminal::warn("this shard has no tests, so it only compiles");
    }
    batch.remember = is_class;
    batch.reuse = is_class && !arguments.fresh;
    let mut json = arguments.json.then(JsonReport::default);
    let mut html =
        arguments.html.as_ref().map(|_| HtmlReport::new(judge.presentation())).transpose()?;
    let (mut rows, mut only) = (Vec::new(), None);
    let outcome = working(&bench, "compiling", |progress| {
        let tested = AtomicUsize::new(0);
        let show = |step| show_step(progress, step, &class.entries, suite, &tested);
        bench.judge_all(&class.entries, batch, &show, |index, judged: Judged| {
            tested.store(0, Ordering::Relaxed);
            let (entry, outcome) = (&class.entries[index], judged.outcome);
            let outcome = if is_class { outcome } else { Ok(outcome?) };
            let row = Row::new(entry, &outcome, judged.reused, suite);
            json.iter_mut().try_for_each(|json| json.add(&row, outcome.as_ref().ok(), suite))?;
            html.iter_mut().try_for_each(|html| html.add(&row, outcome.as_ref().ok(), suite))?;
            rows.push(row);
            if !is_class {
                only = outcome.ok();
            }
            anyhow::Ok(())
        })
    });
    if outcome.is_err() && is_class && was_interrupted() {
        terminal::note(&format!(
            "{} of {} submissions are judged; the same command goes on from there",
            rows.len(),
            class.entries.len()
        ));
    }
    outcome?;

    if let Some(path) = &arguments.csv {
        report::write_csv(path, &rows).with_context(|| path.display().to_string())?;
    }
    if let Some((html, path)) = html.zip(arguments.html.as_ref()) {
        html.write(path, &heading, suite, judge.rules(), &class.passed_over)
            .with_context(|| path.display().to_string())?;
    }
    match (json, only) {
        (Some(json), _) => json.print(&class.passed_over)?,
        (None, Some(outcome)) => {
            let shrinking = shrinking_command(&outcome, suite, &setup.problem);
            report::print_submission(&heading, &rows[0], &outcome, suite, shrinking.as_deref())?
        }
        (None, None) => report::print_class(&heading, &rows, &class.passed_over)?,
    }
    let status_of = |row: &Row| {
        row.verdict.map_or(Status::Fault, |verdict| Status::fine_if(verdict.is_accepted()))
    };
    Ok(rows.iter().map(status_of).max().unwrap_or(Status::Fine))
}

/// For a failure on a test that is too large to trace.
fn shrinking_command(outcome: &Outcome, suite: &Suite, problem: &Problem) -> Option<String> {
    let Outcome::Judged(results) = outcome else { return None };
    let (index, judgement) =
        results.judged().find(|(index, _)| Some(*index) == results.first_rejected)?;
    let test = &suite.tests[index];
    if test.input.size() <= TRACEABLE_BYTES {
        return None;
    }
    // A file that is unpacked or generated has no path that lasts.
    let file = test
        .input
        .path()
        .filter(|path| path.is_relative())
        .map(|path| path.strip_prefix(".").unwrap_or(path));
    let input = file.map_or(test.name.clone(), |file| file.display().to_string());
    Some(command_line::shrinking(
        &input,
        judgement.verdict.is_about_output() && !problem.gives_answers(),
    ))
}

fn find_class(arguments: &Judge, setup: &Setup) -> anyhow::Result<Class> {
    let mut class = Class::find(&arguments.sources, &setup.runner)?;
    if class.entries.is_empty() {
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
    for entry in &mut class.entries {
        entry.source.language.clone_from(&arguments.language);
        if !class.has_folders {
            // A slip in a name should not wait until the problem is prepared.
            setup.runner.identify(&entry.source)?;
        }
    }
    Ok(class)
}

/// `--csv *.c`, with the report's name forgotten, must not cost a source file.
fn require_own_files(arguments: &Judge, setup: &Setup) -> anyhow::Result<()> {
    if arguments.csv.is_some() && arguments.csv == arguments.html {
        bail!("--csv and --html name the same file");
    }
    let is_source = |path: &&std::path::PathBuf| {
        arguments.sources.contains(path)
            || (path.is_file() && setup.runner.settings().languages.of_file(path).is_ok())
    };
    match arguments.csv.iter().chain(&arguments.html).find(is_source) {
        Some(path) => bail!(
            "a report would replace {}; give it a name such as marks.csv or report.html",
            path.display()
        ),
        None => Ok(()),
    }
}

/// Finds out now, and not after an hour of judging.
fn require_writable(path: &Path) -> anyhow::Result<()> {
    let folder = path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
    let probe = if path.exists() {
        std::fs::File::options().append(true).open(path)
    } else {
        tempfile::tempfile_in(folder)
    };
    probe.map(drop).with_context(|| format!("cannot write {}", path.display()))
}

fn show_step(
    progress: &Progress,
    step: Step,
    entries: &[Entry],
    suite: &Suite,
    tested: &AtomicUsize,
) {
    let name = |index: usize| match entries.len() {
        1 => entries[index].name.clone(),
        all => format!("[{}/{all}] {}", index + 1, entries[index].name),
    };
    match step {
        Step::Compiling(index) => progress.set(|| format!("compiling {}", name(index))),
        Step::Tested(index) => progress.set(|| {
            format!(
                "{}: test {} of {}",
                name(index),
                tested.fetch_add(1, Ordering::Relaxed) + 1,
                suite.tests.len()
            )
        }),
        _ => {}
    }
}
