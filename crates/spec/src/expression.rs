//! Checked arithmetic over the values read so far. Decimals are integers here, scaled by the parser.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::rc::Rc;

/// An index into [`crate::Spec::variables`].
pub type Var = usize;

/// What an expression can know of a variable.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Aspect {
    /// A number's value, or the length of a string or an array.
    Value,
    Sum,
    Least,
    Greatest,
}

/// What an expression can ask of the elements of an array or the characters of a string.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Query {
    /// The one at a place, from 1.
    At,
    /// How many have a value.
    Count,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
    Less,
    AtMost,
    Equal,
    Unequal,
    And,
    Or,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Expr {
    Constant(i128),
    Of(Var, Aspect),
    Elements(Var, Query, Box<Expr>),
    Abs(Box<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
}

/// The latest value of each variable. `None` where it is unset or overflowed.
#[derive(Debug, Clone)]
pub struct Scope {
    aspects: Vec<[Option<i128>; 4]>,
    elements: Vec<(Var, Rc<Elements>)>,
}

#[derive(Debug)]
struct Elements {
    values: Vec<i128>,
    /// So that a `count` in every record does not read the array each time.
    counts: OnceCell<HashMap<i128, i128>>,
}

impl Elements {
    fn answer(&self, query: Query, argument: i128) -> Option<i128> {
        match query {
            Query::At => self.values.get(usize::try_from(argument).ok()?.checked_sub(1)?).copied(),
            Query::Count => {
                let counts = self.counts.get_or_init(|| {
                    let mut counts = HashMap::new();
                    self.values.iter().for_each(|&value| *counts.entry(value).or_default() += 1);
                    counts
                });
                Some(counts.get(&argument).copied().unwrap_or(0))
            }
        }
    }
}

/// The values of some variables, to go back to.
pub struct Saved(Vec<(Var, Option<i128>)>);

impl Scope {
    pub fn new(variables: usize) -> Self {
        Self { aspects: vec![[None; 4]; variables], elements: Vec::new() }
    }

    pub fn set(&mut self, var: Var, value: i128) {
        self.aspects[var][Aspect::Value as usize] = Some(value);
    }

    /// Sets a loop's index, if it has one, for the element or record at `place` from 0.
    pub fn set_index(&mut self, index: Option<Var>, place: usize) {
        if let Some(var) = index {
            self.set(var, place as i128 + 1);
        }
    }

    pub(crate) fn keep_elements(&mut self, var: Var, values: Vec<i128>) {
        self.elements.retain(|(array, _)| *array != var);
        self.elements.push((var, Rc::new(Elements { values, counts: OnceCell::new() })));
    }

    pub fn save(&self, vars: &[Var]) -> Saved {
        Saved(vars.iter().map(|&var| (var, self.aspects[var][Aspect::Value as usize])).collect())
    }

    pub fn restore(&mut self, saved: &Saved) {
        for &(var, value) in &saved.0 {
            self.aspects[var][Aspect::Value as usize] = value;
        }
    }

    pub fn set_array(&mut self, var: Var, values: &[i128]) {
        let sum = values.iter().try_fold(0i128, |sum, &value| sum.checked_add(value));
        let [least, greatest] =
            [values.iter().min(), values.iter().max()].map(|end| Some(end.copied().unwrap_or(0)));
        self.aspects[var] = [Some(values.len() as i128), sum, least, greatest];
    }
}

impl Expr {
    pub fn value_of(var: Var) -> Self {
        Self::Of(var, Aspect::Value)
    }

    pub fn apply(self, operator: Operator, right: Self) -> Self {
        Self::Binary(operator, Box::new(self), Box::new(right))
    }

    pub(crate) fn plus(self, constant: i128) -> Self {
        self.apply(Operator::Add, Self::Constant(constant))
    }

    /// As a constant, if it is one.
    pub(crate) fn folded(self) -> Self {
        self.evaluate(&Scope::new(0)).map_or(self, Self::Constant)
    }

    /// `None` on overflow, division by zero or an index out of range. Conditions are 1 or 0.
    pub fn evaluate(&self, scope: &Scope) -> Option<i128> {
        let (operator, left, right) = match self {
            Self::Constant(value) => return Some(*value),
            Self::Of(var, aspect) => return scope.aspects.get(*var)?[*aspect as usize],
            Self::Elements(var, query, argument) => {
                let (_, elements) = scope.elements.iter().find(|(array, _)| array == var)?;
                return elements.answer(*query, argument.evaluate(scope)?);
            }
            Self::Abs(inner) => return inner.evaluate(scope)?.checked_abs(),
            Self::Binary(operator, left, right) => (operator, left.evaluate(scope)?, right),
        };
        let right = match (operator, left != 0) {
            (Operator::And, false) => return Some(0),
            (Operator::Or, true) => return Some(1),
            _ => right.evaluate(scope)?,
        };

        match operator {
            Operator::Add => left.checked_add(right),
            Operator::Subtract => left.checked_sub(right),
            Operator::Multiply => left.checked_mul(right),
            Operator::Divide => left.checked_div_euclid(right),
            Operator::Remainder => left.checked_rem_euclid(right),
            Operator::Power => left.checked_pow(right.try_into().ok()?),
            Operator::Min => Some(left.min(right)),
            Operator::Max => Some(left.max(right)),
            Operator::Less => Some((left < right).into()),
            Operator::AtMost => Some((left <= right).into()),
            Operator::Equal => Some((left == right).into()),
            Operator::Unequal => Some((left != right).into()),
            Operator::And | Operator::Or => Some((right != 0).into()),
        }
    }

    pub fn holds(&self, scope: &Scope) -> bool {
        self.evaluate(scope).is_some_and(|truth| truth != 0)
    }

    /// The number of things that this counts, if it can be one.
    pub fn count(&self, scope: &Scope) -> Option<usize> {
        self.evaluate(scope)?.try_into().ok()
    }

    /// Every use of a variable, in order. A use of its elements counts as one of their sum.
    pub fn uses(&self) -> Vec<(Var, Aspect)> {
        match self {
            Self::Constant(_) => Vec::new(),
            Self::Of(var, aspect) => vec![(*var, *aspect)],
            Self::Elements(var, _, argument) => {
                [argument.uses(), vec![(*var, Aspect::Sum)]].concat()
            }
            Self::Abs(inner) => inner.uses(),
            Self::Binary(_, left, right) => [left.uses(), right.uses()].concat(),
        }
    }

    /// Its operands and operators.
    pub fn size(&self) -> usize {
        match self {
            Self::Constant(_) | Self::Of(..) => 1,
            Self::Elements(_, _, inner) | Self::Abs(inner) => 1 + inner.size(),
            Self::Binary(_, left, right) => 1 + left.size() + right.size(),
        }
    }

    pub fn mentions(&self, var: Var) -> bool {
        match self {
            Self::Constant(_) => false,
            Self::Of(used, _) => *used == var,
            Self::Elements(array, _, argument) => *array == var || argument.mentions(var),
            Self::Abs(inner) => inner.mentions(var),
            Self::Binary(_, left, right) => left.mentions(var) || right.mentions(var),
        }
    }

    pub(crate) fn substitute(&self, var: Var, value: &Self) -> Self {
        match self {
            Self::Of(used, _) if *used == var => value.clone(),
            Self::Constant(_) | Self::Of(..) => self.clone(),
            Self::Elements(array, query, argument) => {
                Self::Elements(*array, *query, Box::new(argument.substitute(var, value)))
            }
            Self::Abs(inner) => Self::Abs(Box::new(inner.substitute(var, value))),
            Self::Binary(operator, left, right) => {
                left.substitute(var, value).apply(*operator, right.substitute(var, value))
            }
        }
    }

    /// The same over other variables. `None` if `rename` has none for one.
    pub(crate) fn renamed(&self, rename: &mut impl FnMut(Var) -> Option<Var>) -> Option<Self> {
        Some(match self {
            Self::Constant(_) => self.clone(),
            Self::Of(var, aspect) => Self::Of(rename(*var)?, *aspect),
            Self::Elements(var, query, argument) => {
                Self::Elements(rename(*var)?, *query, argument.renamed(rename)?.into())
            }
            Self::Abs(inner) => Self::Abs(inner.renamed(rename)?.into()),
            Self::Binary(operator, left, right) => {
                left.renamed(rename)?.apply(*operator, right.renamed(rename)?)
            }
        })
    }

    /// `(slope, offset)` if this is a rising straight line in `var` alone, such as `2*n-1`.
    pub fn line_in(&self, var: Var) -> Option<(usize, i128)> {
        let mut scope = Scope::new(var + 1);
        let mut at = |value| {
            scope.set(var, value);
            self.evaluate(&scope)
        };
        let offset = at(0)?;
        let slope = at(1)?.checked_sub(at(0)?)?;
        (slope > 0 && at(7)? == offset.checked_add(slope.checked_mul(7)?)?)
            .then_some((slope.try_into().ok()?, offset))
    }
}
