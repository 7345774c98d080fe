t: 1..100
repeat t { n: 2..1e15 }
