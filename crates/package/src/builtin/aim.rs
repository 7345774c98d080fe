//! GStar inputs that look at the outline. Uniform windows are nearly always all dots.

use whorl_core::gstar;
use whorl_spec::{Dice, Scale};

const MAX_LEVEL: u64 = 10;
const MAX_COORDINATE: u64 = 30_000;
const MAX_CASES: usize = 1000;
const VIEW: u64 = 10;
const WINDOWS_PER_TEST: usize = 30;

#[derive(Clone, Copy, PartialEq)]
enum Target {
    Outline,
    /// The inner corners, where the outline touches itself.
    Pockets,
    /// The picture's tips and what lies beyond them.
    Borders,
}

pub fn aimed_gstar(seed: u64, scale: Scale) -> Vec<u8> {
    let mut dice = Dice::new(seed, 0);
    let (count, top_level) = match scale {
        Scale::Largest => (MAX_CASES, MAX_LEVEL),
        Scale::Within { size, .. } => {
            (1 + dice.below((size as usize).div_ceil(4).min(MAX_CASES)), size.clamp(1, MAX_LEVEL))
        }
        _ => (1 + dice.below(5), MAX_LEVEL),
    };
    input((0..count).map(|_| {
        let level = if scale == Scale::Largest || dice.chance(40) {
            top_level
        } else {
            1 + dice.below(top_level as usize) as u64
        };
        let target =
            [Target::Outline, Target::Outline, Target::Pockets, Target::Borders][dice.below(4)];
        window(&mut dice, target, level)
    }))
}

/// A golden test, which depends on its arguments alone.
pub(super) fn level_test(target: &str, level: &str) -> Result<Vec<u8>, String> {
    let target = match target {
        "outline" => Target::Outline,
        "pockets" => Target::Pockets,
        "borders" => Target::Borders,
        _ => return Err("the target is outline, pockets or borders".to_owned()),
    };
    let Ok(level @ 1..=MAX_LEVEL) = level.parse() else {
        return Err("the level is 1 to 10".to_owned());
    };
    let mut dice = Dice::new(level, target as u64);
    Ok(input((0..WINDOWS_PER_TEST).map(|_| window(&mut dice, target, level))))
}

fn input(windows: impl ExactSizeIterator<Item = String>) -> Vec<u8> {
    format!("{}\n{}", windows.len(), windows.collect::<String>()).into_bytes()
}

fn window(dice: &mut Dice, target: Target, level: u64) -> String {
    let (row, column) = loop {
        let point = point(dice, target, level);
        // Most of level 10 lies beyond the largest coordinates.
        if point.0.max(point.1) < MAX_COORDINATE + VIEW {
            break point;
        }
    };
    let [row, column] = [row, column]
        .map(|inside| inside.saturating_sub(dice.below(VIEW as usize) as u64).min(MAX_COORDINATE));
    format!("{level} {row} {column}\n")
}

fn point(dice: &mut Dice, target: Target, level: u64) -> (u64, u64) {
    if target == Target::Borders && (level == MAX_LEVEL || dice.chance(30)) {
        let side = gstar::side(level).unwrap_or(0).min(MAX_COORDINATE);
        let [row, column] =
            [(); 2].map(|()| [0, side - 1, side + 4, MAX_COORDINATE + VIEW - 1][dice.below(4)]);
        return (row, column);
    }

    let corner_at = 1 + dice.below(level.saturating_sub(2).max(1) as usize) as u64;
    let mut depth = 0;
    let choose = |parts| {
        depth += 1;
        match target {
            _ if depth == 1 => dice.below(parts),
            // The middle part of every middle part is a tip.
            Target::Borders => 2,
            // Parts 1 and 4 start in an inner corner, and part 0 stays there.
            Target::Pockets if depth - 1 == corner_at => [1, 4][dice.below(2)],
            Target::Pockets if depth - 1 > corner_at && depth + 2 <= level => 0,
            _ => dice.below(parts),
        }
    };
    gstar::outline_point(level, choose).unwrap_or_default()
}
