//! What holds for every spec and seed.

mod explored;
mod standalone;

use std::collections::VecDeque;

use whorl_spec::{Effort, Explorer, Extent, Hints, Scale, Spec, Trial, Trials};

const SPECS: &[&str] = &[
    "t: 1..1e4\nrepeat t, sum n <= 2e5 {\n  n: 1..2e5, k: 1..n\n  a[n]: 1..1e9 sorted distinct\n  p[n]: perm\n}",
    "h w: 2..50\ngrid h w: [.#] once [SG]\ns: [LRUD]{1..h*w}",
    "n: 2..1e5, m: n-1..2e5\ngraph n m simple connected { u v, w: 1..1e9 }",
    "n q: 1..2e5\ntree n { u v }\nrepeat q {\n  | 1, v: 1..n, x: -1e9..1e9\n  | 2, l: 1..n, r: l..n\n}",
    "n: 1..300, m: 0..1e5; graph n m simple directed acyclic from 0 { u v }",
    "n: 1..40, m: 0..1e5; graph n m simple directed connected { u v }",
    "n: 1..1e9, m: 0..500; graph n m acyclic ordered { u v }",
    "n: 1..1e5, m: 0..100; graph n m connected loopless { u v }",
    "n m: 0..20; graph n m { u v, c: [RB] }",
    "n: 1..1000; p[n-1]: parents; q[n]: perm from 0; v: 1..n",
    "h w: 1..1000; require h * w <= 1e4; a[h][w]: -5..5",
    "x: -1.0..1 decimals 3, y: x..2.5; n: 0..9; z[2*n]: 0.00..1 descending",
    "k: 1..50, n: 1..100; a[n]: 1..k distinct; require n % 2 == 1",
    "n: 1..50; w[n]: [a-z]{1..5}; s: [a-c ]{0..n}; op: \"add\" | \"del\"; 0",
    "t: 1..1e5; repeat t, sum len(s) <= 1000, sum n*m <= 5000 { n m: 2..70; s: [01]{1..1000} }",
    "a b c: 1..1e18; require a + b == c and a < b",
    "n: 1..1000; a[n]: 1..1e9; require sum(a) <= 1e5",
    "n: 1..30; repeat n { k: 0..n, a[k]: 1..n sorted }; repeat 2 { | + , x: 0..2^64-1 | stop }",
];

fn tokens(input: &[u8]) -> usize {
    String::from_utf8_lossy(input).split_whitespace().count()
}

fn checksum(input: &[u8]) -> u64 {
    input.iter().map(|&byte| u64::from(byte)).sum::<u64>() % 5
}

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
fn shrinking_tries_only_valid_inputs_and_keeps_the_failure() {
    for text in SPECS {
        let spec: Spec = text.parse().unwrap();
        let mut shrunk = 0;
        for seed in 0..12 {
            let input = spec.generate(seed, Scale::Within { size: 15, magnitude: 1000 }).unwrap();
            let mut last_failing = input.clone();
            let smallest = spec.shrink(&input, Effort::Light, |candidate| {
                assert_eq!(spec.validate(candidate), Ok(()), "{text}");
                if checksum(candidate) != checksum(&input) {
                    return Trial::Passes;
                }
                last_failing = candidate.to_vec();
                Trial::Fails
            });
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
        let smallest = spec.shrink(&input, Effort::Thorough, |_| Trial::Fails).unwrap();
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
    let smallest = spec.shrink(input.as_bytes(), Effort::Least, |candidate| {
        tested_bytes += candidate.len();
        let text = String::from_utf8_lossy(candidate);
        if text.split_whitespace().skip(1).filter(|&token| token == "5").count() == 2 {
            Trial::Fails
        } else {
            Trial::Passes
        }
    });
    assert_eq!(smallest.unwrap(), b"2\n5 5\n");
    assert!(tested_bytes < 10 * input.len(), "{tested_bytes}");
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
fn a_search_makes_only_valid_inputs() {
    SPECS.iter().for_each(|text| explored::assert_explores(text));
}

#[test]
fn the_known_families_are_what_they_are_called() {
    for (text, feature, wanted) in [
        ("n: 1..99; a[n]: 1..1e9", "`a` rising", "8\n1 2 3 4 5 6 7 8\n"),
        ("n: 1..99; a[n]: 1..1e9", "`a` rising and then falling", "8\n1 3 5 7 8 6 4 2\n"),
        ("s: [a-b]{1..99}", "`s` a Thue-Morse sequence", "abbabaab\n"),
        ("n: 2..4; tree n { u v }", "edges that form a star", "4\n1 2\n1 3\n1 4\n"),
        ("n: 1..1e9", "`n` a large prime", "7\n"),
    ] {
        let spec: Spec = text.parse().unwrap();
        let explorer = Explorer::new(Some(&spec), Hints::default());
        let families = (0..8).flat_map(|seed| explorer.families(seed));
        let named = families.filter(|design| {
            explorer.without_each_feature(design).into_iter().map(|(name, _)| name).eq([feature])
        });
        let made: Vec<_> = named
            .filter_map(|design| explorer.render(&design, Extent::UpTo(8)))
            .map(|input| String::from_utf8(input).unwrap())
            .collect();
        assert!(made.iter().any(|input| input == wanted), "{feature}: {made:?}");
    }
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
            String::from_utf8(spec.shrink_with(&input, &mut trials).unwrap()).unwrap()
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
        let smallest =
            spec.shrink(format!("{start}\n").as_bytes(), Effort::Thorough, |candidate| {
                let number = String::from_utf8_lossy(candidate).trim().parse().unwrap();
                if fails(number) { Trial::Fails } else { Trial::Passes }
            });
        assert_eq!(String::from_utf8(smallest.unwrap()).unwrap(), format!("{least}\n"));
    }
}

#[test]
fn the_validator_in_cpp_takes_the_same_inputs() {
    standalone::assert_validators_agree("properties", SPECS);
}
