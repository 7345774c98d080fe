//! The mutations of Python.

use tree_sitter::Node;

use super::{Editor, Kind};

/// Returns whether what lies within the node is to be visited.
pub(super) fn visit(node: Node, editor: &mut Editor) -> bool {
    let field = |name: &str| node.child_by_field_name(name);
    match node.kind() {
        "assert_statement" | "type" | "decorator" => return false,
        "comparison_operator" if editor.starts_with_any(node, &["__name__"]) => return false,
        "expression_statement" if editor.text(node).contains("stderr") => return false,
        "expression_statement" if !may_be_dropped(node) => {}
        "expression_statement" | "break_statement" | "continue_statement" => {
            editor.replace(Kind::DroppedStatement, node, "pass");
        }
        "return_statement" if kind_of_owner(node) == Some("if_statement") => {
            editor.replace(Kind::DroppedStatement, node, "pass");
        }
        "comparison_operator" => {
            for operator in node.children_by_field_name("operators", &mut node.walk()) {
                editor.operator(operator, operator.next_named_sibling());
            }
        }
        "binary_operator" | "boolean_operator" | "augmented_assignment" => {
            let Some(operator) = field("operator") else { return true };
            editor.operator(operator, None);
            if editor.text(operator) == "//"
                && let Some((left, right)) = field("left").zip(field("right"))
            {
                let through_float = format!("int({} / {})", editor.text(left), editor.text(right));
                editor.replace(Kind::NarrowerType, node, through_float);
            }
        }
        "call" => {
            editor.call(node);
            if field("function").is_some_and(|function| editor.text(function) == "range")
                && let Some(arguments) = field("arguments")
                && let Some(end) = arguments.named_child(1).or(arguments.named_child(0))
            {
                editor.append(Kind::Bound, end, " - 1");
                editor.append(Kind::Bound, end, " + 1");
            }
        }
        "while_statement" => editor.loop_once(node),
        "integer" | "float" => editor.number(node),
        _ => {}
    }
    true
}

/// A documentation string does nothing, and without a name's first value a program fails on any test.
fn may_be_dropped(statement: Node) -> bool {
    let Some(first) = statement.named_child(0) else { return false };
    let is_within_branch =
        kind_of_owner(statement).is_some_and(|kind| kind != "function_definition");
    let sets_name = first.kind() == "assignment"
        && first.child_by_field_name("left").is_some_and(|left| left.kind() != "subscript");
    first.kind() != "string" && (!sets_name || is_within_branch)
}

/// Of the statement or definition in whose block it lies.
fn kind_of_owner(statement: Node<'_>) -> Option<&str> {
    Some(statement.parent()?.parent()?.kind())
}
