//! The forms for real input formats: each generates, validates with a cause, and shrinks.

mod explored;
mod standalone;

use whorl_spec::{Effort, Scale, Spec, Trial};

/// A spec, and the least input that it has.
const FORMS: &[(&str, &str)] = &[
    ("repeat 1..100 { i j: 1..9999 }", "1 1\n"),
    ("repeat 1..50 { n: 1..100; a[n]: 1..9 }\n0", "1\n1\n0\n"),
    ("repeat 1..9 { a b: 0..5; require a + b > 0 }; 0, 0", "0 1\n0 0\n"),
    ("repeat 0..20 { | +, x: 1..9 | ? }; \"END\"", "END\n"),
    ("a[2..1e5]: 1..1e9 sorted distinct", "1 2\n"),
    ("n: 1..50; repeat n { a[0..9]: 1..9, 0 }", "1\n0\n"),
    ("n: 1..4e4; repeat n { w[0..5]: /[A-Z]{1,5}/, \"->\", c: [A-Z]{1..5} }", "1\n-> A\n"),
    ("n: 1..100; repeat n as i { row[i]: 0..99 }", "1\n0\n"),
    ("n: 2..961; repeat n distinct { x y: 0..30 }", "2\n0 0\n0 1\n"),
    ("n: 1..1e5, k: 1..9; repeat n distinct { l: 1..k, r: l..k }", "1 1\n1 1\n"),
    ("n: 3..1e4; repeat n { t: 1..1e4 sorted distinct, w: 0..9 }", "3\n1 0\n2 0\n3 0\n"),
    ("n: 2..1e4; repeat n { t: -9..9 descending, id: 1..n distinct }", "2\n0 1\n0 2\n"),
    ("n: 2..1e5, p: 2..1e6 prime; a[n] as i: 1..n except i; require a[1] <= a[n]", "3 2\n2 1 2\n"),
    ("n: 2..1e4; p[n] as i: perm except i", "2\n2 1\n"),
    ("n: 2..1e5; a[n]: 2..100 prime distinct sorted", "2\n2 3\n"),
    ("n: 1..1e4; a[n] as i: 0..i-1 sorted", "1\n0\n"),
    ("n: 1..100; k[n]: 0..1000; repeat n as i { row[k[i]]: 1..9 }", "1\n0\n\n"),
    ("n: 2..1e4; w[n]: /[A-G]#?[1-9][0-9]{0,8}/ distinct", "2\nB1 A1\n"),
    ("n: 2..1e4; w[n]: [a-c]{1..3} sorted distinct", "2\na b\n"),
    ("n: 2..26; repeat n { name: [a-z] distinct, op: \"in\" | \"out\" }", "2\na in\nb in\n"),
    (
        "line: /[a-z]+( [a-z]+)*/; free: /.{1,80}/; time: /([01]\\d|2[0-3]):[0-5]\\d/",
        "a\na\n00:00\n",
    ),
    (
        "q: 2..2e5\nlet size = 0\nrepeat q {\n| \"push\", x: 1..1e9; let size = size + 1\n| \"pop\"; require size > 0; let size = size - 1\n}",
        "2\npush 1\npop\n",
    ),
    (
        "n: 0..9, q: 1..1e5; let len = n; repeat q { | 0, i: 0..len; let len = len + 1 | 1, i: 0..len-1; let len = len - 1 | 2, l: 0..len-1, r: l+1..len }",
        "0 1\n0 0\n",
    ),
    (
        "n: 1..1e4; let total = 0; repeat n { x: 0..1e9; let total = total + x; require total <= 1e9 }",
        "1\n0\n",
    ),
    ("n: 2..1e4; tree n { w: 1..9, u v }", "2\n1 1 2\n"),
    (
        "n m: 1..9; graph n m { \"e\", u v, w: 1..9 }; blank; x: -1..1 decimals 8 or -0",
        "1 1\ne 1 1 1\n\n0.00000000\n",
    ),
    ("n: 1..1e4; a[n]: -1 | 1; u: 1..n, v: 1..n except u", "2\n1 1\n1 2\n"),
    ("n: 2..1e5, s: 1..1e9; a[n]: 1..1e9; require sum(a) == s", "2 2\n1 1\n"),
    ("n: 2..1e4, s: 1..1e9; a[n]: 1..1e9 distinct sorted; require sum(a) == s", "2 3\n1 2\n"),
    ("n: 1..1e5, k: 1..n; s: [01]{n}; require count(s, \"1\") == k", "1 1\n1\n"),
    ("n: 3..1e5; a[n]: 0..9; require count(a, 9) == 2", "3\n0 9 9\n"),
];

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
fn every_form_is_explored_by_valid_inputs() {
    FORMS.iter().for_each(|(text, _)| explored::assert_explores(text));
}

#[test]
fn every_form_shrinks_to_its_least_input_through_valid_ones() {
    let mut misses = Vec::new();
    for (text, least) in FORMS {
        let spec: Spec = text.parse().unwrap();
        let input = spec.generate(1, Scale::Within { size: 300, magnitude: u64::MAX }).unwrap();
        let smallest = spec.shrink(&input, Effort::Thorough, |candidate| {
            assert_eq!(spec.validate(candidate), Ok(()), "{text}");
            Trial::Fails
        });
        let smallest = String::from_utf8(smallest.unwrap()).unwrap();
        misses.extend((smallest != *least).then(|| format!("{text}: {smallest:?}")));
    }
    assert!(misses.is_empty(), "{misses:#?}");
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
fn a_pop_goes_with_its_push() {
    let text = "q: 1..1e4; let size = 0; repeat q { | push, x: 1..99; let size = size + 1 | pop; require size > 0; let size = size - 1 }";
    let input =
        format!("2003\n{}push 7\npush 8\npop\n{}", "push 1\n".repeat(1000), "pop\n".repeat(1000));
    let smallest =
        text.parse::<Spec>().unwrap().shrink(input.as_bytes(), Effort::Least, |candidate| {
            if String::from_utf8_lossy(candidate).contains("push 8\npop") {
                Trial::Fails
            } else {
                Trial::Passes
            }
        });
    assert_eq!(smallest.unwrap(), b"2\npush 8\npop\n");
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
