//! What one field's strings look like throughout an input.

use whorl_spec::Dice;

use super::Hints;
use super::curve::Curve;

const REMEMBERED: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Spelling {
    Kept,
    /// Of this many letters.
    Few(usize),
    /// Of the input's one short word and its pieces, so that matches overlap and nearly succeed.
    Overlaps,
    /// With words of the programs and the samples.
    Words,
    /// Like an earlier string.
    Echo,
    Runs,
    Curve {
        curve: Curve,
        is_flipped: bool,
    },
}

/// What the strings of one input share.
pub(super) struct Speller<'a> {
    hints: &'a Hints,
    seed: u64,
    earlier: Vec<Vec<u8>>,
    written: usize,
}

impl Spelling {
    pub(super) fn random_curve(dice: &mut Dice) -> Self {
        Self::Curve { curve: Curve::random(dice), is_flipped: dice.chance(30) }
    }

    pub(super) fn suspicious(dice: &mut Dice) -> Self {
        match dice.below(20) {
            0 | 1 => Self::Kept,
            2..6 => Self::Few(dice.pick(&[2, 2, 2, 3])),
            6..10 => Self::Overlaps,
            10..14 => Self::Words,
            14 | 15 => Self::Echo,
            16 | 17 => Self::Runs,
            _ => Self::random_curve(dice),
        }
    }

    pub(super) fn name(self) -> Option<&'static str> {
        match self {
            Self::Kept | Self::Words | Self::Echo => None,
            Self::Few(_) => Some("of few letters"),
            Self::Overlaps => Some("made of one short word's pieces"),
            Self::Runs => Some("in runs"),
            Self::Curve { curve, is_flipped } => Some(curve.name(is_flipped)),
        }
    }
}

impl<'a> Speller<'a> {
    pub(super) fn new(hints: &'a Hints, seed: u64) -> Self {
        Self { hints, seed, earlier: Vec::new(), written: 0 }
    }

    /// `text` has a length within `lengths`, and keeps it unless a whole word takes its place.
    pub(super) fn spell(
        &mut self,
        spelling: Spelling,
        alphabet: &[u8],
        lengths: (usize, usize),
        text: &mut Vec<u8>,
        dice: &mut Dice,
    ) {
        if spelling != Spelling::Kept && !text.is_empty() {
            let length = text.len();
            let mut new = self.letters_for(spelling, alphabet, text, dice);
            if !(lengths.0..=lengths.1).contains(&new.len()) {
                new = new.into_iter().chain(text.iter().copied()).take(length).collect();
            }
            *text = new;
        }
        self.written += 1;
        if self.earlier.len() == REMEMBERED {
            self.earlier.remove(REMEMBERED / 2);
        }
        self.earlier.push(text.clone());
    }

    fn letters_for(
        &self,
        spelling: Spelling,
        alphabet: &[u8],
        old: &[u8],
        dice: &mut Dice,
    ) -> Vec<u8> {
        let length = old.len();
        let shared = &mut Dice::new(self.seed, 2);
        let letters = self.favourites(alphabet, shared);
        let few = |kinds: usize| &letters[..kinds.min(letters.len())];
        let fits = |word: &[u8]| word.iter().all(|letter| alphabet.contains(letter));
        match spelling {
            Spelling::Kept => old.to_vec(),
            Spelling::Few(kinds) => {
                let usual_percent = shared.pick(&[0, 0, 40, 70]);
                let letter =
                    |_| if dice.chance(usual_percent) { letters[0] } else { dice.pick(few(kinds)) };
                (0..length).map(letter).collect()
            }
            Spelling::Overlaps => {
                let kinds = shared.pick(&[2, 2, 2, 3]);
                let word: Vec<_> = (0..3 + shared.below(5))
                    .map(|_| if shared.chance(35) { letters[0] } else { shared.pick(few(kinds)) })
                    .collect();
                if self.written > 0 && dice.chance(70) || dice.chance(15) {
                    return word;
                }
                joined(length.max(dice.below(3 * word.len())), || {
                    let cut = dice.below(word.len());
                    dice.pick(&[&word[..], &word[..=cut], &word[..=cut], &word[cut..]]).to_vec()
                })
            }
            Spelling::Words => {
                let word = |dice: &mut Dice| self.hints.word(dice, fits).unwrap_or(old).to_vec();
                match dice.below(4) {
                    0 | 1 => word(dice),
                    2 => joined(length, || word(dice)),
                    _ => {
                        let word = word(dice);
                        let start = dice.below(length + 1);
                        [&old[..start], &word, &old[length.min(start + word.len())..]].concat()
                    }
                }
            }
            Spelling::Echo => {
                let earlier = self
                    .earlier
                    .get(dice.below(self.earlier.len()))
                    .filter(|text| !text.is_empty() && fits(text));
                let mut text = earlier.map_or(old, Vec::as_slice).to_vec();
                let place = dice.below(text.len());
                match dice.below(7) {
                    0 => text.reverse(),
                    1 => text.rotate_left(place),
                    2 => text.truncate(place + 1),
                    3 => drop(text.drain(..place)),
                    4 => text[place] = dice.pick(alphabet),
                    5 => text.extend(text.clone().into_iter().rev().skip(dice.below(2))),
                    _ => {}
                }
                text
            }
            Spelling::Runs => {
                let kinds = shared.pick(&[2, 3, usize::MAX]);
                joined(length, || vec![dice.pick(few(kinds)); 1 + dice.below(length.div_ceil(2))])
            }
            Spelling::Curve { curve, is_flipped } => {
                let levels = curve.levels(length, dice);
                let top = levels.iter().copied().max().unwrap_or(0);
                let is_flipped = is_flipped != (curve == Curve::ThueMorse && self.written % 2 == 1);
                let (letters, top) =
                    if top < 3 { (&letters[..], top.max(1)) } else { (alphabet, top) };
                let kinds = letters.len().min(top + 1);
                let letter = |level| {
                    letters[if is_flipped { top - level } else { level } * kinds / (top + 1)]
                };
                levels.into_iter().map(letter).collect()
            }
        }
    }

    /// The alphabet, with those letters first that a tiny alphabet is to have.
    fn favourites(&self, alphabet: &[u8], dice: &mut Dice) -> Vec<u8> {
        let mut letters = alphabet.to_vec();
        match dice.below(5) {
            0 => dice.shuffle(&mut letters),
            1 => letters.rotate_right(1),
            2 => {
                dice.shuffle(&mut letters);
                let named: Vec<_> = (0..3)
                    .filter_map(|_| {
                        self.hints
                            .word(dice, |word| word.iter().all(|letter| alphabet.contains(letter)))
                    })
                    .flatten()
                    .collect();
                letters.sort_by_key(|letter| !named.contains(&letter));
            }
            _ => {}
        }
        letters
    }
}

/// Each piece has a letter or more.
fn joined(length: usize, piece: impl FnMut() -> Vec<u8>) -> Vec<u8> {
    std::iter::repeat_with(piece).flatten().take(length).collect()
}
