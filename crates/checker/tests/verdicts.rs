//! Which outputs count as the same.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use whorl_checker::Outcome::{Different, OtherLayout, Same};
use whorl_checker::{Comparison, Mode, Outcome, View, compare, compare_with_answer, normalise};

fn outcome(expected: impl AsRef<[u8]>, actual: impl AsRef<[u8]>, rules: Comparison) -> Outcome {
    compare(expected.as_ref(), actual.as_ref(), &rules).outcome()
}

fn icpc(flags: &str) -> Comparison {
    Comparison::icpc(&flags.split_whitespace().collect::<Vec<_>>()).unwrap()
}

#[test]
fn tolerance_is_inclusive_and_never_between_two_integers() {
    let rules = Comparison::default().with_tolerance(1e-6).unwrap();
    for (expected, actual, wanted) in [
        ("1.5", "nan", Different),
        ("1.5", "inf", Different),
        ("1e400", "infinity", Different),
        ("1000000000 0.5", "1000000999 0.5", Different),
        ("0.100000000", "0.100001000", Same),
        ("0.100000000", "0.100001000000000000000001", Different),
        ("1000000.0", "1000001", Same),
        ("1000000.0", "1000001.0000000000001", Different),
        ("0.0", "-0.0", Same),
        ("0.0", "0x0", Different),
        ("0.0", "1e-99999999999999999999", Same),
        ("1.0", "1e99999999999999999999", Different),
        ("1e400", "1.0e400", Same),
        ("1e400", "2e400", Different),
        ("0.5 5.0", ".5 +5.", Same),
        ("0.0", ".", Different),
        ("1.0", "1e", Different),
        ("5", "5.0", Same),
        ("1", "1.000000400", Same),
        ("1", "1.00001", Different),
        ("5", "05", Different),
        ("1.0 2.0", "1.0000001\n2.0", OtherLayout),
    ] {
        assert_eq!(outcome(expected, actual, rules), wanted, "{expected} against {actual}");
    }
}

#[test]
fn each_mode_treats_layout_its_own_way() {
    for (expected, actual, wanted) in [
        ("3\n", "3\r\n", [Same, Same, Same, Different]),
        ("3\n", "3", [Same, Same, Same, Different]),
        ("\u{feff}3\n", "3\n", [Same, Same, Same, Different]),
        ("3\n", "\u{feff}3\n", [Different; 4]),
        ("\u{feff}3\n", "\u{feff}3\n", [Same; 4]),
        ("1 2\n3\n", "1 2 \n3\n\n \n", [Same, Same, Same, Different]),
        ("1 2\n", "1\n2\n", [OtherLayout, Different, Same, Different]),
        ("1 2\n", "\n1 2\n", [OtherLayout, Different, Same, Different]),
        ("#  #\n", "# #\n", [OtherLayout, Different, Same, Different]),
        ("1 2\n", "12\n", [Different; 4]),
        ("yes\n", "YES\n", [Different; 4]),
    ] {
        let modes = [Mode::Lines, Mode::Grid, Mode::Tokens, Mode::Exact];
        let got = modes.map(|mode| outcome(expected, actual, Comparison::new(mode)));
        assert_eq!(got, wanted, "{expected:?} against {actual:?}");
    }
}

#[test]
fn lenient_acceptance_comes_with_a_note() {
    let note = |expected: &str, actual: &str, rules| {
        compare(expected.as_bytes(), actual.as_bytes(), &rules).note()
    };
    let tokens = Comparison::new(Mode::Tokens);
    assert!(note("1 2\n", "1\n2\n", tokens).unwrap().contains("mode lines would reject"));
    assert_eq!(note("1 2\n", "1 2 \r\n", tokens), None);
    let loose = note("1000000000 0.5", "1000000999 0.5", icpc("float_tolerance 1e-6"));
    assert!(loose.unwrap().contains("`1000000999` passed for the integer `1000000000`"));
    assert_eq!(note("1", "1.000", icpc("float_tolerance 1e-6")), None);
}

#[test]
fn icpc_rules_follow_that_format() {
    for (flags, expected, actual, wanted) in [
        ("", "Yes 1\n", "yES\x0b\x0c1", Same),
        ("", "0.0", "-0.0", Different),
        ("", "1", "1\0x", Different),
        ("case_sensitive", "Yes", "yes", Different),
        ("space_change_sensitive", "a b\n", "A B\n", Same),
        ("space_change_sensitive", "a b\n", "a b", Different),
        ("space_change_sensitive", "a b\n", "a b\r\n", Different),
        ("float_tolerance 1e-6", "nan", "NaN", Same),
        ("float_tolerance 1e-6", "16", "0x10", Different),
        ("float_absolute_tolerance 1e-6", "9007199254740993", "9007199254740992", Different),
        ("float_absolute_tolerance 1e-6", "1000", "1000.0001", Different),
        ("float_relative_tolerance 1e-6", "1000", "1000.0001", Same),
        ("float_relative_tolerance 1e-6", "0", "0.0", Same),
        ("float_relative_tolerance 1e-6", "0", "1e-400", Different),
    ] {
        assert_eq!(outcome(expected, actual, icpc(flags)), wanted, "{flags}: {expected} {actual}");
    }
    let repeated = ["float_tolerance", "1", "float_absolute_tolerance", "1"];
    for flags in [&["unheard_of"][..], &["float_tolerance"], &["float_tolerance", "nan"], &repeated]
    {
        assert!(Comparison::icpc(flags).is_err(), "{flags:?}");
    }
}

#[test]
fn the_fast_scan_agrees_with_plain_splitting() {
    let lines = |text: &str| {
        text.trim_end().split('\n').map(|line| line.trim_end().to_owned()).collect::<Vec<_>>()
    };
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let pieces = ["a", "1", "é", " ", " ", "\n", "\n", "\r\n", "\t"];
    for round in 0..30_000 {
        let length = if round % 500 == 0 { 3000 } else { rng.random_range(0..9) };
        let mut parts: Vec<_> = (0..length).map(|_| pieces[rng.random_range(0..9)]).collect();
        let expected = parts.concat();
        for _ in 0..rng.random_range(0..3) {
            let at = rng.random_range(0..=parts.len());
            let removed = at..parts.len().min(at + rng.random_range(0..2));
            parts.splice(removed, pieces.get(rng.random_range(0..12)).copied());
        }
        let actual = parts.concat();
        let same_tokens = expected.split_whitespace().eq(actual.split_whitespace());
        let same_lines = lines(&expected) == lines(&actual);
        let same_if = |same| if same { Same } else { Different };
        for (mode, wanted) in [
            (
                Mode::Lines,
                if same_tokens && !same_lines { OtherLayout } else { same_if(same_lines) },
            ),
            (Mode::Grid, same_if(same_lines)),
            (Mode::Tokens, same_if(same_tokens)),
            (Mode::Exact, same_if(expected == actual)),
        ] {
            let report = compare(expected.as_bytes(), actual.as_bytes(), &Comparison::new(mode));
            assert_eq!(report.outcome(), wanted, "{mode:?}: {expected:?} against {actual:?}");
            assert_eq!(report.diff(&View::default()).is_none(), wanted == Same);
        }
    }
}

#[test]
fn an_answer_with_several_byte_order_marks_accepts_its_plain_form() {
    for answer in [&b"\xFF\xFE\xFF\xFE\xFF\xFE1\0\n\0"[..], b"\xEF\xBB\xBF\xFF\xFE1\r\n"] {
        let plain = normalise(answer.to_vec());
        for rules in [Mode::Exact, Mode::Grid, Mode::Lines, Mode::Tokens].map(Comparison::new) {
            assert_eq!(compare_with_answer(answer, &plain, &rules).outcome(), Same);
            assert_eq!(compare_with_answer(answer, b"2\n", &rules).outcome(), Different);
        }
    }
}

#[test]
fn settings_keep_what_they_do_not_change_and_say_what_they_are() {
    let rules = Comparison::default().with_tolerance(1e-6).unwrap().ignoring_case(true).unwrap();
    assert_eq!(rules.to_string(), "mode lines, any letter case, tolerance 1e-6");
    assert_eq!(outcome("Yes 0.5", "yes 0.5000001", rules), Same);
    assert_eq!(rules.with_mode(Mode::Tokens).to_string(), "mode tokens, tolerance 1e-6");

    let exact = rules.with_mode("EXACT".parse().unwrap());
    assert_eq!((exact.mode(), &*exact.to_string()), (Mode::Exact, "mode exact"));
    assert!(exact.ignoring_case(true).is_err() && exact.ignoring_case(false).is_ok());
    assert!(rules.with_tolerance(-1.0).is_err() && rules.with_tolerance(f64::INFINITY).is_err());

    let twice = ["float_tolerance", "1", "float_tolerance", "0.5"];
    assert!(Comparison::icpc(&twice).is_err());
    assert_eq!(
        Comparison::icpc_legacy(&twice).unwrap().to_string(),
        "ICPC default validator, tolerance 5e-1"
    );
}

#[test]
fn a_tolerance_that_accepts_nearly_anything_gets_a_caution() {
    let caution = |error| Comparison::default().with_tolerance(error).unwrap().caution();
    assert_eq!(caution(0.5), None);
    assert!(caution(6.0).unwrap().ends_with("did you mean 1e-6?"));
    assert!(caution(1e9).unwrap().ends_with("did you mean 1e-9?"));
}
