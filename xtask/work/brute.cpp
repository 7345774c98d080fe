#include <bits/stdc++.h>
using namespace std;

int main() {
    long long n, best = LLONG_MIN;
    cin >> n;
    vector<long long> a(n);
    for (auto &value : a) cin >> value;
    for (int first = 0; first < n; first++)
        for (int end = first + 1; end <= n; end++) best = max(best, accumulate(&a[first], a.data() + end, 0LL));
    cout << best << '\n';
}
