//! The mutations of C and C++.

use tree_sitter::Node;

use super::{Editor, Kind};

/// Statements that no verdict depends on.
const WITHOUT_EFFECT: [&str; 10] = [
    "assert",
    "cerr",
    "clog",
    "ios",
    "ios_base",
    "cin.tie",
    "cout.tie",
    "cin.sync_with_stdio",
    "cin.exceptions",
    "debug",
];
/// Without one of these, a program fails on any test.
const READING: [&str; 2] = ["cin", "scanf"];
const WIDE_INTEGERS: [&str; 9] =
    ["long long", "long long int", "long", "long int", "int64_t", "ll", "LL", "i64", "lint"];
const WIDE_UNSIGNED: [&str; 4] = ["unsigned long long", "uint64_t", "ull", "u64"];

/// Returns whether what lies within the node is to be visited.
pub(super) fn visit(node: Node, editor: &mut Editor) -> bool {
    let field = |name: &str| node.child_by_field_name(name);
    match node.kind() {
        "preproc_if"
        | "preproc_ifdef"
        | "static_assert_declaration"
        | "template_parameter_list" => return false,
        "expression_statement" if editor.starts_with_any(node, &WITHOUT_EFFECT) => return false,
        "expression_statement"
            if editor.starts_with_any(node, &READING) || editor.text(node) == ";" => {}
        "return_statement"
            if editor.text(node) == "return 0;" && node.next_named_sibling().is_none() =>
        {
            return false;
        }
        "expression_statement" | "break_statement" | "continue_statement" => {
            editor.replace(Kind::DroppedStatement, node, ";");
        }
        "if_statement" if field("alternative").is_none() && ends_early(node) => {
            editor.replace(Kind::DroppedStatement, node, ";");
        }
        "binary_expression" | "assignment_expression" => {
            if let Some(operator) = field("operator") {
                editor.operator(operator, field("right"));
            }
        }
        "call_expression" => editor.call(node),
        "while_statement" => editor.loop_once(node),
        "number_literal" => editor.number(node),
        "sized_type_specifier" | "primitive_type" | "type_identifier" | "preproc_arg" => {
            if let Some(narrower) = narrower(editor.text(node).trim()) {
                editor.replace(Kind::NarrowerType, node, narrower);
            }
            return false;
        }
        _ => {}
    }
    true
}

/// Whether an `if` is a special case that returns, and so has no one statement to drop.
fn ends_early(statement: Node) -> bool {
    let Some(body) = statement.child_by_field_name("consequence") else { return false };
    let mut cursor = body.walk();
    let mut last = body;
    if body.kind() == "compound_statement" {
        last = body.named_children(&mut cursor).last().unwrap_or(body);
    }
    last.kind() == "return_statement"
}

fn narrower(name: &str) -> Option<&'static str> {
    Some(match name {
        "__int128" | "__int128_t" => "long long",
        "long double" | "ld" => "double",
        "double" => "float",
        _ if WIDE_INTEGERS.contains(&name) => "int",
        _ if WIDE_UNSIGNED.contains(&name) => "unsigned",
        _ => return None,
    })
}
