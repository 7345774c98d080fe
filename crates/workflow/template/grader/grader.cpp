// This is built with every solution. It reads the test, and prints what the solution returns.
#include <iostream>

#include "total.h"

int main() {
    int n;
    std::cin >> n;
    std::vector<int> values(n);
    for (int &value : values) std::cin >> value;
    std::cout << total(values) << '\n';
}
