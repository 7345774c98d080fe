n: 2..40, p: 2..97 prime
let total = 0
repeat n as i distinct {
  x: 1..1000 except i, name: /[A-Z][a-z]{0,3}/
  let total = total + x
}
require total >= 2
blank
tail[0..3]: 1..9 sorted, 0
