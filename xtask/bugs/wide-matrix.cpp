#include <bits/stdc++.h>
using namespace std;

// The greatest column sum. Bug: it looks at h columns, not w.
int main() {
    int h, w, sums[500] = {};
    cin >> h >> w;
    for (int cell = 0, value; cell < h * w && cin >> value; cell++) sums[cell % w] += value;
    cout << *max_element(sums, sums + (BUG ? h : w)) << '\n';
}
