// Grows only the edges that can reach the window.
#include <algorithm>
#include <cstdio>
#include <cstring>

char view[10][11];

// Coordinates count from the window's corner. Outward is to the left of the direction.
void edge(int row, int column, int down, int right, int length) {
    int far_row = row + down * length - right * length / 2, far_column = column + right * length + down * length / 2;
    if (std::max(row, far_row) < 0 || std::min(row, far_row) > 9) return;
    if (std::max(column, far_column) < 0 || std::min(column, far_column) > 9) return;
    if (length == 2) {
        for (int step = 0; step <= length; step++, row += down, column += right)
            if (row >= 0 && row < 10 && column >= 0 && column < 10) view[row][column] = step % 2 ? "|-"[!down] : '+';
        return;
    }
    const int headings[5][2] = {{down, right}, {-right, down}, {down, right}, {right, -down}, {down, right}};
    for (int part = 0; part < 5; part++) {
        edge(row, column, headings[part][0], headings[part][1], length / 3);
        row += headings[part][0] * length / 3, column += headings[part][1] * length / 3;
    }
}

int main() {
    int cases, level, x, y;
    if (std::scanf("%d", &cases) != 1) return 1;
    for (int number = 1; number <= cases && std::scanf("%d %d %d", &level, &x, &y) == 3; number++) {
        int length = 2;
        while (--level) length *= 3;
        int top = length / 2 - 1 - x, left = length / 2 - 1 - y;
        for (auto &line : view) std::memset(line, '.', 10);
        edge(top, left, 0, 1, length);
        edge(top, left + length, 1, 0, length);
        edge(top + length, left + length, 0, -1, length);
        edge(top + length, left, -1, 0, length);
        std::printf("Case %d:\n", number);
        for (auto &line : view) std::puts(line);
    }
}
