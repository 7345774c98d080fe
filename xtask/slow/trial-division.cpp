#include <bits/stdc++.h>
// The least factor of each number, by trial division. Random numbers have small ones.
int main() {
    int cases;
    std::cin >> cases;
    for (long long number; cases-- && std::cin >> number;) {
        long long factor = 2;
        while (factor * factor <= number && number % factor) factor++;
        std::cout << (factor * factor > number ? number : factor) << '\n';
    }
}
