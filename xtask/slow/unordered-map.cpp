#include <bits/stdc++.h>
// Counts equal pairs in a hash table with the default hash.
int main() {
    int count;
    scanf("%d", &count);
    std::unordered_map<int, int> seen;
    long long pairs = 0;
    for (int value; count-- && scanf("%d", &value);) pairs += seen[value]++;
    printf("%lld\n", pairs);
}
