//! Finding the bounds of numbers and the alphabets of strings, by changing one token at a time.

use std::collections::HashMap;
use std::sync::Arc;

use whorl_spec::read::parse_number;
use whorl_spec::writer::decimal;

use super::{Oracle, edge, last_accepted};
use crate::describe::CLASSES;
use crate::extent::{Extent, Spot, round_numbers};
use crate::freeform::Document;
use crate::reading::Reading;

/// In how many inputs a field is tried, until it moves in one.
const INPUTS_FOR_A_FIELD: usize = 3;
const MAX_FIELDS: usize = 60;
/// Bounds that are common but not round.
const MODULI_AND_WORDS: [i64; 5] =
    [998_244_352, 1_000_000_006, (1 << 30) - 1, (1 << 31) - 1, (1 << 32) - 1];

/// `inputs` are those that `reading` describes. The first `real` ones are the best to start from.
pub(super) fn push(reading: &Reading, inputs: &[Arc<[u8]>], real: usize, oracle: &mut Oracle) {
    let fields: Vec<_> = reading
        .draft
        .extents
        .iter()
        .filter(|extent| !extent.spots.is_empty())
        .take(MAX_FIELDS)
        .collect();

    // A long input has the most room, as the n of `1..n` is large there.
    let preference =
        |spot: &Spot| (spot.document >= real, std::cmp::Reverse(inputs[spot.document].len()));
    for upwards in [true, false] {
        // Each field stays where it got to, so that the `l` of `l r` can follow its `r` up.
        let mut moved: HashMap<usize, Vec<u8>> = HashMap::new();
        let mut in_order = fields.clone();
        if upwards {
            in_order.reverse();
        }

        for extent in in_order {
            let mut spots: Vec<_> = extent
                .spots
                .iter()
                .map(|&(first, last)| if upwards { last } else { first })
                .collect();
            spots.sort_by_key(preference);
            for spot in spots.into_iter().take(INPUTS_FOR_A_FIELD) {
                let original = &inputs[spot.document];
                let current = moved.entry(spot.document).or_insert_with(|| original.to_vec());
                let Some(furthest) = furthest(current, spot.token, extent, upwards, oracle) else {
                    continue;
                };
                *current = with_number(current, spot.token, furthest, extent);
                // Alone, it shows whether it really has to keep to its neighbours.
                oracle.accepts(&with_number(original, spot.token, furthest, extent));
                break;
            }
        }
    }

    for spots in reading.draft.strings.iter().take(MAX_FIELDS) {
        let mut spots = spots.clone();
        spots.sort_by_key(preference);
        spots
            .iter()
            .take(INPUTS_FOR_A_FIELD)
            .any(|spot| try_characters(&inputs[spot.document], spot.token, oracle));
    }
}

fn with_number(input: &[u8], token: usize, value: i64, extent: &Extent) -> Vec<u8> {
    let document = Document::new(input, true);
    document
        .edited(vec![(document.span(token), decimal(value.into(), extent.decimals).into_bytes())])
}

/// `None` if the number cannot move that way.
fn furthest(
    input: &[u8],
    token: usize,
    extent: &Extent,
    upwards: bool,
    oracle: &mut Oracle,
) -> Option<i64> {
    let start: i64 = parse_number(Document::new(input, true).token(token), extent.decimals)
        .ok()?
        .try_into()
        .ok()?;
    let mut accepts = |value| oracle.accepts(&with_number(input, token, value, extent));
    let mut steps: Vec<_> = round_numbers()
        .chain(MODULI_AND_WORDS)
        .flat_map(|round| [round, -round])
        .chain([0])
        .collect();
    steps.retain(|&step| if upwards { step > start } else { step < start });
    steps.sort_by_key(|step| step.abs_diff(start));

    let (accepted, refused) = last_accepted(&steps, &mut accepts);
    let accepted = accepted.unwrap_or(start);
    Some(refused.map_or(accepted, |refused| edge(accepted, refused, accepts)))
        .filter(|&value| value != start)
}

/// Tries letters and digits in a token's first place, and returns whether another was accepted.
fn try_characters(input: &[u8], token: usize, oracle: &mut Oracle) -> bool {
    let start = Document::new(input, true).span(token).start;
    let mut has_moved = false;
    let mut accepts = |character: u8| {
        let is_valid =
            oracle.accepts(&[&input[..start], &[character], &input[start + 1..]].concat());
        has_moved |= is_valid && character != input[start];
        is_valid
    };
    for class in CLASSES {
        let ends = [*class.start(), *class.end()].map(&mut accepts);
        if ends != [true, true] && (ends[0] || class.contains(&input[start])) {
            for character in class {
                accepts(character);
            }
        }
    }
    has_moved
}
