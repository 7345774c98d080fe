# Fewest tokens: 2
n: 1..2e5
a[n]: -1e9..1e9
