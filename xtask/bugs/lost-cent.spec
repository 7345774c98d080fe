# Fewest tokens: 2
n: 1..1e5
price[n]: 0.01..1000.00
