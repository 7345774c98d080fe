//! Writing a draft as a spec.

use crate::describe::escaped;
use crate::draft::Repeat;
use crate::draft::{Domain, Draft, ExtentId, Field, Length, Node};
use crate::extent::{Extent, Side, round_numbers, short};
use std::collections::HashSet;

/// Sizes that multiply to more than this get a bound on their sum, as a statement would have.
const MAX_VOLUME: i64 = 4_000_000;
const AREA: i64 = 1_000_000;
const EXAMPLES: &str = "the samples";
/// The comments of longer lines are not lined up with the others.
const MAX_ALIGNED: usize = 48;

/// One line of a spec, and the words that it comes from.
struct Line {
    text: String,
    sources: Vec<String>,
}

impl Draft {
    pub(crate) fn text(&self) -> String {
        self.text_with(&self.extents, false)
    }

    /// With `spread`, wide ranges get `distinct`: a hidden rule against overlaps is then often met.
    pub(crate) fn text_with(&self, extents: &[Extent], spread: bool) -> String {
        let lines = Writer { draft: self, extents, spread }.block(&self.nodes);
        lines.into_iter().map(|line| line.text + "\n").collect()
    }

    /// With a comment beside each line that says where it comes from.
    pub(crate) fn annotated(&self) -> String {
        let lines =
            Writer { draft: self, extents: &self.extents, spread: false }.block(&self.nodes);
        let width = lines
            .iter()
            .map(|line| line.text.len())
            .filter(|&width| width <= MAX_ALIGNED)
            .max()
            .unwrap_or(0);
        let annotated = |Line { text, mut sources }| {
            let mut seen = HashSet::new();
            sources.retain(|source: &String| seen.insert(source.clone()));
            if sources.is_empty() {
                text + "\n"
            } else {
                format!("{text:width$}  # {}\n", sources.join("; "))
            }
        };
        lines.into_iter().map(annotated).collect()
    }
}

struct Writer<'a> {
    draft: &'a Draft,
    extents: &'a [Extent],
    spread: bool,
}

impl Writer<'_> {
    fn block(&self, nodes: &[Node]) -> Vec<Line> {
        nodes.iter().flat_map(|node| self.node(node)).collect()
    }

    fn node(&self, node: &Node) -> Vec<Line> {
        let line = |text, sources: &[String]| Line { text, sources: sources.to_vec() };
        let by_examples = |text| line(text, &[EXAMPLES.to_owned()]);
        match node {
            Node::Line(fields) if fields.is_empty() => vec![by_examples("blank".to_owned())],
            Node::Line(fields) => vec![self.line(self.fields(fields), fields)],
            Node::Require { condition, source } => {
                vec![line(format!("require {condition}"), std::slice::from_ref(source))]
            }
            Node::Chance { condition, is_slight }
                if condition.is_empty() || (*is_slight && !self.draft.keeps_to_seen) =>
            {
                Vec::new()
            }
            Node::Chance { condition, .. } => vec![by_examples(format!("require {condition}"))],
            Node::Repeat(Repeat { count, has_index, distinct, clauses, body, sources }) => {
                let index = if *has_index { " as i" } else { "" };
                let distinct = if *distinct { " distinct" } else { "" };
                let clauses = if clauses.is_empty() {
                    self.sums(count, body)
                } else {
                    format!(", {}", clauses.join(", "))
                };
                let heading = line(
                    format!("repeat {}{index}{distinct}{clauses}", self.length(count)),
                    sources,
                );

                let columns =
                    body.iter().flat_map(fields_of).filter_map(|field| match &field.domain {
                        Domain::Text { length, .. } if field.length.is_none() => Some(length),
                        _ => field.length.as_ref(),
                    });
                let is_outer = |length: &&Length| {
                    !sizes_in(body).any(|(_, size)| Some(size) == extent_of(length))
                };
                let area = columns.filter(is_outer).find_map(|width| self.area(count, width));
                area.map(by_examples).into_iter().chain(braced(heading, self.block(body))).collect()
            }
            Node::Kinds { count, kinds } => {
                let kinds = kinds
                    .iter()
                    .map(|fields| self.line(format!("| {}", self.fields(fields)), fields));
                braced(line(format!("repeat {}", self.length(count)), &[]), kinds.collect())
            }
            Node::Graph { heading, properties, ends, rest, sources } => {
                let heading = [&[heading.as_str()], &properties[..]].concat().join(" ");
                let heading =
                    if sources.is_empty() { by_examples(heading) } else { line(heading, sources) };
                let edge = if rest.is_empty() {
                    ends.clone()
                } else {
                    format!("{ends}, {}", self.fields(rest))
                };
                braced(heading, vec![self.line(edge, rest)])
            }
            Node::Grid { height, row, once } => {
                let Domain::Text { length: width, .. } = &row.domain else { return Vec::new() };
                let once = if once.is_empty() {
                    String::new()
                } else {
                    format!(" once [{}]", escaped(once))
                };
                let grid = format!(
                    "grid {} {}: {}{once}",
                    self.length(height),
                    self.length(width),
                    self.alphabet(row)
                );
                let grid = self.line(grid, std::slice::from_ref(&**row));
                self.area(height, width).map(by_examples).into_iter().chain([grid]).collect()
            }
        }
    }

    fn line(&self, text: String, fields: &[Field]) -> Line {
        let mut sources = Vec::from_iter(fields.iter().flat_map(|field| field.sources.clone()));
        let is_open = |field: &&Field| {
            let has_open_end =
                field.extent().is_some_and(|extent| self.extents[extent].stated != [true; 2]);
            has_open_end
                || matches!(
                    field.domain,
                    Domain::Text { seen: Some(_), .. } | Domain::Form { is_stated: false, .. }
                )
        };
        let open = Vec::from_iter(fields.iter().filter(is_open).map(|field| &*field.name));
        if sources.is_empty() && !open.is_empty() {
            sources.push(EXAMPLES.to_owned());
        } else if !open.is_empty() {
            sources.push(format!("{EXAMPLES} for the rest of {}", open.join(", ")));
        }
        Line { text, sources }
    }

    fn alphabet<'f>(&self, field: &'f Field) -> &'f str {
        match &field.domain {
            Domain::Text { seen: Some(seen), .. } if self.draft.keeps_to_seen => seen,
            Domain::Text { alphabet, .. } => alphabet,
            _ => "",
        }
    }

    fn most(&self, length: &Length) -> i64 {
        let extent = extent_of(length).map(|extent| &self.extents[extent]);
        extent.filter(|extent| !extent.is_stated(Side::High)).map_or(1, |extent| extent.most)
    }

    fn sums(&self, count: &Length, body: &[Node]) -> String {
        let records = self.most(count);
        let too_many = |(_, extent): &(String, ExtentId)| {
            let extent = &self.extents[*extent];
            extent.is_size && records.saturating_mul(extent.most) > MAX_VOLUME
        };
        let sum = |(term, extent): (String, ExtentId)| {
            format!(", sum {term} <= {}", self.cap(self.extents[extent].most.max(records)))
        };
        sizes_in(body).filter(too_many).map(sum).collect()
    }

    fn area(&self, height: &Length, width: &Length) -> Option<String> {
        let (Length::Stated(rows, _), Length::Stated(columns, _)) = (height, width) else {
            return None;
        };
        let most_rows = self.most(height);
        let most_columns = self.most(width);
        let are_names = [rows, columns].iter().all(|size| size.chars().all(char::is_alphanumeric));
        (are_names && most_rows.saturating_mul(most_columns) > MAX_VOLUME).then(|| {
            format!(
                "require {rows} * {columns} <= {}",
                self.cap(AREA.max(most_rows).max(most_columns))
            )
        })
    }

    fn cap(&self, wanted: i64) -> String {
        let round = round_numbers().find(|&round| round >= self.draft.longest_example);
        short(wanted.max(round.unwrap_or(i64::MAX)))
    }

    fn length(&self, length: &Length) -> String {
        match length {
            Length::Stated(count, _) => count.clone(),
            Length::Unstated(extent) => {
                let range = self.extents[*extent].text();
                match range.split_once("..") {
                    Some((least, most)) if least == most => least.to_owned(),
                    _ => range,
                }
            }
        }
    }

    /// Neighbours with the same domain share it, as in `n m: 1..100`.
    fn fields(&self, fields: &[Field]) -> String {
        let domains: Vec<_> = fields.iter().map(|field| self.domain(field)).collect();
        let mut text = String::new();
        for (place, (field, domain)) in fields.iter().zip(&domains).enumerate() {
            let is_single = |field: &Field| {
                field.length.is_none()
                    && !field.name.is_empty()
                    && field.traits.to_string().is_empty()
            };
            let shares =
                fields.get(place + 1).is_some_and(|next| is_single(field) && is_single(next))
                    && domains[place + 1] == *domain
                    && !self.spread;
            text += &field.name;
            text.extend(field.length.iter().map(|length| format!("[{}]", self.length(length))));
            text.extend(field.index.iter().map(|index| format!(" as {index}")));
            text += &match (shares, field.name.is_empty()) {
                (true, _) => " ".to_owned(),
                (false, true) => format!("{domain}, "),
                (false, false) => format!(": {domain}, "),
            };
        }
        text.strip_suffix(", ").unwrap_or(&text).to_owned()
    }

    fn domain(&self, field: &Field) -> String {
        let domain = match &field.domain {
            Domain::Literal(text) | Domain::Form { text, .. } => text.clone(),
            Domain::Listed(numbers) => match numbers[..] {
                [first, .., last] if last - first + 1 == numbers.len() as i64 => {
                    format!("{first}..{last}")
                }
                _ => Vec::from_iter(numbers.iter().map(i64::to_string)).join(" | "),
            },
            Domain::Text { length: Length::Stated(one, _), .. } if one == "1" => {
                self.alphabet(field).to_owned()
            }
            Domain::Text { length, .. } => {
                format!("{}{{{}}}", self.alphabet(field), self.length(length))
            }
            Domain::Numbers(extent) => {
                let extent = &self.extents[*extent];
                let is_wide = !extent.is_size && extent.most.saturating_sub(extent.least) >= 1000;
                let is_free = field.is_series && extent.floor.is_none();
                let is_spread = self.spread && is_free && (is_wide || extent.ceiling.is_some());
                extent.text() + if is_spread { " distinct" } else { "" }
            }
        };
        format!("{domain}{}", field.traits)
    }
}

fn extent_of(length: &Length) -> Option<ExtentId> {
    match length {
        Length::Stated(_, extent) => *extent,
        Length::Unstated(extent) => Some(*extent),
    }
}

fn fields_of(node: &Node) -> &[Field] {
    if let Node::Line(fields) = node { fields } else { &[] }
}

/// The single fields of a body that may be sizes, each as the term of a sum.
fn sizes_in(body: &[Node]) -> impl Iterator<Item = (String, ExtentId)> {
    let singles = body.iter().flat_map(fields_of).filter(|field| field.length.is_none());
    singles.filter_map(|field| match field.domain {
        Domain::Numbers(extent) => Some((field.name.clone(), extent)),
        Domain::Text { length: Length::Unstated(extent), .. } => {
            Some((format!("len({})", field.name), extent))
        }
        _ => None,
    })
}

fn braced(heading: Line, body: Vec<Line>) -> Vec<Line> {
    let Line { text, sources } = heading;
    if let [only] = &body[..] {
        return vec![Line {
            text: format!("{text} {{ {} }}", only.text),
            sources: [sources, only.sources.clone()].concat(),
        }];
    }
    let indented = body.into_iter().map(|line| Line { text: format!("  {}", line.text), ..line });
    let end = Line { text: "}".to_owned(), sources: Vec::new() };
    [Line { text: format!("{text} {{"), sources }]
        .into_iter()
        .chain(indented)
        .chain([end])
        .collect()
}
