//! What holds for the search's inputs on every spec.

use std::collections::HashSet;

use whorl_spec::{Explorer, Extent, Hints, Scale, Spec};

/// Every way of making an input gives valid ones, and the same again from the same seed.
pub(crate) fn assert_explores(text: &str) {
    let spec: Spec = text.parse().unwrap();
    let mut hints = Hints::default();
    hints.add_source(br#"0 7 998244353 1e18 1 << 126 "abc" "" "push""#);
    let explorer = Explorer::new(Some(&spec), hints);
    let families = explorer.families(1);
    let mut different = HashSet::new();
    let mut parent = spec.draw(0, Scale::Within { size: 5, magnitude: 9 }).unwrap();
    for seed in 0..40 {
        let scale =
            Scale::Within { size: 1 + seed % 20, magnitude: [3, u64::MAX][seed as usize % 2] };
        let drawn = spec.draw(seed, scale).unwrap();
        let make = || {
            let design = explorer.vary(&families[seed as usize % families.len()], seed);
            let place = seed as usize % explorer.values(&parent).len().max(1);
            let value = [0, -1, 40, i128::MAX, i128::MIN][seed as usize % 5];
            [
                explorer.mutate(&parent, &drawn, seed),
                explorer.restyle(&drawn, seed, scale),
                explorer.with_value(&parent, place, value),
                explorer.render(&design, Extent::UpTo(30)),
                explorer.halved(&drawn),
            ]
        };
        let made = make();
        assert!(made == make(), "{text}, seed {seed}");
        for input in made.iter().flatten() {
            assert_eq!(spec.validate(input), Ok(()), "{text}, seed {seed}");
        }
        parent = made[0].clone().unwrap_or(drawn);
        different.extend(made.into_iter().flatten());
    }
    assert!(different.len() >= 20, "{text}: only {} different inputs", different.len());
}
