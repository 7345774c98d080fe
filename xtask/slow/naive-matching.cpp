#include <bits/stdc++.h>
// Counts a pattern's occurrences by trying every start.
int main() {
    std::string text, pattern;
    std::cin >> text >> pattern;
    int count = 0;
    for (size_t start = 0; start + pattern.size() <= text.size(); start++) {
        size_t length = 0;
        while (length < pattern.size() && text[start + length] == pattern[length]) length++;
        count += length == pattern.size();
    }
    std::cout << count << '\n';
}
