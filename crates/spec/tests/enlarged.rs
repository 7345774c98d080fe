//! Small inputs that are repeated up to the largest size.

use whorl_spec::{Explorer, Hints, Spec};

fn enlarged(spec: &str, input: &str, ending: &str) -> Option<String> {
    let spec: Spec = spec.parse().unwrap();
    let large = Explorer::new(Some(&spec), Hints::default())
        .enlarged(input.as_bytes(), ending.as_bytes())?;
    Some(String::from_utf8(large).unwrap())
}

#[test]
fn a_list_repeats_and_has_the_other_ending() {
    let spec = "n: 1..7\na[n]: 0..9";
    assert_eq!(enlarged(spec, "2\n1 2\n", "2\n8 9\n").unwrap(), "7\n1 2 1 2 1 8 9\n");
    assert_eq!(enlarged("a b: 0..9", "1 2\n", "1 2\n"), None);
}

#[test]
fn each_repetition_has_its_own_names() {
    let (spec, chain) = ("n: 1..4\nrepeat n { s: [a-z]{1..2}, t: [a-z]{1..2} }", "2\nx y\ny z\n");
    assert_eq!(enlarged(spec, chain, chain).unwrap(), "4\naa ba\nba ca\nda ea\nea fa\n");
}
