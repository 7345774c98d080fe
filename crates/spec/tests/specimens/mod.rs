//! Specs of every form, for the tests of this crate and of the searches.
#![allow(dead_code, reason = "each test program uses a part")]

/// A spec, and the least input that it has.
pub(crate) const FORMS: &[(&str, &str)] = &[
    ("repeat 1..100 { i j: 1..9999 }", "1 1\n"),
    ("repeat 1..50 { n: 1..100; a[n]: 1..9 }\n0", "1\n1\n0\n"),
    ("repeat 1..9 { a b: 0..5; require a + b > 0 }; 0, 0", "0 1\n0 0\n"),
    ("repeat 0..20 { | +, x: 1..9 | ? }; \"END\"", "END\n"),
    ("a[2..1e5]: 1..1e9 sorted distinct", "1 2\n"),
    ("n: 1..50; repeat n { a[0..9]: 1..9, 0 }", "1\n0\n"),
    ("n: 1..4e4; repeat n { w[0..5]: /[A-Z]{1,5}/, \"->\", c: [A-Z]{1..5} }", "1\n-> A\n"),
    ("n: 1..100; repeat n as i { row[i]: 0..99 }", "1\n0\n"),
    ("n: 1..1e4; s: [()]{2*n} balanced", "1\n()\n"),
    ("n: 2..2×10^4, m: n-1..2·n; graph n m directed routed { u v }", "2 1\n1 2\n"),
    ("n: 2..500; repeat n, distinct (x, y) { x y: 0..30, w: 1..9 }", "2\n0 0 1\n0 1 1\n"),
    ("n: 1..500; repeat n, distinct x and y { x y: 1..1000; require x ≤ y }", "1\n1 2\n"),
    ("n: 2..961; repeat n distinct { x y: 0..30 }", "2\n0 0\n0 1\n"),
    ("n: 1..1e5, k: 1..9; repeat n distinct { l: 1..k, r: l..k }", "1 1\n1 1\n"),
    ("n: 3..1e4; repeat n { t: 1..1e4 sorted distinct, w: 0..9 }", "3\n1 0\n2 0\n3 0\n"),
    ("n: 2..1e4; repeat n { t: -9..9 descending, id: 1..n distinct }", "2\n0 1\n0 2\n"),
    ("n: 2..1e5, p: 2..1e6 prime; a[n] as i: 1..n except i; require a[1] <= a[n]", "3 2\n2 1 2\n"),
    ("n: 2..1e4; p[n] as i: perm except i", "2\n2 1\n"),
    ("n: 2..1e5; a[n]: 2..100 prime distinct sorted", "2\n2 3\n"),
    ("n: 1..1e4; a[n] as i: 0..i-1 sorted", "1\n0\n"),
    ("n: 1..100; k[n]: 0..1000; repeat n as i { row[k[i]]: 1..9 }", "1\n0\n\n"),
    ("n: 2..1e4; w[n]: /[A-G]#?[1-9][0-9]{0,8}/ distinct", "2\nB1 A1\n"),
    ("n: 2..1e4; w[n]: [a-c]{1..3} sorted distinct", "2\na b\n"),
    ("n: 2..26; repeat n { name: [a-z] distinct, op: \"in\" | \"out\" }", "2\na in\nb in\n"),
    (
        "line: /[a-z]+( [a-z]+)*/; free: /.{1,80}/; time: /([01]\\d|2[0-3]):[0-5]\\d/",
        "a\na\n00:00\n",
    ),
    (
        "q: 2..2e5\nlet size = 0\nrepeat q {\n| \"push\", x: 1..1e9; let size = size + 1\n| \"pop\"; require size > 0; let size = size - 1\n}",
        "2\npush 1\npop\n",
    ),
    (
        "n: 0..9, q: 1..1e5; let len = n; repeat q { | 0, i: 0..len; let len = len + 1 | 1, i: 0..len-1; let len = len - 1 | 2, l: 0..len-1, r: l+1..len }",
        "0 1\n0 0\n",
    ),
    (
        "n: 1..1e4; let total = 0; repeat n { x: 0..1e9; let total = total + x; require total <= 1e9 }",
        "1\n0\n",
    ),
    ("n: 2..1e4; tree n { w: 1..9, u v }", "2\n1 1 2\n"),
    (
        "n m: 1..9; graph n m { \"e\", u v, w: 1..9 }; blank; x: -1..1 decimals 8 or -0",
        "1 1\ne 1 1 1\n\n0.00000000\n",
    ),
    ("n: 1..1e4; a[n]: -1 | 1; u: 1..n, v: 1..n except u", "2\n1 1\n1 2\n"),
    ("n: 2..1e5, s: 1..1e9; a[n]: 1..1e9; require sum(a) == s", "2 2\n1 1\n"),
    ("n: 2..1e4, s: 1..1e9; a[n]: 1..1e9 distinct sorted; require sum(a) == s", "2 3\n1 2\n"),
    ("n: 1..1e5, k: 1..n; s: [01]{n}; require count(s, \"1\") == k", "1 1\n1\n"),
    ("n: 3..1e5; a[n]: 0..9; require count(a, 9) == 2", "3\n0 9 9\n"),
];

pub(crate) const SPECS: &[&str] = &[
    "t: 1..1e4\nrepeat t, sum n <= 2e5 {\n  n: 1..2e5, k: 1..n\n  a[n]: 1..1e9 sorted distinct\n  p[n]: perm\n}",
    "h w: 2..50\ngrid h w: [.#] once [SG]\ns: [LRUD]{1..h*w}",
    "n: 2..1e5, m: n-1..2e5\ngraph n m simple connected { u v, w: 1..1e9 }",
    "n q: 1..2e5\ntree n { u v }\nrepeat q {\n  | 1, v: 1..n, x: -1e9..1e9\n  | 2, l: 1..n, r: l..n\n}",
    "n: 1..300, m: 0..1e5; graph n m simple directed acyclic from 0 { u v }",
    "n: 1..40, m: 0..1e5; graph n m simple directed connected { u v }",
    "n: 1..1e9, m: 0..500; graph n m acyclic ordered { u v }",
    "n: 1..1e5, m: 0..100; graph n m connected loopless { u v }",
    "n m: 0..20; graph n m { u v, c: [RB] }",
    "n: 1..1000; p[n-1]: parents; q[n]: perm from 0; v: 1..n",
    "h w: 1..1000; require h * w <= 1e4; a[h][w]: -5..5",
    "x: -1.0..1 decimals 3, y: x..2.5; n: 0..9; z[2*n]: 0.00..1 descending",
    "k: 1..50, n: 1..100; a[n]: 1..k distinct; require n % 2 == 1",
    "n: 1..50; w[n]: [a-z]{1..5}; s: [a-c ]{0..n}; op: \"add\" | \"del\"; 0",
    "t: 1..1e5; repeat t, sum len(s) <= 1000, sum n*m <= 5000 { n m: 2..70; s: [01]{1..1000} }",
    "a b c: 1..1e18; require a + b == c and a < b",
    "n: 1..1000; a[n]: 1..1e9; require sum(a) <= 1e5",
    "n: 1..30; repeat n { k: 0..n, a[k]: 1..n sorted }; repeat 2 { | + , x: 0..2^64-1 | stop }",
];

pub(crate) fn tokens(input: &[u8]) -> usize {
    String::from_utf8_lossy(input).split_whitespace().count()
}
