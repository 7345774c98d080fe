# Fewest tokens: 4
n q: 1..2e5
a[n]: -1e9..1e9 sorted
repeat q { x: -1e9..1e9 }
