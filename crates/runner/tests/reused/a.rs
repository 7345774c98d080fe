use std::cell::Cell;
use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicU32, Ordering};

static RUNS: AtomicU32 = AtomicU32::new(5);
thread_local!(static OWN: Cell<u32> = const { Cell::new(0) });

fn main() {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).unwrap();
    print!("{line} {} {}", RUNS.fetch_add(1, Ordering::Relaxed), OWN.replace(1));
    match std::env::args().nth(1).unwrap().as_str() {
        "seeded" => print!("{}", RandomState::new().hash_one(0)),
        "heap" => print!("{}", vec![1u8; 1 << 22].leak().iter().filter(|&&one| one == 1).count()),
        "exit" => std::process::exit(0),
        "fail" => panic!("on purpose"),
        "thread" => std::thread::spawn(|| print!("{}", OWN.get())).join().unwrap(),
        "abort" => std::process::abort(),
        "hang" => loop {
            std::thread::yield_now();
        },
        _ => {}
    }
}
