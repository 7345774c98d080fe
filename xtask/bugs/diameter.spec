# Fewest tokens: 11
n: 1..2e5
tree n { u v }
