//! `infer`.

use std::path::Path;

use anyhow::anyhow;
use serde_json::json;
use whorl_infer::{Guess, NotUnderstood};
use whorl_judge::Data;
use whorl_workflow::guess_from_inputs;

use crate::Status;
use crate::arguments::{Infer, Running};
use crate::report::Guessed;
use crate::setup::{Setup, read_input, working};
use crate::terminal::{self, print_data, print_json};

pub(crate) fn infer(arguments: &Infer) -> anyhow::Result<Status> {
    let (guess, has_validators) = if arguments.inputs.is_empty() {
        guess_of_problem(&arguments.problem.place)?
    } else {
        let mut inputs = Vec::new();
        for path in &arguments.inputs {
            let data = if path == "-" {
                Data::Bytes(read_input(path)?.into())
            } else {
                Data::File(path.clone())
            };
            inputs.push((path.display().to_string(), data));
        }
        let (guess, warning) = guess_from_inputs(inputs)?;
        if let Some(warning) = warning {
            terminal::warn(warning);
        }
        (guess, false)
    };

    let text = guess.text().map_err(|cause| match cause {
        NotUnderstood::NoExample => {
            anyhow!("{cause}; name some input files, or choose a problem with -p")
        }
        _ => anyhow!("no spec fits: {cause}"),
    })?;
    let guessed = Guessed::of(&guess, has_validators);
    if arguments.json {
        print_json(&json!(guessed))?;
        return Ok(Status::Fine);
    }

    let mut lines = vec![format!("# {}. Check it against the statement.", guessed.origin())];
    lines.extend(text.lines().map(str::to_owned));
    if let Some(rival) = &guessed.rival {
        lines.push("# The inputs fit this as well:".to_owned());
        lines.extend(rival.lines().map(|line| format!("#   {line}")));
    }
    print_data(|out| writeln!(out, "{}", lines.join("\n"))).map(|()| Status::Fine)
}

fn guess_of_problem(place: &Path) -> anyhow::Result<(Guess, bool)> {
    let setup = Setup::new(place, &Running::default())?;
    let bench = setup.bench();
    let rulebook = bench.rulebook();
    if rulebook.spec().is_some() {
        terminal::warn(
            "the problem has a spec of its own, which other commands use in place of this guess",
        );
    }
    let guess = working(&bench, "learning from the tests", |_| rulebook.guess())?;
    Ok((guess, !rulebook.validators()?.programs.is_empty()))
}
