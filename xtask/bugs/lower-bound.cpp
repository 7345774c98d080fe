#include <bits/stdc++.h>
using namespace std;

// How many values are at most x. Bug: off by one where x is among them.
int main() {
    int n, q, x;
    cin >> n >> q;
    vector<int> a(n);
    for (int &value : a) cin >> value;
    while (q-- && cin >> x) cout << (BUG ? lower_bound(a.begin(), a.end(), x) : upper_bound(a.begin(), a.end(), x)) - a.begin() << '\n';
}
