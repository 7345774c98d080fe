//! The folders of `data/` that test the validators, and not the submissions.

use whorl_judge::{Data, Test};

use super::data::{Expected, MAX_DEPTH, VALIDATOR_FOLDERS, icpc_options_at};
use crate::description::Format;
use crate::{Error, Problem, files};

pub struct ValidatorTest {
    pub test: Test,
    pub output: Option<Data>,
    pub expected: Expected,
}

pub fn validator_tests(problem: &Problem) -> Result<Vec<ValidatorTest>, Error> {
    let Format::Icpc(package) = &problem.format else { return Ok(Vec::new()) };
    let top = problem.tests_folder();
    let mut tests = Vec::new();
    for (name, expected) in
        VALIDATOR_FOLDERS.into_iter().filter(|(name, _)| top.join(name).is_dir())
    {
        let walk = walkdir::WalkDir::new(top.join(name)).max_depth(MAX_DEPTH).sort_by_file_name();
        for entry in walk {
            let input = entry.map_err(Error::at(&top))?.into_path();
            if !files::has_extension_among(&input, &["in"])
                || files::is_clutter(&files::name_of(&input))
            {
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
            test.options = icpc_options_at(problem, package, &input, &[])?;
            tests.push(ValidatorTest { test, output: beside("out"), expected });
        }
    }
    Ok(tests)
}
