# Fewest tokens: 4
n: 1..20, x: 1..1e4
c[n]: 2..1000 sorted distinct
