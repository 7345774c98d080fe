//! Generating valid inputs from a seed, in time linear in their size.

mod graph;
mod scalar;
mod values;

use values::{Flavour, near_zero};

use crate::expression::{Expr, Scope};
use crate::model::{Array, Block, Content, Grid, Item, Kind, Repeat, Sum, extreme_term};
use crate::writer::Writer;
use crate::{Dice, GenerateError, Spec};

const MAX_BYTES: usize = 128 << 20;
/// What may be thrown away in retries, in bytes, before the spec counts as unsatisfiable.
const RETRY_BUDGET: usize = 48 << 20;
const COST_OF_A_RETRY: usize = 500;
const ATTEMPTS_FOR_INPUT: u32 = 1000;
const ATTEMPTS_FOR_RECORD: u32 = 60;

/// How large a generated input is. The spec's bounds always come first.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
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

impl Spec {
    /// The same seed and scale always give the same bytes.
    pub fn generate(&self, seed: u64, scale: Scale) -> Result<Vec<u8>, GenerateError> {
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
            failed_attempts: 0,
            depth: 0,
            wasted: 0,
        };
        generator.retry(ATTEMPTS_FOR_INPUT, |generator, _| generator.items(&self.block))?;
        Ok(generator.out.bytes)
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
        let (start, failed_attempts) = (self.out.checkpoint(), self.failed_attempts);
        let mut attempt = 0;
        let outcome = loop {
            let outcome = write(self, attempt);
            if !matches!(outcome, Err(GenerateError::Unsatisfiable { .. })) {
                break outcome;
            }
            self.wasted += self.out.restore(start) + COST_OF_A_RETRY;
            attempt += 1;
            if attempt == attempts || self.wasted > RETRY_BUDGET + 64 * self.out.bytes.len() {
                break outcome;
            }
            self.failed_attempts = failed_attempts + attempt;
            self.flavours.iter_mut().for_each(|flavour| *flavour = Flavour::roll(&mut self.dice));
        };
        self.failed_attempts = failed_attempts;
        outcome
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
            Kind::Word(words) => self.out.token(words[self.dice.below(words.len())].as_bytes()),
            Kind::Number(var, bounds) => {
                let number = self.scalar(*var, bounds, rule)?;
                self.out.number(number, self.spec.variables[*var].decimals);
            }
            Kind::Text(var, alphabet, bounds) => {
                let length = self.scalar(*var, bounds, rule)?;
                let length = self.count(&Expr::Constant(length), 1, rule)?;
                let text = self.text(alphabet, length);
                self.out.token(&text);
            }
            Kind::Array(array) => self.array(array, rule)?,
            Kind::Grid(grid) => self.grid(grid, rule)?,
            Kind::Repeat(repeat) => self.repeat(repeat, rule)?,
        }
        Ok(())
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
        if self.out.bytes.len().saturating_add(bytes) > MAX_BYTES {
            return Err(GenerateError::TooLarge {
                rule: rule.to_owned(),
                limit_mib: MAX_BYTES >> 20,
            });
        }
        Ok(())
    }

    /// The scale's magnitude, which retries widen.
    fn reach(&self, decimals: u32) -> i128 {
        self.magnitude
            .saturating_mul(10i128.pow(decimals))
            .saturating_mul(1 << (self.failed_attempts / 8).min(100))
    }

    fn text(&mut self, alphabet: &[u8], length: usize) -> Vec<u8> {
        let variety = self.reach(0).min(128) as usize + 1;
        values::text(&mut self.dice, alphabet, length, variety)
    }

    fn array(&mut self, array: &Array, rule: &str) -> Generated {
        let decimals = self.spec.variables[array.var].decimals;
        let mut numbers = Vec::new();
        let length = self.count(&array.length, 2, rule)?;
        let ends =
            (array.bounds.low.evaluate(&self.scope), array.bounds.high.evaluate(&self.scope));
        let (Some(low), Some(high)) = ends else { return Err(unmet(rule, "a bound overflows")) };
        if length > 0 {
            let needed = if array.content == Content::Any { 1 } else { length };
            if low > high || high.abs_diff(low) < needed as u128 - 1 {
                return Err(unmet(rule, "the range has too few values"));
            }
            // After a failed `require`, such as one on the sum, other magnitudes get their turn.
            let reach = if self.failed_attempts > 0 && self.dice.chance(50) {
                1 << self.dice.below(40)
            } else {
                self.reach(decimals)
            };
            let range = near_zero((low, high), reach.saturating_add(needed as i128 - 1));
            let digits =
                range.0.unsigned_abs().max(range.1.unsigned_abs()).max(1).ilog10() as usize;
            self.require_room(length * (digits + 2), rule)?;
            numbers = values::array(&mut self.dice, length, range, array.content, array.order);
        }
        numbers.iter().for_each(|&number| self.out.number(number, decimals));
        self.scope.set_array(array.var, &numbers);
        Ok(())
    }

    fn grid(&mut self, grid: &Grid, rule: &str) -> Generated {
        let width = self.count(&grid.width, 1, rule)?;
        let height = self.count(&grid.height, width + 1, rule)?;
        let mut cells = self.text(&grid.alphabet, height * width);
        if cells.len() < grid.once.len() {
            return Err(unmet(rule, "the grid has too few cells"));
        }
        for &special in &grid.once {
            let anywhere = self.dice.below(cells.len());
            let mut place = self.dice.pick(&[0, cells.len() - 1, anywhere, anywhere, anywhere]);
            while grid.once.contains(&cells[place]) {
                place = (place + 1) % cells.len();
            }
            cells[place] = special;
        }
        for row in 0..height {
            self.out.token(&cells[row * width..][..width]);
            self.out.end_line();
        }
        Ok(())
    }

    fn repeat(&mut self, repeat: &Repeat, rule: &str) -> Generated {
        let count = self.count(&repeat.count, repeat.bodies[0].len().max(2), rule)?;
        let edges = match &repeat.graph {
            Some(graph) => {
                let nodes = self.count(&graph.nodes, 0, rule)?;
                self.require_room(count * 2 * (nodes.max(1).ilog10() as usize + 1), rule)?;
                graph::edges(&mut self.dice, graph, nodes, count)
                    .ok_or_else(|| unmet(rule, "no graph has that many nodes and edges"))?
            }
            None => Vec::new(),
        };
        let outer_size = self.size;
        // Many records share the size between them.
        self.size = outer_size.min((3 * outer_size / count.max(1) as i128).max(3));
        self.depth += 1;
        let outcome = self.records(repeat, count, &edges, rule);
        self.depth -= 1;
        self.size = outer_size;
        outcome
    }

    fn records(
        &mut self,
        repeat: &Repeat,
        count: usize,
        edges: &[(usize, usize)],
        rule: &str,
    ) -> Generated {
        let mut budgets = Vec::new();
        for sum in &repeat.sums {
            let left = sum
                .limit
                .evaluate(&self.scope)
                .ok_or_else(|| unmet(&sum.rule, "the bound overflows"))?;
            budgets.push((
                left,
                extreme_term(&repeat.bodies[0], &sum.term, &self.scope, false).unwrap_or(0),
            ));
        }
        let favourite = self.dice.below(repeat.bodies.len());
        let favourite_percent = self.dice.pick(&[0, 0, 50, 90]);
        let start = self.out.bytes.len();
        for index in 0..count {
            let later = (count - index - 1) as i128;
            self.retry(ATTEMPTS_FOR_RECORD, |generator, attempt| {
                // Each later record keeps what it needs at least; the largest input shares evenly.
                let most = |&(left, least): &(i128, i128)| {
                    left.saturating_sub(least.saturating_mul(later))
                };
                for (sum, budget) in repeat.sums.iter().zip(&budgets) {
                    let share = if generator.largest && attempt < 3 {
                        (budget.0 / (later + 1)).max(budget.1)
                    } else {
                        i128::MAX
                    };
                    generator.scope.set(sum.allowance, most(budget).min(share));
                }
                let body = if generator.dice.chance(favourite_percent) {
                    favourite
                } else {
                    generator.dice.below(repeat.bodies.len())
                };
                generator.record(repeat, &repeat.bodies[body], edges.get(index))?;
                let fits = |(sum, budget): &(&Sum, &(i128, i128))| {
                    sum.term.evaluate(&generator.scope).is_some_and(|term| term <= most(budget))
                };
                repeat
                    .sums
                    .iter()
                    .zip(&budgets)
                    .find(|pair| !fits(pair))
                    .map_or(Ok(()), |(sum, _)| {
                        Err(unmet(&sum.rule, "the cases do not fit the sum"))
                    })
            })?;
            for (sum, budget) in repeat.sums.iter().zip(&mut budgets) {
                budget.0 = budget.0.saturating_sub(sum.term.evaluate(&self.scope).unwrap_or(0));
            }
            // Refuse as soon as it is plain where this is heading.
            let written = self.out.bytes.len() - start;
            let is_steady = self.largest && written > MAX_BYTES / 64;
            self.require_room(
                if is_steady {
                    (written / (index + 1)).saturating_mul(later as usize) / 2
                } else {
                    0
                },
                rule,
            )?;
            if written == 0 && index > 10_000 {
                return Err(unmet(rule, "it repeats nothing"));
            }
        }
        self.wasted += if self.out.bytes.len() == start { count } else { 0 };
        if self.wasted > RETRY_BUDGET + 64 * self.out.bytes.len() {
            Err(unmet(rule, "it repeats nothing"))
        } else {
            Ok(())
        }
    }

    fn record(
        &mut self,
        repeat: &Repeat,
        body: &Block,
        edge: Option<&(usize, usize)>,
    ) -> Generated {
        let Some((graph, &(from, to))) = repeat.graph.as_ref().zip(edge) else {
            return self.items(body);
        };
        for (item, end) in body.iter().zip([from, to]) {
            let node = graph.first + end as i128;
            item.kind.scalar().into_iter().for_each(|(var, _)| self.scope.set(var, node));
            self.out.number(node, 0);
        }
        self.items(&body[2..])
    }
}
