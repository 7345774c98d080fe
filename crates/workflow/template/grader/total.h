#include <vector>

long long total(std::vector<int> values);
