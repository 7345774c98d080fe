use std::io::Read;

fn main() {
    let mut input = String::new();
    std::io::stdin().read_to_string(&mut input).unwrap();
    let values: Vec<i64> = input.split_whitespace().skip(1).map(|token| token.parse().unwrap()).collect();
    let parts = (1..=values.len()).flat_map(|length| values.windows(length));
    println!("{}", parts.map(|part| part.iter().sum::<i64>()).max().unwrap());
}
