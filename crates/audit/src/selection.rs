//! Choosing few of the inputs that show holes, so that each hole is still shown by one.

use whorl_judge::Judge;

use crate::Error;
use crate::arena::Arena;
use crate::hunt::{Bag, READABLE_BYTES};

/// Moves all the holes of an input to other short inputs where it can, beginning with the input
/// that has the fewest.
pub(crate) fn concentrate(
    arena: &Arena,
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
            let own = &bag.witnesses[*other];
            own.input.len() <= READABLE_BYTES
                && !own.rests_on_guess
                && !holes_of(bag, *other).is_empty()
        };
        // The earlier ones were tried when each of its holes was found.
        let later = Vec::from_iter((witness + 1..bag.witnesses.len()).filter(is_candidate));
        let (holes, mut moves) = (holes_of(bag, witness), Vec::new());
        for &hole in &holes {
            let rejections = later.iter().take_while(|_| has_time()).map(|&other| {
                let judgement =
                    arena.rejection(judge, &bag.holes[hole].1, &bag.witnesses[other])?;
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
