//! The result of `stress --slowest`.

use std::path::Path;
use std::time::Duration;

use serde_json::{Value, json};
use whorl_checker::printable;
use whorl_fuzzer::Slowest;

use super::print_remark;
use crate::terminal::{counted, milliseconds, say};

/// Such as `412 ms, 21% of the 2 s limit`.
pub(super) fn against_limit(slowest: &Slowest) -> String {
    let limit = slowest.limit.as_secs_f64();
    let Some(cpu) = slowest.cpu else { return format!("over the {limit} s limit") };
    let percent = 100.0 * cpu.as_secs_f64() / limit;
    format!("{}, {percent:.0}% of the {limit} s limit", milliseconds(cpu))
}

pub(super) fn print_growth(slowest: &Slowest, is_interrupted: bool) -> anyhow::Result<()> {
    if !slowest.features.is_empty() {
        print_remark("shape", &printable(slowest.features.join(", ")))?;
    }

    let size = slowest.growth.last().and_then(|timing| timing.size.as_ref());
    let name = size.map(|(name, _)| printable(name));
    let growth = match (slowest.exponent, name) {
        (Some(exponent), Some(name)) if !slowest.growing_along.is_empty() => {
            let others = printable(slowest.growing_along.join(", "));
            format!("about as {name}^{exponent:.1}, by these runs, with {others} growing alike")
        }
        (Some(exponent), Some(name)) => format!("about as {name}^{exponent:.1}, by these runs"),
        _ if is_interrupted => "not measured, since the search was interrupted".to_owned(),
        _ if slowest.growth.len() > 1 => {
            "these runs are too short or too uneven to tell".to_owned()
        }
        _ => "not known, since no smaller input of this kind could be made".to_owned(),
    };

    print_remark("growth", &growth)?;
    for timing in &slowest.growth {
        let size = timing
            .size
            .as_ref()
            .map_or(String::new(), |(name, size)| format!("{} = {size}", printable(name)));
        let time = timing.cpu.map_or("over the limit".to_owned(), milliseconds);
        say!("  {size:<16} {:>16} {time:>15}", counted(timing.bytes, "byte"));
    }
    Ok(())
}

pub(super) fn slowest_json(slowest: &Slowest, path: Option<&Path>) -> Value {
    let in_ms = |time: Duration| time.as_secs_f64() * 1e3;
    let growth = slowest.growth.iter().map(|timing| {
        let (name, size) = timing.size.clone().unzip();
        json!({"name": name, "size": size, "bytes": timing.bytes, "cpu_ms": timing.cpu.map(in_ms)})
    });
    json!({
        "input_path": path.map(Path::to_string_lossy),
        "cpu_ms": slowest.cpu.map(in_ms),
        "limit_ms": in_ms(slowest.limit),
        "shape": slowest.features,
        "exponent": slowest.exponent,
        "growth": Vec::from_iter(growth),
    })
}
