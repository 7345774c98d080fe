//! Parsing the statements that describe several lines: `repeat`, `grid`, `tree` and `graph`.

use super::cursor::{Cursor, Parsed};
use super::{Braces, Parser, Shape, end_of_line};
use crate::expression::{Aspect, Expr};
use crate::model::{Block, Bounds, Graph, Grid, Item, Key, Kind, Repeat, Sum};

/// What holds again after a `}`.
struct Outside {
    names: usize,
    braces: Option<Braces>,
    first_in_braces: usize,
}

impl Parser<'_> {
    /// A tally for it may be added to `block`.
    pub(super) fn repeat(&mut self, block: &mut Block) -> Parsed<Kind> {
        let mut ahead = self.cursor;
        if ahead.keyword("until") && self.lookup("until", ahead).is_err() {
            return self.cursor.error(
                "give the range of the count and then the last line, as in `repeat 1..100 { n: 1..9 }; 0`; \
                 without that line it goes to the end of the input",
            );
        }

        let length = self.length()?;
        let count = self.count_of(length, block, "");
        let outer = self.enter();
        let mut index = None;
        let mut distinct = false;
        loop {
            if index.is_none() && self.cursor.keyword("as") {
                let place = self.cursor.mark();
                let name = self.cursor.name();
                index = Some(self.loop_index(name, place)?);
            } else if self.cursor.keyword("distinct") {
                self.is_extended = true;
                distinct = true;
            } else {
                break;
            }
        }

        // A sum names what the body declares, so it is read after the body.
        let mut pending = Vec::new();
        while self.cursor.eat(",") {
            pending.push((self.cursor.mark(), self.hidden_variable()));
            let mut depth = 0;
            while let Some(next) = self
                .cursor
                .rest()
                .chars()
                .next()
                .filter(|&next| !"{\n".contains(next) && (next != ',' || depth > 0))
            {
                depth += i32::from(next == '(') - i32::from(next == ')');
                self.cursor.offset += next.len_utf8();
            }
        }

        self.open("repeat t { n: 1..9 }")?;
        let is_choice = self.cursor.rest().starts_with('|');
        let bodies = if is_choice { self.alternatives()? } else { vec![self.block()?] };
        let after_body = self.cursor;
        let mut sums = Vec::new();
        let mut keys = Vec::new();
        for (mut start, allowance) in pending {
            self.cursor = start;
            if self.cursor.keyword("distinct") {
                keys.push(self.key(start)?);
                continue;
            }
            if !self.cursor.keyword("sum") {
                return start.error("expected a bound on a sum, as in `repeat t, sum n <= 2e5 {`");
            }

            let term = self.value()?;
            self.cursor.expect("<=", "sum n <= 2e5")?;
            let limit = self.value()?;
            if !self.cursor.rest().starts_with([',', '{', '\n']) {
                return self.cursor.error("expected `{` after the sum's bound");
            }

            let is_inner = |(var, _): &(usize, Aspect)| *var > allowance;
            let changes = |&(var, _): &(usize, Aspect)| {
                index == Some(var) || bodies.iter().flatten().any(|item| item.kind.assigns(var))
            };
            let limit_uses = limit.expr.uses();
            if limit_uses.iter().any(|used| is_inner(used) || changes(used))
                || !term.expr.uses().iter().any(is_inner)
            {
                return start.error(
                    "a sum adds up values from inside the braces, and its bound comes from outside",
                );
            }

            let decimals = term.decimals.max(limit.decimals);
            sums.push(Sum {
                term: term.at(decimals),
                limit: limit.at(decimals),
                allowance,
                rule: self.cursor.since(start),
            });
        }

        self.cursor = after_body;
        self.close(outer)?;
        Ok(Kind::Repeat(Repeat { sums, index, distinct, keys, ..Repeat::new(count, bodies) }))
    }

    /// What follows `, distinct`.
    fn key(&mut self, mut start: Cursor) -> Parsed<Key> {
        self.is_extended = true;
        let is_pooled = !self.cursor.eat("(");
        let mut parts = vec![self.value()?.expr];
        while if is_pooled { self.cursor.keyword("and") } else { self.cursor.eat(",") } {
            parts.push(self.value()?.expr);
        }
        if !(is_pooled || self.cursor.eat(")")) || !self.cursor.rest().starts_with([',', '{', '\n'])
        {
            return start.error("write `distinct (x, y)` for pairs that differ, or `distinct x and y` for values that do");
        }
        Ok(Key { parts, is_pooled, rule: self.cursor.since(start) })
    }

    fn alternatives(&mut self) -> Parsed<Vec<Block>> {
        let mut bodies = Vec::new();
        let mut literals = Vec::new();
        let outer_names = self.names.len();
        self.braces = Some(Braces::Alternatives);
        while self.cursor.eat("|") {
            let mut start = self.cursor.mark();
            let literal = self.literal(true)?;
            if literals.contains(&literal) {
                return start
                    .error("two alternatives start with this; each needs a token of its own");
            }
            literals.push(literal.clone());
            let mut body =
                vec![Item { rule: self.cursor.since(start), kind: Kind::Literal(literal) }];
            self.rest_of_line(&mut body)?;
            body.extend(self.block()?);
            bodies.push(body);
            self.names.truncate(outer_names);
        }
        Ok(bodies)
    }

    fn rest_of_line(&mut self, body: &mut Block) -> Parsed<()> {
        if self.cursor.eat(",") {
            self.fields(body)?;
        } else {
            body.push(end_of_line());
        }
        self.end_statement()
    }

    pub(super) fn grid(&mut self) -> Parsed<Kind> {
        let height = self.count()?;
        let width = self.count()?;
        self.cursor.expect(":", "grid h w: [.#]")?;
        let mut start = self.cursor.mark();
        let mut alphabet = self.cursor.alphabet()?;
        let once = if self.cursor.keyword("once") { self.cursor.alphabet()? } else { Vec::new() };
        alphabet.retain(|character| !once.contains(character));
        if alphabet.is_empty() {
            return start.error("a grid needs a character that may appear more than once");
        }
        Ok(Kind::Grid(Grid { height, width, alphabet, once }))
    }

    pub(super) fn graph(&mut self, is_tree: bool) -> Parsed<Kind> {
        let nodes = self.count()?;
        let count = if is_tree { nodes.clone().plus(-1) } else { self.count()? };
        let mut graph = Graph {
            loopless: is_tree,
            no_repeats: is_tree,
            connected: is_tree,
            acyclic: is_tree,
            ..Graph::any(nodes)
        };
        self.graph_properties(&mut graph, is_tree)?;

        let outer = self.enter();
        self.open("tree n { u v }")?;
        let bounds = Bounds {
            low: Expr::Constant(graph.first),
            high: graph.nodes.clone().plus(graph.first - 1),
        };

        let mut body = Block::new();
        while self.at_field_before_ends() {
            self.is_extended = true;
            let mut start = self.cursor.mark();
            if self.field(&mut body)? || !self.cursor.eat(",") {
                return start
                    .error("an edge's ends have no range, as in `{ u v }` or `{ w: 1..9, u v }`");
            }
        }

        graph.ends_at = body.len();
        for _ in 0..2 {
            let mut place = self.cursor.mark();
            let Some(name) = self.cursor.name() else {
                return place.error("name the two ends of an edge, as in `{ u v }`");
            };
            let var = self.declare(name, Shape::Number, 0, place)?;
            body.push(Item {
                kind: Kind::Number(var, bounds.clone()),
                rule: "the nodes of the graph".to_owned(),
            });
        }

        self.rest_of_line(&mut body)?;
        self.close(outer)?;
        Ok(Kind::Repeat(Repeat { graph: Some(graph), ..Repeat::new(count, vec![body]) }))
    }

    fn at_field_before_ends(&mut self) -> bool {
        self.at_declaration()
            || self.cursor.rest().starts_with(|next: char| next == '"' || next.is_ascii_digit())
    }

    fn graph_properties(&mut self, graph: &mut Graph, is_tree: bool) -> Parsed<()> {
        loop {
            if let Some(first) = self.first_label()? {
                graph.first = first;
            }

            let mut place = self.cursor.mark();
            let Some(word) = self.cursor.name() else { return Ok(()) };
            match &*word.to_lowercase() {
                "ordered" => (graph.ordered, graph.loopless) = (true, true),
                _ if is_tree => return place.error("a tree may be `ordered` or `from 0`"),
                "simple" => (graph.loopless, graph.no_repeats) = (true, true),
                "loopless" => graph.loopless = true,
                "connected" => graph.connected = true,
                "directed" => graph.directed = true,
                "routed" => {
                    graph.routed = true;
                    self.is_extended = true;
                }
                "acyclic" => (graph.acyclic, graph.loopless) = (true, true),
                _ => {
                    return place.error(
                        "a graph may be `simple`, `loopless`, `connected`, `directed`, `acyclic`, `routed`, `ordered` or `from 0`; \
                         weights go in the braces, as in `{ u v, w: 1..9 }`",
                    );
                }
            }
        }
    }

    /// From here on, names belong to the braces that are about to open.
    fn enter(&mut self) -> Outside {
        let first_in_braces = std::mem::replace(&mut self.first_in_braces, self.variables.len());
        Outside { names: self.names.len(), braces: self.braces, first_in_braces }
    }

    /// Takes `{`.
    fn open(&mut self, example: &str) -> Parsed<()> {
        while self.cursor.eat("\n") {}
        self.depth += 1;
        if self.depth > super::MAX_NESTING {
            return self
                .cursor
                .error(format!("the limit is {} levels of nesting", super::MAX_NESTING));
        }

        self.cursor.expect("{", example)?;
        self.cursor.skip_line_ends();
        if self.cursor.rest().starts_with('}') {
            return self
                .cursor
                .error(format!("the braces are empty; write something like `{example}`"));
        }
        self.braces = Some(Braces::Plain);
        Ok(())
    }

    fn close(&mut self, outer: Outside) -> Parsed<()> {
        self.depth -= 1;
        self.names.truncate(outer.names);
        self.braces = outer.braces;
        self.first_in_braces = outer.first_in_braces;
        if self.cursor.eat("}") {
            Ok(())
        } else {
            self.cursor.error("expected the `}` that closes the last `{`")
        }
    }
}
