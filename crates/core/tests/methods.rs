//! Every method against the others, and against the published answers.

use sha2::{Digest, Sha256};
use whorl_core::{Figure, Puzzle, SizeError, Window, coil, gstar, snake};

fn solve(puzzle: Puzzle, input: &str) -> String {
    puzzle.solve(input.as_bytes()).unwrap()
}

fn sha256(text: &str) -> String {
    Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect()
}

#[test]
fn answers_match_the_samples() {
    assert_eq!(solve(Puzzle::Coil, "5 1 2 3 4 5"), include_str!("known/coil-1-to-5.txt"));
    assert_eq!(solve(Puzzle::Coil, "2\r\n6\r\n8\r\n"), include_str!("known/coil-6-and-8.txt"));
    assert_eq!(solve(Puzzle::Snake, "4"), include_str!("known/snake-4.txt"));
    let windows = solve(Puzzle::Gstar, "2\n2 3 4\n10 19680 19680\n");
    assert_eq!(windows, include_str!("known/gstar-windows.txt"));
    let levels = [1, 2, 3].map(|level| gstar::whole(level).unwrap().join("\n") + "\n");
    assert_eq!(levels.join("\n"), include_str!("known/gstar-1-to-3.txt"));
}

#[test]
fn answers_match_the_hashes() {
    let sizes: Vec<_> = (1..=36).map(|n| n.to_string()).collect();
    assert_eq!(
        sha256(&solve(Puzzle::Coil, &format!("36 {}", sizes.join(" ")))),
        "3792b0d8dc5d543173851540dd5feaae07cff8f83141f875b98cc44bd3e3b42f"
    );
    let snakes: String = sizes[..20].iter().map(|n| solve(Puzzle::Snake, n)).collect();
    assert_eq!(sha256(&snakes), "e3b60466a560dcfb4bc94b38fdcbfb0f931fa6dfabab3b790b112967052edf16");
}

#[test]
fn walks_agree_with_the_cell_formulas() {
    for n in 1..=70 {
        let (path, matrix) = (coil::walk(n).unwrap(), snake::walk(n).unwrap());
        assert_eq!(matrix, snake::rings(n).unwrap());
        for (row, column) in (0..n * n).map(|index| (index / n, index % n)) {
            let at = (n as u64, row as u64, column as u64);
            assert_eq!(coil::cell(at.0, at.1, at.2), Some(path[row][column]), "{at:?}");
            assert_eq!(snake::cell(at.0, at.1, at.2), Some(matrix[row][column]), "{at:?}");
        }
    }
}

#[test]
fn gstar_windows_tile_the_whole_picture() {
    for level in 1..=6 {
        let whole = gstar::whole(level).unwrap();
        assert_eq!(Figure::Gstar(level).rows(None).unwrap().collect::<Vec<_>>(), whole);
        for row in (0..whole.len() + 9).step_by(7) {
            for column in (0..whole.len() + 9).step_by(9) {
                let window = Window { row: row as u64, column: column as u64, height: 7, width: 9 };
                for (y, line) in (row..).zip(gstar::window(level, window).unwrap()) {
                    for (x, cell) in (column..).zip(line.bytes()) {
                        let wanted = whole.get(y).and_then(|line| line.as_bytes().get(x));
                        assert_eq!(cell, *wanted.unwrap_or(&b'.'), "level {level} at {y}, {x}");
                    }
                }
            }
        }
    }
}

#[test]
fn outline_points_are_corners_at_every_level() {
    for level in 1..=gstar::MAX_LEVEL {
        let mut choices = (level as usize..).map(|k| k * k / 3);
        let (row, column) = gstar::outline_point(level, |_| choices.next().unwrap()).unwrap();
        let window = Window { row, column, height: 1, width: 1 };
        assert_eq!(gstar::window(level, window).unwrap(), ["+"]);
    }
}

#[test]
fn extreme_sizes_are_served_or_refused() {
    let corner = |at| Some(Window { row: at, column: at, height: 2, width: 2 });
    let rows = |figure: Figure, window| figure.rows(window).map(Iterator::collect::<Vec<_>>);
    assert_eq!(rows(Figure::Gstar(39), corner(u64::MAX)).unwrap(), ["..", ".."]);
    assert_eq!(rows(Figure::Coil(u64::MAX), corner(u64::MAX - 1)).unwrap(), ["#"]);
    assert_eq!(rows(Figure::Snake(4_294_967_295), corner(4_294_967_294)).unwrap(), ["4294967295"]);
    assert!(matches!(rows(Figure::Gstar(10), None), Err(SizeError::TooManyCells { .. })));
    assert!(matches!(rows(Figure::Gstar(40), corner(0)), Err(SizeError::OutOfRange { .. })));
    assert!(matches!(rows(Figure::Coil(0), None), Err(SizeError::OutOfRange { .. })));
    assert!(matches!(rows(Figure::Snake(3), corner(3)), Err(SizeError::OutsideBoard { .. })));
    assert!(coil::walk(0).is_err() && snake::rings(5001).is_err() && gstar::whole(8).is_err());
}

#[test]
fn bad_input_names_the_cause_and_the_place() {
    let error = |input: &[u8]| Puzzle::Coil.solve(input).unwrap_err().to_string();
    assert_eq!(error(b"1\n37\n"), "line 2, column 1: n must be an integer in 1..36, but is `37`");
    assert!(error(b"2\n5\n").starts_with("line 3, column 1: the input ends"));
    assert_eq!(error(b"1\n5 \x1b"), r"line 2, column 3: `\x1b` follows the last case");
}
