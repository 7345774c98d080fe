# Fewest tokens: 11
n: 2..1e5, m: n-1..2e5
graph n m simple connected { u v, w: 1..1e9 }
