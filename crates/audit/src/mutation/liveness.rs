//! Which functions nothing calls, as is most of a contestant's template. It goes by names alone.

use std::collections::{HashMap, HashSet};

use tree_sitter::Node;

use super::walk;

/// The ids of their nodes.
pub(super) fn unused_functions(root: Node, source: &str) -> HashSet<usize> {
    let text = |node: Node| source.get(node.byte_range()).unwrap_or_default();
    let mut unused = HashMap::<&str, Vec<Node>>::new();
    let mut mentioned = vec!["main"];
    let mut pending = vec![root];
    let mut used = HashSet::new();
    while let Some(top) = pending.pop() {
        walk(top, |node| {
            let name = name_of_function(node)
                .map(text)
                .filter(|name| node != top && !name.starts_with("__"));
            if let Some(name) = name.filter(|name| !used.contains(name)) {
                unused.entry(name).or_default().push(node);
                return false;
            }
            if node.child_count() == 0 && node.kind() != "comment" {
                mentioned
                    .extend(text(node).split(|next: char| !next.is_alphanumeric() && next != '_'));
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

/// `None` for an operator, which is called without its name.
fn name_of_function(node: Node) -> Option<Node> {
    if node.kind() != "function_definition" {
        return None;
    }
    let mut name = node;
    while let Some(inner) =
        name.child_by_field_name("declarator").or(name.child_by_field_name("name"))
    {
        name = inner;
    }
    ["identifier", "field_identifier"].contains(&name.kind()).then_some(name)
}
