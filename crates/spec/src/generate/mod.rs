//! Generating valid inputs from a seed, in time linear in their size.
//!
//! Users have stored seeds, so what [`Spec::generate`] makes of one must never change. New kinds of
//! input for a search go into the fuzzer.

mod fields;
mod graph;
mod records;
mod scalar;
mod series;
mod values;

use series::Column;
use values::Flavour;
pub use values::near_zero;

use crate::expression::{Expr, Scope};
use crate::model::{Item, Kind};
use crate::writer::Writer;
use crate::{Dice, GenerateError, Spec};

const MAX_BYTES: usize = 128 << 20;
/// What may be thrown away in retries, in bytes, before the spec counts as unsatisfiable.
const RETRY_BUDGET: usize = 48 << 20;
const COST_OF_A_RETRY: usize = 500;
const ATTEMPTS_FOR_INPUT: u32 = 1000;
const ATTEMPTS_FOR_LARGEST: u32 = 40;
const BRIEF_ATTEMPTS: u32 = 3;
const NEAR_THE_BOUND: f64 = 0.9;

/// How large a generated input is. The spec's bounds always come first.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scale {
    /// Counts and lengths stay within `size` of their least, and values within `magnitude` of zero.
    Within {
        /// At least 1.
        size: u64,
        /// `u64::MAX` stands for the whole range.
        magnitude: u64,
    },
    /// A size and a magnitude chosen by the seed, small enough to read.
    Modest,
    /// Every count and length as large as it may be.
    Largest,
}

/// How a generator goes about its work. Stored seeds bind each use to the way that it first had.
#[derive(Clone, Copy)]
struct Method {
    /// Whether quotas, preconditions and capacities are met on purpose, and not left to retries.
    constructs: bool,
    /// Whether a number that a `sum` bounds counts as a size in the largest input.
    fills_sums: bool,
    attempts: u32,
    max_bytes: usize,
}

impl Method {
    fn for_search(attempts: u32) -> Self {
        Self { constructs: true, fills_sums: true, attempts, max_bytes: MAX_BYTES }
    }
}

struct Made {
    input: Vec<u8>,
    /// The least part of its bound that an outermost `sum` has reached.
    least_fill: f64,
}

#[derive(Debug, Clone)]
pub struct Largest {
    /// An input near the spec's bounds.
    pub input: Vec<u8>,
    /// The smaller one that [`Spec::generate`] makes, if that differs. Released locks record it.
    pub unfilled: Option<Vec<u8>>,
}

impl Spec {
    /// The same seed and scale always give the same bytes.
    pub fn generate(&self, seed: u64, scale: Scale) -> Result<Vec<u8>, GenerateError> {
        Ok(self.generate_stored(seed, scale, false)?.input)
    }

    /// As [`Self::generate`] at [`Scale::Largest`], unless that stays far below the bound of a `sum`.
    /// The same seed always gives the same bytes.
    pub fn generate_largest(&self, seed: u64) -> Result<Largest, GenerateError> {
        let first = self.generate_stored(seed, Scale::Largest, false)?;
        if first.least_fill < NEAR_THE_BOUND
            && let Ok(filled) = self.generate_stored(seed, Scale::Largest, true)
            && first.least_fill < NEAR_THE_BOUND * filled.least_fill
        {
            return Ok(Largest { input: filled.input, unfilled: Some(first.input) });
        }
        Ok(Largest { input: first.input, unfilled: None })
    }

    fn generate_stored(&self, seed: u64, scale: Scale, fills_sums: bool) -> Generated<Made> {
        let method = Method {
            constructs: self.is_extended,
            fills_sums,
            attempts: ATTEMPTS_FOR_INPUT,
            max_bytes: MAX_BYTES,
        };
        match self.generate_by(method, seed, scale, &[]) {
            // A spec of the first format keeps every seed that chance alone could serve.
            Err(GenerateError::Unsatisfiable { .. }) if !self.is_extended && self.has_quotas() => {
                self.generate_by(Method { constructs: true, ..method }, seed, scale, &[])
            }
            outcome => outcome,
        }
    }

    /// As [`Self::generate`], for a search: it may be quicker, and may give other bytes in another
    /// version, so its seeds must not be stored.
    pub fn draw(&self, seed: u64, scale: Scale) -> Result<Vec<u8>, GenerateError> {
        let constructs = self.is_extended || self.has_quotas();
        let method = Method { constructs, ..Method::for_search(ATTEMPTS_FOR_INPUT) };
        Ok(self.generate_by(method, seed, scale, &[])?.input)
    }

    /// As [`Self::draw`]. Where the input would pass the size limit, it gives the largest that does not.
    pub fn draw_within_limit(&self, seed: u64, scale: Scale) -> Result<Vec<u8>, GenerateError> {
        let mut outcome = self.draw(seed, scale);
        for size in [300_000, 3000, 100, 10, 1] {
            let is_smaller = !matches!(scale, Scale::Within { size: tried, .. } if tried <= size);
            if is_smaller && matches!(outcome, Err(GenerateError::TooLarge { .. })) {
                outcome = self.draw(seed, Scale::Within { size, magnitude: u64::MAX });
            }
        }
        outcome
    }

    /// For a spec that may well be impossible to meet, and is not worth many attempts.
    pub fn draw_briefly(&self, seed: u64, scale: Scale) -> Option<Vec<u8>> {
        Some(self.generate_by(Method::for_search(BRIEF_ATTEMPTS), seed, scale, &[]).ok()?.input)
    }

    /// As [`Self::draw_briefly`], and it gives up at this size.
    pub(crate) fn draw_up_to(&self, max_bytes: usize, seed: u64, scale: Scale) -> Option<Vec<u8>> {
        let method = Method { max_bytes, ..Method::for_search(BRIEF_ATTEMPTS) };
        Some(self.generate_by(method, seed, scale, &[]).ok()?.input)
    }

    /// Between [`Self::draw`] and [`Self::draw_briefly`].
    pub(crate) fn draw_often(&self, seed: u64, scale: Scale) -> Option<Vec<u8>> {
        Some(
            self.generate_by(Method::for_search(ATTEMPTS_FOR_LARGEST), seed, scale, &[])
                .ok()?
                .input,
        )
    }

    /// As large as `caps` allow, which are by variable.
    pub fn draw_largest(&self, seed: u64, caps: &[i128]) -> Option<Vec<u8>> {
        let method = Method::for_search(ATTEMPTS_FOR_LARGEST);
        Some(self.generate_by(method, seed, Scale::Largest, caps).ok()?.input)
    }

    fn has_quotas(&self) -> bool {
        self.variables.iter().any(|variable| !variable.quotas.is_empty())
    }

    fn generate_by(
        &self,
        method: Method,
        seed: u64,
        scale: Scale,
        caps: &[i128],
    ) -> Generated<Made> {
        let mut dice = Dice::new(seed, 0);
        let (size, magnitude) = match scale {
            Scale::Within { size, magnitude } => (size.max(1), magnitude),
            Scale::Modest => {
                (dice.pick(&[3, 5, 8, 12, 20]), dice.pick(&[5, 10, 100, 10_000, u64::MAX]))
            }
            Scale::Largest => (u64::MAX, u64::MAX),
        };

        let mut generator = Generator {
            spec: self,
            flavours: self.variables.iter().map(|_| Flavour::roll(&mut dice)).collect(),
            dice,
            scope: self.scope(),
            out: Writer::default(),
            largest: scale == Scale::Largest,
            size: size.into(),
            magnitude: if magnitude == u64::MAX { i128::MAX } else { magnitude.into() },
            constructs: method.constructs,
            fills_sums: method.fills_sums && scale == Scale::Largest,
            max_bytes: method.max_bytes,
            is_summed: vec![false; self.variables.len()],
            least_fill: 1.0,
            caps,
            columns: self.variables.iter().map(|_| None).collect(),
            capacities: vec![None; self.variables.len()],
            collisions: 0,
            failed_attempts: 0,
            depth: 0,
            wasted: 0,
        };

        generator.retry(method.attempts, |generator, _| generator.whole_input())?;
        // Retrying would hide this, by keeping only the inputs whose lists are full.
        if self.has_tally() {
            self.validate(&generator.out.bytes)
                .map_err(|error| GenerateError::Ambiguous { cause: error })?;
        }
        Ok(Made { input: generator.out.bytes, least_fill: generator.least_fill })
    }
}

type Generated<T = ()> = Result<T, GenerateError>;

struct Generator<'a> {
    spec: &'a Spec,
    dice: Dice,
    scope: Scope,
    out: Writer,
    flavours: Vec<Flavour>,
    largest: bool,
    size: i128,
    magnitude: i128,
    /// As in [`Method`].
    constructs: bool,
    fills_sums: bool,
    max_bytes: usize,
    /// By variable, whether it is to fill a sum.
    is_summed: Vec<bool>,
    /// As in [`Made`].
    least_fill: f64,
    /// By variable, what a search keeps it below if its range allows. Empty for a stored seed.
    caps: &'a [i128],
    /// By variable, for those that form a series across records.
    columns: Vec<Option<Column>>,
    /// By variable: how far a failed attempt got with this count, which bounds it in the next.
    capacities: Vec<Option<i128>>,
    /// How often in a row a value that must be new was not. It widens and evens out all choices.
    collisions: u32,
    /// Grows with failed attempts, and frees choices from the scale.
    failed_attempts: u32,
    /// How many repeats are open.
    depth: usize,
    wasted: usize,
}

fn unmet(rule: &str, reason: &str) -> GenerateError {
    GenerateError::Unsatisfiable { rule: rule.to_owned(), reason: reason.to_owned() }
}

impl Generator<'_> {
    fn retry(
        &mut self,
        attempts: u32,
        mut write: impl FnMut(&mut Self, u32) -> Generated,
    ) -> Generated {
        let start = self.out.checkpoint();
        let failed_attempts = self.failed_attempts;
        let state = self.scope.save(&self.spec.state);
        let mut attempt = 0;
        let outcome = loop {
            let outcome = write(self, attempt);
            if !matches!(outcome, Err(GenerateError::Unsatisfiable { .. })) {
                break outcome;
            }
            self.wasted += self.out.restore(start) + COST_OF_A_RETRY;
            self.scope.restore(&state);
            attempt += 1;
            if attempt == attempts || self.is_spent() {
                break outcome;
            }
            self.failed_attempts = failed_attempts + attempt;
            self.flavours.iter_mut().for_each(|flavour| *flavour = Flavour::roll(&mut self.dice));
        };
        self.failed_attempts = failed_attempts;
        outcome
    }

    fn is_spent(&self) -> bool {
        self.wasted > RETRY_BUDGET + 64 * self.out.bytes.len()
    }

    fn whole_input(&mut self) -> Generated {
        self.least_fill = 1.0;
        self.items(&self.spec.block)?;
        // Meeting one quota may break another, or make two elements equal.
        if self.spec.is_extended && self.spec.has_quotas() {
            self.spec.validate(&self.out.bytes).map_err(|error| unmet("require", &error.reason))?;
        }
        Ok(())
    }

    fn items(&mut self, items: &[Item]) -> Generated {
        items.iter().try_for_each(|item| self.item(item))
    }

    fn item(&mut self, item: &Item) -> Generated {
        let rule = &item.rule;
        match &item.kind {
            Kind::EndOfLine => self.out.end_line(),
            Kind::Literal(literal) => self.out.token(literal.as_bytes()),
            Kind::Require(condition) if condition.holds(&self.scope) => {}
            Kind::Require(_) => return Err(unmet(rule, "no attempt made it hold")),
            Kind::Let(var, value) => {
                let value =
                    value.evaluate(&self.scope).ok_or_else(|| unmet(rule, "it has no value"))?;
                self.scope.set(*var, value);
            }
            Kind::Word(words) => self.out.token(words[self.dice.below(words.len())].as_bytes()),
            Kind::Tally(var, bounds) => self.scalar(*var, bounds, rule).map(drop)?,
            Kind::Number(var, bounds) => {
                let number = self.scalar(*var, bounds, rule)?;
                self.out.number(number, self.spec.variables[*var].decimals);
            }
            Kind::Text(var, alphabet, bounds) => {
                let text = self.next_text(*var, rule, |generator| {
                    generator.string(*var, alphabet, bounds, rule)
                })?;
                self.out.token(text.text());
            }
            Kind::Pattern(var, pattern) => {
                let text =
                    self.next_text(*var, rule, |generator| generator.matching(pattern, rule))?;
                self.out.token(text.text());
            }
            Kind::Array(array) => self.array(array, rule)?,
            Kind::Grid(grid) => self.grid(grid, rule)?,
            Kind::Repeat(repeat) => self.repeat(repeat, rule)?,
        }
        Ok(())
    }

    /// Has the next attempt keep a count to as many things as this one could make.
    fn note_capacity(&mut self, count: &Expr, made: usize) {
        if let (&Expr::Of(var, _), true) = (count, self.constructs) {
            self.capacities[var] = Some(made as i128);
        }
    }

    /// The value of a count, if that many things of at least `bytes_each` fit the limit.
    fn count(&self, count: &Expr, bytes_each: usize, rule: &str) -> Generated<usize> {
        let count = count
            .evaluate(&self.scope)
            .filter(|&count| count >= 0)
            .ok_or_else(|| unmet(rule, "a size is negative or overflows"))?;
        let count = count.try_into().unwrap_or(usize::MAX);
        self.require_room(count.saturating_mul(bytes_each), rule).map(|()| count)
    }

    fn require_room(&self, bytes: usize, rule: &str) -> Generated {
        if self.out.bytes.len().saturating_add(bytes) > self.max_bytes {
            return Err(GenerateError::TooLarge {
                rule: rule.to_owned(),
                limit_mib: self.max_bytes >> 20,
            });
        }
        Ok(())
    }

    /// The scale's magnitude, which retries and collisions widen.
    fn reach(&self, decimals: u32) -> i128 {
        self.magnitude
            .saturating_mul(10i128.pow(decimals))
            .max(self.collisions.min(1).into())
            .saturating_mul(
                1 << (self.failed_attempts / 8).saturating_add(self.collisions).min(100),
            )
    }
}
