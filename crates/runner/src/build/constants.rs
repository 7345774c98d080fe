//! The `{{name}}` sequences of ICPC packages.

use std::io;
use std::sync::LazyLock;

use regex::bytes::Regex;

/// Keeps a short file with a long constant from filling the memory.
const MAX_GROWTH_BYTES: usize = 16 << 20;
static SEQUENCE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{\{([\w.]+)\}\}").expect("the pattern is valid"));

/// Replaces each `{{name}}` by its value, and leaves unknown names as they are.
///
/// It is an error if the text grows by more than 16 MiB.
///
/// ```
/// let constants = [("k".to_owned(), "5".to_owned())];
/// assert_eq!(whorl_runner::fill_constants(b"{{{k}}} {{n}}", &constants)?, b"{5} {{n}}");
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn fill_constants(text: &[u8], constants: &[(String, String)]) -> io::Result<Vec<u8>> {
    let values: std::collections::HashMap<_, _> =
        constants.iter().map(|(name, value)| (name.as_bytes(), value.as_bytes())).collect();
    let mut filled = Vec::with_capacity(text.len());
    let mut copied = 0;
    for found in SEQUENCE.captures_iter(text) {
        if let Some(value) = values.get(&found[1]) {
            let sequence = found.get_match();
            filled.extend(&text[copied..sequence.start()]);
            filled.extend(*value);
            copied = sequence.end();
        }
        if filled.len() > text.len() + MAX_GROWTH_BYTES {
            return Err(io::Error::other("its constants add more than the limit of 16 MiB"));
        }
    }
    filled.extend(&text[copied..]);
    Ok(filled)
}
