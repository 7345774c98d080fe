//! Any other text, as a line diff of a bounded window with the changed words marked.

use std::time::{Duration, Instant};

use bstr::ByteSlice;
use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices_deadline};
use unicode_width::UnicodeWidthStr;

use super::{MAX_ROWS, Role, Row, Side, Span};
use crate::comparison::{Comparison, Mode};
use crate::report::{Mismatch, Outcome, compare};
use crate::scan::{common_prefix, tokens_agree};
use crate::text::{character_start, characters, is_space, trim_end};
use crate::visible::{BLANK, glyph};

const CONTEXT_LINES: usize = 2;
const WINDOW_LINES: usize = 60;
const MAX_WORD_BYTES: usize = 24;
/// Longer lines are matched by their bytes, without the tolerance.
const MAX_COMPARED_BYTES: usize = 1 << 16;
const DEADLINE: Duration = Duration::from_millis(100);

pub(super) fn draw(
    expected: Side,
    actual: Side,
    mismatch: &Mismatch,
    rules: &Comparison,
    width: usize,
) -> Vec<Vec<Span>> {
    let exact = rules.mode == Mode::Exact || rules.same_spacing;
    let gutter = (expected.line.max(actual.line) + WINDOW_LINES).to_string().len();
    let mut page = Page {
        rules,
        gutter,
        room: width - gutter - "-  │ ……".width(),
        show_blanks: mismatch.tokens.is_none(),
        rows: vec![Row::frame("- expected, + actual")],
    };
    let first = actual.line.saturating_sub(CONTEXT_LINES).max(1);
    for (number, line) in (first..actual.line).zip(actual.text_from(first).lines()) {
        page.unchanged(number, line);
    }
    let (wanted, got) = (window(expected, exact), window(actual, exact));
    let agree = |wanted: &[u8], got: &[u8]| {
        wanted.len() <= MAX_COMPARED_BYTES && compare(wanted, got, rules).outcome() == Outcome::Same
    };
    let operations = diff(&wanted, &got, agree);
    let mut steps = operations.iter().flat_map(|operation| {
        let (tag, old, new) = operation.as_tag_tuple();
        (0..old.len().max(new.len()))
            .map(move |step| (tag, step, old.clone().nth(step), new.clone().nth(step)))
    });
    while page.rows.len() < MAX_ROWS
        && let Some((tag, step, old, new)) = steps.next()
    {
        let old = old.map(|index| (expected.line + index, wanted[index]));
        let new = new.map(|index| (actual.line + index, got[index]));
        match (tag, old, new) {
            (DiffTag::Equal, _, Some((number, line))) if step < CONTEXT_LINES => {
                page.unchanged(number, trim_end(line));
            }
            (DiffTag::Equal, ..) if step == CONTEXT_LINES => page.gap(),
            (DiffTag::Equal, ..) => {}
            (_, Some(old), Some(new)) if old.0 == expected.line && new.0 == actual.line => {
                page.changed(old, new, [expected.lead().len(), actual.lead().len()]);
            }
            (_, Some(old), Some(new)) => page.changed(old, new, [common_prefix(old.1, new.1); 2]),
            (_, Some(old), None) => page.alone(old, "-", Role::Expected),
            (_, None, Some(new)) => page.alone(new, "+", Role::Actual),
            (_, None, None) => {}
        }
    }
    if steps.any(|(tag, ..)| tag != DiffTag::Equal) {
        page.gap();
    }
    page.rows
}

/// The lines from the mismatch on. They keep their ends only where those count.
fn window(side: Side<'_>, exact: bool) -> Vec<&[u8]> {
    let text = side.text_from(side.line);
    let lines = if exact { text } else { trim_end(text) }.lines_with_terminator();
    lines.take(WINDOW_LINES).map(|line| if exact { line } else { trim_end(line) }).collect()
}

/// Diffs two lists, in which items at the same index may agree without being equal.
fn diff(old: &[&[u8]], new: &[&[u8]], agree: impl Fn(&[u8], &[u8]) -> bool) -> Vec<DiffOp> {
    // Small numbers stand for the items, so that a huge line is never hashed.
    let id = |item: &[u8]| old.iter().position(|other| *other == item);
    let old_ids: Vec<_> = old.iter().map(|item| id(item)).collect();
    let new_ids: Vec<_> = (0..new.len())
        .map(|index| match old.get(index) {
            Some(item) if agree(item, new[index]) => old_ids[index],
            _ => id(new[index]),
        })
        .collect();
    capture_diff_slices_deadline(
        Algorithm::Myers,
        &old_ids,
        &new_ids,
        Some(Instant::now() + DEADLINE),
    )
}

/// A part of a line that fits the screen.
struct Piece<'a> {
    words: Vec<&'a [u8]>,
    cut_before: bool,
    cut_after: bool,
}

impl<'a> Piece<'a> {
    fn around(line: &'a [u8], offset: usize, room: usize) -> Self {
        let offset = offset.min(line.len());
        // Leave room for the place itself, however wide the escapes before it are.
        let mut lead = 0;
        let mut start = offset;
        for (from, to, _) in line[..character_start(line, offset)].char_indices().rev() {
            lead += glyph(&line[from..to]).width();
            if lead > room * 2 / 3 {
                break;
            }
            start = from;
        }
        let (mut end, mut used) = (start, 0);
        for character in characters(&line[start..]) {
            used += glyph(character).width();
            if used > room {
                break;
            }
            end += character.len();
        }
        Self { words: words(&line[start..end]), cut_before: start > 0, cut_after: end < line.len() }
    }
}

/// Words and numbers as wholes; whitespace, signs and very long words by character.
fn words(text: &[u8]) -> Vec<&[u8]> {
    let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || b".-+".contains(byte);
    text.chunk_by(|left, right| in_word(left) == in_word(right))
        .flat_map(|run| {
            if in_word(&run[0]) && run.len() <= MAX_WORD_BYTES {
                vec![run]
            } else {
                characters(run).collect()
            }
        })
        .collect()
}

struct Page<'a> {
    rules: &'a Comparison,
    gutter: usize,
    room: usize,
    show_blanks: bool,
    rows: Vec<Vec<Span>>,
}

impl Page<'_> {
    fn unchanged(&mut self, number: usize, line: &[u8]) {
        self.line(" ", number, &Piece::around(line, 0, self.room), Role::Plain, |_| false);
    }

    fn alone(&mut self, (number, line): (usize, &[u8]), sign: &str, role: Role) {
        self.line(sign, number, &Piece::around(line, 0, self.room), role, |_| true);
    }

    fn gap(&mut self) {
        self.rows.push(Row::frame(&format!("  {:>1$}", "…", self.gutter)));
    }

    fn changed(&mut self, old: (usize, &[u8]), new: (usize, &[u8]), offsets: [usize; 2]) {
        let wanted = Piece::around(old.1, offsets[0], self.room);
        let got = Piece::around(new.1, offsets[1], self.room);
        let mut changes = diff(&wanted.words, &got.words, |a, b| tokens_agree(a, b, self.rules));
        changes.retain(|change| change.tag() != DiffTag::Equal);
        // Where the screen cuts the lines at different words, their ends differ for that alone.
        let at_edge = |change: &DiffOp| {
            change.old_range().end == wanted.words.len()
                && change.new_range().end == got.words.len()
        };
        if (wanted.cut_after || got.cut_after) && changes.len() > 1 {
            changes.pop_if(|last| at_edge(last));
        }
        let removed = |index| changes.iter().any(|change| change.old_range().contains(&index));
        let added = |index| changes.iter().any(|change| change.new_range().contains(&index));
        let under_old = self.line("-", old.0, &wanted, Role::Expected, removed);
        let under_new = self.line("+", new.0, &got, Role::Actual, added);
        let mut row = Row::default();
        row.push(Role::Frame, &format!("  {:1$} │ ", "", self.gutter));
        row.push(Role::Marker, if under_new.contains('^') { &under_new } else { &under_old });
        self.rows.push(row.finish());
    }

    /// Adds a row, and returns the carets that go under its marked words.
    fn line(
        &mut self,
        sign: &str,
        number: usize,
        piece: &Piece,
        role: Role,
        marked: impl Fn(usize) -> bool,
    ) -> String {
        let mut row = Row::default();
        row.push(Role::Marker, sign);
        row.push(Role::Frame, &format!(" {number:>0$} │ ", self.gutter));
        row.push(Role::Frame, if piece.cut_before { "…" } else { "" });
        let mut carets = " ".repeat(piece.cut_before.into());
        for (index, word) in piece.words.iter().enumerate() {
            let lone_blank = index > 0
                && piece.words.get(index + 1).map_or(piece.cut_after, |next| !is_space(next[0]))
                && !is_space(piece.words[index - 1][0]);
            let text: String = match *word {
                b" " if role != Role::Plain && (self.show_blanks || !lone_blank) => BLANK.into(),
                _ => characters(word).map(glyph).collect(),
            };
            row.push(if marked(index) { role } else { Role::Plain }, &text);
            carets += &if marked(index) { "^" } else { " " }.repeat(text.width());
        }
        row.push(Role::Frame, if piece.cut_after { "…" } else { "" });
        if piece.words.is_empty() && role != Role::Plain {
            row.push(Role::Frame, "(empty line)");
        }
        self.rows.push(row.finish());
        carets
    }
}
