//! The smallest pieces of a spec's text.

use crate::SpecError;
use crate::pattern::Alphabet;

pub(super) type Parsed<T> = Result<T, SpecError>;

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    text: &'a str,
    pub offset: usize,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, offset: 0 }
    }

    /// The text from the next thing on this line. Blanks and a `#` comment are passed over.
    pub(super) fn rest(&mut self) -> &'a str {
        let mut rest = self.text[self.offset..]
            .trim_start_matches(|blank: char| blank.is_whitespace() && blank != '\n');
        if rest.starts_with('#') {
            rest = &rest[rest.find('\n').unwrap_or(rest.len())..];
        }
        self.offset = self.text.len() - rest.len();
        rest
    }

    /// A copy at the next thing, to look ahead with or to point an error at.
    pub(super) fn mark(&mut self) -> Self {
        self.rest();
        *self
    }

    pub(super) fn since(&self, start: Self) -> String {
        let text = self.text[start.offset..self.offset].trim().lines().next().unwrap_or_default();
        text.chars().filter(|character| !character.is_control()).take(80).collect()
    }

    pub(super) fn error<T>(&mut self, reason: impl Into<String>) -> Parsed<T> {
        Err(SpecError::new(self.text, self.mark().offset, reason.into()))
    }

    pub(super) fn eat(&mut self, symbol: &str) -> bool {
        let found = self.rest().starts_with(symbol);
        self.offset += if found { symbol.len() } else { 0 };
        found
    }

    pub(super) fn expect(&mut self, symbol: &str, example: &str) -> Parsed<()> {
        if self.eat(symbol) {
            Ok(())
        } else {
            self.error(format!("expected `{symbol}`, as in `{example}`"))
        }
    }

    pub(super) fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = &self.text[self.offset..];
        let length = rest.find(|character| !wanted(character)).unwrap_or(rest.len());
        self.offset += length;
        &rest[..length]
    }

    pub(super) fn name(&mut self) -> Option<&'a str> {
        let starts = self.rest().starts_with(|first: char| first.is_alphabetic() || first == '_');
        starts.then(|| self.take_while(|character| character.is_alphanumeric() || character == '_'))
    }

    /// Takes a keyword, in any letter case.
    pub(super) fn keyword(&mut self, keyword: &str) -> bool {
        let mut ahead = *self;
        let found = ahead.name().is_some_and(|name| name.eq_ignore_ascii_case(keyword));
        if found {
            *self = ahead;
        }
        found
    }

    pub(super) fn skip_line_ends(&mut self) {
        while self.eat("\n") || self.eat(";") {}
    }

    pub(super) fn at_line_end(&mut self) -> bool {
        self.rest().chars().next().is_none_or(|next| "\n;}|".contains(next))
    }

    /// A number as its digits and how many of them stand after the point. `2.5e5` has none there.
    pub(super) fn number(&mut self) -> Parsed<Option<(i128, u32)>> {
        let mut start = self.mark();
        let is_digit = |character: char| character.is_ascii_digit();
        if !self.rest().starts_with(is_digit) {
            return Ok(None);
        }

        let mut digits =
            self.take_while(|character| is_digit(character) || character == '_').replace('_', "");
        digits += &self.groups_of_thousands(&digits);
        let mut exponent = 0i64;
        if self.eat_before_digit(&["."]).is_some() {
            let fraction = self.take_while(is_digit);
            digits += fraction;
            exponent -= fraction.len() as i64;
        }

        if let Some(marker) = self.eat_before_digit(&["e", "E", "e+", "E+", "e-", "E-"]) {
            let size = i64::from(self.take_while(is_digit).parse().unwrap_or(u16::MAX));
            exponent += if marker.ends_with('-') { -size } else { size };
        }

        let scale = 10i128.checked_pow(exponent.max(0) as u32);
        match digits
            .parse::<i128>()
            .ok()
            .zip(scale)
            .and_then(|(digits, scale)| digits.checked_mul(scale))
        {
            Some(value) if exponent >= -18 => Ok(Some((value, (-exponent).max(0) as u32))),
            _ => start.error("a number has at most 38 digits, and 18 after the point"),
        }
    }

    /// The rest of `200,000`. A comma also parts fields, so `9,100` stays a 9 and then the token 100;
    /// nobody means the token `000`, or two such tokens in a row.
    fn groups_of_thousands(&mut self, first: &str) -> String {
        let groups = thousands_in(&self.text[self.offset..]);
        let is_number = groups.len() > 1 || groups.iter().any(|group| group.starts_with('0'));
        if first.len() > 3 || !is_number {
            return String::new();
        }
        self.offset += 4 * groups.len();
        groups.concat()
    }

    fn eat_before_digit(&mut self, markers: &[&'static str]) -> Option<&'static str> {
        let rest = &self.text[self.offset..];
        let leads = |marker: &&str| {
            rest.strip_prefix(marker)
                .is_some_and(|rest| rest.starts_with(|next: char| next.is_ascii_digit()))
        };
        let marker = markers.iter().copied().find(leads)?;
        self.offset += marker.len();
        Some(marker)
    }

    pub(super) fn quoted(&mut self) -> Parsed<Option<String>> {
        let mut start = self.mark();
        if !self.eat("\"") {
            return Ok(None);
        }
        let word = self.take_while(|character| character != '"' && character.is_ascii_graphic());
        if word.is_empty() || !self.text[self.offset..].starts_with('"') {
            return start.error("quotes hold one ASCII word without blanks, as in `\"add\"`");
        }
        self.offset += 1;
        Ok(Some(word.to_owned()))
    }

    /// The text between two slashes. A backslash keeps the next character within it.
    pub(super) fn slashed(&mut self) -> Parsed<&'a str> {
        let mut start = self.mark();
        self.expect("/", "/[A-Z][a-z]*/")?;
        let rest = &self.text[self.offset..];
        let mut is_escaped = false;
        for (length, character) in
            rest.char_indices().take_while(|&(_, character)| character != '\n')
        {
            if character == '/' && !is_escaped {
                self.offset += length + 1;
                return Ok(&rest[..length]);
            }
            is_escaped = character == '\\' && !is_escaped;
        }
        start.error("a regular expression ends with `/` on its line, as in `/[A-Z][a-z]*/`")
    }

    /// A set such as `[a-z.#]`. A backslash takes the next character as it is.
    pub(super) fn alphabet(&mut self) -> Parsed<Alphabet> {
        let mut start = self.mark();
        self.expect("[", "[a-z]")?;
        let mut alphabet = Alphabet::new();
        let bytes = self.text.as_bytes();
        loop {
            let (first, last, length) = match bytes[self.offset..] {
                [b']', ..] if !alphabet.is_empty() => {
                    self.offset += 1;
                    return Ok(alphabet);
                }
                [b'\\', only, ..] => (only, only, 2),
                [first, b'-', last, ..] if first != b']' && last != b']' => (first, last, 3),
                [only, ..] if only != b']' => (only, only, 1),
                _ => (0, 0, 0),
            };
            if first > last || first < b' ' || last > b'~' {
                return start.error(
                    "a set holds printable ASCII characters and rising ranges, as in `[a-z.#]`",
                );
            }
            self.offset += length;
            let new: Vec<_> =
                (first..=last).filter(|character| !alphabet.contains(character)).collect();
            alphabet.extend(new);
        }
    }
}

/// The groups of three digits at the start of a text, each right after a comma.
fn thousands_in(mut text: &str) -> Vec<&str> {
    let mut groups = Vec::new();
    while let Some(rest) = text.strip_prefix(',')
        && rest.bytes().take_while(u8::is_ascii_digit).count() == 3
    {
        groups.push(&rest[..3]);
        text = &rest[3..];
    }
    groups
}
