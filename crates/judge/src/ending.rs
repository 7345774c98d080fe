//! The verdict that follows from how a run ended, before anyone looks at its output.

use std::time::Duration;

use whorl_runner::{Ending, Exceeded, Executable, Execution, Exhausted, Limits};

use crate::{Fault, Program, Verdict, crash};

const STACK_OVERFLOW: &str =
    "stack overflow: the recursion is endless or too deep, or a local array too large";

/// `None` if the program kept its limits and exited with 0.
pub(crate) fn rejection(
    program: &Executable,
    execution: &Execution,
    limits: Limits,
) -> Option<(Verdict, String)> {
    let Execution { ending, usage, exhausted, .. } = execution;
    let stopped = |limit| *ending == Ending::Stopped(limit);
    let allowed_kib = limits.memory_kib().saturating_add(program.extra_memory_mib() << 10);
    let (memory_limit, output_limit) =
        (limits.memory_mib, limits.output_bytes as f64 / f64::from(1 << 20));
    let too_slow = usage.cpu > limits.cpu || stopped(Exceeded::Cpu);
    let overflowed = *exhausted == Some(Exhausted::Stack);
    Some(if stopped(Exceeded::Output) {
        let counted = if limits.errors_are_output { ", stderr included" } else { "" };
        (
            Verdict::OutputLimitExceeded,
            format!("it printed more than the limit of {output_limit} MiB{counted}"),
        )
    } else if stopped(Exceeded::Disk) {
        (
            Verdict::OutputLimitExceeded,
            format!("it wrote more than {output_limit} MiB or 1000 files"),
        )
    } else if overflowed && !too_slow {
        (Verdict::RunTimeError, STACK_OVERFLOW.to_owned())
    } else if stopped(Exceeded::Memory) || (usage.memory_kib > allowed_kib && !overflowed) {
        let verb = if stopped(Exceeded::Memory) { "was stopped at" } else { "used" };
        (
            Verdict::MemoryLimitExceeded,
            format!(
                "it {verb} {} MiB; the limit is {memory_limit} MiB",
                usage.memory_kib.div_ceil(1024)
            ),
        )
    } else if *exhausted == Some(Exhausted::Memory) {
        (
            Verdict::MemoryLimitExceeded,
            format!("it asked for more memory than it could get; the limit is {memory_limit} MiB"),
        )
    } else if too_slow {
        let verb = if stopped(Exceeded::Cpu) { "was stopped after" } else { "took" };
        (
            Verdict::TimeLimitExceeded,
            format!(
                "it {verb} {} of CPU time; the limit is {}",
                seconds(usage.cpu),
                seconds(limits.cpu)
            ),
        )
    } else if stopped(Exceeded::Wall) {
        let (wall, cpu) = (seconds(usage.wall), seconds(usage.cpu));
        (
            Verdict::TimeLimitExceeded,
            format!(
                "it was stopped after {wall} by the wall clock with {cpu} of CPU time: it was waiting, not computing"
            ),
        )
    } else if stopped(Exceeded::Tasks) {
        (Verdict::RunTimeError, "it started too many threads or processes".to_owned())
    } else if *ending == Ending::Exited(0) {
        return None;
    } else {
        let mut reason = crash::describe(*ending, &execution.errors, program.source_names());
        if program.is_confined() {
            reason.extend(crash::sandbox_hint(&execution.errors, limits));
        }
        (Verdict::RunTimeError, reason)
    })
}

/// The same, where the program is the jury's.
pub(crate) fn fault(program: &Program, execution: &Execution, limits: Limits) -> Option<Fault> {
    let (verdict, reason) = rejection(program.executable()?, execution, limits)?;
    Some(Fault { overloaded: verdict.is_overload(), ..blame(program, reason, &execution.errors) })
}

/// For a reference. Python's stack ends at a depth of 1000, long before its memory does.
pub(crate) fn is_overload(verdict: Verdict, reason: &str) -> bool {
    verdict.is_overload() || reason.ends_with(STACK_OVERFLOW)
}

pub(crate) fn blame(program: &Program, reason: String, errors: &[u8]) -> Fault {
    Fault {
        program: program.name().to_owned(),
        reason,
        errors: crash::telling_lines(errors),
        overloaded: false,
    }
}

fn seconds(time: Duration) -> String {
    format!("{:.2} s", time.as_secs_f64())
}
