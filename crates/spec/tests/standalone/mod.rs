//! The C++ validator against `Spec::validate`.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use whorl_spec::{Scale, Spec};

const STRANGERS: [&str; 14] =
    ["", " ", "\n", "\r\n", "\t", "0", "1", "9", "-", "+", ".", "a", "é", "99999999999999999999"];

/// The input with one slip in a byte, a token or a line.
fn damaged(input: &[u8], random: &mut ChaCha8Rng) -> Vec<u8> {
    let way = random.random_range(0..5);
    if way < 2 {
        let start = random.random_range(0..=input.len());
        let stranger = STRANGERS[random.random_range(0..STRANGERS.len())];
        return [&input[..start], stranger.as_bytes(), &input[input.len().min(start + way)..]]
            .concat();
    }
    let is_end = |byte: &u8| *byte == b'\n' || (way == 2 && *byte == b' ');
    let parts = Vec::from_iter(input.split_inclusive(is_end));
    let mut changed = Vec::from_iter(parts.iter().map(|part| part.to_vec()));
    if !parts.is_empty() {
        let [from, to] = [(); 2].map(|()| random.random_range(0..parts.len()));
        changed[to] =
            [&parts[from][..parts[from].len() - 1], &parts[to][parts[to].len() - 1..]].concat();
        if way == 4 {
            changed[from] = parts[to].to_vec();
        }
    }
    changed.concat()
}

/// Conditions may follow ` WHERE `.
fn parse(text: &str) -> Spec {
    match text.split_once(" WHERE ") {
        Some((spec, conditions)) => parse(spec).requiring(conditions).unwrap(),
        None => text.parse().unwrap(),
    }
}

pub(crate) fn assert_validators_agree(name: &str, texts: &[&str]) {
    if Command::new("g++").arg("--version").output().is_err() {
        return assert!(std::env::var("CI").is_err(), "g++ is not installed");
    }
    let specs = Vec::from_iter(texts.iter().map(|text| parse(text)));
    // One program for all, which takes the number of a spec.
    let others = Vec::from_iter(texts.iter().copied().zip(&specs).skip(1));
    let functions = String::from_iter((0..specs.len()).map(|index| format!("spec_{index}, ")));
    let source = format!(
        "#define main usual_main\n{}\n#undef main\nvoid (*all[])() = {{{functions}}};\n\
         int main(int, char **argv) {{ return is_valid(1, argv, {{{{\"\", all[atoi(argv[1])]}}}}) ? 42 : 43; }}\n",
        specs[0].to_validator(&others, [42, 43]).unwrap()
    );
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("validator-of-{name}"));
    let (source_file, input_file) = (program.with_extension("cpp"), program.with_extension("in"));
    fs::write(&source_file, source).unwrap();
    assert!(
        Command::new("g++").arg(&source_file).arg("-o").arg(&program).status().unwrap().success()
    );

    let (mut random, mut valid) = (ChaCha8Rng::seed_from_u64(1), 0);
    for (index, spec) in specs.iter().enumerate() {
        for seed in 0..120 {
            let scale = Scale::Within {
                size: 1 + seed % 7,
                magnitude: [3, 9, u64::MAX][seed as usize % 3],
            };
            let input = spec.draw(seed, scale).unwrap();
            let input = if seed < 10 { input } else { damaged(&input, &mut random) };
            fs::write(&input_file, &input).unwrap();
            let mut command = Command::new(&program);
            command.arg(index.to_string()).stdin(fs::File::open(&input_file).unwrap());
            let (code, own) =
                (command.stderr(Stdio::null()).status().unwrap().code(), spec.validate(&input));
            let text = String::from_utf8_lossy(&input);
            assert_eq!(
                code,
                Some(if own.is_ok() { 42 } else { 43 }),
                "{}\n{text:?}: {own:?}",
                texts[index]
            );
            valid += usize::from(own.is_ok());
        }
    }
    assert!((15..100).contains(&(valid / specs.len())), "{valid} valid inputs");
}
