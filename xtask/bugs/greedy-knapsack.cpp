#include <bits/stdc++.h>
using namespace std;

// The 0/1 knapsack, against an exponential brute force. Bug: it goes by value per weight.
vector<pair<long long, long long>> items;

long long best(size_t next, long long room) {
    if (next == items.size()) return 0;
    auto [weight, value] = items[next];
    if (weight > room) return best(next + 1, room);
    long long taken = value + best(next + 1, room - weight);
    return BUG ? taken : max(taken, best(next + 1, room));
}

int main() {
    long long n, limit;
    cin >> n >> limit;
    items.resize(n);
    for (auto &[weight, value] : items) cin >> weight >> value;
    stable_sort(items.begin(), items.end(), [](auto a, auto b) { return a.second * b.first > b.second * a.first; });
    cout << best(0, limit) << '\n';
}
