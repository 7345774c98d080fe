#include <bits/stdc++.h>
using namespace std;

// A total in cents. Bug: each price is cut off, not rounded, after a multiplication by 100.
int main() {
    long long n, cents = 0;
    double price;
    for (cin >> n; cin >> price;) cents += (long long)(price * 100 + (BUG ? 0 : 0.5));
    cout << cents << '\n';
}
