#include <bits/stdc++.h>
using namespace std;

// Assignments and range sums in a Fenwick tree. Bug: the array itself is not updated.
long long tree[200001], a[200001];

void add(int at, long long change) {
    for (; at <= 200000; at += at & -at) tree[at] += change;
}

long long prefix(int at) { return at ? tree[at] + prefix(at & (at - 1)) : 0; }

int main() {
    int n, q, kind, x, y;
    cin >> n >> q;
    for (int at = 1; at <= n && cin >> a[at]; at++) add(at, a[at]);
    while (cin >> kind >> x >> y) {
        if (kind == 2) cout << prefix(y) - prefix(x - 1) << '\n';
        else add(x, y - a[x]), a[x] = BUG ? a[x] : y;
    }
}
