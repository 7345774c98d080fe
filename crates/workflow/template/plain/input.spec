# One line here for each line of the input.
n: 1..1e4
a[n]: 1..1e9
