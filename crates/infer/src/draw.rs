//! Making new inputs from a guess.

use whorl_spec::{Dice, Scale};

use crate::{Guess, freeform};

/// Above this size, inputs come from the spec alone.
const LARGEST_MUTATED_SIZE: u64 = 30;
const MUTATION_TRIES: usize = 10;

#[derive(Debug, Clone)]
pub struct Drawn {
    pub input: Vec<u8>,
    /// It is a changed example, and so has that one's size and not the scale that was asked for.
    pub is_mutation: bool,
}

impl Guess {
    /// A new input, from the spec or by mutating a valid one. After [`Self::learn`] it may break the
    /// spec on purpose, so the validators must see it. The same seed may give another in a later version.
    pub fn draw(&self, seed: u64, scale: Scale) -> Option<Drawn> {
        let mut dice = Dice::new(seed, 1);
        let is_small =
            matches!(scale, Scale::Within { size: ..=LARGEST_MUTATED_SIZE, .. } | Scale::Modest);
        let mutated_percent = self.learned.as_ref().map_or(25, |learned| learned.mutated_percent);
        let mutates = self.reading.is_err() || (is_small && dice.chance(mutated_percent));
        if mutates && let Some(input) = self.mutated(&mut dice) {
            return Some(Drawn { input, is_mutation: true });
        }

        let reading = self.reading.as_ref().ok()?;
        let spread = self.learned.as_ref().and_then(|learned| learned.spread.as_ref());
        let spread = spread
            .filter(|_| !is_small || dice.chance(50))
            .and_then(|spec| spec.draw_briefly(seed, scale));
        let spec = if dice.chance(80) { &reading.compact } else { &reading.spec };

        let mut input = spread.or_else(|| spec.draw_within_limit(seed, scale).ok())?;
        if scale != Scale::Largest && dice.chance(40) {
            input = freeform::echo(&input, &mut dice)
                .filter(|echoed| spec.validate(echoed).is_ok())
                .unwrap_or(input);
        }
        Some(Drawn { input, is_mutation: false })
    }

    /// Whether [`Self::draw`] has anything to go by.
    pub fn can_draw(&self) -> bool {
        self.reading.is_ok() || (self.learned.is_some() && !self.seeds.is_empty())
    }

    fn mutated(&self, dice: &mut Dice) -> Option<Vec<u8>> {
        let mut input = self.pick_seed(dice)?.to_vec();
        let is_free = self.learned.is_some() && dice.chance(25);
        let spec = if is_free { None } else { self.spec().ok() };
        for _ in 0..dice.pick(&[1, 1, 1, 2, 2, 3, 5, 8]) {
            let mut mutants = (0..MUTATION_TRIES)
                .filter_map(|_| Some(freeform::mutate(&input, self.pick_seed(dice)?, dice)));
            let fitting = mutants.find(|mutant| {
                *mutant != input && spec.is_none_or(|spec| spec.validate(mutant).is_ok())
            });
            input = fitting.unwrap_or(input);
        }
        Some(input)
    }

    /// The first seeds are real inputs, and the others only came from them.
    fn pick_seed(&self, dice: &mut Dice) -> Option<&[u8]> {
        let real = self.examples.len().min(self.seeds.len());
        let among = if dice.chance(40) { real } else { self.seeds.len() };
        self.seeds.get(dice.below(among)).map(|seed| &seed[..])
    }
}
