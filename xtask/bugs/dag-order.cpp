#include <bits/stdc++.h>
using namespace std;

// The longest path in a DAG. Bug: it takes the nodes' numbers for a topological order.
int main() {
    int n, m;
    cin >> n >> m;
    vector<pair<int, int>> edges(m);
    for (auto &[from, to] : edges) cin >> from >> to;
    sort(edges.begin(), edges.end());
    vector<int> longest(n + 1);
    for (int round = 0; round < (BUG ? 1 : n); round++)
        for (auto [from, to] : edges) longest[to] = max(longest[to], longest[from] + 1);
    cout << *max_element(longest.begin(), longest.end()) << '\n';
}
