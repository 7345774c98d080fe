// Turns by a direction table. Like most published solutions, it ends each line with a blank.
#include <cstdio>

int matrix[20][20];

int main() {
    const int down[] = {1, 0, -1, 0}, right[] = {0, -1, 0, 1};
    int n;
    if (std::scanf("%d", &n) != 1) return 1;
    for (int number = 1, row = 0, column = n - 1, d = 0; number <= n * n; number++) {
        matrix[row][column] = number;
        int r = row + down[d], c = column + right[d];
        if (r < 0 || c < 0 || r >= n || c >= n || matrix[r][c]) d = (d + 1) % 4;
        row += down[d], column += right[d];
    }
    for (int row = 0; row < n; row++, std::puts(""))
        for (int column = 0; column < n; column++) std::printf("%d ", matrix[row][column]);
}
