# Fewest tokens: 4
h w: 1..500
a[h][w]: 0..1000
