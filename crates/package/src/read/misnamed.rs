//! Files that were meant to be read, and are not for a slip in their names.

use std::path::Path;

/// A warning for each entry of a folder whose name nearly is one of the `known`, unless that is there too.
pub(super) fn near_misses(folder: &Path, known: &[&str]) -> Vec<String> {
    let mut warnings = Vec::new();
    for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let mut meant = known.iter().filter(|known| gist(known) == gist(&name));
        if let Some(first) = meant.clone().next()
            && !meant.any(|known| folder.join(known).exists())
        {
            warnings.push(format!(
                "{} is not read; is it meant to be {first}?",
                entry.path().display()
            ));
        }
    }
    warnings.sort();
    warnings
}

/// A name without what slips change: letter case, signs, a plural, `.yml`, Notepad's `.txt`, and the
/// extension of a source that should be in a folder of that name.
fn gist(name: &str) -> String {
    let name = name.to_lowercase();
    let extensions = [".txt", ".py", ".cpp", ".cc", ".c"];
    let name =
        extensions.iter().find_map(|extension| name.strip_suffix(extension)).unwrap_or(&name);
    let letters: String =
        name.replace(".yml", ".yaml").chars().filter(|letter| letter.is_alphanumeric()).collect();
    letters.trim_end_matches('s').to_owned()
}
