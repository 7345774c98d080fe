//! What a person is shown.

use unicode_width::UnicodeWidthStr;
use whorl_checker::{Comparison, Diff, Mode, View, compare};

fn diff_under(expected: impl AsRef<[u8]>, actual: impl AsRef<[u8]>, rules: Comparison) -> Diff {
    let view = View { width: 80, ..View::default() };
    compare(expected.as_ref(), actual.as_ref(), &rules).diff(&view).unwrap()
}

fn diff(expected: impl AsRef<[u8]>, actual: impl AsRef<[u8]>, mode: Mode) -> String {
    diff_under(expected, actual, Comparison::new(mode)).to_string()
}

#[test]
fn a_grid_is_compared_by_position() {
    let wanted = "\
line 1, column 3: expected a blank, got `#`
    │ expected  │ actual    │ wrong
> 1 │ #··#      │ #·#       │   xx
2 cells differ
hint: only the layout differs, but in a grid a blank is a cell
";
    assert_eq!(diff("#  #\n", "# #\n", Mode::Grid), wanted);
}

#[test]
fn a_large_grid_is_windowed_around_the_first_wrong_cell() {
    let expected = (".".repeat(60) + "\n").repeat(60);
    let mut actual = expected.clone().into_bytes();
    actual[30 * 61 + 30] = b'#';
    actual[59 * 61] = b'#';
    for mode in [Mode::Lines, Mode::Grid, Mode::Tokens, Mode::Exact] {
        let text = diff(&expected, &actual, mode);
        assert!(text.starts_with("line 31, column 31: expected `.`, got `#`\n"), "{text}");
        assert!(
            text.contains("> 31 │ ...................... │ ..........#........... │           x")
        );
        assert!(text.contains("2 cells differ, 1 of them in view; columns 21 to 42 are shown"));
    }
}

#[test]
fn numbers_and_wide_characters_stay_in_their_columns() {
    let wanted = "\
line 2, column 3: expected `16`, got `0`
    │ expected     │ actual
  1 │  10  11  12  │  10  11  12
> 2 │   9 [16] 13  │   9  [0] 13
  3 │   8  15 [14] │   8  15   []
2 cells differ
";
    assert_eq!(
        diff("10 11 12\n9 16 13\n8 15 14\n", "10 11 12\n9 0 13\n8 15\n", Mode::Lines),
        wanted
    );
    let wide = diff("你好世界\n你好世界\n", "你好世界\n你a世界\n", Mode::Grid);
    assert!(wide.contains("> 2 │ 你好世界  │ 你 a世界  │    x"), "{wide}");
}

#[test]
fn invisible_bytes_are_shown() {
    assert!(diff("3\n", "3\r\n", Mode::Exact).contains(r"+  1 │ 3\r\n"));
    assert!(diff("3\n", "3", Mode::Exact).contains("got the end of the output"));
    assert!(diff("1 2\n3\n", "1 2 \n3\n", Mode::Exact).contains(r"+  1 │ 1·2·\n"));
    assert!(diff("a", b"\xFF", Mode::Lines).contains(r"got `\xFF`"));
    let hidden = diff("a b", "a\u{a0}b\x1b[2J\u{202e}", Mode::Lines);
    assert!(hidden.contains(r"a\u{a0}b\x1B[2J\u{202e}"), "{hidden}");
    let long = "a".repeat(99);
    let cut = diff(format!("{long}e"), format!("{long}é"), Mode::Lines);
    assert!(cut.starts_with("line 1, column 100: expected `…aaaaaaaaaaaae`, got `…aaaaaaaaaaaaé`"));
    assert!(!diff("a", format!("{long}’"), Mode::Lines).contains(r"\x"));
}

#[test]
fn hints_name_only_certain_causes() {
    let plain = Comparison::default();
    let close = plain.with_tolerance(1e-6).unwrap();
    for (expected, actual, rules, hint) in [
        ("1 2\n", "1\n2\n", plain, "mode tokens would accept"),
        ("Yes\nNo\n", "YES\nNO\n", plain, "only the letter case"),
        ("1\n2\n3\n", "1\n2\n", plain, "cut short: it is right until it ends, in line 2 of 3"),
        ("1\n", "1\ndebug\n", plain, "extra output"),
        ("1\n", "", plain, "empty"),
        ("1\n", "\u{feff}1\n", plain, "byte order mark"),
        ("0.5\n", "0.500003\n", close, "missed by 2.00e-6"),
        ("0.5\n", "0.50\n", plain, "written another way"),
    ] {
        let hints = diff_under(expected, actual, rules).hints;
        assert!(hints.len() == 1 && hints[0].to_string().contains(hint), "{actual:?}: {hints:?}");
    }
    for (expected, actual) in [("Yes\nNo\n", "YES\nYES\n"), ("1 2\n", "1\n3\n"), ("12\n", "1")] {
        assert_eq!(diff_under(expected, actual, plain).hints, [], "{actual:?}");
    }
}

#[test]
fn only_the_wrong_word_of_a_long_line_is_marked() {
    let numbers: String = (0..500).map(|number| format!("{number} ")).collect();
    let text = diff(&numbers, numbers.replace(" 250 ", " 25 "), Mode::Lines);
    assert!(text.starts_with("line 1, column 891: expected `250`, got `25`"));
    assert_eq!(text.matches('^').count(), 2, "{text}");
}

#[test]
fn a_diff_fits_one_screen_whatever_the_size() {
    for (expected, actual) in
        [("1 22\n", "3 4\n"), ("ab", "\x01你"), ("####\n", "....\n"), ("a\n", "b\n")]
    {
        for mode in [Mode::Lines, Mode::Grid, Mode::Exact] {
            let text = diff(expected.repeat(200_000), actual.repeat(200_000), mode);
            assert!(text.lines().count() <= 22, "{text}");
            assert!(text.lines().skip(1).all(|line| line.width() <= 80), "{text}");
        }
    }
}

#[test]
fn a_missing_or_spare_cell_is_named_in_its_own_line() {
    let wanted = "\
line 1, column 6: expected `4`, got the end of the line
    │ expected      │ actual
> 1 │  1  2  3  [4] │  1  2  3   []
  2 │  2  4  6  [8] │  2  4  6   []
  3 │  3  6  9 [12] │  3  6  9   []
3 cells differ
";
    for mode in [Mode::Lines, Mode::Tokens] {
        assert_eq!(diff("1 2 3 4\n2 4 6 8\n3 6 9 12\n", "1 2 3\n2 4 6\n3 6 9\n", mode), wanted);
    }
    let transposed = diff("1 2\n2 4\n3 6\n", "1 2 3\n2 4 6\n", Mode::Lines);
    assert!(transposed.starts_with("line 1, column 5: expected the end of the line, got `3`\n"));
}

#[test]
fn outputs_of_equal_length_are_compared_line_by_line() {
    let text = diff("on\noff\non\noff\n", "off\non\noff\non\n", Mode::Lines);
    assert_eq!(text.lines().filter(|row| row.starts_with('+')).count(), 4, "{text}");
    assert!(text.ends_with("from line 1 on, the output has the answer's next line each time\n"));
}

#[test]
fn a_spare_line_is_passed_over_and_both_numbers_are_shown() {
    let wanted = "\
line 2, column 1: expected `8`, got `debug`
- expected, + actual
   1  1 │ 7
+     2 │ debug
   2  3 │ 8
   3  4 │ 9
hint: line 2 is one too many, and the rest is right
";
    assert_eq!(diff("7\n8\n9\n", "7\ndebug\n8\n9\n", Mode::Lines), wanted);
}

#[test]
fn a_wrong_value_behind_another_layout_is_named_too() {
    let text = diff("1 2 3\n", "1\n2\n4\n", Mode::Lines);
    assert!(text.starts_with("line 1, column 2: expected `2`, got the end of the line\n"));
    assert!(text.ends_with("hint: a value is wrong too: line 3 has `4` for `3`\n"), "{text}");
    let text = diff("1 2 3\n", "1\n2\n4\n", Mode::Tokens);
    assert!(text.starts_with("line 3, column 1: expected `3` (line 1 of the answer), got `4`\n"));
}

#[test]
fn what_was_expected_never_reads_like_what_came() {
    let text = diff("Case 1\n", "\u{421}ase 1\n", Mode::Lines);
    assert!(text.starts_with("line 1, column 1: expected `C`, got `\\u{421}`\n"), "{text}");
    assert!(text.ends_with("the Cyrillic `С` (U+0421) only looks like the Latin `C` (U+0043)\n"));

    let digits = "0.".to_owned() + &"3".repeat(35);
    let text = diff(format!("{digits}3"), format!("{digits}4"), Mode::Lines);
    assert!(text.contains("expected `…3333333333333`, got `…3333333333334`"), "{text}");
    assert!(diff(r"\x01", "\x01", Mode::Lines).contains(r"expected `\`, got `\x01`"));
}
