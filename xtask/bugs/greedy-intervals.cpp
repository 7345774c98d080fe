#include <bits/stdc++.h>
using namespace std;

// The most intervals with no point in common. Bug: they are sorted by their starts.
int main() {
    int n, end = 0, count = 0;
    cin >> n;
    vector<pair<int, int>> spans(n);
    for (auto &[l, r] : spans) cin >> l >> r;
    sort(spans.begin(), spans.end(), [](auto a, auto b) { return BUG ? a < b : a.second < b.second; });
    for (auto [l, r] : spans)
        if (l > end) end = r, count++;
    cout << count << '\n';
}
