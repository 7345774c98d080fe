#include <bits/stdc++.h>
using namespace std;

// Whether a graph is bipartite. Bug: only the component of node 1 is coloured.
vector<int> neighbours[100001];
int colour[100001];

bool paint(int node, int wanted) {
    if (colour[node]) return colour[node] == wanted;
    colour[node] = wanted;
    return all_of(neighbours[node].begin(), neighbours[node].end(), [&](int next) { return paint(next, -wanted); });
}

int main() {
    int n, m, u, v, fine = 1;
    for (cin >> n >> m; m-- && cin >> u >> v;) neighbours[u].push_back(v), neighbours[v].push_back(u);
    for (int node = 1; node <= (BUG ? 1 : n); node++) fine &= colour[node] || paint(node, 1);
    cout << (fine ? "YES" : "NO") << '\n';
}
