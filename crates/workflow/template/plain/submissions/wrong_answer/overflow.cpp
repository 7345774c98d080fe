// The sum does not fit 32 bits.
#include <iostream>

int main() {
    unsigned count, sum = 0;
    std::cin >> count;
    for (unsigned value; count-- && std::cin >> value;) sum += value;
    std::cout << sum << '\n';
}
