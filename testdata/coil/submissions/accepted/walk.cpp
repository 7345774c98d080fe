// Follows the statement step by step.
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
        auto may_enter = [&](int r, int c) {
            int touching = 0;
            for (int d = 0; d < 4; d++)
                touching += inside(r + down[d], c + right[d]) && board[r + down[d]][c + right[d]] == '#';
            return inside(r, c) && touching == 1;
        };
        int row = 0, column = 0;
        board[0][0] = '#';
        for (int d = 0; may_enter(row + down[d], column + right[d]); d = (d + 1) % 4)
            while (may_enter(row + down[d], column + right[d])) board[row += down[d]][column += right[d]] = '#';
        for (const auto &line : board) std::cout << line << '\n';
    }
}
