#include <bits/stdc++.h>
// The integer square root. The bug takes a double's word, which is wrong just below large squares.
int main() {
    long long number;
    std::cin >> number;
    long long root = std::sqrt(double(number));
    if (!BUG) root -= root * root > number;
    std::cout << root << '\n';
}
