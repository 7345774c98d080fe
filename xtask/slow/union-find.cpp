#include <bits/stdc++.h>
// Union-find with neither ranks nor path compression.
std::vector<int> parent;

int root(int node) {
    while (parent[node] != node) node = parent[node];
    return node;
}

int main() {
    int nodes, queries, joined = 0;
    scanf("%d %d", &nodes, &queries);
    parent.resize(nodes + 1);
    std::iota(parent.begin(), parent.end(), 0);
    for (int kind, one, other; queries-- && scanf("%d %d %d", &kind, &one, &other);) {
        if (kind == 0) parent[root(one)] = root(other);
        else joined += root(one) == root(other);
    }
    printf("%d\n", joined);
}
