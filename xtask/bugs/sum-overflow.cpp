#include <bits/stdc++.h>
using namespace std;

// The sum of an array. Bug: it is kept in 32 bits.
int main() {
    long long n, value, sum = 0;
    for (cin >> n; n-- && cin >> value;) sum += value;
    cout << (BUG ? (int)sum : sum) << '\n';
}
