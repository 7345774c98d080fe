//! The part of a line that fits the screen, and which of its words are wrong.

use bstr::ByteSlice;
use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices};
use unicode_width::UnicodeWidthStr;

use crate::comparison::Comparison;
use crate::scan::tokens_agree;
use crate::text::{character_start, characters};
use crate::visible::glyph;

const MAX_WORD_BYTES: usize = 24;

pub(super) struct Piece<'a> {
    pub words: Vec<&'a [u8]>,
    pub is_wrong: Vec<bool>,
    pub is_cut_before: bool,
    pub is_cut_after: bool,
    /// The index of the word that the piece was cut around.
    pub centre: usize,
}

impl<'a> Piece<'a> {
    pub(super) fn around(line: &'a [u8], offset: usize, room: usize) -> Self {
        let offset = character_start(line, offset.min(line.len()));

        // Leave room for the place itself, however wide the escapes before it are.
        let mut start = offset;
        let mut lead = 0;
        for (from, to, _) in line[..offset].char_indices().rev() {
            lead += glyph(&line[from..to]).width();
            if lead > room * 2 / 3 {
                break;
            }
            start = from;
        }

        let mut end = start;
        let mut used = 0;
        for character in characters(&line[start..]) {
            used += glyph(character).width();
            if used > room {
                break;
            }
            end += character.len();
        }

        let words = words(&line[start..end]);
        let mut word_end = start;
        let before = words.iter().take_while(|word| {
            word_end += word.len();
            word_end <= offset
        });
        Self {
            centre: before.count(),
            is_wrong: vec![false; words.len()],
            words,
            is_cut_before: start > 0,
            is_cut_after: end < line.len(),
        }
    }

    pub(super) fn all_wrong(mut self) -> Self {
        self.is_wrong.fill(true);
        self
    }

    fn mark(&mut self, from_centre: std::ops::Range<usize>) {
        let marks = self.is_wrong.iter_mut().skip(self.centre + from_centre.start);
        marks.take(from_centre.len()).for_each(|mark| *mark = true);
    }
}

/// Marks the words that differ, from the first difference on, which both pieces are cut around.
pub(super) fn mark_changes(wanted: &mut Piece, got: &mut Piece, rules: &Comparison) {
    let is_cut = wanted.is_cut_after || got.is_cut_after;
    let old = &wanted.words[wanted.centre..];
    let new = &got.words[got.centre..];
    let old_length = old.len();
    let new_length = new.len();
    let agree = |index: usize| tokens_agree(old[index], new[index], rules);

    let mut changes = if old_length == new_length {
        let replace = |at| DiffOp::Replace { old_index: at, old_len: 1, new_index: at, new_len: 1 };
        (0..old_length).filter(|&index| !agree(index)).map(replace).collect()
    } else {
        // A word that agrees by the rules stands in as the word that it agrees with.
        let stand_in = |index| if index < old_length && agree(index) { old } else { new }[index];
        let new = Vec::from_iter((0..new_length).map(stand_in));
        capture_diff_slices(Algorithm::Myers, old, &new)
    };
    changes.retain(|change| change.tag() != DiffTag::Equal);

    // Where the screen cuts the lines at different words, their ends differ for that alone.
    if is_cut && changes.len() > 1 {
        changes.pop_if(|last| {
            last.old_range().end == old_length && last.new_range().end == new_length
        });
    }
    for change in changes {
        wanted.mark(change.old_range());
        got.mark(change.new_range());
    }
    wanted.mark(0..1);
    got.mark(0..1);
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
