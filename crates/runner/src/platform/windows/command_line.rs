//! Arguments and variables, as `CreateProcessW` takes them.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io;
use std::iter::repeat_n;
use std::os::windows::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

const QUOTE: u16 = b'"' as u16;
const BACKSLASH: u16 = b'\\' as u16;

/// With the NUL that ends it.
pub(super) fn wide(text: impl AsRef<OsStr>) -> Vec<u16> {
    text.as_ref().encode_wide().chain([0]).collect()
}

/// The file to start, and its command line.
pub(super) fn invocation(words: &[OsString]) -> io::Result<(PathBuf, Vec<u16>)> {
    let program = PathBuf::from(&words[0]);
    let extension = program.extension().unwrap_or_default();
    if extension.is_empty() {
        return Ok((program.with_extension("exe"), wide(quoted(words, "\0")?)));
    }
    if !extension.eq_ignore_ascii_case("bat") && !extension.eq_ignore_ascii_case("cmd") {
        return Ok((program, wide(quoted(words, "\0")?)));
    }

    // `cmd.exe` would take these signs for its own, and strips the outermost quotes.
    let mut line = OsString::from("cmd.exe /d /s /c \"");
    line.push(quoted(words, "\0\r\n\"%!^&|<>")?);
    line.push("\"");
    let windows = std::env::var_os("SystemRoot").unwrap_or_default();
    Ok((Path::new(&windows).join(r"System32\cmd.exe"), wide(line)))
}

/// As "Parsing C command-line arguments" in Microsoft's documentation says.
fn quoted(words: &[OsString], forbidden: &str) -> io::Result<OsString> {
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
    Ok(OsString::from_wide(&line))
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
