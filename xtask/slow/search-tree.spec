n: 1..1e5
a[n]: 1..1e9 distinct
