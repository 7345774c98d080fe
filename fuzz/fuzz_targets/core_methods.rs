//! The independent methods agree.
#![no_main]

use libfuzzer_sys::fuzz_target;
use whorl_core::{Window, coil, gstar, snake};

fuzz_target!(|choice: (u8, u8, u64, u64, u8)| {
    let (n, level, row, column, extent) = choice;
    let n = u64::from(n % 80) + 1;
    let (y, x) = (row % n, column % n);
    let matrix = snake::walk(n as usize).unwrap();
    assert_eq!(matrix, snake::rings(n as usize).unwrap());
    assert_eq!(snake::cell(n, y, x), Some(matrix[y as usize][x as usize]));
    assert_eq!(coil::cell(n, y, x), Some(coil::walk(n as usize).unwrap()[y as usize][x as usize]));

    let (height, width) = (u64::from(extent % 16) + 1, u64::from(extent / 16) + 1);
    let small = u64::from(level % 5) + 1;
    let whole = gstar::whole(small).unwrap();
    let window = Window { row: row % 340, column: column % 340, height, width };
    for (y, line) in (window.row as usize..).zip(gstar::window(small, window).unwrap()) {
        for (x, cell) in (window.column as usize..).zip(line.bytes()) {
            assert_eq!(
                cell,
                *whole.get(y).and_then(|line| line.as_bytes().get(x)).unwrap_or(&b'.')
            );
        }
    }

    // No whole picture exists to compare with up here, but each is its own mirror image.
    let level = u64::from(level) % gstar::MAX_LEVEL + 1;
    let mut digits = row;
    let (row, column) = gstar::outline_point(level, |parts| {
        digits = digits.rotate_left(3);
        digits as usize % parts
    })
    .unwrap();
    let side = gstar::side(level).unwrap();
    let height = height.min(side - row);
    let mut mirrored =
        gstar::window(level, Window { row: side - row - height, column, height, width }).unwrap();
    mirrored.reverse();
    assert_eq!(gstar::window(level, Window { row, column, height, width }).unwrap(), mirrored);
});
