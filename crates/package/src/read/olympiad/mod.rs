//! Tasks for CMS, the judge of most olympiads: its Italian layout, and that of tps.

mod checks;
mod gen_files;
pub(super) mod italian;
mod subtasks;
pub(super) mod tps;
mod tps_data;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use regex::Regex;
use whorl_checker::Comparison;
use whorl_judge::Convention;
use whorl_runner::{Languages, Source, Trust, is_header};

use crate::description::{Grader, GraderRole};
use crate::{Error, Problem, files};

/// CMS lets a solution write 1 GiB, which is more than is ever needed.
const OUTPUT_MIB: u64 = 512;
/// Generators in Python make the largest tests slowly.
const JURY_TIME: Duration = Duration::from_secs(60);
/// Its first line asks for it, or it has a `print` statement.
static PYTHON_2: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"\A#!.*(?:python2|pypy2?\s)|(?m)^[ \t]*print[ \t]+[\w"'>]"#)
        .expect("the pattern is valid")
});

fn start(problem: &mut Problem) {
    problem.is_for_cms = true;
    problem.rules.convention = Convention::Cms;
    problem.rules.comparison = Comparison::cms();
    problem.rules.limits.output_bytes = OUTPUT_MIB << 20;
    problem.rules.checker_time = JURY_TIME;
    problem.jury.checkers.clear();
    problem.jury.graders.clear();
    problem.passed_over.possible_checkers.clear();
    problem.passed_over.possible_validators.clear();
}

fn program(problem: &Problem, path: PathBuf, trust: Trust) -> Source {
    let mut source = problem.source(path, trust);
    if files::has_extension(&source.path, "py") {
        let text = files::read_text(&source.path).unwrap_or_default();
        let asks_for_3 =
            text.lines().next().is_some_and(|first| first.starts_with("#!") && first.contains('3'));
        source.language = (!asks_for_3 && PYTHON_2.is_match(&text)).then(|| "python2".to_owned());
    }
    source
}

/// Returns the name by which the tests call it.
fn add_validator(problem: &mut Problem, path: &Path, convention: Convention) -> String {
    let validator = (program(problem, path.to_owned(), Trust::Trusted), convention);
    if !problem.jury.validators.contains(&validator) {
        problem.jury.validators.push(validator);
    }
    files::name_of(path)
}

/// Whorl need not know its language.
fn is_source(path: &Path) -> bool {
    static KNOWN: LazyLock<Languages> = LazyLock::new(Languages::default);
    let mut extensions = KNOWN.iter().flat_map(|language| language.extensions());
    extensions.any(|known| files::has_extension(path, known))
        || files::has_extension_among(path, &["pas", "sh", "cs", "hs", "rb", "php"])
}

/// The source at one of these paths, which have no extensions, or else what it was compiled to.
fn find_program(root: &Path, stems: &[&str]) -> Result<Option<PathBuf>, Error> {
    let mut sources = Vec::new();
    for stem in stems.iter().map(|stem| root.join(stem)) {
        let beside = files::entries(&stem.with_file_name(""))?.into_iter();
        sources
            .extend(beside.filter(|path| path.file_stem() == stem.file_name() && is_source(path)));
    }
    sources.dedup_by(|later, earlier| files::is_same(later, earlier));
    if let [first, second, ..] = &sources[..] {
        let reason = format!("this and {} have the same role; keep one", second.display());
        return Err(Error::at(first)(reason));
    }
    Ok(sources
        .pop()
        .or_else(|| stems.iter().map(|stem| root.join(stem)).find(|path| path.is_file())))
}

/// Takes the sources that are called `stem` and the headers, if there is such a source.
fn add_graders(problem: &mut Problem, paths: &[PathBuf], stem: &str, module: &str) {
    let is_grader = |path: &PathBuf| files::stem_of(path) == stem && is_source(path);
    if !paths.iter().any(is_grader) {
        return;
    }
    let wanted = paths.iter().filter(|path| is_grader(path) || is_header(path));
    problem.jury.graders.extend(wanted.cloned().filter_map(Grader::by_extension));
    problem.jury.grader_role = GraderRole::Caller { module: module.to_owned() };
}
