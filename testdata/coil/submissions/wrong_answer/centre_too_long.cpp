// Looks only straight ahead, so for even n the coil takes one step too many at the centre.
#include <iostream>
#include <string>
#include <vector>

int main() {
    const int down[] = {0, 1, 0, -1}, right[] = {1, 0, -1, 0};
    int cases, n;
    std::cin >> cases;
    while (cases-- && std::cin >> n) {
        std::vector<std::string> board(n, std::string(n, ' '));
        auto inside = [&](int r, int c) { return r >= 0 && c >= 0 && r < n && c < n; };
        auto drawn = [&](int r, int c) { return inside(r, c) && board[r][c] == '#'; };
        int row = 0, column = 0, d = 0;
        auto may_step = [&] {
            int r = row + down[d], c = column + right[d];
            return inside(r, c) && !drawn(r, c) && !drawn(r + down[d], c + right[d]);
        };
        board[0][0] = '#';
        for (; may_step(); d = (d + 1) % 4)
            while (may_step()) board[row += down[d]][column += right[d]] = '#';
        for (const auto &line : board) std::cout << line << '\n';
    }
}
