# Fewest tokens: 12
n q: 1..2e5
a[n]: 0..1e9
repeat q {
  | 1, i: 1..n, x: 0..1e9
  | 2, l: 1..n, r: l..n
}
