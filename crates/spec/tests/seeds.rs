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

/// Each spec form, with what `whorl golden` of 7e6a8d9 made of seeds 1 to 8: one CRC-32 for plain
/// seeds, one each for `size` 1, 7 and 60, and one for `max`.
#[test]
fn every_form_keeps_its_seeds_at_every_scale() {
    let sized = |size| Scale::Within { size, magnitude: u64::MAX };
    let scales = [Scale::Modest, sized(1), sized(7), sized(60), Scale::Largest];
    let lines: Vec<_> = include_str!("seed-sums.txt").lines().collect();
    assert_eq!(lines.len(), 2 * 34);
    for [text, stored] in lines.as_chunks().0 {
        let spec: Spec = text.parse().unwrap();
        let sums = scales.map(|scale| {
            let inputs = (1..=8).flat_map(|seed| spec.generate(seed, scale).unwrap());
            format!("{:08x}", crc32fast::hash(&inputs.collect::<Vec<_>>()))
        });
        assert_eq!(sums.join(" "), *stored, "{text}");
    }
}
