// Holds the whole picture, which at level 10 has six billion cells.
#include <iostream>
#include <string>
#include <vector>

std::vector<std::string> picture;
int row, column;

void edge(int down, int right, int level) {
    if (level == 1) {
        picture[row += down][column += right] = down ? '|' : '-';
        picture[row += down][column += right] = '+';
        return;
    }
    const int headings[5][2] = {{down, right}, {-right, down}, {down, right}, {right, -down}, {down, right}};
    for (auto &heading : headings) edge(heading[0], heading[1], level - 1);
}

int main() {
    int cases, level, x, y;
    std::cin >> cases;
    for (int number = 1; number <= cases && std::cin >> level >> x >> y; number++) {
        int third = 1;
        for (int more = 1; more < level; more++) third *= 3;
        int side = 4 * third - 1;
        picture.assign(side, std::string(side, '.'));
        row = column = third - 1;
        edge(0, 1, level), edge(1, 0, level), edge(0, -1, level), edge(-1, 0, level);
        std::cout << "Case " << number << ":\n";
        for (int r = x; r < x + 10; r++, std::cout << '\n')
            for (int c = y; c < y + 10; c++) std::cout << (r < side && c < side ? picture[r][c] : '.');
    }
}
