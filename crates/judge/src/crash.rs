//! Plain words for a crash, from its signal and its standard error.

use std::fmt;
use std::path::PathBuf;

use whorl_checker::excerpt;
use whorl_runner::{Ending, Limits, Signal, signal_name};

const TRACEBACK: &str = "Traceback (most recent call last)";
const SHOWN_LINES: usize = 8;
const LINE_WIDTH: usize = 200;
const SANITIZER_SIGNS: [&str; 2] = [": runtime error: ", "ERROR: AddressSanitizer: "];

pub(crate) fn describe(ending: Ending, errors: &[u8], sources: &[PathBuf]) -> String {
    let errors = String::from_utf8_lossy(errors);
    let how = match ending {
        Ending::Signalled(number) => signal_name(number),
        Ending::Exited(code) => format!("exit code {code}"),
        _ => "stopped".to_owned(),
    };
    let told = sanitizer_finding(&errors, sources).or_else(|| cause(&errors));
    let usual = ending.signal().and_then(meaning);
    let reason = match told.as_deref().or(usual) {
        Some(cause) => format!("{cause} ({how})"),
        None => format!("it ended with {how}"),
    };
    excerpt(reason, 1, LINE_WIDTH).concat()
}

/// Where the crash may come from the confinement, which the program would not meet in a shell.
pub(crate) fn sandbox_hint(errors: &[u8], limits: Limits) -> Option<&'static str> {
    let errors = String::from_utf8_lossy(errors);
    if errors.contains("ModuleNotFoundError") {
        Some(
            "; PYTHONPATH does not reach a confined program, but `libraries` under [languages.python] does",
        )
    } else if errors.contains("Function not implemented") {
        Some("; the sandbox refused a system call, which --no-sandbox allows")
    } else if errors.contains("Permission denied") && limits.read_only {
        Some("; this package does not set `allow_file_writing`")
    } else {
        None
    }
}

/// Its name is safe to print.
pub(crate) fn missing_module(errors: &[u8]) -> Option<String> {
    let errors = String::from_utf8_lossy(errors);
    let exception = uncaught(&errors)?;
    let (name, _) = exception.text().split_once("No module named '")?.1.split_once('\'')?;
    Some(excerpt(name, 1, LINE_WIDTH).concat())
}

fn meaning(signal: Signal) -> Option<&'static str> {
    Some(match signal {
        Signal::BadAccess => "segmentation fault: an index out of bounds or a bad pointer",
        Signal::StackOverflow => "stack overflow",
        Signal::Arithmetic => "division by zero, or of the least integer by -1",
        Signal::Abort => "it aborted",
        Signal::IllegalInstruction => {
            "illegal instruction: a function that ends without `return`, a division by zero, or another CPU's instructions"
        }
        Signal::Kill => "it was killed",
        _ => return None,
    })
}

fn cause(errors: &str) -> Option<String> {
    let says = |signs: &[&str]| signs.iter().any(|sign| errors.contains(sign));
    if says(&["ZeroDivisionError", "/ by zero", "divide by zero", "divisor of zero"]) {
        Some("division by zero".to_owned())
    } else if says(&[
        "Assertion `",
        "Assertion '",
        "Assertion failed",
        "AssertionError",
        "assertion failed",
        "assertion `",
    ]) {
        Some("failed assertion".to_owned())
    } else {
        uncaught(errors).map(|uncaught| uncaught.to_string())
    }
}

/// What has ended a program, in its runtime's words.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Uncaught<'e> {
    /// With its type, and its message if it has one.
    Exception(&'e str),
    Panic(&'e str),
}

impl<'e> Uncaught<'e> {
    fn text(self) -> &'e str {
        let (Self::Exception(text) | Self::Panic(text)) = self;
        text
    }
}

impl fmt::Display for Uncaught<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exception(text) => write!(out, "uncaught exception {text}"),
            Self::Panic(text) => write!(out, "panic: {text}"),
        }
    }
}

/// Most runtimes then exit with 1 or 2, which from a checker would otherwise pass for a verdict.
pub(crate) fn uncaught(errors: &str) -> Option<Uncaught<'_>> {
    let after = |start: &str| errors.lines().find_map(|line| line.strip_prefix(start));
    // Debugging output without a line end may stand before it. A message that only quotes it has no frames.
    let before_frames = |start: &str, frame: &str| {
        let mut pairs = errors.lines().zip(errors.lines().skip(1));
        let within = pairs.find_map(|(line, next)| {
            let (_, rest) = line.split_once(start)?;
            next.starts_with(frame).then_some(rest)
        });
        after(start).or(within)
    };
    let exception = if before_frames(TRACEBACK, "  File \"").is_some() {
        // The type follows the last traceback's frames, and its message may have more lines.
        let mut last = errors.rsplit(TRACEBACK).next()?.lines().skip(1);
        last.find(|line| !line.is_empty() && !line.starts_with(' ')).unwrap_or_default()
    } else if let Some(rest) = before_frames("Exception in thread \"", "\tat ") {
        rest.split_once("\" ")?.1
    } else if let Some(name) = after("terminate called after throwing an instance of ") {
        name.trim_matches('\'')
    } else if after("Node.js v").is_some() {
        errors
            .lines()
            .find(|line| line.split(':').next().is_some_and(|name| name.ends_with("Error")))?
    } else {
        let mut rust = errors
            .lines()
            .skip_while(|line| !(line.starts_with("thread '") && line.contains("panicked at")));
        return rust.nth(1).or_else(|| after("panic: ")).map(Uncaught::Panic);
    };
    Some(Uncaught::Exception(exception))
}

pub(crate) fn is_of_sanitizer(errors: &str) -> bool {
    SANITIZER_SIGNS.iter().any(|sign| errors.contains(sign))
}

fn sanitizer_finding(errors: &str, sources: &[PathBuf]) -> Option<String> {
    // Go's panics say "runtime error" too.
    if errors.contains("\ngoroutine ") {
        return None;
    }

    let (sign, at) = SANITIZER_SIGNS.iter().find_map(|sign| Some((sign, errors.find(sign)?)))?;
    let finding = errors[at + sign.len()..].lines().next()?;
    let finding = finding.split(" on address").next()?.split(" on unknown").next()?;
    let finding = if finding == "ABRT" {
        cause(errors).unwrap_or_else(|| "it aborted".to_owned())
    } else {
        finding.to_owned()
    };

    // The first line of the report that is in the program's own source, not in a library's.
    let place = errors[errors[..at].rfind('\n').unwrap_or(0)..].lines().find_map(|line| {
        sources.iter().filter_map(|source| source.to_str()).find_map(|source| {
            let (before, after) = line.split_once(&format!("{source}:"))?;
            let number: String = after.chars().take_while(char::is_ascii_digit).collect();
            (!number.is_empty() && (before.is_empty() || before.ends_with([' ', '/'])))
                .then(|| format!("{source}:{number}: "))
        })
    });
    Some(place.unwrap_or_default() + &finding)
}

/// The end of the standard error, or the start of a report whose end says nothing.
pub(crate) fn telling_lines(errors: &[u8]) -> Vec<String> {
    let lines: Vec<_> = errors.trim_ascii_end().split(|&byte| byte == b'\n').collect();
    let starts_report = |line: &&[u8]| {
        let line = String::from_utf8_lossy(line);
        is_of_sanitizer(&line)
            || ["Exception in thread \"", "fatal error: "].iter().any(|sign| line.contains(sign))
    };
    let first =
        lines.iter().position(starts_report).unwrap_or(lines.len().saturating_sub(SHOWN_LINES));
    excerpt(
        lines[first..lines.len().min(first + SHOWN_LINES)].join(&b'\n'),
        SHOWN_LINES,
        LINE_WIDTH,
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn traceback(last: &str) -> String {
        format!("{TRACEBACK}:\n  File \"a.py\", line 1\n    import x\n{last}\n")
    }

    #[test]
    fn each_runtimes_last_words_are_found() {
        for (errors, wanted) in [
            (&*traceback("EOFError: EOF"), Some(Uncaught::Exception("EOFError: EOF"))),
            (
                "Exception in thread \"main\" a.Oops: x\n\tat A",
                Some(Uncaught::Exception("a.Oops: x")),
            ),
            (
                "terminate called after throwing an instance of 'int'",
                Some(Uncaught::Exception("int")),
            ),
            ("thread 'main' panicked at a.rs:1:1:\noops", Some(Uncaught::Panic("oops"))),
            ("debug: no Error here", None),
        ] {
            assert_eq!(uncaught(errors), wanted, "{errors}");
        }
    }

    #[test]
    fn a_module_is_missing_only_if_that_has_ended_the_program() {
        let message = "ModuleNotFoundError: No module named 'numpy'";
        assert_eq!(missing_module(traceback(message).as_bytes()).as_deref(), Some("numpy"));
        assert_eq!(
            missing_module(format!("{message}\n{}", traceback("KeyError")).as_bytes()),
            None
        );
    }
}
