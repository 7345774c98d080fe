use std::io::Read;

fn main() {
    let mut input = String::new();
    std::io::stdin().read_to_string(&mut input).unwrap();
    let (mut here, mut best) = (0, i64::MIN);
    for value in input.split_whitespace().skip(1).map(|token| token.parse::<i64>().unwrap()) {
        here = value.max(here + value);
        best = best.max(here);
    }
    println!("{best}");
}
