//! What a person is shown.

use unicode_width::UnicodeWidthStr;
use whorl_checker::{Comparison, Diff, Mode, View, compare};

fn diff_under(expected: impl AsRef<[u8]>, actual: impl AsRef<[u8]>, rules: Comparison) -> Diff {
    let mut view = View::default();
    view.width = 80;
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
    let cut = diff(format!("{long}'"), format!("{long}’"), Mode::Lines);
    assert!(cut.starts_with("line 1, column 100: expected `…aaaaaaaaaaaa'`, got `…aaaaaaaaaaaa’`"));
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
        assert!(hints.len() == 1 && hints[0].contains(hint), "{actual:?}: {hints:?}");
    }
    for (expected, actual) in [("Yes\nNo\n", "YES\nYES\n"), ("1 2\n", "1\n3\n"), ("12\n", "1")] {
        assert_eq!(diff_under(expected, actual, plain).hints, [""; 0], "{actual:?}");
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
