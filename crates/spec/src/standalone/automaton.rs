//! A regular expression as a table. C++'s own regular expressions have another syntax, and overflow
//! the stack on a long text.

use std::collections::HashMap;

use regex_automata::dfa::{Automaton, StartKind, dense};
use regex_automata::util::{start, syntax};
use regex_automata::{Anchored, MatchKind};

use crate::pattern::Pattern;

const MAX_BYTES: usize = 4 << 20;

/// The initialiser of an `Automaton` of `runtime.hpp`, unless that would be too large.
pub(super) fn table(pattern: &Pattern) -> Option<String> {
    let settings = dense::Config::new()
        .start_kind(StartKind::Anchored)
        .match_kind(MatchKind::All)
        .dfa_size_limit(Some(MAX_BYTES))
        .determinize_size_limit(Some(8 * MAX_BYTES));
    let mut builder = dense::Builder::new();
    let automaton = builder
        .configure(settings)
        .syntax(syntax::Config::new().utf8(false))
        .build(pattern.source())
        .ok()?;
    let classes = Vec::from_iter((0..=u8::MAX).map(|byte| automaton.byte_classes().get(byte)));
    let examples = Vec::from_iter(
        automaton.byte_classes().representatives(..).filter_map(|unit| unit.as_u8()),
    );
    let mut states =
        vec![automaton.start_state(&start::Config::new().anchored(Anchored::Yes)).ok()?];
    let mut numbers = HashMap::from([(states[0], 0)]);
    let mut table = Vec::new();
    let mut done = 0;
    while let Some(&state) = states.get(done) {
        done += 1;
        table.push(u16::from(automaton.is_match_state(automaton.next_eoi_state(state))));
        for next in examples.iter().map(|&byte| automaton.next_state(state, byte)) {
            let number = *numbers.entry(next).or_insert(states.len());
            states.extend((number == states.len()).then_some(next));
            table.push(number.try_into().ok()?);
        }
    }

    let listed = |numbers: String| numbers.replace(['[', ']', ' '], "");
    Some(format!(
        "{{{{{}}}, {}, {{{}}}}}",
        listed(format!("{classes:?}")),
        examples.len() + 1,
        listed(format!("{table:?}"))
    ))
}
