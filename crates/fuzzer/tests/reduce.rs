//! Finding the smallest input that a test fails on.

mod one_by_one;
#[path = "../../spec/tests/specimens/mod.rs"]
mod specimens;

use std::collections::VecDeque;

use one_by_one::{Effort, OneByOne};
use specimens::{FORMS, SPECS, tokens};
use whorl_fuzzer::reduce::{Trial, Trials, by_guess, by_spec};
use whorl_infer::{Example, Guess};
use whorl_spec::{Scale, Spec};

#[test]
fn every_form_shrinks_to_its_least_input_through_valid_ones() {
    let mut misses = Vec::new();
    for (text, least) in FORMS {
        let spec: Spec = text.parse().unwrap();
        let input = spec.generate(1, Scale::Within { size: 300, magnitude: u64::MAX }).unwrap();
        let smallest = by_spec(
            &spec,
            &input,
            &mut OneByOne::new(Effort::Thorough, |candidate| {
                assert_eq!(spec.validate(candidate), Ok(()), "{text}");
                Trial::Fails
            }),
        );
        let smallest = String::from_utf8(smallest.unwrap()).unwrap();
        misses.extend((smallest != *least).then(|| format!("{text}: {smallest:?}")));
    }
    assert!(misses.is_empty(), "{misses:#?}");
}

#[test]
fn a_pop_goes_with_its_push() {
    let text = "q: 1..1e4; let size = 0; repeat q { | push, x: 1..99; let size = size + 1 | pop; require size > 0; let size = size - 1 }";
    let input =
        format!("2003\n{}push 7\npush 8\npop\n{}", "push 1\n".repeat(1000), "pop\n".repeat(1000));
    let smallest = by_spec(
        &text.parse::<Spec>().unwrap(),
        input.as_bytes(),
        &mut OneByOne::new(Effort::Least, |candidate| {
            if String::from_utf8_lossy(candidate).contains("push 8\npop") {
                Trial::Fails
            } else {
                Trial::Passes
            }
        }),
    );
    assert_eq!(smallest.unwrap(), b"2\npush 8\npop\n");
}

fn checksum(input: &[u8]) -> u64 {
    input.iter().map(|&byte| u64::from(byte)).sum::<u64>() % 5
}

#[test]
fn shrinking_tries_only_valid_inputs_and_keeps_the_failure() {
    for text in SPECS {
        let spec: Spec = text.parse().unwrap();
        let mut shrunk = 0;
        for seed in 0..12 {
            let input = spec.generate(seed, Scale::Within { size: 15, magnitude: 1000 }).unwrap();
            let mut last_failing = input.clone();
            let smallest = by_spec(
                &spec,
                &input,
                &mut OneByOne::new(Effort::Light, |candidate| {
                    assert_eq!(spec.validate(candidate), Ok(()), "{text}");
                    if checksum(candidate) != checksum(&input) {
                        return Trial::Passes;
                    }
                    last_failing = candidate.to_vec();
                    Trial::Fails
                }),
            );
            let smallest = smallest.unwrap();
            assert_eq!(smallest, last_failing, "{text}");
            assert!(tokens(&smallest) <= tokens(&input), "{text}");
            shrunk += usize::from(smallest.len() < input.len());
        }
        // One candidate in five fails, so nearly every input has a shorter one that does.
        assert!(shrunk >= 9, "{text}: only {shrunk} of 12 inputs got shorter");
    }
}

#[test]
fn an_input_that_always_fails_shrinks_to_the_least_valid_one() {
    for (text, least) in SPECS.iter().zip([
        "1\n1 1\n1\n1\n",
        "2 2\n..\nGS\nL\n",
        "2 1\n1 2 1\n",
        "1 1\n1 1 0\n",
        "1 0\n",
    ]) {
        let spec: Spec = text.parse().unwrap();
        let input = spec.generate(1, Scale::Largest).unwrap();
        let smallest =
            by_spec(&spec, &input, &mut OneByOne::new(Effort::Thorough, |_| Trial::Fails)).unwrap();
        assert_eq!(String::from_utf8_lossy(&smallest), least);
    }
}

#[test]
fn two_needles_among_100_000_values_take_few_tests() {
    let spec: Spec = "n: 1..1e5; a[n]: 1..1e9".parse().unwrap();
    let value = |index: u64| {
        if index == 777 || index == 91_234 { 5 } else { 1000 + index * 7919 % 100_003 }
    };
    let input = format!(
        "100000\n{}\n",
        (0..100_000).map(|index| value(index).to_string()).collect::<Vec<_>>().join(" ")
    );
    let mut tested_bytes = 0;
    let smallest = by_spec(
        &spec,
        input.as_bytes(),
        &mut OneByOne::new(Effort::Least, |candidate| {
            tested_bytes += candidate.len();
            let text = String::from_utf8_lossy(candidate);
            if text.split_whitespace().skip(1).filter(|&token| token == "5").count() == 2 {
                Trial::Fails
            } else {
                Trial::Passes
            }
        }),
    );
    assert_eq!(smallest.unwrap(), b"2\n5 5\n");
    assert!(tested_bytes < 10 * input.len(), "{tested_bytes}");
}

struct Wide {
    width: usize,
    failing_checksum: u64,
    under_way: VecDeque<Vec<u8>>,
}

impl Trials for Wide {
    fn width(&self) -> usize {
        self.width
    }

    fn start(&mut self, input: Vec<u8>) {
        self.under_way.push_back(input);
        assert!(self.under_way.len() <= self.width);
    }

    fn finish(&mut self) -> Trial {
        let input = self.under_way.pop_front().unwrap();
        if checksum(&input) == self.failing_checksum && tokens(&input) > 6 {
            Trial::Fails
        } else {
            Trial::Passes
        }
    }

    fn abandon(&mut self) {
        self.under_way.clear();
    }

    fn spare_tries(&self) -> usize {
        40
    }
}

#[test]
fn a_shrink_ends_on_the_same_input_at_any_width() {
    for (seed, text) in SPECS.iter().enumerate() {
        let spec: Spec = text.parse().unwrap();
        let input =
            spec.generate(seed as u64, Scale::Within { size: 15, magnitude: 1000 }).unwrap();
        let [one, few, many] = [1, 3, 17].map(|width| {
            let mut trials =
                Wide { width, failing_checksum: checksum(&input), under_way: VecDeque::new() };
            String::from_utf8(by_spec(&spec, &input, &mut trials).unwrap()).unwrap()
        });
        assert_eq!((&one, &one), (&few, &many), "{text}");
    }
}

#[test]
fn a_number_whose_neighbours_pass_still_reaches_its_least_value() {
    let spec: Spec = "n: 1..1e18".parse().unwrap();
    let cases: [(_, &dyn Fn(u64) -> bool, _); 4] = [
        (700_000_000_003u64, &|n| n % 7 == 3 && n > 100_000, 100_005),
        (123_456_789_999, &|n| n % 1000 == 999, 999),
        (1 << 50, &|n| n.is_power_of_two() && n > 5000, 8192),
        (99_991 * 99_991, &|n| n.isqrt().pow(2) == n && n > 200, 225),
    ];
    for (start, fails, least) in cases {
        let smallest = by_spec(
            &spec,
            format!("{start}\n").as_bytes(),
            &mut OneByOne::new(Effort::Thorough, |candidate| {
                let number = String::from_utf8_lossy(candidate).trim().parse().unwrap();
                if fails(number) { Trial::Fails } else { Trial::Passes }
            }),
        );
        assert_eq!(String::from_utf8(smallest.unwrap()).unwrap(), format!("{least}\n"));
    }
}

fn has_two_sevens(input: &[u8]) -> bool {
    String::from_utf8_lossy(input)
        .lines()
        .skip(1)
        .flat_map(str::split_whitespace)
        .filter(|&token| token == "7777777")
        .count()
        >= 2
}

#[test]
fn two_megabytes_shrink_by_a_guess_from_themselves_and_stay_valid() {
    for (truth, most_bytes) in [
        ("n: 1..2e5; a[n]: 1..1e9", 18),
        ("n: 2..1e5; tree n { u v, w: 1..1e9 }", 26),
        ("t: 1..1e3; repeat t, sum n <= 2e5 { n: 1..200; a[n]: 1..1e9 }", 22),
        (
            "n q: 1..7e4; a[n]: 1..1e9; repeat q { | 1, i: 1..n, x: 1..1e9 | 2, l: 1..n, r: l..n }",
            32,
        ),
    ] {
        let spec: Spec = truth.parse().unwrap();
        let is_rich = |input: &String| {
            input.len() > 1_500_000
                && input.split_whitespace().collect::<std::collections::HashSet<_>>().len() > 90_000
        };
        let mut inputs = (0..)
            .map(|seed| String::from_utf8(spec.generate(seed, Scale::Largest).unwrap()).unwrap());
        let mut input = inputs.find(is_rich).unwrap();
        let long_tokens: Vec<_> =
            input.split_whitespace().filter(|token| token.len() == 9).map(str::to_owned).collect();
        for place in [1000, 40_000] {
            input = input.replacen(&long_tokens[place], "7777777", 1);
        }
        let guess = Guess::new(vec![Example::new("big", input.as_bytes())]);
        let smallest = by_guess(
            &guess,
            input.as_bytes(),
            false,
            &mut OneByOne::new(Effort::Light, |candidate| {
                if has_two_sevens(candidate) { Trial::Fails } else { Trial::Passes }
            }),
        );
        assert_eq!(spec.validate(&smallest), Ok(()), "{truth}");
        assert!(
            has_two_sevens(&smallest) && smallest.len() <= most_bytes,
            "{truth}: {}",
            smallest.escape_ascii()
        );
    }
}

#[test]
fn without_a_layout_lines_and_tokens_go_with_their_counts() {
    let truth: Spec =
        "n: 1..1e4; repeat n { | 1, k: 1..9, a[k]: 1..1e9 | 2, k: 1..9; repeat k { x: 1..9 } }"
            .parse()
            .unwrap();
    let filler = "1 3 5 6 8\n2 2\n4\n4\n1 1 9\n".repeat(600);
    let input = format!("3601\n{filler}1 4 2 7777777 3 7777777\n{filler}");
    let guess = Guess::new(vec![Example::new("big", input.as_bytes())]);
    assert!(guess.spec().is_err());
    let smallest = by_guess(
        &guess,
        input.as_bytes(),
        true,
        &mut OneByOne::new(Effort::Light, |candidate| {
            if truth.validate(candidate).is_ok() && has_two_sevens(candidate) {
                Trial::Fails
            } else {
                Trial::Passes
            }
        }),
    );
    assert_eq!(String::from_utf8(smallest).unwrap(), "1\n1 2 7777777 7777777\n");
}
