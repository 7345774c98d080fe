//! Orders of values that mean the same at every length, for numbers and for letters alike.

use whorl_spec::Dice;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Curve {
    Flat,
    Rising,
    OrganPipe,
    Zigzag,
    Sawtooth,
    Shuffled,
    TwoValues,
    Alternating,
    Halves,
    OddFirst,
    OddMiddle,
    OddLast,
    /// It and its complement have the same polynomial hash modulo 2⁶⁴, from 2¹⁰ letters on.
    ThueMorse,
    FibonacciWord,
    AgainstMiddlePivot,
    AgainstMedianOfThree,
}

impl Curve {
    pub(super) const KNOWN: [Self; 16] = [
        Self::Flat,
        Self::Rising,
        Self::ThueMorse,
        Self::OddLast,
        Self::OrganPipe,
        Self::AgainstMiddlePivot,
        Self::Alternating,
        Self::Zigzag,
        Self::Halves,
        Self::OddFirst,
        Self::AgainstMedianOfThree,
        Self::OddMiddle,
        Self::Sawtooth,
        Self::FibonacciWord,
        Self::Shuffled,
        Self::TwoValues,
    ];

    pub(super) fn random(dice: &mut Dice) -> Self {
        dice.pick(&Self::KNOWN)
    }

    pub(super) fn name(self, is_flipped: bool) -> &'static str {
        match self {
            Self::Flat => "all equal",
            Self::Rising if is_flipped => "falling",
            Self::Rising => "rising",
            Self::OrganPipe if is_flipped => "falling and then rising",
            Self::OrganPipe => "rising and then falling",
            Self::Zigzag => "in a zigzag",
            Self::Sawtooth => "in a sawtooth",
            Self::Shuffled => "shuffled",
            Self::TwoValues => "of two values",
            Self::Alternating => "alternating",
            Self::Halves => "in two equal halves",
            Self::OddFirst => "equal but for the first",
            Self::OddMiddle => "equal but for the middle",
            Self::OddLast => "equal but for the last",
            Self::ThueMorse => "a Thue-Morse sequence",
            Self::FibonacciWord => "a Fibonacci word",
            Self::AgainstMiddlePivot => "ordered against a middle pivot",
            Self::AgainstMedianOfThree => "ordered against a median of three",
        }
    }

    /// Each is at most `count` or a small multiple of it.
    pub(super) fn levels(self, count: usize, dice: &mut Dice) -> Vec<usize> {
        let half = count / 2;
        let last = count.saturating_sub(1);
        let mut levels: Vec<_> = (0..count)
            .map(|place| match self {
                Self::Flat => 0,
                Self::Rising | Self::Shuffled | Self::AgainstMiddlePivot => place,
                Self::OrganPipe => (2 * place).min(2 * (last - place) + 1),
                Self::Zigzag if place % 2 == 0 => place / 2,
                Self::Zigzag => last - place / 2,
                Self::Sawtooth => place % count.isqrt(),
                Self::TwoValues => dice.below(2),
                Self::Alternating => place % 2,
                Self::Halves => usize::from(place >= half),
                Self::OddFirst => usize::from(place == 0),
                Self::OddMiddle => usize::from(place == half),
                Self::OddLast => usize::from(place == last),
                Self::ThueMorse => place.count_ones() as usize % 2,
                Self::FibonacciWord => {
                    let step = |place: usize| (place as f64 * (3.0 - 5f64.sqrt()) / 2.0) as usize;
                    step(place + 2) - step(place + 1)
                }
                // Musser's sequence.
                Self::AgainstMedianOfThree if place >= half => 2 * (place - half) + 1,
                Self::AgainstMedianOfThree if place % 2 == 0 => place,
                Self::AgainstMedianOfThree => half + place - 1,
            })
            .collect();

        match self {
            Self::Shuffled => dice.shuffle(&mut levels),
            // Each partition undoes one of these swaps, and splits off only the largest value.
            Self::AgainstMiddlePivot => (2..count).for_each(|place| levels.swap(place, place / 2)),
            _ => {}
        }
        levels
    }
}
