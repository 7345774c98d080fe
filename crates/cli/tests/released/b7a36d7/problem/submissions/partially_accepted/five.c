// @EXPECTED_SCORE@: 30
#include <stdio.h>
int main(void) {
    int n, p, x, sum = 0;
    scanf("%d %d", &n, &p);
    if (n > 5) n = 5;
    while (n-- && scanf("%d %*s", &x) == 1) sum += x;
    printf("REST %d\n", sum % p);
}
