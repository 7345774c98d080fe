n: 1..2e5, q: 1..2e5
repeat q {
  | 0, u v: 1..n
  | 1, x y: 1..n
}
