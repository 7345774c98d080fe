n: 1..1e5
s: [a-z]{n}
t: [a-z]{n}
