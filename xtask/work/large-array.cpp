#include <bits/stdc++.h>
using namespace std;

const int MOST = 1250000;
long long sums[MOST], least[MOST];

int main() {
    long long n, value, best = LLONG_MIN;
    cin >> n;
    for (int i = 1; i <= n && cin >> value; i++) {
        sums[i] = sums[i - 1] + value;
        least[i] = min(least[i - 1], sums[i]);
        best = max(best, sums[i] - least[i - 1]);
    }
    cout << best << '\n';
}
