//! Whatever parses generates only valid inputs, and an error points into the text.
#![no_main]

use libfuzzer_sys::fuzz_target;
use whorl_spec::{Scale, Spec};

fuzz_target!(|text: &str| {
    match text.parse::<Spec>() {
        Err(error) => {
            assert!(error.line <= text.split('\n').count() && !error.to_string().is_empty())
        }
        // Large constants only make a run slow.
        Ok(_) if text.contains('^') || text.contains("**") || has_large_number(text) => {}
        Ok(spec) => {
            if let Ok(input) = spec.generate(text.len() as u64, Scale::Modest) {
                assert_eq!(spec.validate(&input), Ok(()));
                assert_eq!(spec.tidy(&input).as_ref(), Ok(&input));
            }
        }
    }
});

fn has_large_number(text: &str) -> bool {
    let mut words =
        text.split(|character: char| !character.is_ascii_alphanumeric() && character != '_');
    words.any(|word| word.len() > 2 && word.contains(|character: char| character.is_ascii_digit()))
}
