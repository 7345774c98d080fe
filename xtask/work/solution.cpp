#include <bits/stdc++.h>
using namespace std;

int main() {
    long long n, value, here = 0, best = LLONG_MIN;
    for (cin >> n; n-- && cin >> value;) best = max(best, here = max(here + value, value));
    cout << best << '\n';
}
