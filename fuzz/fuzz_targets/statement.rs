//! Whatever a statement says, its spec takes the samples and draws only what it takes.
#![no_main]

use libfuzzer_sys::fuzz_target;
use whorl_infer::{Evidence, Example, Guess, Statement};
use whorl_spec::Scale;

// The parts between NUL bytes are a statement, a sample, a program and a condition.
fuzz_target!(|data: &[u8]| {
    let mut parts = data.split(|&byte| byte == 0);
    let mut next = || parts.next().unwrap_or_default();
    let Ok(statement) = Statement::read(&String::from_utf8_lossy(next())) else { return };
    statement.spec_alone();

    // The target `guess` has the layouts of longer ones.
    let sample = next();
    let sample = Example::new("sample", &sample[..sample.len().min(24)]);
    let mut evidence = Evidence::new(Some(statement));
    evidence.add_program(next());
    let guess = Guess::informed(vec![sample], evidence.into());
    if guess.spec().is_ok() {
        let supported = guess.supported(&[]);
        assert!(guess.examples().iter().all(|example| supported.takes(example.input())));
        let drawn = supported.draw(data.len() as u64, Scale::Within { size: 3, magnitude: 9 });
        assert!(drawn.is_none_or(|drawn| supported.takes(&drawn.input)));
    }
    let _ = guess.with_answer(&String::from_utf8_lossy(next()));
});
