//! Taking tokens and line ends from an input.

use crate::InputError;

/// How closely an input must keep to the one layout.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    Strict,
    /// Any whitespace between tokens, as a program that reads tokens would take.
    Any,
    /// The same, but a line's tokens stay on it: some of its lists end only with their lines.
    Lines,
}

/// A place where an input breaks its spec. Its line is counted only once it is reported, since
/// every uncounted list ends in one of these.
pub(super) struct Misfit {
    pub offset: usize,
    pub reason: String,
}

#[derive(Clone, Copy)]
pub(super) struct Tokens<'a> {
    input: &'a [u8],
    layout: Layout,
    offset: usize,
    in_line: bool,
    /// Where the latest token starts.
    pub start: usize,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(input: &'a [u8], layout: Layout) -> Self {
        Self { input, layout, offset: 0, in_line: false, start: 0 }
    }

    pub(super) fn offset(&self) -> usize {
        self.offset
    }

    pub(super) fn locate(&self, Misfit { offset, reason }: Misfit) -> InputError {
        let mut lines = self.input[..offset].rsplit(|&byte| byte == b'\n');
        let column = lines.next().map_or(0, <[u8]>::len) + 1;
        InputError { line: lines.count() + 1, column, reason }
    }

    /// An error at the latest token.
    pub(super) fn error(&self, reason: String) -> Misfit {
        Misfit { offset: self.start, reason }
    }

    pub(super) fn at_end(&self) -> bool {
        self.offset == self.input.len()
    }

    pub(super) fn at_line_end(&self) -> bool {
        let mut rest = self.input[self.offset..].iter();
        rest.find(|&&byte| byte == b'\n' || !byte.is_ascii_whitespace())
            .is_none_or(|&next| next == b'\n')
    }

    /// Whether a later offset is on the line of the next token.
    pub(super) fn next_line_holds(&self, offset: usize) -> bool {
        let between = &self.input[self.offset..offset.max(self.offset)];
        !between.trim_ascii_start().contains(&b'\n')
    }

    /// The next token, which `name` describes.
    pub(super) fn token(&mut self, name: impl Fn() -> String) -> Result<&'a [u8], Misfit> {
        self.text(false, false, name)
    }

    pub(super) fn text(
        &mut self,
        may_be_empty: bool,
        holds_blanks: bool,
        name: impl Fn() -> String,
    ) -> Result<&'a [u8], Misfit> {
        let separated = !self.in_line || self.input.get(self.offset) == Some(&b' ');
        if self.layout != Layout::Strict && !holds_blanks {
            let stays = may_be_empty || (self.layout == Layout::Lines && self.in_line);
            self.skip(|byte| byte.is_ascii_whitespace() && !(stays && byte == b'\n'));
        } else if separated {
            self.offset += usize::from(self.in_line);
        } else {
            return Err(self.unexpected(&format!("a blank and {}", name())));
        }

        (self.start, self.in_line) = (self.offset, true);
        self.skip(|byte| !byte.is_ascii_whitespace() || (holds_blanks && byte == b' '));
        if self.offset == self.start && !may_be_empty {
            return Err(self.unexpected(&name()));
        }
        Ok(&self.input[self.start..self.offset])
    }

    pub(super) fn end_line(&mut self) -> Result<(), Misfit> {
        let was_empty = !std::mem::take(&mut self.in_line);
        if self.layout != Layout::Strict {
            self.skip(|byte| byte.is_ascii_whitespace() && byte != b'\n');
        }

        match (self.input.get(self.offset), self.layout) {
            (Some(b'\n'), _) => self.offset += 1,
            (_, Layout::Any) | (None, Layout::Lines) => {}
            (_, Layout::Lines) if was_empty => {}
            (None, Layout::Strict) if !was_empty => {
                let reason = "the last line has no newline at its end".to_owned();
                return Err(Misfit { offset: self.offset, reason });
            }
            _ if was_empty => return Err(self.unexpected("an empty line")),
            _ => return Err(self.unexpected("the end of the line")),
        }
        Ok(())
    }

    pub(super) fn finish(&mut self) -> Result<(), Misfit> {
        if self.layout != Layout::Strict {
            self.skip(|byte| byte.is_ascii_whitespace());
        }
        if self.offset < self.input.len() {
            Err(self.unexpected("the end of the input"))
        } else {
            Ok(())
        }
    }

    fn skip(&mut self, wanted: impl Fn(u8) -> bool) {
        self.offset += self.input[self.offset..].iter().take_while(|&&byte| wanted(byte)).count();
    }

    fn unexpected(&self, wanted: &str) -> Misfit {
        let rest = &self.input[self.offset..];
        let word = |text: &'a [u8]| {
            preview(text.split(u8::is_ascii_whitespace).next().unwrap_or_default())
        };
        let found = match rest {
            [] => "the end of the input".to_owned(),
            [b'\n', ..] if self.input[..self.offset].last().is_none_or(|&last| last == b'\n') => {
                "an empty line".to_owned()
            }
            [b'\n', ..] => "the end of the line".to_owned(),
            [b' ', next, ..] if self.offset != self.start && !next.is_ascii_whitespace() => {
                format!("a further token, {}", word(&rest[1..]))
            }
            [b' ', ..] => "an extra blank".to_owned(),
            [b'\t', ..] => "a tab".to_owned(),
            [b'\r', ..] => "a carriage return".to_owned(),
            [b'\x0C', ..] => "a form feed".to_owned(),
            _ => word(rest),
        };
        Misfit { offset: self.offset, reason: format!("expected {wanted}, found {found}") }
    }
}

pub(crate) fn preview(token: &[u8]) -> String {
    let shown = &token[..token.len().min(40)];
    format!("`{}{}`", shown.escape_ascii(), if shown.len() < token.len() { "…" } else { "" })
}

pub const NEGATIVE_ZERO: &str = "is a negative zero; `or -0` after the range allows one";

/// A number in its usual spelling, in units of 10^-`decimals`; or what is wrong with it.
pub fn parse_number(token: &[u8], decimals: u32) -> Result<i128, &'static str> {
    let unsigned = token.strip_prefix(b"-").unwrap_or(token);
    let point = if decimals > 0 { unsigned.iter().position(|&byte| byte == b'.') } else { None };
    let (whole, fraction) =
        point.map_or((unsigned, &[][..]), |point| (&unsigned[..point], &unsigned[point + 1..]));
    let digits = || whole.iter().chain(fraction);
    if whole.is_empty()
        || (point.is_some() && fraction.is_empty())
        || !digits().all(u8::is_ascii_digit)
    {
        return Err(if decimals == 0 {
            "is not an integer"
        } else {
            "is not a plain decimal number"
        });
    }

    if whole.len() > 1 && whole[0] == b'0' {
        return Err("has a leading zero");
    }

    let missing = (decimals as usize)
        .checked_sub(fraction.len())
        .ok_or("has too many digits after the point")?;
    let size = digits()
        .chain(std::iter::repeat_n(&b'0', missing))
        .try_fold(0u128, |size, digit| size.checked_mul(10)?.checked_add((digit - b'0').into()));
    match (size, unsigned.len() < token.len()) {
        (Some(0), true) => Err(NEGATIVE_ZERO),
        (size, true) => {
            size.and_then(|size| 0i128.checked_sub_unsigned(size)).ok_or("is far too small")
        }
        (size, false) => size.and_then(|size| size.try_into().ok()).ok_or("is far too large"),
    }
}
