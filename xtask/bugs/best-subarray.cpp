#include <bits/stdc++.h>
using namespace std;

// The greatest sum of a subarray that is not empty. Bug: the best starts at 0.
int main() {
    long long n, value, here = 0, best = BUG ? 0 : LLONG_MIN;
    for (cin >> n; n-- && cin >> value;) best = max(best, here = max(here + value, value));
    cout << best << '\n';
}
