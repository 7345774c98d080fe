//! A spec with further conditions on its names, as a subtask has them.

use super::cursor::{Cursor, Parsed};
use super::forms::FormCondition;
use super::{Parser, Shape};
use crate::expression::{Aspect, Expr, Operator, Var};
use crate::model::{Block, Bounds, Content, Item, Kind, Repeat, Sum, Variable};
use crate::{Spec, SpecError, guards};

/// One condition. Each variable in it stands for all that have its name.
struct Condition {
    demand: Demand,
    rule: String,
}

/// What a text of conditions holds, each with its place there.
#[derive(Default)]
struct Conditions<'a> {
    on_values: Vec<(Condition, Cursor<'a>)>,
    on_forms: Vec<(FormCondition, String, Cursor<'a>)>,
}

enum Demand {
    Holds(Expr),
    SumAtMost(Expr, Expr),
}

impl Spec {
    /// The spec of those inputs that also meet `conditions`, such as `n <= 100, max(a) <= 9`,
    /// `sum n <= 2000` or `sorted(a)`. Each must hold wherever its names get their values.
    pub fn requiring(&self, conditions: &str) -> Result<Self, SpecError> {
        let mut spec = self.without_guards()?;
        spec.narrow(conditions)?;
        guards::derive(&mut spec.block, &mut spec.variables);
        Ok(spec)
    }

    /// The same spec as it is before its guards are derived, when its ranges can still be changed.
    pub(crate) fn without_guards(&self) -> Result<Self, SpecError> {
        let mut spec = Parser::spec_of(&self.text)?;
        self.conditions.iter().try_for_each(|text| spec.narrow(text))?;
        Ok(spec)
    }

    fn narrow(&mut self, text: &str) -> Parsed<()> {
        self.conditions.push(text.to_owned());
        self.is_extended = true;
        let mut fields = Vec::new();
        collect_fields(&self.block, &mut fields);

        let names = Vec::from_iter(self.variables.iter().map(|variable| variable.name.clone()));
        let mut parser = Parser::new(text, false);
        parser.variables = std::mem::take(&mut self.variables);
        parser.names = fields.iter().map(|&(var, shape)| (&*names[var], var, shape)).collect();

        let conditions = parser.conditions(text)?;
        self.variables = parser.variables;
        for (form, rule, mut place) in conditions.on_forms {
            let imposed = form.impose(&mut self.block, &mut self.variables, &rule);
            imposed.or_else(|refusal| place.error(refusal))?;
        }

        for (condition, mut place) in conditions.on_values {
            let is_summed_over_rows = matches!(condition.demand, Demand::SumAtMost(..));
            for (var, aspect) in condition.demand.uses() {
                if self.variables[var].is_row && aspect == Aspect::Sum && !is_summed_over_rows {
                    let name = &names[var];
                    return place.error(format!(
                        "`{name}` is a matrix, and this would hold for each row; bound its total as in `sum sum({name}) <= 9`"
                    ));
                }
                let kind =
                    |&(declared, shape): &(Var, Shape)| (shape, self.variables[declared].decimals);
                let namesakes = fields.iter().filter(|(other, _)| names[*other] == names[var]);
                let kinds = Vec::from_iter(namesakes.map(kind));
                if kinds.iter().any(|kind| *kind != kinds[0]) {
                    let name = &names[var];
                    return place
                        .error(format!("`{name}` names fields of different kinds; rename one"));
                }
            }

            let mut placer = Placer { variables: &mut self.variables, condition, places: 0 };
            placer.within(&mut self.block, &mut Vec::new(), None);
            if placer.places == 0 {
                return place.error(match placer.condition.demand {
                    Demand::Holds(_) => "a condition needs names that are known at one place of the input",
                    Demand::SumAtMost(..) => "a sum adds up values from inside one `repeat`, and its bound comes from outside",
                });
            }
        }
        Ok(())
    }
}

impl<'a> Parser<'a> {
    fn conditions(&mut self, text: &str) -> Parsed<Conditions<'a>> {
        self.require_fitting(text)?;
        let mut conditions = Conditions::default();
        self.cursor.skip_line_ends();
        loop {
            let start = self.cursor.mark();
            let mut ahead = start;
            let is_sum = ahead.keyword("sum") && ahead.mark().name().is_some();
            let mut demands = Vec::new();
            if let Some(form) = self.form_condition()? {
                conditions.on_forms.push((form, self.cursor.since(start), start));
            } else if is_sum {
                self.cursor = ahead;
                let term = self.value()?;
                self.cursor.expect("<=", "sum n <= 2000")?;
                let limit = self.value()?;
                let decimals = term.decimals.max(limit.decimals);
                demands.push(Demand::SumAtMost(term.at(decimals), limit.at(decimals)));
            } else {
                let mut parts = Vec::new();
                guards::split(&self.condition()?, &mut parts);
                demands.extend(parts.into_iter().map(Demand::Holds));
            }

            let rule = self.cursor.since(start);
            let placed = |demand| (Condition { demand, rule: rule.clone() }, start);
            conditions.on_values.extend(demands.into_iter().map(placed));
            if !self.cursor.eat(",") && !self.cursor.keyword("and") {
                self.end_statement()?;
            }

            if self.cursor.rest().is_empty() {
                return Ok(conditions);
            }
        }
    }
}

impl Demand {
    fn uses(&self) -> Vec<(Var, Aspect)> {
        match self {
            Self::Holds(condition) => condition.uses(),
            Self::SumAtMost(term, limit) => [term.uses(), limit.uses()].concat(),
        }
    }
}

/// The variable that an item gives a value, and what that is.
fn field_of(kind: &Kind) -> Option<(Var, Shape)> {
    Some(match kind {
        Kind::Number(var, _) | Kind::Let(var, _) => (*var, Shape::Number),
        Kind::Text(var, ..) | Kind::Pattern(var, _) => (*var, Shape::Text),
        Kind::Array(array) => (array.var, Shape::Array),
        _ => return None,
    })
}

fn collect_fields(block: &Block, fields: &mut Vec<(Var, Shape)>) {
    for item in block {
        fields.extend(field_of(&item.kind));
        if let Kind::Repeat(repeat) = &item.kind {
            fields.extend(repeat.index.map(|index| (index, Shape::Number)));
            repeat.bodies.iter().for_each(|body| collect_fields(body, fields));
        }
    }
}

/// Puts one condition wherever the last of its names gets a value.
struct Placer<'a> {
    variables: &'a mut Vec<Variable>,
    condition: Condition,
    places: usize,
}

impl Placer<'_> {
    /// `ends_at` is where the block holds an edge's ends, whose range a graph's generator ignores.
    fn within(&mut self, block: &mut Block, known: &mut Vec<Var>, ends_at: Option<usize>) {
        let mut due = Vec::new();
        for (place, mut item) in std::mem::take(block).into_iter().enumerate() {
            if let Kind::Repeat(repeat) = &mut item.kind {
                self.within_repeat(repeat, known);
            }

            if let Some((var, _)) = field_of(&item.kind) {
                known.push(var);
                if let Demand::Holds(condition) = &self.condition.demand
                    && let Some(condition) = self.bound(&condition.clone(), known)
                    && condition.mentions(var)
                {
                    self.places += 1;
                    let is_end = ends_at.is_some_and(|first| (first..first + 2).contains(&place));
                    if !is_end && tighten(&mut item.kind, &condition) {
                        // An equation tightens both ends of a range.
                        let addition = format!(", with {}", self.condition.rule);
                        if !item.rule.ends_with(&addition) {
                            item.rule += &addition;
                        }
                    } else {
                        let rule = self.condition.rule.clone();
                        due.push(Item { kind: Kind::Require(condition), rule });
                    }
                }
            }

            let ends_statement = matches!(item.kind, Kind::EndOfLine | Kind::Let(..));
            block.push(item);
            if ends_statement {
                block.append(&mut due);
            }
        }
        block.append(&mut due);
    }

    fn within_repeat(&mut self, repeat: &mut Repeat, known: &mut Vec<Var>) {
        let outside = known.len();
        let has_one_body = repeat.bodies.len() == 1;
        for body in &mut repeat.bodies {
            known.extend(repeat.index);
            self.within(body, known, repeat.graph.as_ref().map(|graph| graph.ends_at));
            if let Demand::SumAtMost(term, limit) = &self.condition.demand
                && let (term, limit) = (term.clone(), limit.clone())
                && let Some(term) = self.bound(&term, known)
                && let Some(limit) = self.bound(&limit, &known[..outside])
                && known[outside..].iter().any(|&var| term.mentions(var))
                && has_one_body
            {
                self.places += 1;
                let allowance = self.variables.len();
                let rule = self.condition.rule.clone();
                self.variables.push(Variable::default());
                repeat.sums.push(Sum { term, limit, allowance, rule });
            }
            known.truncate(outside);
        }
    }

    /// The expression over the variables that are known here, if all its names are.
    fn bound(&mut self, expression: &Expr, known: &[Var]) -> Option<Expr> {
        expression.renamed(&mut |var| {
            let is_namesake =
                |other: &&Var| self.variables[**other].name == self.variables[var].name;
            let namesake = *known.iter().rfind(is_namesake)?;
            self.variables[namesake].keeps_elements |= self.variables[var].keeps_elements;
            Some(namesake)
        })
    }
}

/// Makes a bound on a field part of its range, so that no input is left to chance. Returns whether
/// the condition is such a bound.
fn tighten(kind: &mut Kind, condition: &Expr) -> bool {
    let Expr::Binary(operator @ (Operator::AtMost | Operator::Less), left, right) = condition
    else {
        return false;
    };

    let (var, [lowest, highest], Bounds { low, high }) = match kind {
        Kind::Number(var, bounds) | Kind::Text(var, _, bounds) => {
            (*var, [Aspect::Value; 2], bounds)
        }
        Kind::Array(array) if matches!(array.content, Content::Any | Content::Distinct) => {
            (array.var, [Aspect::Least, Aspect::Greatest], &mut array.bounds)
        }
        _ => return false,
    };
    let gap = i128::from(*operator == Operator::Less);
    if **left == Expr::Of(var, highest) && !right.mentions(var) {
        *high = high.clone().apply(Operator::Min, right.clone().plus(-gap).folded()).folded();
    } else if **right == Expr::Of(var, lowest) && !left.mentions(var) {
        *low = low.clone().apply(Operator::Max, left.clone().plus(gap).folded()).folded();
    } else {
        return false;
    }
    true
}
