//! Conditions that the user gives with `--require`. They count as the statement's words do.

use std::sync::LazyLock;

use regex::Regex;

use super::{Applied, Editor, Refusal};
use crate::Example;
use crate::draft::{Draft, Order};
use crate::rewrite::pattern;
use crate::statement::{Property, chains_in};

static OF_EVERY_VALUE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"max\((\w+)\)( ?<)|min\((\w+)\)( ?>)"));
static PLAIN_BOUND: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?:len\(\w+\)|[-+*^.0-9A-Za-z_ ])+(?:[<>]=?(?:len\(\w+\)|[-+*^.0-9A-Za-z_ ])+)+$")
});
static TRAIT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(distinct|sorted|descending|balanced)\((\w+)\)$"));
static SUM: LazyLock<Regex> = LazyLock::new(|| pattern(r"^sum [A-Za-z_]"));
static NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"[A-Za-z_]\w*"));

/// A condition that the guess cannot take.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error(
    "`{condition}` is no condition on the guessed input, whose names are {names}; write one as in `n >= 2`, `a_i != 0` or `sum(a) <= 100`"
)]
pub struct BadAnswer {
    condition: String,
    names: String,
}

/// Returns the draft, and the answers that an example contradicts. Those only narrow a search.
pub(crate) fn apply_answers(
    mut draft: Draft,
    answers: &[&str],
    examples: &[Example],
) -> Result<(Draft, Vec<String>), BadAnswer> {
    // The user goes by the names that were shown.
    let count = draft.places().len();
    for place in 0..count {
        let field = draft.field_mut(place);
        field.base.clone_from(&field.name);
    }

    let mut editor = Editor::new(draft, examples, &[]);
    editor.is_users = true;
    let mut narrowing = Vec::new();
    for &answer in answers {
        editor.source = format!("your answer `{answer}`");
        let mut outcome = editor.answer(answer);
        if let Err(Refusal::Contradicted(_)) = outcome {
            narrowing.push(answer.to_owned());
            editor.examples = &[];
            outcome = editor.answer(answer);
        }
        if outcome.is_err() {
            let names = editor
                .draft
                .places()
                .into_iter()
                .map(|place| place.field.name)
                .filter(|name| !name.is_empty());
            return Err(BadAnswer {
                condition: answer.to_owned(),
                names: Vec::from_iter(names).join(", "),
            });
        }
    }
    Ok((editor.draft, narrowing))
}

impl Editor<'_> {
    fn answer(&mut self, answer: &str) -> Applied {
        let places = self.draft.places();
        let place_of = |name: &str| places.iter().rposition(|place| place.field.name == name);
        if let Some(found) = TRAIT.captures(answer) {
            let place = place_of(&found[2]).ok_or(Refusal::Irrelevant)?;
            return match &found[1] {
                "distinct" => self.distinct(place),
                "sorted" => self.ordered(place, Order::Sorted, false),
                "descending" => self.ordered(place, Order::Descending, false),
                _ => self.property(Property::Balanced, &[place], true),
            };
        }

        // The statement's `a_i` stands for each value.
        if answer.contains("_i")
            && let [chain] = &chains_in(answer)[..]
        {
            return self.chain(chain, true);
        }

        let names = || NAME.find_iter(answer).map(|name| name.as_str());
        let last = names().filter_map(place_of).max().ok_or(Refusal::Irrelevant)?;
        if SUM.is_match(answer) {
            return self.add_clause(&places[last], answer.to_owned());
        }

        let bound = OF_EVERY_VALUE.replace_all(answer, "$1$2$3$4");
        let has_words = names().any(|name| ["and", "or"].contains(&name));
        match &chains_in(&bound)[..] {
            [chain] if PLAIN_BOUND.is_match(&bound) && !has_words => self.chain(chain, true),
            _ => self.require(last, answer.to_owned()),
        }
    }
}

/// One end of one field's range, as a question about the examples' bounds is answered.
pub(super) fn is_plain_bound(condition: &str) -> bool {
    static ONE_END: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^(?:\w+|(?:len|min|max)\(\w+\)) ?[<>]=? ?-?[0-9.e]+$"));
    ONE_END.is_match(condition)
}

pub(crate) fn is_upper_bound(condition: &str) -> bool {
    is_plain_bound(condition) && condition.contains('<')
}
