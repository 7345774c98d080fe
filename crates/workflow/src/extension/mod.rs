//! Adding golden tests to a problem, and making tests of its saved cases.

mod config;
mod partial;

use std::path::{Path, PathBuf};

use config::{ConfigFile, Listed};
use partial::PartialSolution;
use whorl_judge::{Case, Data, Test, TestOptions};
use whorl_package::description::{Format, GroupConfig};
use whorl_package::{Error, files};

use crate::found;
use crate::manifest::Manifest;
use crate::pending::Pending;
use crate::producer::GOLDEN_PATIENCE;
use crate::workbench::Workbench;

/// A longer input is a file of its own, and no text in `whorl.toml`.
const MAX_TEXT_BYTES: usize = 400;

pub struct NewTest {
    pub input: Vec<u8>,
    /// What it is for, in one line. `whorl.toml` gets it as a comment.
    pub purpose: String,
    /// A seed that may give it as the largest input of the problem's spec.
    pub seed: Option<u64>,
    /// The saved case that it is, whose files are removed once the test is there.
    pub saved_case: Option<Test>,
    /// The one that it is made for.
    pub group: Option<String>,
}

pub struct Extension {
    pub path: PathBuf,
    pub purpose: String,
    pub groups: Vec<String>,
}

struct Planned<'t> {
    test: &'t NewTest,
    /// Without the extension.
    stem: PathBuf,
    answer: Vec<u8>,
    groups: Vec<String>,
}

impl Workbench<'_> {
    pub fn obstacle_to_new_tests(&self) -> Option<&'static str> {
        match self.problem().format {
            _ if self.problem().unpacked.is_some() => Some("it is a zip file"),
            Format::Builtin => Some("it is built in"),
            Format::Listed(_) => Some("another tool's file lists its tests"),
            Format::Plain | Format::Icpc(_) => None,
        }
    }

    /// The saved cases that count.
    pub fn saved_cases(&self) -> Result<Vec<Test>, Error> {
        Ok(self.suite()?.tests.get(self.own_tests()?.len()..).unwrap_or_default().to_vec())
    }

    /// Validates and answers the inputs, and adds them to the tests: to the list in `whorl.toml`
    /// if there is one, and to the groups that allow them. One that is not valid is left out, with a warning.
    pub fn extend(&self, tests: &[NewTest]) -> Result<Vec<Extension>, Error> {
        let problem = self.problem();
        if let Some(obstacle) = self.obstacle_to_new_tests() {
            return Err(problem.lacks("place for new tests", obstacle));
        }

        let partial_solutions = PartialSolution::all(self)?;
        let mut planned = Vec::new();
        for test in tests {
            let plan = self.plan(test, &planned, &partial_solutions)?;
            planned.extend(plan);
        }

        if planned.is_empty() {
            return Ok(Vec::new());
        }

        let is_listed = !problem.recipes.is_empty() && problem.listing.foreign_file.is_none();
        let mut config = ConfigFile::open(&problem.root)?;
        let mut manifest = Manifest::read(&problem.root)?;
        let mut pending = Pending::new()?;
        for plan in &planned {
            let name = files::relative(&problem.top_of_test_names(), &plan.stem);
            let listed = self.listed_as(plan);
            for (extension, bytes) in [("in", &plan.test.input), ("ans", &plan.answer)] {
                let path = files::with_suffix(&plan.stem, extension);
                pending.add(&path, bytes)?;
                if extension == "ans" || listed != Listed::Written {
                    manifest.0.insert(path, blake3::hash(bytes));
                }
            }

            if is_listed {
                let name = files::relative(&problem.tests_folder(), &plan.stem);
                config.add_test(&name, &listed, &plan.test.purpose);
            }

            let lacks_it =
                |group: &&GroupConfig| plan.groups.contains(&group.name) && !group.holds(&name);
            for group in problem.groups.iter().filter(lacks_it) {
                config.add_to_group(&group.name, &files::name_of(&plan.stem));
            }
        }

        config.stage(&mut pending)?;
        if is_listed {
            manifest.stage(&problem.root, &mut pending)?;
        }

        pending.commit(&problem.root)?;
        for saved in planned.iter().filter_map(|plan| plan.test.saved_case.as_ref()) {
            found::remove(saved)?;
        }

        self.builder().warn(problem.listing.foreign_file.map(|file| {
            format!("{file} does not list the new tests; move their inputs beside it, and add each with `copy`")
        }));
        let extension = |plan: Planned| Extension {
            path: files::without_dot(&files::with_suffix(&plan.stem, "in")),
            purpose: plan.test.purpose.clone(),
            groups: plan.groups,
        };
        Ok(planned.into_iter().map(extension).collect())
    }

    fn plan<'t>(
        &self,
        test: &'t NewTest,
        earlier: &[Planned],
        partial_solutions: &[PartialSolution],
    ) -> Result<Option<Planned<'t>>, Error> {
        let rulebook = self.rulebook();
        let saved = test.saved_case.as_ref();
        let model = match rulebook.model_within(test.group.as_deref())? {
            Some(model) if test.group.is_some() => model,
            _ => rulebook.model(saved.and_then(|saved| saved.input.path()))?,
        };
        let label = if saved.is_some() { "found" } else { "audit" };
        let stem = self.free_stem(&self.folder_like(model.test.as_deref())?, label, earlier)?;
        let mut options = rulebook.options_of_test(&files::with_suffix(&stem, "in"))?;
        if let Some(objection) = rulebook.validators()?.objection(&test.input, &options)? {
            self.builder().warn([format!(
                "no test is made that {}, since it would not be valid: {objection}",
                test.purpose
            )]);
            return Ok(None);
        }

        let groups_by_name = options.groups.clone();
        options.groups = self.groups_for(&test.input, &options)?;
        let stored = saved.and_then(|saved| saved.answer.as_ref()).map(Data::load).transpose()?;
        let answer = rulebook.answer(&test.input, &options, stored.as_deref(), GOLDEN_PATIENCE)?;

        let mut groups = options.groups.clone();
        let case = Case::new(&test.input, Some(&answer)).with_options(&options);
        for solution in partial_solutions {
            let is_at_stake = |group: &String| {
                solution.passed_groups.contains(group) && !groups_by_name.contains(group)
            };
            if groups.iter().any(is_at_stake) && solution.fails(self, &case)? {
                groups.retain(|group| !is_at_stake(group));
            }
        }
        Ok(Some(Planned { test, stem, answer, groups }))
    }

    /// Those that its name puts it in, those whose `require` it meets, and the last and the chosen
    /// one: of any other, nothing says what it allows.
    fn groups_for(&self, input: &[u8], options: &TestOptions) -> Result<Vec<String>, Error> {
        let problem = self.problem();
        let mut groups = Vec::new();
        let open = [problem.chosen_group.as_ref(), problem.groups.last().map(|last| &last.name)];
        for group in &problem.groups {
            let mut within = options.clone();
            within.groups = vec![group.name.clone()];
            let may_take = group.require.is_some() || open.contains(&Some(&group.name));
            if options.groups.contains(&group.name)
                || (may_take && self.rulebook().validators()?.objection(input, &within)?.is_none())
            {
                groups.push(group.name.clone());
            }
        }
        Ok(groups)
    }

    /// Where the test of this name lies, or else the last one.
    fn folder_like(&self, name: Option<&str>) -> Result<PathBuf, Error> {
        let problem = self.problem();
        let tests = self.own_tests()?;
        let named = tests.iter().find(|test| Some(&*test.name) == name);
        let model = named.or(tests.iter().rfind(|test| !test.is_sample()));
        let input = model.and_then(|test| test.input.path());
        let folder = input.filter(|path| files::has_extension(path, "in")).and_then(Path::parent);
        Ok(match (&problem.format, folder) {
            (Format::Icpc(_), None) => problem.tests_folder().join("secret"),
            (Format::Icpc(_), Some(folder)) => folder.to_owned(),
            (_, Some(folder)) if problem.recipes.is_empty() => folder.to_owned(),
            _ => problem.tests_folder(),
        })
    }

    fn free_stem(&self, folder: &Path, label: &str, earlier: &[Planned]) -> Result<PathBuf, Error> {
        let of_recipes = self.problem().recipes.iter().map(|recipe| &*recipe.name);
        let names = self.own_tests()?.iter().map(|test| &*test.name).chain(of_recipes);
        let of_earlier = earlier.iter().map(|plan| files::name_of(&plan.stem));
        let taken = Vec::from_iter(
            names.map(|name| files::name_of(name.as_ref()).to_lowercase()).chain(of_earlier),
        );

        let mut number = 0;
        loop {
            number += 1;
            let stem = folder.join(format!("{label}-{number:02}"));
            let has_files = ["in", "ans", "out"]
                .iter()
                .any(|extension| files::with_suffix(&stem, extension).exists());
            if !has_files && !taken.contains(&files::name_of(&stem)) {
                return Ok(stem);
            }
        }
    }

    fn listed_as<'p>(&self, plan: &'p Planned) -> Listed<'p> {
        let problem = self.problem();
        let input = &plan.test.input;
        if let Ok(text) = str::from_utf8(input)
            && text.len() <= MAX_TEXT_BYTES
            && text.ends_with('\n')
        {
            return Listed::Text(text);
        }

        if let Some(seed) = plan.test.seed
            && problem.chosen_group.is_none()
            && let Ok(Some(spec)) = problem.spec_within(&plan.groups)
            && spec.generate_largest(seed).is_ok_and(|made| made.input == *input)
        {
            return Listed::Largest(seed);
        }
        Listed::Written
    }
}
