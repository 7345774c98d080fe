//! Reading as many things as a count says, or as there are.

use super::tokens::{Misfit, Tokens};
use super::{Read, Reader};

#[derive(Clone, Copy)]
pub(super) enum Length {
    Stated(usize),
    /// The least and the most.
    Unstated(i128, i128),
}

/// Why the latest uncounted list went no further. If what follows it does not fit either, this is
/// often the better explanation.
pub(super) struct Stop<'a> {
    at: Tokens<'a>,
    cause: Cause,
}

enum Cause {
    Misfit(Misfit),
    Full(String),
}

impl Stop<'_> {
    pub(super) fn explain(self, later: Misfit) -> Misfit {
        match self.cause {
            _ if !self.at.next_line_holds(later.offset) => later,
            Cause::Misfit(misfit) if misfit.offset >= later.offset => misfit,
            Cause::Full(note) if later.offset <= self.at.offset() + 1 => {
                Misfit { reason: format!("{}; {note}", later.reason), ..later }
            }
            _ => later,
        }
    }
}

impl Reader<'_> {
    /// Calls `read_one` with each place from 0, and returns how many there were. An unstated length
    /// ends with the line if `is_inline`, and else where a record goes wrong on its first line.
    pub(super) fn each(
        &mut self,
        length: Length,
        is_inline: bool,
        rule: &str,
        mut read_one: impl FnMut(&mut Self, usize) -> Read<()>,
    ) -> Read<usize> {
        let (least, most) = match length {
            Length::Stated(count) => {
                return (0..count).try_for_each(|place| read_one(self, place)).map(|()| count);
            }
            Length::Unstated(least, most) => (least, most),
        };

        let mut count = 0;
        // A list that cannot be empty may come after stray empty lines.
        let may_end = |count: usize| is_inline && (count > 0 || least <= 0);
        while !(self.tokens.at_end() || (may_end(count) && self.tokens.at_line_end())) {
            let before = self.tokens;
            let state = self.scope.save(&self.spec.state);
            if count as i128 >= most {
                let cause = Cause::Full(format!("`{rule}` has at most {most}"));
                self.stop = Some(Stop { at: before, cause });
                break;
            }
            match read_one(self, count) {
                Ok(()) => count += 1,
                Err(misfit) if count as i128 >= least && before.next_line_holds(misfit.offset) => {
                    self.tokens = before;
                    self.scope.restore(&state);
                    self.stop = Some(Stop { at: before, cause: Cause::Misfit(misfit) });
                    break;
                }
                Err(misfit) => return Err(misfit),
            }
        }

        if (count as i128) < least {
            let reason = format!("`{rule}` ends after {count}, but needs at least {least}");
            return Err(Misfit { offset: self.tokens.offset(), reason });
        }
        Ok(count)
    }
}
