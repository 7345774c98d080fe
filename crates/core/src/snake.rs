//! The snake: 1..n² wound into an n × n matrix from the top right, going down first.

use crate::geometry::{SizeError, Window, ring_of, step};

const CLOCKWISE_FROM_DOWN: [(isize, isize); 4] = [(1, 0), (0, -1), (-1, 0), (0, 1)];

/// Fills the matrix by a walk that turns when the next cell is taken or off the board.
///
/// Takes O(n²) time and memory. `n` must be in 1..=5000.
///
/// ```
/// assert_eq!(whorl_core::snake::walk(2)?, [[4, 1], [3, 2]]);
/// # Ok::<(), whorl_core::SizeError>(())
/// ```
pub fn walk(n: usize) -> Result<Vec<Vec<u64>>, SizeError> {
    let mut matrix = empty_matrix(n)?;
    let mut position = Some(((0, n - 1), 0));
    let mut number = 0;
    while let Some((here, heading)) = position {
        number += 1;
        matrix[here.0][here.1] = number;
        position = [heading, (heading + 1) % 4].into_iter().find_map(|heading| {
            let next = step(n, here, CLOCKWISE_FROM_DOWN[heading])?;
            (matrix[next.0][next.1] == 0).then_some((next, heading))
        });
    }
    Ok(matrix)
}

/// Fills the matrix ring by ring, with the cost and bounds of [`walk`].
pub fn rings(n: usize) -> Result<Vec<Vec<u64>>, SizeError> {
    let mut matrix = empty_matrix(n)?;
    let cells = (0..n.div_ceil(2)).flat_map(|near| {
        let far = n - 1 - near;
        let down = (near..=far).map(move |row| (row, far));
        let left = (near..far).rev().map(move |column| (far, column));
        let up = (near..far).rev().map(move |row| (row, near));
        let right = (near + 1..far).map(move |column| (near, column));
        down.chain(left).chain(up).chain(right)
    });
    for (number, (row, column)) in (1..).zip(cells) {
        matrix[row][column] = number;
    }
    Ok(matrix)
}

fn empty_matrix(n: usize) -> Result<Vec<Vec<u64>>, SizeError> {
    Window::square(n as u64).require_holdable()?;
    Ok(vec![vec![0; n]; n])
}

/// The number in one cell, in O(1). `None` off the board, or if n² does not fit 64 bits.
///
/// ```
/// assert_eq!(whorl_core::snake::cell(2000, 1999, 1999), Some(2000));
/// ```
pub fn cell(n: u64, row: u64, column: u64) -> Option<u64> {
    let near = ring_of(n, row, column)?;
    let far = n - 1 - near;
    let edge = far - near;
    let in_outer_rings = n.checked_mul(n)? - (edge + 1) * (edge + 1);
    let along_ring = if column == far {
        row - near
    } else if row == far {
        edge + (far - column)
    } else if column == near {
        2 * edge + (far - row)
    } else {
        3 * edge + (column - near)
    };
    Some(in_outer_rings + along_ring + 1)
}
