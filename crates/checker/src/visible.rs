//! Making any bytes safe to print, and the invisible ones visible.

use std::borrow::Cow;

use bstr::ByteSlice;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::text::characters;

/// How a blank is drawn where it matters.
pub(crate) const BLANK: &str = "·";
const QUOTED_WIDTH: usize = 32;

/// One character as it is drawn in a diff, where look-alikes must be told apart.
pub(crate) fn glyph(bytes: &[u8]) -> Cow<'_, str> {
    match bytes.chars().next() {
        Some(character)
            if !character.is_ascii()
                && bytes.is_utf8()
                && (character.width().unwrap_or(0) == 0
                    || character.is_whitespace()
                    || bytes == BLANK.as_bytes()) =>
        {
            character.escape_unicode().to_string().into()
        }
        _ => safe_character(bytes),
    }
}

fn safe_character(bytes: &[u8]) -> Cow<'_, str> {
    // Besides controls: marks that reorder text, break a line or hide themselves.
    let is_unsafe = |character: char| {
        character.is_control()
            || matches!(character, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{61c}' | '\u{feff}')
            || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{206f}')
    };
    match str::from_utf8(bytes) {
        Ok(text) if !text.contains(is_unsafe) => text.into(),
        Ok("\t") => r"\t".into(),
        Ok("\r") => r"\r".into(),
        Ok("\n") => r"\n".into(),
        Ok(text) if !text.is_ascii() => text.escape_unicode().to_string().into(),
        _ => bytes.iter().map(|byte| format!(r"\x{byte:02X}")).collect(),
    }
}

/// Text on one line, with control characters and invalid UTF-8 as escapes.
///
/// ```
/// assert_eq!(whorl_checker::printable(b"a\x1b[2J\xFF"), r"a\x1B[2J\xFF");
/// ```
pub fn printable(text: impl AsRef<[u8]>) -> String {
    characters(text.as_ref()).map(safe_character).collect()
}

/// The first `max_lines` lines as [`printable`] text, each cut to `width` columns, and then a line
/// that counts the rest.
pub fn excerpt(text: impl AsRef<[u8]>, max_lines: usize, width: usize) -> Vec<String> {
    let mut lines = text.as_ref().lines();
    let draw =
        |character| if character == b"\t" { "    ".into() } else { safe_character(character) };
    let mut shown: Vec<_> =
        lines.by_ref().take(max_lines).map(|line| fit(characters(line).map(draw), width)).collect();
    match lines.count() {
        0 => {}
        1 => shown.push("… 1 more line".to_owned()),
        rest => shown.push(format!("… {rest} more lines")),
    }
    shown
}

/// Joins glyphs up to `width` columns, ending in `…` if some are left.
pub(crate) fn fit<'a>(glyphs: impl Iterator<Item = Cow<'a, str>>, width: usize) -> String {
    let mut text = String::new();
    let mut used = 0;
    for glyph in glyphs {
        // Marks without width count too, or a line of them would have no bound.
        used += glyph.width().max(1);
        if used > width {
            text.push('…');
            break;
        }
        text += &glyph;
    }
    text
}

pub(crate) fn quote(token: &[u8]) -> String {
    format!("`{}`", fit(characters(token).map(glyph), QUOTED_WIDTH))
}
