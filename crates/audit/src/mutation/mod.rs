//! The small slips that a solution is given, one at a time.

mod cpp;
mod liveness;
mod python;
pub(crate) mod schema;

use std::collections::HashSet;
use std::ops::Range;

use tree_sitter::{Node, Parser};

/// Longer constants are lowered tenfold, as an array or an infinity that is too small would be.
const LARGE_CONSTANT: f64 = 1000.0;
const LOOPS: [&str; 4] = ["while_statement", "for_statement", "for_range_loop", "do_statement"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    /// C++, and C.
    Cpp,
    Python,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// Such as `<` for `<=`.
    Comparison,
    /// A loop's or a comparison's bound is off by one.
    Bound,
    Constant,
    NarrowerType,
    DroppedStatement,
    /// Such as `-` for `+`, `or` for `and`, or `min` for `max`.
    Operator,
    /// A `while` is an `if`.
    SinglePass,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mutation {
    pub kind: Kind,
    /// The line that it starts on, from 1.
    pub line: usize,
    span: Range<usize>,
    replacement: String,
    host: Option<schema::Host>,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Comparison => "comparison",
            Self::Bound => "bound",
            Self::Constant => "constant",
            Self::NarrowerType => "narrower type",
            Self::DroppedStatement => "dropped statement",
            Self::Operator => "operator",
            Self::SinglePass => "single pass",
        }
    }
}

impl Mutation {
    /// The source that it was made for, changed. A text in which it has no place stays as it is.
    pub fn apply(&self, source: &str) -> String {
        let around = source.get(..self.span.start).zip(source.get(self.span.end..));
        around.map_or(source.to_owned(), |(before, after)| {
            [before, &self.replacement, after].concat()
        })
    }
}

/// All the mutations of a source, in its order. Unused functions and type names, assertions
/// and debugging output have none. Some may not compile. `callers` is the text of what else may
/// call its functions, such as a grader.
pub fn mutations(source: &str, syntax: Syntax, callers: &str) -> Vec<Mutation> {
    let mut parser = Parser::new();
    let grammar = match syntax {
        Syntax::Cpp => tree_sitter_cpp::LANGUAGE,
        Syntax::Python => tree_sitter_python::LANGUAGE,
    };
    let tree = parser.set_language(&grammar.into()).ok().and_then(|()| parser.parse(source, None));
    let Some(tree) = tree else { return Vec::new() };

    let unused = liveness::unused_definitions(tree.root_node(), source, callers);
    let mut editor = Editor { source, mutations: Vec::new() };
    walk(tree.root_node(), |node| {
        !unused.contains(&node.id())
            && match syntax {
                Syntax::Cpp => cpp::visit(node, &mut editor),
                Syntax::Python => python::visit(node, &mut editor),
            }
    });

    let mut seen = HashSet::new();
    editor.mutations.retain(|one| seen.insert((one.span.clone(), one.replacement.clone())));
    editor.mutations.sort_by_key(|one| one.span.start);
    if syntax == Syntax::Cpp {
        for one in &mut editor.mutations {
            one.host = schema::host_of(tree.root_node(), source, &one.span);
        }
    }
    editor.mutations
}

/// Visits a node and, where `visit` says so, those within it. It needs no stack, however deep they lie.
fn walk<'t>(top: Node<'t>, mut visit: impl FnMut(Node<'t>) -> bool) {
    let mut cursor = top.walk();
    loop {
        if visit(cursor.node()) && cursor.goto_first_child() {
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return;
            }
        }
    }
}

/// Collects the mutations, and has those that all languages share.
struct Editor<'s> {
    source: &'s str,
    mutations: Vec<Mutation>,
}

impl<'s> Editor<'s> {
    fn text(&self, node: Node) -> &'s str {
        self.source.get(node.byte_range()).unwrap_or_default()
    }

    fn replace(&mut self, kind: Kind, node: Node, replacement: impl Into<String>) {
        let span = node.byte_range();
        let line = node.start_position().row + 1;
        self.mutations.push(Mutation {
            kind,
            line,
            span,
            replacement: replacement.into(),
            host: None,
        });
    }

    fn append(&mut self, kind: Kind, node: Node, suffix: &str) {
        let end = node.end_byte();
        let line = node.end_position().row + 1;
        let replacement = suffix.to_owned();
        self.mutations.push(Mutation { kind, line, span: end..end, replacement, host: None });
    }

    fn operator(&mut self, operator: Node, right: Option<Node>) {
        let (kind, others): (_, &[&str]) = match self.text(operator) {
            "<" => (Kind::Comparison, &["<="]),
            "<=" => (Kind::Comparison, &["<"]),
            ">" => (Kind::Comparison, &[">="]),
            ">=" => (Kind::Comparison, &[">"]),
            "==" => (Kind::Comparison, &["<=", ">="]),
            "!=" => (Kind::Comparison, &["<", ">"]),
            "+" => (Kind::Operator, &["-"]),
            "-" => (Kind::Operator, &["+"]),
            "+=" | "|=" => (Kind::Operator, &["="]),
            "&&" => (Kind::Operator, &["||"]),
            "||" => (Kind::Operator, &["&&"]),
            "and" => (Kind::Operator, &["or"]),
            "or" => (Kind::Operator, &["and"]),
            _ => return,
        };

        others.iter().for_each(|other| self.replace(kind, operator, *other));
        // The other direction is the changed comparison, and a constant has its own mutations.
        let step = match self.text(operator) {
            "<" | ">=" => " - 1",
            "<=" | ">" => " + 1",
            _ => return,
        };
        let is_constant =
            |node: &Node| ["number_literal", "integer", "float"].contains(&node.kind());
        match right.filter(|right| !is_constant(right)) {
            // A shift binds less tightly than the step.
            Some(right) if self.text(right).contains(['<', '>']) => {
                self.replace(Kind::Bound, right, format!("({}){step}", self.text(right)));
            }
            Some(right) => self.append(Kind::Bound, right, step),
            None => {}
        }
    }

    /// `if` for `while`. A loop that can be left from within would not compile so.
    fn loop_once(&mut self, statement: Node) {
        let mut jumps = false;
        walk(statement, |node| {
            jumps |= ["break_statement", "continue_statement"].contains(&node.kind());
            !jumps && (node == statement || !LOOPS.contains(&node.kind()))
        });
        if !jumps && let Some(keyword) = statement.child(0) {
            self.replace(Kind::SinglePass, keyword, "if");
        }
    }

    fn call(&mut self, call: Node) {
        let Some(function) = call.child_by_field_name("function") else { return };
        match self.text(function) {
            "min" => self.replace(Kind::Operator, function, "max"),
            "max" => self.replace(Kind::Operator, function, "min"),
            _ => {}
        }
    }

    fn number(&mut self, node: Node) {
        let text = self.text(node).replace(['\'', '_'], "");
        let digits = text.trim_end_matches(['u', 'U', 'l', 'L', 'f', 'F']);
        let suffix = &text[digits.len()..];
        let others = match (digits.parse::<i128>(), digits.parse::<f64>()) {
            // A round one may be a bound of the problem.
            (Ok(whole), _) if whole % LARGE_CONSTANT as i128 == 0 && whole > 0 => {
                vec![(whole / 10).to_string(), (whole - 1).to_string()]
            }
            (Ok(whole), _) if whole.unsigned_abs() >= LARGE_CONSTANT as u128 => {
                vec![(whole / 10).to_string()]
            }
            (Ok(0), _) => vec!["1".to_owned()],
            (Ok(whole), _) => vec![(whole + 1).to_string(), (whole - 1).to_string()],
            (_, Ok(real)) if real.abs() >= LARGE_CONSTANT => vec![format!("{:e}", real / 10.0)],
            (_, Ok(real)) if real != 0.0 && real.abs() < 1e-3 => {
                vec![format!("{:.0e}", real * 1000.0)]
            }
            _ => Vec::new(),
        };
        for other in others {
            self.replace(Kind::Constant, node, other + suffix);
        }
        if suffix.eq_ignore_ascii_case("ll") {
            self.replace(Kind::NarrowerType, node, digits);
        }
    }

    fn starts_with_any(&self, node: Node, words: &[&str]) -> bool {
        let text = self.text(node);
        let text = text.strip_prefix("std::").unwrap_or(text);
        let is_whole =
            |rest: &str| !rest.starts_with(|next: char| next.is_alphanumeric() || next == '_');
        words.iter().any(|word| text.strip_prefix(word).is_some_and(is_whole))
    }
}
