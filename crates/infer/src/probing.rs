//! Asking a program which layout is the right one.

use whorl_spec::Scale;

use crate::Guess;
use crate::reading::Reading;

const PROBES: usize = 4;
const DRAWS: u64 = 24;
const MAX_PROBE_BYTES: usize = 2000;

/// How a program takes an input, compared with how it takes an example.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Uptake {
    Alike,
    /// It ends before the last token, or crashes. A valid input may cause that too.
    Doubtful,
    /// It waits for more.
    Unsated,
}

impl Guess {
    /// Puts first the likeliest reading whose inputs the program takes as it takes an example.
    pub fn ask_program(&mut self, mut uptake: impl FnMut(&[u8]) -> Uptake) {
        let mut best = None;
        for (place, reading) in self.readings.iter().enumerate() {
            let uptakes = Vec::from_iter(self.probes(reading).iter().map(|input| uptake(input)));
            let count = |wanted| uptakes.iter().filter(|&&uptake| uptake == wanted).count();
            tracing::debug!(spec = ?reading.text, ?uptakes, "a program was asked");

            // One doubt is no reason to prefer a less likely layout, and against a statement it takes all.
            let forgiven = if self.has_statement() { PROBES - 1 } else { 1 };
            let misfit = (count(Uptake::Unsated), count(Uptake::Doubtful).saturating_sub(forgiven));
            if best.is_none_or(|(_, least)| misfit < least) {
                best = Some((place, misfit));
            }
            if misfit == (0, 0) {
                break;
            }
        }

        let Some((place, (unsated, _))) = best else { return };
        self.readings[..=place].rotate_right(1);
        self.reading = Ok(self.readings[0].clone());
        self.is_layout_in_doubt = unsated > 0;
    }

    /// Those of another size than the examples come first, since every layout fits these.
    fn probes(&self, reading: &Reading) -> Vec<Vec<u8>> {
        let Some(narrow) = Reading::from_draft(reading.layout.clone(), reading.supported.clone())
        else {
            return Vec::new();
        };
        let scale = |seed| Scale::Within { size: 2 + seed % 5, magnitude: 9 };
        let mut inputs = Vec::from_iter(
            (0..DRAWS).filter_map(|seed| narrow.compact.draw_briefly(seed, scale(seed))),
        );
        inputs.retain(|input| input.len() <= MAX_PROBE_BYTES);

        let tokens = |input: &[u8]| {
            input.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty()).count()
        };
        let sizes = Vec::from_iter(self.seeds.iter().map(|seed| tokens(seed)));
        inputs.sort_by_key(|input| sizes.contains(&tokens(input)));
        inputs.truncate(PROBES);
        inputs
    }
}
