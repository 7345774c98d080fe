q: 1..1e5
let size = 0
repeat q {
  | "push", x: 1..1e9; let size = size + 1
  | "pop"; require size > 0; let size = size - 1
}
