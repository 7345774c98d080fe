//! The functions and type names that nothing uses, as is most of a contestant's template. It goes by
//! names alone.

use std::collections::{HashMap, HashSet};

use tree_sitter::Node;

use super::walk;

/// The ids of their nodes. What `callers` mention is used.
pub(super) fn unused_definitions(root: Node, source: &str, callers: &str) -> HashSet<usize> {
    let text = |node: Node| source.get(node.byte_range()).unwrap_or_default();
    let mut unused = HashMap::<&str, Vec<Node>>::new();
    let mut mentioned = Vec::from_iter(words(callers).chain(["main"]));
    let mut pending = vec![root];
    let mut used = HashSet::new();
    while let Some(top) = pending.pop() {
        walk(top, |node| {
            let name =
                defined_name(node).map(text).filter(|name| node != top && !name.starts_with("__"));
            if let Some(name) = name.filter(|name| !used.contains(name)) {
                unused.entry(name).or_default().push(node);
                return false;
            }
            if node.child_count() == 0 && node.kind() != "comment" {
                mentioned.extend(words(text(node)));
            }
            true
        });
        for name in mentioned.drain(..) {
            used.insert(name);
            pending.extend(unused.remove(name).unwrap_or_default());
        }
    }
    unused.into_values().flatten().map(|node| node.id()).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|next: char| !next.is_alphanumeric() && next != '_')
}

/// `None` for an operator, which is called without its name.
fn defined_name(node: Node) -> Option<Node> {
    // The library may use a member type, such as `value_type`, without the source naming it.
    let is_type = ["type_definition", "alias_declaration"].contains(&node.kind())
        && node.parent().is_some_and(|parent| parent.kind() == "translation_unit")
        && node.children_by_field_name("declarator", &mut node.walk()).count() <= 1;
    if node.kind() != "function_definition" && !is_type {
        return None;
    }
    let mut name = node;
    while let Some(inner) =
        name.child_by_field_name("declarator").or(name.child_by_field_name("name"))
    {
        name = inner;
    }
    ["identifier", "field_identifier", "type_identifier"].contains(&name.kind()).then_some(name)
}
