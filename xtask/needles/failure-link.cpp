#include <bits/stdc++.h>
// Counts a pattern's occurrences. The bug follows only one failure link when it builds the table.
int main() {
    std::string text, pattern;
    std::cin >> text >> pattern;
    std::vector<size_t> border(pattern.size());
    for (size_t at = 1, length = 0; at < pattern.size(); at++) {
        while (length && pattern[at] != pattern[length]) {
            length = border[length - 1];
            if (BUG) break;
        }
        border[at] = length += pattern[at] == pattern[length];
    }
    int count = 0;
    size_t length = 0;
    for (char letter : text) {
        while (length && letter != pattern[length]) length = border[length - 1];
        length += letter == pattern[length];
        if (length == pattern.size()) count++, length = border[length - 1];
    }
    std::cout << count << '\n';
}
