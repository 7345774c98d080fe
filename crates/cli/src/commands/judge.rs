//! `judge`: one submission in detail, or a class in a table.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, bail};
use whorl_judge::{Coverage, Outcome, Suite};
use whorl_package::{Batch, Class, Entry, Judged, Problem, Step};
use whorl_runner::{Cancel, Source};

use crate::arguments::Judge;
use crate::progress::Progress;
use crate::report::{self, HtmlReport, JsonReport, Row, Submission};
use crate::setup::{Purpose, Setup, check_sandbox, solution_at, was_interrupted, working};
use crate::terminal::say;
use crate::{Status, command_line, ignored_flags, terminal};

const TRACEABLE_BYTES: u64 = 500;
/// What is kept of each stream on each test: to show on request, and to know that there was any.
const VERBOSE_BYTES: usize = 16 << 20;
const BRIEF_BYTES: usize = 64 << 10;

pub(crate) fn judge(arguments: &Judge, cancel: &Cancel) -> anyhow::Result<Status> {
    check_sandbox(&arguments.running)?;
    arguments.csv.iter().chain(&arguments.html).try_for_each(|path| require_writable(path))?;
    let setup = set_up(arguments, sole_solution(arguments).as_ref(), cancel)?;
    require_own_files(arguments, &setup)?;
    let class = find_class(arguments, &setup)?;
    let sources = class.entries.iter().map(|entry| &entry.source);
    ignored_flags::of_building(&arguments.running, &setup, sources);

    let mut tally = Tally {
        arguments,
        rows: Vec::new(),
        json: arguments.json.then(|| JsonReport::new(arguments.verbose)),
        passed_over: &class.passed_over,
    };
    let mut class_heading = None;
    let are_apart = !class.has_folders
        && class.entries.len() > 1
        && setup.problem.has_tests_for_each(&arguments.sources)?;
    let gives_marks = arguments.csv.is_some() || arguments.html.is_some();
    if !class.has_folders && class.entries.len() == 1 {
        tally.judge(&setup, &class.entries, false)?;
    } else if are_apart && !gives_marks {
        tally.judge_apart(&class.entries, cancel)?;
    } else {
        if are_apart {
            terminal::warn("for --csv and --html all get the same tests, whatever their names");
        }
        if arguments.verbose && !arguments.json {
            terminal::warn("--verbose has no effect on a table of submissions, only with --json");
        }
        class_heading = Some(tally.judge(&setup, &class.entries, true)?);
    }

    let Tally { rows, json, .. } = tally;
    if let Some(path) = &arguments.csv {
        report::write_csv(path, &rows).with_context(|| path.display().to_string())?;
    }
    match (json, class_heading) {
        (Some(json), _) => json.print(&class.passed_over)?,
        (None, Some(heading)) => report::print_class(&heading, &rows, &class.passed_over)?,
        (None, None) => {}
    }
    let status_of = |row: &Row| {
        row.verdict.map_or(Status::Fault, |verdict| Status::fine_if(verdict.is_accepted()))
    };
    Ok(rows.iter().map(status_of).max().unwrap_or(Status::Fine))
}

pub(super) fn sole_solution(arguments: &Judge) -> Option<Source> {
    let [path] = &arguments.sources[..] else { return None };
    let is_zip = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"));
    (!path.is_dir() && !is_zip).then(|| solution_at(path, arguments.language.as_ref()))
}

pub(super) fn set_up(
    arguments: &Judge,
    solution: Option<&Source>,
    cancel: &Cancel,
) -> anyhow::Result<Setup> {
    let mut purpose = Purpose { solution, cancel: Some(cancel.clone()), ..Purpose::default() };
    purpose.overrides.stream_bytes = match solution {
        _ if arguments.verbose => VERBOSE_BYTES,
        Some(_) => BRIEF_BYTES,
        None => 0,
    };
    Setup::for_purpose(&arguments.problem.place, &arguments.running, purpose)
}

/// The results so far.
struct Tally<'a> {
    arguments: &'a Judge,
    rows: Vec<Row>,
    json: Option<JsonReport>,
    passed_over: &'a [(String, String)],
}

impl Tally<'_> {
    /// For solutions to different problems of one folder.
    fn judge_apart(&mut self, entries: &[Entry], cancel: &Cancel) -> anyhow::Result<()> {
        for (index, entry) in entries.iter().enumerate() {
            if index > 0 && self.json.is_none() {
                say!();
            }
            let setup = set_up(self.arguments, Some(&entry.source), cancel)?;
            let Err(error) = self.judge(&setup, std::slice::from_ref(entry), false) else {
                continue;
            };
            if cancel.is_set() {
                return Err(error);
            }
            let row = Row::not_judged(entry, &error.to_string());
            self.json.iter_mut().for_each(|json| json.add_not_judged(&row));
            self.rows.push(row);
            terminal::error(&error.context(entry.name.clone()));
        }
        Ok(())
    }

    /// Prints the details unless it `is_class`, and returns the heading.
    fn judge(
        &mut self,
        setup: &Setup,
        entries: &[Entry],
        is_class: bool,
    ) -> anyhow::Result<String> {
        let arguments = self.arguments;
        let bench = setup.bench().choosing(arguments.tests.clone());
        let (suite, judge) = working(&bench, "preparing the problem", |_| {
            anyhow::Ok((bench.suite()?, bench.judge()?))
        })?;
        bench.left_out()?.into_iter().for_each(terminal::note);
        let rules = judge.rules();
        let heading = report::heading(setup.problem.name(), suite, judge);
        let batch = batch(arguments, suite, is_class);
        let mut html = arguments.html.as_ref().map(|_| HtmlReport::new(judge)).transpose()?;
        let (mut only, mut compiler_warnings) = (None, None);
        let outcome = working(&bench, "compiling", |progress| {
            let tested = AtomicUsize::new(0);
            let show = |step| show_step(progress, step, entries, suite, &tested);
            bench.judge_all(entries, batch, &show, |index, judged: Judged| {
                tested.store(0, Ordering::Relaxed);
                let outcome = if is_class { judged.outcome } else { Ok(judged.outcome?) };
                let row = Row::new(&entries[index], &outcome, judged.reused, suite);
                self.json
                    .iter_mut()
                    .try_for_each(|json| json.add(&row, outcome.as_ref().ok(), suite, rules))?;
                html.iter_mut()
                    .try_for_each(|html| html.add(&row, outcome.as_ref().ok(), suite))?;
                self.rows.push(row);
                if !is_class {
                    only = outcome.ok();
                    compiler_warnings = judged.compiler_warnings;
                }
                anyhow::Ok(())
            })
        });
        if outcome.is_err() && is_class && was_interrupted() {
            terminal::note(&format!(
                "{} of {} submissions are judged; the same command goes on from there",
                self.rows.len(),
                entries.len()
            ));
        }
        outcome?;

        if let Some((html, path)) = html.zip(arguments.html.as_ref()) {
            html.write(path, &heading, suite, self.passed_over)
                .with_context(|| path.display().to_string())?;
        }
        if let (Some(outcome), Some(row), None) = (&only, self.rows.last(), &self.json) {
            report::tell_warnings(compiler_warnings.as_deref());
            let is_sole = arguments.sources.len() == 1;
            let shrinking_command =
                shrinking_command(outcome, suite, &setup.problem).filter(|_| is_sole);
            let is_verbose = arguments.verbose;
            Submission { row, outcome, suite, rules, shrinking_command, is_verbose }
                .print(&heading)?;
        }
        Ok(heading)
    }
}

fn batch(arguments: &Judge, suite: &Suite, is_class: bool) -> Batch {
    let mut batch = Batch::default();
    batch.coverage = if arguments.all { Coverage::All } else { Coverage::UntilRejection };
    batch.shard = arguments.shard.unwrap_or_default();
    if batch.shard.index(0) >= suite.tests.len() as u64 {
        terminal::warn("this shard has no tests, so it only compiles");
    }
    batch.remember = is_class;
    // Stored results have no streams.
    batch.reuse = is_class && !arguments.fresh && !arguments.verbose;
    batch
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
