# Fewest tokens: 5
t: 1..1e4
repeat t, sum n <= 2e5 {
  n: 1..2e5
  a[n]: 1..1e9
}
