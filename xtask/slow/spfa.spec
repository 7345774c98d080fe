n: 2..1e5, m: 1..2e5
repeat m { u v: 1..n, w: 1..1e9 }
