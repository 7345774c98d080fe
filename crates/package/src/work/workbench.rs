//! A problem together with a runner: its programs built, and its tests at hand.

use std::sync::{Mutex, OnceLock, PoisonError};

use whorl_core::Puzzle;
use whorl_judge::{Data, Judge, Program, Rules, Suite, Test, in_parallel};
use whorl_runner::{CacheEntry, Key, Runner, Source};
use whorl_spec::Scale;

use crate::golden::Producer;
use crate::problem::{Format, Tool};
use crate::{Error, Problem, builtin, config, files, groups, icpc, plain};

/// A problem's own source of inputs for stress tests, besides its spec.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Generator {
    /// A function of a seed and a scale.
    Aimed(fn(u64, Scale) -> Vec<u8>),
    /// A program that takes a seed.
    Program(Program),
}

/// Builds a problem's programs and finds its tests, each when it is first needed.
pub struct Workbench<'a> {
    pub(crate) problem: &'a Problem,
    pub(crate) runner: &'a Runner,
    pub(crate) jobs: usize,
    suite: OnceLock<(Suite, Option<CacheEntry>)>,
    rules: OnceLock<Rules>,
    judge: OnceLock<Judge<'a>>,
    warnings: Mutex<Vec<String>>,
}

fn once<T>(cell: &OnceLock<T>, make: impl FnOnce() -> Result<T, Error>) -> Result<&T, Error> {
    match cell.get() {
        Some(made) => Ok(made),
        None => make().map(|made| cell.get_or_init(|| made)),
    }
}

impl<'a> Workbench<'a> {
    /// `jobs` is how many programs may run at the same time.
    pub fn new(problem: &'a Problem, runner: &'a Runner, jobs: usize) -> Self {
        let warnings = Mutex::new(problem.warnings.clone());
        Self {
            problem,
            runner,
            jobs: jobs.max(1),
            suite: OnceLock::new(),
            rules: OnceLock::new(),
            judge: OnceLock::new(),
            warnings,
        }
    }

    /// The problem.
    pub fn problem(&self) -> &'a Problem {
        self.problem
    }

    /// How many programs may run at the same time.
    pub fn jobs(&self) -> usize {
        self.jobs
    }

    /// What the user should know, and has not been told by an earlier call.
    pub fn take_warnings(&self) -> Vec<String> {
        std::mem::take(&mut self.warnings.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub(crate) fn warn(&self, warnings: impl IntoIterator<Item = String>) {
        self.warnings.lock().unwrap_or_else(PoisonError::into_inner).extend(warnings);
    }

    /// The judge. Where a package states no time limit, its submissions are timed to derive one.
    pub fn judge(&self) -> Result<&Judge<'a>, Error> {
        once(&self.judge, || {
            let mut rules = self.untimed_judge()?.rules().clone();
            if let Some(derivation) = self.problem.derivation {
                rules.limits = rules.limits.with_time(self.derive_time_limit(derivation)?);
            }
            Ok(Judge::new(self.runner, rules, self.jobs))
        })
    }

    /// A judge for work that does not need the real time limit, such as answering an input.
    pub fn untimed_judge(&self) -> Result<Judge<'a>, Error> {
        let rules = once(&self.rules, || {
            let problem = self.problem;
            let tools: Vec<_> = problem
                .checkers
                .iter()
                .map(|checker| ("checker", checker))
                .chain(problem.interactor.iter().map(|source| ("interactor", source)))
                .collect();
            let built = in_parallel(self.jobs, tools.len(), |index| {
                self.build(tools[index].0, tools[index].1)
            });
            let mut rules = problem.rules.clone();
            rules.checkers = built.into_iter().collect::<Result<_, _>>()?;
            rules.interactor = rules.checkers.pop_if(|_| problem.interactor.is_some());
            if let Some(Tool::Builtin(puzzle)) = problem.reference {
                rules.case_finder = Some(builtin::case_finder(puzzle));
            }
            Ok(rules)
        })?;
        Ok(Judge::new(self.runner, rules.clone(), self.jobs))
    }

    /// Builds a program, which messages call by its `role`. A solution gets the code that the
    /// package includes in solutions.
    pub fn build(&self, role: &str, source: &Source) -> Result<Program, Error> {
        let name = format!("the {role} {}", files::name_of(&source.path));
        Ok(Program::built(name, self.runner.build(&self.equipped(source)?)?))
    }

    pub(crate) fn equipped(&self, source: &Source) -> Result<Source, Error> {
        let mut source = source.clone();
        if let (Format::Icpc(package), whorl_runner::Trust::Confined) =
            (&self.problem.format, source.trust)
        {
            let language = self.runner.identify(&source)?.0.id().to_owned();
            package.equip(&self.problem.root, &mut source, &language)?;
        }
        Ok(source)
    }

    /// The solution that gives the answers: the one that the problem names, or else an accepted
    /// submission that can be run here, compiled languages first.
    pub fn reference(&self) -> Result<Option<Program>, Error> {
        match &self.problem.reference {
            Some(Tool::Builtin(puzzle)) => return Ok(Some(builtin::reference(*puzzle))),
            Some(Tool::Source(source)) => return self.build("reference", source).map(Some),
            None => {}
        }
        let mut accepted: Vec<_> = self
            .problem
            .submissions
            .iter()
            .filter(|filed| filed.must_pass())
            .map(|filed| &filed.source)
            .collect();
        accepted.sort_by_cached_key(|source| {
            !self
                .runner
                .identify(source)
                .is_ok_and(|(language, _)| ["cpp", "c", "rust"].contains(&language.id()))
        });
        let mut built = accepted.into_iter().map(|source| self.build("reference", source));
        built.find(|program| !program.as_ref().is_err_and(Error::is_missing_language)).transpose()
    }

    /// As [`Self::reference`], for work that cannot do without one.
    pub fn required_reference(&self) -> Result<Program, Error> {
        let advice = "set `reference` in whorl.toml, or put a solution into submissions/accepted/";
        self.reference()?
            .ok_or_else(|| self.problem.lacks("reference solution that can be run here", advice))
    }

    /// The generator that the problem names for stress tests.
    pub fn generator(&self) -> Result<Option<Generator>, Error> {
        Ok(match &self.problem.generator {
            Some(Tool::Builtin(Puzzle::Gstar)) => Some(Generator::Aimed(builtin::aimed_gstar)),
            Some(Tool::Source(source)) => {
                Some(Generator::Program(self.build("generator", source)?))
            }
            _ => None,
        })
    }

    /// The tests, with those that stress tests have saved after them. There is at least one.
    pub fn suite(&self) -> Result<&Suite, Error> {
        let (suite, _) = once(&self.suite, || {
            let mut warnings = Vec::new();
            let loaded = self.load_suite(&mut warnings);
            self.warn(warnings);
            loaded
        })?;
        Ok(suite)
    }

    fn load_suite(&self, warnings: &mut Vec<String>) -> Result<(Suite, Option<CacheEntry>), Error> {
        let problem = self.problem;
        let (mut suite, mut generated) = (Suite::default(), None);
        match &problem.format {
            Format::Plain => suite.tests = plain::tests(&problem.root, warnings)?,
            Format::Icpc(package) => suite = icpc::suite(problem, package, warnings)?,
            Format::Builtin => suite.tests = self.builtin_tests()?,
            Format::Polygon(listed) => {
                suite = listed.clone();
                generated = self.fill_gaps(&mut suite)?;
            }
        }
        if !problem.groups.is_empty() && !suite.tests.is_empty() {
            groups::score_by(&problem.groups, &mut suite)
                .map_err(Error::at(&problem.root.join(config::FILE)))?;
        }
        let mut folders = problem.found_folders().to_vec();
        folders.dedup();
        for folder in folders.iter().filter(|folder| folder.is_dir()) {
            if suite.scoring.is_some() {
                warnings.push(format!(
                    "the cases in {} count for the verdict, but earn no points",
                    folder.display()
                ));
            }
            for mut test in plain::tests(folder, warnings)? {
                test.name = format!("{}/{}", files::name_of(folder), test.name);
                suite.tests.push(test);
            }
        }
        if suite.tests.is_empty() {
            let advice = if problem.recipes.is_empty() {
                "add files such as 1.in and 1.ans, or choose a problem with -p"
            } else {
                "`whorl golden` makes them"
            };
            return Err(problem.lacks("tests", advice));
        }
        Ok((suite, generated))
    }

    fn builtin_tests(&self) -> Result<Vec<Test>, Error> {
        let producer = Producer::new(self, &self.problem.recipes)?;
        let test = |recipe: &crate::golden::Recipe| {
            let input = producer.input(recipe)?;
            let answer = producer.answer(recipe, &input)?;
            Ok(Test::new(&recipe.name, Data::Bytes(input.into()), Some(Data::Bytes(answer.into()))))
        };
        self.problem.recipes.iter().map(test).collect()
    }

    /// Generates the files that a Polygon package leaves out. They go into the cache, since the
    /// package may be a zip or read-only.
    fn fill_gaps(&self, suite: &mut Suite) -> Result<Option<CacheEntry>, Error> {
        let mut missing: Vec<_> = self
            .problem
            .recipes
            .iter()
            .filter(|recipe| !recipe.input.is_file() || !recipe.answer.is_file())
            .cloned()
            .collect();
        if missing.is_empty() {
            return Ok(None);
        }
        missing
            .iter_mut()
            .filter(|recipe| recipe.input.is_file())
            .for_each(|recipe| recipe.origin = crate::golden::Origin::Written);
        let producer = Producer::new(self, &missing)?;
        let key =
            missing.iter().try_fold(Key::new("tests"), |key, recipe| producer.key(key, recipe))?;
        let file = |folder: &std::path::Path, index: usize, extension: &str| {
            folder.join(format!("{index}.{extension}"))
        };
        let entry = self.runner.cache().entry(key, |folder| {
            let made = in_parallel(self.jobs, missing.len(), |index| {
                let input = producer.input(&missing[index])?;
                let answer = producer.answer(&missing[index], &input)?;
                [("in", input), ("ans", answer)].into_iter().try_for_each(|(extension, bytes)| {
                    std::fs::write(file(folder, index, extension), bytes).map_err(Error::at(folder))
                })
            });
            made.into_iter().collect::<Result<(), Error>>()
        })?;
        for (index, recipe) in missing.iter().enumerate() {
            for test in suite.tests.iter_mut().filter(|test| test.name == recipe.name) {
                test.input = Data::File(file(entry.path(), index, "in"));
                test.answer = Some(Data::File(file(entry.path(), index, "ans")));
            }
        }
        Ok(Some(entry))
    }
}
