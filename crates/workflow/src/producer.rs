//! Making one test's files from its recipe.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use whorl_core::Puzzle;
use whorl_judge::{Data, Program, TestOptions};
use whorl_package::description::{Format, Listing, Origin, Recipe, Script, Tool};
use whorl_package::{Error, builtin, files, read};
use whorl_runner::{Key, Source};
use whorl_spec::{Largest, Scale};

use crate::manifest::Manifest;
use crate::named_files;
use crate::rulebook::Rulebook;

/// The least time that the reference has for a golden test. Its speed is for `verify` to judge.
pub const GOLDEN_PATIENCE: Duration = Duration::from_secs(30);

/// A test's files, by their extensions. The input is `in` and the answer `ans`, whatever their
/// paths end in.
pub(crate) type Files = BTreeMap<&'static str, Vec<u8>>;

pub(crate) struct Producer<'r, 'a> {
    rulebook: &'r Rulebook<'a>,
    generators: Vec<(Tool, Program)>,
    /// Those that some tests name in place of the reference.
    solutions: Vec<(Source, Program)>,
}

impl<'r, 'a> Producer<'r, 'a> {
    pub(crate) fn new(rulebook: &'r Rulebook<'a>, recipes: &[Recipe]) -> Result<Self, Error> {
        let builder = &rulebook.builder;
        let tools = distinct(recipes.iter().filter_map(|recipe| recipe.origin.generator()));
        let built = builder.in_parallel(&tools, |tool| match tool {
            Tool::Builtin(puzzle) => Ok((tool.clone(), builtin::generator(*puzzle))),
            Tool::Source(source) => Ok((tool.clone(), builder.generator(source)?)),
        });
        let generators = built.into_iter().collect::<Result<_, Error>>()?;

        // Built now, and not by each of the threads that answer.
        rulebook.untimed_judge()?;
        let answered = || recipes.iter().filter(|recipe| may_need_answer(recipe));
        if answered().any(|recipe| own_solution(recipe).is_none()) {
            rulebook.required_reference()?;
        }

        let sources = distinct(answered().filter_map(own_solution));
        let build = |source: &Source| Ok((source.clone(), builder.build("solution", source)?));
        let solutions =
            builder.in_parallel(&sources, build).into_iter().collect::<Result<_, Error>>()?;
        Ok(Self { rulebook, generators, solutions })
    }

    /// With the files that these arguments name.
    fn generator(&self, tool: &Tool, arguments: &[String]) -> Result<Program, Error> {
        let known = self.generators.iter().find(|(known, _)| known == tool);
        let program = known.expect("`new` built every recipe's generator").1.clone();
        let Tool::Source(source) = tool else { return Ok(program) };
        let problem = self.rulebook.builder.problem;
        Ok(program.with_files(named_files::in_arguments(problem, source, arguments)?))
    }

    pub(crate) fn solution(&self, recipe: &Recipe) -> Result<&Program, Error> {
        let stated = self.solutions.iter().find(|(source, _)| Some(source) == own_solution(recipe));
        stated.map_or_else(|| self.rulebook.required_reference(), |(_, program)| Ok(program))
    }

    /// `files` may hold the test's own settings.
    pub(crate) fn options(&self, recipe: &Recipe, files: &Files) -> Result<TestOptions, Error> {
        let problem = self.rulebook.builder.problem;
        let mut options = self.rulebook.options_of_test(&recipe.input)?;
        if let (Format::Icpc(package), Origin::Script(_)) = (&problem.format, &recipe.origin) {
            let settings = String::from_utf8_lossy(files.get("yaml").map_or(&[], Vec::as_slice));
            let mut planned = problem.listing.group_files.clone();
            planned.push((recipe.input.with_extension("yaml"), settings.into_owned()));
            let groups = options.groups;
            options = read::icpc_options_at(problem, package, &recipe.input, &planned)?;
            options.groups = groups;
        }
        Ok(options)
    }

    /// All that the recipe itself gives: the input, and perhaps more.
    pub(crate) fn start(&self, recipe: &Recipe) -> Result<Files, Error> {
        let problem = self.rulebook.builder.problem;
        let failed = |reason: String| Error::Test { test: recipe.name.clone(), reason };
        let input = match &recipe.origin {
            Origin::Written if !recipe.input.exists() => {
                let path = files::without_dot(&recipe.input);
                return Err(failed(format!(
                    "nothing makes it, and {} is not there",
                    path.display()
                )));
            }
            Origin::Written => Data::File(recipe.input.clone()).load()?,
            Origin::Copy(path) => Data::File(path.clone()).load()?,
            Origin::Text(text) => text.clone().into_bytes(),
            // Stored seeds never go to a generator program, as those of `gen` do.
            Origin::Seed(seed, scale)
                if problem.jury.generator == Some(Tool::Builtin(Puzzle::Gstar)) =>
            {
                builtin::aimed_gstar(*seed, *scale)
            }
            Origin::Seed(seed, scale) => {
                let groups = self.rulebook.options_of_test(&recipe.input)?.groups;
                let lacking =
                    || failed("a test with a `seed` needs the problem's `spec`".to_owned());
                let spec = problem.spec_within(&groups).map_err(failed)?.ok_or_else(lacking)?;
                let made = match scale {
                    Scale::Largest => {
                        spec.generate_largest(*seed).map(|made| self.largest_for(recipe, made))
                    }
                    _ => spec.generate(*seed, *scale),
                };
                made.map_err(|error| failed(error.to_string()))?
            }
            Origin::Generator { tool, arguments, file } => {
                let mut session = self.rulebook.untimed_judge()?.session();
                let generator = self.generator(tool, arguments)?;
                let input = session.generate(&generator, arguments, file.as_deref());
                whorl_checker::normalise(input.map_err(|error| error.on_test(&recipe.name))?)
            }
            Origin::Script(script) => {
                let files = self.follow(script).map_err(|error| error.on_test(&recipe.name))?;
                // A sample may be only for the statement.
                let inputs = ["in", "in.statement", "interaction"];
                if !inputs.iter().any(|extension| files.contains_key(extension)) {
                    return Err(failed("nothing gives it an input".to_owned()));
                }
                return Ok(files);
            }
        };
        let Listing { header, footer, .. } = &problem.listing;
        if matches!(recipe.origin, Origin::Written) || (header.is_empty() && footer.is_empty()) {
            return Ok(Files::from([("in", input)]));
        }
        Ok(Files::from([("in", [header.as_bytes(), &input, footer.as_bytes()].concat())]))
    }

    /// A test that was stored while `max` left a sum unfilled keeps its bytes.
    fn largest_for(&self, recipe: &Recipe, largest: Largest) -> Vec<u8> {
        let Some(unfilled) = largest.unfilled else { return largest.input };
        let builder = &self.rulebook.builder;
        let is_recorded = Manifest::read(&builder.problem.root)
            .is_ok_and(|manifest| manifest.vouches_for(&recipe.input, &unfilled));
        let is_stored =
            Data::File(recipe.input.clone()).load().is_ok_and(|stored| stored == unfilled);
        if !is_recorded && !is_stored {
            return largest.input;
        }
        builder.warn([format!(
            "test {} is small for `max = true`, and is kept as it is; another seed gives one near the bound",
            recipe.name
        )]);
        unfilled
    }

    fn follow(&self, script: &Script) -> Result<Files, Error> {
        let mut files = Files::new();
        if let Some((tool, attempts)) = &script.generator {
            files = self.generate_files(&self.generator(tool, &attempts.concat())?, attempts)?;
        }

        for (extension, path) in copied_files(script) {
            files.insert(extension, Data::File(path).load_raw()?);
        }

        for (extension, text) in &script.texts {
            files.insert(extension, text.clone().into_bytes());
        }

        if !script.tests_validators
            && let Some(input) = files.get_mut("in")
        {
            *input = whorl_checker::normalise(std::mem::take(input));
        }
        Ok(files)
    }

    fn generate_files(
        &self,
        generator: &Program,
        attempts: &[Vec<String>],
    ) -> Result<Files, Error> {
        let session = self.rulebook.untimed_judge()?.session();
        let names = Script::EXTENSIONS.map(|extension| format!("{}.{extension}", Script::STEM));
        let names = Vec::from_iter(names.iter().map(String::as_str));
        for (attempt, arguments) in (1..).zip(attempts) {
            let execution = match session.generate_files(generator, arguments, &names) {
                Err(whorl_judge::Error::Jury(fault))
                    if !fault.overloaded && attempt < attempts.len() =>
                {
                    continue;
                }
                execution => execution?,
            };
            let written = Script::EXTENSIONS.into_iter().zip(execution.collected);
            let mut files = Files::from_iter(
                written.filter_map(|(extension, bytes)| Some((extension, bytes?))),
            );
            if !execution.output.is_empty() {
                files.entry("in").or_insert(execution.output);
            }
            return Ok(files);
        }
        Ok(Files::new())
    }

    pub(crate) fn answer(
        &self,
        recipe: &Recipe,
        input: &[u8],
        options: &TestOptions,
    ) -> Result<Vec<u8>, Error> {
        let patience = GOLDEN_PATIENCE.max(self.rulebook.builder.problem.rules.limits.cpu);
        let solution = self.solution(recipe)?;
        // An interactor may read it.
        let is_read = self.rulebook.builder.problem.needs_no_answers() && recipe.answer.is_file();
        let stored = is_read.then(|| Data::File(recipe.answer.clone()).load_raw()).transpose()?;
        let answer = self.rulebook.answer_by(solution, input, options, stored.as_deref(), patience);
        answer.map_err(|error| error.on_test(&recipe.name))
    }

    /// The input and the answer of a recipe that has no other files.
    pub(crate) fn test(&self, recipe: &Recipe) -> Result<[Vec<u8>; 2], Error> {
        let mut files = self.start(recipe)?;
        let input = files.remove("in").unwrap_or_default();
        let answer = self.answer(recipe, &input, &self.options(recipe, &files)?)?;
        Ok([input, answer])
    }

    /// A hash of all that [`Self::start`] depends on, if that runs a program.
    pub(crate) fn key_of_start(&self, recipe: &Recipe) -> Result<Option<Key>, Error> {
        let Some(tool) = recipe.origin.generator() else { return Ok(None) };
        let generator = self.generator(tool, &recipe.origin.arguments())?;
        let Listing { header, footer, .. } = &self.rulebook.builder.problem.listing;
        let mut key = Key::of_this_build("generated").with(&(&generator, header, footer));
        if let Origin::Generator { arguments, file, .. } = &recipe.origin {
            key = key.with(&(arguments, file));
        }

        if let Some(script) = recipe.origin.script() {
            let attempts = script.generator.as_ref().map(|(_, attempts)| attempts);
            key = key.with(&(attempts, &script.texts, script.tests_validators));
            for (extension, path) in copied_files(script) {
                key = key.with(&extension).with_bytes(&Data::File(path).load_raw()?);
            }
        }
        Ok(generator.executable().map(|_| key))
    }

    /// Adds all that [`Self::test`] depends on.
    pub(crate) fn key(&self, key: Key, recipe: &Recipe) -> Result<Key, Error> {
        let rules = self.rulebook.untimed_judge()?.rules();
        let solution = self.solution(recipe)?;
        let key = key.with(&(&recipe.name, solution, &rules.interactor, &rules.output_file));
        Ok(match self.key_of_start(recipe)? {
            Some(start) => key.with(&start),
            None => self.start(recipe)?.values().fold(key, |key, bytes| key.with_bytes(bytes)),
        })
    }
}

fn own_solution(recipe: &Recipe) -> Option<&Source> {
    recipe.origin.script()?.solution.as_ref()
}

fn may_need_answer(recipe: &Recipe) -> bool {
    recipe.origin.script().is_none_or(|script| {
        let texts = script.texts.iter().map(|(extension, _)| *extension);
        let mut given = texts.chain(copied_files(script).map(|(extension, _)| extension));
        script.is_answered && !given.any(|extension| extension == "ans")
    })
}

fn copied_files(script: &Script) -> impl Iterator<Item = (&'static str, PathBuf)> {
    let beside =
        |extension| Some((extension, files::with_suffix(script.copy.as_ref()?, extension)));
    Script::EXTENSIONS.into_iter().filter_map(beside).filter(|(_, path)| path.is_file())
}

fn distinct<'t, T: PartialEq + Clone + 't>(all: impl Iterator<Item = &'t T>) -> Vec<T> {
    let mut kept = Vec::new();
    for one in all {
        if !kept.contains(one) {
            kept.push(one.clone());
        }
    }
    kept
}
