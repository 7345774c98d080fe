//! Putting the facts of a statement, and the user's answers, into a draft. Each is one edit, which
//! stays only if the spec still takes the examples.

mod answers;
mod bounds;
mod graphs;
mod terms;
mod texts;
mod traits;

use std::ops::Range;

use whorl_spec::Spec;

pub use answers::BadAnswer;
pub(crate) use answers::{apply_answers, is_upper_bound};

use crate::Example;
use crate::draft::Length;
use crate::draft::Repeat;
use crate::draft::{Draft, Field, Node, Place};
use crate::item::Item;
use crate::statement::Exposure;
use crate::statement::Property;
use crate::statement::cues;
use crate::statement::says_more_than_choices;
use crate::statement::{Claim, Fact, Statement};

/// The smallest examples check each edit, up to this size in all. The finished spec must take all.
const MAX_CHECKED_BYTES: usize = 16 << 10;
const MAX_QUOTED_BYTES: usize = 70;
const SHAPES: [&str; 7] = [
    " the ring",
    "binary tree",
    "is the parent of",
    "is a parent of",
    " a ring",
    " cactus",
    " planar",
];

/// A sentence that may bound the input, and that the spec does not hold to.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Unread {
    pub sentence: String,
    /// Where an example breaks what was read, if that is why.
    pub contradiction: Option<String>,
    pub(crate) exposure: Exposure,
}

impl Unread {
    /// A plain bound answers only a sentence that has a formula.
    /// Any other condition is taken to say what the sentence does.
    pub(crate) fn is_answered_by(&self, condition: &str) -> bool {
        !answers::is_plain_bound(condition) || self.sentence.contains(['≤', '<', '≥', '>'])
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Report {
    pub unread: Vec<Unread>,
    /// Where the statement has two readings, which one was taken.
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
enum Refusal {
    /// It is about nothing in the input.
    Irrelevant,
    Inexpressible,
    Contradicted(String),
}

type Applied = Result<(), Refusal>;

struct Editor<'a> {
    draft: Draft,
    examples: &'a [Example],
    items: &'a [Item],
    /// The words of the fact in hand, which the fields that it changes remember.
    source: String,
    /// The whole sentence that it stands in.
    sentence: String,

    /// Whether a bound such as `105` may be 10⁵.
    is_flat: bool,
    is_users: bool,
    /// Whether a pair is the same the other way round.
    is_symmetric: bool,

    notes: Vec<String>,
}

pub(crate) fn apply(draft: Draft, statement: &Statement, examples: &[Example]) -> (Draft, Report) {
    let mut editor = Editor::new(draft, examples, &statement.items);
    editor.is_flat = statement.is_flat;
    editor.is_symmetric =
        statement.mentions(&["symmetric", "mutual", "bidirectional", "undirected", "two-way"]);

    let mut facts = Vec::from_iter(&statement.facts);
    facts.sort_by_key(|fact| turn(fact));
    let mut outcomes = Vec::new();
    for &fact in &facts {
        let text = &statement.sentences[fact.sentence].text;
        editor.source = quoted(text, fact);
        editor.sentence.clone_from(text);
        let outcome = editor.apply(fact, statement);
        tracing::debug!(fact = editor.source, ?outcome, "a fact of the statement");
        outcomes.push((fact, outcome));
    }

    let graph_facts = outcomes.iter_mut().filter(
        |(fact, _)| matches!(fact.claim, Claim::Property(property) if property.is_of_graph()),
    );
    editor.make_graph(&mut Vec::from_iter(graph_facts), statement);

    editor.choose_for_the_rest(statement);
    editor.forbid_leading_zeros(statement);

    let mut unread = Vec::from_iter(
        (0..statement.sentences.len())
            .filter_map(|sentence| unread(statement, sentence, &outcomes)),
    );
    for index in
        editor.sentence_on_shape(statement).into_iter().chain(editor.sentence_on_lost_count())
    {
        let sentence = statement.sentences[index].text.clone();
        if unread.iter().all(|known| known.sentence != sentence) {
            unread.push(Unread { sentence, contradiction: None, exposure: Exposure::Any });
        }
    }
    if editor.draft.places().iter().all(|place| place.field.sources.is_empty()) {
        editor.notes.push("No bound on the input was found in the statement.".to_owned());
    }
    (editor.draft, Report { unread, notes: editor.notes })
}

/// Formulas come first, and words only fill the gaps that they leave.
fn turn(fact: &Fact) -> u8 {
    match &fact.claim {
        Claim::Chain(_) if fact.is_binding => 0,
        Claim::Bound { .. } | Claim::Length(_) if fact.is_binding => 1,
        Claim::Chain(_) => 2,
        Claim::Choices(_) => 3,
        Claim::Bound { .. } | Claim::Length(_) => 4,
        Claim::Least { .. } => 5,
        _ => 6,
    }
}

fn quoted(sentence: &str, fact: &Fact) -> String {
    let text = &sentence[fact.span.clone()];
    let cut = &text[..text.floor_char_boundary(MAX_QUOTED_BYTES)];
    let ending = if cut.len() < text.len() { "…" } else { "" };
    cut.replace(['{', '}'], "") + ending
}

fn unread(statement: &Statement, index: usize, outcomes: &[(&Fact, Applied)]) -> Option<Unread> {
    let sentence = &statement.sentences[index];
    let of_sentence = || outcomes.iter().filter(|(fact, _)| fact.sentence == index);
    let is_formula = |fact: &Fact| matches!(fact.claim, Claim::Chain(_));
    let is_covered = |doubt: &Range<usize>| {
        let overlaps = |fact: &Fact| fact.span.start < doubt.end && doubt.start < fact.span.end;
        let settles = |fact: &Fact, outcome: &Applied| match fact.claim {
            Claim::Chain(_) => matches!(outcome, Ok(()) | Err(Refusal::Irrelevant)),
            Claim::Least { .. } => outcome.is_ok() && doubt.len() < 60,
            Claim::Choices(_) => {
                outcome.is_ok() && !says_more_than_choices(&sentence.text[doubt.clone()])
            }
            _ => outcome.is_ok(),
        };
        let settling =
            || of_sentence().filter(|(fact, outcome)| overlaps(fact) && settles(fact, outcome));
        // A formula says nothing of the words beside it.
        let is_all_formulas = settling().all(|(fact, _)| is_formula(fact));
        settling().next().is_some()
            && !(is_all_formulas
                && cues(&sentence.text, doubt.clone())
                    .any(|cue| !is_explained(&sentence.text, cue)))
    };

    let failed_formulas = || {
        of_sentence()
            .filter(|(fact, _)| {
                fact.is_binding && matches!(fact.claim, Claim::Chain(_) | Claim::Length(_))
            })
            .filter_map(|(_, outcome)| outcome.as_ref().err())
    };
    if !sentence.is_broken
        && sentence.doubts.iter().all(is_covered)
        && failed_formulas().all(|refusal| *refusal == Refusal::Irrelevant)
    {
        return None;
    }
    let contradiction = failed_formulas().find_map(|refusal| {
        if let Refusal::Contradicted(place) = refusal { Some(place.clone()) } else { None }
    });
    // A formula may hold in only some cases.
    let is_conditional = [" or ", "If ", " if "].iter().any(|word| sentence.text.contains(word));
    let contradiction = if is_conditional { None } else { contradiction };
    Some(Unread { sentence: sentence.text.clone(), contradiction, exposure: sentence.exposure })
}

impl<'a> Editor<'a> {
    fn new(draft: Draft, examples: &'a [Example], items: &'a [Item]) -> Self {
        let mut bytes = 0;
        let small = examples.iter().take_while(|example| {
            bytes += example.input().len();
            bytes <= MAX_CHECKED_BYTES
        });
        let examples = &examples[..small.count().max(1).min(examples.len())];
        Self {
            draft,
            examples,
            items,
            source: String::new(),
            sentence: String::new(),
            is_flat: false,
            is_users: false,
            is_symmetric: false,
            notes: Vec::new(),
        }
    }

    fn apply(&mut self, fact: &Fact, statement: &Statement) -> Applied {
        let subjects = self.subjects(fact);
        match &fact.claim {
            Claim::Chain(chain) => self.chain(chain, fact.is_binding),
            Claim::Property(Property::SameLength) => self.same_length(),
            // The story speaks of much besides the input.
            _ if !fact.is_binding && (fact.subjects.is_empty() || subjects.is_empty()) => {
                Err(Refusal::Irrelevant)
            }
            Claim::Bound { .. } | Claim::Least { .. } => self.bound_in_words(fact, &subjects),
            Claim::Length(length) => {
                let is_open = subjects.iter().any(|&place| self.is_open_text(place));
                let outcome =
                    self.for_some(&subjects, |editor, place| editor.set_length(place, length));
                if is_open { outcome } else { outcome.map_err(|_| Refusal::Irrelevant) }
            }
            Claim::Choices(_) => {
                self.for_some(&subjects, |editor, place| editor.choose(place, statement))
            }
            Claim::Occurs { character, is_once } => {
                self.for_some(&subjects, |editor, place| editor.occurs(place, character, *is_once))
            }
            Claim::Edge { character, is_last, is_denied } if fact.is_binding => self
                .for_some(&subjects, |editor, place| {
                    editor.edge(place, character, *is_last, *is_denied)
                }),
            Claim::Property(property) => self.property(*property, &subjects, fact.is_binding),
            Claim::Edge { .. } => Err(Refusal::Irrelevant),
            _ if !fact.is_binding => Err(Refusal::Irrelevant),
            Claim::Multiple(by) => {
                self.for_some(&subjects, |editor, place| editor.multiple(place, by, 0))
            }
            Claim::Total { terms, limit, is_length, is_exact } => {
                self.total(terms, limit, *is_length, *is_exact, &subjects)
            }
        }
    }

    fn subjects(&self, fact: &Fact) -> Vec<usize> {
        let places = self.draft.places();
        let named = Vec::from_iter(
            (0..places.len()).filter(|&place| fact.subjects.contains(&places[place].field.base)),
        );
        if named.is_empty() && fact.is_binding { (0..places.len()).collect() } else { named }
    }

    /// It is enough that the edit holds for one of the places.
    fn for_some(
        &mut self,
        places: &[usize],
        edit: impl Fn(&mut Self, usize) -> Applied,
    ) -> Applied {
        let outcomes = Vec::from_iter(places.iter().map(|&place| edit(self, place)));
        if outcomes.iter().any(Result::is_ok) { Ok(()) } else { Err(Refusal::Inexpressible) }
    }

    fn place(&self, place: usize) -> Place {
        self.draft.places().swap_remove(place)
    }

    fn attempt(&mut self, edit: impl FnOnce(&mut Draft) -> Option<()>) -> Applied {
        let mut draft = self.draft.clone();
        edit(&mut draft).ok_or(Refusal::Inexpressible)?;
        let spec: Spec = draft.text().parse().map_err(|_| Refusal::Inexpressible)?;
        for example in self.examples {
            if let Err(error) = spec.tidy(example.input().trim_ascii_start()) {
                return Err(Refusal::Contradicted(format!("{}, {error}", example.name())));
            }
        }
        self.draft = draft;
        Ok(())
    }

    /// An edit of one field, which then remembers the fact.
    fn change(&mut self, place: usize, edit: impl FnOnce(&mut Field) -> Option<()>) -> Applied {
        let source = self.source.clone();
        self.attempt(|draft| {
            let field = draft.field_mut(place);
            field.remember(&source);
            edit(field)
        })
    }

    /// Adds a condition after the line of a field.
    fn require(&mut self, place: usize, condition: String) -> Applied {
        let place = self.place(place);
        let source = self.source.clone();
        self.attempt(|draft| {
            let (&line, path) = place.path.split_last()?;
            let block = draft.block_mut(path)?;
            let is_same = |node: &Node| matches!(node, Node::Require { condition: known, .. } if *known == condition);
if !matches!(block[line], Node::Line(_)) { return None; }
if !block.iter().any(is_same) { block.insert(line + 1, Node::Require { condition, source }); }
Some(())
})
    }

    /// An edit of the `repeat` that a field stands in, which then remembers the fact.
    fn change_repeat(&mut self, place: &Place, edit: impl FnOnce(&mut Repeat)) -> Applied {
        let source = self.source.clone();
        self.attempt(|draft| {
            let repeat = draft.enclosing_mut(place)?;
            repeat.sources.push(source);
            edit(repeat);
            Some(())
        })
    }

    fn add_clause(&mut self, place: &Place, clause: String) -> Applied {
        self.change_repeat(place, |repeat| {
            if !repeat.clauses.contains(&clause) {
                repeat.clauses.push(clause);
            }
        })
    }

    /// A spec's trees have no root, and its graphs no bound on their degrees.
    fn sentence_on_shape(&self, statement: &Statement) -> Option<usize> {
        let text = self.draft.text();
        let has_graph = text.contains("tree ") || text.contains("graph ");
        statement.sentences.iter().position(|sentence| {
            has_graph && SHAPES.iter().any(|shape| sentence.text.contains(shape))
        })
    }

    /// One that says how many values a list has, where the layout has some other number.
    fn sentence_on_lost_count(&self) -> Option<usize> {
        let places = self.draft.places();
        let is_number = |name: &String| {
            places.iter().any(|place| place.field.name == *name && !place.is_list())
        };
        places.iter().find_map(|place| {
            let item = self.items.iter().find(|item| item.base == place.field.base)?;
            let is_split =
                item.is_repeated && place.field.name != item.name && !item.name.is_empty();
            let is_uncounted = match &place.field.length {
                Some(Length::Unstated(_)) => true,
                Some(Length::Stated(count, _)) => {
                    is_split || (count.parse::<usize>().is_ok() && !place.is_in_rows)
                }
                None => is_split && place.path.len() == 1,
            };
            item.sentence.filter(|_| is_uncounted && item.counts.iter().any(is_number))
        })
    }
}

/// As the `distinct` of "k (1 ≤ k ≤ 26), the number of distinct letters", or the `exceed` of a bound that a formula repeats.
fn is_explained(sentence: &str, cue: Range<usize>) -> bool {
    let before = &sentence[..cue.start];
    let is_about_formula = !sentence[cue].contains("contain") && before.contains('(');
    before.contains('—') || is_about_formula
}
