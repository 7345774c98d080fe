//! What a checker's exit code and message mean, in each convention.

use whorl_runner::{Ending, Execution, Usage};

use super::{hydro, icpc, testlib};
use crate::{Award, Judgement, Passes, ScoreFiles, TestOptions};

type Reader = fn(i32, &Execution, &TestOptions) -> Result<Judgement, String>;

const TRACEBACK: &str = "Traceback (most recent call last):\n  File \"a.py\"\nValueError: x\n";

fn execution(code: i32, errors: &str) -> Execution {
    Execution {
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
    }
}

/// Such as `WA 2.5`, `AC 100%` or `fault`.
fn shown(decision: Result<Judgement, String>) -> String {
    let Ok(judgement) = decision else { return "fault".to_owned() };
    match judgement.award {
        None => judgement.verdict.to_string(),
        Some(Award::Points(points)) => format!("{} {points}", judgement.verdict),
        Some(Award::Share(share)) => format!("{} {}%", judgement.verdict, share * 100.0),
    }
}

/// For a test that is worth 10 points.
fn read(reader: Reader, code: i32, errors: &str, full_marks: Option<f64>) -> String {
    let options = TestOptions { points: Some(10.0), full_marks, ..TestOptions::default() };
    shown(reader(code, &execution(code, errors), &options))
}

#[test]
fn icpc_goes_by_the_exit_code_and_the_score_files() {
    use ScoreFiles::*;
    for (score_files, full_marks, code, points, share, wanted) in [
        (UpToPoints, None, 42, "", "", "AC"),
        (UpToPoints, None, 43, "", "", "WA"),
        (UpToPoints, None, 0, "", "", "fault"),
        (UpToPoints, None, 43, "4", "", "WA"),
        (UpToPointsIfAccepted, None, 43, "4", "", "fault"),
        (UpToPointsIfAccepted, None, 43, "", "", "WA"),
        (UpToPoints, None, 42, "4", "", "AC 4"),
        (UpToPoints, None, 42, "0", "", "AC 0"),
        (UpToPoints, None, 42, "10.000001", "", "AC 10"),
        (UpToPoints, None, 42, "11", "", "fault"),
        (UpToPoints, None, 42, "-1", "", "fault"),
        (UpToPoints, None, 42, "many", "", "fault"),
        (UpToPoints, Some(200.0), 42, "50", "", "AC 25%"),
        (UpToPoints, Some(0.0), 42, "0", "", "AC 0"),
        (UpToPoints, None, 42, "", "0.5", "AC 50%"),
        (UpToPoints, None, 42, "", "0", "AC 0%"),
        (UpToPoints, None, 42, "", "1.5", "fault"),
        (UpToPoints, None, 42, "", "-0.5", "fault"),
        (UpToPoints, None, 42, "4", "0.5", "fault"),
        (Unbounded, None, 42, "400", "", "AC 400"),
        (Unbounded, None, 42, "", "", "fault"),
        (AnyNumber, None, 42, "-4", "", "AC -4"),
        (Forbidden, None, 42, "4", "", "fault"),
        (Ignored, None, 42, "many", "", "AC"),
    ] {
        let file = |text: &str| (!text.is_empty()).then(|| text.into());
        let run = Execution {
            collected: vec![None, None, file(points), file(share)],
            ..execution(code, "")
        };
        let options =
            TestOptions { points: Some(10.0), full_marks, score_files, ..TestOptions::default() };
        assert_eq!(
            shown(icpc::decision(code, &run, &options, Passes::One)),
            wanted,
            "{score_files:?} {code} {points} {share}"
        );
    }
}

#[test]
fn only_an_acceptance_in_a_multi_pass_problem_asks_for_another_pass() {
    let folder =
        ["feedback/nextpass.in", "feedback/state"].map(|name| (name.to_owned(), b"7".to_vec()));
    let run = Execution {
        collected: vec![None, None, None, None, Some(b"7".to_vec())],
        folder: folder.into(),
        ..execution(42, "")
    };
    let decide = |code, passes| icpc::decision(code, &run, &TestOptions::default(), passes);
    assert!(decide(42, Passes::One).is_err() && decide(43, Passes::OnRequest(2)).is_err());

    let handover = decide(42, Passes::OnRequest(2)).unwrap().handover.unwrap();
    assert_eq!(handover.input, b"7");
    assert_eq!(handover.feedback, [("feedback/state".to_owned(), b"7".to_vec())]);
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

#[test]
fn a_fault_says_which_convention_the_checker_seems_to_follow() {
    let fault = |reader: Reader, code| {
        reader(code, &execution(code, "yes"), &TestOptions::default()).err().unwrap()
    };
    assert!(fault(testlib::decision, 3).contains("fault of the jury"));
    assert!(fault(testlib::decision, 42).contains("ICPC convention"));
    assert!(fault(hydro::decision, 0).contains("starts with `ok `"));
    assert!(testlib::has_message(b"wrong answer 1st numbers differ"));
    assert!(!testlib::has_message(b"debug"));
}

#[test]
fn testlibs_points_are_read_past_debug_output_and_at_their_edges() {
    assert_eq!(read(testlib::decision, 7, "points of interest\npoints 4", None), "WA 4");
    assert_eq!(read(testlib::decision, 7, "points 0", Some(0.0)), "WA 0");
    assert_eq!(read(testlib::decision, 7, "points 5", Some(0.0)), "AC 0");
}
