//! The `[[tests]]` of `whorl.toml`.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use whorl_runner::Trust;
use whorl_spec::Scale;

use super::values::{MAX_TESTS, named_tool};
use crate::description::{Format, LOCK_FILE, Origin, Recipe};
use crate::{Error, Problem, files};

const NAMES_LOOKED_FOR: usize = 20;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TestConfig {
    name: String,
    /// A range such as `1..20`; `{n}` stands for each of its numbers.
    each: Option<String>,
    input: Option<String>,
    generator: Option<String>,
    seed: Option<u64>,
    size: Option<u64>,
    #[serde(default)]
    max: bool,
}

impl TestConfig {
    pub(super) fn recipes(
        listed: &[Self],
        problem: &mut Problem,
        file: &Path,
    ) -> Result<Vec<Recipe>, Error> {
        if matches!(problem.format, Format::Listed(_)) {
            let reason = "a Polygon package lists its tests in problem.xml, not here";
            return Err(Error::at(file)(reason));
        }

        let mut recipes = Vec::new();
        let mut names = HashSet::new();
        let lock = files::read_text_if_any(&problem.root.join(LOCK_FILE))?;
        let recorded = lock.lines().filter_map(|line| Some(line.split_once("  ")?.1.trim_end()));
        let recorded = HashSet::<_>::from_iter(recorded.map(|name| problem.root.join(name)));
        let folder = problem.tests_folder();
        let is_known = |name: &str| {
            let input = files::with_suffix(&folder.join(name), "in");
            recorded.contains(&input) || input.is_file()
        };
        for test in listed {
            let invalid = |reason: &str| Error::at(file)(format!("test `{}`: {reason}", test.name));
            let Some((first, last)) = test.each.as_deref().map_or(Some((0, 0)), range) else {
                return Err(invalid("`each` is a range such as \"1..20\""));
            };
            if last - first >= (MAX_TESTS - recipes.len()) as u64 {
                return Err(invalid(&format!("the limit is {MAX_TESTS} tests")));
            }

            let text = test.generator.as_ref().or(test.input.as_ref());
            if first < last && text.is_some_and(|text| !text.contains("{n}")) {
                let key = if test.generator.is_some() { "generator" } else { "input" };
                problem.listing.warnings.push(format!(
                    "the {} tests `{}` are all equal, since their `{key}` has no {{n}}",
                    last - first + 1,
                    test.name
                ));
            }

            let width = test.width(first..=last, &is_known);
            for number in first..=last {
                let name = test.name_at(number, width);
                if !names.insert(name.to_lowercase()) {
                    return Err(invalid("two tests have this name; with `each`, put {n} into it"));
                }
                let stem = files::inside(&problem.tests_folder(), &name)?;
                let origin = test.origin(number, problem, file)?.ok_or_else(|| invalid("give only one of `input`, `generator` and `seed`; `size` or `max` goes with `seed`"))?;
                let answer = answer_file(&stem, problem);
                recipes.push(Recipe { answer, ..Recipe::at(&stem, name, origin) });
            }
        }
        Ok(recipes)
    }

    fn name_at(&self, number: u64, width: usize) -> String {
        self.name.replace("{n}", &format!("{number:0width$}"))
    }

    /// Equal widths keep the names in order. Once tests are made, their names stay.
    fn width(&self, numbers: RangeInclusive<u64>, is_known: &dyn Fn(&str) -> bool) -> usize {
        let usual = numbers.end().to_string().len();
        let known = |width: &usize| {
            let first_few = numbers.clone().take(NAMES_LOOKED_FOR);
            first_few.filter(|&number| is_known(&self.name_at(number, *width))).count()
        };
        let widest = MAX_TESTS.to_string().len();
        // Of those that are as good, the last counts.
        (1..=widest).chain([usual]).max_by_key(known).unwrap_or(usual)
    }

    /// `None` if the keys contradict one another.
    fn origin(&self, number: u64, problem: &Problem, file: &Path) -> Result<Option<Origin>, Error> {
        let fill = |text: &str| match self.each {
            Some(_) => text.replace("{n}", &number.to_string()),
            None => text.to_owned(),
        };
        let scale = match (self.size, self.max) {
            (None, false) => None,
            (None, true) => Some(Scale::Largest),
            (Some(size), false) => Some(Scale::Within { size, magnitude: u64::MAX }),
            (Some(_), true) => return Ok(None),
        };

        Ok(Some(match (&self.input, &self.generator, self.seed, scale) {
            (None, None, None, None) => Origin::Written,
            (Some(text), None, None, None) => {
                Origin::Text(fill(text.strip_suffix('\n').unwrap_or(text)) + "\n")
            }
            (None, Some(command), None, None) => {
                let words = files::split_words(file, &fill(command))?;
                let Some((program, arguments)) = words.split_first() else { return Ok(None) };
                let tool = named_tool(problem, file, program, Trust::Trusted)?;
                Origin::Generator { tool, arguments: arguments.to_vec(), file: None }
            }
            (None, None, Some(seed), scale) => {
                Origin::Seed(seed.wrapping_add(number), scale.unwrap_or(Scale::Modest))
            }
            _ => return Ok(None),
        }))
    }
}

/// `NAME.ans`, unless the answer has been typed as `NAME.out`. In an ICPC package that is no answer.
fn answer_file(stem: &Path, problem: &Problem) -> PathBuf {
    let usual = files::with_suffix(stem, "ans");
    let other = files::with_suffix(stem, "out");
    let is_typed = matches!(problem.format, Format::Plain) && !usual.exists() && other.is_file();
    if is_typed { other } else { usual }
}

fn range(text: &str) -> Option<(u64, u64)> {
    let (first, last) = text.split_once("..")?;
    Some((first.trim().parse().ok()?, last.trim().parse().ok()?))
        .filter(|(first, last)| first <= last)
}
