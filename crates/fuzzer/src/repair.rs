//! Bringing an edited case back within its bounds. Only an editor adds to it.

use std::collections::HashSet;

use whorl_spec::case::{Record, Value};
use whorl_spec::expression::{Scope, Var};
use whorl_spec::model::{Array, Block, Bounds, Content, Grid, Kind, Repeat};
use whorl_spec::pattern::Pattern;
use whorl_spec::series::Earlier;
use whorl_spec::{Spec, quota};

/// May change each value just before it is repaired, when its bounds are known.
pub(crate) trait Editor {
    fn number(&mut self, _: Var, _range: (i128, i128), _: &mut i128) {}
    fn array(&mut self, _: &Array, _length: usize, _range: (i128, i128), _: &mut Vec<i128>) {}
    fn text(&mut self, _: Var, _alphabet: &[u8], _lengths: (i128, i128), _: &mut Vec<u8>) {}
    fn pattern(&mut self, _: Var, _: &Pattern, _: &mut Vec<u8>) {}
    fn grid(&mut self, _: &Grid, _height: usize, _width: usize, _: &mut Vec<Vec<u8>>) {}
    fn records(&mut self, _: &Repeat, _count: usize, _: &Scope, _: &mut Vec<Record>) {}
}

/// Changes nothing.
impl Editor for () {}

/// The values at the case's end, or `None` if some would have to be made up. Success does not make
/// the case valid.
pub(crate) fn repair_with(
    spec: &Spec,
    case: &mut Record,
    editor: &mut dyn Editor,
) -> Option<Scope> {
    let mut repairer =
        Repairer { spec, editor, scope: spec.scope(), earlier: vec![None; spec.variables.len()] };
    repairer.record(case, &spec.block).map(|()| repairer.scope)
}

struct Repairer<'a> {
    spec: &'a Spec,
    editor: &'a mut dyn Editor,
    scope: Scope,
    /// By variable, for those that form a series across records.
    earlier: Vec<Option<Earlier>>,
}

impl Repairer<'_> {
    fn record(&mut self, record: &mut Record, block: &Block) -> Option<()> {
        let mut recounts = Vec::new();
        for (item, value) in block.iter().zip(&mut record.values) {
            match (&item.kind, value) {
                (Kind::EndOfLine | Kind::Literal(_), _) => {}
                (Kind::Require(condition), _) => condition.holds(&self.scope).then_some(())?,
                (Kind::Let(var, value), _) => self.scope.set(*var, value.evaluate(&self.scope)?),
                (Kind::Number(var, bounds) | Kind::Tally(var, bounds), Value::Number(number)) => {
                    self.editor.number(*var, bounds.evaluate(&self.scope)?, number);
                    let mut earlier = self.earlier[*var].take();
                    let repaired = self.number(*var, *number, bounds, earlier.as_mut());
                    self.earlier[*var] = earlier;
                    *number = repaired?;
                    self.scope.set(*var, *number);
                }
                (Kind::Word(words), Value::Number(index)) => {
                    *index = (*index).clamp(0, words.len() as i128 - 1)
                }
                (Kind::Text(var, alphabet, bounds), Value::Text(text)) => {
                    let lengths = bounds.evaluate(&self.scope)?;
                    self.editor.text(*var, alphabet, lengths, text);
                    text.truncate(lengths.1.try_into().unwrap_or(usize::MAX));
                    if self.spec.variables[*var].is_balanced {
                        whorl_spec::balance(text);
                    }
                    self.meet_counts_in_text(*var, text, alphabet)?;
                    self.spec.set_text(&mut self.scope, *var, text);
                }
                (Kind::Pattern(var, pattern), Value::Text(text)) => {
                    self.editor.pattern(*var, pattern, text);
                    self.spec.set_text(&mut self.scope, *var, text)
                }
                (Kind::Array(array), Value::Numbers(numbers)) => self.array(array, numbers)?,
                (Kind::Grid(grid), Value::Rows(rows)) => {
                    let height = grid.height.count(&self.scope)?;
                    let width = grid.width.count(&self.scope)?;
                    self.editor.grid(grid, height, width, rows);
                    repair_grid(grid, height, width, rows)?
                }
                (Kind::Repeat(repeat), Value::Records(records)) => {
                    let dropped = self.records(repeat, records)?;
                    recounts.extend((dropped > 0).then_some((&repeat.count, records.len())));
                }
                (Kind::Number(..) | Kind::Tally(..) | Kind::Word(_) | Kind::Text(..), _)
                | (Kind::Pattern(..) | Kind::Array(_) | Kind::Grid(_) | Kind::Repeat(_), _) => {
                    return None;
                }
            }
        }

        for (count, records) in recounts {
            record.restate(block, count, records as i128);
        }
        Some(())
    }

    /// Returns how many records were dropped because the state no longer allows them, as a pop
    /// whose push is gone.
    fn records(&mut self, repeat: &Repeat, records: &mut Vec<Record>) -> Option<usize> {
        let count = repeat.count.count(&self.scope)?;
        self.editor.records(repeat, count, &self.scope, records);
        shorten(records, count)?;
        for var in repeat.fields() {
            self.earlier[var] = self.spec.variables[var].series.map(Earlier::new);
        }

        let mut kept = 0;
        for place in 0..count {
            let record = &mut records[place];
            if let Some(graph) = repeat.graph.as_ref().filter(|graph| graph.ordered) {
                let (from, to) = record.ends(graph);
                record.set_ends(graph, (from.min(to), from.max(to)));
            }
            let state = self.scope.save(&self.spec.state);
            self.scope.set_index(repeat.index, kept);
            match self.record(record, &repeat.bodies[record.body]) {
                Some(()) => {
                    records.swap(kept, place);
                    kept += 1;
                }
                None if self.spec.state.is_empty() => return None,
                None => self.scope.restore(&state),
            }
        }
        records.truncate(kept);
        Some(count - kept)
    }

    /// The allowed value nearest to `number`.
    fn number(
        &self,
        var: Var,
        number: i128,
        bounds: &Bounds,
        earlier: Option<&mut Earlier>,
    ) -> Option<i128> {
        let mut range = bounds.evaluate(&self.scope)?;
        if let Some(earlier) = &earlier {
            range = earlier.narrow(range)?;
        }
        let sieve = &self.spec.variables[var].sieve;
        let fitting = sieve.candidates(number.clamp(range.0, range.1), range).find(|&value| {
            sieve.objection(value, &self.scope).is_none()
                && earlier
                    .as_ref()
                    .is_none_or(|earlier| earlier.objection(&Value::Number(value)).is_none())
        })?;
        earlier.into_iter().for_each(|earlier| earlier.add(Value::Number(fitting)));
        Some(fitting)
    }

    fn array(&mut self, array: &Array, numbers: &mut Vec<i128>) -> Option<()> {
        let length = array.length.count(&self.scope)?;
        // Bounds that follow the index are mostly widest at the end.
        self.scope.set_index(array.index, length.saturating_sub(1));
        if let Some(range) = array.bounds.evaluate(&self.scope) {
            self.editor.array(array, length, range, numbers);
        }

        shorten(numbers, length)?;
        if !numbers.is_empty() && array.index.is_none() {
            repair_array(array, numbers, array.bounds.evaluate(&self.scope)?);
        }

        if !array.has_one_range(&self.spec.variables) {
            let mut earlier = Earlier::new(array.series());
            for (place, number) in numbers.iter_mut().enumerate() {
                self.scope.set_index(array.index, place);
                *number = self.number(array.var, *number, &array.bounds, Some(&mut earlier))?;
            }
        }

        let variable = &self.spec.variables[array.var];
        if !variable.quotas.is_empty() && !numbers.is_empty() && array.index.is_none() {
            let range = array.bounds.evaluate(&self.scope)?;
            self.meet_counts(array.var, numbers, &[range.0, range.1])?;
            quota::meet_sums(&variable.quotas, array, numbers, range, &self.scope)?;
            array.order.sort(numbers);
        }
        self.spec.set_array(&mut self.scope, array.var, numbers);
        Some(())
    }

    fn meet_counts(&mut self, var: Var, values: &mut [i128], fillers: &[i128]) -> Option<()> {
        self.scope.set(var, values.len() as i128);
        let last_first: Vec<_> = (0..values.len()).rev().collect();
        quota::meet_counts(
            &self.spec.variables[var].quotas,
            values,
            &last_first,
            fillers,
            &self.scope,
        )
    }

    fn meet_counts_in_text(&mut self, var: Var, text: &mut Vec<u8>, alphabet: &[u8]) -> Option<()> {
        if !self.spec.variables[var].quotas.is_empty() {
            let mut codes = quota::codes(text);
            self.meet_counts(var, &mut codes, &quota::codes(alphabet))?;
            *text = quota::characters(&codes);
        }
        Some(())
    }
}

fn shorten<T>(items: &mut Vec<T>, length: usize) -> Option<()> {
    (items.len() >= length).then(|| items.truncate(length))
}

fn repair_array(array: &Array, numbers: &mut [i128], (low, high): (i128, i128)) {
    match array.content {
        Content::Any => numbers.iter_mut().for_each(|number| *number = (*number).clamp(low, high)),
        Content::Parents => (low..)
            .zip(&mut *numbers)
            .for_each(|(high, number)| *number = (*number).clamp(low, high)),
        Content::Permutation => {
            let mut by_value: Vec<_> = (0..numbers.len()).collect();
            by_value.sort_by_key(|&index| numbers[index]);
            (low..).zip(by_value).for_each(|(rank, index)| numbers[index] = rank);
        }
        Content::Distinct => {
            // A repeated value gives way to the free one nearest to zero, or to the top.
            let origin = 0.clamp(low, high);
            let mut upward = origin..=high;
            let mut downward = (low..=high).rev();
            let mut taken = HashSet::new();
            for number in &mut *numbers {
                let wanted = (*number).clamp(low, high);
                let mut is_free = |value: &i128| taken.insert(*value);
                let free = Some(wanted)
                    .filter(&mut is_free)
                    .or_else(|| (wanted < high).then(|| upward.find(&mut is_free))?);
                *number = free.or_else(|| downward.find(is_free)).unwrap_or(wanted);
            }
        }
    }
    array.order.sort(numbers);
}

/// A character that must be there once, and was cut away, goes to the last ordinary cell.
fn repair_grid(grid: &Grid, height: usize, width: usize, rows: &mut Vec<Vec<u8>>) -> Option<()> {
    shorten(rows, height)?;
    rows.iter_mut().try_for_each(|row| shorten(row, width))?;
    for special in &grid.once {
        if !rows.iter().any(|row| row.contains(special)) {
            *rows.iter_mut().flatten().rfind(|cell| !grid.once.contains(cell))? = *special;
        }
    }
    Some(())
}
