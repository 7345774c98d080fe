//! Computes each number from its ring and its distance along that ring.

fn main() {
    let n: usize = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();
    for row in 0..n {
        let number = |column: usize| {
            let ring = row.min(column).min(n - 1 - row).min(n - 1 - column);
            let (side, distance) = (n - 2 * ring, row + (n - 1 - column) - 2 * ring);
            let along = if row + column >= n - 1 { distance } else { 4 * (side - 1) - distance };
            (n * n - side * side + along + 1).to_string()
        };
        println!("{}", (0..n).map(number).collect::<Vec<_>>().join(" "));
    }
}
