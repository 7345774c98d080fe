//! A spec with the conditions of a subtask.

use whorl_spec::{Scale, Spec};

const SPEC: &str = "t: 1..100; repeat t { n: 1..1e4, k: 1..n; a[n]: 1..1e9; s: [ab]{1..500} }";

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
        for seed in 0..30 {
            let scale = if seed == 0 { Scale::Largest } else { Scale::Modest };
            let input = narrow.generate(seed, scale).unwrap();
            assert_eq!(narrow.validate(&input).and(whole.validate(&input)), Ok(()), "{conditions}");
        }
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
