#include <bits/stdc++.h>
using namespace std;

// The maximum, by blocks of 100. Bug: a last block that is not full is dropped, unless it is the first.
int main() {
    int n;
    cin >> n;
    vector<int> blocks((n + 99) / 100);
    for (int index = 0, value; index < n && cin >> value; index++) blocks[index / 100] = max(blocks[index / 100], value);
    if (BUG) blocks.resize(max(n / 100, 1));
    cout << *max_element(blocks.begin(), blocks.end()) << '\n';
}
