//! Weighing the witnesses: the user, the statement, the programs and the examples, in falling order of trust.

use crate::Unread;
use crate::align::{Alignment, align};
use crate::describe::Told;
use crate::draft::{Domain, Draft, Field, Length, Node};
use crate::extent::Extent;
use crate::freeform::Document;
use crate::item::Item;
use crate::layout::Count;
use crate::layout::{Layout, Part};
use crate::reading::{Reading, described};
use crate::sources::Reads;
use crate::stated::{self, BadAnswer, apply_answers};
use crate::{Example, Statement};

/// So many layouts are described in full, and may be put to the programs.
const MAX_CANDIDATES: usize = 4;
/// So many of the smallest examples are enough to match names with columns.
const ALIGNED_EXAMPLES: usize = 8;
/// In the units of a layout's cost. A program's names count only if they fit about this well.
const MAX_PROGRAM_MISFIT: u32 = 26;
const CONTRADICTION: u32 = 40;
const UNREAD: u32 = 10;
const UNEXPECTED_KINDS: u32 = 80;
const SPLIT_CASES: u32 = 30;

/// What is known of the input besides examples.
#[derive(Debug, Clone, Default)]
pub struct Evidence {
    pub(crate) statement: Option<Statement>,
    /// Conditions from the user, as `--require` takes them.
    pub(crate) answers: Vec<String>,
    pub(crate) programs: Vec<Reads>,
}

impl Evidence {
    pub fn new(statement: Option<Statement>) -> Self {
        Self { statement, ..Self::default() }
    }

    pub fn add_program(&mut self, source: &[u8]) {
        self.programs.push(Reads::of(source));
    }

    /// The readings that fit the examples, the likeliest first.
    pub(crate) fn readings(&self, layouts: &[Layout], examples: &[Example]) -> Vec<Reading> {
        let inputs = Vec::from_iter(examples.iter().map(Example::input));
        let mut candidates = Vec::new();
        for layout in layouts {
            let documents = Vec::from_iter(
                inputs
                    .iter()
                    .take(ALIGNED_EXAMPLES)
                    .map(|input| Document::new(input, layout.keeps_empty_lines)),
            );
            candidates.extend(
                self.alignments(layout, &documents)
                    .into_iter()
                    .map(|alignment| (layout, alignment)),
            );
        }
        // A statement outweighs a layout's own likelihood.
        let weight = if self.statement.is_some() { 2 } else { 1 };
        let cost_of =
            |layout: &Layout, alignment: &Alignment| layout.cost + weight * alignment.cost;
        candidates.sort_by_key(|(layout, alignment)| cost_of(layout, alignment));

        let wanted =
            if self.statement.is_some() || !self.programs.is_empty() { MAX_CANDIDATES } else { 1 };
        let read = |(layout, alignment): &(&Layout, Alignment)| {
            let reading = self
                .read(layout, alignment, examples)
                .filter(|reading| reading.takes_all(&inputs))?;
            let doubts =
                reading.report.unread.iter().map(|unread| {
                    if unread.contradiction.is_some() { CONTRADICTION } else { UNREAD }
                });
            let cost = cost_of(layout, alignment) + doubts.sum::<u32>();
            tracing::debug!(cost, layout.cost, alignment.cost, spec = ?reading.text, "a reading fits; the cheapest wins");
            Some((cost, reading))
        };
        let mut readings = Vec::from_iter(candidates.iter().filter_map(read).take(wanted));
        readings.sort_by_key(|(cost, _)| *cost);
        readings.into_iter().map(|(_, reading)| reading).collect()
    }

    fn alignments(&self, layout: &Layout, documents: &[Document]) -> Vec<Alignment> {
        if let Some(statement) =
            self.statement.as_ref().filter(|statement| !statement.items.is_empty())
        {
            let surprise = surprise(layout, statement);
            let alignments = self
                .orders(&statement.items)
                .into_iter()
                .map(|items| align(layout, documents, &items));
            return alignments
                .map(|alignment| Alignment { cost: alignment.cost + surprise, ..alignment })
                .collect();
        }
        let of_programs =
            self.programs.iter().map(|program| align(layout, documents, &program.items));
        let best = of_programs
            .filter(|alignment| alignment.cost <= MAX_PROGRAM_MISFIT)
            .min_by_key(|alignment| alignment.cost);
        vec![best.unwrap_or(Alignment { items: Vec::new(), cost: MAX_PROGRAM_MISFIT })]
    }

    /// Constraints alone do not say in which order their variables come.
    fn orders(&self, items: &[Item]) -> Vec<Vec<Item>> {
        if items[0].line.is_some() {
            return vec![items.to_vec()];
        }
        let mut orders = Vec::new();
        for program in &self.programs {
            let place_of = |item: &Item| {
                program.items.iter().position(|read| read.name.eq_ignore_ascii_case(&item.name))
            };
            if items.iter().all(|item| place_of(item).is_some()) {
                let mut order = items.to_vec();
                order.sort_by_key(place_of);
                orders.push(order);
            }
        }

        // In `1 ≤ k ≤ n ≤ 100`, n most likely comes first.
        let is_count =
            |item: &Item| ["n", "h", "t"].iter().any(|name| item.name.eq_ignore_ascii_case(name));
        let mut singles_first = items.to_vec();
        singles_first.sort_by_key(|item| (item.is_repeated, !is_count(item)));
        orders.extend([singles_first, items.to_vec()]);
        orders.dedup_by(|later, earlier| {
            later.iter().map(|item| &item.name).eq(earlier.iter().map(|item| &item.name))
        });
        orders
    }

    fn read(
        &self,
        layout: &Layout,
        alignment: &Alignment,
        examples: &[Example],
    ) -> Option<Reading> {
        let inputs = Vec::from_iter(examples.iter().map(Example::input));
        let templates = self.statement.as_ref().map_or(&[][..], |statement| &statement.templates);
        let told = Told { items: &alignment.items, templates, programs: &self.programs };
        let draft = described(layout, &inputs, false, &told)?;

        let Some(statement) = &self.statement else { return Reading::rounded(layout, draft) };
        let (draft, report) = stated::apply(draft, statement, examples);
        Some(Reading { report, ..Reading::rounded(layout, draft)? })
    }

    /// The reading with the user's answers in it.
    pub(crate) fn answered(
        &self,
        reading: &Reading,
        examples: &[Example],
    ) -> Result<Reading, BadAnswer> {
        let assumptions = reading.supported.assumptions();
        let mut drafts = [reading.draft.clone(), reading.supported.clone()];
        let mut conditions = Vec::new();
        for answer in &self.answers {
            let denied = answer.strip_prefix("not ");
            match (
                denied,
                assumptions
                    .iter()
                    .find(|assumption| assumption.is_called(denied.unwrap_or(answer))),
            ) {
                (Some(_), Some(assumption)) => {
                    drafts.iter_mut().for_each(|draft| draft.drop_assumption(assumption))
                }
                (None, None) => conditions.push(answer.as_str()),
                _ => {}
            }
        }

        let [likely, supported] = drafts;
        let (likely, narrowing) = apply_answers(likely, &conditions, examples)?;
        let (supported, _) = apply_answers(supported, &conditions, examples)?;
        let mut report = reading.report.clone();
        let facts = Vec::from_iter(
            conditions
                .iter()
                .filter(|condition| !narrowing.iter().any(|other| other == *condition)),
        );
        // A question quotes the first of the sentences.
        for condition in facts {
            if let Some(first) =
                report.unread.iter().position(|unread| unread.is_answered_by(condition))
            {
                let sentence = report.unread.remove(first).sentence;
                report
                    .notes
                    .push(format!("`{condition}` is taken to say what this does: \"{sentence}\""));
            }
        }
        let answered =
            Reading::from_draft(reading.layout.clone(), likely).unwrap_or_else(|| reading.clone());
        Ok(Reading { supported, report, narrowing, ..answered })
    }
}

/// What a statement alone says of the input.
pub struct SpecAlone {
    pub text: String,
    pub unread: Vec<Unread>,
    /// It was read in full, and leaves no doubt of the layout.
    pub is_sure: bool,
}

impl Statement {
    /// A spec for where there is no example: single values on one line, and then each list on its own.
    pub fn spec_alone(&self) -> SpecAlone {
        let mut draft = Draft::default();
        let mut lines = vec![Vec::new()];
        let count =
            self.items.iter().find(|item| item.is_bounded && item.name.eq_ignore_ascii_case("n"));
        let count = count.or(self.items.iter().find(|item| item.is_bounded && !item.is_repeated));
        let mut items = Vec::from_iter(self.items.iter().filter(|item| item.is_bounded));
        items.sort_by_key(|item| count.is_none_or(|count| count.name != item.name));

        for item in items {
            let mut field = Field::new(item.name.clone(), Domain::Numbers(draft.extents.len()));
            field.base.clone_from(&item.base);
            draft.extents.push(Extent::of(&[1, 100], 0));
            if let Some(count) = count
                && item.is_repeated
            {
                field.length = Some(Length::Stated(count.name.clone(), None));
                lines.push(vec![field]);
            } else {
                lines[0].push(field);
            }
        }
        let has_one_layout = lines.len() <= 2
            && self.items.iter().all(|item| item.is_bounded && item.line.is_none());
        draft.nodes = lines.into_iter().map(Node::Line).collect();
        let (draft, report) = stated::apply(draft, self, &[]);
        let is_bounded = draft.extents.iter().all(|extent| extent.stated == [true; 2]);
        SpecAlone {
            text: draft.annotated(),
            is_sure: has_one_layout && is_bounded && report.unread.is_empty(),
            unread: report.unread,
        }
    }
}

/// What a layout has that the statement gives no sign of.
fn surprise(layout: &Layout, statement: &Statement) -> u32 {
    let has_kinds = layout.parts.iter().any(Part::has_kinds);
    let by_first = |part: &&Part| matches!(part, Part::Rows(count, _) if *count == Count::of(0));
    let has_split_cases = layout.parts.iter().filter(by_first).count() > 1;
    let kinds = if has_kinds && !statement.has_kinds() { UNEXPECTED_KINDS } else { 0 };
    let cases = if has_split_cases && statement.mentions(&["test case", "testcase"]) {
        SPLIT_CASES
    } else {
        0
    };
    kinds + cases
}
