//! What the teacher's page and a student's both show, as data. All text in it is printable.

use serde_json::{Value, json};
use whorl_checker::{Span, excerpt};
use whorl_judge::{Evidence, Judgement, Outcome, Presentation};

use crate::report::evidence::conversation;

/// In columns, whatever the terminal's.
pub(crate) const PAGE_WIDTH: usize = 120;
const OUTPUT_LINES: usize = 1000;

/// A text with its lines, up to a size.
pub(crate) fn whole_text(text: &[u8], max_bytes: usize) -> String {
    let mut lines = excerpt(&text[..text.len().min(max_bytes)], usize::MAX, usize::MAX);
    if text.len() > max_bytes {
        lines.push(format!("… {} more bytes", text.len() - max_bytes));
    }
    lines.join("\n")
}

pub(crate) fn compiler_messages(outcome: Option<&Outcome>) -> String {
    let Some(Outcome::NotCompiled(messages)) = outcome else { return String::new() };
    excerpt(messages, 200, 400).join("\n")
}

/// All but the input and the answer.
pub(crate) fn rejection(judgement: &Judgement, mut presentation: Presentation) -> Value {
    presentation.width = PAGE_WIDTH;
    presentation.output_lines = OUTPUT_LINES;
    let evidence = judgement.evidence.as_ref().map(|evidence| evidence.cut_for(&presentation));
    let evidence = evidence.unwrap_or_default();
    let Evidence { diff, output, errors, transcript, .. } = &evidence;
    let spans =
        |row: &Vec<Span>| Vec::from_iter(row.iter().map(|span| json!([span.role, span.text])));
    json!({
        "reason": judgement.reason,
        "diff": Vec::from_iter(diff.iter().flat_map(|diff| &diff.rows).map(spans)),
        "hints": Vec::from_iter(evidence.all_hints()),
        "output": output.join("\n"),
        "conversation": Vec::from_iter(transcript.iter().flat_map(conversation)).join("\n"),
        "stderr": errors.join("\n"),
    })
}
