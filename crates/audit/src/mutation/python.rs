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
        "return_statement"
            if node
                .parent()
                .and_then(|block| block.parent())
                .is_some_and(|parent| parent.kind() == "if_statement") =>
        {
            editor.replace(Kind::DroppedStatement, node, "pass");
        }
        "comparison_operator" => {
            for operator in node.children_by_field_name("operators", &mut node.walk()) {
                editor.operator(operator, operator.next_named_sibling());
            }
        }
        "binary_operator" | "boolean_operator" | "augmented_assignment" => {
            field("operator").into_iter().for_each(|operator| editor.operator(operator, None));
            if let (Some(left), Some(operator), Some(right)) =
                (field("left"), field("operator"), field("right"))
                && editor.text(operator) == "//"
            {
                let through_float = format!("int({} / {})", editor.text(left), editor.text(right));
                editor.replace(Kind::NarrowerType, node, through_float);
            }
        }
        "call" => {
            let Some(function) = field("function") else { return true };
            editor.call(function);
            if let (Some(arguments), "range") = (field("arguments"), editor.text(function)) {
                range_end(arguments).into_iter().for_each(|end| {
                    editor.append(Kind::Bound, end, " - 1");
                    editor.append(Kind::Bound, end, " + 1");
                });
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
    let is_within_branch = statement
        .parent()
        .and_then(|block| block.parent())
        .is_some_and(|parent| parent.kind() != "function_definition");
    let sets_name = first.kind() == "assignment"
        && first.child_by_field_name("left").is_some_and(|left| left.kind() != "subscript");
    first.kind() != "string" && (!sets_name || is_within_branch)
}

fn range_end(arguments: Node) -> Option<Node> {
    arguments.named_child(1).or(arguments.named_child(0))
}
