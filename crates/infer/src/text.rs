//! Writing a draft as a spec.

use crate::draft::{Domain, Draft, ExtentId, Field, Length, Statement, Traits};
use crate::extent::{Extent, round_numbers, short};

/// Sizes that multiply to more than this get a bound on their sum, as a statement would have.
const MAX_VOLUME: i64 = 4_000_000;
const AREA: i64 = 1_000_000;

impl Draft {
    pub(crate) fn text(&self) -> String {
        self.text_with(&self.extents, false)
    }

    /// With `spread`, wide ranges get `distinct`: a hidden rule against overlaps is then often met.
    pub(crate) fn text_with(&self, extents: &[Extent], spread: bool) -> String {
        let writer = Writer { extents, spread, longest_example: self.longest_example };
        writer.block(&self.statements).into_iter().map(|line| line + "\n").collect()
    }
}

struct Writer<'a> {
    extents: &'a [Extent],
    spread: bool,
    longest_example: i64,
}

impl Writer<'_> {
    fn block(&self, statements: &[Statement]) -> Vec<String> {
        statements.iter().flat_map(|statement| self.statement(statement)).collect()
    }

    fn statement(&self, statement: &Statement) -> Vec<String> {
        match statement {
            Statement::Line(fields) if fields.is_empty() => vec!["blank".to_owned()],
            Statement::Line(fields) => vec![self.fields(fields)],
            Statement::Require(condition) | Statement::Parity(condition) => {
                vec![format!("require {condition}")]
            }
            Statement::Repeat { count, distinct, body } => {
                let distinct = if *distinct { " distinct" } else { "" };
                let heading =
                    format!("repeat {}{distinct}{}", self.length(count), self.sums(count, body));
                let columns =
                    body.iter().flat_map(fields_of).filter_map(|field| match &field.domain {
                        Domain::Text { length, .. } if field.length.is_none() => Some(length),
                        _ => field.length.as_ref(),
                    });
                let is_outer = |length: &&Length| {
                    !sizes_in(body).any(|(_, size)| Some(size) == extent_of(length))
                };
                let area = columns.filter(is_outer).find_map(|width| self.area(count, width));
                area.into_iter().chain(braced(&heading, self.block(body))).collect()
            }
            Statement::Kinds { count, kinds } => {
                let kinds =
                    kinds.iter().map(|fields| format!("| {}", self.fields(fields))).collect();
                braced(&format!("repeat {}", self.length(count)), kinds)
            }
            Statement::Graph { heading, properties, ends, rest } => {
                let heading = [&[heading.as_str()], &properties[..]].concat().join(" ");
                let edge = if rest.is_empty() {
                    ends.clone()
                } else {
                    format!("{ends}, {}", self.fields(rest))
                };
                braced(&heading, vec![edge])
            }
            Statement::Grid { height, width, cells } => {
                let grid = format!("grid {} {}: {cells}", self.length(height), self.length(width));
                self.area(height, width).into_iter().chain([grid]).collect()
            }
        }
    }

    fn most(&self, length: &Length) -> i64 {
        extent_of(length).map_or(1, |extent| self.extents[extent].most)
    }

    fn sums(&self, count: &Length, body: &[Statement]) -> String {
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
        let round = round_numbers().find(|&round| round >= self.longest_example);
        short(wanted.max(round.unwrap_or(i64::MAX)))
    }

    fn length(&self, length: &Length) -> String {
        match length {
            Length::Stated(count, _) => count.clone(),
            Length::Unstated(extent) => self.extents[*extent].text(),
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
                    && field.traits == Traits::default()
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
            Domain::Literal(text) | Domain::Other(text) => text.clone(),
            Domain::Text { alphabet, length: Length::Stated(one, _) } if one == "1" => {
                alphabet.clone()
            }
            Domain::Text { alphabet, length } => format!("{alphabet}{{{}}}", self.length(length)),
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

fn fields_of(statement: &Statement) -> &[Field] {
    if let Statement::Line(fields) = statement { fields } else { &[] }
}

/// The single fields of a body that may be sizes, each as the term of a sum.
fn sizes_in(body: &[Statement]) -> impl Iterator<Item = (String, ExtentId)> {
    let singles = body.iter().flat_map(fields_of).filter(|field| field.length.is_none());
    singles.filter_map(|field| match field.domain {
        Domain::Numbers(extent) => Some((field.name.clone(), extent)),
        Domain::Text { length: Length::Unstated(extent), .. } => {
            Some((format!("len({})", field.name), extent))
        }
        _ => None,
    })
}

fn braced(heading: &str, body: Vec<String>) -> Vec<String> {
    if let [only] = &body[..] {
        return vec![format!("{heading} {{ {only} }}")];
    }
    let indented = body.into_iter().map(|line| format!("  {line}"));
    [format!("{heading} {{")].into_iter().chain(indented).chain(["}".to_owned()]).collect()
}
