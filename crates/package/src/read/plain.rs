//! A folder of test files, with no configuration.

use std::collections::{BTreeMap, HashSet};
use std::io::Read;
use std::path::{Path, PathBuf};

use whorl_judge::{Data, Test};

use super::pairing::{Role, classify};
use super::{BESIDE_FOLDERS, Unanswered, options_beside, submissions};
use crate::description::{Grader, GraderRole};
use crate::{Error, Problem, files};

/// The extension of what a solution printed on a saved case.
pub const ACTUAL: &str = "actual";
pub const MAX_DEPTH: usize = 6;
const MAX_ENTRIES: usize = 500_000;
const NOT_TEST_FOLDERS: [&str; 5] = ["submissions", "found", "target", "node_modules", "venv"];
const PROBLEM_FILES: [&str; 3] = ["whorl.toml", "problem.yaml", "problem.xml"];

const CHECKER_NAMES: [&str; 5] = ["checker", "check", "chk", "spj", "interactor"];
const PROGRAM_EXTENSIONS: [&str; 7] = ["", "c", "cc", "cpp", "py", "java", "pas"];

pub(super) fn read(problem: &mut Problem) -> Result<(), Error> {
    let root = problem.root.clone();
    for path in [possible_checkers(&root)?, possible_checkers(&root.join("testdata"))?].concat() {
        // Luogu's convention. Any other file of such a name may be anything, so it is only mentioned.
        let is_luogus = files::name_of(&path).eq_ignore_ascii_case("checker.cpp")
            && path.parent() == Some(&root);
        if is_luogus && files::read_text(&path)?.contains("registerTestlibCmd") {
            problem.jury.checkers.push(problem.tool(path));
        } else {
            problem.passed_over.possible_checkers.push(path);
        }
    }

    let dialogue = super::dialogue_file(1);
    if root.join(&dialogue).is_file() {
        problem.passed_over.missing_jury = Some(format!(
            "{dialogue} shows that the problem is interactive; you can play the judge in `whorl run`"
        ));
    }

    problem.passed_over.possible_validators = programs_called(&root, &["validator", "validate"])?;
    // HUSTOJ's convention.
    let named = |file: &str| {
        let Some(path) = files::find(&root, file) else { return Ok(None) };
        files::stream_name(&path, Some(files::read_text(&path)?))
    };
    problem.rules.input_file = named("input.name")?;
    problem.rules.output_file = named("output.name")?;
    problem.submissions = submissions::by_folder(problem, false)?;
    Ok(())
}

/// As in what an olympiad hands out.
pub(super) fn add_spare_graders(problem: &mut Problem) {
    let paths = ["grader.c", "grader.cpp"].map(|name| files::find(&problem.root, name));
    problem.jury.graders.extend(paths.into_iter().flatten().filter_map(Grader::by_extension));
    if !problem.jury.graders.is_empty() {
        problem.jury.grader_role = GraderRole::Spare;
    }
}

pub(super) fn possible_checkers(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    programs_called(folder, &CHECKER_NAMES)
}

fn programs_called(folder: &Path, names: &[&str]) -> Result<Vec<PathBuf>, Error> {
    let mut paths = files::entries(folder)?;
    paths.retain(|path| {
        let name = files::name_of(path).to_lowercase();
        let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
        names.contains(&stem) && PROGRAM_EXTENSIONS.contains(&extension)
    });
    Ok(paths)
}

struct Pair {
    name: String,
    input: PathBuf,
    answer: Option<PathBuf>,
}

/// The inputs under a folder, in natural order. Files that are left over are named in `warnings`.
fn pairs(root: &Path, warnings: &mut Vec<String>) -> Result<Vec<Pair>, Error> {
    let mut by_name: BTreeMap<String, Vec<(Role, String, PathBuf)>> = BTreeMap::new();
    for path in candidate_files(root, warnings)? {
        let Some((role, name)) = classify(&files::relative(root, &path)) else { continue };
        let mut add = |role, path| {
            by_name.entry(name.to_lowercase()).or_default().push((role, name.clone(), path))
        };
        if files::has_extension(&path, "a") {
            // Polygon's `01` and `01.a`; otherwise this is a library.
            let input = path.with_extension("");
            if input.is_file() {
                add(Role::Input, input);
            } else if !files::with_suffix(&input, "in").is_file() {
                continue;
            }
        }
        add(role, path);
    }

    let mut pairs = Vec::new();
    for mut group in by_name.into_values() {
        group.sort();
        let (inputs, mut answers): (Vec<_>, Vec<_>) =
            group.into_iter().partition(|(role, ..)| *role == Role::Input);
        if let Some([first, second]) = inputs.windows(2).find(|two| two[0].1 == two[1].1) {
            return Err(Error::at(&first.2)(format!(
                "this and {} are both the input of test {}; rename one",
                second.2.display(),
                first.1
            )));
        }

        let is_alone = inputs.len() == 1;
        for (_, name, input) in inputs {
            // Letter case matters only where it tells two inputs apart.
            let mut matching = answers
                .extract_if(.., |(_, other, _)| is_alone || *other == name)
                .map(|(.., path)| path);
            let answer = matching.next();
            warnings.extend(matching.map(|other| {
                format!("{} is ignored, since test {name} has another answer file", other.display())
            }));
            tracing::debug!(?name, ?input, ?answer, "files of a test");
            pairs.push(Pair { name, input, answer });
        }

        for (.., path) in answers {
            let has_arguments = path.with_extension("args").exists();
            let advice = if has_arguments { "; an empty .in file makes it one" } else { "" };
            warnings.push(format!("{} has no input, so it is not a test{advice}", path.display()));
        }
    }

    pairs.sort_by(|left, right| {
        natord::compare_ignore_case(&left.name, &right.name)
            .then_with(|| left.name.cmp(&right.name))
    });
    Ok(pairs)
}

pub fn tests(
    root: &Path,
    unanswered: Unanswered,
    warnings: &mut Vec<String>,
) -> Result<Vec<Test>, Error> {
    tests_for(root, None, unanswered, warnings)
}

pub(super) fn tests_for(
    root: &Path,
    solution: Option<&Path>,
    unanswered: Unanswered,
    warnings: &mut Vec<String>,
) -> Result<Vec<Test>, Error> {
    let pairs = pairs(root, warnings)?;
    let answered = pairs.iter().filter(|pair| pair.answer.is_some()).map(|pair| &*pair.input);
    let usual = [root.to_owned(), root.join("tests"), root.join("test")];
    let mut nearby = HashSet::from(usual);
    nearby.extend(answered.chain(solution).filter_map(Path::parent).map(Path::to_owned));

    let is_kept = |input: &Path| match unanswered {
        Unanswered::Kept => true,
        _ if input.with_extension(ACTUAL).exists() => true,
        Unanswered::Dropped => false,
        Unanswered::KeptNearby => {
            input.parent().is_some_and(|folder| nearby.contains(folder))
                && !is_build_template(input)
        }
    };

    let mut tests = Vec::new();
    for Pair { name, input, answer } in pairs {
        if answer.is_some() || is_kept(&input) {
            let options = options_beside(&input)?;
            tests.push(Test {
                options,
                ..Test::new(name, Data::File(input), answer.map(Data::File))
            });
        } else {
            warnings.push(format!("{} has no answer, so it is not a test", input.display()));
        }
    }
    Ok(tests)
}

/// Build tools have `.in` files of their own.
fn is_build_template(path: &Path) -> bool {
    let stem = files::name_of(&path.with_extension("")).to_lowercase();
    ["makefile", "manifest", "requirements", "configure"].iter().any(|name| stem.starts_with(name))
        || [".h", ".cmake", ".pc"].iter().any(|end| stem.ends_with(end))
}

/// `a.out` is a compiler's output more often than an answer.
fn is_compiled(path: &Path) -> bool {
    let is_binary = || {
        let mut magic = [0; 4];
        let read = std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut magic));
        read.is_ok() && magic == *b"\x7FELF"
    };
    path.ends_with("a.out") && (!path.with_extension("in").exists() || is_binary())
}

/// By the name of a folder.
pub fn may_hold_tests(name: &str) -> bool {
    !(files::is_clutter(name)
        || NOT_TEST_FOLDERS.contains(&name)
        || name.starts_with("found-")
        || files::has_extension_among(name.as_ref(), &BESIDE_FOLDERS))
}

fn is_named_like_tests(path: &Path) -> bool {
    let name = files::name_of(path).to_lowercase();
    name.ends_with(".in") || ["test", "tests", "data", "testdata", "in"].contains(&&*name)
}

fn candidate_files(root: &Path, warnings: &mut Vec<String>) -> Result<Vec<PathBuf>, Error> {
    let mut other_problems = Vec::new();
    let wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        if entry.depth() == 0 || !entry.file_type().is_dir() {
            return entry.depth() == 0 || !files::is_clutter(&name);
        }
        let is_problem = PROBLEM_FILES.iter().any(|file| entry.path().join(file).exists());
        if is_problem {
            other_problems.push(entry.path().to_owned());
        }
        !is_problem && may_hold_tests(&name)
    };

    let mut paths = Vec::new();
    let walk = walkdir::WalkDir::new(root).follow_links(true).max_depth(MAX_DEPTH);
    for (count, entry) in walk.into_iter().filter_entry(wanted).enumerate() {
        match entry {
            _ if count == MAX_ENTRIES => {
                return Err(Error::at(root)(format!(
                    "it holds more than {MAX_ENTRIES} files; name the problem's own folder with -p"
                )));
            }
            Ok(entry) if is_compiled(entry.path()) => {}
            Ok(entry) if entry.file_type().is_file() => paths.push(entry.into_path()),
            Ok(entry) if entry.depth() == MAX_DEPTH => warnings
                .push(format!("{} is too deep to be searched for tests", entry.path().display())),
            Ok(_) => {}
            Err(error) if error.path().is_some_and(is_named_like_tests) => {
                return Err(Error::at(root)(format!("some tests cannot be read: {error}")));
            }
            Err(error) => warnings.push(format!("not searched for tests: {error}")),
        }
    }

    other_problems.sort();
    if let [first, rest @ ..] = &other_problems[..] {
        let first = files::without_dot(first);
        warnings.push(match rest.len() {
            0 => format!("{} is a problem of its own; choose it with -p", first.display()),
            more => format!(
                "{} and {more} more are problems of their own; choose one with -p",
                first.display()
            ),
        });
    }
    Ok(paths)
}
