//! Parsing expressions. Decimals are brought to a common scale here, so evaluation needs only integers.

use super::cursor::Parsed;
use super::{MAX_NESTING, Parser, Shape};
use crate::expression::{Aspect, Expr, Operator, Query, Scope, Var};

const MAX_OPERANDS: usize = 100;
const MAX_DECIMALS: u32 = 36;

/// An expression whose value is in units of 10^-`decimals`.
#[derive(Clone)]
pub(super) struct Scaled {
    pub expr: Expr,
    pub decimals: u32,
}

impl Scaled {
    fn whole(expr: Expr) -> Self {
        Self { expr, decimals: 0 }
    }

    pub(super) fn at(self, decimals: u32) -> Expr {
        match decimals - self.decimals {
            0 => self.expr,
            more => self.expr.apply(Operator::Multiply, Expr::Constant(10i128.pow(more))),
        }
    }

    pub(super) fn aligned(self, operator: Operator, right: Self) -> Self {
        let decimals = self.decimals.max(right.decimals);
        Self { expr: self.at(decimals).apply(operator, right.at(decimals)), decimals }
    }
}

impl Parser<'_> {
    pub(super) fn value(&mut self) -> Parsed<Scaled> {
        self.whole_expression(Self::sum)
    }

    pub(super) fn count(&mut self) -> Parsed<Expr> {
        let mut start = self.cursor.mark();
        let count = self.value()?;
        if count.decimals > 0 {
            return start.error("a count is an integer");
        }
        if count.expr.evaluate(&Scope::new(0)).is_some_and(|count| count < 0) {
            return start.error("a count cannot be negative");
        }
        Ok(count.expr)
    }

    pub(super) fn condition(&mut self) -> Parsed<Expr> {
        use Operator::{And, AtMost, Equal, Less, Or, Unequal};
        let condition = self.whole_expression(Self::either)?.expr;
        if !matches!(condition, Expr::Binary(And | AtMost | Equal | Less | Or | Unequal, ..)) {
            return self.cursor.error("expected a comparison, as in `require n % 2 == 0`");
        }
        Ok(condition)
    }

    fn whole_expression(&mut self, parse: fn(&mut Self) -> Parsed<Scaled>) -> Parsed<Scaled> {
        let mut start = self.cursor.mark();
        self.operands = 0;
        let parsed = parse(self)?;
        if parsed.expr.uses().is_empty() && parsed.expr.evaluate(&Scope::new(0)).is_none() {
            return start.error("this overflows 128 bits or divides by zero");
        }
        Ok(parsed)
    }

    fn either(&mut self) -> Parsed<Scaled> {
        let mut left = self.both()?;
        while self.cursor.eat("||") || self.cursor.keyword("or") {
            left = Scaled::whole(left.expr.apply(Operator::Or, self.both()?.expr));
        }
        Ok(left)
    }

    fn both(&mut self) -> Parsed<Scaled> {
        let mut left = self.comparison()?;
        while self.cursor.eat("&&") || self.cursor.keyword("and") {
            left = Scaled::whole(left.expr.apply(Operator::And, self.comparison()?.expr));
        }
        Ok(left)
    }

    /// Comparisons chain, as in `1 <= l < r`.
    fn comparison(&mut self) -> Parsed<Scaled> {
        use Operator::{And, AtMost, Equal, Less, Unequal};
        let signs = [
            ("<=", AtMost),
            (">=", AtMost),
            ("≤", AtMost),
            ("≥", AtMost),
            ("≠", Unequal),
            ("==", Equal),
            ("!=", Unequal),
            ("<", Less),
            (">", Less),
            ("=", Equal),
        ];

        let mut left = self.sum()?;
        let mut chain: Option<Expr> = None;
        while let Some(&(sign, operator)) = signs.iter().find(|(sign, _)| self.cursor.eat(sign)) {
            let before = self.operands;
            let right = self.sum()?;
            // The middle of a chain is used twice.
            self.operands += self.operands - before;
            let (smaller, larger) = if sign.starts_with(['>', '≥']) {
                (right.clone(), left)
            } else {
                (left, right.clone())
            };
            let link = smaller.aligned(operator, larger).expr;
            chain = Some(chain.into_iter().fold(link, |link, chain| chain.apply(And, link)));
            left = right;
        }
        Ok(chain.map_or(left, Scaled::whole))
    }

    fn sum(&mut self) -> Parsed<Scaled> {
        let signs = [("+", Operator::Add), ("-", Operator::Subtract)];
        let mut left = self.product()?;
        while let Some(&(_, operator)) = signs.iter().find(|(sign, _)| self.cursor.eat(sign)) {
            left = left.aligned(operator, self.product()?);
        }
        Ok(left)
    }

    fn product(&mut self) -> Parsed<Scaled> {
        use Operator::{Divide, Multiply, Remainder};
        let signs = [
            ("*", Multiply),
            ("×", Multiply),
            ("·", Multiply),
            ("⋅", Multiply),
            ("/", Divide),
            ("%", Remainder),
        ];
        let mut left = self.signed()?;
        while let Some(&(_, operator)) = signs.iter().find(|(sign, _)| self.cursor.eat(sign)) {
            let mut start = self.cursor.mark();
            let right = self.signed()?;
            let decimals = left.decimals + right.decimals;
            left = match operator {
                Operator::Remainder => left.aligned(operator, right),
                Operator::Divide if right.decimals > 0 => {
                    return start.error("divide by an integer");
                }
                _ if decimals > MAX_DECIMALS => {
                    return start.error("this product has too many decimals");
                }
                _ => Scaled { expr: left.expr.apply(operator, right.expr), decimals },
            };
        }
        Ok(left)
    }

    fn signed(&mut self) -> Parsed<Scaled> {
        self.operands += 1;
        self.depth += 1;
        if self.depth > MAX_NESTING || self.operands > MAX_OPERANDS {
            return self.cursor.error(format!(
                "the limits are {MAX_NESTING} levels of nesting and {MAX_OPERANDS} operands"
            ));
        }

        let mut start = self.cursor.mark();
        let parsed = if self.cursor.eat("-") {
            Scaled::whole(Expr::Constant(0)).aligned(Operator::Subtract, self.signed()?)
        } else {
            let base = self.operand()?;
            if self.cursor.eat("^") || self.cursor.eat("**") {
                let exponent = self.signed()?;
                if base.decimals + exponent.decimals > 0 {
                    return start.error("a power needs integers");
                }
                Scaled::whole(base.expr.apply(Operator::Power, exponent.expr))
            } else {
                base
            }
        };
        self.depth -= 1;
        Ok(parsed)
    }

    fn operand(&mut self) -> Parsed<Scaled> {
        let mut start = self.cursor.mark();
        if let Some((value, decimals)) = self.cursor.number()? {
            return Ok(Scaled { expr: Expr::Constant(value), decimals });
        }

        if self.cursor.eat("(") {
            let inner = self.either()?;
            return self.cursor.expect(")", "(n - 1) / 2").map(|()| inner);
        }

        if let Some(word) = self.cursor.quoted()? {
            self.is_extended = true;
            return match word.as_bytes() {
                &[character] => Ok(Scaled::whole(Expr::Constant(character.into()))),
                _ => start.error("only one character has a value, as in `s[1] != \"0\"`"),
            };
        }

        if self.cursor.rest().starts_with('\'') {
            return start.error("a character stands in double quotes, as in `\"1\"`");
        }
        let Some(name) = self.cursor.name() else {
            return start.error("expected a number or a name");
        };

        if self.cursor.eat("(") {
            let call = self.call(&name.to_lowercase(), start)?;
            return self.cursor.expect(")", "min(n, 10)").map(|()| call);
        }

        match self.lookup(name, start)? {
            (var, Shape::Text | Shape::Array) if self.cursor.eat("[") => {
                let index = self.sum()?;
                if index.decimals > 0 || index.expr.evaluate(&Scope::new(0)).is_some_and(|index| index < 1) {
                    return start.error(format!("an index is an integer, and the first is `{name}[1]`"));
                }
                self.cursor.expect("]", "a[i]")?;
                Ok(Scaled { expr: self.query(var, Query::At, index.expr), decimals: self.variables[var].decimals })
            }
            (var, Shape::Number | Shape::State) => Ok(Scaled { expr: Expr::value_of(var), decimals: self.variables[var].decimals }),
            (_, Shape::Text) => start.error(format!("`{name}` is a string; write `len({name})`")),
            (_, Shape::Array) => start.error(format!("`{name}` is an array; write `{name}[1]`, `sum({name})`, `min({name})`, `max({name})` or `len({name})`")),
            (_, Shape::Opaque) => start.error(format!("`{name}` has no value to calculate with")),
        }
    }

    fn query(&mut self, var: Var, query: Query, argument: Expr) -> Expr {
        self.is_extended = true;
        self.variables[var].keeps_elements = true;
        Expr::Elements(var, query, Box::new(argument))
    }

    /// The arguments of `count`.
    fn occurrences(&mut self) -> Parsed<Scaled> {
        const EXAMPLE: &str = "count(a, 0)";
        let mut start = self.cursor.mark();
        let subject = self.cursor.name().map(|name| self.lookup(name, start)).transpose()?;
        let Some((var, shape @ (Shape::Text | Shape::Array))) = subject else {
            return start.error(format!("expected an array or a string, as in `{EXAMPLE}`"));
        };

        self.cursor.expect(",", EXAMPLE)?;
        if matches!(shape, Shape::Text)
            && self.cursor.rest().starts_with(|next: char| next.is_ascii_digit())
        {
            return self
                .cursor
                .error("a character stands in double quotes, as in `count(s, \"1\")`");
        }

        let value = self.sum()?;
        let decimals = self.variables[var].decimals;
        if value.decimals > decimals {
            return start.error("the value that is counted has more decimals than the elements");
        }
        Ok(Scaled::whole(self.query(var, Query::Count, value.at(decimals))))
    }

    fn call(&mut self, function: &str, mut start: super::Cursor) -> Parsed<Scaled> {
        if function == "count" {
            return self.occurrences();
        }

        let mut ahead = self.cursor.mark();
        let name = ahead.name();
        let lone_name = if ahead.rest().starts_with(')') { name } else { None };
        let subject = lone_name.map(|name| self.lookup(name, self.cursor)).transpose()?;
        let aspect = match (function, subject) {
            ("len", Some((_, Shape::Text | Shape::Array))) => Aspect::Value,
            ("sum", Some((_, Shape::Array))) => Aspect::Sum,
            ("min", Some((_, Shape::Array))) => Aspect::Least,
            ("max", Some((_, Shape::Array))) => Aspect::Greatest,
            ("abs", _) => return self.sum().map(|inner| Scaled { expr: Expr::Abs(Box::new(inner.expr)), ..inner }),
            ("min" | "max", _) => {
                let left = self.sum()?;
                self.cursor.expect(",", "min(n, 10)")?;
                return Ok(left.aligned(if function == "min" { Operator::Min } else { Operator::Max }, self.sum()?));
            }
            _ => return start.error("the functions are `abs(x)`, `min(x, y)`, `max(x, y)`, `len(s)`, `count(a, x)`, and `sum`, `min` and `max` of an array"),
        };
        self.cursor = ahead;

        let var = subject.map_or(0, |(var, _)| var);
        let decimals = if aspect == Aspect::Value { 0 } else { self.variables[var].decimals };
        Ok(Scaled { expr: Expr::Of(var, aspect), decimals })
    }
}
