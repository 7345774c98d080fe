# Fewest tokens: 3
n: 2..2e5
p[n-1]: parents
