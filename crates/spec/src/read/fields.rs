//! Reading numbers, arrays, strings and grids.

use super::lengths::Length;
use super::tokens::{Misfit, NEGATIVE_ZERO, parse_number, preview};
use super::{Read, Reader};
use crate::case::Value;
use crate::expression::Var;
use crate::model::Series;
use crate::model::{Array, Content, Grid};
use crate::pattern::Pattern;
use crate::series::Earlier;
use crate::writer::decimal;

impl Reader<'_> {
    pub(super) fn number(
        &mut self,
        var: Var,
        index: Option<usize>,
        (low, high): (i128, i128),
        rule: &str,
    ) -> Read<i128> {
        let variable = &self.spec.variables[var];
        let name = || {
            variable.name.clone()
                + &index.map(|index| format!("[{}]", index + 1)).unwrap_or_default()
        };
        let token = self.tokens.token(name)?;
        let number = match parse_number(token, variable.decimals) {
            Err(NEGATIVE_ZERO) if variable.allows_negative_zero => Ok(0),
            parsed => parsed,
        };
        let problem = match number {
            Ok(number) if (low..=high).contains(&number) => {
                match variable.sieve.objection(number, &self.scope) {
                    None => {
                        self.note_ends(var, number, (low, high));
                        return Ok(number);
                    }
                    Some(problem) => problem.to_owned(),
                }
            }
            Ok(_) => format!(
                "is outside {}..{}",
                decimal(low, variable.decimals),
                decimal(high, variable.decimals)
            ),
            Err(problem) => problem.to_owned(),
        };
        Err(self.tokens.error(format!("{} = {} {problem} ({rule})", name(), preview(token))))
    }

    pub(super) fn array(&mut self, array: &Array, length: Length, rule: &str) -> Read<Vec<i128>> {
        let mut range =
            if array.index.is_none() { self.range(&array.bounds, rule)? } else { (0, 0) };
        let mut earlier = (array.series() != Series::ANY).then(|| Earlier::new(array.series()));
        let mut numbers = Vec::new();
        self.each(length, true, rule, |reader, place| {
            if array.index.is_some() {
                reader.scope.set_index(array.index, place);
                range = reader.range(&array.bounds, rule)?;
            }
            if array.content == Content::Parents {
                range.1 = range.0 + place as i128;
            }
            let number = reader.number(array.var, Some(place), range, rule)?;
            if let Some(earlier) = &mut earlier {
                if let Some(problem) = earlier.objection(&Value::Number(number)) {
                    let name = &reader.spec.variables[array.var].name;
                    return Err(reader
                        .tokens
                        .error(format!("{name}[{}] {problem} ({rule})", place + 1)));
                }
                earlier.add(Value::Number(number));
            }
            numbers.push(number);
            Ok(())
        })?;
        self.spec.set_array(&mut self.scope, array.var, &numbers);
        Ok(numbers)
    }

    pub(super) fn matching(&mut self, var: Var, pattern: &Pattern, rule: &str) -> Read<Vec<u8>> {
        let name = &self.spec.variables[var].name;
        let text = self.tokens.text(pattern.matches(b""), pattern.holds_blanks, || name.clone())?;
        if !pattern.matches(text) {
            return Err(self
                .tokens
                .error(format!("{name} = {} does not match ({rule})", preview(text))));
        }
        Ok(text.to_vec())
    }

    pub(super) fn text(
        &mut self,
        alphabet: &[u8],
        (low, high): (i128, i128),
        name: impl Fn() -> String,
        rule: &str,
    ) -> Read<Vec<u8>> {
        let text = self.tokens.text(low <= 0, alphabet.contains(&b' '), &name)?;
        if let Some(index) = text.iter().position(|character| !alphabet.contains(character)) {
            let reason =
                format!("{} may not hold {} ({rule})", name(), preview(&text[index..=index]));
            return Err(Misfit { offset: self.tokens.start + index, reason });
        }

        if !(low..=high).contains(&(text.len() as i128)) {
            let wanted = if low == high { low.to_string() } else { format!("{low}..{high}") };
            return Err(self.tokens.error(format!(
                "{} has length {}, not {wanted} ({rule})",
                name(),
                text.len()
            )));
        }
        Ok(text.to_vec())
    }

    pub(super) fn grid(&mut self, grid: &Grid, rule: &str) -> Read<Vec<Vec<u8>>> {
        let start = self.tokens.offset();
        let width = self.count(&grid.width, rule)? as i128;
        let alphabet = [&grid.alphabet[..], &grid.once].concat();
        let mut rows = Vec::new();
        let mut missing = grid.once.clone();
        for number in 1..=self.count(&grid.height, rule)? {
            let before = self.tokens.offset();
            let row =
                self.text(&alphabet, (width, width), || format!("row {number} of the grid"), rule)?;
            for (index, cell) in row.iter().enumerate().filter(|(_, cell)| grid.once.contains(cell))
            {
                let Some(place) = missing.iter().position(|wanted| wanted == cell) else {
                    return Err(Misfit {
                        offset: self.tokens.start + index,
                        reason: format!("this is a second {} ({rule})", preview(&[*cell])),
                    });
                };
                missing.remove(place);
            }
            self.tokens.end_line()?;
            self.require_progress(before, rule)?;
            rows.push(row);
        }

        match missing.first() {
            Some(&cell) => Err(Misfit {
                offset: start,
                reason: format!("the grid has no {} ({rule})", preview(&[cell])),
            }),
            None => Ok(rows),
        }
    }
}
