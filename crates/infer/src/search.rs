//! Finding the likeliest layouts that read all the examples: a cheapest-first search, with a fixed
//! amount of work.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::rc::Rc;

use crate::freeform::Document;
use crate::layout::MAX_FIELDS;
use crate::layout::{Count, Layout, Part, Tracker, Walk, can_be_quoted};
use crate::moves::{Move, Position};
use crate::{Example, NotUnderstood};

/// The search walks through this many examples. The others only have a veto.
const LEADING_EXAMPLES: usize = 12;
const MAX_PARTS: usize = 10;
const MAX_DEPTH: usize = 2;
const MAX_COST: u32 = 520;
const MAX_STATES: usize = 1500;
const MAX_STATES_FOR_FIRST: usize = 4000;
const MAX_STEPS: usize = 30_000_000;
/// How many layouts are kept, and how much dearer than the best they may be.
const MAX_LAYOUTS: usize = 12;
const MARGIN: u32 = 45;
/// Both, where a statement can tell the right one.
const WITH_STATEMENT: (usize, u32) = (48, 110);
/// A layout that costs more than this for each part rests on coincidences, and so does where it stops.
const LIKELY_PART: u32 = 45;
/// Most cases start with a size of their own.
const CASES_WITHOUT_COUNT: u32 = 6;
/// A lone first number that could count the lines after it most likely does.
const IDLE_FIRST_NUMBER: u32 = 70;
/// Empty lines are taken for an accident of saving if they make a layout this much dearer.
const EMPTY_LINES_MARGIN: u32 = 60;

/// At least one layout, the likeliest first. The examples come smallest first.
pub(crate) fn layouts(
    examples: &[Example],
    has_statement: bool,
) -> Result<Vec<Layout>, NotUnderstood> {
    let mut found = Vec::new();
    let mut complaint = None;
    let (most, margin) = if has_statement { WITH_STATEMENT } else { (MAX_LAYOUTS, MARGIN) };
    for keeps_empty_lines in [true, false] {
        let documents: Vec<_> = examples
            .iter()
            .map(|example| Document::new(&example.input, keeps_empty_lines))
            .collect();
        for sentinel in [None].into_iter().chain(common_sentinel(&documents).map(Some)) {
            let cost = if keeps_empty_lines { 0 } else { EMPTY_LINES_MARGIN };
            let frame = Layout { parts: Vec::new(), sentinel, keeps_empty_lines, cost };
            let mut search = Search::new(&documents, frame);
            found.extend(search.run(margin));
            complaint = complaint.or_else(|| search.complaint(examples));
        }
        let has_empty_line =
            |document: &Document| (0..document.lines()).any(|line| document.line(line).is_empty());
        if !documents.iter().any(has_empty_line) {
            break;
        }
    }

    found.sort_by_key(|layout| layout.cost);
    found.truncate(most);
    let Some(best) = found.first().map(|layout| layout.cost) else {
        return Err(complaint.unwrap_or(NotUnderstood::TooIntricate));
    };

    found.retain(|layout| layout.cost <= best + margin);
    for layout in &found {
        tracing::debug!(layout.cost, ?layout.parts, "a layout fits; the cheapest wins");
    }
    Ok(found)
}

/// A last line such as `0 0` or `END` that every document has.
fn common_sentinel(documents: &[Document]) -> Option<Vec<Vec<u8>>> {
    let line = |document: &Document, line: usize| -> Vec<Vec<u8>> {
        document
            .line(line)
            .take(MAX_FIELDS + 1)
            .map(|token| document.token(token).to_vec())
            .collect()
    };
    let sentinel = line(documents.first()?, documents[0].lines().checked_sub(1)?);
    let marks_end = |token: &Vec<u8>| {
        [&b"0"[..], b"-1", b"#", b"*", b".", b"$"].contains(&&token[..])
            || token.to_ascii_lowercase().starts_with(b"end")
    };

    let ends = |document: &Document| {
        document.lines() > 1 && line(document, document.lines() - 1) == sentinel
    };
    let is_mark = sentinel.len() <= MAX_FIELDS
        && sentinel.iter().all(|token| marks_end(token) && can_be_quoted(token));
    (is_mark && documents.iter().all(ends)).then_some(sentinel)
}

struct State<'s> {
    /// Those of the innermost open block.
    parts: Vec<Part>,
    /// Within cases, they are in the first case.
    walks: Vec<Walk<'s>>,
    is_used: Vec<bool>,
    /// Where the open cases started, and their count.
    outer: Option<(Rc<State<'s>>, Count)>,
    depth: usize,
}

struct Search<'s> {
    documents: &'s [Document<'s>],
    /// What all its layouts have in common.
    frame: Layout,
    queue: BinaryHeap<Reverse<(u32, usize)>>,
    /// A move is checked only once it is the cheapest.
    moves: Vec<Option<(Rc<State<'s>>, Move)>>,
    visits: HashMap<(Vec<usize>, Vec<bool>), u8>,
    states: usize,
    steps: usize,
    furthest: Rc<State<'s>>,
    /// A document that alone refused a layout.
    dissenter: Option<usize>,
}

impl<'s> Search<'s> {
    fn new(documents: &'s [Document<'s>], frame: Layout) -> Self {
        let leading = documents.iter().take(LEADING_EXAMPLES);
        let walks = leading.map(|document| Walk::new(document, frame.sentinel.is_some())).collect();
        let start = State { parts: Vec::new(), walks, is_used: Vec::new(), outer: None, depth: 0 };
        Self {
            documents,
            frame,
            queue: BinaryHeap::new(),
            moves: Vec::new(),
            visits: HashMap::new(),
            states: 0,
            steps: 0,
            furthest: Rc::new(start),
            dissenter: None,
        }
    }

    fn run(&mut self, margin: u32) -> Vec<Layout> {
        let mut found = Vec::new();
        let mut limit = MAX_COST;
        self.expand(self.furthest.clone(), 0);
        while let Some(Reverse((cost, index))) = self.queue.pop()
            && cost <= limit
            && found.len() < 4 * MAX_LAYOUTS
            && self.states < if found.is_empty() { MAX_STATES_FOR_FIRST } else { MAX_STATES }
            && self.steps < MAX_STEPS
        {
            let Some(state) =
                self.moves[index].take().and_then(|(state, next)| self.apply(&state, next))
            else {
                continue;
            };
            if state.depth > 0 || state.walks.iter().any(|walk| walk.lines_left() > 0) {
                self.expand(Rc::new(state), cost);
            } else if let Some(layout) = self.finish(state, cost) {
                limit = limit.min(layout.cost - self.frame.cost + margin);
                found.push(layout);
            }
        }
        found
    }

    fn expand(&mut self, state: Rc<State<'s>>, cost: u32) {
        if state.depth == 0 {
            let lines = state.walks.iter().map(|walk| walk.line).collect();
            let visits = self.visits.entry((lines, state.is_used.clone())).or_default();
            // The second way to a place may be the one that a validator prefers.
            if *visits == 2 {
                return;
            }
            *visits += 1;
            let is_likely = cost <= LIKELY_PART * state.parts.len() as u32;
            if progress(&state) > progress(&self.furthest) && is_likely {
                self.furthest = state.clone();
            }
        }

        self.states += 1;
        let mut moves = Vec::new();
        if state.parts.len() < MAX_PARTS {
            let has_sentinel = self.frame.sentinel.is_some();
            let walks = &state.walks;
            let is_used = &state.is_used;
            let open =
                std::iter::successors(state.outer.as_ref(), |(outer, _)| outer.outer.as_ref());
            let case_counts = open.flat_map(|(_, count)| count.slots()).collect();
            moves = Position {
                walks,
                is_used,
                is_outermost: state.depth == 0,
                case_counts,
                has_sentinel,
            }
            .moves();
        }

        moves.retain(|(_, next)| state.depth < MAX_DEPTH || !matches!(next, Move::StartCases(_)));
        // Cases of one part are rows.
        if state.depth > 0 && state.parts.len() > 1 {
            let own_slots = state.outer.as_ref().map_or(0, |(outer, _)| outer.is_used.len())..;
            let has_count = state.is_used[own_slots].contains(&true);
            moves.push((if has_count { 0 } else { CASES_WITHOUT_COUNT }, Move::EndCases));
        }

        for (more, next) in moves.into_iter().filter(|(more, _)| cost + more <= MAX_COST) {
            self.queue.push(Reverse((cost + more, self.moves.len())));
            self.moves.push(Some((state.clone(), next)));
        }
    }

    fn apply(&mut self, state: &Rc<State<'s>>, next: Move) -> Option<State<'s>> {
        match next {
            Move::Add(part) => self.add(state, part),
            Move::EndCases => {
                let (outer, count) = state.outer.as_ref()?;
                self.add(outer, Part::Cases(*count, state.parts.clone()))
            }
            Move::StartCases(count) => {
                let mut is_used = state.is_used.clone();
                count.slots().into_iter().for_each(|slot| is_used[slot] = true);
                let walks = state.walks.clone();
                let outer = Some((state.clone(), count));
                Some(State { parts: Vec::new(), walks, is_used, outer, depth: state.depth + 1 })
            }
        }
    }

    fn add(&mut self, state: &State<'s>, part: Part) -> Option<State<'s>> {
        let mut tracker = Tracker::default();
        let pass = |walk: &Walk<'s>| {
            let mut walk = walk.clone();
            walk.pass(&part, &mut tracker).map(|()| walk)
        };
        let walks: Option<Vec<_>> = state.walks.iter().map(pass).collect();
        self.steps += tracker.steps + state.walks.len();

        let walks = walks?;
        let has_moved =
            walks.iter().zip(&state.walks).any(|(after, before)| after.line > before.line);
        let is_used = (0..walks[0].slots.len())
            .map(|slot| state.is_used.get(slot) == Some(&true) || part.counts_by(slot))
            .collect();
        let parts = [&state.parts[..], &[part]].concat();
        has_moved.then(|| State {
            parts,
            walks,
            is_used,
            outer: state.outer.clone(),
            depth: state.depth,
        })
    }

    fn finish(&mut self, state: State, cost: u32) -> Option<Layout> {
        let could_count = |walk: &Walk| {
            let first = if walk.document.line(0).len() == 1 {
                walk.slots.first().copied().flatten()
            } else {
                None
            };
            first.is_some_and(|first| (1..walk.document.lines() as i64).contains(&first))
        };

        // A number that is always 1 can count anything, and most likely counts the cases.
        let is_always_one = state.walks.iter().all(|walk| walk.slots.first() == Some(&Some(1)));
        let counts_cases =
            matches!(state.parts.get(1), Some(Part::Cases(count, _)) if *count == Count::of(0));
        let has_use =
            if is_always_one { counts_cases } else { state.is_used.first() != Some(&false) };
        let is_idle = !has_use && state.walks.iter().all(could_count);
        let ends_openly = matches!(
            state.parts.last(),
            Some(
                Part::Rows(Count::Unstated, _)
                    | Part::Kinds(Count::Unstated)
                    | Part::Cases(Count::Unstated, _)
            )
        );

        let fits_anything =
            |part: &Part| matches!(part, Part::Cases(Count::Unstated, body) if !is_counted(body));
        if state.parts.iter().any(fits_anything) || (self.frame.sentinel.is_some() && !ends_openly)
        {
            return None;
        }

        // So late, a layout that fits anything is worse than none.
        if self.states > MAX_STATES && !is_counted(&state.parts) {
            return None;
        }

        let cost = self.frame.cost + cost + if is_idle { IDLE_FIRST_NUMBER } else { 0 };
        let layout = Layout { parts: state.parts, cost, ..self.frame.clone() };
        let mut tracker = Tracker::default();
        let refusing =
            self.documents.iter().position(|document| !layout.reads(document, &mut tracker));
        self.steps += tracker.steps;
        if self.states <= MAX_STATES {
            self.dissenter = self.dissenter.or(refusing);
        }
        (refusing.is_none() && !tracker.has_even_kinds()).then_some(layout)
    }

    /// Where the layout that got furthest stops.
    fn complaint(&self, examples: &[Example]) -> Option<NotUnderstood> {
        if let Some(document) = self.dissenter {
            return Some(NotUnderstood::Unlike { example: examples[document].name.clone() });
        }
        let mut walks = self.furthest.walks.iter().zip(examples);
        let (walk, example) = walks.find(|(walk, _)| walk.lines_left() > 0)?;
        let line = walk.document.line_number(walk.line);
        Some(NotUnderstood::Unexplained {
            example: example.name.clone(),
            line,
            lines_left: walk.lines_left(),
        })
    }
}

fn progress(state: &State) -> usize {
    state.walks.iter().map(|walk| walk.line).sum()
}

/// Uncounted lists fit any line, so they show no understanding.
fn is_counted(parts: &[Part]) -> bool {
    parts.iter().all(|part| match part {
        Part::Line(shape) | Part::Rows(_, shape) => shape.list != Some(Count::Unstated),
        Part::String(_) | Part::Kinds(_) => true,
        Part::Cases(_, body) => is_counted(body),
    })
}
