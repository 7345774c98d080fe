//! A file equals itself and its plain form, a stricter mode's acceptance implies a looser one's, and
//! a diff is small, safe to print and true.
#![no_main]

#[path = "../../crates/checker/tests/invariants/mod.rs"]
mod invariants;

use libfuzzer_sys::fuzz_target;
use whorl_checker::{
    Comparison, Mode, Outcome, Span, View, compare, compare_with_answer, normalise,
};

fuzz_target!(|data: &[u8]| {
    let Some((&width, data)) = data.split_first() else { return };
    let mut halves = data.splitn(2, |&byte| byte == b'|');
    let (expected, actual) = (halves.next().unwrap_or_default(), halves.next().unwrap_or_default());
    let view = View { width: width.into(), ..View::default() };
    let accepts = |rules: Comparison| {
        assert_eq!(compare(expected, expected, &rules).outcome(), Outcome::Same);
        let plain = normalise(expected.to_vec());
        assert_eq!(compare_with_answer(expected, &plain, &rules).outcome(), Outcome::Same);
        let as_answer = compare_with_answer(expected, actual, &rules);
        assert_eq!(as_answer.diff(&view).is_none(), as_answer.outcome() == Outcome::Same);
        let report = compare(expected, actual, &rules);
        let diff = report.diff(&view).map(|diff| diff.to_string());
        assert_eq!(diff.is_none(), report.outcome() == Outcome::Same);
        if let Some(text) = &diff {
            assert!(text.lines().count() <= 24 && text.len() < 20_000, "{text}");
            assert!(!text.contains(|character: char| character.is_control() && character != '\n'));
        }
        diff.is_none()
    };
    let tolerant = Comparison::new(Mode::Tokens).with_tolerance(1e-3).unwrap();
    let modes = [Mode::Exact, Mode::Grid, Mode::Lines, Mode::Tokens].map(Comparison::new);
    let icpc = Comparison::icpc(&["float_tolerance", "1e-3"]).unwrap();
    let strictest_first: Vec<_> = modes.into_iter().chain([tolerant, icpc]).map(accepts).collect();
    assert!(strictest_first.is_sorted(), "{strictest_first:?}");
    assert!(!accepts(Comparison::icpc(&["space_change_sensitive"]).unwrap()) || strictest_first[5]);

    // A diff is of the decoded texts.
    if whorl_checker::decode(expected) != expected {
        return;
    }
    for rules in invariants::all_rules() {
        if let Some(diff) = compare(expected, actual, &rules.comparison()).diff(&view) {
            let text = |row: &Vec<Span>| row.iter().map(|span| &*span.text).collect();
            let rows = Vec::from_iter(diff.rows.iter().map(text));
            invariants::check(expected, actual, rules, &diff.summary, &rows);
        }
    }
});
