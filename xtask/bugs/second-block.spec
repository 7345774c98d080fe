# Fewest tokens: 102
n: 1..2e5
a[n]: 0..1e9
