//! Arguments and variables, as `CreateProcessW` takes them.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io;
use std::iter::repeat_n;
use std::os::windows::ffi::OsStrExt;
use std::path::Path;

const QUOTE: u16 = b'"' as u16;
const BACKSLASH: u16 = b'\\' as u16;

/// With the NUL that ends it.
pub(super) fn wide(text: impl AsRef<OsStr>) -> Vec<u16> {
    text.as_ref().encode_wide().chain([0]).collect()
}

/// Quoted as "Parsing C command-line arguments" in Microsoft's documentation says.
pub(super) fn command_line(words: &[OsString]) -> io::Result<Vec<u16>> {
    // `cmd.exe` runs such a program, and would take these signs for its own.
    let extension = Path::new(&words[0]).extension().unwrap_or_default();
    let is_batch = extension.eq_ignore_ascii_case("bat") || extension.eq_ignore_ascii_case("cmd");
    let forbidden = if is_batch { "\0\r\n\"%!^&|<>" } else { "\0" };

    let mut line = Vec::new();
    for word in words {
        if word.to_string_lossy().contains(|sign| forbidden.contains(sign)) {
            return Err(io::Error::other(format!("it cannot be given the argument {word:?}")));
        }
        if !line.is_empty() {
            line.push(b' '.into());
        }

        line.push(QUOTE);
        let mut backslashes = 0;
        for unit in word.encode_wide() {
            if unit == QUOTE {
                line.extend(repeat_n(BACKSLASH, backslashes + 1));
            }
            backslashes = if unit == BACKSLASH { backslashes + 1 } else { 0 };
            line.push(unit);
        }
        line.extend(repeat_n(BACKSLASH, backslashes).chain([QUOTE]));
    }
    line.push(0);
    Ok(line)
}

/// Names have no letter case and must be sorted. Of two alike, the later counts.
pub(super) fn environment_block<'v>(
    variables: impl Iterator<Item = &'v (OsString, OsString)>,
) -> Vec<u16> {
    let by_name =
        BTreeMap::from_iter(variables.map(|variable| (variable.0.to_ascii_uppercase(), variable)));
    let mut block = Vec::new();
    for (name, value) in by_name.into_values() {
        block.extend(name.encode_wide().chain([b'='.into()]).chain(wide(value)));
    }
    block.extend([0, 0]);
    block
}
