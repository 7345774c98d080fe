//! The inputs that are kept, and what is tried next. All of it follows from the seed and from what
//! the cases showed, in their order.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;

use whorl_runner::Trace;
use whorl_spec::Dice;

use super::answers::Kinds;
use super::novelty::{Novelty, Seen};
use super::steer::{Lead, Move, Site};

const MAX_ENTRIES: usize = 2000;
const MAX_INPUT_BYTES: usize = 8 << 10;
/// In a longer input, a change is less likely to hit what matters, and a run costs more.
const SHORT_BYTES: usize = 48;
const MAX_LEADS: usize = 24;
const MAX_URGENT: usize = 24;
/// The first cases are new inputs, so that there is something to choose from.
const FIRST_DRAWS: u64 = 12;
/// A goal that was missed this often is most likely out of reach, as `n == 0` is where n ≥ 1.
const STALE_TRIES: u32 = 60;

/// As a count of moves, for a step to a neighbouring value, which leads no further.
const BESIDE: u32 = u32::MAX;

pub(super) type Input = Arc<[u8]>;

/// How a guided case's input is made.
#[derive(Clone)]
pub(super) enum Task {
    Given(Input),
    Draw,
    Mutate {
        input: Input,
        donor: Input,
    },
    Follow(Input, Lead),
    /// With how many moves in a row have led to it.
    Continue(Input, Move, u32),
}

/// What a guided case showed.
#[derive(Default)]
pub(super) struct Observation {
    /// `None` if it is not fit to be kept.
    pub input: Option<Input>,
    /// Of the solution and of the reference.
    pub traces: [Option<Trace>; 2],
    pub answer: Option<Vec<u8>>,
    /// With how many moves came before it.
    pub moved: Option<(Move, u32)>,
}

struct Entry {
    input: Input,
    /// Those at which it did something new come first.
    leads: Vec<Lead>,
    new_leads: usize,
    /// Its claim to attention, which each use lowers.
    worth: u32,
    uses: u32,
}

/// A comparison whose sides were never equal, and the input that came closest.
struct Goal {
    input: Input,
    lead: Lead,
    /// Since it last came closer by much.
    tries: u32,
}

impl Goal {
    /// An input of twice the length must come four times as close.
    fn difficulty(&self) -> f64 {
        self.lead.gap().abs() as f64 * ((self.input.len() + SHORT_BYTES) as f64).powi(2)
    }
}

pub(super) struct Corpus {
    dice: Dice,
    planned: u64,
    entries: Vec<Entry>,
    seen: [Seen; 2],
    kinds: Kinds,
    goals: Vec<Goal>,
    goal_of: HashMap<Site, usize>,
    met: HashSet<Site>,
    urgent: VecDeque<Task>,
    samples: Vec<Input>,
}

impl Corpus {
    pub(super) fn new(seed: u64, samples: Vec<Input>) -> Self {
        Self {
            dice: Dice::new(seed, u64::MAX - 1),
            planned: 0,
            entries: Vec::new(),
            seen: Default::default(),
            kinds: Kinds::default(),
            goals: Vec::new(),
            goal_of: HashMap::new(),
            met: HashSet::new(),
            urgent: VecDeque::new(),
            samples,
        }
    }

    pub(super) fn plan(&mut self) -> Task {
        self.planned += 1;
        if let Some(sample) = self.samples.pop() {
            return Task::Given(sample);
        }
        if self.entries.is_empty() || self.planned <= FIRST_DRAWS {
            return Task::Draw;
        }
        if self.dice.chance(50)
            && let Some(task) = self.urgent.pop_back()
        {
            return task;
        }

        match self.dice.below(20) {
            0..3 => Task::Draw,
            3..12 => self.pursue_goal().unwrap_or_else(|| self.use_entry()),
            _ => self.use_entry(),
        }
    }

    fn pursue_goal(&mut self) -> Option<Task> {
        let chosen = (0..4).map(|_| self.dice.below(self.goals.len()));
        let chosen = chosen.min_by_key(|&goal| self.goals.get(goal).map(|goal| goal.tries))?;
        let goal = self.goals.get_mut(chosen)?;
        if goal.tries > STALE_TRIES && self.dice.chance(60) {
            return None;
        }

        goal.tries += 1;
        let input = goal.input.clone();
        let lead = goal.lead;
        // What is counted, such as a run's length, comes closer only by mutation.
        let is_followed = self.dice.chance(if goal.tries <= 8 { 70 } else { 30 });
        Some(if is_followed {
            Task::Follow(input, lead)
        } else {
            Task::Mutate { donor: input.clone(), input }
        })
    }

    fn use_entry(&mut self) -> Task {
        let dice = &mut self.dice;
        let entries = &mut self.entries;
        let donor = entries[dice.below(entries.len())].input.clone();
        let recent = entries.len() - 1 - dice.below(entries.len().min(4));
        let rivals = (0..5).map(|_| dice.below(entries.len())).chain([recent]);
        let chosen =
            rivals.max_by_key(|&entry| (entries[entry].worth << 10) / (2 + entries[entry].uses));
        let entry = &mut entries[chosen.unwrap_or(recent)];
        entry.uses += 1;

        let input = entry.input.clone();
        let among = if entry.new_leads > 0 && dice.chance(70) {
            entry.new_leads
        } else {
            entry.leads.len()
        };
        match entry.leads.get(dice.below(among)) {
            Some(&lead) if dice.chance(35) => Task::Follow(input, lead),
            _ => Task::Mutate { input, donor },
        }
    }

    pub(super) fn learn(&mut self, observation: Observation) {
        let Observation { input, traces, answer, moved } = observation;
        let Some(input) = input.filter(|input| input.len() <= MAX_INPUT_BYTES) else { return };
        let is_new_answer = answer.as_ref().is_some_and(|answer| self.kinds.add(answer));
        let mut novelty = if is_new_answer { Novelty::Count } else { Novelty::Nothing };
        let mut new_leads = Vec::new();
        let mut other_leads = Vec::new();
        for (program, trace) in traces.iter().enumerate() {
            let Some(trace) = trace else { continue };
            novelty = novelty.max(self.seen[program].add_blocks(&trace.blocks));
            let mut unmatched = None;
            for (index, comparison) in trace.comparisons.iter().enumerate() {
                let site = Site { program, index };
                let own_novelty = self.seen[program].add_outcomes(index, comparison.outcomes);
                novelty = novelty.max(own_novelty);
                let leads = [true, false].map(|is_last| Lead::of(site, comparison, is_last));
                if own_novelty == Novelty::Nothing { &mut other_leads } else { &mut new_leads }
                    .extend(leads.into_iter().flatten());

                if comparison.outcomes[1] > 0 {
                    self.meet(site);
                } else if let [last, Some(closest)] = leads {
                    self.approach(&input, closest);
                    if self.met.contains(&site) {
                        unmatched = last.or(unmatched);
                    }
                }

                match moved.filter(|(made, _)| made.lead.site == site) {
                    // The move broke an equality on the way here, which another value may mend.
                    Some((made, moves)) if comparison.outcomes == [0; 3] => {
                        if moves != BESIDE && unmatched.is_some() {
                            self.try_beside(&input, made);
                        }
                        self.hasten(&input, unmatched);
                    }
                    Some((made, moves)) => {
                        let has_hit = own_novelty > Novelty::Nothing
                            && comparison.outcomes[1] as usize > made.lead.matches;
                        self.go_on(
                            &input,
                            made,
                            moves,
                            leads[usize::from(!made.lead.is_last)],
                            has_hit,
                        );
                    }
                    None => {}
                }
            }
        }

        if novelty > Novelty::Nothing && self.entries.len() < MAX_ENTRIES {
            self.keep(input, novelty, new_leads, &other_leads);
        }
        self.urgent.drain(..self.urgent.len().saturating_sub(MAX_URGENT));
    }

    fn keep(&mut self, input: Input, novelty: Novelty, mut leads: Vec<Lead>, other_leads: &[Lead]) {
        // What got further than any before was most likely stopped by a comparison of one of its values.
        if novelty >= Novelty::Record && input.len() <= SHORT_BYTES {
            let mut sides = HashSet::new();
            let stoppers = leads.iter().chain(other_leads).filter(|lead| {
                lead.is_last && lead.is_read_from(&input) && sides.insert(lead.sides)
            });
            stoppers.take(MAX_URGENT / 4).for_each(|&lead| self.hasten(&input, Some(lead)));
        }

        leads.truncate(MAX_LEADS / 2);
        let new_leads = leads.len();
        leads.extend(
            (new_leads..MAX_LEADS)
                .filter_map(|_| other_leads.get(self.dice.below(other_leads.len()))),
        );

        let worth = match novelty {
            Novelty::Code => 800,
            Novelty::Record => 400,
            _ => 100,
        };
        let worth = worth / (1 + input.len() / SHORT_BYTES).min(16) as u32;
        self.entries.push(Entry { input, leads, new_leads, worth, uses: 0 });
    }

    /// Has a lead followed soon, and twice, since the value that it comes from is a guess.
    fn hasten(&mut self, input: &Input, lead: Option<Lead>) {
        self.urgent
            .extend([lead; 2].into_iter().flatten().map(|lead| Task::Follow(input.clone(), lead)));
    }

    fn try_beside(&mut self, input: &Input, made: Move) {
        let beside =
            [1, -1].map(|step| Move { from: made.to, to: made.to.saturating_add(step), ..made });
        self.urgent.extend(beside.map(|beside| Task::Continue(input.clone(), beside, BESIDE)));
    }

    fn meet(&mut self, site: Site) {
        if self.met.insert(site)
            && let Some(place) = self.goal_of.remove(&site)
        {
            self.goals.swap_remove(place);
            self.goal_of.extend(self.goals.get(place).map(|moved| (moved.lead.site, place)));
        }
    }

    fn approach(&mut self, input: &Input, lead: Lead) {
        if self.met.contains(&lead.site) {
            return;
        }

        let closer = Goal { input: input.clone(), lead, tries: 0 };
        let Some(&place) = self.goal_of.get(&lead.site) else {
            self.goal_of.insert(lead.site, self.goals.len());
            return self.goals.push(closer);
        };
        let goal = &mut self.goals[place];
        let gap = lead.gap().abs();
        let old_gap = goal.lead.gap().abs();
        let is_as_short = input.len() <= goal.input.len() + goal.input.len() / 4;

        // An input that is as close is another chance to get off a plateau.
        if (gap <= old_gap && is_as_short) || closer.difficulty() < goal.difficulty() {
            let tries = if gap < old_gap - old_gap / 32 { 0 } else { goal.tries };
            *goal = Goal { tries, ..closer };
        }
    }

    /// What follows from a move: its neighbours and the next mismatch if it hit, or else a better aim.
    fn go_on(&mut self, input: &Input, made: Move, moves: u32, after: Option<Lead>, has_hit: bool) {
        if has_hit {
            self.try_beside(input, made);
            self.hasten(input, after);
        } else if let Some(after) = after {
            let is_promising =
                moves < 2 || (moves != BESIDE && after.gap().abs() < made.lead.gap().abs());
            let is_fresh = self
                .goal_of
                .get(&after.site)
                .is_some_and(|&goal| self.goals[goal].tries <= STALE_TRIES);
            if let Some(onward) = made.onward(after)
                && is_promising
                && (is_fresh || (moves == 0 && made.is_probe()) || self.dice.chance(25))
            {
                self.urgent.push_back(Task::Continue(input.clone(), onward, moves + 1));
            }
        }
    }
}
