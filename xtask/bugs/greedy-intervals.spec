# Fewest tokens: 7
n: 1..2e5
repeat n { l: 1..1e9, r: l..1e9 }
