//! Reading inverts writing, and mutating and shrinking give only valid inputs.
#![no_main]

#[path = "../../crates/fuzzer/tests/one_by_one/mod.rs"]
mod one_by_one;

use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use one_by_one::{Effort, OneByOne};
use whorl_fuzzer::explore::{Explorer, Hints};
use whorl_fuzzer::reduce::{Trial, by_spec};
use whorl_spec::Spec;

static SPECS: LazyLock<[Spec; 10]> = LazyLock::new(|| {
    [
        "t: 1..9; repeat t, sum n <= 20 { n: 1..20, k: 1..n; a[n]: -9..1e30 sorted distinct; p[n]: perm }",
        "h w: 1..9; grid h w: [.#] once [S]; s: [LR ]{0..h*w}",
        "n: 1..1e18, m: 0..9; graph n m simple directed acyclic { u v, w: -1.00..1 }",
        "n q: 1..9; tree n from 0 { u v }; repeat q { | 1, v: 0..n-1 | ask, l: 1..n, r: l..n }",
        "n: 1..9; p[n-1]: parents; a[n][2]: 0..n; require sum(p) < 20",
        "n: 0..1e18; w[n]: [a-z]{1..3}; op: \"+\" | \"-\"",
        "repeat 0..9 { n: 1..9 distinct; a[0..n] as i: i..9 except 5 }; 0; blank",
        "n: 0..9; repeat n distinct { w[0..3]: /[a-c]+#?/ sorted, 0, p: 2..99 prime }",
        "q: 1..9; let k = 0; repeat q { | 1, x: 0..k; let k = k + 1 | 2; require k > 0; let k = k - 1 }",
        "n s: 0..9; a[n]: 0..9; require sum(a) == s; t: [01]{n}; require count(t, \"1\") <= a[1]",
    ]
    .map(|text| text.parse().unwrap())
});

fuzz_target!(|input: &[u8]| {
    for spec in SPECS.iter() {
        let Ok(tidy) = spec.tidy(input) else {
            assert!(spec.validate(input).is_err());
            continue;
        };
        assert_eq!(spec.validate(&tidy), Ok(()));
        assert_eq!(spec.tidy(&tidy).as_ref(), Ok(&tidy));
        let mut hints = Hints::default();
        hints.add_source(input);
        let (explorer, seed) = (Explorer::new(Some(spec), hints), input.len() as u64);
        for changed in
            [explorer.mutate(input, &tidy, seed), explorer.halved(input)].iter().flatten()
        {
            assert_eq!(spec.validate(changed), Ok(()));
        }
        let shrunk = by_spec(
            spec,
            input,
            &mut OneByOne::new(Effort::Least, |candidate| {
                assert_eq!(spec.validate(candidate), Ok(()));
                if candidate.len() % 3 == input.len() % 3 { Trial::Fails } else { Trial::Passes }
            }),
        );
        assert!(spec.tidy(&shrunk.unwrap()).is_ok());
    }
});
