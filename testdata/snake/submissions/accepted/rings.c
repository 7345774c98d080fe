/* Fills one ring after another. */
#include <stdio.h>

static int matrix[20][20];

int main(void) {
    int n, number = 0;
    if (scanf("%d", &n) != 1) return 1;
    for (int near = 0, far = n - 1; near <= far; near++, far--) {
        for (int row = near; row <= far; row++) matrix[row][far] = ++number;
        for (int column = far - 1; column >= near; column--) matrix[far][column] = ++number;
        for (int row = far - 1; row >= near; row--) matrix[row][near] = ++number;
        for (int column = near + 1; column < far; column++) matrix[near][column] = ++number;
    }
    for (int row = 0; row < n; row++)
        for (int column = 0; column < n; column++) printf("%d%c", matrix[row][column], " \n"[column == n - 1]);
}
