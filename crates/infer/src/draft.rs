//! A guessed spec whose ranges can still change.

use std::fmt;

use crate::extent::{Extent, Side, Spot};

/// An index into [`Draft::extents`].
pub(crate) type ExtentId = usize;

#[derive(Debug, Clone, Default)]
pub(crate) struct Draft {
    pub nodes: Vec<Node>,
    pub extents: Vec<Extent>,
    /// A token of each string field, in each example that has one.
    pub strings: Vec<Vec<Spot>>,
    /// No bound on a sum may be less, or an example could break it.
    pub longest_example: i64,
    /// Strings have only the characters that were seen.
    pub keeps_to_seen: bool,
}

/// `sources` are the words of a statement or of the user that have shaped a node.
#[derive(Debug, Clone)]
pub(crate) enum Node {
    Line(Vec<Field>),
    Repeat(Repeat),
    Kinds {
        count: Length,
        kinds: Vec<Vec<Field>>,
    },
    /// `heading` is all before the properties.
    Graph {
        heading: String,
        properties: Vec<&'static str>,
        ends: String,
        rest: Vec<Field>,
        sources: Vec<String>,
    },
    Grid {
        height: Length,
        row: Box<Field>,
        once: Vec<u8>,
    },
    Require {
        condition: String,
        source: String,
    },
    /// A condition that the examples may meet by chance. It is empty once it is dropped. A slight one
    /// is too likely a chance to be guessed, and only narrows what is claimed.
    Chance {
        condition: String,
        is_slight: bool,
    },
}

#[derive(Debug, Clone)]
pub(crate) struct Repeat {
    pub count: Length,
    /// Whether its fields use the record's number, as `i`.
    pub has_index: bool,
    pub distinct: bool,
    /// They follow the count after commas, as a `sum` does.
    pub clauses: Vec<String>,
    pub body: Vec<Node>,
    pub sources: Vec<String>,
}

impl Repeat {
    pub(crate) fn new(count: Length, body: Vec<Node>) -> Self {
        Self {
            count,
            has_index: false,
            distinct: false,
            clauses: Vec::new(),
            body,
            sources: Vec::new(),
        }
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Field {
    pub name: String,
    /// What the statement's facts call it. It is empty if they cannot mean it.
    pub base: String,
    pub length: Option<Length>,
    /// The name after `as`.
    pub index: Option<String>,
    pub domain: Domain,
    pub traits: Traits,
    /// Whether it has several values, which `distinct` could keep apart.
    pub is_series: bool,
    pub is_length_stated: bool,
    /// The different tokens of the examples, if it is no number and they are few.
    pub tokens: Vec<String>,
    /// The different characters of the examples, if it is no number.
    pub characters: Vec<u8>,
    pub sources: Vec<String>,
}

#[derive(Debug, Clone)]
pub(crate) enum Length {
    /// With the extent of the number that it comes from.
    Stated(String, Option<ExtentId>),
    Unstated(ExtentId),
}

#[derive(Debug, Clone)]
pub(crate) enum Domain {
    Literal(String),
    Numbers(ExtentId),
    Listed(Vec<i64>),
    /// `seen` has the characters of the examples, unless something better says what the alphabet is.
    Text {
        alphabet: String,
        seen: Option<String>,
        length: Length,
    },
    /// Words, a pattern, `perm` or `parents`.
    Form {
        text: String,
        is_stated: bool,
    },
}

/// What follows a field's domain. `Display` writes it, with a blank before each word.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Traits {
    pub has_negative_zero: bool,
    pub order: Option<Order>,
    pub is_distinct: bool,
    pub is_prime: bool,
    pub is_balanced: bool,
    /// The examples have both signs, and no 0.
    pub lacks_zero: bool,
    /// Such as ` except i`, or empty.
    pub exception: String,
    /// They do not hold only by chance.
    pub is_stated: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Order {
    Sorted,
    Descending,
}

/// A field, and where it stands.
pub(crate) struct Place {
    pub field: Field,
    /// The index of each node down to the field's own.
    pub path: Vec<usize>,
    /// It stands in a line of its own, and not in a grid, a graph or one of several kinds.
    is_in_line: bool,
    kind: usize,
    /// Its line is all that a `repeat` has.
    pub is_in_rows: bool,
    /// It has one value in each of some rows.
    pub is_column: bool,
}

impl fmt::Display for Traits {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = [
            (self.has_negative_zero, " or -0"),
            (self.is_prime, " prime"),
            (self.is_balanced, " balanced"),
            (self.order == Some(Order::Sorted), " sorted"),
            (self.order == Some(Order::Descending), " descending"),
            (self.is_distinct, " distinct"),
            (true, &self.exception),
        ];
        words.iter().filter(|(holds, _)| *holds).try_for_each(|(_, word)| out.write_str(word))
    }
}

impl Field {
    pub(crate) fn new(name: String, domain: Domain) -> Self {
        Self {
            name,
            base: String::new(),
            length: None,
            index: None,
            domain,
            traits: Traits::default(),
            is_series: false,
            is_length_stated: false,
            tokens: Vec::new(),
            characters: Vec::new(),
            sources: Vec::new(),
        }
    }

    pub(crate) fn literal(token: &[u8]) -> Self {
        let text = String::from_utf8_lossy(token);
        let is_plain = text.parse::<i64>().is_ok();
        Self::new(
            String::new(),
            Domain::Literal(if is_plain { text.into_owned() } else { format!("\"{text}\"") }),
        )
    }

    pub(crate) fn remember(&mut self, source: &str) {
        if !self.sources.iter().any(|known| known == source) {
            self.sources.push(source.to_owned());
        }
    }

    /// Whether it is a string whose length only the examples tell.
    pub(crate) fn has_free_length(&self) -> bool {
        match &self.domain {
            Domain::Text { length: Length::Stated(length, _), .. } => {
                !self.is_length_stated && length.parse::<usize>().is_ok()
            }
            domain => matches!(domain, Domain::Text { .. }),
        }
    }

    /// Whether only the examples show which tokens it allows.
    pub(crate) fn is_vague(&self) -> bool {
        self.has_hidden_form() || matches!(self.domain, Domain::Text { seen: Some(_), .. })
    }

    pub(crate) fn has_digits(&self) -> bool {
        self.characters.is_empty() || self.characters.iter().any(u8::is_ascii_digit)
    }

    /// Whether its tokens have parts, as a date or a playing card has, with rules that no example shows.
    pub(crate) fn has_hidden_form(&self) -> bool {
        match &self.domain {
            Domain::Form { is_stated, text } => !is_stated && text.starts_with('/'),
            Domain::Text { alphabet, seen, length } => {
                let set = seen.as_ref().unwrap_or(alphabet);
                let has_digits = set.contains(|sign: char| sign.is_ascii_digit());
                let has_letters = set.contains(char::is_alphabetic);
                let is_pair = matches!(length, Length::Stated(count, _) if count == "2");
                let has_separators =
                    set.contains(['+', '/', ':', '=', '<', '>', '@', ',']) || set.contains("\\-");
                (is_pair && has_digits && has_letters)
                    || (seen.is_some() && has_separators && (has_digits || has_letters))
            }
            _ => false,
        }
    }

    pub(crate) fn extent(&self) -> Option<ExtentId> {
        match self.domain {
            Domain::Numbers(extent) | Domain::Text { length: Length::Unstated(extent), .. } => {
                Some(extent)
            }
            _ => None,
        }
    }
}

impl Place {
    pub(crate) fn is_list(&self) -> bool {
        self.field.length.is_some()
    }

    pub(crate) fn is_text(&self) -> bool {
        matches!(self.field.domain, Domain::Text { .. })
    }

    /// Whether its name is still known at a later field.
    pub(crate) fn is_seen_from(&self, later: &Self) -> bool {
        let is_beside = self.path == later.path && self.kind == later.kind;
        is_beside || (self.is_in_line && later.path.starts_with(&self.path[..self.path.len() - 1]))
    }

    /// What a condition on one end of its range is about.
    pub(crate) fn term(&self, side: Side) -> String {
        let name = &self.field.name;
        match side {
            _ if self.is_text() => format!("len({name})"),
            Side::Low if self.is_list() => format!("min({name})"),
            Side::High if self.is_list() => format!("max({name})"),
            _ => name.clone(),
        }
    }
}

impl Draft {
    /// Its fields in their order. An index into these is a field's *place*.
    pub(crate) fn places(&self) -> Vec<Place> {
        let mut places = Vec::new();
        collect(&self.nodes, &mut Vec::new(), &mut places);
        places
    }

    pub(crate) fn field_mut(&mut self, place: usize) -> &mut Field {
        fields_mut(&mut self.nodes).swap_remove(place)
    }

    pub(crate) fn extent_of(&self, place: usize) -> Option<ExtentId> {
        self.places()[place].field.extent()
    }

    /// Gives a string a range of lengths, if all examples merely happen to have the same length.
    pub(crate) fn extent_to_bound(&mut self, place: usize) -> Option<ExtentId> {
        let next = self.extents.len();
        let field = self.field_mut(place);
        if field.has_free_length()
            && let Domain::Text { length, .. } = &mut field.domain
            && let Length::Stated(seen, _) = length
        {
            let mut extent = Extent::of(&[seen.parse().ok()?], 0);
            extent.mark_as_size();
            *length = Length::Unstated(next);
            self.extents.push(extent);
        }
        self.extent_of(place)
    }

    /// The body of the `repeat` at a path, or with an empty path the whole.
    pub(crate) fn block_mut(&mut self, path: &[usize]) -> Option<&mut Vec<Node>> {
        path.iter().try_fold(&mut self.nodes, |block, &index| match block.get_mut(index)? {
            Node::Repeat(Repeat { body, .. }) => Some(body),
            _ => None,
        })
    }

    pub(crate) fn node_mut(&mut self, path: &[usize]) -> Option<&mut Node> {
        let (&last, outer) = path.split_last()?;
        self.block_mut(outer)?.get_mut(last)
    }

    /// Whether a field's range ends at the number of its row.
    pub(crate) fn counts_rows(&self, place: &Place) -> bool {
        let ceiling = place.field.extent().and_then(|extent| self.extents[extent].ceiling.as_ref());
        place.is_column
            && ceiling.is_some_and(|ceiling| ceiling.split(['+', '-']).next() == Some("i"))
    }

    /// Gives a field the `i` that its range uses: the number of its row, or else its place in its list.
    pub(crate) fn add_index(&mut self, place: usize) {
        let of_field = self.places().swap_remove(place);
        match self.enclosing_mut(&of_field) {
            Some(rows) if of_field.is_in_rows => rows.has_index = true,
            _ => self.field_mut(place).index = Some("i".to_owned()),
        }
    }

    /// The `repeat` that a field's line stands in.
    pub(crate) fn enclosing_mut(&mut self, place: &Place) -> Option<&mut Repeat> {
        match self.node_mut(&place.path[..place.path.len() - 1])? {
            Node::Repeat(repeat) => Some(repeat),
            _ => None,
        }
    }
}

fn collect(nodes: &[Node], path: &mut Vec<usize>, places: &mut Vec<Place>) {
    let lines =
        nodes.iter().filter(|node| !matches!(node, Node::Require { .. } | Node::Chance { .. }));
    let are_rows = !path.is_empty() && lines.count() == 1;
    for (index, node) in nodes.iter().enumerate() {
        path.push(index);
        let groups = match node {
            Node::Line(fields) | Node::Graph { rest: fields, .. } => vec![&fields[..]],
            Node::Kinds { kinds, .. } => kinds.iter().map(Vec::as_slice).collect(),
            Node::Grid { row, .. } => vec![std::slice::from_ref(&**row)],
            Node::Repeat(Repeat { body, .. }) => {
                collect(body, path, places);
                Vec::new()
            }
            Node::Require { .. } | Node::Chance { .. } => Vec::new(),
        };

        let is_in_line = matches!(node, Node::Line(_));
        for (kind, fields) in groups.into_iter().enumerate() {
            for field in fields {
                let is_in_rows = are_rows && is_in_line;
                places.push(Place {
                    field: field.clone(),
                    path: path.clone(),
                    is_in_line,
                    kind,
                    is_in_rows,
                    is_column: is_in_rows && field.length.is_none(),
                });
            }
        }
        path.pop();
    }
}

fn fields_mut(nodes: &mut [Node]) -> Vec<&mut Field> {
    let mut all = Vec::new();
    for node in nodes {
        match node {
            Node::Line(fields) | Node::Graph { rest: fields, .. } => all.extend(fields),
            Node::Kinds { kinds, .. } => all.extend(kinds.iter_mut().flatten()),
            Node::Grid { row, .. } => all.push(row),
            Node::Repeat(Repeat { body, .. }) => all.extend(fields_mut(body)),
            Node::Require { .. } | Node::Chance { .. } => {}
        }
    }
    all
}
