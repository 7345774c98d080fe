#include <bits/stdc++.h>
// Shortest paths by a queue, as in Bellman and Ford's method.
int main() {
    int nodes, edges;
    scanf("%d %d", &nodes, &edges);
    std::vector<std::vector<std::pair<int, int>>> neighbours(nodes + 1);
    for (int from, to, weight; edges-- && scanf("%d %d %d", &from, &to, &weight);)
        neighbours[from].push_back({to, weight}), neighbours[to].push_back({from, weight});
    std::vector<long long> distance(nodes + 1, LLONG_MAX);
    std::vector<bool> waits(nodes + 1);
    std::queue<int> queue;
    for (distance[1] = 0, queue.push(1); !queue.empty(); queue.pop()) {
        int from = queue.front();
        waits[from] = false;
        for (auto [to, weight] : neighbours[from]) {
            if (distance[from] + weight >= distance[to]) continue;
            distance[to] = distance[from] + weight;
            if (!waits[to]) waits[to] = true, queue.push(to);
        }
    }
    printf("%lld\n", distance[nodes]);
}
