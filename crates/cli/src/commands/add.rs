//! `add`: a new test from typed or piped text.

use std::io::IsTerminal;
use std::path::Path;

use anyhow::bail;
use whorl_package::Problem;
use whorl_runner::Languages;
use whorl_workflow::AddedTest;

use super::inputs::{as_file, checked_input, reference_answer, with_line_end};
use crate::arguments::Add;
use crate::report::{print_note, print_remark, print_text};
use crate::setup::{Purpose, Setup, read_input, solution_at, was_interrupted};
use crate::{Status, terminal};

pub(crate) fn add(arguments: &Add) -> anyhow::Result<Status> {
    let place = &arguments.problem.place;
    // Whatever can be wrong with the command comes out before anyone types.
    if let Some(missing) =
        arguments.solution.iter().chain(&arguments.brute).find(|path| !path.exists())
    {
        bail!("{} does not exist", missing.display());
    }
    let is_program = |path| {
        Languages::default().of_file(path).is_ok_and(|language| language.id() != "executable")
    };
    if is_program(&arguments.input) {
        bail!("{} is a program; give it to --brute or --for", arguments.input.display());
    }

    let problem = Problem::open_for(place, arguments.solution.as_deref())?;
    whorl_workflow::require_place_for_test(&problem)?;
    let has_reference = arguments.brute.is_some() || problem.has_reference();
    let (input, given) = read_texts(arguments, has_reference)?;

    let solution = arguments.solution.as_ref().map(|path| solution_at(path, None));
    let mut purpose = Purpose { solution: solution.as_ref(), ..Purpose::default() };
    purpose.overrides.brute_force.clone_from(&arguments.brute);
    let setup = Setup::for_purpose(place, &arguments.running, purpose)?;
    let bench = setup.bench();
    let Some(input) = checked_input(&bench, &input, as_file(&arguments.input))? else {
        return Ok(Status::Rejected);
    };

    if given.is_some() || !has_reference {
        return report(&bench.rulebook().add_test(&input, given.as_deref())?);
    }
    match reference_answer(&bench, &input, None, &arguments.running) {
        Ok(answer) => {
            let added = bench.rulebook().add_test(&input, Some(&answer))?;
            print_text("the reference's answer", &answer)?;
            report(&added)
        }
        Err(error) if was_interrupted() => Err(error),
        // What was typed is not lost, and the same input gets its answer from a later `add`.
        Err(error) => report(&bench.rulebook().add_test(&input, None)?).and(Err(error)),
    }
}

/// The input, and the answer if the user has one. This comes before Ctrl-C is caught.
fn read_texts(arguments: &Add, has_reference: bool) -> anyhow::Result<(Vec<u8>, Option<Vec<u8>>)> {
    let is_terminal = std::io::stdin().is_terminal();
    let read = |path: &Path, request: &str| {
        if is_terminal && path == "-" {
            terminal::note(request);
        }
        read_input(path)
    };
    let is_from_stdin = as_file(&arguments.input).is_none();
    let is_typed = is_terminal && is_from_stdin;
    if !is_terminal && is_from_stdin && arguments.answer.as_ref() == Some(&arguments.input) {
        bail!("a pipe can bring only one of the input and the answer");
    }

    let from_file = arguments.answer.as_deref().and_then(as_file).map(read_input).transpose()?;
    let input = read(&arguments.input, "type the input, then Ctrl-D")?;
    if input.trim_ascii().is_empty() && arguments.answer.is_none() {
        bail!("the input is empty; a test of that needs --answer");
    }

    let answer = match from_file {
        Some(answer) => Some(answer),
        None if arguments.answer.is_some() => {
            Some(read("-".as_ref(), "type the answer, then Ctrl-D")?)
        }
        None if is_typed && !has_reference => {
            let answer =
                read("-".as_ref(), "type the answer, or nothing if you have none, then Ctrl-D")?;
            (!answer.trim_ascii().is_empty()).then_some(answer)
        }
        None => None,
    };
    Ok((input, answer.as_deref().map(with_line_end)))
}

fn report(added: &AddedTest) -> anyhow::Result<Status> {
    let files = [&added.input].into_iter().chain(&added.answer);
    let paths = Vec::from_iter(files.map(|path| terminal::path(path)));
    print_remark(if added.is_known { "already a test" } else { "added" }, &paths.join(" "))?;
    if added.answer.is_none() {
        print_note(
            "it has no answer, so `whorl judge` checks only crashes and limits, and shows the output",
        )?;
    }
    Ok(Status::Fine)
}
