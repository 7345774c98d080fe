#include <bits/stdc++.h>
// Are two strings equal? The bug trusts a polynomial hash modulo 2^64.
unsigned long long hash(const std::string &text) {
    unsigned long long sum = 0;
    for (char letter : text) sum = sum * 131 + letter;
    return sum;
}

int main() {
    int length;
    std::string first, second;
    std::cin >> length >> first >> second;
    std::cout << ((BUG ? hash(first) == hash(second) : first == second) ? "Yes\n" : "No\n");
}
