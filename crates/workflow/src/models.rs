//! Which test a new input is treated like, in a package whose tests have settings of their own.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use whorl_judge::{Test, TestOptions};
use whorl_package::description::{Format, count_as_one, tails};
use whorl_package::read::{self, Unanswered};
use whorl_package::{Error, Problem, files};

use crate::found;

/// The settings that an input gets.
#[derive(Clone, Default)]
pub struct Model {
    pub options: TestOptions,
    /// The test that they come from, where another would give others.
    pub test: Option<String>,
}

pub(crate) struct Models {
    tests: Vec<Test>,
    /// The indices of the tests, by the real paths of their inputs.
    by_input: HashMap<PathBuf, usize>,
    pub usual: Model,
}

impl Models {
    pub(crate) fn read(problem: &Problem) -> Result<Self, Error> {
        let mut tests = match problem.format {
            Format::Plain | Format::Builtin => Vec::new(),
            _ => read::tests(problem, Unanswered::Kept, &mut Vec::new())?.tests,
        };
        let mut usual = match (usual_model(&tests), &problem.format) {
            (Some(model), _) => model,
            (None, Format::Icpc(package)) => {
                let input = problem.tests_folder().join("secret/new.in");
                Model { options: read::icpc_options_at(problem, package, &input, &[])?, test: None }
            }
            (None, _) => Model::default(),
        };

        if let Some(group) = &problem.chosen_group {
            usual = model_in(group, problem, &tests, usual)?;
        }

        if !problem.groups.is_empty() {
            let of_tests = tests.iter_mut().map(|test| &mut test.options);
            of_tests.chain([&mut usual.options]).for_each(count_as_one);
        }

        let input_of =
            |(index, test): (usize, &Test)| Some((real_place(test.input.path()?), index));
        let by_input = tests.iter().enumerate().filter_map(input_of).collect();
        Ok(Self { tests, by_input, usual })
    }

    /// That of an input file which is one of the problem's tests, will be one, or was saved beside
    /// the name of one.
    pub(crate) fn of_file(&self, problem: &Problem, input: &Path) -> Result<Option<Model>, Error> {
        let mut model = self.of_file_in_no_group(problem, input)?;
        let groups = test_name(problem, input).map(|name| problem.groups_of(&name));
        if let Some(groups) = groups.filter(|groups| !groups.is_empty()) {
            model.get_or_insert_with(|| self.usual.clone()).options.groups = groups;
        }
        Ok(model)
    }

    pub(crate) fn within(&self, group: &str, problem: &Problem) -> Result<Model, Error> {
        model_in(group, problem, &self.tests, self.usual.clone())
    }

    fn of_file_in_no_group(&self, problem: &Problem, input: &Path) -> Result<Option<Model>, Error> {
        let place = real_place(input);
        if let Some(&index) = self.by_input.get(&place) {
            return Ok(Some(self.like(&self.tests[index])));
        }

        if let Some((note, name)) = found::model_name(input)? {
            let Some(test) = self.tests.iter().find(|test| test.name == name) else {
                return Err(Error::at(&note)(format!(
                    "it names the test `{name}`, which is gone; name another, or delete this file"
                )));
            };
            return Ok(Some(self.like(test)));
        }

        if matches!(problem.format, Format::Plain) {
            let options = read::options_beside(input)?;
            return Ok(options.has_own_terms().then_some(Model { options, test: None }));
        }

        let data = problem.tests_folder();
        if let Format::Icpc(package) = &problem.format
            && let Ok(within) = input.strip_prefix(&data).or(place.strip_prefix(real_place(&data)))
        {
            let options = read::icpc_options_at(problem, package, &data.join(within), &[])?;
            return Ok(Some(Model { options, test: None }));
        }
        Ok(None)
    }

    fn like(&self, test: &Test) -> Model {
        let is_usual = self.usual.test.is_none()
            && is_alike(&test.options, &self.usual.options)
            && test.options.points == self.usual.options.points
            && test.options.full_marks == self.usual.options.full_marks;
        Model { options: test.options.clone(), test: (!is_usual).then(|| test.name.clone()) }
    }
}

/// What the suite calls the test whose input this file is or will be. A saved case is none.
pub(crate) fn test_name(problem: &Problem, input: &Path) -> Option<String> {
    if problem.groups.is_empty() {
        return None;
    }

    let top = problem.top_of_test_names();
    let place = real_place(input);
    let real_top = dunce::canonicalize(&top).unwrap_or(top.clone());
    let within = place.strip_prefix(real_top).or(input.strip_prefix(&top)).ok()?;

    let mut folders = within.parent()?.iter();
    if !folders.all(|folder| read::may_hold_tests(&folder.to_string_lossy())) {
        return None;
    }

    let path = files::with_slashes(within);
    match problem.format {
        Format::Plain => Some(read::classify(&path).map_or(path, |(_, name)| name)),
        _ => Some(path.strip_suffix(".in").unwrap_or(&path).to_owned()),
    }
}

/// For a new input in one of the `[[groups]]`, or in one of a package's own.
fn model_in(group: &str, problem: &Problem, tests: &[Test], usual: Model) -> Result<Model, Error> {
    let like = |test: &Test| Model { options: test.options.clone(), test: Some(test.name.clone()) };
    if let Some(config) = problem.groups.iter().find(|config| config.name == group) {
        let mut model = tests.iter().rfind(|test| config.holds(&test.name)).map_or(usual, like);
        model.options.groups = vec![group.to_owned()];
        return Ok(model);
    }

    let is_member = |test: &&Test| groups_in_package(test).any(|name| name == group);
    tests.iter().rfind(is_member).map(like).ok_or_else(|| {
        let stated = problem.groups.iter().map(|config| &*config.name);
        let names = BTreeSet::from_iter(stated.chain(tests.iter().flat_map(groups_in_package)));
        let advice = if names.is_empty() {
            "it has none, and [[groups]] in whorl.toml makes them".to_owned()
        } else {
            format!("choose among {}", Vec::from_iter(names).join(", "))
        };
        problem.lacks("group of that name", advice)
    })
}

/// The one that Polygon tells its validator, or the folder of an ICPC test with and without `secret/`.
pub(crate) fn groups_in_package(test: &Test) -> impl Iterator<Item = &str> {
    let folder = test.name.rsplit_once('/').map(|(folder, _)| folder);
    let of_icpc = folder.filter(|folder| folder.starts_with("secret/")).into_iter().flat_map(tails);
    test.options.groups.iter().map(String::as_str).chain(of_icpc)
}

/// The last test, since the last group is the one with no further constraints, as a rule. One with
/// a settings file of its own is an exception among its group.
fn usual_model(tests: &[Test]) -> Option<Model> {
    let secret: Vec<_> = tests.iter().filter(|test| !test.name.starts_with("sample/")).collect();
    let is_exception =
        |test: &Test| test.input.path().is_some_and(|input| input.with_extension("yaml").exists());
    let model = secret.iter().rfind(|test| !is_exception(test)).or(secret.last())?;
    let all_agree = secret.iter().all(|test| is_alike(&test.options, &model.options));
    Some(Model { options: model.options.clone(), test: (!all_agree).then(|| model.name.clone()) })
}

/// Whether programs are called in the same way under both.
fn is_alike(left: &TestOptions, right: &TestOptions) -> bool {
    left.arguments == right.arguments
        && left.checker_arguments == right.checker_arguments
        && left.checker_only_arguments == right.checker_only_arguments
        && left.only_checker == right.only_checker
        && left.validator_arguments == right.validator_arguments
        && left.validator_calls == right.validator_calls
        && left.files.is_empty()
        && right.files.is_empty()
}

/// Only the folder is resolved: packages link one input into several groups, each with its settings.
fn real_place(path: &Path) -> PathBuf {
    let folder = path.with_file_name(".");
    dunce::canonicalize(&folder).unwrap_or(folder).join(files::name_of(path))
}
