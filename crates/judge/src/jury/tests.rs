//! What a checker's exit code and message mean, in each convention.

use whorl_runner::{Ending, Execution, Usage};

use super::{hydro, testlib};
use crate::{Award, Judgement, TestOptions};

type Reader = fn(i32, &Execution, &TestOptions) -> Result<Judgement, String>;

const TRACEBACK: &str = "Traceback (most recent call last):\n  File \"a.py\"\nValueError: x\n";

/// Such as `WA 2.5`, `AC 100%` or `fault`, for a test that is worth 10 points.
fn read(reader: Reader, code: i32, errors: &str, full_marks: Option<f64>) -> String {
    let execution = Execution {
        ending: Ending::Exited(code),
        usage: Usage::default(),
        exhausted: None,
        output: Vec::new(),
        errors: errors.into(),
        first_errors: Vec::new(),
        has_more_errors: false,
        collected: Vec::new(),
        folder: Vec::new(),
        new_files: Vec::new(),
    };
    let options = TestOptions { points: Some(10.0), full_marks, ..TestOptions::default() };
    let Ok(judgement) = reader(code, &execution, &options) else { return "fault".to_owned() };
    match judgement.award {
        None => judgement.verdict.to_string(),
        Some(Award::Points(points)) => format!("{} {points}", judgement.verdict),
        Some(Award::Share(share)) => format!("{} {}%", judgement.verdict, share * 100.0),
    }
}

#[test]
fn testlib_goes_by_the_exit_code() {
    for (code, errors, wanted) in [
        (0, "ok fine", "AC"),
        (0, TRACEBACK, "AC"),
        (1, "wrong answer no", "WA"),
        (1, TRACEBACK, "fault"),
        (2, "", "PE"),
        (4, "", "PE"),
        (8, "unexpected eof", "PE"),
        (3, "FAIL bad answer", "fault"),
        (5, "", "fault"),
        (42, "", "fault"),
        (0, "partially correct (0) some", "WA"),
        (7, "points 10", "AC 10"),
        (7, "points 10.000001", "AC 10"),
        (7, "points 2.5 some", "WA 2.5"),
        (7, "debug\npoints 0", "WA 0"),
        (7, "debugpoints 4", "WA 4"),
        (7, "points 10.1", "fault"),
        (7, "points -1", "fault"),
        (7, "points nan", "fault"),
        (7, "many", "fault"),
    ] {
        assert_eq!(read(testlib::decision, code, errors, None), wanted, "{code} {errors}");
    }
    assert_eq!(read(testlib::decision, 7, "points 25", Some(100.0)), "WA 25%");
}

#[test]
fn hydro_goes_by_the_message() {
    for (code, errors, wanted) in [
        (1, "ok fine", "AC"),
        (0, "wrong answer no", "WA"),
        (0, "wrong output format no", "PE"),
        (7, "points 1", "AC 100%"),
        (7, "points 0.59 some", "WA 50%"),
        (7, "points 50", "WA 50%"),
        (7, "points 101", "fault"),
        (16, "partially correct (20) some", "WA 20%"),
        (0, "", "fault"),
        (1, "", "fault"),
        (3, "FAIL bad answer", "fault"),
        (1, TRACEBACK, "fault"),
        (1, "another sum", "WA"),
    ] {
        assert_eq!(read(hydro::decision, code, errors, None), wanted, "{code} {errors}");
    }
}
