//! Choosing few inputs that catch much.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use whorl_judge::Judge;

use crate::harness::Harness;
use crate::hunt::{Bag, READABLE_BYTES};
use crate::turns::taking_turns;
use crate::{Error, Witness};

/// A shrunk input catches little but its own slip, so each slip is also to be caught by this many others.
const CATCHES: usize = 5;
const MOST_KEEN_INPUTS: usize = 16;
const MOST_VARIED_INPUTS: usize = 16;

/// The pool's inputs that catch the most slips, where a slip counts for more the fewer inputs catch it.
pub(crate) fn keenest(suspicions: &[Vec<usize>], pool_size: usize) -> Vec<usize> {
    let mut wanted = vec![CATCHES; suspicions.len()];
    let mut chosen = Vec::new();
    while chosen.len() < MOST_KEEN_INPUTS {
        let mut worth = vec![0.0; pool_size];
        for (catchers, &wanted) in suspicions.iter().zip(&wanted) {
            for &input in catchers {
                worth[input] += wanted as f64 / catchers.len() as f64;
            }
        }
        let open = (0..pool_size).filter(|input| worth[*input] > 0.0 && !chosen.contains(input));
        let Some(best) = open.max_by(|&left, &right| worth[left].total_cmp(&worth[right])) else {
            break;
        };
        for (catchers, wanted) in suspicions.iter().zip(&mut wanted) {
            *wanted = wanted.saturating_sub(usize::from(catchers.contains(&best)));
        }
        chosen.push(best);
    }
    chosen
}

/// The longest of the pool's small inputs for each kind of answer, the kinds taking turns. A wrong
/// idea is no slip, and shows where there is much to decide.
pub(crate) fn most_varied(small: &[Witness]) -> Vec<usize> {
    let mut by_kind = BTreeMap::<_, Vec<_>>::new();
    for (index, witness) in small.iter().enumerate() {
        by_kind.entry(witness.kind_of_answer()).or_default().push(index);
    }

    let mut ranked = Vec::new();
    for mut of_kind in by_kind.into_values().rev() {
        of_kind.sort_by_key(|&index| Reverse(small[index].input.len()));
        // Equal answers often come from one shortcut.
        let mut answers = HashSet::new();
        let (new, repeated): (Vec<_>, Vec<_>) =
            of_kind.into_iter().partition(|&index| answers.insert(&small[index].answer));
        ranked.push([new, repeated].concat());
    }
    taking_turns(ranked).take(MOST_VARIED_INPUTS).collect()
}

/// Moves all the holes of an input to other short inputs where it can, beginning with the input
/// that has the fewest.
pub(crate) fn concentrate(
    harness: &Harness,
    judge: &Judge,
    bag: &mut Bag,
    has_time: &dyn Fn() -> bool,
) -> Result<(), Error> {
    let holes_of = |bag: &Bag, witness: usize| {
        Vec::from_iter((0..bag.holes.len()).filter(|&hole| bag.holes[hole].0.witness == witness))
    };
    let mut order = Vec::from_iter(0..bag.witnesses.len());
    order.sort_by_cached_key(|&witness| holes_of(bag, witness).len());
    for witness in order {
        let is_candidate = |other: &usize| {
            let candidate = &bag.witnesses[*other];
            candidate.input.len() <= READABLE_BYTES
                && !candidate.rests_on_guess
                && !holes_of(bag, *other).is_empty()
        };

        // The earlier ones were tried when each of its holes was found.
        let later = Vec::from_iter((witness + 1..bag.witnesses.len()).filter(is_candidate));
        let holes = holes_of(bag, witness);
        let mut moves = Vec::new();
        for &hole in &holes {
            let rejections = later.iter().take_while(|_| has_time()).map(|&other| {
                let judgement =
                    harness.rejection(judge, &bag.holes[hole].1, &bag.witnesses[other])?;
                Ok::<_, Error>(judgement.map(|judgement| (hole, other, judgement)))
            });
            match rejections.filter_map(Result::transpose).next() {
                Some(found) => moves.push(found?),
                None => break,
            }
        }

        if moves.len() == holes.len() {
            for (hole, other, judgement) in moves {
                let hole = &mut bag.holes[hole].0;
                hole.witness = other;
                hole.verdict = judgement.verdict;
                hole.reason = judgement.reason.unwrap_or_default();
            }
        }
    }
    Ok(())
}
