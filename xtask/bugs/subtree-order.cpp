#include <bits/stdc++.h>
using namespace std;

// The size of each subtree. Bug: sizes are added from the root down.
int main() {
    int n;
    cin >> n;
    vector<int> parent(n + 1), size(n + 1, 1);
    for (int node = 2; node <= n; node++) cin >> parent[node];
    for (int step = 2; step <= n; step++) {
        int node = BUG ? step : n + 2 - step;
        size[parent[node]] += size[node];
    }
    for (int node = 1; node <= n; node++) cout << size[node] << '\n';
}
