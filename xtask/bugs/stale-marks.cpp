#include <bits/stdc++.h>
using namespace std;

// The number of different values in each case. Bug: the marks of earlier cases stay.
int main() {
    int cases, n, value;
    set<int> seen;
    for (cin >> cases; cases-- && cin >> n;) {
        if (!BUG) seen.clear();
        int count = 0;
        while (n-- && cin >> value) count += seen.insert(value).second;
        cout << count << '\n';
    }
}
