# Fewest tokens: 8
n: 1..1e5, m: 0..2e5
graph n m simple { u v }
