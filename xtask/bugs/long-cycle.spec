# Fewest tokens: 5
n: 1..2e5
p[n]: perm
