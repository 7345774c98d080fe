//! A language's standards or editions. Judges differ in which they offer and neither holds the other,
//! so a program has the first one that it compiles in, unless its flags state one.

use crate::Language;

/// Holds the flag of the standard that a program was built in, if that is not the first.
pub(super) const CHOSEN: &str = "whorl-standard";

fn option_of(flag: &str) -> &str {
    flag.split('=').next().unwrap_or(flag)
}

/// The language's flags and then the stated ones, which replace those that a compiler takes once.
pub(super) fn merged(language: &Language, stated: &[String]) -> Vec<String> {
    let is_taken_once = |flag: &str| {
        flag == "-O" || language.standards.iter().any(|known| option_of(known) == option_of(flag))
    };
    let is_replaced = |flag: &str| {
        is_taken_once(flag) && stated.iter().any(|other| option_of(other) == option_of(flag))
    };
    language.flags.iter().filter(|flag| !is_replaced(flag)).chain(stated).cloned().collect()
}

/// Those to try if a program does not compile.
pub(super) fn alternatives<'l>(language: &'l Language, stated: &[String]) -> &'l [String] {
    let Some((first, others)) = language.standards.split_first() else { return &[] };
    let is_stated = stated.iter().any(|flag| option_of(flag) == option_of(first));
    if is_stated || !language.flags.contains(first) { &[] } else { others }
}

pub(super) fn replaced(flags: &[String], standard: &str) -> Vec<String> {
    let is_standard = |flag: &str| option_of(flag) == option_of(standard);
    flags.iter().map(|flag| if is_standard(flag) { standard } else { flag }.to_owned()).collect()
}

/// Whether a compiler's first words, as those of GCC and Clang, say that it does not know a standard.
pub(super) fn is_unknown(standard: &str, messages: &str) -> bool {
    let first = messages.lines().next().unwrap_or_default();
    let names_no_source = !first.starts_with("./") && !first.starts_with("In file");
    names_no_source
        && first.contains(standard)
        && (first.contains("unrecognized") || first.contains("invalid value"))
}
