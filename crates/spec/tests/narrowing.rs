//! A spec with the conditions of a subtask.

mod standalone;

use whorl_spec::{Scale, Spec};

const SPEC: &str = "t: 1..100; repeat t { n: 1..1e4, k: 1..n; a[n]: 1..1e9; s: [ab]{1..500} }";

fn assert_made_within(whole: &Spec, narrow: &Spec) {
    for seed in 0..30 {
        let scale = if seed == 0 { Scale::Largest } else { Scale::Modest };
        let input = narrow.generate(seed, scale).unwrap();
        assert_eq!(
            narrow.validate(&input).and(whole.validate(&input)),
            Ok(()),
            "{:?}",
            narrow.conditions
        );
    }
}

#[test]
fn inputs_are_made_within_the_conditions_and_held_to_them() {
    let whole: Spec = SPEC.parse().unwrap();
    for (conditions, outside) in [
        ("n <= 2", "1\n3 1\n1 1 1\na\n"),
        ("k == n", "1\n2 1\n1 1\na\n"),
        ("t == 1, max(a) <= 9", "1\n1 1\n10\na\n"),
        ("k == 1 and len(s) <= 2", "1\n1 1\n1\naba\n"),
        ("sum n <= 3", "2\n2 1\n1 1\na\n2 1\n1 1\na\n"),
    ] {
        let narrow = whole.requiring(conditions).unwrap();
        assert_eq!(whole.validate(outside.as_bytes()), Ok(()));
        assert!(narrow.validate(outside.as_bytes()).is_err(), "{conditions}");
        assert_made_within(&whole, &narrow);
    }
}

#[test]
fn the_largest_input_reaches_the_narrower_bound() {
    let spec = "n: 1..1e5; a[n]: 1..9".parse::<Spec>().unwrap().requiring("n <= 20").unwrap();
    assert!(spec.generate(1, Scale::Largest).unwrap().starts_with(b"20\n"));
}

#[test]
fn an_unknown_name_is_an_error() {
    let error = SPEC.parse::<Spec>().unwrap().requiring("width <= 3").unwrap_err();
    assert!(error.to_string().contains("width"), "{error}");
}

#[test]
fn inputs_have_the_form_that_a_condition_names() {
    let tree = "n: 1..40; tree n { u v }";
    let list = "n: 1..40; a[n]: 1..50";
    let parents = "n: 2..40; p[n-1]: parents";
    let path = "4\n3 1\n4 2\n1 2\n";
    let star = "4\n1 3\n3 2\n4 3\n";
    for (text, conditions, inside, outside) in [
        (tree, "path", path, star),
        (tree, "Star(u), n >= 3", star, path),
        ("n m: 1..40; graph n m { u v }", "path", "3 2\n1 3\n2 1\n", "3 2\n1 2\n2 1\n"),
        (parents, "path(p)", "4\n1 2 3\n", "4\n1 2 2\n"),
        (parents, "star", "4\n1 1 1\n", "4\n1 1 2\n"),
        (list, "sorted(a)", "3\n1 1 2\n", "2\n2 1\n"),
        (list, "descending(a) and distinct(a), max(a) <= 9", "2\n2 1\n", "2\n1 1\n"),
        ("n: 1..40; repeat n { x y: 1..50 }", "distinct(x)", "2\n1 1\n2 1\n", "2\n1 1\n1 2\n"),
        ("n: 1..9; w[n]: [a-z]{3}", "sorted(w)", "2\naaa abc\n", "2\nabc aaa\n"),
    ] {
        let whole: Spec = text.parse().unwrap();
        let narrow = whole.requiring(conditions).unwrap();
        assert_eq!(
            narrow.validate(inside.as_bytes()).and(whole.validate(outside.as_bytes())),
            Ok(())
        );
        assert!(narrow.validate(outside.as_bytes()).is_err(), "{conditions}");
        assert_made_within(&whole, &narrow);
    }
}

#[test]
fn a_form_that_cannot_hold_is_an_error() {
    let spec: Spec = "n: 2..9; a[n]: 1..9 sorted; tree n { u v }".parse().unwrap();
    for (conditions, reason) in [
        ("sorted(n)", "needs an array"),
        ("a sorted", "`sorted(a)`"),
        ("descending(a)", "opposite order"),
        ("path(a)", "needs a `tree`"),
        ("path, star", "both"),
        ("sorted(u)", "no order"),
    ] {
        let error = spec.requiring(conditions).unwrap_err().to_string();
        assert!(error.contains(reason), "{conditions}: {error}");
    }
}

#[test]
fn a_field_may_be_called_like_a_form() {
    let spec = "path: 1..9".parse::<Spec>().unwrap().requiring("path <= 2").unwrap();
    assert!(spec.validate(b"2\n").is_ok() && spec.validate(b"3\n").is_err());
}

#[test]
fn an_input_past_a_bound_breaks_only_that_bound() {
    let spec: Spec = "n: 1..20; a[n]: 0..9".parse().unwrap();
    let wider: Spec = "n: 0..21; a[n]: -1..10".parse().unwrap();
    let inputs =
        Vec::from_iter(spec.limits().iter().map(|limit| spec.draw_past(limit, 1).unwrap()));
    assert_eq!(inputs.len(), 4);
    assert!(
        inputs.iter().all(|input| spec.validate(input).is_err() && wider.validate(input).is_ok())
    );
    assert!(inputs[1].starts_with(b"21\n"));

    let huge: Spec = "n: 1..1e9; a[n]: 0..9".parse().unwrap();
    assert_eq!(huge.draw_past(&huge.limits()[1], 1), None);
}

#[test]
fn exported_validators_hold_inputs_to_a_form() {
    standalone::assert_validators_agree(
        "shapes",
        &[
            "n: 1..9; tree n { u v } WHERE path",
            "n: 1..9; tree n { u v } WHERE star",
            "n: 2..9; p[n-1]: parents WHERE path",
            "n: 1..9; a[n]: 1..20 WHERE sorted(a), distinct(a)",
        ],
    );
}
