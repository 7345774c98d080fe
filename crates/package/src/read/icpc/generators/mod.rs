//! BAPCtools' `generators/generators.yaml`: its folders, and how tests are named and included.

mod case;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use case::Inherited;

use super::GROUP_FILES;
use crate::description::{Listing, Origin, Recipe, Script};
use crate::read::values::MAX_TESTS;
use crate::read::yaml::Yaml;
use crate::{Error, Problem, files};

const FILE: &str = "generators/generators.yaml";
/// In the order in which they are numbered.
const TOP_FOLDERS: [&str; 8] = [
    "sample",
    "secret",
    "invalid_output",
    "invalid_answer",
    "invalid_input",
    "valid_output",
    "testing_tool_test",
    "fuzz",
];
const FOLDER_KEYS: &str = "data include test_group.yaml testdata.yaml solution random_salt retries";
const VISUALIZERS: [&str; 2] = ["input_visualizer", "output_visualizer"];

pub(super) fn read(problem: &mut Problem) {
    let path = problem.root.join(FILE);
    if !path.is_file() {
        return;
    }

    match recipes(problem, &path) {
        Ok((recipes, listing)) => {
            problem.recipes = recipes;
            problem.listing = listing;
        }
        Err(error) => {
            problem.warnings.push(format!("only the tests that are in data/ count, since {error}"));
            problem.listing.fault = Some(error.to_string());
        }
    }
    problem.listing.foreign_file = Some(FILE);
}

struct Reader<'a> {
    problem: &'a Problem,
    /// The generators that are made of listed files.
    assembled: Yaml,
    /// Each test's path from `data/`, and how it is made.
    tests: Vec<(String, Script)>,
    paths: HashSet<String>,
    /// What an `include` of a key gets: for each use of that key, the tests.
    by_key: HashMap<String, Vec<Vec<usize>>>,
    /// Tests in lists are numbered through the whole file.
    last_number: usize,
    number_width: usize,
    listing: Listing,
}

fn recipes(problem: &Problem, path: &Path) -> Result<(Vec<Recipe>, Listing), Error> {
    let root = Yaml::read(path, &[])?;
    let mut reader = Reader {
        problem,
        assembled: root.get("generators").unwrap_or_default(),
        tests: Vec::new(),
        paths: HashSet::new(),
        by_key: HashMap::new(),
        last_number: 0,
        number_width: numbered_tests(&root)?.to_string().len(),
        listing: Listing::default(),
    };
    reader.folder("", &root, &Inherited::default())?;

    let warnings = &mut reader.listing.warnings;
    let drawing = VISUALIZERS.iter().filter(|name| problem.root.join(name).exists());
    warnings.extend(drawing.map(|name| format!("{name}/ is not run, so no pictures are made")));
    if problem.needs_no_answers() {
        warnings.push("no .interaction files are recorded for the samples".to_owned());
    }

    let mut recipes = Vec::new();
    for (name, script) in reader.tests {
        let stem = files::inside(&problem.tests_folder(), &name)?;
        recipes.push(Recipe::at(&stem, name, Origin::Script(script.into())));
    }
    Ok((recipes, reader.listing))
}

impl Reader<'_> {
    /// `path` is empty, or ends with a slash.
    fn folder(&mut self, path: &str, yaml: &Yaml, outer: &Inherited) -> Result<(), Error> {
        let of_root = if path.is_empty() { "generators version" } else { "" };
        self.listing.warnings.extend(yaml.unknown_keys(&format!("{FOLDER_KEYS} {of_root}")));
        let inherited = outer.with(yaml, self.problem)?;
        for name in GROUP_FILES {
            if let Some(settings) = yaml.get(name) {
                let file = files::inside(&self.problem.tests_folder(), &format!("{path}{name}"))?;
                self.listing.group_files.push((file, settings.to_text()));
            }
        }

        let included = self.included(yaml)?;
        let (mut children, is_numbered) = children(yaml)?;
        if path.is_empty() {
            let rank = |key: &str| TOP_FOLDERS.iter().position(|known| *known == key);
            for (key, _) in children.extract_if(.., |(key, _)| rank(key).is_none()) {
                let warning = format!("{FILE}: `{key}` is no folder of data/, and is not made");
                self.listing.warnings.push(warning);
            }
            children.sort_by_key(|(key, _)| rank(key));
        }

        let folder_width =
            children.iter().filter(|(_, child)| !case::is_test(child)).count().to_string().len();
        let mut last_folder = 0;
        for (key, child) in children {
            if key.contains('/') || (key.is_empty() && !is_numbered) {
                return Err(child.error("is not a name for a test or a group"));
            }
            if case::is_test(&child) {
                self.test(path, &key, &child, is_numbered, &inherited)?;
                continue;
            }
            last_folder += 1;
            let name =
                if is_numbered { numbered(&key, last_folder, folder_width) } else { key.clone() };
            let first = self.tests.len();
            self.folder(&format!("{path}{name}/"), &child, &inherited)?;
            self.by_key.entry(key).or_default().push((first..self.tests.len()).collect());
        }

        for index in included {
            let (original, script) = self.tests[index].clone();
            let name = format!("{path}{}", original.rsplit('/').next().unwrap_or_default());
            if !self.paths.contains(&name) {
                self.add(name, script, yaml)?;
            }
        }
        Ok(())
    }

    fn test(
        &mut self,
        path: &str,
        key: &str,
        yaml: &Yaml,
        is_numbered: bool,
        outer: &Inherited,
    ) -> Result<(), Error> {
        self.listing.warnings.extend(case::unread_keys(yaml));
        let inherited = outer.with(yaml, self.problem)?;
        let counts = case::counts(yaml)?;
        for count in &counts {
            self.last_number += usize::from(is_numbered);
            let mut name = if is_numbered {
                numbered(key, self.last_number, self.number_width)
            } else {
                key.to_owned()
            };
            if yaml.get("count").is_some() {
                name += &format!("-{count:0width$}", width = count_width(&counts));
            }
            let script = case::script(yaml, *count, &inherited, &self.assembled, self.problem)?;
            self.by_key.entry(key.to_owned()).or_default().push(vec![self.tests.len()]);
            self.add(format!("{path}{name}"), script, yaml)?;
        }
        Ok(())
    }

    fn add(&mut self, name: String, mut script: Script, yaml: &Yaml) -> Result<(), Error> {
        if self.tests.len() == MAX_TESTS {
            return Err(yaml.error(&format!("passes the limit of {MAX_TESTS} tests")));
        }
        if !self.paths.insert(name.clone()) {
            return Err(yaml.error(&format!("makes the test {name} a second time")));
        }
        script.tests_validators =
            !["sample/", "secret/", "fuzz/"].iter().any(|top| name.starts_with(top));
        script.is_answered |= !script.tests_validators;
        self.tests.push((name, script));
        Ok(())
    }

    fn included(&self, yaml: &Yaml) -> Result<Vec<usize>, Error> {
        let mut tests = Vec::new();
        for item in yaml.items_at("include")? {
            let key = item.text().unwrap_or_default();
            let fault = |what: &str| Err(item.error(&format!("names `{key}`, which {what}")));
            match self.by_key.get(&key).map(Vec::as_slice) {
                Some([only]) => tests.extend(only),
                Some(_) => return fault("stands for several things"),
                None => return fault("is no earlier test or group"),
            }
        }
        Ok(tests)
    }
}

/// What a folder holds, and whether that is a list, whose members get numbers.
fn children(folder: &Yaml) -> Result<(Vec<(String, Yaml)>, bool), Error> {
    let data = folder.get("data").unwrap_or_default();
    let Some(items) = data.items() else {
        if data.text().is_some() {
            return Err(data.error("must be a list, or hold keys with values"));
        }
        let mut entries = data.entries();
        entries.sort_by(|left, right| left.0.cmp(&right.0));
        return Ok((entries, false));
    };
    let only_entry = |item: &Yaml| match &item.entries()[..] {
        [only] => Ok(only.clone()),
        _ => Err(data.error("needs one key in each item; indent a test's own keys one level more")),
    };
    Ok((items.iter().map(only_entry).collect::<Result<_, _>>()?, true))
}

fn numbered_tests(folder: &Yaml) -> Result<usize, Error> {
    let (children, is_numbered) = children(folder)?;
    let within = |(_, child): &(String, Yaml)| match (case::is_test(child), is_numbered) {
        (true, true) => Ok(case::counts(child)?.len()),
        (true, false) => Ok(0),
        (false, _) => numbered_tests(child),
    };
    children.iter().map(within).sum()
}

fn numbered(key: &str, number: usize, width: usize) -> String {
    let dash = if key.is_empty() { "" } else { "-" };
    format!("{number:0width$}{dash}{key}")
}

/// Only counts without gaps are padded.
fn count_width(counts: &[i64]) -> usize {
    let ends = counts.iter().min().zip(counts.iter().max());
    let has_no_gaps =
        ends.is_some_and(|(low, high)| high.abs_diff(*low) == counts.len() as u64 - 1);
    let widest = counts.iter().map(|count| count.to_string().len()).max();
    if has_no_gaps { widest.unwrap_or(0) } else { 0 }
}
