//! Users store seeds in place of tests, so what a seed generates must never change.

use whorl_spec::{Scale, Spec};

#[test]
fn stored_seeds_give_the_inputs_that_they_always_gave() {
    let records: Vec<_> = include_str!("seeds.txt").split("@ ").skip(1).collect();
    assert_eq!(records.len(), 20);
    for record in records {
        let (heading, stored) = record.split_once('\n').unwrap();
        let [seed, scale, text] = heading.splitn(3, ' ').collect::<Vec<_>>()[..] else {
            panic!("{heading}")
        };
        let scale = if scale == "max" { Scale::Largest } else { Scale::Modest };
        let input = text.parse::<Spec>().unwrap().generate(seed.parse().unwrap(), scale).unwrap();
        assert_eq!(String::from_utf8(input).unwrap(), stored, "{heading}");
    }
}
