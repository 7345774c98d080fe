//! Writing a problem as a package for another judge.
//!
//! Start at [`export`]. `icpc/` and `hydro/` each fill in the `contents` of one format, from the
//! `statement`, the `subtasks` and the `submissions`. To add a format, add such a folder and an
//! [`ExportFormat`].

mod contents;
mod hydro;
mod icpc;
mod latex;
mod program_files;
mod statement;
mod submissions;
mod subtasks;

use std::path::Path;

use contents::Contents;
use whorl_checker::Comparison;
use whorl_judge::{Case, Convention, Data, Suite, Test};
use whorl_package::description::Grader;
use whorl_package::{Error, Problem, files};
use whorl_workflow::{Verification, Verifying, Workbench};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ExportFormat {
    /// The ICPC's legacy format, which DOMjudge and Kattis take.
    IcpcLegacy,
    Icpc2025,
    Hydro,
}

pub struct Export {
    /// How many tests, each counted once.
    pub tests: usize,
    pub submissions: usize,
    /// What the format cannot hold, and what else its judge will do differently.
    pub losses: Vec<String>,
    /// That of the problem, which was made on the way.
    pub verification: Verification,
}

struct Exporter<'w, 'a> {
    bench: &'w Workbench<'a>,
    problem: &'a Problem,
    suite: &'w Suite,
    format: ExportFormat,
    contents: Contents,
    losses: Vec<String>,
}

/// Verifies the problem, and writes it as a zip file if `out` ends in `.zip` or `.kpp`, and else
/// as a new folder. The same problem gives the same bytes.
pub fn export(
    bench: &Workbench,
    format: ExportFormat,
    out: &Path,
    progress: &(dyn Fn(&str) + Sync),
) -> Result<Export, Error> {
    let problem = bench.problem();
    contents::require_free(out)?;
    if !problem.is_builtin() {
        contents::require_apart(out, &problem.root)?;
    }

    let suite = bench.suite()?;
    let is_unanswered = |test: &&Test| test.answer.is_none() && !problem.needs_no_answers();
    if let Some(test) = suite.tests.iter().find(is_unanswered) {
        return refuse(format!("{} has no answer", test.name));
    }

    if let Some(test) = suite.tests.iter().find(|test| test.options.is_exercise()) {
        return refuse(format!(
            "{} has calls, an exit code or files to write, which no other judge checks",
            test.name
        ));
    }
    let is_linked = |grader: &Grader| grader.languages.iter().all(|id| ["c", "cpp"].contains(id));
    if problem.rules.comparison.mode() == whorl_checker::Mode::Pattern
        || (problem.teaching.has_harness && !problem.jury.graders.iter().all(is_linked))
    {
        return refuse(
            "no other judge has mode pattern, or `graders` in other languages than C and C++",
        );
    }

    let conventions = problem.jury.validators.iter().map(|(_, convention)| convention);
    let mut conventions =
        conventions.chain(problem.has_checker().then_some(&problem.rules.convention));
    if problem.is_for_cms || conventions.any(|convention| *convention == Convention::Cms) {
        return refuse(
            "its programs are written for CMS, and these judges call them in other ways",
        );
    }

    let first = &suite.tests[0];
    let input = first.input.load()?;
    let answer = first.answer.as_ref().map(Data::load).transpose()?;
    let case = Case::new(&input, answer.as_deref()).with_options(&first.options);
    let goes_by_message = format == ExportFormat::Hydro && first.options.is_judged_by_message;
    if !goes_by_message && let Some(checker) = bench.judge()?.checker_that_prints_verdicts(&case)? {
        return refuse(format!(
            "{checker} prints its verdict and exits with 0, so another judge would accept everything; have it exit with 1 to reject"
        ));
    }

    let mut exporter = Exporter {
        bench,
        problem,
        suite,
        format,
        contents: Contents::default(),
        losses: Vec::new(),
    };
    let subtasks = subtasks::of(suite, bench.own_tests()?.len(), &mut exporter.losses)?;
    match format {
        ExportFormat::Hydro => exporter.hydro(subtasks.as_deref())?,
        _ => exporter.icpc(subtasks.as_deref())?,
    }
    exporter.name_own_settings();

    let verification = bench.verify(Verifying { all: false, reuse: true }, progress)?;
    if !verification.has_run_a_solution() {
        exporter.lose("checked answers, since no solution was run on them");
    }
    if format != ExportFormat::Hydro {
        exporter.name_lack_of_java_heap(&verification);
    }
    let submissions = exporter.add_submissions(&verification, subtasks.as_deref())?;

    progress("the package");
    // Hydro takes a `problem.yaml` at the top of a zip for an ICPC package's.
    let top = if format == ExportFormat::Hydro {
        format!("{}/", plain_name(&problem.name))
    } else {
        String::new()
    };
    exporter.contents.write(out, &top)?;
    Ok(Export { tests: suite.tests.len(), submissions, losses: exporter.losses, verification })
}

impl Exporter<'_, '_> {
    fn lose(&mut self, loss: impl Into<String>) {
        let loss = loss.into();
        if !self.losses.contains(&loss) {
            self.losses.push(loss);
        }
    }

    fn lose_if_any_test(&mut self, has_it: impl Fn(&Test) -> bool, what: &str) {
        if let Some(test) = self.suite.tests.iter().find(|test| has_it(test)) {
            self.lose(format!("{what}, such as {} has", test.name));
        }
    }

    fn name_own_settings(&mut self) {
        if self.problem.teaching.has_harness {
            self.lose(
                "the pardon for a solution's own `main`, which a judge cannot link with the grader",
            );
        }
        if !self.problem.rules.forgiven.is_empty() {
            self.lose("`accept` of whorl.toml; a judge rejects prompts and exit codes");
        }
        for language in self.problem.languages.keys() {
            self.lose(format!(
                "[languages.{language}] of whorl.toml; a judge has its own flags and time factors"
            ));
        }
    }

    fn attachments(&self) -> Result<Vec<(String, Vec<u8>)>, Error> {
        if self.problem.is_builtin() {
            return Ok(Vec::new());
        }
        files_within(&self.problem.root.join("attachments"))
    }

    fn comparison_on(&self, test: &Test) -> Comparison {
        test.options.comparison.unwrap_or(self.problem.rules.comparison)
    }

    /// For a checker that is written for one.
    fn only_comparison(&self) -> Result<Comparison, Error> {
        let first = self.comparison_on(&self.suite.tests[0]);
        if let Some(test) = self.suite.tests.iter().find(|test| self.comparison_on(test) != first) {
            return refuse(format!("outputs on {} are compared in a way of their own", test.name));
        }
        Ok(first)
    }

    /// The spec as a program, with the groups that require something.
    fn spec_as_validator(&self, exit_codes: [u8; 2]) -> Result<Option<String>, Error> {
        let all = &self.problem.groups;
        let names = Vec::from_iter(all.iter().map(|group| as_one_word(&group.name)));
        let named = names.iter().map(String::as_str).zip(all);
        let groups =
            Vec::from_iter(named.filter_map(|(name, group)| Some((name, group.spec.as_ref()?))));
        let source = self.problem.spec().map(|spec| spec.to_validator(&groups, exit_codes));
        source.transpose().map_err(|error| Error::NotExportable(error.to_string()))
    }

    /// A name that keeps a test's place in the order of names.
    fn stem_of(&self, index: usize) -> String {
        let name = &self.suite.tests[index].name;
        let name = name.strip_prefix("secret/").or(name.strip_prefix("tests/")).unwrap_or(name);
        let width = self.suite.tests.len().to_string().len();
        format!("{:0width$}-{}", index + 1, plain_stem(name))
    }
}

fn refuse<T>(reason: impl Into<String>) -> Result<T, Error> {
    Err(Error::NotExportable(reason.into()))
}

fn read_bytes(path: &Path) -> Result<Vec<u8>, Error> {
    Ok(Data::File(path.to_owned()).load_raw()?)
}

fn has_arguments_or_files(test: &Test) -> bool {
    !test.options.arguments.is_empty() || !test.options.files.is_empty()
}

/// The conversation that is shown for a sample of an interactive problem.
fn interaction_of(test: &Test) -> Result<Option<Vec<u8>>, Error> {
    let path = test.input.path().map(|input| input.with_extension("interaction"));
    Ok(path.filter(|path| path.is_file()).map(|path| Data::File(path).load()).transpose()?)
}

/// With only the characters that every format allows in a file's name.
fn plain_name(name: &str) -> String {
    let plain =
        name.replace(|next: char| !next.is_ascii_alphanumeric() && !"_.-".contains(next), "-");
    match plain.trim_matches(['_', '.', '-']) {
        "" => "unnamed".to_owned(),
        plain => plain.chars().take(100).collect(),
    }
}

/// Also without points, which would start an extension.
fn plain_stem(name: &str) -> String {
    plain_name(&name.replace('.', "_"))
}

/// The legacy format splits arguments at blanks.
fn as_one_word(name: &str) -> String {
    name.replace(char::is_whitespace, "_")
}

/// A line of YAML. JSON is YAML too, and needs no choice of quotes.
fn yaml_line(key: &str, value: impl Into<serde_json::Value>) -> String {
    format!("{key}: {}\n", value.into())
}

/// Without a point if it is whole, as some readers want it.
fn yaml_number(number: f64) -> serde_json::Value {
    if number.fract() == 0.0 { (number as i64).into() } else { number.into() }
}

/// Every file within a folder, by its path from there.
fn files_within(folder: &Path) -> Result<Vec<(String, Vec<u8>)>, Error> {
    let is_wanted =
        |entry: &walkdir::DirEntry| !files::is_clutter(&entry.file_name().to_string_lossy());
    let mut found = Vec::new();
    if !folder.is_dir() {
        return Ok(found);
    }

    let walk = walkdir::WalkDir::new(folder).follow_links(true);
    for entry in walk.into_iter().filter_entry(is_wanted) {
        let path = entry.map_err(Error::at(folder))?.into_path();
        if path.is_file() {
            found.push((files::relative(folder, &path), read_bytes(&path)?));
        }
    }
    found.sort();
    Ok(found)
}
