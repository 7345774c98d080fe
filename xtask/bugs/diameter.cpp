#include <bits/stdc++.h>
using namespace std;

// The diameter of a tree. Bug: it assumes that the longest path goes through node 1.
vector<int> neighbours[200001];
int longest;

int height(int node, int parent) {
    int tallest = 0;
    for (int next : neighbours[node]) {
        if (next == parent) continue;
        int branch = height(next, node) + 1;
        if (!BUG || node == 1) longest = max(longest, tallest + branch);
        tallest = max(tallest, branch);
    }
    return tallest;
}

int main() {
    int n, u, v;
    for (cin >> n; cin >> u >> v;) neighbours[u].push_back(v), neighbours[v].push_back(u);
    height(1, 0);
    cout << longest << '\n';
}
