#include <bits/stdc++.h>
using namespace std;

// The fewest swaps that sort a permutation. Bug: it halves the number of misplaced values.
int main() {
    int n, misplaced = 0, swaps = 0;
    cin >> n;
    vector<int> p(n + 1);
    for (int at = 1; at <= n && cin >> p[at]; at++) misplaced += p[at] != at;
    for (int at = 1; at <= n; at++)
        while (p[at] != at) swap(p[at], p[p[at]]), swaps++;
    cout << (BUG ? (misplaced + 1) / 2 : swaps) << '\n';
}
