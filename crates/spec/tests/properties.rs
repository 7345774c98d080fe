//! What holds for every spec and seed.

mod specimens;
mod standalone;

use specimens::SPECS;
use whorl_spec::{Scale, Spec};

#[test]
fn generated_inputs_validate_and_read_back_unchanged() {
    for text in SPECS {
        let spec: Spec = text.parse().unwrap();
        for seed in 0..300 {
            let scale = match seed {
                0..3 => Scale::Largest,
                3..100 => Scale::Modest,
                _ => Scale::Within {
                    size: 1 + seed % 40,
                    magnitude: [0, 1, 9, u64::MAX][seed as usize % 4],
                },
            };
            let input = spec
                .generate(seed, scale)
                .unwrap_or_else(|error| panic!("{text}, seed {seed}: {error}"));
            assert_eq!(spec.validate(&input), Ok(()), "{text}, seed {seed}");
            assert!(spec.tidy(&input).unwrap() == input, "{text}, seed {seed}");
        }
    }
}

#[test]
fn the_largest_inputs_reach_the_limits() {
    let first_line = |text: &str, seed| {
        let input = text.parse::<Spec>().unwrap().generate(seed, Scale::Largest).unwrap();
        String::from_utf8_lossy(&input).lines().next().unwrap().to_owned()
    };
    assert_eq!(first_line(SPECS[2], 1), "100000 200000");
    assert_eq!(first_line(SPECS[4], 1), "300 44850");
    assert_eq!(first_line(SPECS[7], 1), "101 100");
    assert_eq!(first_line(SPECS[12], 1), "50 49");
    let spec: Spec = SPECS[0].parse().unwrap();
    let mut case_counts = Vec::new();
    for seed in 0..8 {
        let input = String::from_utf8(spec.generate(seed, Scale::Largest).unwrap()).unwrap();
        let sizes: Vec<usize> =
            input.lines().skip(2).step_by(3).map(|line| line.split(' ').count()).collect();
        assert_eq!(sizes.iter().sum::<usize>(), 200_000);
        case_counts.push(sizes.len());
    }
    assert!(case_counts.contains(&1) && case_counts.contains(&10_000), "{case_counts:?}");
}

#[test]
fn the_validator_in_cpp_takes_the_same_inputs() {
    standalone::assert_validators_agree("properties", SPECS);
}
