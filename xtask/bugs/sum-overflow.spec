# Fewest tokens: 4
n: 1..2e5
a[n]: 1..1e9
