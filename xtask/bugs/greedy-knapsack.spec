# Fewest tokens: 6
n: 1..100, limit: 1..1e9
repeat n { weight: 1..limit, value: 1..1e9 }
