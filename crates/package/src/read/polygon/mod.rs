//! Polygon packages.

mod scoring;
mod testset;
mod xml;

use std::path::Path;

use whorl_judge::Verdict::{MemoryLimitExceeded, PresentationError};
use whorl_judge::{Convention, Passes};
use whorl_runner::{Source, Trust};
use xml::{ProblemXml, ProgramXml};

use super::values::{mebibytes, seconds};
use crate::description::{Expectation, Format, Grader, JurySubmission, REJECTED, TLE, Tool, WA};
use crate::{Error, Problem, files};

/// The ends of Polygon's source types, such as `cpp.g++17`, and their standards. GCC before 11 and
/// Clang before 17 know the later ones only by their working names.
const CPP_STANDARDS: [(&str, &str); 6] = [
    ("++11", "11"),
    ("++14", "14"),
    ("++17", "17"),
    ("ms2017", "17"),
    ("++20", "2a"),
    ("++23", "2b"),
];

/// How Polygon's source types start, and the languages that they stand for.
const FAMILIES: [(&str, &str); 6] = [
    ("c", "c"),
    ("cpp", "cpp"),
    ("java", "java"),
    ("kotlin", "kotlin"),
    ("python", "python"),
    ("python", "pypy"),
];

pub(super) fn read(problem: &mut Problem, path: &Path) -> Result<(), Error> {
    let xml: ProblemXml =
        quick_xml::de::from_str(&files::read_text(path)?).map_err(Error::at(path))?;
    let warning = |text: &str| format!("{}: {text}", path.display());
    let judging = &xml.judging;
    let assets = &xml.assets;
    problem.rules.passes = passes(&xml, path)?;
    if problem.rules.passes != Passes::One {
        problem.warnings.push(warning(
            "Polygon does not document its second run; as a guess, the checker gets that run's input",
        ));
    }
    problem.jury.graders = graders(problem, &xml)?;

    let testset =
        judging.testset.iter().find(|testset| testset.name == "tests").or(judging.testset.first());
    let testset = testset.ok_or_else(|| Error::at(path)("it has no <testset>"))?;
    for other in judging.testset.iter().filter(|other| other.name != testset.name) {
        problem.warnings.push(warning(&format!("the testset `{}` is not judged", other.name)));
    }
    if let Some(kind) = assets.checker.as_ref().and_then(|checker| checker.kind.as_ref())
        && kind != "testlib"
    {
        let unknown =
            format!("the checker's type `{kind}` is not known; it is called as testlib's");
        problem.warnings.push(warning(&unknown));
    }

    problem.set_time_limit(seconds(path, "time-limit", testset.time_limit / 1000.0)?);
    problem.rules.limits.memory_mib =
        mebibytes(path, "memory-limit", testset.memory_limit / f64::from(1 << 20))?;
    let stream = |name: &Option<String>| {
        files::stream_name(path, name.clone().filter(|name| name != "stdin" && name != "stdout"))
    };
    problem.rules.input_file = stream(&judging.input_file)?;
    problem.rules.output_file = stream(&judging.output_file)?;

    if let Some(checker) = &assets.checker {
        problem.jury.checkers.push(source(problem, checker, Trust::Trusted)?);
    }
    if let Some(interactor) = &assets.interactor {
        problem.jury.interactor = Some(source(problem, interactor, Trust::Trusted)?);
    }
    for validator in assets.validators.items.iter().chain(&assets.validator) {
        let validator = source(problem, validator, Trust::Trusted)?;
        problem.jury.validators.push((validator, Convention::Testlib));
    }

    for solution in &assets.solutions.items {
        let source = source(problem, solution, Trust::Confined)?;
        if solution.tag == "main" {
            problem.jury.reference = Some(Tool::Source(source.clone().into()));
        }
        let name = format!("{}/{}", solution.tag, files::name_of(&source.path));
        if !solution.extra_tags.items.is_empty() {
            let unchecked = format!("the tags of {name} for single groups are not checked");
            problem.passed_over.unverified.push(unchecked);
        }
        let expectations = Vec::from_iter(expectation(&solution.tag));
        problem.submissions.push(JurySubmission { name, source, expectations });
    }

    let suite = testset::read(problem, &xml, testset, path)?;
    problem.format = Format::Listed(suite);
    problem.listing.foreign_file = Some("problem.xml");
    Ok(())
}

fn passes(xml: &ProblemXml, path: &Path) -> Result<Passes, Error> {
    let refuse = |feature| Err(Error::unsupported(path, feature));
    let talks = xml.assets.interactor.as_ref().map(|interactor| &interactor.runs.items[..]);
    match (xml.judging.run_count.max(talks.map_or(0, |runs| runs.len() as u32)), talks) {
        (0 | 1, _) => Ok(Passes::One),
        (2, Some([] | [1])) => Ok(Passes::Twice { talks_again: false }),
        (2, Some([1, 2])) => Ok(Passes::Twice { talks_again: true }),
        (2, _) => refuse("multi-pass judging with no interactor in the first run"),
        _ => refuse("multi-pass judging with more than two runs"),
    }
}

fn graders(problem: &mut Problem, xml: &ProblemXml) -> Result<Vec<Grader>, Error> {
    let mut graders = Vec::new();
    for resource in &xml.files.resources.items {
        let assets = &resource.assets.items;
        let is_for_solutions =
            assets.is_empty() || assets.iter().any(|asset| asset.name == "solution");
        let Some(types) = &resource.for_types else { continue };
        if !is_for_solutions {
            continue;
        }

        let family = |kind: &str| {
            kind.trim().split(|next: char| !next.is_ascii_alphabetic()).next().map(str::to_owned)
        };
        let families = Vec::from_iter(types.split([';', ',']).filter_map(family));
        let is_named = |(family, _): &(&str, &str)| {
            families.iter().any(|named| named == family || named.is_empty())
        };
        let languages = Vec::from_iter(FAMILIES.into_iter().filter(is_named).map(|(_, id)| id));
        if languages.is_empty() {
            let warning = format!("{} is not used, since it is for `{types}`", resource.path);
            problem.warnings.push(warning);
        } else {
            graders.push(Grader { path: files::inside(&problem.root, &resource.path)?, languages });
        }
    }
    Ok(graders)
}

fn source(problem: &Problem, program: &ProgramXml, trust: Trust) -> Result<Source, Error> {
    let path = files::inside(&problem.root, &program.source.path)?;
    let mut source = problem.source(path, trust);
    source.language = match &*program.source.language {
        "python.2" | "python.pypy2" => Some("python2".to_owned()),
        language if language.starts_with("python.pypy3") && trust == Trust::Confined => {
            Some("pypy".to_owned())
        }
        _ => None,
    };
    let standard = CPP_STANDARDS.iter().find(|(end, _)| program.source.language.ends_with(end));
    source.flags.extend(standard.map(|(_, standard)| format!("-std=gnu++{standard}")));
    Ok(source)
}

fn expectation(tag: &str) -> Option<Expectation> {
    Some(match tag {
        "main" | "accepted" => Expectation::some(&[], &[]),
        "wrong-answer" => Expectation::some(WA, &[]),
        "presentation-error" => Expectation::some(&[PresentationError], &[]),
        "time-limit-exceeded" => Expectation::some(TLE, &[]),
        "time-limit-exceeded-or-accepted" => Expectation::some(&[], TLE),
        "time-limit-exceeded-or-memory-limit-exceeded" => {
            Expectation::some(&[TLE, &[MemoryLimitExceeded]].concat(), &[])
        }
        "memory-limit-exceeded" => Expectation::some(&[MemoryLimitExceeded], &[]),
        "rejected" => Expectation::some(REJECTED, &[]),
        _ => return None,
    })
}
