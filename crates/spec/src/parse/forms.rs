//! Conditions on the form of a list or a tree, such as `sorted(a)` and `path`.

use super::Parser;
use super::cursor::Parsed;
use crate::expression::{Expr, Var};
use crate::model::{Array, Block, Content, Graph, Kind, Order, Series, TreeShape, Variable};

#[derive(Clone, Copy)]
enum Form {
    Ordered(Order),
    Distinct,
    Tree(TreeShape),
}

const FORMS: [(&str, Form); 5] = [
    ("sorted", Form::Ordered(Order::Rising)),
    ("descending", Form::Ordered(Order::Falling)),
    ("distinct", Form::Distinct),
    ("path", Form::Tree(TreeShape::Path)),
    ("star", Form::Tree(TreeShape::Star)),
];

pub(super) struct FormCondition {
    form: Form,
    /// `None` stands for every tree.
    name: Option<String>,
}

/// Why a field cannot take a form.
type Refusal = &'static str;

impl Parser<'_> {
    /// `None` if something else comes next.
    pub(super) fn form_condition(&mut self) -> Parsed<Option<FormCondition>> {
        let mut ahead = self.cursor;
        let Some(word) = ahead.name() else { return Ok(None) };
        let is_field = self.lookup(word, ahead).is_ok();
        if is_field
            && let Some(meant) = ahead.mark().name().filter(|next| form_called(next).is_some())
        {
            return self.cursor.error(format!("write this as `{meant}({word})`"));
        }
        let Some(form) = form_called(word) else { return Ok(None) };

        let mut name = None;
        if ahead.eat("(") {
            let mut place = ahead.mark();
            let Some(field) = ahead.name() else {
                return place.error(format!("expected a name, as in `{word}(a)`"));
            };
            self.lookup(field, place)?;
            ahead.expect(")", &format!("{word}({field})"))?;
            name = Some(field.to_owned());
        } else if is_field {
            return Ok(None);
        } else if !matches!(form, Form::Tree(_)) {
            return self.cursor.error(format!("name the list, as in `{word}(a)`"));
        }
        self.cursor = ahead;
        Ok(Some(FormCondition { form, name }))
    }
}

fn form_called(word: &str) -> Option<Form> {
    FORMS.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|(_, form)| *form)
}

impl FormCondition {
    /// Gives the form to every field that is meant. `rule` is the condition as it is written.
    pub(super) fn impose(
        &self,
        block: &mut Block,
        variables: &mut Vec<Variable>,
        rule: &str,
    ) -> Result<(), Refusal> {
        match (self.within(block, variables, rule, false)?, self.form) {
            (true, _) => Ok(()),
            (false, Form::Tree(_)) => {
                Err("this needs a `tree`, a `graph` or an array of `parents`")
            }
            (false, _) => Err("this needs an array, or a field within a `repeat`"),
        }
    }

    /// Returns whether any field was meant.
    fn within(
        &self,
        block: &mut Block,
        variables: &mut Vec<Variable>,
        rule: &str,
        is_repeated: bool,
    ) -> Result<bool, Refusal> {
        let mut has_place = false;
        for item in block {
            let declared = item.kind.declared().filter(|&var| self.means(var, variables));
            let is_meant = match (&mut item.kind, self.form, declared) {
                (Kind::Repeat(repeat), form, _) => {
                    let ends = repeat
                        .graph
                        .as_ref()
                        .map_or(0..0, |graph| graph.ends_at..graph.ends_at + 2);
                    let mut ends =
                        repeat.bodies[0][ends].iter().filter_map(|end| end.kind.declared());
                    let means_end = ends.any(|var| self.means(var, variables));
                    for body in &mut repeat.bodies {
                        has_place |= self.within(body, variables, rule, true)?;
                    }
                    match (&mut repeat.graph, form) {
                        (Some(graph), Form::Tree(shape)) if means_end => {
                            shape_graph(graph, shape).map(|()| true)?
                        }
                        _ if means_end => return Err("the ends of edges have no order"),
                        _ => false,
                    }
                }
                (Kind::Array(array), Form::Tree(shape), Some(_)) => {
                    shape_parents(array, shape, variables)
                }
                (Kind::Array(array), _, Some(_)) => self.order_array(array).map(|()| true)?,
                (_, Form::Ordered(_) | Form::Distinct, Some(var)) if is_repeated => {
                    let series = variables[var].series.unwrap_or(Series::ANY);
                    variables[var].series = Some(self.narrowed(series)?);
                    true
                }
                _ => false,
            };
            if is_meant {
                item.rule += &format!(", with {rule}");
                has_place = true;
            }
        }
        Ok(has_place)
    }

    fn means(&self, var: Var, variables: &[Variable]) -> bool {
        self.name.as_ref().is_none_or(|name| variables[var].name == *name)
    }

    fn narrowed(&self, series: Series) -> Result<Series, Refusal> {
        match self.form {
            Form::Ordered(order) if ![Order::Any, order].contains(&series.order) => {
                Err("these values are already in the opposite order")
            }
            Form::Ordered(order) => Ok(Series { order, ..series }),
            _ => Ok(Series { distinct: true, ..series }),
        }
    }

    fn order_array(&self, array: &mut Array) -> Result<(), Refusal> {
        if array.content == Content::Parents {
            return Err("an array of `parents` may be a `path` or a `star`, and has no order");
        }
        let series = self.narrowed(array.series())?;
        array.order = series.order;
        if series.distinct && array.content == Content::Any {
            array.content = Content::Distinct;
        }
        Ok(())
    }
}

fn shape_graph(graph: &mut Graph, shape: TreeShape) -> Result<(), Refusal> {
    if graph.directed {
        return Err("a directed graph cannot be a `path` or a `star`");
    }
    if graph.shape.replace(shape).is_some_and(|earlier| earlier != shape) {
        return Err("a tree cannot be both a `path` and a `star`");
    }
    graph.loopless = true;
    graph.no_repeats = true;
    graph.connected = true;
    graph.acyclic = true;
    Ok(())
}

/// The path starts at the root, and the star has that for its centre. Returns whether these are parents.
fn shape_parents(array: &mut Array, shape: TreeShape, variables: &mut Vec<Variable>) -> bool {
    if array.content != Content::Parents {
        return false;
    }
    if shape == TreeShape::Path {
        let index = *array.index.get_or_insert(variables.len());
        variables.resize(variables.len().max(index + 1), Variable::default());
        let from_root = Expr::value_of(index).plus(-1);
        array.bounds.low =
            array.bounds.low.clone().apply(crate::expression::Operator::Add, from_root);
    }
    array.bounds.high = array.bounds.low.clone();
    array.content = Content::Any;
    true
}
