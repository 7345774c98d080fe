#include <bits/stdc++.h>
using namespace std;

// The fewest coins for x, with a coin of 1 besides. Bug: it takes the largest coin first.
int main() {
    int n, x;
    cin >> n >> x;
    vector<int> coins(n), fewest(x + 1);
    for (int &coin : coins) cin >> coin;
    for (int sum = 1; sum <= x; sum++) {
        fewest[sum] = sum;
        for (int coin : coins)
            if (coin <= sum) fewest[sum] = min(BUG ? INT_MAX : fewest[sum], fewest[sum - coin] + 1);
    }
    cout << fewest[x] << '\n';
}
