//! The coil: a path that winds clockwise into an n × n board and never runs beside itself.

use crate::geometry::{SizeError, Window, ring_of, step};

const CLOCKWISE_FROM_RIGHT: [(isize, isize); 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];

/// Walks the path as the statement tells it, and returns which cells it covers.
///
/// Takes O(n²) time and memory. `n` must be in 1..=5000.
///
/// ```
/// assert_eq!(whorl_core::coil::walk(2)?, [[true, true], [false, true]]);
/// # Ok::<(), whorl_core::SizeError>(())
/// ```
pub fn walk(n: usize) -> Result<Vec<Vec<bool>>, SizeError> {
    Window::square(n as u64).require_holdable()?;
    let mut board = vec![vec![false; n]; n];
    let mut here = (0, 0);
    board[0][0] = true;
    for direction in CLOCKWISE_FROM_RIGHT.into_iter().cycle() {
        let start = here;
        while let Some(next) = step(n, here, direction).filter(|&next| is_clear(&board, next, here))
        {
            board[next.0][next.1] = true;
            here = next;
        }
        if here == start {
            break;
        }
    }
    Ok(board)
}

fn is_clear(board: &[Vec<bool>], cell: (usize, usize), from: (usize, usize)) -> bool {
    CLOCKWISE_FROM_RIGHT
        .into_iter()
        .filter_map(|direction| step(board.len(), cell, direction))
        .all(|neighbour| neighbour == from || !board[neighbour.0][neighbour.1])
}

/// Whether the path covers one cell, in O(1). `None` off the board.
///
/// ```
/// assert_eq!(whorl_core::coil::cell(1_000_000, 1, 0), Some(false));
/// ```
pub fn cell(n: u64, row: u64, column: u64) -> Option<bool> {
    let ring = ring_of(n, row, column)?;
    // The path is the even rings, but for the cell under each ring's top-left corner: there an
    // even ring opens and an odd ring is bridged. A bridge into a 2 × 2 centre would run beside
    // the path's own end.
    let under_corner = column == ring && row == ring + 1;
    let dead_end = n.is_multiple_of(4) && row == n / 2;
    Some(ring.is_multiple_of(2) != (under_corner && !dead_end))
}
