//! The built-in problems. Each is its package's `whorl.toml`, whose tests are made when needed.

mod aim;

pub use aim::aimed_gstar;
use whorl_checker::Focus;
use whorl_core::Puzzle;
use whorl_judge::Program;

pub(crate) fn config_text(puzzle: Puzzle) -> &'static str {
    // A published crate cannot reach `testdata/`; `cargo xtask golden` keeps these copies current.
    match puzzle {
        Puzzle::Coil => include_str!("coil.toml"),
        Puzzle::Snake => include_str!("snake.toml"),
        _ => include_str!("gstar.toml"),
    }
}

pub fn reference(puzzle: Puzzle) -> Program {
    Program::function(format!("the reference for {}", puzzle.name()), move |_, input| {
        puzzle.solve(input).map(String::into_bytes).map_err(|error| error.to_string())
    })
}

pub fn generator(puzzle: Puzzle) -> Program {
    Program::function(format!("the generator for {}", puzzle.name()), move |arguments, _| {
        match (puzzle, arguments) {
            (Puzzle::Gstar, [target, level]) => aim::level_test(target, level),
            _ => Err("only gstar has one, and it takes a target and a level".to_owned()),
        }
    })
}

pub fn case_finder(puzzle: Puzzle) -> fn(&[u8], usize) -> Option<Focus> {
    match puzzle {
        Puzzle::Coil => |input, line| find_case(Puzzle::Coil, input, line),
        Puzzle::Snake => |input, line| find_case(Puzzle::Snake, input, line),
        _ => |input, line| find_case(Puzzle::Gstar, input, line),
    }
}

fn find_case(puzzle: Puzzle, input: &[u8], line: usize) -> Option<Focus> {
    let cases = puzzle.cases(input).ok()?;
    let mut start = 1;
    for (number, case) in (1..).zip(&cases) {
        // Output that goes on past the end belongs to the last case.
        let end = if number == cases.len() { usize::MAX } else { start + case.answer_lines };
        if line < end {
            let label = format!("case {number}: {}", case.values);
            return Some(Focus { label, lines: start..end });
        }
        start = end;
    }
    None
}
