//! GStar: a square whose edges grow an outward square on their middle third, level after level.

use crate::geometry::{SizeError, Window, require_range};

/// The highest level whose coordinates fit 63 bits.
pub const MAX_LEVEL: u64 = 39;

/// A row and a column of the picture.
type Point = (i64, i64);

/// A stretch of outline, walked clockwise so that outward is to its left.
#[derive(Clone, Copy)]
struct Edge {
    start: Point,
    direction: Point,
    /// In characters: a unit edge has length 2.
    length: i64,
}

impl Edge {
    fn outward(self) -> Point {
        (-self.direction.1, self.direction.0)
    }

    fn point(self, along: i64, out: i64) -> Point {
        let outward = self.outward();
        (
            self.start.0 + along * self.direction.0 + out * outward.0,
            self.start.1 + along * self.direction.1 + out * outward.1,
        )
    }

    fn parts(self) -> [Self; 5] {
        let length = self.length / 3;
        let outward = self.outward();
        [
            (self.start, self.direction),
            (self.point(length, 0), outward),
            (self.point(length, length), self.direction),
            (self.point(2 * length, length), (-outward.0, -outward.1)),
            (self.point(2 * length, 0), self.direction),
        ]
        .map(|(start, direction)| Self { start, direction, length })
    }
}

fn square(level: u64) -> Result<[Edge; 4], SizeError> {
    let length = (side(level)? as i64 + 1) / 2;
    let near = length / 2 - 1;
    let far = length / 2 - 1 + length;
    Ok([
        ((near, near), (0, 1)),
        ((near, far), (1, 0)),
        ((far, far), (0, -1)),
        ((far, near), (-1, 0)),
    ]
    .map(|(start, direction)| Edge { start, direction, length }))
}

/// The picture's width and height in characters: 4·3^(level−1) − 1.
pub fn side(level: u64) -> Result<u64, SizeError> {
    require_range("the level", level, MAX_LEVEL)?;
    Ok(4 * 3u64.pow(level as u32 - 1) - 1)
}

/// Draws the whole picture by rewriting the outline's list of turns. Levels 1..=7.
///
/// ```
/// assert_eq!(whorl_core::gstar::whole(1)?, ["+-+", "|.|", "+-+"]);
/// # Ok::<(), whorl_core::SizeError>(())
/// ```
pub fn whole(level: u64) -> Result<Vec<String>, SizeError> {
    let mut canvas = Canvas::new(Window::square(side(level)?))?;
    // One entry for each unit edge: whether the pen turns left after drawing it.
    let mut turns_left = vec![false; 4];
    for _ in 1..level {
        turns_left =
            turns_left.into_iter().flat_map(|last| [true, false, false, true, last]).collect();
    }

    let mut pen = Edge { length: 2, ..square(level)?[0] };
    for left in turns_left {
        canvas.draw_unit(pen);
        let (row, column) = pen.outward();
        pen.start = pen.point(2, 0);
        pen.direction = if left { (row, column) } else { (-row, -column) };
    }
    Ok(canvas.into_rows())
}

/// Draws a window by recursion that skips every edge out of view.
///
/// Time grows with the level and the window, not with the picture. The window holds at most 25
/// million cells; those beyond the picture are `.`.
///
/// ```
/// use whorl_core::{Window, gstar};
///
/// let top = Window { row: 0, column: gstar::side(30)? / 2 - 2, height: 2, width: 5 };
/// assert_eq!(gstar::window(30, top)?, [".+-+.", ".|.|."]);
/// # Ok::<(), whorl_core::SizeError>(())
/// ```
pub fn window(level: u64, window: Window) -> Result<Vec<String>, SizeError> {
    let mut canvas = Canvas::new(window)?;
    for edge in square(level)? {
        canvas.draw_visible(edge);
    }
    Ok(canvas.into_rows())
}

/// The row and column of the corner reached by taking one of the square's 4 sides and then, at
/// each level, one of an edge's 5 parts. `choose(k)` picks below k.
///
/// Random choices give points on the outline, where uniform coordinates almost never fall.
pub fn outline_point(
    level: u64,
    mut choose: impl FnMut(usize) -> usize,
) -> Result<(u64, u64), SizeError> {
    let mut edge = square(level)?[choose(4) % 4];
    while edge.length > 2 {
        edge = edge.parts()[choose(5) % 5];
    }
    Ok((edge.start.0 as u64, edge.start.1 as u64))
}

struct Canvas {
    window: Window,
    cells: Vec<u8>,
}

impl Canvas {
    fn new(window: Window) -> Result<Self, SizeError> {
        window.require_holdable()?;
        Ok(Self { window, cells: vec![b'.'; (window.height * window.width) as usize] })
    }

    fn draw_visible(&mut self, edge: Edge) {
        // All that grows from an edge stays within half its length of it.
        let a = edge.start;
        let b = edge.point(edge.length, edge.length / 2 - 1);
        let meets = |a: i64, b: i64, first: u64, count: u64| {
            a.max(b) as u64 >= first && (a.min(b) as u64) < first.saturating_add(count)
        };
        let Window { row, column, height, width } = self.window;
        if !meets(a.0, b.0, row, height) || !meets(a.1, b.1, column, width) {
            return;
        }

        if edge.length == 2 {
            self.draw_unit(edge);
        } else {
            edge.parts().into_iter().for_each(|part| self.draw_visible(part));
        }
    }

    fn draw_unit(&mut self, edge: Edge) {
        let stroke = if edge.direction.0 == 0 { b'-' } else { b'|' };
        for (along, mark) in (0..).zip([b'+', stroke, b'+']) {
            let (row, column) = edge.point(along, 0);
            if let Some(row) = (row as u64).checked_sub(self.window.row)
                && let Some(column) = (column as u64).checked_sub(self.window.column)
                && row < self.window.height
                && column < self.window.width
            {
                self.cells[(row * self.window.width + column) as usize] = mark;
            }
        }
    }

    fn into_rows(self) -> Vec<String> {
        let rows = self.cells.chunks(self.window.width as usize);
        rows.map(|row| String::from_utf8_lossy(row).into_owned()).collect()
    }
}
