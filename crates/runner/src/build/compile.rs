//! The commands that compile a program, from the quickest to the plainest.

use std::fs;
use std::path::{Path, PathBuf};

use super::compiler::Compiler;
use super::{PROGRAM, Plan};
use crate::Error;
use crate::language::Family;

/// Present if the program was linked with the shim.
pub(super) const HAS_SHIM: &str = "whorl-shim";
/// A name may clash, or an array be too large, only with what Whorl adds to a program.
const SIGNS_OF_OUR_FAULT: [&str; 3] = ["collect2", "linker", "PCH"];

/// Returns the compiler's messages if it fails.
pub(super) fn compile(
    compiler: &Compiler,
    plan: &Plan,
    folder: &Path,
) -> Result<Option<String>, Error> {
    if compiler.source.has_scripts() && folder.join("build").is_file() {
        let failure =
            compiler.run(vec![folder.join("build").display().to_string()], folder, &[])?;
        if failure.is_none() && !folder.join("run").is_file() {
            return Ok(Some("`build` made no `run`".to_owned()));
        }
        return Ok(failure);
    }
    if plan.language.compile.is_empty() {
        return Ok(None);
    }
    if plan.language.family == Some(Family::C) && !plan.sanitized {
        for additions in compiler.additions(plan)? {
            let readable: Vec<_> =
                additions.entries.iter().map(|entry| entry.path().to_owned()).collect();
            match compiler.run(command(plan, &additions.arguments), folder, &readable)? {
                None if additions.has_shim => {
                    let mark = folder.join(HAS_SHIM);
                    return fs::write(&mark, "").map(|()| None).map_err(Error::at(&mark));
                }
                Some(message) if SIGNS_OF_OUR_FAULT.iter().any(|sign| message.contains(sign)) => {}
                outcome => return Ok(outcome),
            }
        }
    }
    compiler.run(command(plan, &[]), folder, &[])
}

fn command(plan: &Plan, additions: &[String]) -> Vec<String> {
    let mut flags = plan.flags.clone();
    if plan.language.family == Some(Family::C) {
        flags.extend(plan.language.libraries.iter().map(|library| format!("-I{library}")));
        flags.extend_from_slice(additions);
        flags.push("-I.".to_owned());
    }
    // With `./`, no file name can be taken for an option.
    let argument = |path: &PathBuf| format!("./{}", path.display());
    (plan.toolchain.placeholders.clone())
        .list("flags", flags)
        .list("sources", plan.sources.units.iter().map(argument))
        .text("entry", argument(&plan.sources.entry))
        .text("program", PROGRAM)
        .text("folder", ".")
        .fill_all(&plan.language.compile)
}
