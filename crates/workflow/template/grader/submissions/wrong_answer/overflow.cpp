#include "total.h"

long long total(std::vector<int> values) {
    unsigned sum = 0;
    for (int value : values) sum += value;
    return sum;
}
