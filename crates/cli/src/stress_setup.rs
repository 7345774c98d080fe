//! A search that goes by a problem's rulebook.

use anyhow::Context;
use whorl_fuzzer::{Inputs, Reference, Tester};
use whorl_infer::Guess;
use whorl_judge::Program;
use whorl_workflow::{Generator, Model, Rulebook, Workbench};

pub(crate) const OTHER_SOURCES: &str =
    "describe the input with --spec, or name your generator with --gen";

pub(crate) fn inputs<'a>(
    rulebook: &'a Rulebook,
    guess: Option<&'a Guess>,
) -> anyhow::Result<Inputs<'a>> {
    Ok(match (rulebook.generator()?, rulebook.spec()) {
        (Some(Generator::Program(generator)), _) => Inputs::Generator(generator),
        (Some(Generator::Aimed(generate)), _) => Inputs::Aimed(*generate),
        (_, Some(spec)) => Inputs::Spec(spec),
        (_, None) => Inputs::Guess(guess.context(OTHER_SOURCES)?),
    })
}

pub(crate) fn tester<'a>(
    bench: &'a Workbench,
    solution: &'a Program,
    model: &'a Model,
    guess: Option<&'a Guess>,
) -> anyhow::Result<Tester<'a>> {
    let rulebook = bench.rulebook();
    let reference = match rulebook.reference()? {
        Some(program) if rulebook.reference_is_slow() => Reference::Brute(program),
        Some(program) => Reference::Full(program),
        None => Reference::Absent,
    };
    let tester = Tester::new(bench.judge()?, solution, reference, rulebook.spec())
        .with_options(&model.options)
        .with_validators(rulebook.validators()?.programs());
    Ok(if let Some(guess) = guess { tester.with_guess(guess) } else { tester })
}
