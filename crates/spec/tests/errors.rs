//! Messages name the place and the cause.

use whorl_spec::{GenerateError, Scale, Spec};

#[test]
fn a_spec_error_points_at_the_place_and_says_what_to_write() {
    let error = "n: 1..9\na[m]: 1..n".parse::<Spec>().unwrap_err();
    let wanted = "line 2, column 3: `m` is not known here; declare it earlier, as in `m: 1..100`\n  a[m]: 1..n\n    ^";
    assert_eq!(error.to_string(), wanted);
    for (text, column, advice) in [
        ("1 <= n <= 10", 1, "`n: 1..100`"),
        ("n: 9..1", 4, "low bound first"),
        ("n: 1..9; a[N]: 1..9", 12, "did you mean `n`"),
        ("n: 1..9 m: 1..9", 9, "a comma"),
        ("n: 1..9; p: perm", 10, "`p[n]`"),
        ("n: 1..9; repaet n { x: 1..9 }", 10, "did you mean `repeat`"),
        ("n: 1..9; repeat n { x: 1..9", 28, "`}`"),
        ("n: 1..9; repeat n { | 1, x: 1..2; | 1 }", 37, "token of its own"),
        ("n m: 1..9; graph n m weighted { u v }", 22, "weights go in the braces"),
        ("s: [a-z]{1..5}; n: 1..s", 23, "`len(s)`"),
        ("n: 1..1e99", 7, "38 digits"),
        ("n: 1..2^200", 7, "overflows"),
        ("s: [z-a]", 4, "rising ranges"),
        ("", 1, "empty"),
        ("a b: [x ]{3}", 1, "cannot hold blanks"),
        ("n: 1..9\rm: 1..9", 8, "carriage return"),
    ] {
        let error = text.parse::<Spec>().unwrap_err();
        assert!(error.column == column && error.reason.contains(advice), "{text}: {error}");
    }
}

#[test]
fn nesting_and_size_past_the_limits_are_refused() {
    let deep_blocks = "repeat 1 { ".repeat(1000) + "1" + &"}".repeat(1000);
    let deep_brackets = format!("n: {}1", "(".repeat(5000));
    let long_sum = format!("n: 1{}", "+1".repeat(5000));
    for text in [deep_blocks, deep_brackets, long_sum, "1\n".repeat(10_000)] {
        let reason = text.parse::<Spec>().unwrap_err().reason;
        assert!(reason.contains("limit") || reason.contains("at most"), "{reason}");
    }
    for text in [
        "n: 1..1e18; a[n]: 0..1",
        "t: 1..1e5; repeat t { n: 1..1e5; a[n]: 1..9 }",
        "h w: 1..1e9; grid h w: [.]",
    ] {
        let outcome = text.parse::<Spec>().unwrap().generate(1, Scale::Largest);
        assert!(matches!(outcome, Err(GenerateError::TooLarge { .. })), "{text}");
    }
}

#[test]
fn a_spec_that_cannot_be_met_is_reported() {
    for text in [
        "n: 1..9; require n > 9",
        "n: 5..9; a[n]: 1..3 distinct",
        "n: 2..3, m: 5..9; graph n m simple { u v }",
        "t: 5..9; repeat t, sum n <= 4 { n: 1..9 }",
        "repeat 9 { repeat 9 { repeat 9 { repeat 9 { a[9]: 1..9; require sum(a) < 0 } } } }",
        "repeat 1e4 { repeat 1e4 { repeat 1e4 { require 1 == 1 } } }",
    ] {
        for scale in [Scale::Modest, Scale::Largest] {
            let outcome = text.parse::<Spec>().unwrap().generate(1, scale);
            assert!(matches!(outcome, Err(GenerateError::Unsatisfiable { .. })), "{text}");
        }
    }
}

#[test]
fn validation_names_the_line_the_column_and_the_constraint() {
    let array = "n: 1..5; a[n]: 1..9 sorted distinct";
    let graph = "n m: 1..9; graph n m simple connected { u v }";
    for (text, input, wanted) in [
        (array, "6\n", "line 1, column 1: n = `6` is outside 1..5 (n: 1..5)"),
        (array, "2\n3 3\n", "line 2, column 3: a[2] repeats an earlier value"),
        (array, "2\n3 2\n", "line 2, column 3: a[2] is less than"),
        (array, "2\n3\n", "line 2, column 2: expected a blank and a[2], found the end of the line"),
        (array, "2\n1  2\n", "line 2, column 3: expected a[2], found an extra blank"),
        (array, "1\n1 \n", "line 2, column 2: expected the end of the line, found an extra blank"),
        (
            array,
            "1\n1 2\n",
            "line 2, column 2: expected the end of the line, found a further token, `2`",
        ),
        (array, "1\n1", "line 2, column 2: the last line has no newline"),
        (array, "1\n1\n\n", "line 3, column 1: expected the end of the input, found an empty line"),
        (array, "01\n1\n", "line 1, column 1: n = `01` has a leading zero"),
        (array, "+1\n1\n", "line 1, column 1: n = `+1` is not an integer"),
        (graph, "3 2\n1 2\n2 1\n", "line 3, column 1: this edge repeats an earlier one"),
        (graph, "3 1\n1 2\n", "line 2, column 1: the graph is not connected"),
        (
            "n: 1..9; tree n { u v }",
            "4\n1 2\n2 3\n3 1\n",
            "line 4, column 1: this edge closes a cycle",
        ),
        (
            "graph 2 2 directed acyclic { u v }",
            "1 2\n2 1\n",
            "line 1, column 1: the graph has a cycle",
        ),
        ("p[2]: parents", "1 3\n", "line 1, column 3: p[2] = `3` is outside 1..2"),
        ("grid 2 2: [.] once [S]", "S.\n.S\n", "line 2, column 2: this is a second `S`"),
        ("x: 0.00..1", "0.123\n", "line 1, column 1: x = `0.123` has too many digits"),
        (
            "repeat 2, sum n <= 9 { n: 1..9 }",
            "5\n5\n",
            "line 2, column 1: with this case the sum reaches 10",
        ),
        (
            "repeat 1 { | 1, x: 1..2 | 2 }",
            "3\n",
            "line 1, column 1: expected `1` or `2`, found `3`",
        ),
    ] {
        let error =
            text.parse::<Spec>().unwrap().validate(input.as_bytes()).unwrap_err().to_string();
        assert!(error.starts_with(wanted), "{input:?}: {error}");
    }
}

#[test]
fn keywords_comments_and_line_ends_are_read_as_typed() {
    let clean: Spec = "t: 1..9\nrepeat t {\nn: 1..9\np[n]: perm\n}".parse().unwrap();
    let typed: Spec = "# cases\r\n\r\nt : 1 .. 9 \r\nREPEAT t\r\n{\r\n\tn:1..9 # size\r\n\tp[n]: Perm\r\n}\r\n\r\n".parse().unwrap();
    assert_eq!(typed.generate(5, Scale::Modest), clean.generate(5, Scale::Modest));
}
