//! A problem of Library Checker: `info.toml`, and the hashes in `hash.json`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;
use whorl_judge::{Convention, Data, Suite, Test};
use whorl_runner::{Source, Trust};

use super::config::parse;
use super::values::{MAX_TESTS, seconds, unknown_key};
use crate::description::{Expectation, Format, JurySubmission, Origin, RTE, Recipe, TLE, Tool, WA};
use crate::{Error, Problem, files};

pub(super) const FILE: &str = "info.toml";
const REFERENCE: &str = "sol/correct.cpp";
/// The format states none; this is that of its site.
const MEMORY_MIB: u64 = 1024;
const OUTPUT_MIB: u64 = 512;
/// How far above a problem the repository's `common/` may lie.
const MAX_DEPTH: usize = 4;
const WITHOUT_EFFECT: [&str; 2] = ["forum", "wrong"];

#[derive(Deserialize)]
struct Info {
    title: Option<String>,
    timelimit: f64,
    #[serde(default)]
    tests: Vec<Tests>,
    #[serde(default)]
    solutions: Vec<Solution>,
    #[serde(default)]
    params: toml::Table,
    checker: Option<String>,
    verifier: Option<String>,
    #[serde(flatten)]
    others: toml::Table,
}

#[derive(Deserialize)]
struct Tests {
    name: String,
    number: usize,
    #[serde(flatten)]
    others: toml::Table,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Solution {
    name: String,
    expect: Option<String>,
    allow_wa: bool,
    allow_re: bool,
    allow_tle: bool,
    /// It is compiled with `grader/grader.cpp`.
    function: bool,
    #[serde(flatten)]
    others: toml::Table,
}

pub(super) fn is_problem(root: &Path) -> bool {
    root.join(REFERENCE).is_file()
}

pub(super) fn read(problem: &mut Problem, path: &Path) -> Result<(), Error> {
    let info: Info = parse(path, &files::read_text(path)?)?;
    let tables = info.tests.iter().map(|tests| &tests.others).chain([&info.others]);
    let keys = tables
        .chain(info.solutions.iter().map(|solution| &solution.others))
        .flat_map(toml::Table::keys);
    for key in keys.filter(|key| !WITHOUT_EFFECT.contains(&key.as_str())) {
        problem.warnings.push(unknown_key(path, key));
    }

    problem.title.clone_from(&info.title);
    problem.set_time_limit(seconds(path, "timelimit", info.timelimit)?);
    problem.set_memory_limit(MEMORY_MIB);
    problem.rules.limits.output_bytes = OUTPUT_MIB << 20;
    problem.rules.checker_time = Duration::from_secs(60);

    let programs = Programs::new(problem, &info, path)?;
    let tool = |name: &Option<String>, usual: &str| {
        programs.at(name.as_deref().unwrap_or(usual), Trust::Trusted)
    };
    problem.jury.checkers = vec![tool(&info.checker, "checker.cpp")?];
    problem.jury.validators.push((tool(&info.verifier, "verifier.cpp")?, Convention::Testlib));
    problem.jury.reference = Some(Tool::Source(programs.at(REFERENCE, Trust::Confined)?.into()));
    let correct = Solution { name: files::name_of(REFERENCE.as_ref()), ..Solution::default() };
    for solution in [&correct].into_iter().chain(&info.solutions) {
        problem.submissions.push(programs.filed(solution, path)?);
    }

    let mut suite = Suite::default();
    for tests in &info.tests {
        if tests.number > MAX_TESTS - suite.tests.len() {
            return Err(Error::at(path)(format!("it has more than {MAX_TESTS} tests")));
        }
        for index in 0..tests.number {
            let recipe = programs.recipe(&tests.name, index)?;
            let input = Data::File(recipe.input.clone());
            let answer = Data::File(recipe.answer.clone());
            suite.tests.push(Test::new(&recipe.name, input, Some(answer)));
            problem.recipes.push(recipe);
        }
    }

    problem.format = Format::Listed(suite);
    problem.listing.foreign_file = Some(FILE);
    if let Some(path) = files::find(&problem.root, "hash.json") {
        match serde_json::from_str(&files::read_text(&path)?) {
            Ok(hashes) => problem.listing.hashes = Some(hashes),
            Err(error) => problem.listing.fault = Some(Error::at(&path)(error).to_string()),
        }
    }
    Ok(())
}

/// What all of a problem's programs are built with.
struct Programs {
    root: PathBuf,
    libraries: Vec<PathBuf>,
    parameters: String,
}

impl Programs {
    fn new(problem: &mut Problem, info: &Info, path: &Path) -> Result<Self, Error> {
        let root = problem.root.clone();
        let real_root = dunce::canonicalize(&root).map_err(Error::at(&root))?;
        let mut commons = real_root.ancestors().take(MAX_DEPTH).map(|above| above.join("common"));
        let common = commons.find(|common| common.join("testlib.h").is_file());
        if common.is_none() {
            problem.warnings.push(
                "Library Checker's common/ is not above this folder, so its headers may be missing"
                    .to_owned(),
            );
        }

        let define = |(name, value): (&String, &toml::Value)| match value {
            toml::Value::Integer(number) => Ok(format!("#define {name} (long long){number}\n")),
            toml::Value::Float(number) => Ok(format!("#define {name} {number:?}\n")),
            toml::Value::String(text) => Ok(format!("#define {name} \"{text}\"\n")),
            _ => {
                Err(Error::at(path)(format!("the parameter `{name}` must be a number or a string")))
            }
        };
        let parameters = info.params.iter().map(define).collect::<Result<_, _>>()?;
        let libraries = common.into_iter().chain([root.join("grader"), root.clone()]).collect();
        Ok(Self { root, libraries, parameters })
    }

    fn at(&self, name: &str, trust: Trust) -> Result<Source, Error> {
        let mut source = Source::new(files::inside(&self.root, name)?, trust);
        if name.ends_with(".cpp") {
            source.flags.push("-std=c++17".to_owned());
            source.libraries.clone_from(&self.libraries);
            source.generated_headers.push(("params.h".to_owned(), self.parameters.clone()));
        }
        Ok(source)
    }

    fn filed(&self, solution: &Solution, file: &Path) -> Result<JurySubmission, Error> {
        let name = format!("sol/{}", solution.name);
        let mut source = self.at(&name, Trust::Confined)?;
        if solution.function {
            source.added_files.push(self.root.join("grader/grader.cpp"));
        }

        let required = match solution.expect.as_deref().map(str::to_uppercase).as_deref() {
            None | Some("" | "AC") => &[],
            Some("WA") => WA,
            Some("RE") => RTE,
            Some("TLE") => TLE,
            Some(other) => {
                return Err(Error::at(file)(format!("`expect` is WA, RE or TLE, not `{other}`")));
            }
        };
        let allowances =
            [(solution.allow_wa, WA), (solution.allow_re, RTE), (solution.allow_tle, TLE)];
        let allowed =
            allowances.map(|(is_allowed, verdicts)| if is_allowed { verdicts } else { &[] });
        let expectations = vec![Expectation::some(required, &allowed.concat())];
        Ok(JurySubmission { name, source, expectations })
    }

    fn recipe(&self, generator: &str, index: usize) -> Result<Recipe, Error> {
        let generator = Path::new("gen").join(generator);
        let name = format!("{}_{index:02}", generator.file_stem().unwrap_or_default().display());
        let path = generator.to_string_lossy();
        let origin = if path.ends_with(".in") {
            Origin::Copy(files::inside(&self.root, &path)?.with_file_name(format!("{name}.in")))
        } else {
            let arguments =
                if path.ends_with(".py") { Vec::new() } else { vec![index.to_string()] };
            let tool = Tool::Source(self.at(&path, Trust::Trusted)?.into());
            Origin::Generator { tool, arguments, file: None }
        };
        let input = self.root.join(format!("in/{name}.in"));
        let answer = self.root.join(format!("out/{name}.out"));
        Ok(Recipe { name, input, answer, origin })
    }
}
