#include <stdio.h>
int main(void) {
    int n, p, x, sum = 0;
    scanf("%d %d", &n, &p);
    while (n-- && scanf("%d %*s", &x) == 1) sum += x;
    printf("Rest %d\n", sum % p);
}
