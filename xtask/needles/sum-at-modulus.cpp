#include <bits/stdc++.h>
// A weighted sum modulo a prime. The bug leaves a sum that equals the modulus unreduced.
int main() {
    const long long prime = 119 << 23 | 1;
    int count;
    std::cin >> count;
    long long sum = 0, weight = 3;
    for (long long value; count-- && std::cin >> value; weight += 2) {
        sum += (value + 12345) * weight % prime;
        if (BUG ? sum > prime : sum >= prime) sum -= prime;
    }
    std::cout << sum << '\n';
}
