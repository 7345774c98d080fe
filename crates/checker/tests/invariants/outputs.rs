//! Answers of the usual shapes, and outputs with the usual mistakes.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

const KINDS: [(&[&str], &str); 7] = [
    (&["YES", "NO", "yes"], " "),
    (&["0", "1"], " "),
    (&["1", "7", "12", "-3", "100", "123456789012"], " "),
    (&["0.5", "0.501", "2.25", "2.2501", "3"], " "),
    (&["#", "."], ""),
    (&["#", " ", "*"], ""),
    (&["a", "A", "é", "你", "С", "C", "\t", "\u{a0}", " ", "\r"], ""),
];

/// An answer and an output, which now and then agree.
pub(crate) fn answer_and_output(rng: &mut ChaCha8Rng) -> (String, String) {
    let &(cells, separator) = KINDS.choose(rng).unwrap();
    let width = *[1, 1, 2, 3, 5, 8, 90].choose(rng).unwrap();
    let height = *[0, 1, 2, 3, 4, 6, 9, 20, 150].choose(rng).unwrap();
    let is_ragged = rng.random_bool(0.2);
    let row = |rng: &mut ChaCha8Rng| {
        let width = if is_ragged { rng.random_range(0..=width) } else { width };
        Vec::from_iter((0..width).map(|_| *cells.choose(rng).unwrap()))
    };
    let answer = Vec::from_iter((0..height).map(|_| row(rng)));

    let mut output = answer.clone();
    for _ in 0..rng.random_range(1..=3) {
        let line = rng.random_range(0..=output.len());
        if line == output.len() {
            output.push(row(rng));
            continue;
        }
        let cell = rng.random_range(0..=output[line].len());
        match rng.random_range(0..11) {
            0 => drop(output.remove(line)),
            1 => output.insert(line, row(rng)),
            2 => output.insert(line, Vec::new()),
            3 => output.truncate(line),
            4 => output.rotate_left(1),
            5 => output[line..].iter_mut().for_each(|row| row.truncate(width - 1)),
            6 => output[line].insert(cell, cells.choose(rng).unwrap()),
            7 => output[line].insert(cell, [" ", "\n"].choose(rng).unwrap()),
            8 => output = vec![output.concat()],
            _ if cell < output[line].len() => output[line][cell] = cells.choose(rng).unwrap(),
            _ => output[line].truncate(cell / 2),
        }
    }

    let line_end = *["\n", "\n", "\n", "\n", " \n", "\r\n"].choose(rng).unwrap();
    let write = |rows: &[Vec<&str>], line_end: &str| {
        rows.iter().map(|row| row.join(separator) + line_end).collect::<String>()
    };
    let mut output = write(&output, line_end);
    if rng.random_bool(0.1) {
        output.pop();
    }
    (write(&answer, "\n"), output)
}
