//! The `data/` of an ICPC package: where each test goes, and the settings of its folder.

use serde_json::Value;
use whorl_package::Error;

use super::programs::Jury;
use crate::subtasks::{Subtask, UNSCORED};
use crate::{
    Exporter, files_within, has_arguments_or_files, interaction_of, plain_stem, yaml_line,
    yaml_number,
};

const SHOWN_ENDINGS: [&str; 6] =
    [".interaction", ".in.statement", ".ans.statement", ".in.download", ".ans.download", ".out"];

/// A test's index, and its points.
type Member = (usize, f64);

impl Exporter<'_, '_> {
    pub(super) fn add_data(
        &mut self,
        subtasks: Option<&[Subtask]>,
        jury: &Jury,
    ) -> Result<(), Error> {
        let suite = self.suite;
        let is_sample = |(index, _): &Member| suite.tests[*index].is_sample();
        let (samples, others): (Vec<_>, Vec<_>) =
            (0..suite.tests.len()).map(|index| (index, 0.0)).partition(is_sample);
        self.add_shown_samples()?;
        if samples.is_empty() && !self.contents.has("data/sample") {
            self.lose("samples, since no test's name starts with `sample` or `example`");
        }

        let is_scored = subtasks.is_some();
        let of_samples = if is_scored && self.is_legacy() {
            "on_reject: continue\naccept_score: 0\nrange: 0 0\ngrader_flags: first_error\n"
        } else {
            ""
        };
        self.add_tests("data/sample", of_samples, &samples, None, jury)?;

        let Some(subtasks) = subtasks else {
            // The format wants secret tests.
            let secret = if others.is_empty() { &samples } else { &others };
            return self.add_tests("data/secret", "", secret, None, jury);
        };

        let total: f64 = subtasks.iter().map(|subtask| subtask.points).sum();
        if self.is_legacy() {
            let settings = format!("on_reject: continue\nrange: 0 {total}\ngrader_flags: ");
            self.contents.add("data/testdata.yaml", format!("{settings}ignore_sample\n"));
            let of_secret = format!("{settings}first_error accept_if_any_accepted\n");
            self.contents.add("data/secret/testdata.yaml", of_secret);
        } else {
            let settings = yaml_line("max_score", yaml_number(total)) + "score_aggregation: sum\n";
            self.contents.add("data/secret/test_group.yaml", settings);
        }

        for place in 0..subtasks.len() {
            if self.is_legacy() {
                self.add_legacy_subtask(place, subtasks, jury)?;
            } else {
                self.add_modern_subtask(place, subtasks, jury)?;
            }
        }
        Ok(())
    }

    /// What an ICPC package shows of its samples, in place of their inputs and answers.
    fn add_shown_samples(&mut self) -> Result<(), Error> {
        for (index, test) in self.suite.tests.iter().enumerate() {
            if test.is_sample()
                && let Some(interaction) = interaction_of(test)?
            {
                let path = format!("data/sample/{}.interaction", self.stem_of(index));
                self.contents.add(path, interaction);
            }
        }

        for (name, bytes) in files_within(&self.problem.root.join("data/sample"))? {
            let split = |ending: &'static str| Some((name.strip_suffix(ending)?, ending));
            let Some((stem, ending)) = SHOWN_ENDINGS.into_iter().find_map(split) else { continue };
            if self.is_legacy() && ending != ".interaction" {
                self.lose(format!(
                    "the samples' {ending} files, which only the 2025-09 format has"
                ));
                continue;
            }
            let test_name = format!("sample/{stem}");
            let index = self.suite.tests.iter().position(|test| test.name == test_name);
            let stem = index.map_or(stem.to_owned(), |index| self.stem_of(index));
            self.contents.add(format!("data/sample/{stem}{ending}"), bytes);
        }
        Ok(())
    }

    /// The format has no dependencies, so a group holds the tests of those that it requires.
    fn add_legacy_subtask(
        &mut self,
        place: usize,
        all: &[Subtask],
        jury: &Jury,
    ) -> Result<(), Error> {
        let settings = |points: f64, is_sum: bool| {
            let (on_reject, flags) =
                if is_sum { ("continue", "sum accept_if_any_accepted") } else { ("break", "min") };
            format!(
                "on_reject: {on_reject}\nrange: 0 {points}\ngrader_flags: first_error {flags}\n"
            )
        };
        let subtask = &all[place];

        let mut folder = format!("data/{}", folder_of(place, all));
        if !subtask.requires.is_empty() {
            let in_turn = format!(
                "on_reject: break\nrange: 0 {}\ngrader_flags: first_error sum\n",
                subtask.points
            );
            self.contents.add(format!("{folder}/testdata.yaml"), in_turn);
            for &other in &subtask.requires {
                let path =
                    format!("{folder}/{}", folder_of(other, all).replace("secret/", "needs-"));
                let tests = all[other].tests_without_points();
                self.add_tests(&path, &settings(0.0, false), &tests, Some(&all[other]), jury)?;
            }
            folder += "/own";
        }

        let settings = settings(subtask.points, subtask.is_sum);
        self.add_tests(&folder, &settings, &subtask.tests, Some(subtask), jury)
    }

    /// The tests of a group are worth the same, so a sum of unequal ones becomes several groups.
    fn add_modern_subtask(
        &mut self,
        place: usize,
        all: &[Subtask],
        jury: &Jury,
    ) -> Result<(), Error> {
        let subtask = &all[place];
        let is_pass_fail = |subtask: &Subtask| !subtask.is_sum && !jury.gives_scores;
        let gate_of = |other: usize| {
            folder_of(other, all) + if is_pass_fail(&all[other]) { "" } else { "-passed" }
        };
        let required = Vec::from_iter(subtask.requires.iter().map(|&other| gate_of(other)));

        // Only a pass-fail group may be required, so any other gets a twin without points.
        if !is_pass_fail(subtask) && all.iter().any(|other| other.requires.contains(&place)) {
            let folder = format!("data/{}", gate_of(place));
            let settings = "max_score: 0\nscore_aggregation: pass-fail\n";
            self.add_tests(
                &folder,
                settings,
                &subtask.tests_without_points(),
                Some(subtask),
                jury,
            )?;
        }
        if subtask.requires.iter().any(|&other| other > place) {
            self.lose(format!(
                "the order of the groups: {} requires a later one, which the format forbids",
                subtask.name
            ));
        }

        for (folder, tests) in parts_of(place, all) {
            let points = if subtask.is_sum {
                tests.iter().map(|(_, points)| points).sum()
            } else {
                subtask.points
            };
            let points = (points * 1e9).round() / 1e9;
            if points.fract() != 0.0 {
                self.lose(format!(
                    "a whole `max_score`, which the format asks for: {folder} has {points}"
                ));
            }

            let aggregation = match (subtask.is_sum, jury.gives_scores) {
                (true, _) => "sum",
                (false, true) => "min",
                (false, false) => "pass-fail",
            };
            let mut settings = yaml_line("max_score", yaml_number(points))
                + &yaml_line("score_aggregation", aggregation);
            if !required.is_empty() {
                settings += &yaml_line("require_pass", required.clone());
            }
            self.add_tests(&format!("data/{folder}"), &settings, tests, Some(subtask), jury)?;
        }
        Ok(())
    }

    /// Settings that differ between the tests go into a file for each, or in the legacy format into a
    /// folder for each run of equal ones.
    fn add_tests(
        &mut self,
        folder: &str,
        settings: &str,
        tests: &[Member],
        subtask: Option<&Subtask>,
        jury: &Jury,
    ) -> Result<(), Error> {
        let per_test = Vec::from_iter(
            tests.iter().map(|&member| (member.0, self.settings_of(member, subtask, jury))),
        );
        let Some((_, first)) = per_test.first() else { return Ok(()) };

        let are_alike = per_test.iter().all(|(_, other)| other == first);
        let group_file = if self.is_legacy() { "testdata.yaml" } else { "test_group.yaml" };
        let shared = settings.to_owned() + if are_alike { first } else { "" };
        let mut files = vec![(format!("{folder}/{group_file}"), shared)];
        for run in per_test.chunk_by(|left, right| left.1 == right.1) {
            let mut folder = folder.to_owned();
            if self.is_legacy() && !are_alike {
                folder = format!("{folder}/{}", self.stem_of(run[0].0));
                files.push((format!("{folder}/{group_file}"), settings.to_owned() + &run[0].1));
            }
            for (index, settings) in run {
                let test = &self.suite.tests[*index];
                let stem = format!("{folder}/{}", self.stem_of(*index));
                self.contents.add_test(&stem, "ans", test);
                if self.is_legacy() {
                    continue;
                }
                if !are_alike {
                    files.push((format!("{stem}.yaml"), settings.clone()));
                }
                for (name, data) in &test.options.files {
                    self.contents.add(format!("{stem}.files/{name}"), data.load_raw()?);
                }
            }
        }

        for (path, text) in files.into_iter().filter(|(_, text)| !text.is_empty()) {
            self.contents.add(path, text);
        }
        Ok(())
    }

    fn settings_of(
        &mut self,
        (index, points): Member,
        subtask: Option<&Subtask>,
        jury: &Jury,
    ) -> String {
        let test = &self.suite.tests[index];
        let for_output = self.output_validator_arguments(jury, test, points);
        let group = subtask.map(|subtask| &*subtask.name).filter(|name| *name != UNSCORED);
        let for_input = jury.input_validator_arguments(test, group);

        let mut yaml = String::new();
        if !self.is_legacy() {
            if !test.options.arguments.is_empty() {
                yaml += &yaml_line("args", test.options.arguments.clone());
            }
            if !for_output.is_empty() {
                yaml += &yaml_line("output_validator_args", for_output);
            }
            if !for_input.is_empty() {
                yaml += &yaml_line("input_validator_args", Value::from_iter(for_input));
            }
            return yaml;
        }

        if has_arguments_or_files(test) {
            self.lose("arguments and files for the solutions, which only the 2025-09 format has");
        }
        if for_input.iter().any(|(_, flags)| *flags != for_input[0].1) {
            self.lose("arguments for single input validators, which only the 2025-09 format has");
        }

        if subtask.is_some() {
            yaml += &yaml_line("accept_score", yaml_number(points));
        }
        if for_output != jury.common_flags {
            yaml += &yaml_line("output_validator_flags", for_output.join(" "));
        }
        if let Some((_, flags)) = for_input.last() {
            yaml += &yaml_line("input_validator_flags", flags.join(" "));
        }
        yaml
    }
}

/// From `data/`. The number keeps the order.
fn folder_of(place: usize, all: &[Subtask]) -> String {
    let width = all.len().to_string().len();
    format!("secret/{:0width$}-{}", place + 1, plain_stem(&all[place].name))
}

/// Runs of tests with equal points, and their folders.
fn parts_of(place: usize, all: &[Subtask]) -> Vec<(String, &[Member])> {
    let runs = Vec::from_iter(all[place].tests.chunk_by(|left, right| left.1 == right.1));
    let width = runs.len().to_string().len();
    let ending =
        |number: usize| if runs.len() == 1 { String::new() } else { format!("-{number:0width$}") };
    (1..).zip(&runs).map(|(number, run)| (folder_of(place, all) + &ending(number), *run)).collect()
}
