//! Which inputs the evidence supports, and the assumptions that keep a guess to those.
//!
//! What a statement or the user has said counts in full. Of the rest, only what the examples show is
//! supported: their ranges, and every property that all of them have.

use crate::draft::Repeat;
use crate::draft::{Domain, Draft, ExtentId, Field, Node, Order, Place};
use crate::extent::round_numbers;
use crate::extent::{Extent, Side};

/// Nearly every problem allows lists of this length, however long those of its samples are.
const SAFE_SIZES: (i64, i64) = (3, 8);
/// The same for a positive number that stands alone. One in a list or a row may be a kind or a digit.
const SAFE_VALUE: i64 = 10;
/// A range that loses its ceiling must not become narrower by that.
const USUAL_SIZE: i64 = 100;

/// How far an assumption is from the examples. Inputs of an earlier stage are more often allowed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// Round bounds, ties and any order.
    Usual,
    /// A size of 1 or 2.
    Least,
    /// Values up to 10⁹.
    Large,
}

impl Stage {
    pub const ALL: [Self; 3] = [Self::Usual, Self::Least, Self::Large];
}

/// Something that holds in every example, and that the statement may not promise.
#[derive(Debug, Clone)]
pub struct Assumption {
    pub stage: Stage,
    pub(crate) subject: Subject,
}

#[derive(Debug, Clone)]
pub(crate) enum Subject {
    /// One end of a field's range, and where it may be instead.
    End {
        place: usize,
        extent: ExtentId,
        side: Side,
        wider: i64,
    },
    /// A bound that may be a power, which a browser's copy has flattened.
    Power {
        place: usize,
        extent: ExtentId,
    },
    Property {
        condition: String,
        change: Change,
    },
}

/// How a property is taken out.
#[derive(Debug, Clone)]
pub(crate) enum Change {
    Order(usize),
    Distinct(usize),
    Exception(usize),
    Balanced(usize),
    Alphabet(usize),
    Relation(ExtentId, Side),
    /// The values may reach their ceiling.
    Reach(ExtentId),
    /// The node of a chance condition, of distinct records or of a graph's property.
    Node(Vec<usize>, &'static str),
}

impl Draft {
    /// As far as the evidence goes.
    pub(crate) fn supported(&self) -> Self {
        let mut draft = self.clone();
        let places = self.places();
        for (id, extent) in draft.extents.iter_mut().enumerate() {
            let is_single = places.iter().any(|place| {
                place.field.extent() == Some(id) && !place.field.is_series && place.path.len() == 1
            });
            *extent = extent.supported(is_single);
        }
        for (index, place) in places.iter().enumerate() {
            let has_open_floor = place
                .field
                .extent()
                .is_some_and(|extent| !self.extents[extent].is_stated(Side::Low));
            if place.field.traits.lacks_zero && has_open_floor {
                draft.field_mut(index).traits.exception += " except 0";
            }
        }
        draft.keeps_to_seen = true;
        draft
    }

    /// Those of a [supported](Self::supported) draft.
    pub(crate) fn assumptions(&self) -> Vec<Assumption> {
        let mut assumptions = Vec::new();
        for (place, of_field) in self.places().iter().enumerate() {
            if let Some(extent) = self.extent_of(place) {
                assumptions.extend(self.ends(place, extent));
                assumptions.extend(self.relations(of_field, extent));
            }
            assumptions.extend(properties(place, &of_field.field));
        }
        of_nodes(&self.nodes, &mut Vec::new(), &mut assumptions);
        assumptions
    }

    fn ends(&self, place: usize, id: ExtentId) -> Vec<Assumption> {
        let extent = &self.extents[id];
        let rounded = extent.rounded();
        let end = |stage, side, wider| Assumption {
            stage,
            subject: Subject::End { place, extent: id, side, wider },
        };

        let mut ends = Vec::new();
        if extent.floor.is_none() && rounded.least < extent.least {
            let is_count = extent.is_size || extent.is_range_of_indices;
            ends.push(end(
                if is_count { Stage::Least } else { Stage::Usual },
                Side::Low,
                rounded.least,
            ));
        }
        if (extent.ceiling.is_none() || extent.caps_ceiling()) && !extent.is_complete {
            let highs = [(Stage::Usual, rounded.most), (Stage::Large, extent.large())];
            ends.extend(
                highs
                    .into_iter()
                    .filter(|&(_, most)| most > extent.most)
                    .map(|(stage, most)| end(stage, Side::High, most)),
            );
        }
        if extent.unflattened.is_some() {
            ends.push(Assumption {
                stage: Stage::Usual,
                subject: Subject::Power { place, extent: id },
            });
        }
        ends
    }

    /// An index that stays within its list is taken on trust.
    fn relations(&self, place: &Place, id: ExtentId) -> Vec<Assumption> {
        let extent = &self.extents[id];
        let name = place.term(Side::Low);
        let mut relations = Vec::new();
        if let Some(floor) = extent.floor.as_ref().filter(|floor| !floor.starts_with('-'))
            && !extent.is_stated(Side::Low)
        {
            let stage = if floor.ends_with("+1") { Stage::Usual } else { Stage::Large };
            let condition = floor
                .strip_suffix("+1")
                .map_or(format!("{name} >= {floor}"), |below| format!("{name} > {below}"));
            relations.push(property(stage, condition, Change::Relation(id, Side::Low)));
        }
        if let Some(ceiling) = &extent.ceiling
            && !extent.is_stated(Side::High)
            && extent.stays_below
        {
            relations.push(property(
                Stage::Usual,
                format!("{name} < {ceiling}"),
                Change::Reach(id),
            ));
        }
        if let Some(ceiling) = &extent.ceiling
            && !extent.is_stated(Side::High)
            && !place.is_column
        {
            relations.push(property(
                Stage::Large,
                format!("{} <= {ceiling}", place.term(Side::High)),
                Change::Relation(id, Side::High),
            ));
        }
        relations
    }

    pub(crate) fn drop_assumption(&mut self, assumption: &Assumption) {
        match &assumption.subject {
            &Subject::End { extent, side: Side::Low, wider, .. } => {
                self.extents[extent].least = wider.min(self.extents[extent].least)
            }
            &Subject::End { extent, side: Side::High, wider, .. } => {
                self.extents[extent].most = wider.max(self.extents[extent].most)
            }
            &Subject::Power { extent, .. } => {
                self.extents[extent].ceiling = self.extents[extent].unflattened.clone()
            }
            Subject::Property { change, .. } => self.take_out(change),
        }
    }

    fn take_out(&mut self, change: &Change) {
        match *change {
            Change::Order(place) => self.field_mut(place).traits.order = None,
            Change::Distinct(place) => self.field_mut(place).traits.is_distinct = false,
            Change::Exception(place) => {
                let field = self.field_mut(place);
                field.traits.exception.clear();
                field.index = None;
            }
            Change::Balanced(place) => self.field_mut(place).traits.is_balanced = false,
            Change::Alphabet(place) => {
                if let Domain::Text { seen, .. } = &mut self.field_mut(place).domain {
                    *seen = None;
                }
            }
            Change::Reach(extent) => self.extents[extent].stays_below = false,
            Change::Relation(extent, Side::High) => {
                let extent = &mut self.extents[extent];
                extent.ceiling = None;
                extent.most = extent.most.max(USUAL_SIZE);
            }
            Change::Relation(extent, Side::Low) => {
                let floor = &mut self.extents[extent].floor;
                *floor = floor.take().and_then(|floor| floor.strip_suffix("+1").map(str::to_owned));
            }
            Change::Node(ref path, word) => match self.node_mut(path) {
                Some(Node::Chance { condition, .. }) => condition.clear(),
                Some(Node::Repeat(repeat)) => repeat.distinct = false,
                Some(Node::Graph { properties, .. }) => {
                    properties.retain(|property| *property != word)
                }
                _ => {}
            },
        }
    }
}

impl Extent {
    fn supported(&self, is_single: bool) -> Self {
        let mut extent = Self { is_capped: true, ..self.clone() };
        if self.is_complete || self.may_be_fixed {
            return extent;
        }
        if self.is_size || self.is_range_of_indices {
            extent.least = self.least.min(SAFE_SIZES.0.max(self.usual_least));
            extent.most = self.most.max(SAFE_SIZES.1);
        } else if self.ceiling.is_some() && !self.is_stated(Side::High) {
            // An index may be 1, but a number that stands alone often starts at 2.
            extent.least = self.least.min(self.usual_least + i64::from(is_single));
        } else if is_single && self.decimals == 0 && self.least > 0 {
            // A statement's bound is a round number, or one below it.
            let round = round_numbers().find(|&round| round >= self.most.max(SAFE_VALUE));
            extent.most = round
                .filter(|&round| round == SAFE_VALUE || round - 1 != self.most)
                .unwrap_or(self.most);
        }
        extent.least = extent.least.min(self.least_case.unwrap_or(i64::MAX));
        extent
    }
}

fn property(stage: Stage, condition: String, change: Change) -> Assumption {
    Assumption { stage, subject: Subject::Property { condition, change } }
}

fn properties(place: usize, field: &Field) -> Vec<Assumption> {
    let Field { name, traits, .. } = field;
    let mut found = Vec::new();
    if let Domain::Text { alphabet, seen: Some(seen), .. } = &field.domain
        && alphabet != seen
    {
        found.push(property(Stage::Usual, format!("{name} in {seen}"), Change::Alphabet(place)));
    }
    if traits.is_stated {
        return found;
    }

    if let Some(order) = traits.order {
        let word = if order == Order::Sorted { "sorted" } else { "descending" };
        found.push(property(Stage::Usual, format!("{word}({name})"), Change::Order(place)));
    }
    if traits.is_distinct {
        found.push(property(Stage::Usual, format!("distinct({name})"), Change::Distinct(place)));
    }
    if let Some(other) = traits.exception.strip_prefix(" except ") {
        let condition =
            Vec::from_iter(other.split(" except ").map(|other| format!("{name} != {other}")))
                .join(" and ");
        found.push(property(Stage::Least, condition, Change::Exception(place)));
    }
    if traits.is_balanced {
        found.push(property(Stage::Large, format!("balanced({name})"), Change::Balanced(place)));
    }
    found
}

fn of_nodes(nodes: &[Node], path: &mut Vec<usize>, found: &mut Vec<Assumption>) {
    for (index, node) in nodes.iter().enumerate() {
        path.push(index);
        let change = |word| Change::Node(path.clone(), word);
        match node {
            Node::Chance { condition, is_slight } if !condition.is_empty() => {
                let is_likely_chance = *is_slight && !condition.contains('(');
                let stage = if is_likely_chance { Stage::Usual } else { Stage::Least };
                found.push(property(stage, condition.clone(), change("")));
            }
            Node::Graph { properties, sources, .. } if sources.is_empty() => {
                let by_chance = properties
                    .iter()
                    .filter(|word| ["connected", "acyclic", "ordered"].contains(word));
                found
                    .extend(by_chance.map(|word| {
                        property(Stage::Least, format!("{word}(graph)"), change(word))
                    }));
            }
            Node::Repeat(Repeat { distinct, sources, body, .. }) => {
                if *distinct && sources.is_empty() {
                    found.push(property(Stage::Usual, "distinct(rows)".to_owned(), change("")));
                }
                of_nodes(body, path, found);
            }
            _ => {}
        }
        path.pop();
    }
}
