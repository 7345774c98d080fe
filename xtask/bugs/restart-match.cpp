#include <bits/stdc++.h>
using namespace std;

// Whether a pattern occurs. Bug: after a mismatch it starts afresh at the next character.
int main() {
    string text, pattern;
    cin >> text >> pattern;
    size_t matched = 0;
    for (char next : text)
        if (matched < pattern.size()) matched = next == pattern[matched] ? matched + 1 : 0;
    cout << (BUG ? matched == pattern.size() : text.find(pattern) != string::npos) << '\n';
}
