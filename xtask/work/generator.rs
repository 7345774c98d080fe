fn main() {
    let mut state: u64 = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut below = |bound: i64| {
        state = (state ^ state >> 29).wrapping_mul(0x9E37_79B9_7F4A_7C15).wrapping_add(1);
        (state >> 33) as i64 % bound
    };
    let n = 1 + below(10);
    let values: Vec<_> = (0..n).map(|_| (below(201) - 100).to_string()).collect();
    println!("{n}\n{}", values.join(" "));
}
