//! Texts and expressions as C++ writes them.

use crate::expression::{Aspect, Expr, Operator, Query};

pub(super) fn quoted(text: &[u8]) -> String {
    let spelled = |&byte: &u8| match byte {
        // A question mark could start a trigraph.
        b'"' | b'\\' | b'?' => format!("\\{}", char::from(byte)),
        b' '..=b'~' => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", String::from_iter(text.iter().map(spelled)))
}

pub(super) fn expression(formula: &Expr) -> String {
    match formula.clone().folded() {
        Expr::Constant(value) if value.unsigned_abs() <= i64::MAX as u128 => {
            format!("Int({value})")
        }
        Expr::Constant(value) => format!("wide({}u, {}u)", (value >> 64) as u64, value as u64),
        Expr::Of(var, Aspect::Value) => format!("field[{var}].value"),
        Expr::Of(var, Aspect::Sum) => format!("field[{var}].sum()"),
        Expr::Of(var, Aspect::Least) => format!("field[{var}].least()"),
        Expr::Of(var, Aspect::Greatest) => format!("field[{var}].greatest()"),
        Expr::Elements(var, Query::At, place) => format!("field[{var}].at({})", expression(&place)),
        Expr::Elements(var, Query::Count, value) => {
            format!("field[{var}].count({})", expression(&value))
        }
        Expr::Abs(inner) => format!("magnitude({})", expression(&inner)),
        Expr::Binary(operator, left, right) => {
            binary(operator, &expression(&left), &expression(&right))
        }
    }
}

fn binary(operator: Operator, left: &str, right: &str) -> String {
    let call = |function: &str| format!("{function}({left}, {right})");
    let infix = |sign: &str| format!("Int({left} {sign} {right})");
    match operator {
        Operator::Add => call("add"),
        Operator::Subtract => call("subtract"),
        Operator::Multiply => call("multiply"),
        Operator::Divide => call("divide"),
        Operator::Remainder => call("rest"),
        Operator::Power => call("power"),
        Operator::Min => call("least"),
        Operator::Max => call("greatest"),
        Operator::Less => infix("<"),
        Operator::AtMost => infix("<="),
        Operator::Equal => infix("=="),
        Operator::Unequal => infix("!="),
        Operator::And => infix("&&"),
        Operator::Or => infix("||"),
    }
}
