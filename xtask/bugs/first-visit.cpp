#include <bits/stdc++.h>
using namespace std;

// The shortest path from 1 to n. Bug: a node's distance is final when it is first reached.
int main() {
    int n, m, u, v, w;
    cin >> n >> m;
    vector<vector<pair<int, int>>> edges(n + 1);
    while (cin >> u >> v >> w) edges[u].push_back({v, w}), edges[v].push_back({u, w});
    vector<long long> distance(n + 1, LLONG_MAX);
    for (set<pair<long long, int>> open{{distance[1] = 0, 1}}; !open.empty();) {
        auto [reached, node] = open.extract(open.begin()).value();
        for (auto [next, length] : edges[node])
            if (BUG ? distance[next] == LLONG_MAX : reached + length < distance[next]) open.insert({distance[next] = reached + length, next});
    }
    cout << distance[n] << '\n';
}
