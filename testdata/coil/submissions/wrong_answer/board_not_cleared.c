/* Keeps what earlier cases drew. */
#include <stdio.h>

static char drawn[36][36];

static int least(int a, int b) { return a < b ? a : b; }

int main(void) {
    int cases, n;
    if (scanf("%d", &cases) != 1) return 1;
    while (cases-- && scanf("%d", &n) == 1) {
        for (int row = 0; row < n; row++) {
            for (int column = 0; column < n; column++) {
                int ring = least(least(row, column), n - 1 - (row > column ? row : column));
                int flipped = column == ring && row == ring + 1 && (n % 4 || row != n / 2);
                if ((ring % 2 == 0) != flipped) drawn[row][column] = 1;
                putchar(drawn[row][column] ? '#' : ' ');
            }
            putchar('\n');
        }
    }
}
