//! Which slips a source is given.

use whorl_audit::{Kind, Syntax, mutations};

fn changed_lines(source: &str, syntax: Syntax) -> Vec<(Kind, String)> {
    let line_of = |mutation: &whorl_audit::Mutation| {
        mutation.apply(source).lines().nth(mutation.line - 1).unwrap().trim().to_owned()
    };
    mutations(source, syntax, "")
        .iter()
        .map(|mutation| (mutation.kind, line_of(mutation)))
        .collect()
}

#[track_caller]
fn assert_has(all: &[(Kind, String)], wanted: &[(Kind, &str)]) {
    for (kind, line) in wanted {
        assert!(all.contains(&(*kind, (*line).to_owned())), "no {line:?} in {all:#?}");
    }
}

#[test]
fn in_cpp() {
    let source = "int unused(int x) { return x < 7; }
int a[100000];
int main() {
    long long sum = 0; // i < 3
    for (int i = 0; i < n; i++)
        sum += a[i];
    assert(sum < 8);
    double eps = 0.0000000001;
}";
    let all = changed_lines(source, Syntax::Cpp);
    assert_has(
        &all,
        &[
            (Kind::Comparison, "for (int i = 0; i <= n; i++)"),
            (Kind::Bound, "for (int i = 0; i < n - 1; i++)"),
            (Kind::Constant, "int a[10000];"),
            (Kind::Constant, "int a[99999];"),
            (Kind::Constant, "double eps = 1e-7;"),
            (Kind::NarrowerType, "int sum = 0; // i < 3"),
            (Kind::DroppedStatement, ";"),
        ],
    );
    assert!(all.iter().all(|(_, line)| !line.contains("unused") && !line.contains("assert")));
}

#[test]
fn in_python() {
    let source = "text = 'a < b'\nfor i in range(n):\n    if i >= k and ok:\n        total += 2\n";
    let all = changed_lines(source, Syntax::Python);
    assert_has(
        &all,
        &[
            (Kind::Comparison, "if i > k and ok:"),
            (Kind::Operator, "if i >= k or ok:"),
            (Kind::Bound, "for i in range(n - 1):"),
            (Kind::Constant, "total += 3"),
            (Kind::DroppedStatement, "pass"),
        ],
    );
    assert!(all.iter().all(|(_, line)| !line.contains("a <= b")));
}

#[test]
fn a_loop_runs_once_unless_it_jumps() {
    let passes = |source: &str, syntax| {
        let all = changed_lines(source, syntax).into_iter();
        Vec::from_iter(all.filter(|(kind, _)| *kind == Kind::SinglePass).map(|(_, line)| line))
    };
    let python = "while a:\n    for x in b:\n        break\nwhile c:\n    continue\n";
    assert_eq!(passes(python, Syntax::Python), ["if a:"]);
    let cpp = "int main() {\nwhile (a) a--;\nwhile (b) break;\ndo c--; while (c);\n}";
    assert_eq!(passes(cpp, Syntax::Cpp), ["if (a) a--;"]);
}

#[test]
fn only_type_names_in_use_are_narrowed() {
    let source = "typedef long long ll;
typedef pair<ll, ll> pll;
using real = double;
typedef long long spare, wide;
typedef int64_t big;
#define ROW vector<big>
int main() { wide a; ROW b; }";
    let lines =
        Vec::from_iter(changed_lines(source, Syntax::Cpp).into_iter().map(|(_, line)| line));
    assert_eq!(lines, ["typedef int spare, wide;", "typedef int big;"]);
}

#[test]
fn deep_nesting_needs_no_stack() {
    let source = format!("x = {}1{}\n", "(".repeat(50_000), ")".repeat(50_000));
    assert!(mutations(&source, Syntax::Python, "").iter().any(|one| one.kind == Kind::Constant));
}
