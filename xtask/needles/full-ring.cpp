#include <bits/stdc++.h>
// A queue in a ring that doubles. The bug copies it wrongly if it grows past 32 while it is wrapped.
int main() {
    std::vector<int> ring(32);
    size_t head = 0, size = 0;
    int queries;
    std::cin >> queries;
    for (std::string kind; queries-- && std::cin >> kind;) {
        if (kind == "pop") {
            std::cout << ring[head] << '\n';
            head = (head + 1) % ring.size(), size--;
            continue;
        }
        if (size == ring.size()) {
            if (!BUG) std::rotate(ring.begin(), ring.begin() + head, ring.end()), head = 0;
            ring.resize(2 * size);
        }
        std::cin >> ring[(head + size++) % ring.size()];
    }
}
