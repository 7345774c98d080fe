#include <bits/stdc++.h>
using namespace std;

// The least total difference within pairs. Bug: it pairs neighbours without sorting.
int main() {
    long long n, total = 0;
    cin >> n;
    vector<int> a(n);
    for (int &value : a) cin >> value;
    if (!BUG) sort(a.begin(), a.end());
    for (int at = 0; at < n; at += 2) total += abs(a[at] - a[at + 1]);
    cout << total << '\n';
}
