//! Each built-in problem's parser takes all that its spec allows, and answers every case.
#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use whorl_core::Puzzle;
use whorl_package::Problem;

static PROBLEMS: LazyLock<Vec<Problem>> = LazyLock::new(|| {
    Puzzle::ALL.iter().map(|puzzle| Problem::open(puzzle.name().as_ref()).unwrap()).collect()
});

fuzz_target!(|input: &[u8]| {
    for (puzzle, problem) in Puzzle::ALL.iter().zip(PROBLEMS.iter()) {
        match puzzle.solve(input) {
            Ok(answer) => {
                let lines: usize =
                    puzzle.cases(input).unwrap().iter().map(|case| case.answer_lines).sum();
                assert_eq!(answer.lines().count(), lines);
            }
            Err(error) => {
                assert!(problem.spec().unwrap().tidy(input).is_err());
                assert!(error.line <= input.split(|&byte| byte == b'\n').count());
            }
        }
    }
});
