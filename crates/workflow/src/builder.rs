//! Building a problem's programs, and solutions as the problem wants them built.

use std::collections::HashSet;
use std::sync::{Mutex, OnceLock, PoisonError};

use whorl_judge::{Judge, Program, Rules, in_parallel};
use whorl_package::description::{Format, Grader, GraderRole, Tool};
use whorl_package::{Error, Problem, builtin, files};
use whorl_runner::{Runner, Source, Trust, fill_constants, is_header};

use crate::{named_files, surroundings};

/// Sources for CMS tell by these macros whether to open `input.txt`.
const CMS_FLAGS: [&str; 2] = ["-DEVAL", "-UONLINE_JUDGE"];

pub struct Builder<'a> {
    pub problem: &'a Problem,
    pub runner: &'a Runner,
    pub jobs: usize,
    rules: OnceLock<Rules>,
    warnings: Mutex<Warnings>,
}

#[derive(Default)]
struct Warnings {
    waiting: Vec<String>,
    seen: HashSet<String>,
}

/// Unlike `OnceLock::get_or_init`, it leaves the cell empty after an error.
pub(crate) fn once<T>(
    cell: &OnceLock<T>,
    make: impl FnOnce() -> Result<T, Error>,
) -> Result<&T, Error> {
    match cell.get() {
        Some(made) => Ok(made),
        None => make().map(|made| cell.get_or_init(|| made)),
    }
}

impl<'a> Builder<'a> {
    pub fn new(problem: &'a Problem, runner: &'a Runner, jobs: usize) -> Self {
        let builder =
            Self { problem, runner, jobs, rules: OnceLock::new(), warnings: Mutex::default() };
        builder.warn(problem.all_warnings());
        builder
    }

    /// The results are in the order of the items.
    pub fn in_parallel<'i, I: Sync, T: Send>(
        &self,
        items: &'i [I],
        work: impl Fn(&'i I) -> T + Sync,
    ) -> Vec<T> {
        in_parallel(self.jobs, items.len(), |index| work(&items[index]))
    }

    /// Each is given once, however often it comes up.
    pub fn warn(&self, new: impl IntoIterator<Item = String>) {
        let mut warnings = self.warnings.lock().unwrap_or_else(PoisonError::into_inner);
        for warning in new {
            if warnings.seen.insert(warning.clone()) {
                warnings.waiting.push(warning);
            }
        }
    }

    /// What the user should know, and has not been told by an earlier call.
    pub fn take_warnings(&self) -> Vec<String> {
        std::mem::take(&mut self.warnings.lock().unwrap_or_else(PoisonError::into_inner).waiting)
    }

    pub fn build(&self, role: &str, source: &Source) -> Result<Program, Error> {
        let name = format!("the {role} {}", files::name_of(&source.path));
        let mut source = self.equipped(source)?;
        if source.trust == Trust::Trusted {
            source.data_files = surroundings::data_files(self.problem, &source, self.runner);
        }
        Ok(Program::built(name, self.runner.build(&source)?))
    }

    /// With the files that it names.
    pub(crate) fn generator(&self, source: &Source) -> Result<Program, Error> {
        let program = self.build("generator", source)?;
        let files = named_files::in_code(self.problem, source, &self.runner.code_of(source)?)?;
        Ok(program.with_files(files))
    }

    /// A solution with all that the package says of it, whichever command names it.
    pub fn equipped(&self, source: &Source) -> Result<Source, Error> {
        let problem = self.problem;
        if source.trust == Trust::Trusted {
            return Ok(source.clone());
        }

        let is_brute_force = problem.jury.brute_force.as_ref() == Some(source);
        let mut equipped = source.clone();
        let mut all_filed = problem.submissions.iter().map(|filed| &filed.source);
        let filed = all_filed.find(|filed| files::is_same(&filed.path, &source.path));
        if let Some(filed) = filed
            && filed != source
            && *source == Source::new(&source.path, Trust::Confined)
        {
            equipped = filed.clone();
            equipped.path.clone_from(&source.path);
        }

        self.add_graders(&mut equipped)?;
        if problem.is_for_cms && self.runner.identify(&equipped)?.0.is_of_c_family() {
            equipped.flags.extend(CMS_FLAGS.map(str::to_owned));
        }

        if let Format::Icpc(package) = &problem.format {
            let language = self.runner.identify(&equipped)?.0.id();
            package.equip(&problem.root, &mut equipped, language);
            // To a contestant `{{n}}` is code, as in `int a[1][1] = {{n}}`.
            equipped.constants_only_in_overlay = filed.is_none() && !self.is_draft(&equipped);
            // What contestants may hand in does not bind the user's own yardstick.
            if is_brute_force {
                equipped.max_code_bytes = None;
            } else {
                package.require_allowed(source, language)?;
            }
        }
        Ok(equipped)
    }

    fn add_graders(&self, source: &mut Source) -> Result<(), Error> {
        let Problem { jury, teaching, .. } = self.problem;
        if jury.graders.is_empty() {
            return Ok(());
        }

        let language = self.runner.identify(source)?.0;
        let is_meant = |grader: &&Grader| {
            grader.languages.is_empty() || grader.languages.contains(&language.id())
        };
        let graders = Vec::from_iter(jury.graders.iter().filter(is_meant));
        match &jury.grader_role {
            GraderRole::Library => {
                let is_python = |grader: &&&Grader| {
                    files::has_extension(&grader.path, "py") && !grader.languages.is_empty()
                };
                if let Some(grader) = graders.iter().find(is_python)
                    && !teaching.has_harness
                {
                    return Err(Error::unsupported(&grader.path, "a grader in Python"));
                }
            }
            GraderRole::Caller { .. } if graders.iter().all(|grader| is_header(&grader.path)) => {
                return Err(Error::NoGrader { language: language.name().to_owned() });
            }
            GraderRole::Caller { module } => source.module_name = Some(module.clone()),
            GraderRole::Spare => {
                let names = Vec::from_iter(graders.iter().map(|one| files::name_of(&one.path)));
                let names = Vec::from_iter(names.iter().map(String::as_str));
                if source.path.is_dir()
                    || self.runner.settings().languages.defines_main(&source.path)
                    || files::mentions_any(&source.path, &names)
                {
                    return Ok(());
                }
            }
        }
        source.added_files.extend(graders.iter().map(|grader| grader.path.clone()));
        source.is_in_harness = teaching.has_harness && !graders.is_empty();
        Ok(())
    }

    /// Whether a source is a file at the top of the package that uses its constants, as a setter's
    /// draft does. That is a guess, and gets a warning.
    fn is_draft(&self, source: &Source) -> bool {
        if source.constants.is_empty()
            || !files::is_same(&source.path.with_file_name("."), &self.problem.root)
        {
            return false;
        }

        let text = files::read_text(&source.path).unwrap_or_default();
        let filled = fill_constants(text.as_bytes(), &source.constants);
        let uses_constants = filled.is_ok_and(|filled| filled != text.as_bytes());
        if uses_constants {
            self.warn([format!(
                "the package's constants are filled into {}, since it lies in the package; in a contestant's source they are not",
                source.path.display()
            )]);
        }
        uses_constants
    }

    /// The problem's rules with their programs, and with a time limit that may yet be derived.
    pub fn rules(&self) -> Result<&Rules, Error> {
        once(&self.rules, || {
            let problem = self.problem;
            let checkers = problem.jury.checkers.iter().map(|source| ("checker", source));
            let tools: Vec<_> = checkers
                .chain(problem.jury.interactor.iter().map(|source| ("interactor", source)))
                .collect();
            let built = self.in_parallel(&tools, |(role, source)| self.build(role, source));
            let mut rules = problem.rules.clone();
            rules.checkers = built.into_iter().collect::<Result<_, _>>()?;
            if problem.jury.interactor.is_some() {
                rules.interactor = rules.checkers.pop();
            }
            Ok(rules)
        })
    }

    pub(crate) fn judge_by(&self, rules: Rules) -> Judge<'a> {
        Judge::new(self.runner, rules, self.jobs).presenting(self.problem.presentation)
    }

    /// A judge without the jury's programs, for runs whose outputs are not judged.
    pub fn judge_of_runs(&self) -> Judge<'a> {
        self.judge_by(self.problem.rules.clone())
    }

    pub(crate) fn untimed_judge(&self) -> Result<Judge<'a>, Error> {
        Ok(self.judge_by(self.rules()?.clone()))
    }

    /// The one that the problem names, or else an accepted submission that can be run here.
    pub fn reference(&self) -> Result<Option<Program>, Error> {
        match &self.problem.jury.reference {
            Some(Tool::Builtin(puzzle)) => return Ok(Some(builtin::reference(*puzzle))),
            Some(Tool::Source(source)) => return self.build("reference", source).map(Some),
            None => {}
        }
        let mut accepted = self.accepted_sources();
        accepted.sort_by_cached_key(|source| !self.is_compiled(source));
        let mut built = accepted.into_iter().map(|source| self.build("reference", source));
        built.find(|program| !program.as_ref().is_err_and(Error::is_missing_language)).transpose()
    }

    pub(crate) fn accepted_sources(&self) -> Vec<&'a Source> {
        let accepted = self.problem.submissions.iter().filter(|filed| filed.must_pass());
        accepted.map(|filed| &filed.source).collect()
    }

    pub(crate) fn is_compiled(&self, source: &Source) -> bool {
        let language = self.runner.identify(source);
        language.is_ok_and(|(language, _)| ["cpp", "c", "rust"].contains(&language.id()))
    }
}
