//! Making, validating and answering one test, without repeating what an earlier run has done.

use std::path::PathBuf;

use whorl_judge::{Case, Data, TestOptions};
use whorl_package::description::{Recipe, Script};
use whorl_package::{Error, files};
use whorl_runner::Key;

use crate::producer::{Files, GOLDEN_PATIENCE, Producer};
use crate::rulebook::Rulebook;

/// For each of some files, its extension's place in [`Script::EXTENSIONS`] and its hash.
type Hashes = Vec<(usize, [u8; 32])>;

pub(super) struct Maker<'r, 'a> {
    pub rulebook: &'r Rulebook<'a>,
    pub producer: Producer<'r, 'a>,
    /// Whether a stored file stands in for a run that is known to give it.
    pub reuse: bool,
}

/// What programs have made just now. It is not yet known to be the same each time.
#[derive(Default)]
pub(super) struct Fresh {
    start: Option<(Key, Hashes)>,
    answer: Option<(Key, Hashes)>,
    pub has_spared_a_run: bool,
}

impl Fresh {
    pub(super) fn is_empty(&self) -> bool {
        self.start.is_none() && self.answer.is_none()
    }
}

pub(super) fn path_of(recipe: &Recipe, extension: &str) -> PathBuf {
    match extension {
        "in" => recipe.input.clone(),
        "ans" => recipe.answer.clone(),
        _ => files::with_suffix(&recipe.input.with_extension(""), extension),
    }
}

impl Maker<'_, '_> {
    pub(super) fn make(&self, recipe: &Recipe) -> Result<(Files, Fresh), Error> {
        let mut fresh = Fresh::default();
        let key = self.producer.key_of_start(recipe)?;
        let mut files = match key.and_then(|key| self.recall(key, recipe)) {
            Some(files) => {
                fresh.has_spared_a_run = true;
                files
            }
            None => {
                let files = self.producer.start(recipe)?;
                fresh.start = key.map(|key| (key, hashes(&files)));
                files
            }
        };

        let script = recipe.origin.script();
        if let Some(input) = files.get("in") {
            let options = self.producer.options(recipe, &files)?;
            if script.is_none_or(|script| !script.tests_validators) {
                self.validate(recipe, input, &options)?;
            }
            if script.is_none_or(|script| script.is_answered) && !files.contains_key("ans") {
                let answer = self.answer(recipe, input, &options, &mut fresh)?;
                files.extend(answer);
            }
        }

        for (link, target) in script.iter().flat_map(|script| &script.links) {
            files.extend(files.get(target).cloned().map(|bytes| (*link, bytes)));
        }
        Ok((files, fresh))
    }

    /// The tests whose inputs are not valid, each with the reason. One that cannot be made is left out.
    pub(super) fn invalid_among(&self, recipes: &[Recipe]) -> Vec<(String, String)> {
        let validated = |recipe: &Recipe| {
            let files = self.producer.start(recipe)?;
            let is_exempt = recipe.origin.script().is_some_and(|script| script.tests_validators);
            let Some(input) = files.get("in").filter(|_| !is_exempt) else { return Ok(()) };
            self.validate(recipe, input, &self.producer.options(recipe, &files)?)
        };
        let outcomes = self.rulebook.builder.in_parallel(recipes, validated).into_iter();
        let invalid = |outcome| {
            if let Err(Error::InvalidInputs(tests)) = outcome { tests } else { Vec::new() }
        };
        outcomes.flat_map(invalid).collect()
    }

    pub(super) fn has_stored_input(&self, recipe: &Recipe) -> Result<bool, Error> {
        let key = self.producer.key_of_start(recipe)?;
        if key.is_some_and(|key| self.recall(key, recipe).is_some()) {
            return Ok(true);
        }
        let files = self.producer.start(recipe)?;
        let is_stored = files.get("in") == Some(&Data::File(recipe.input.clone()).load()?);
        if is_stored {
            let start = key.map(|key| (key, hashes(&files)));
            self.remember(&Fresh { start, ..Fresh::default() })?;
        }
        Ok(is_stored)
    }

    fn validate(&self, recipe: &Recipe, input: &[u8], options: &TestOptions) -> Result<(), Error> {
        let validators = self.rulebook.validators()?;
        let cache = self.rulebook.builder.runner.cache();
        let key =
            key_on(Key::of_this_build("valid input").with(&validators.programs), input, options)?;
        let objection = if self.reuse && cache.note(key).is_some() {
            validators.objection_of_spec(input, options)
        } else {
            validators.objection(input, options).map_err(|error| error.on_test(&recipe.name))?
        };
        if let Some(objection) = objection {
            return Err(Error::InvalidInputs(vec![(recipe.name.clone(), objection)]));
        }

        if !validators.programs.is_empty() {
            cache.set_note(key, b"")?;
        }
        Ok(())
    }

    fn answer(
        &self,
        recipe: &Recipe,
        input: &[u8],
        options: &TestOptions,
        fresh: &mut Fresh,
    ) -> Result<Files, Error> {
        let solution = self.producer.solution(recipe)?;
        let rules = self.rulebook.untimed_judge()?.rules();
        let key =
            key_on(Key::of_this_build("answer").with(&(solution, rules.key())), input, options)?;
        if let Some(known) = self.recall(key, recipe) {
            fresh.has_spared_a_run = true;
            return Ok(known);
        }
        let answer = Files::from([("ans", self.producer.answer(recipe, input, options)?)]);
        fresh.answer = solution.executable().map(|_| (key, hashes(&answer)));
        Ok(answer)
    }

    /// The files that the test's program must write, each with what the reference writes.
    pub(super) fn written(
        &self,
        recipe: &Recipe,
        files: &Files,
    ) -> Result<Vec<(PathBuf, Vec<u8>)>, Error> {
        let options = self.producer.options(recipe, files)?;
        let Some(input) = files.get("in").filter(|_| !options.written.is_empty()) else {
            return Ok(Vec::new());
        };
        let mut case = Case::new(input, None).with_options(&options);
        case.time_limit = Some(GOLDEN_PATIENCE);
        let session = self.rulebook.untimed_judge()?.session();
        let reference = self.producer.solution(recipe)?;
        let run = || {
            session
                .written_by(reference, &case)
                .map_err(|error| Error::from(error).on_test(&recipe.name))
        };
        let written = run()?;
        if written != run()? {
            let reason =
                "the reference is not deterministic: two runs wrote different files".to_owned();
            return Err(Error::Test { test: recipe.name.clone(), reason });
        }
        let paths = options.written.iter().filter_map(|(_, data)| Some(data.path()?.to_owned()));
        Ok(paths.zip(written).collect())
    }

    /// Runs the programs again, and requires the same of them.
    pub(super) fn repeat(&self, recipe: &Recipe, fresh: &Fresh) -> Result<(), Error> {
        let unsteady = |culprit: &str, advice: &str| {
            let reason = format!(
                "the {culprit} is not deterministic: two runs gave different output; {advice}"
            );
            Err(Error::Test { test: recipe.name.clone(), reason })
        };
        let files = self.producer.start(recipe)?;
        if fresh.start.as_ref().is_some_and(|(_, first)| *first != hashes(&files)) {
            return unsteady("generator", "seed it from its arguments");
        }

        if let (Some((_, first)), Some(input)) = (&fresh.answer, files.get("in")) {
            let answer =
                self.producer.answer(recipe, input, &self.producer.options(recipe, &files)?)?;
            if *first != hashes(&Files::from([("ans", answer)])) {
                return unsteady("reference", "give it a fixed seed");
            }
        }
        Ok(())
    }

    /// For what is known to be the same each time.
    pub(super) fn remember(&self, fresh: &Fresh) -> Result<(), Error> {
        for (key, hashes) in fresh.start.iter().chain(&fresh.answer) {
            let note = postcard::to_stdvec(hashes).unwrap_or_default();
            self.rulebook.builder.runner.cache().set_note(*key, &note)?;
        }
        Ok(())
    }

    /// The stored files, if they are what the run that `key` stands for has made.
    fn recall(&self, key: Key, recipe: &Recipe) -> Option<Files> {
        if !self.reuse {
            return None;
        }
        let note = self.rulebook.builder.runner.cache().note(key)?;
        let stored = |(place, hash): (usize, [u8; 32])| {
            let extension = *Script::EXTENSIONS.get(place)?;
            let bytes = Data::File(path_of(recipe, extension)).load_raw().ok()?;
            (blake3::hash(&bytes) == hash).then_some((extension, bytes))
        };
        postcard::from_bytes::<Hashes>(&note).ok()?.into_iter().map(stored).collect()
    }
}

/// Adds an input, and those of its settings that programs get.
fn key_on(key: Key, input: &[u8], options: &TestOptions) -> Result<Key, Error> {
    let of_jury =
        (&options.checker_arguments, &options.checker_only_arguments, options.only_checker);
    let mut key =
        key.with(&(&options.arguments, &options.validator_arguments, &options.groups, of_jury));
    key = key.with(&(options.exit_code, options.is_of_calls, &options.validator_calls));
    for (name, data) in &options.files {
        key = key.with(name).with_bytes(&data.load_raw()?);
    }
    Ok(key.with_bytes(input))
}

fn hashes(files: &Files) -> Hashes {
    let of_file = |(place, extension)| Some((place, blake3::hash(files.get(extension)?).into()));
    Script::EXTENSIONS.into_iter().enumerate().filter_map(of_file).collect()
}
