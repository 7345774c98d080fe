//! The folders of `data/` that test the validators, and not the submissions.

use whorl_judge::{Data, Test};

use super::options_at;
use crate::description::Format;
use crate::{Error, Problem, files};

const MAX_DEPTH: usize = 16;
/// Each also under the name that drafts of the format gave it.
const FOLDERS: [(&str, Expected); 7] = [
    ("invalid_input", Expected::InvalidInput),
    ("invalid_inputs", Expected::InvalidInput),
    ("bad", Expected::InvalidInput),
    ("invalid_output", Expected::InvalidOutput),
    ("invalid_outputs", Expected::InvalidOutput),
    ("valid_output", Expected::ValidOutput),
    ("valid_outputs", Expected::ValidOutput),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Expected {
    InvalidInput,
    InvalidOutput,
    ValidOutput,
}

pub struct ValidatorTest {
    pub test: Test,
    pub output: Option<Data>,
    pub expected: Expected,
}

pub fn validator_tests(problem: &Problem) -> Result<Vec<ValidatorTest>, Error> {
    let Format::Icpc(package) = &problem.format else { return Ok(Vec::new()) };
    let top = problem.tests_folder();
    let mut tests = Vec::new();
    for (name, expected) in FOLDERS.into_iter().filter(|(name, _)| top.join(name).is_dir()) {
        for entry in walkdir::WalkDir::new(top.join(name)).max_depth(MAX_DEPTH).sort_by_file_name()
        {
            let input = entry.map_err(Error::at(&top))?.into_path();
            let is_input =
                input.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("in"));
            if !is_input || files::is_clutter(&files::name_of(&input)) {
                continue;
            }
            let beside = |extension: &str| {
                let name = files::name_of(&input.with_extension(extension));
                files::find(input.parent()?, &name).map(Data::File)
            };
            // There, an answer beside an input is what is invalid.
            if name == "bad" && beside("ans").is_some() {
                continue;
            }
            let name = files::relative(&top, &input.with_extension(""));
            let mut test = Test::new(name, Data::File(input.clone()), beside("ans"));
            test.options = options_at(problem, package, &input)?;
            tests.push(ValidatorTest { test, output: beside("out"), expected });
        }
    }
    Ok(tests)
}
