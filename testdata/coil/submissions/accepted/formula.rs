//! Decides each cell from the ring that it lies on.

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    for n in input.split_whitespace().skip(1).map(|n| n.parse::<usize>().unwrap()) {
        for row in 0..n {
            let cell = |column: usize| {
                let ring = row.min(column).min(n - 1 - row).min(n - 1 - column);
                let flipped = column == ring && row == ring + 1 && (n % 4 != 0 || row != n / 2);
                if (ring % 2 == 0) != flipped { '#' } else { ' ' }
            };
            println!("{}", (0..n).map(cell).collect::<String>());
        }
    }
}
