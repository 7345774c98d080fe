//! A wrong character that looks like the right one, such as a Cyrillic `С` for a Latin `C`.

use unicode_script::{Script, UnicodeScript};
use unicode_security::skeleton;

use super::place::{Place, agreed_length};
use crate::comparison::Comparison;
use crate::visible::quote;

pub(super) struct Lookalike {
    expected: char,
    actual: char,
}

impl Lookalike {
    pub(super) fn find(place: &Place, rules: &Comparison) -> Option<Self> {
        let mut wanted = place.expected.current().get(place.difference.at.expected..)?;
        let mut got = place.actual.current().get(place.difference.at.actual..)?;
        if let Some(pair) = &place.difference.tokens {
            wanted = &place.expected.current()[pair.expected.clone()];
            got = &place.actual.current()[pair.actual.clone()];
        }
        let agreed = agreed_length(wanted, got, rules);
        let expected = bstr::decode_utf8(&wanted[agreed..]).0?;
        let actual = bstr::decode_utf8(&got[agreed..]).0?;

        // Unusual blanks are drawn as escapes, and any font for code tells `l` from `1`.
        if expected.is_whitespace() || actual.is_whitespace() {
            return None;
        }
        if expected.is_ascii() && actual.is_ascii() {
            return None;
        }
        let looks_the_same = skeleton(&expected.to_string()).eq(skeleton(&actual.to_string()));
        looks_the_same.then_some(Self { expected, actual })
    }

    /// The expected character and the actual one, as escapes where they are not ASCII.
    pub(super) fn quoted(&self) -> (String, String) {
        let escape = |character: char| {
            if character.is_ascii() {
                return quote(character.to_string().as_bytes());
            }
            format!("`{}`", character.escape_unicode())
        };
        (escape(self.expected), escape(self.actual))
    }

    pub(super) fn hint(&self) -> String {
        format!("{} only looks like {}", name(self.actual), name(self.expected))
    }
}

fn name(character: char) -> String {
    let script = match character.script() {
        Script::Common | Script::Inherited | Script::Unknown => String::new(),
        script => format!("the {} ", script.full_name()),
    };
    format!("{script}{} (U+{:04X})", quote(character.to_string().as_bytes()), u32::from(character))
}
