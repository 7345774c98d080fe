# Fewest tokens: 5
n: 2..2e5
require n % 2 == 0
a[n]: 1..1e9
