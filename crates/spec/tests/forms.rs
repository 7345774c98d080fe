//! The forms for real input formats: each generates, and validates with a cause.

mod specimens;
mod standalone;

use specimens::FORMS;
use whorl_spec::{Scale, Spec};

fn scale_of(seed: u64) -> Scale {
    match seed {
        0..2 => Scale::Largest,
        2..40 => Scale::Modest,
        _ => {
            Scale::Within { size: 1 + seed % 40, magnitude: [0, 1, 9, u64::MAX][seed as usize % 4] }
        }
    }
}

#[test]
fn every_form_generates_varied_valid_inputs_at_every_scale() {
    for (text, _) in FORMS {
        let spec: Spec = text.parse().unwrap_or_else(|error| panic!("{text}: {error}"));
        let mut different = std::collections::HashSet::new();
        for seed in 0..150 {
            // A stored seed leaves a fixed sum to chance first, which is slow.
            let make = if seed < 6 { Spec::generate } else { Spec::draw };
            let input = make(&spec, seed, scale_of(seed))
                .unwrap_or_else(|error| panic!("{text}, seed {seed}: {error}"));
            assert_eq!(spec.validate(&input), Ok(()), "{text}, seed {seed}");
            assert!(spec.tidy(&input).unwrap() == input, "{text}, seed {seed}");
            different.insert(input);
        }
        assert!(different.len() >= 50, "{text}: only {} different inputs", different.len());
    }
}

#[test]
fn the_largest_inputs_use_up_what_there_is() {
    for (text, first_line) in [
        ("n: 1..961; repeat n distinct { x y: 0..30 }", "961"),
        ("n: 1..1e4; repeat n { t: 1..1e4 sorted distinct }", "10000"),
        ("n: 1..1e5; p[n] as i: perm except i", "100000"),
        ("n: 1..1e5; repeat n distinct { l: 1..9, r: l..9 }", "45"),
        ("n: 1..1e5; a[n]: 2..1e5 prime distinct", "9592"),
        ("n: 1..2e4; repeat n { s: [a-z]{1..9} sorted; require s[1] != \"a\" }", "20000"),
        ("n: 1..702; w[n]: [a-z]{1..2} distinct", "702"),
        ("n: 1..1e5, s: 1..1e9; a[n]: 1..1e9; require sum(a) == s", "100000 1000000000"),
        (
            "q: 1..2e5; let size = 0; repeat q { | 1; let size = size + 1 | 2; require size > 0; let size = size - 1 }",
            "200000",
        ),
    ] {
        for seed in 0..4 {
            let input = text.parse::<Spec>().unwrap().generate(seed, Scale::Largest).unwrap();
            assert_eq!(String::from_utf8_lossy(&input).lines().next(), Some(first_line), "{text}");
        }
    }
    let huge =
        "n: 1..1e7; a[n]: 1e29..1e30 except 3".parse::<Spec>().unwrap().generate(1, Scale::Largest);
    assert!(huge.unwrap_err().to_string().contains("128 MiB"));
}

#[test]
fn validation_names_the_line_and_the_cause() {
    let cases = "repeat 1..2 { n: 1..9; a[n]: 1..9 }; 0";
    for (text, input, wanted) in [
        (cases, "1\n5\n10\n", "line 3, column 1: n = `10` is outside 1..9"),
        (cases, "1\n5\n1\n10\n0\n", "line 4, column 1: a[1] = `10` is outside 1..9"),
        (cases, "1\n5\n", "line 3, column 1: expected `0`, found the end of the input"),
        (cases, "0\n", "line 1, column 1: n = `0` is outside 1..9"),
        (
            cases,
            "1\n5\n1\n5\n1\n5\n0\n",
            "line 5, column 1: expected `0`, found `1`; `repeat 1..2` has at most 2",
        ),
        (
            "repeat 2..9 { i j: 1..9 }",
            "1 1\n",
            "line 2, column 1: `repeat 2..9` ends after 1, but needs at least 2",
        ),
        ("repeat 1..9 { i j: 1..9 }", "1 1\n5 10\n", "line 2, column 3: j = `10` is outside"),
        ("a[1..9]: 1..9", "1 2 x\n", "line 1, column 5: a[3] = `x` is not an integer"),
        (
            "repeat 2 distinct { x y: 1..9 }",
            "1 2\n1 2\n",
            "line 2, column 1: this record repeats an earlier one",
        ),
        (
            "repeat 2 { t: 1..9 sorted, w: 0 }",
            "2 0\n1 0\n",
            "line 2, column 1: t is less than the value before it",
        ),
        ("w[2]: [a-z]{1..2} distinct", "ab ab\n", "line 1, column 4: w repeats an earlier value"),
        ("p: 2..99 prime", "91\n", "line 1, column 1: p = `91` is not a prime"),
        (
            "a[2] as i: 1..2 except i",
            "2 2\n",
            "line 1, column 3: a[2] = `2` is the value that is excepted",
        ),
        (
            "a[2]: 1..9; require a[1] <= a[2]",
            "2 1\n",
            "line 1, column 3: `require a[1] <= a[2]` does not hold",
        ),
        (
            "a[2]: 1..9; x: 1..a[3]",
            "2 1\n1\n",
            "line 1, column 3: `x: 1..a[3]` overflows, divides by zero or has an index",
        ),
        ("w: /[A-G]#?/", "H#\n", "line 1, column 1: w = `H#` does not match"),
        ("a[2]: -1 | 1", "1 0\n", "line 1, column 3: a[2] = `0` is none of the listed values"),
        ("x: -1.0..1", "-0.0\n", "line 1, column 1: x = `-0.0` is a negative zero; `or -0` after"),
        ("1; blank; 2", "1\n2\n", "line 2, column 1: expected an empty line, found `2`"),
        (
            "let s = 0; repeat 1 { | 1 | 2; require s > 0 }",
            "2\n",
            "line 1, column 1: `require s > 0` does not hold",
        ),
    ] {
        let error =
            text.parse::<Spec>().unwrap().validate(input.as_bytes()).unwrap_err().to_string();
        assert!(error.starts_with(wanted), "{text} on {input:?}: {error}");
    }
    assert_eq!(
        "x: -1..1 decimals 8 or -0".parse::<Spec>().unwrap().validate(b"-0.00000000\n"),
        Ok(())
    );
}

#[test]
fn uncounted_lists_are_tidied_line_by_line() {
    assert_eq!("w[1..6]: /A*/".parse::<Spec>().unwrap().tidy(b"AA  AA\n").unwrap(), b"AA  AA\n");
    let spec: Spec = "repeat 1..9 { n m: 1..9; a[0..9]: 1..9 }; 0".parse().unwrap();
    assert_eq!(spec.tidy(b"\n 1  2 \n3\t4\n\n5 6\n\n0").unwrap(), b"1 2\n3 4\n5 6\n\n0\n");
}

#[test]
fn a_message_shows_the_form_that_works() {
    for (text, advice) in [
        ("repeat until 0 { n: 1..9 }", "`repeat 1..100 { n: 1..9 }; 0`"),
        ("s: [a-z]{5} distinct", "`s[n]`"),
        ("n: 1..9; let n = n + 1", "`let size = n`"),
        ("a[3]: 1..9; require a[0] > 1", "the first is `a[1]`"),
        ("repeat 4 { k: 1..5, s: [a-z]{k} sorted }", "same range of lengths"),
        ("w[3] as i: [ab]{i} sorted", "same range of lengths"),
        ("repeat { n: 1..9 }", "`repeat 1..100`"),
        ("n: 1..9; 0 0", "`0, 0`"),
        ("s: [01]{5}; require count(s, 1) == 2", "double quotes"),
        ("a[3] as i: a[i-1]..9", "its own elements"),
        ("s: /[a-z]{1..9}/", "`{1,9}`"),
        ("s: [a-z]+", "between slashes"),
        ("x: 1..9; s = x", "`let s = s + x`"),
        ("s: /[a-z/", "unclosed character class"),
        ("s: /a b/, x: 1..9", "comes last"),
        ("s: /([a-z]x){1000000}/", "too large"),
        ("n: 1..9; x: 0 | 2..n", "end of the line"),
        ("n: 1..9; tree n { u v: 1..n }", "no range"),
    ] {
        let error = text.parse::<Spec>().unwrap_err();
        assert!(error.reason.contains(advice), "{text}: {error}");
    }
    let warning = |text: &str| text.parse::<Spec>().unwrap().warnings().join("\n");
    assert!(
        warning("k: 1..9; h[k][1]: 1..99 sorted distinct")
            .contains("repeat n { x: 1..9 sorted distinct }")
    );
    assert!(warning("repeat 3 { u v: 1..9 distinct }").contains("except x"));
    assert_eq!(warning("p[3][2]: 1..9 distinct"), "");
    let error = "repeat 1..9 { n: 0..9 }; 0"
        .parse::<Spec>()
        .unwrap()
        .generate(1, Scale::Within { size: 1, magnitude: 1 });
    assert!(error.unwrap_err().to_string().contains("can be read as more of it"));
}

#[test]
fn the_new_keywords_are_still_names() {
    for (text, input) in [
        ("let blank: 1..1; prime: let; except: prime..blank", "1 1\n1\n1\n"),
        ("until: 1; count: 2; repeat until { distinct: count }", "1\n2\n2\n"),
        ("a[2] as i: 7", "7 7 7 7\n"),
        ("repeat 1 { | 1, x: 5 | 2 }", "1 5\n"),
    ] {
        assert_eq!(text.parse::<Spec>().unwrap().validate(input.as_bytes()), Ok(()), "{text}");
    }
    // Beside a form that no released spec has, it can only be an index.
    assert_eq!("a[2] as i: 7; blank".parse::<Spec>().unwrap().validate(b"7 7\n\n"), Ok(()));
}

#[test]
fn the_validator_in_cpp_takes_the_same_inputs() {
    standalone::assert_validators_agree(
        "forms",
        &Vec::from_iter(FORMS.iter().map(|(text, _)| *text)),
    );
}

#[test]
fn a_number_may_have_commas_between_its_thousands() {
    let accepts =
        |spec: &str, input: &str| spec.parse::<Spec>().unwrap().tidy(input.as_bytes()).is_ok();
    assert!(accepts("n: 1..1,000,000,000", "1000000000\n"));
    assert!(accepts("n: -200,000..1,234,567, k: 1..9", "-200000 9\n"));
    assert!(!accepts("n: 1..200,000", "200001\n"));
    assert!(accepts("n: 1..9,100", "9 100\n"));
}
