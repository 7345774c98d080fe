# Fewest tokens: 6
n: 1..1000, m: 0..1e4
graph n m simple directed acyclic { u v }
